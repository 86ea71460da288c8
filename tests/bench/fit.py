"""Fits the referee's weights to stored films, and shows what each weight is worth.

python -m tests.bench.fit [FOLDER_OR_FILE...]

The fit makes the right explanations as likely as it can. Each weight is held near its present value, since a
simulator shows some habits seldom or never, and its odds are not those of real players. Beside each weight stands how
much worse the films are explained when it is 0, as a loss of log likelihood.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from tests.bench.films.audience import Audience
from tests.bench.films.score import films_in
from zonk_table.game.findings import SetAside
from zonk_table.referee.referee import Referee
from zonk_table.referee.ruling import Kind
from zonk_table.referee.weights import WEIGHTS

STORED_FILMS = Path(__file__).parents[1] / "stories/films.jsonl.xz"
RIVALS = 12
WEIGHT_SPREAD = 0.6
STEPS, STEP_SIZE = 300, 0.03


class Pupil(Referee):
    """Keeps a lesson from each look that has other new dice than the look before, or a better view of them."""

    def __init__(self, throws):
        super().__init__()
        self.lessons, self._throws, self._dealt_with, self._last = [], throws, -1, None

    def _rule(self, tracker, explanations, expected):
        seen = tracker.seen
        newest = sum(throw["thrown_s"] < seen.t for throw in self._throws) - 1
        throw = self._throws[newest] if newest > self._dealt_with else None
        look = [die.id for die in tracker.new_dice], seen.covered or seen.moving
        if look != self._last and (not throw or seen.t < throw["rest_s"] + 1):
            self.lessons.append(lesson(explanations, throw, at_rest=throw and seen.t > throw["rest_s"]))
        self._last, ruling = look, super()._rule(tracker, explanations, expected)
        if ruling.seen or not all(isinstance(finding, SetAside) for finding in ruling.findings):
            self._dealt_with = newest
        return ruling


def is_right(explanation, throw):
    if not throw:
        return not explanation.count
    if any(die.came_by < throw["thrown_s"] for die in explanation.thrown):
        return False
    if explanation.kind is Kind.OUT:
        return bool(throw["out"])
    if explanation.kind is Kind.THROW:
        return not throw["out"] and list(explanation.faces) == throw["dice"]
    return explanation.kind is Kind.SHORT and not Counter(explanation.faces) - Counter(throw["dice"])


def lesson(explanations, throw, *, at_rest):
    """How often each weight applies to the best right and wrong explanations, or None if there are not both."""
    right = [each for each in explanations if is_right(each, throw)]
    if at_rest:
        right = [each for each in right if each.kind is not Kind.SHORT] or right
    sides = right[:RIVALS], [each for each in explanations if each not in right][:RIVALS]
    if not all(sides) or (throw and not right[0].thrown):
        return None
    times, names = np.zeros((2, RIVALS, len(WEIGHTS) + 1)), list(WEIGHTS)
    for side, explanations in enumerate(sides):
        times[side, len(explanations) :, -1] = 1  # an empty place, which costs too much to count
        for number, explanation in enumerate(explanations):
            for name, count in explanation.all_charges:
                times[side, number, names.index(name)] += count
    return times


def odds(times, weights):
    costs = times @ weights
    return np.exp(costs.min((1, 2), keepdims=True) - costs)


def misfit(times, weights):
    each = odds(times, weights)
    return -np.log(each[:, 0].sum(1) / each.sum((1, 2))).sum()


def fit(times, start):
    weights = start.copy()
    for step in range(STEPS):
        each = odds(times, weights)
        of_all, of_right = each / each.sum((1, 2), keepdims=True), each[:, 0] / each[:, 0].sum(1, keepdims=True)
        slope = np.einsum("ce,cew->w", of_right, times[:, 0]) - np.einsum("cse,csew->w", of_all, times)
        slope += (weights - start) / WEIGHT_SPREAD**2
        weights[:-1] -= STEP_SIZE * np.sign(slope[:-1]) * (1 - step / STEPS)
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("films", nargs="*", type=Path, default=[STORED_FILMS])
    lessons = []
    for path in parser.parse_args().films:
        for film in films_in(path, use_stored=True):
            Audience(film, pupil := Pupil(film.truth["throws"]))
            lessons += [each for each in pupil.lessons if each is not None]
    times, present = np.array(lessons), np.array([*WEIGHTS.values(), 1000])
    fitted = fit(times, present)
    for name, weights in (("present", present), ("fitted", fitted)):
        right, wrong = (times @ weights).min(2).T
        print(f"With the {name} weights, a wrong explanation is best at {(wrong < right).sum()} of {len(times)} looks.")
    for number, name in enumerate(WEIGHTS):
        worth = misfit(times, present * (np.arange(len(present)) != number)) - misfit(times, present)
        print(f'    "{name}": {fitted[number]:.1f},  # now {present[number]}, and worth {worth:.0f}')


if __name__ == "__main__":
    main()
