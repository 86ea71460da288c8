"""A game at one moment, secrets included. Only `view` decides what of it is public."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import accumulate, pairwise

from zonk_table.game.events import Asked, Held, Judged, Queued, Reason, Thrown
from zonk_table.game.findings import Doubt, DoubtfulThrow, Throw
from zonk_table.game.rules import STEP_POINTS, HotDice, Rules
from zonk_table.game.scoring import Dice, Keep, keeps

SEATS = 6


class Phase(StrEnum):
    ROLL_OFF = "roll_off"
    PLAYING = "playing"
    OVER = "over"


@dataclass(frozen=True, slots=True)
class Player:
    """`owes` is a foul that will take their next turn, and `roll` their last die in the roll for who starts."""

    name: str
    seat: int
    away: bool = False
    left: bool = False
    owes: Reason | None = None
    roll: int | None = None


@dataclass(frozen=True, slots=True)
class Cheat:
    """How a turn was cheated."""

    true_points: int
    told_points: int
    turned: bool


@dataclass(frozen=True, slots=True)
class Entry:
    """One place on the sheet: points, or a Z with its reason. `throws` are those of its turn."""

    player: int
    points: int = 0
    reason: Reason | None = None
    penalty: int = 0
    corrected: bool = False
    cheat: Cheat | None = None
    throws: "tuple[ThrowRecord, ...]" = ()


@dataclass(frozen=True, slots=True)
class ThrowRecord:
    """A throw and what was set aside from it. `shown` is what the camera last saw set aside.

    `banked` says that a bank has followed it, even if that bank was taken back.
    """

    thrown: Thrown
    held: Held | None = None
    shown: Dice = ()
    judged: bool = False
    banked: bool = False

    @property
    def kept(self) -> Dice:
        return self.held.dice if self.held else self.thrown.kept

    @property
    def points(self) -> int:
        return (self.held or self.thrown).points

    @property
    def true_points(self) -> int:
        return self.held.true_points if self.held else self.thrown.points

    @property
    def turned(self) -> bool:
        return self.points > self.true_points

    @property
    def sure(self) -> bool:
        return not self.held or (self.held.sure and self.thrown.sure)

    @property
    def left(self) -> int:
        return self.thrown.count - len(self.kept)


@dataclass(frozen=True, slots=True)
class Turn:
    """`padded` is the false amount that is already in the public tally, and `pad` the one that is not yet.

    `entry` is the turn's place on the sheet, once it has been banked, and `passed` says that passing the dice did it.
    """

    player: int = 0
    throws: tuple[ThrowRecord, ...] = ()
    padded: int = 0
    pad: int = 0
    judged: bool = False
    entry: int | None = None
    passed: bool = False

    @property
    def points(self) -> int:
        return sum(throw.points for throw in self.throws) + self.padded

    @property
    def points_with_pad(self) -> int:
        return max(self.points + self.pad, STEP_POINTS) if self.throws else 0

    @property
    def true_points(self) -> int:
        return sum(throw.true_points for throw in self.throws)

    @property
    def hot_dice(self) -> bool:
        return bool(self.throws) and not self.throws[-1].left

    @property
    def cheat(self) -> Cheat | None:
        turned = any(throw.turned for throw in self.throws)
        return Cheat(self.true_points, self.points, turned) if turned or self.padded else None


@dataclass(frozen=True, slots=True)
class Verdict:
    """`turn` is as it was when challenged, and `place` is where it stands on the sheet, or will."""

    judged: Judged
    turn: Turn
    place: int


@dataclass(frozen=True, slots=True)
class State:
    """`banked` is the turn just banked, until the next throw. If it was banked by passing the dice, that throw moves
    it to `passed`, until the one after. `before_throw` is what a correction goes back to.

    `doubt` is a throw that cannot be scored yet, `asking` whether its question is still open, and `queued` what the
    camera has found meanwhile. `has_throw` says whether any turn has had a throw.
    """

    rules: Rules
    players: tuple[Player, ...]
    target: int
    winner: int | None = None
    last_round: bool = False
    roll_off: tuple[int, ...] = ()
    turn: Turn = field(default_factory=Turn)
    banked: Turn | None = None
    passed: tuple[Turn, ...] = ()
    sheet: tuple[Entry, ...] = ()
    throw: ThrowRecord | None = None
    before_throw: "State | None" = None
    doubt: Asked | None = None
    asking: bool = False
    queued: tuple[Queued, ...] = ()
    verdict: Verdict | None = None
    wrong_challengers: tuple[int | None, ...] = ()
    has_throw: bool = False
    paused_by_players: bool = False
    closed: bool = False

    @property
    def phase(self) -> Phase:
        if self.closed or self.winner is not None:
            return Phase.OVER
        return Phase.ROLL_OFF if self.roll_off else Phase.PLAYING

    @property
    def active(self) -> list[int]:
        return [number for number, player in enumerate(self.players) if not player.left]

    @property
    def everyone_away(self) -> bool:
        return all(player.away or player.left for player in self.players)

    @property
    def paused(self) -> bool:
        return self.phase is not Phase.OVER and (self.paused_by_players or self.everyone_away)

    @property
    def next_player(self) -> int:
        return min(self.active, key=lambda player: (player - self.turn.player - 1) % len(self.players))

    @property
    def dice_due(self) -> int:
        if self.roll_off:
            return 1
        return (self.turn.throws[-1].left if self.turn.throws else 0) or self.rules.dice

    @property
    def undecided(self) -> Verdict | None:
        """A challenge that the players have yet to decide."""
        return self.verdict if self.verdict and self.verdict.judged.guilty is None else None

    @property
    def queued_throws(self) -> list[Throw | DoubtfulThrow]:
        return [found for each in self.queued if (found := each.throw or each.doubtful)]

    @property
    def dice_lacking(self) -> int:
        """How many dice would complete the waiting ones; 0 when none wait."""
        return self.doubt.count - len(self.waiting_dice) if self.doubt and self.waiting_dice else 0

    @property
    def waiting_dice(self) -> Dice:
        """The dice of a throw in doubt that stay as they lie while the rest are thrown again."""
        match self.doubt:
            case Asked(doubt=Doubt.MISSING):
                dice = self.doubt.dice + self.doubt.guessed
            case Asked(doubt=Doubt.COCKED | Doubt.UNREADABLE):
                dice = self.doubt.dice
            case _:
                return ()
        return dice if len(dice) < self.doubt.count else ()

    @property
    def least_bank(self) -> int:
        on_board = not self.rules.on_board or any(entry.points for entry in self.entries(self.turn.player))
        return max(self.rules.least_bank, 0 if on_board else self.rules.on_board)

    @property
    def must_throw(self) -> bool:
        return self.turn.hot_dice and self.rules.hot_dice is HotDice.MUST_THROW

    @property
    def better_keep(self) -> Keep | None:
        """A bank takes the last throw's best score. This is that keep, if the player has held less."""
        last = self.turn.throws[-1]
        most_dice = last.thrown.count - (self.rules.hot_dice is HotDice.MUST_THROW)
        best = next((keep for keep in keeps(last.thrown.dice, self.rules) if len(keep.dice) <= most_dice), None)
        return best if best and best.points > last.points else None

    @property
    def bankable(self) -> bool:
        """Whether the dice and the public tally allow a bank."""
        if not self.turn.throws or self.must_throw:
            return False
        gain = better.points - self.turn.throws[-1].points if (better := self.better_keep) else 0
        return self.turn.points + gain >= self.least_bank

    @property
    def round_numbers(self) -> list[int]:
        """The row of the sheet for each entry. A new row begins whenever play comes round to the first player."""
        order = [(entry.player < self.sheet[0].player, entry.player) for entry in self.sheet]
        return list(accumulate((now <= before for before, now in pairwise(order)), initial=0))[: len(order)]

    def unkept(self, count: int) -> Dice:
        """The scoring dice that a throw of `count` dice must have included, though they had to be kept."""
        if (
            self.rules.choose
            or not self.turn.throws
            or not (last := self.turn.throws[-1]).left < count < last.thrown.count
        ):
            return ()
        not_shown = tuple((Counter(last.kept) - Counter(last.shown)).elements())
        if len(not_shown) == count - last.left:
            return not_shown
        # After hot dice, a short throw may as well lack a die. Otherwise, players give up what is worth least.
        cheapest = sorted(last.kept, key=lambda face: (last.kept.count(face), face != 5))
        return tuple(sorted(cheapest[: count - last.left])) if last.left else ()

    def entries(self, player: int) -> list[Entry]:
        return [entry for entry in self.sheet if entry.player == player]

    def score(self, player: int) -> int:
        return sum(entry.points - entry.penalty for entry in self.entries(player))
