"""The chances of one turn, solved for the rules in force."""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
from numpy.typing import NDArray

from zonk_table.game.rules import STEP_POINTS, HotDice, Rules
from zonk_table.game.scoring import FACES, keeps

# For each number of dice that a player could be left with, the most points that leave it.
Choices = tuple[tuple[int, int], ...]


def zonk_chance(rules: Rules, count: int) -> float:
    return _outcomes(rules, count)[()] / len(FACES) ** count  # type: ignore[no-any-return]


def throw_worth(rules: Rules, points: int, count: int, *, least_bank: int = 0, penalty: int = 0) -> float:
    """The expected points of a turn that throws `count` dice on `points` and is then played as well as can be.

    The target is ignored. `points` may be anything up to the rules' highest target.
    """
    return float(_solved(rules, least_bank, penalty)[points // STEP_POINTS, count])


@lru_cache(maxsize=48)
def _outcomes(rules: Rules, count: int) -> Counter[Choices]:
    """How many of the 6^count throws offer each set of choices."""
    outcomes: Counter[Choices] = Counter()
    for dice in combinations_with_replacement(FACES, count):
        choices = {count - len(keep.dice): keep.points for keep in reversed(keeps(dice, rules))}
        outcomes[tuple(sorted(choices.items()))] += factorial(count) // prod(map(factorial, Counter(dice).values()))
    return outcomes


@lru_cache(maxsize=8)
def _solved(rules: Rules, least_bank: int, penalty: int) -> NDArray[np.float64]:
    """The expected points of throwing, by the turn's points (in steps of 50) and the number of dice.

    A turn's points only rise, so each level is solved from the levels above it (backward induction).
    """
    rows = [
        (count, choices, ways / len(FACES) ** count)
        for count in range(1, rules.dice + 1)
        for choices, ways in _outcomes(rules, count).items()
        if choices
    ]
    chances = np.zeros((rules.dice + 1, len(rows)))
    for row, (count, _, chance) in enumerate(rows):
        chances[count, row] = chance
    padded = np.array([(choices * rules.dice)[: rules.dice] for _, choices, _ in rows])
    left, gain = padded[..., 0], padded[..., 1] // STEP_POINTS
    zonk = 1 - chances.sum(axis=1)

    # Above `break_even`, banking beats any throw. The table goes twice as high, since hot dice can force a throw there.
    break_even = (chances @ gain.max(axis=1) / zonk).max()
    top = 2 * int(max(break_even, max(rules.target, rules.second_target) / STEP_POINTS)) + 1
    best = np.repeat(np.arange(top + gain.max() + 1.0)[:, None] * STEP_POINTS, rules.dice + 1, axis=1)
    thrown = np.zeros((top, rules.dice + 1))
    for level in reversed(range(top)):
        thrown[level] = chances @ best[level + gain, left].max(axis=1) - zonk * penalty
        thrown[level, 0] = thrown[level, rules.dice]
        points = level * STEP_POINTS
        best[level] = np.maximum(thrown[level], points) if points >= least_bank else thrown[level]
        if rules.hot_dice is HotDice.MUST_THROW:
            best[level, 0] = thrown[level, 0]
    return thrown
