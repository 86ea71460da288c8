"""Tells the thrown dice from the kept ones, among those that have arrived in the tray."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

from zonk_table.game.findings import Expectation
from zonk_table.game.scoring import best_keep
from zonk_table.referee.observation import Arrival, SeenDie, Zone

# In die widths. A die that is put down may topple, one that is flicked may slide, but only a throw rolls far.
TOPPLE, ROLL, LONG_ROLL = 1.0, 2.0, 3.5
# In the units of `evidence`. A die that was not thrown shows a kept face, unless it was tipped or turned.
OTHER_FACE = 5.0
TOO_CLOSE, TOO_CLOSE_FOR_A_ZONK = 0.5, 2.5
MOST_DICE = 10


def evidence(die: SeenDie, expected: Expectation, kept: Counter[int]) -> float:
    """How much speaks for a die having been thrown, against its being one of the `kept`, set aside or knocked."""
    keeping = bool(expected.last_throw) and not expected.standing
    if die.arrival is Arrival.SHIFTED:
        if min(expected.counts) == expected.rules.dice or not kept:
            return 1.0 if die.travel >= ROLL else -0.4
        return -1.5 if die.travel >= ROLL else -1.9 if die.zone is Zone.TRAY else -4.0
    scoring = {1, 5, *best_keep(expected.last_throw, expected.rules).dice}
    if die.arrival is Arrival.ROLLED:
        weight = 4.0 if die.travel >= LONG_ROLL else 1.9 if die.travel >= ROLL else 1.0
        return weight - 1.5 * (keeping and die.zone is Zone.HOLD and die.value in scoring)
    weight = -3.0 if die.arrival is Arrival.PLACED else -0.4
    if die.zone is Zone.HOLD:
        weight -= 2.5 if keeping and die.value in scoring else 0.5
    elif not (keeping and die.value in scoring):
        weight += 1.2
    return weight - 1.0 * (not die.sure and die.flat)


def overruled(weights: list[float], count: int) -> float:
    """The evidence that stands against the first `count` dice having been thrown, and no others."""
    return sum(max(0, -weight) for weight in weights[:count]) + sum(max(0, weight) for weight in weights[count:])


def split(ranked: list[SeenDie], count: int, kept: Counter[int], expected: Expectation) -> list[SeenDie]:
    """The `count` dice that were thrown. Trails get mixed up where dice meet, and the `kept` faces sort them out.

    Where another choice is nearly as good, the dice that it would exchange come back unsure.
    """
    ranked = ranked[:MOST_DICE]
    weights = {die.id: evidence(die, expected, kept) for die in ranked}

    def strangers(thrown: tuple[SeenDie, ...]) -> int:
        others = (die for die in ranked if die not in thrown and not kept.keys() & die.rivals)
        return (Counter(die.value for die in others) - kept).total()

    def cost(thrown: tuple[SeenDie, ...]) -> float:
        return OTHER_FACE * strangers(thrown) - sum(weights[die.id] for die in thrown)

    best, *others = sorted(combinations(ranked, count), key=cost)
    scores = best_keep(expected.standing + tuple(die.value for die in best), expected.rules).points
    knocked = [die for die in ranked if die not in best and die.arrival is not Arrival.PLACED]
    tipped = any(strangers(best) or die.arrival is Arrival.ROLLED for die in knocked)
    limit = cost(best) + (TOO_CLOSE if scores else TOO_CLOSE_FOR_A_ZONK + OTHER_FACE * tipped)
    rivals: dict[int, set[int]] = {die.id: set() for die in best}
    for other in (other for other in others if cost(other) < limit):
        faces = Counter(die.value for die in other) - Counter(die.value for die in best)
        for die in set(best) - set(other):
            rivals[die.id] |= set(faces)
    return [
        replace(die, sure=False, rivals=tuple({*die.rivals, *rivals[die.id]})) if rivals[die.id] else die
        for die in best
    ]


def stand_in(thrown: list[SeenDie], arrived: list[SeenDie], out: list[SeenDie], kept: Counter[int]) -> SeenDie | None:
    """One of the `thrown` that may really be a knocked kept die, making up the number for one that rolled `out`."""
    ids = {die.id for die in thrown}
    unfound = kept - Counter(die.value for die in arrived + out if die.id not in ids)
    if not any(die.travel >= LONG_ROLL and die.value not in kept for die in out):
        return None
    return min((die for die in thrown if die.value in unfound), key=lambda die: die.travel, default=None)
