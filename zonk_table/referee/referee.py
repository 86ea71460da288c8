"""Says what a sighting means to the game: a throw, dice set aside, a doubt, or nothing."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import product

from zonk_table.errors import RefusedError
from zonk_table.game.findings import Doubt, DoubtfulThrow, Expectation, Finding, SetAside, Throw
from zonk_table.game.scoring import FACES, best_keep, keeps
from zonk_table.referee.aside import Aside
from zonk_table.referee.observation import Activity, Arrival, Observation, SeenDie, Zone
from zonk_table.referee.ruling import Mark, Ruling
from zonk_table.referee.split import LONG_ROLL, ROLL, TOPPLE, evidence, overruled, split, stand_in

# The evidence that may be overruled to make a lawful number of dice.
OVERRULED = 2.0
MOST_READINGS = 1000


@dataclass(slots=True)
class _Landing:
    """The dice that have arrived since the last finding, each as it arrived, and what else was seen meanwhile."""

    dice: dict[int, SeenDie] = field(default_factory=dict)
    glimpsed: bool = False
    escaped: bool = False

    @property
    def stirred(self) -> bool:
        return any(die.arrival is Arrival.ROLLED and die.travel >= TOPPLE for die in self.dice.values())


class Referee:
    """`waiting` says that dice have been thrown, and the rest of them may still come."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._landing = _Landing()
        self._aside = Aside()
        self._last: Observation | None = None
        self.waiting = False

    def under_way(self, activity: Activity) -> bool:
        """Whether a throw may be under way, so that the turn must not end yet."""
        return activity is Activity.ROLLING or self.waiting

    def judge(self, observation: Observation, expected: Expectation) -> Ruling:
        self._last = observation
        marks = tuple(Mark(die.x, die.y, die.value) for die in observation.dice if not die.hidden)
        return Ruling(tuple(self._judge(observation, expected)), marks=marks)

    def stop_waiting(self, expected: Expectation) -> Ruling:
        """The players have waited long enough: rules on what can be seen, or asks."""
        self.waiting = False
        return Ruling((DoubtfulThrow(Doubt.MISSING, ()),))

    def count(self, expected: Expectation) -> Ruling:
        """Takes the dice as they lie for the throw, or refuses."""
        dice = tuple(sorted(die.value for die in self._last.dice if die.zone is Zone.TRAY)) if self._last else ()
        if len(dice) not in expected.counts:
            raise RefusedError("The dice in the tray cannot be the throw.", "dice_count")
        return Ruling((Throw(dice),))

    def _judge(self, sighting: Observation, expected: Expectation) -> list[Finding]:
        self._aside.catch_up(sighting, expected)
        arrived = self._gather(sighting)
        self._aside.note_moves(arrived)
        self.waiting = False
        inside = [die for die in arrived if die.zone is not Zone.OUTSIDE]
        outside = [die for die in arrived if die.zone is Zone.OUTSIDE and die.arrival is not Arrival.SHIFTED]
        kept = self._aside.moved_faces(sighting, expected, inside)
        weights = {die.id: evidence(die, expected, kept) for die in inside}
        inside.sort(key=lambda die: -weights[die.id])
        rolled = [die for die in inside + outside if die.travel >= TOPPLE and die.arrival is Arrival.ROLLED]
        if not (rolled or self._landing.glimpsed or self._landing.escaped):
            return self._no_throw(sighting, expected)

        natural = sum(weight > 0 for weight in weights.values())
        counts = self._counts(sighting, expected, inside[:natural])
        costs = {n: overruled([weights[die.id] for die in inside], n) for n in counts if n <= len(inside)}
        count = min(costs, key=lambda n: costs[n] + counts[n], default=0)
        cost = costs.get(count, math.inf)
        out = [die for die in outside if die.travel >= ROLL]
        # A die that rolled outside explains a short count better than any stretching does.
        lawful = cost <= (OVERRULED if not ((out or self._landing.escaped) and natural < count) else 0)
        thrown = split(inside, count, kept, expected) if lawful else inside[:natural]
        same = _same_faces(thrown, kept, expected)
        if not self._is_throw(thrown, out, sighting, expected, lawful=lawful, same=same):
            return self._no_throw(sighting, expected)

        over = sighting.settled and not sighting.covered
        most = max(self._aside.could_be_thrown(sighting, expected, counts, thrown), default=count)
        most = expected.counts[0] if expected.standing else most
        if lawful and out and count + len(out) in counts and count < most:
            lawful = count + len(out) != expected.counts[0] and count == expected.counts[0]
        finding: Throw | DoubtfulThrow
        if lawful and (extra := stand_in(thrown, inside, out, kept)):
            finding, lawful = replace(_doubt(Doubt.MISSING, [d for d in thrown if d != extra]), left_tray=True), False
            ready = True
        elif lawful:
            finding = self._whole(thrown, expected, same=same)
            ready = over or (isinstance(finding, Throw) and count >= most and not (cost > 0.5 and sighting.covered))
            unread = isinstance(finding, DoubtfulThrow) and finding.doubt is not Doubt.PLACED
            ready |= sighting.settled and count >= most and cost <= 0.5 and not unread
        elif len(thrown) > max(counts):
            finding = _doubt(Doubt.TOO_MANY, thrown)
            ready = sighting.settled or len(thrown) >= expected.rules.dice
        else:
            finding = self._short(thrown, outside, sighting)
            ready = over or (isinstance(finding, Throw) and len(thrown) + len(out) in counts)
        if not ready:
            self.waiting = not sighting.settled
            return []
        return self._close(finding, thrown, sighting, expected, lawful=lawful)

    def _gather(self, sighting: Observation) -> list[SeenDie]:
        landing, dice = self._landing, {}
        for die in sighting.dice:
            first = landing.dice.get(die.id)
            if first and (die.arrival is Arrival.STAYED or first.arrival is not Arrival.SHIFTED):
                dice[die.id] = replace(die, arrival=first.arrival, travel=first.travel)
            elif die.arrival is not Arrival.STAYED:
                late = die.arrival is Arrival.PLACED and landing.stirred
                dice[die.id] = replace(die, arrival=Arrival.UNCOVERED) if late else die
        landing.glimpsed |= sighting.glimpsed or any(
            die.travel >= ROLL for die in landing.dice.values() if die.id not in dice
        )
        # A die that strikes a kept one may stop dead, and hand its trail on.
        landing.glimpsed |= any(die.arrival is Arrival.UNCOVERED for die in dice.values()) and any(
            die.arrival is Arrival.SHIFTED and die.travel >= LONG_ROLL for die in dice.values()
        )
        landing.escaped |= sighting.escaped
        landing.dice |= dice
        return list(dice.values())

    def _counts(self, sighting: Observation, expected: Expectation, thrown: list[SeenDie]) -> dict[int, float]:
        """The lawful numbers of dice, each with the evidence against it. Dice turned in this sweep may add one."""
        counts = {count: 0.01 * rank for rank, count in enumerate(expected.counts)}
        if shown := self._aside.shown(sighting, expected, thrown):
            keep = best_keep(shown.dice, expected.rules)
            # Several turned dice that nobody saw put down are more likely thrown ones.
            turned = (Counter(shown.dice) - Counter(expected.last_throw)).total()
            if keep.points > best_keep(expected.last_throw, expected.rules).points and (shown.sure or turned < 2):
                counts.setdefault(len(expected.last_throw) - len(keep.dice) or expected.rules.dice, OVERRULED + 0.1)
        return counts

    def _is_throw(
        self,
        thrown: list[SeenDie],
        out: list[SeenDie],
        sighting: Observation,
        expected: Expectation,
        *,
        lawful: bool,
        same: bool,
    ) -> bool:
        """Whether there is anything here to score or to ask about."""
        moved = [die for die in thrown if die.arrival is not Arrival.SHIFTED] + out
        far = max((die.travel for die in moved), default=0.0)
        if self._aside.explains(moved, sighting, expected):
            return False
        if lawful and same:
            return far >= (LONG_ROLL if len(thrown) > 1 and not self._landing.glimpsed else ROLL)
        if lawful:
            return bool(moved) and (far >= ROLL or _mean_travel(thrown) >= TOPPLE or self._landing.glimpsed)
        if not thrown:
            due = min(expected.counts)
            return len(out) >= due or (self._landing.escaped and len(out) + 1 >= due)
        # Dice that are being gathered get dropped, and one is no throw of six.
        return far >= LONG_ROLL or _mean_travel(moved) >= ROLL

    def _whole(self, thrown: list[SeenDie], expected: Expectation, *, same: bool) -> Throw | DoubtfulThrow:
        dice = tuple(sorted(die.value for die in thrown))
        if not all(die.flat for die in thrown):
            return _doubt(Doubt.COCKED, thrown)
        travels = [die.travel for die in thrown if die.arrival is not Arrival.SHIFTED]
        weak = max(travels) < ROLL or sum(travels) / len(travels) < (ROLL if len(thrown) < 3 else 1.5)
        if max(travels) < LONG_ROLL and (weak or (len(thrown) > 1 and same)):
            return DoubtfulThrow(Doubt.PLACED, (), dice)
        if _doubt_matters(thrown, expected):
            return _doubt(Doubt.UNREADABLE, thrown)
        return Throw(dice, sure=all(die.sure for die in thrown))

    def _short(self, thrown: list[SeenDie], outside: list[SeenDie], sighting: Observation) -> Throw | DoubtfulThrow:
        if any(die.travel >= ROLL and (die.sure or die.travel >= LONG_ROLL) for die in outside):
            return Throw(tuple(sorted(die.value for die in thrown)), out=True, sure=all(die.sure for die in thrown))
        left = self._landing.escaped or any(die.arrival is not Arrival.PLACED for die in outside)
        stacked = not left and not all(die.flat for die in thrown)
        return replace(_doubt(Doubt.COCKED if stacked else Doubt.MISSING, thrown), left_tray=left)

    def _no_throw(self, sighting: Observation, expected: Expectation) -> list[Finding]:
        if sighting.covered and (self._landing.glimpsed or self._landing.stirred):
            return []  # the rest of a throw may lie under the hand
        self._landing = _Landing()
        shown = self._aside.news(sighting, expected)
        return [shown] if shown else []

    def _close(
        self, finding: Finding, thrown: list[SeenDie], sighting: Observation, expected: Expectation, *, lawful: bool
    ) -> list[Finding]:
        shown: SetAside | None = self._aside.shown(sighting, expected, thrown)
        if shown:
            left = len(expected.last_throw) - len(best_keep(shown.dice, expected.rules).dice)
            # The dice in view must agree with the number thrown, or some were kept where the camera cannot see.
            if not lawful or (left or expected.rules.dice) != len(thrown) or not self._aside.is_news(shown, expected):
                shown = None
        self._aside.note_throw(sighting, thrown, adds=bool(expected.standing))
        self._landing = _Landing()
        return [shown, finding] if shown else [finding]


