"""The parts of a game's view. Their attribute names are the JSON fields of docs/http.md: add, but never rename."""

from dataclasses import dataclass
from typing import Literal

from zonk_table.game.events import Reason
from zonk_table.game.log import Source
from zonk_table.game.questions import Option
from zonk_table.game.scoring import Dice
from zonk_table.view.notices import Notice

PointsOrZ = int | Literal["Z"]


@dataclass(frozen=True, slots=True)
class PlayerView:
    """`reasons`, `penalties` and `round_numbers` run parallel to `rounds`, and `corrected` indexes it."""

    name: str
    seat: int
    away: bool
    left: bool
    owes: Reason | None
    roll: int | None
    score: int
    rounds: tuple[PointsOrZ, ...]
    reasons: tuple[Reason | None, ...]
    penalties: tuple[int, ...]
    round_numbers: tuple[int, ...]
    corrected: tuple[int, ...]
    challenges: int | None


@dataclass(frozen=True, slots=True)
class KeepView:
    """One lawful choice of dice to keep."""

    dice: Dice
    points: int
    dice_to_roll: int


@dataclass(frozen=True, slots=True)
class TurnView:
    """`number` counts the game's turns from 0. `waiting` dice belong to the throw in doubt, `waiting_id`."""

    number: int
    points: int
    dice_to_roll: int
    can_bank: bool
    bank_points: int | None
    least_bank: int
    hot_dice: bool
    waiting: Dice | None
    waiting_id: int | None
    counts: tuple[int, ...]
    keeps: tuple[KeepView, ...]


@dataclass(frozen=True, slots=True)
class ThrowView:
    """With `held`, `dice` are only those set aside. `thrown` is all of them, unless that could show a cheat."""

    id: int
    player: int
    dice: Dice
    scoring: tuple[bool, ...]
    thrown: Dice | None
    count: int
    held: bool
    typed: bool
    picture: int | None


@dataclass(frozen=True, slots=True)
class StrayView:
    """The throw that a call of out of turn would take back, and the player that it was counted for.

    With `passed`, the call takes back a bank too.
    """

    throw: int
    player: int
    passed: bool


@dataclass(frozen=True, slots=True)
class GiveView:
    """The throw that can be given to `player`, and whether the turn before it may have ended in a bank."""

    throw: int
    player: int
    can_bank: bool


@dataclass(frozen=True, slots=True)
class QuestionView:
    """`bank` and `zonk` are what those buttons answer. `next_player` is who may have thrown too early.

    `unkept` are the dice that had to be kept too, and `queued` is how many throws wait for the answer.
    """

    id: int
    kind: str
    text: str
    options: tuple[Option, ...]
    likely: Option
    bank: Option
    zonk: Option
    player: int
    next_player: int
    dice: Dice
    picture: int | None
    unkept: Dice
    queued: int


@dataclass(frozen=True, slots=True)
class JudgedThrow:
    """`before` and `after` are pictures of the throw and of the dice set aside."""

    thrown: Dice
    held: Dice
    turned: bool
    sure: bool
    before: int | None
    after: int | None


@dataclass(frozen=True, slots=True)
class VerdictView:
    id: int
    player: int
    challenger: int | None
    guilty: bool | None
    true_points: int
    told_points: int
    throws: tuple[JudgedThrow, ...]


@dataclass(frozen=True, slots=True)
class OddsView:
    zonk: float
    advice: Literal["throw", "bank"] | None
    throw_worth: float | None
    to_target: int
    passes_target: bool


@dataclass(frozen=True, slots=True)
class LastEvent:
    """The headline of the newest public step. In JSON, the notice's fields stand beside `id` and `source`."""

    id: int
    source: Source
    notice: Notice


@dataclass(frozen=True, slots=True)
class RevealedCheat:
    """`round` indexes the player's `rounds`. With `zonked`, the turn ended in a Z for another reason."""

    player: int
    round: int
    caught: bool
    zonked: bool
    true_points: int
    told_points: int
    turned: bool


@dataclass(frozen=True, slots=True)
class PlayedThrow:
    dice: Dice
    held: Dice
    points: int
    out: bool


@dataclass(frozen=True, slots=True)
class PlayedTurn:
    """`round` indexes the player's `rounds`."""

    player: int
    round: int
    points: PointsOrZ
    reason: Reason | None
    throws: tuple[PlayedThrow, ...]
