"""The likeliest throw at one observation. The rules say here what it would be worth, and never what happened."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from zonk_table.game.findings import Doubt, DoubtfulThrow, Expectation, Throw
from zonk_table.game.scoring import Dice, Keep, best_keep
from zonk_table.referee.explanations import Explanation
from zonk_table.referee.losses import Choice, Truths, choose
from zonk_table.referee.observation import SECOND_LOOK_S, Observation, Zone
from zonk_table.referee.roles import clear, surely_a_die
from zonk_table.referee.ruling import Kind
from zonk_table.referee.tracker import Tracker

AT_REST_S = 0.095  # a die that spins or teeters can look still for a frame or two
MISREAD = 0.5  # the chance of another score, when a die leans or might show a face that matters
FAR_FETCHED = 0.1


class Look:
    """Weighs the likeliest `throw` against all else that may have happened. Some explanation must be a throw.

    `after` is the tracker as it would be if that throw counted. It is kept up to date while the referee waits.
    """

    def __init__(self, tracker: Tracker, explanations: list[Explanation], expected: Expectation) -> None:
        self.seen, self._explanations, self._expected = tracker.seen, explanations, expected
        alike = defaultdict(list)
        for each in explanations:
            if each.count:
                alike[outcome(each, expected)].append(each)
        likeliest = max(alike.values(), key=_chance)
        self.throw = throw = likeliest[0]
        self.after = tracker.after_throw(throw.thrown, throw.count, throw.origins, adds=_adds(throw, expected))
        self._all_in_view = sum(each.lies for each in self.after.of_set) == tracker.habits.dice

        none = _chance(each for each in explanations if not each.count)
        short = _chance(each for each in explanations if each.kind is Kind.SHORT)
        right = 0.0 if throw.kind is Kind.SHORT else _chance(likeliest) * (1 - MISREAD * self._hard_to_read(throw))
        self._chances = Truths(right, 1 - right - short - none, short, none)
        self._choices = [Choice.ASK, Choice.IGNORE, Choice.GIVE_ZONK if _is_zonk(throw, expected) else Choice.COUNT]
        if self._can_be_offered():
            self._choices.append(Choice.OFFER)

    def choose_now(self) -> Choice:
        """A throw is over when its dice have rested, and nothing moves that could be another die of the set."""
        seen, may_hide = self.seen, self.seen.covered and not self._all_in_view
        if seen.settled and not may_hide:
            return self.choose_at_last()
        rested = all(seen.t - die.came_by >= AT_REST_S for die in self.throw.thrown)
        is_over = rested and self._is_telling() and (self._all_in_view or not seen.moving)
        choices = self._choices if is_over else [Choice.IGNORE]
        return choose(self._chances, (*choices, Choice.WAIT), 0 if may_hide else seen.quiet_s)

    def choose_at_last(self) -> Choice:
        """No better look will come."""
        return choose(self._chances, self._choices, 0)

    def is_picked_up(self, seen: Observation, later: "Look | None") -> bool:
        """Whether a hand has begun to take the dice, so that the throw will never be seen better."""
        ids, now = self.throw.ids, later.throw.ids if later else set()
        # Beside the hand that threw, a die may be knocked on by the next one to come.
        rolled_on = not self.seen.in_plain_view and now & ids and len(now) >= len(ids)
        taken = any(gone.id in (ids or self.after.known) and clear(gone) < 1 for gone in seen.gone)
        return taken and self._is_telling() and not rolled_on

    def is_better_than(self, seen: Observation, later: "Look | None") -> bool:
        """Whether a later observation has more in the way, and shows no further die."""
        more_in_the_way = seen.covered + seen.moving > self.seen.covered + self.seen.moving
        hides_some = any(die.hidden and die.id in self.throw.ids for die in seen.dice)
        further_die = later and len(later.throw.thrown) > len(self.throw.thrown)
        return self._is_telling() and (more_in_the_way or hides_some) and not further_die

    def as_throw(self) -> Throw:
        throw = self.throw
        return Throw(throw.faces, throw.kind is Kind.OUT, all(die.sure for die in throw.thrown), throw.count)

    def as_doubt(self) -> DoubtfulThrow:
        """A throw of all the dice in mid-turn banks, so a question must not assume one lightly."""
        throw, counts, all_dice = self.throw, self._expected.counts, self._expected.rules.dice
        passed_on = _chance(each for each in self._explanations if each.count == all_dice) > 1 - FAR_FETCHED
        close = [each for each in self._explanations if each.chance > FAR_FETCHED * throw.chance]
        close = [each for each in close if each.thrown == throw.thrown and (passed_on or each.count in counts)]
        # If the same dice may as well be part of a larger throw, the question is where the others are.
        throw = max(close, key=lambda each: each.kind is Kind.SHORT, default=throw)
        inside = [die for die in throw.thrown if die.zone is not Zone.OUTSIDE]
        sure, unsure = (tuple(sorted(die.value for die in inside if die.sure == kind)) for kind in (True, False))
        if len(inside) > all_dice:
            doubt = Doubt.TOO_MANY
        elif throw.count == all_dice and all_dice not in counts and not passed_on:
            doubt = Doubt.PLACED
        elif throw.kind is not Kind.OUT and not all(die.flat for die in inside):
            doubt = Doubt.COCKED
        elif len(inside) < throw.count:
            doubt = Doubt.MISSING
        else:
            doubt = Doubt.UNREADABLE if self._hard_to_read(throw) else Doubt.PLACED
        return DoubtfulThrow(doubt, sure, unsure, throw.flew_out and doubt is Doubt.MISSING, throw.count)

    def _is_telling(self) -> bool:
        """Beside a hand at work, dice that were not seen to roll may be on their way into it, and a few tell little."""
        rolled = self.throw.rolled or any(map(clear, self.throw.thrown))
        most_in_view = 2 * len(self.throw.faces) >= self.throw.count and any(die.sure for die in self.throw.thrown)
        return self.seen.in_plain_view or (most_in_view and (rolled or self.seen.quiet_s >= SECOND_LOOK_S))

    def _can_be_offered(self) -> bool:
        """When no leftovers can vouch for a throw by their new faces, it may be offered, which blocks nothing."""
        throw, expected = self.throw, self._expected
        unvouched = expected.roll_off or throw.count == expected.rules.dice or _adds(throw, expected)
        extra = any(not role.origin and surely_a_die(role.die) and role.die.zone is Zone.TRAY for role in throw.roles)
        plain = 2 * sum(map(surely_a_die, throw.thrown)) > throw.count and not any(d.hidden for d in throw.thrown)
        among_clutter = throw.count == 1 and not self.seen.sure  # where knobs and caps abound, one passes for a 1
        return unvouched and throw.kind is Kind.THROW and plain and not (extra or among_clutter)

    def _hard_to_read(self, throw: Explanation) -> bool:
        """Whether a die leans, might show a face that would change the score, or is one more than the set has."""
        if throw.kind is Kind.OUT or throw.count > self._expected.rules.dice:
            return throw.count > self._expected.rules.dice
        readings = product(*((die.value, *die.rivals) for die in throw.thrown))
        worth = _worth(throw, throw.faces, self._expected)
        leans = not all(die.flat for die in throw.thrown)
        return leans or any(_worth(throw, faces, self._expected) != worth for faces in readings)


def outcome(explanation: Explanation, expected: Expectation) -> object:
    """Explanations with the same outcome are no rivals: the players would not care which is right."""
    if not explanation.count or explanation.kind is Kind.SHORT:
        return Kind.SHORT if explanation.count else Kind.NOTHING
    if _is_zonk(explanation, expected):
        return "Z", explanation.count == expected.rules.dice
    return explanation.count, explanation.turned, _worth(explanation, explanation.faces, expected)


def _chance(explanations: Iterable[Explanation]) -> float:
    return sum(each.chance for each in explanations)


def _adds(throw: Explanation, expected: Expectation) -> bool:
    """Whether these are the dice that an earlier throw waits for."""
    return bool(expected.waiting) and throw.count == expected.counts[0]


def _worth(throw: Explanation, faces: Dice, expected: Expectation) -> Dice | Keep:
    return faces if expected.roll_off else best_keep(expected.waiting * _adds(throw, expected) + faces, expected.rules)


def _is_zonk(throw: Explanation, expected: Expectation) -> bool:
    return throw.kind is Kind.OUT or _worth(throw, throw.faces, expected) == Keep()
