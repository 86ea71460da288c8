"""What the game tells the referee, and what the referee makes of the tray in return.

A finding that waits behind a question is stored in the game's log, so its fields are part of the stored format.
"""

from dataclasses import dataclass
from enum import StrEnum

from zonk_table.game.rules import Rules


@dataclass(frozen=True, slots=True)
class Expectation:
    """What the game is waiting for.

    `counts` are the numbers of dice that would make a lawful throw, likeliest first. `last_throw` is the
    scoring throw whose dice may now be set aside (empty at the start of a turn), and `kept` the ones that
    count as set aside. `waiting` are the good dice of a throw that still waits for a missing or cocked die.

    `plausible` adds to `counts` what players may well throw instead: all the dice, or what is left of a throw in
    doubt. While throws wait behind a question, every field follows from the newest of them.
    """

    rules: Rules
    counts: tuple[int, ...]
    roll_off: bool = False
    last_throw: tuple[int, ...] = ()
    kept: tuple[int, ...] = ()
    waiting: tuple[int, ...] = ()
    plausible: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Throw:
    """The dice that were thrown together into the tray, however many. With `out`, a further one left the tray.

    `count` is how many were thrown, those that left included, when the camera could tell.
    """

    dice: tuple[int, ...]
    out: bool = False
    sure: bool = True
    count: int | None = None

    @property
    def faces(self) -> tuple[int, ...]:
        return self.dice

    @property
    def size(self) -> int:
        """How many dice were thrown, at the least."""
        return max(self.count or len(self.dice) + self.out, len(self.dice))


@dataclass(frozen=True, slots=True)
class SetAside:
    """What the dice set aside from the last throw show now, scoring or not."""

    dice: tuple[int, ...]
    sure: bool = True


class Doubt(StrEnum):
    MISSING = "missing"
    COCKED = "cocked"
    UNREADABLE = "unreadable"
    PLACED = "placed"
    TOO_MANY = "too_many"
    TOO_FEW_KEPT = "too_few_kept"


@dataclass(frozen=True, slots=True)
class DoubtfulThrow:
    """`dice` lie well and are read for sure; `guessed` is the best reading of the others in the tray.

    `left_tray` says that a missing die was seen to fly out. `count` is how many dice were picked up for the throw,
    when the camera could tell.
    """

    doubt: Doubt
    dice: tuple[int, ...]
    guessed: tuple[int, ...] = ()
    left_tray: bool = False
    count: int | None = None

    @property
    def faces(self) -> tuple[int, ...]:
        return self.dice + self.guessed

    @property
    def size(self) -> int:
        """How many dice were thrown, at the least."""
        return max(self.count or len(self.faces) + (self.doubt is Doubt.MISSING), len(self.faces))


Finding = Throw | SetAside | DoubtfulThrow
