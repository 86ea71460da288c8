"""What the game tells the referee, and what the referee makes of the tray in return."""

from dataclasses import dataclass
from enum import StrEnum

from zonk_table.game.rules import Rules


@dataclass(frozen=True, slots=True)
class Expectation:
    """What the game is waiting for.

    `counts` are the numbers of dice that would make a lawful throw, likeliest first. `last_throw` is the
    scoring throw whose dice may now be set aside (empty at the start of a turn), and `kept` the ones that
    count as set aside. `waiting` are the good dice of a throw that still waits for a missing or cocked die.
    """

    rules: Rules
    counts: tuple[int, ...]
    roll_off: bool = False
    last_throw: tuple[int, ...] = ()
    kept: tuple[int, ...] = ()
    waiting: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Throw:
    """A whole throw, or just the dice that complete a waiting one. With `out`, a die left the tray."""

    dice: tuple[int, ...]
    out: bool = False
    sure: bool = True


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


@dataclass(frozen=True, slots=True)
class DoubtfulThrow:
    """`dice` lie well and are read for sure; `guessed` is the best reading of the others in the tray.

    `left_tray` says that a missing die was probably thrown out rather than kept in the hand.
    """

    doubt: Doubt
    dice: tuple[int, ...]
    guessed: tuple[int, ...] = ()
    left_tray: bool = False


Finding = Throw | SetAside | DoubtfulThrow
