"""A game at one moment, secrets included. Only `view` decides what of it is public."""

from dataclasses import dataclass, field
from enum import StrEnum

from zonk_table.game.events import Asked, Held, Judged, Reason, StandingChanged, Thrown
from zonk_table.game.findings import Doubt
from zonk_table.game.rules import STEP_POINTS, HotDice, Rules
from zonk_table.game.scoring import Dice

SEATS = 6


class Phase(StrEnum):
    ROLL_OFF = "roll_off"
    PLAYING = "playing"
    OVER = "over"


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    seat: int
    away: bool = False
    left: bool = False
    owes: Reason | None = None
    roll: int | None = None


@dataclass(frozen=True, slots=True)
class Trick:
    """How a turn was cheated."""

    true_points: int
    told_points: int
    turned: bool


@dataclass(frozen=True, slots=True)
class Entry:
    """One place on the sheet: points, or a Z with its reason."""

    player: int
    points: int = 0
    reason: Reason | None = None
    penalty: int = 0
    corrected: bool = False
    trick: Trick | None = None


@dataclass(frozen=True, slots=True)
class ThrowRecord:
    thrown: Thrown
    held: Held | None = None
    judged: bool = False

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
    """`padded` is the falsehood that others have been told; `pad` the one they have not yet."""

    player: int = 0
    throws: tuple[ThrowRecord, ...] = ()
    padded: int = 0
    pad: int = 0
    judged: bool = False
    entry: int | None = None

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
    def trick(self) -> Trick | None:
        turned = any(throw.turned for throw in self.throws)
        return Trick(self.true_points, self.points, turned) if turned or self.padded else None


@dataclass(frozen=True, slots=True)
class Verdict:
    judged: Judged
    turn: Turn


@dataclass(frozen=True, slots=True)
class State:
    """`banked` is the turn just banked, until the next throw. `doubt` is a throw that cannot be scored yet,
    and `asking` whether its question is still open. `wrong` lists the challenger of each wrong challenge.
    """

    rules: Rules
    players: tuple[Player, ...]
    standing: StandingChanged
    roll_off: tuple[int, ...] = ()
    turn: Turn = field(default_factory=Turn)
    banked: Turn | None = None
    sheet: tuple[Entry, ...] = ()
    throw: ThrowRecord | None = None
    before_throw: "State | None" = None
    doubt: Asked | None = None
    asking: bool = False
    verdict: Verdict | None = None
    wrong: tuple[int | None, ...] = ()
    on_hold: bool = False
    closed: bool = False

    @property
    def phase(self) -> Phase:
        if self.closed or self.standing.winner is not None:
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
        return self.phase is not Phase.OVER and (self.on_hold or self.everyone_away)

    @property
    def next_player(self) -> int:
        return min(self.active, key=lambda player: (player - self.turn.player - 1) % len(self.players))

    @property
    def dice_due(self) -> int:
        if self.roll_off:
            return 1
        return (self.turn.throws[-1].left if self.turn.throws else 0) or self.rules.dice

    @property
    def standing_dice(self) -> Dice:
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
    def bankable(self) -> bool:
        """Whether the dice and the tally, as everyone sees them, allow a bank."""
        return bool(self.turn.throws) and not self.must_throw and self.turn.points >= self.least_bank

    def entries(self, player: int) -> list[Entry]:
        return [entry for entry in self.sheet if entry.player == player]

    def score(self, player: int) -> int:
        return sum(entry.points - entry.penalty for entry in self.entries(player))
