"""What the referee tells the Table after each observation."""

from dataclasses import dataclass
from enum import StrEnum

from zonk_table.game.findings import Finding
from zonk_table.game.scoring import Dice
from zonk_table.referee.observation import Observation


class Kind(StrEnum):
    """What may have happened in the tray."""

    NOTHING = "nothing"
    SET_ASIDE = "set_aside"
    THROW = "throw"
    OUT = "out"
    SHORT = "short"


@dataclass(frozen=True, slots=True)
class Summary:
    """One explanation in brief, with what each weight adds to its cost. It may tell a cheat, so never log it."""

    kind: Kind
    thrown: Dice
    cost: float
    kept: Dice = ()
    charges: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Mark:
    """A die in a picture, in that picture's pixels. It is `counted` in the throw, or else `in_doubt`, or neither."""

    x: float
    y: float
    value: int
    counted: bool = False
    in_doubt: bool = False


@dataclass(frozen=True, slots=True)
class Ruling:
    """`findings` are for the game, in order. `offer` is dice that lie ready to be counted, until the next ruling.

    `summaries` are the best explanation and its nearest rival with another outcome. `seen` is the observation that
    the findings and `marks` rest on, which is an earlier one if the dice have since been picked up.
    """

    findings: tuple[Finding, ...] = ()
    offer: Dice | None = None
    marks: tuple[Mark, ...] = ()
    summaries: tuple[Summary, ...] = ()
    seen: Observation | None = None