def _mean_travel(dice: list[SeenDie]) -> float:
    return sum(die.travel for die in dice) / max(1, len(dice))


def _same_faces(thrown: list[SeenDie], moved_kept: Counter[int], expected: Expectation) -> bool:
    """Whether these could be the leftover dice of the last throw, only pushed about."""
    faces = Counter(expected.last_throw)
    if not (moved_kept or expected.rules.choose):
        faces -= Counter(best_keep(expected.last_throw, expected.rules).dice)
    return not Counter(die.value for die in thrown) - faces


def _doubt(doubt: Doubt, dice: list[SeenDie]) -> DoubtfulThrow:
    good = [die for die in dice if die.flat and (die.sure or doubt is Doubt.COCKED)]
    guessed = [die for die in dice if die not in good]
    return DoubtfulThrow(doubt, tuple(sorted(d.value for d in good)), tuple(sorted(d.value for d in guessed)))


def _doubt_matters(thrown: list[SeenDie], expected: Expectation) -> bool:
    """Whether another reading of the unsure dice would give other points, or leave other dice."""
    readings = [[die.value] if die.sure else {die.value, *(die.rivals or FACES)} for die in thrown]
    outcomes = set()
    for number, dice in enumerate(product(*readings)):
        ways = keeps(expected.standing + dice, expected.rules)
        outcomes.add(dice if expected.roll_off else tuple((way.points, len(way.dice)) for way in ways))
        if len(outcomes) > 1 or number > MOST_READINGS:
            return True
    return False
