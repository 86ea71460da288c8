"""What the referee remembers between observations. It is plain data, so that a report can carry it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from zonk_table.game.findings import DoubtfulThrow, SetAside
from zonk_table.game.scoring import Dice
from zonk_table.referee.observation import Observation, SeenDie, Zone


@dataclass(slots=True)
class Earlier:
    """A die that lay there after the last throw. It is `in_play` if it was of that throw, and counts as `face`.

    `die` is how it was last seen, at `seen_at`. Its place was first seen without it at `gone_at`.
    """

    die: SeenDie
    face: int
    in_play: bool
    seen_at: float
    gone_at: float | None = None


@dataclass(frozen=True, slots=True)
class Pending:
    """What to ask about the dice with these `ids`, should no better explanation come.

    A `likely` throw is asked about even when its dice are picked up.
    """

    doubt: DoubtfulThrow
    ids: tuple[int, ...]
    likely: bool
    set_aside: tuple[SetAside, ...] = ()


@dataclass(slots=True)
class Memory:
    """Every explanation starts from `earlier`, so a wrong guess about one observation does not outlive it.

    `dice` are those of the last observation, and `origins` says which earlier die each moved one was taken for.
    `kept` are the faces that the game takes as set aside, and `shown` those that it was last told of.
    `counted` and `offered` are ids of dice. With `dice_wait`, those in play wait for a missing or leaning one.
    """

    earlier: list[Earlier] = field(default_factory=list)
    t: float | None = None
    dice: tuple[SeenDie, ...] = ()
    covered: bool = False
    origins: dict[int, int] = field(default_factory=dict)
    travel: float = 0.0
    travel_outside: float = 0.0
    mid_turn: bool = False
    dice_wait: bool = False
    kept: Dice = ()
    shown: Dice = ()
    counted: tuple[int, ...] = ()
    offered: tuple[int, ...] = ()
    pending: Pending | None = None

    @property
    def out_of_view(self) -> list[Earlier]:
        """The earlier dice that are neither in their places nor known to lie elsewhere."""
        lying, moved = {die.id for die in self.dice if not die.hidden}, self.origins.values()
        return [each for n, each in enumerate(self.earlier) if each.die.id not in lying and n not in moved]

    def start_from(self, in_play: Collection[int]) -> None:
        """Explains what follows from the dice that lie there now. Those with these ids are the last throw."""
        self.earlier = [Earlier(die, die.value, die.id in in_play, self.t or 0.0) for die in self.dice]
        self.origins, self.shown, self.offered, self.pending = {}, (), (), None
        self.travel = self.travel_outside = 0.0

    def showing(self, thrown: Dice) -> list[int]:
        """The ids of the dice that seem to be of this throw, by their faces. A kept one may have been turned."""
        ids: list[int] = []
        lacking = Counter(thrown) - Counter(die.value for die in self.dice if die.zone is Zone.TRAY)
        kept = Counter(self.kept if lacking or Counter(self.kept) - Counter(thrown) else ())
        for wanted, in_tray in ((kept.copy(), False), (Counter(thrown) - kept, True)):
            for die in sorted(self.dice, key=lambda die: (die.zone is Zone.TRAY) != in_tray):
                if wanted[die.value] and die.id not in ids:
                    wanted[die.value] -= 1
                    ids.append(die.id)
        return ids[: len(thrown)]

    def take_in(self, seen: Observation) -> None:
        """When a moved die goes again, the earlier die that it was taken for was last seen in its place."""
        before, now = {die.id: die for die in self.dice}, {die.id: die for die in seen.dice}
        for departure in seen.gone:
            origin = self.origins.pop(departure.id, None)
            for n, earlier in enumerate(self.earlier):
                if n == origin or earlier.die.id == departure.id:
                    earlier.die = replace(before.get(departure.id, earlier.die), id=earlier.die.id)
                    earlier.seen_at, earlier.gone_at = departure.after, departure.by
        for earlier in self.earlier:
            if die := now.get(earlier.die.id):
                earlier.die, earlier.gone_at = die, None
                earlier.seen_at = earlier.seen_at if die.hidden else seen.t
        self.t, self.dice, self.covered = seen.t, seen.dice, seen.covered
        self.travel += seen.travel
        self.travel_outside += seen.travel_outside
