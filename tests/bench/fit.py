"""Fits the referee's weights to the cases that the benchmarks have kept, and prints the table.

python -m tests.bench.fit DIR...

The fit makes the right explanations as likely as it can. Each weight is held near its present value, since a
simulator shows some habits seldom or never, and its odds are not those of real players.
"""

import argparse
import copy
import pickle
from pathlib import Path

import numpy as np

from zonk_table.referee.explanations import Explainer
from zonk_table.referee.referee import NO_THROW, Referee
from zonk_table.referee.roles import clear
from zonk_table.referee.ruling import Kind
from zonk_table.referee.weights import WEIGHTS

RIVALS = 12
WEIGHT_SPREAD = 0.5
STEPS, STEP_SIZE = 400, 0.02


def explain(case):
    referee = Referee(copy.deepcopy(case.memory))
    referee.follow_game(case.expected)
    referee.memory.take_in(case.seen)
    return Explainer(referee.memory, case.seen, case.expected).explanations()


def is_right(explanation, case):
    if case.thrown is None:
        return explanation.kind in NO_THROW
    if explanation.kind is Kind.OUT:
        return case.out
    if explanation.kind is Kind.THROW:
        return not case.out and explanation.faces == case.thrown
    whole = case.at_rest and not case.seen.covered
    return not whole or (case.out and explanation.kind is Kind.SHORT)


def is_offer(case, right):
    """Nothing tells such a throw from dice that were put down, so there is nothing to learn from it."""
    return len(right.thrown) == case.expected.rules.dice and not any(map(clear, right.thrown))


def lesson(case):
    """How often each weight applies to the best right and wrong explanations, or None if there are not both."""
    if case.memory.t is None:
        return None
    explanations = explain(case)
    sides = [[each for each in explanations if is_right(each, case) == side][:RIVALS] for side in (True, False)]
    if not all(sides) or is_offer(case, sides[0][0]) or abs(sides[0][0].cost - sides[1][0].cost) > 12:
        return None
    times, names = np.zeros((2, RIVALS, len(WEIGHTS) + 1)), list(WEIGHTS)
    for side, explanations in enumerate(sides):
        times[side, len(explanations) :, -1] = 1  # an empty place, which costs too much to count
        for number, explanation in enumerate(explanations):
            for name, count in explanation.all_charges:
                times[side, number, names.index(name)] += count
    return times


def fit(times):
    start = np.array([*WEIGHTS.values(), 1000])
    weights = start.copy()
    for step in range(STEPS):
        costs = times @ weights
        odds = np.exp(costs.min((1, 2), keepdims=True) - costs)
        of_all, of_right = odds / odds.sum((1, 2), keepdims=True), odds[:, 0] / odds[:, 0].sum(1, keepdims=True)
        slope = np.einsum("ce,cew->w", of_right, times[:, 0]) - np.einsum("cse,csew->w", of_all, times)
        slope += (weights - start) / WEIGHT_SPREAD**2
        weights[:-1] -= STEP_SIZE * np.sign(slope[:-1]) * (1 - step / STEPS)
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    files = [file for folder in parser.parse_args().folders for file in sorted(folder.glob("*.cases"))]
    lessons = (lesson(case) for file in files for case in pickle.loads(file.read_bytes()))
    times = np.array([each for each in lessons if each is not None])
    fitted = fit(times)
    for name, weights in (("present", np.array([*WEIGHTS.values(), 1000])), ("fitted", fitted)):
        right, wrong = (times @ weights).min(2).T
        print(f"With the {name} weights, a wrong explanation is best in {(wrong < right).sum()} of {len(times)} cases.")
    for (name, present), weight in zip(WEIGHTS.items(), fitted, strict=False):
        print(f'    "{name}": {weight:.1f},  # now {present}')


if __name__ == "__main__":
    main()
