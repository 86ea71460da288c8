"""The one table of losses, by which the referee chooses between counting, offering, asking, waiting and ignoring."""

from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple


class Choice(Enum):
    COUNT = auto()
    GIVE_ZONK = auto()
    OFFER = auto()
    ASK = auto()
    WAIT = auto()
    IGNORE = auto()


class Truths(NamedTuple):
    """A number for each thing that may be true of the likeliest throw. An `unfinished` throw still lacks a die."""

    this_throw: float
    another_throw: float
    unfinished: float
    no_throw: float


# A question is the unit. A false Z is the worst, then wrong points, and then a throw that is ignored in silence.
LOSSES = {
    Choice.GIVE_ZONK: Truths(0, 40, 40, 40),
    Choice.COUNT: Truths(0, 8, 8, 8),
    Choice.IGNORE: Truths(5, 5, 5, 0),
    Choice.ASK: Truths(1, 1, 1, 1),
    Choice.OFFER: Truths(0.9, 4, 4, 0.002),
    Choice.WAIT: Truths(0.1, 0.1, 0.1, 0.1),
}
# Waiting costs more for each second that the tray has been still, unless a die is really yet to come.
EACH_SECOND_WAITED = Truths(1.6, 1.6, 0, 1.6)


def choose(chances: Truths, choices: Collection[Choice], waited_s: float) -> Choice:
    """The choice with the least expected loss."""

    def expected(losses: Truths) -> float:
        return sum(chance * loss for chance, loss in zip(chances, losses, strict=True))

    delay = waited_s * expected(EACH_SECOND_WAITED)
    return min(choices, key=lambda choice: expected(LOSSES[choice]) + delay * (choice is Choice.WAIT))
