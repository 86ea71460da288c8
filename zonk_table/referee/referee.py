"""Joins the tracker to the game. The rules say here what an explanation is worth, and never what happened."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import product

from zonk_table.base.errors import RefusedError
from zonk_table.game.findings import Doubt, DoubtfulThrow, Expectation, Finding, SetAside, Throw
from zonk_table.game.scoring import FACES, Dice, best_keep, keeps
from zonk_table.game.turns import dice_text
from zonk_table.referee.explanations import ROLL_DIE_WIDTHS, Explainer, Explanation
from zonk_table.referee.losses import Choice, Truths, choose
from zonk_table.referee.observation import SECOND_LOOK_S, Activity, Observation, SeenDie, Zone
from zonk_table.referee.roles import clear, surely_a_die
from zonk_table.referee.ruling import Kind, Mark, Ruling
from zonk_table.referee.tracker import Habits, Tracker

AT_REST_S = 0.095  # a die that spins or teeters can look still for a frame or two
MISREAD = 0.5  # the chance of another score, when a die leans or might show a face that matters
NOT_FAR_FETCHED = 0.1  # of the chance of the likeliest throw


@dataclass(frozen=True, slots=True)
class Look:
    """The likeliest `throw` at one observation. `tracker` is as it would be after that throw, and follows on."""

    seen: Observation
    throw: Explanation
    chances: Truths
    choices: tuple[Choice, ...]
    set_aside: tuple[SetAside, ...]
    doubt: DoubtfulThrow
    tracker: Tracker

    @property
    def worth(self) -> int:
        """How much it shows. With a hand in the way, a die or two may be knuckles, or lie in the palm."""
        in_plain_view = not (self.seen.covered or self.seen.moving)
        rolled = "rolling was seen" in dict(self.throw.all_charges)
        return _view(self.seen) if in_plain_view or len(self.doubt.dice) > (0 if rolled else 2) else 0


class Referee:
    """`_waiting` is the best look at a throw that is not decided yet.

    An `_offered` throw is followed as if it had counted, so that it can still count if the players play on from it.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """The dice of the next observation are the baseline."""
        self._tracker: Tracker | None = None
        self._habits = Habits(None, (1,))
        self._waiting: Look | None = None
        self._offered: Throw | None = None
        self._closed: set[int] = set()
        self._shown: Dice = ()

    def under_way(self, activity: Activity) -> bool:
        """Whether a throw may be under way, so that the turn must not end yet."""
        hand_may_throw = activity is Activity.HAND and self._dice_may_be_in_hand()
        return activity is Activity.ROLLING or self._waiting is not None or hand_may_throw

    def judge(self, seen: Observation, expected: Expectation) -> Ruling:
        self._follow_game(expected)
        if not (tracker := self._tracker):
            self._tracker = Tracker.from_baseline(seen, self._habits)
            return Ruling()
        tracker.see(seen)
        explanations = Explainer(tracker, self._habits).explanations()
        tracker.moved = {role.die.id: role.origin for role in explanations[0].roles if role.origin}
        best = _outcome(explanations[0], expected)
        rival = [each for each in explanations if _outcome(each, expected) != best][:1]
        ruling = self._rule(tracker, explanations, expected)
        return replace(ruling, summaries=tuple(each.summary() for each in (explanations[0], *rival)))

    def stop_waiting(self, expected: Expectation) -> Ruling:
        """The players have waited long enough, so the table decides on its best look, or asks what it cannot see."""
        self._follow_game(expected)
        if self._waiting:
            return self._decide(self._waiting, expected) or self._no_news()
        if self._tracker and self._tracker.seen.covered and self._habits.mid_turn and self._dice_may_be_in_hand():
            return Ruling((DoubtfulThrow(Doubt.MISSING, ()),))
        return self._no_news()

    def count(self, expected: Expectation) -> Ruling:
        """Takes the dice as they lie for the throw, or refuses."""
        self._follow_game(expected)
        if (offered := self._offered) and self._offer and len(offered.dice) in expected.counts:
            self._offered = None
            return Ruling((offered,), marks=self._marks())
        tracker = self._tracker or Tracker(Observation(0, ()), [], set())
        inside = [die for die in tracker.seen.dice if die.zone is not Zone.OUTSIDE and not die.hidden]
        kept = tracker.kept(self._habits)
        kept_ids = {each.die.id for each in kept} | {id for id, each in tracker.moved.items() if each in kept}
        # The likeliest first: the dice in doubt, the new ones, all but the kept ones, and every one.
        choices = (
            [die for die in inside if self._waiting and die in self._waiting.throw.thrown],
            [die for die in inside if die.id not in tracker.known and die.id not in tracker.moved],
            [die for die in inside if die.zone is Zone.TRAY and die.id not in kept_ids],
            inside,
        )
        # Dice that have not moved since the last throw were counted then.
        fresh = [dice for dice in choices if any(die.id not in self._closed for die in dice)]
        if not (dice := next((dice for dice in fresh if len(dice) in expected.counts), None)):
            if inside and not fresh:
                raise RefusedError("The dice in the tray have been counted already.", "counted")
            due = dice_text(expected.counts[0])
            raise RefusedError(f"The throw needs {due}, and I can see {dice_text(len(choices[2]))}.", "dice_count")
        throw = Explanation([], [], tuple(dice), len(dice))
        self._close(self._after(tracker, throw, expected), counted=True)
        self._offered = None
        return Ruling((_as_finding(throw),), marks=self._marks())

    def _follow_game(self, expected: Expectation) -> None:
        if self._offered and len(self._offered.dice) not in (*expected.counts, expected.rules.dice):
            self._offered = None
        habits = _habits(expected, self._offered)
        if self._tracker and self._habits.mid_turn and not habits.mid_turn:
            seen, strays = self._tracker.seen, self._tracker.strays
            self._tracker = replace(Tracker.from_baseline(seen, habits), strays=strays)
            self._waiting, self._shown = None, ()
        self._habits = habits

    def _dice_may_be_in_hand(self) -> bool:
        """It goes by how many dice have been picked up, and not by their faces, so it is the same for a cheat.

        A die under a hand is taken to lie there, until something rolls.
        """
        tracker, habits = self._tracker, self._habits
        if not tracker or not habits.dice:
            return True
        rolled = tracker.rolling().travel >= ROLL_DIE_WIDTHS[1]
        if not habits.mid_turn:
            return rolled or all(each.gone for each in tracker.of_set)
        gone = {each for each in tracker.out_of_view(habits) if each.gone or rolled}
        enough = min(*habits.due, len(tracker.in_play(habits)))
        return len(gone) >= enough and (len(gone) == len(tracker.in_play(habits)) or not gone <= tracker.kept(habits))

    def _rule(self, tracker: Tracker, explanations: list[Explanation], expected: Expectation) -> Ruling:
        seen, look = tracker.seen, self._look(tracker, explanations, expected)
        if waiting := self._waiting:
            waiting.tracker.see(seen)
            if _picked_up(waiting, seen, look) and (ruling := self._decide(waiting, expected)):
                return ruling
            if self._waiting and _is_better(waiting, seen, look):
                return self._no_news()
        choice = _choose_now(look, self._habits) if look else Choice.IGNORE
        if look and choice not in (Choice.WAIT, Choice.IGNORE):
            return self._carry_out(choice, look, expected)
        self._waiting = look if choice is Choice.WAIT else None
        hold = () if self._waiting else self._news_of_hold(tracker, explanations[0], expected)
        return replace(self._no_news(), findings=hold)

    def _look(self, tracker: Tracker, explanations: list[Explanation], expected: Expectation) -> Look | None:
        """Weighs the likeliest throw against everything else that may have happened."""
        alike: dict[object, list[Explanation]] = defaultdict(list)
        for each in explanations:
            if each.count:
                alike[_outcome(each, expected)].append(each)
        if not alike:
            return None
        likeliest = max(alike.values(), key=lambda group: sum(each.chance for each in group))
        throw, choices = likeliest[0], [Choice.ASK, Choice.IGNORE]
        none = sum(each.chance for each in explanations if not each.count)
        short = sum(each.chance for each in explanations if each.kind is Kind.SHORT)
        right = sum(each.chance for each in likeliest if each.kind is not Kind.SHORT)
        right *= 1 - MISREAD * _hard_to_read(throw, expected)
        if throw.kind is not Kind.SHORT:
            choices.append(Choice.GIVE_ZONK if _is_zonk(throw, expected) else Choice.COUNT)
        # With all the dice in hand, no leftovers can vouch for a throw. It may then be offered, which blocks nothing.
        unvouched = expected.roll_off or throw.count == expected.rules.dice or _adds(throw, expected)
        extra = any(not role.origin and surely_a_die(role.die) and role.die.zone is Zone.TRAY for role in throw.roles)
        plain = 2 * sum(map(surely_a_die, throw.thrown)) > len(throw.thrown)
        if unvouched and throw.kind is Kind.THROW and plain and not extra and not any(d.hidden for d in throw.thrown):
            choices.append(Choice.OFFER)

        return Look(
            tracker.seen,
            throw,
            Truths(right, 1 - right - short - none, short, none),
            tuple(choices),
            self._set_aside(tracker, throw, throw.kept, expected),
            _doubt(throw, explanations, expected),
            self._after(tracker, throw, expected),
        )

    def _after(self, tracker: Tracker, throw: Explanation, expected: Expectation) -> Tracker:
        origins, kept = {role.origin: role for role in throw.roles if role.origin}, tracker.kept(self._habits)
        others = [each for each in tracker.of_set if each.die not in throw.thrown]
        others.sort(key=lambda each: (not each.lies and each not in origins, each not in kept))
        staying = others[: max(0, (self._habits.dice or 0) - throw.count)]
        moved = {role.die.id: origin for origin, role in origins.items()}
        return replace(tracker, moved=moved).after_throw(throw.thrown, staying, adds=_adds(throw, expected))

    def _decide(self, look: Look, expected: Expectation) -> Ruling | None:
        """No better look will come. None says that it was no throw."""
        self._waiting = None
        choice = choose(look.chances, look.choices, 0)
        return None if choice is Choice.IGNORE else self._carry_out(choice, look, expected)

    def _carry_out(self, choice: Choice, look: Look, expected: Expectation) -> Ruling:
        offered, throw = self._offered, look.throw
        self._close(look.tracker, counted=choice in (Choice.COUNT, Choice.GIVE_ZONK))
        self._offered = _as_finding(throw) if choice is Choice.OFFER else None
        findings: list[Finding] = []
        if offered and throw.count in _counts_after(offered.dice, expected) - {expected.rules.dice}:
            findings.append(offered)
        if choice is Choice.ASK and not expected.roll_off:  # a roll for who starts is quicker made again
            findings += [*look.set_aside * (not expected.rules.choose), look.doubt]
        elif choice in (Choice.COUNT, Choice.GIVE_ZONK):
            findings += [*look.set_aside, _as_finding(throw)]
        return Ruling(tuple(findings), self._offer, self._marks(look.seen), seen=look.seen)

    def _close(self, tracker: Tracker, *, counted: bool) -> None:
        self._tracker, self._waiting, self._shown = tracker, None, ()
        self._closed = set(tracker.known) if counted else set()

    @property
    def _offer(self) -> Dice | None:
        """An offer stays on show while any of its dice lies where it fell."""
        lies = self._tracker and any(not each.gone for each in self._tracker.last_throw)
        return self._offered.dice if self._offered and lies else None

    def _no_news(self) -> Ruling:
        return Ruling(offer=self._offer, marks=self._marks() if self._offer else ())

    def _news_of_hold(self, tracker: Tracker, best: Explanation, expected: Expectation) -> tuple[SetAside, ...]:
        """Every change to the dice set aside is sent, so that an honest hold and a turned die look alike."""
        # Dice that are only picked up, as for passing them on, count as they were last shown.
        only_fewer = not Counter(best.kept) - Counter(self._shown) and tracker.out_of_view(self._habits)
        # Word of each die as it is put down would show which one raised the score.
        at_work = not tracker.seen.quiet_s or (tracker.seen.covered and tracker.seen.quiet_s < SECOND_LOOK_S)
        if best.count or best.kept == self._shown or only_fewer or at_work or any(r.die.hidden for r in best.roles):
            return ()
        self._shown = best.kept
        # Dice that are put back count as if none had been set aside.
        return self._set_aside(
            tracker, best, best.kept or best_keep(expected.last_throw, expected.rules).dice, expected
        )

    def _set_aside(
        self, tracker: Tracker, best: Explanation, kept: Dice, expected: Expectation
    ) -> tuple[SetAside, ...]:
        """Nothing is said of dice that are not the game's last throw, as after an undo."""
        in_play = Counter(each.face for each in tracker.last_throw)
        other_dice = in_play - (Counter(expected.last_throw) | Counter(expected.kept))
        if not kept or other_dice or expected.waiting or self._offered:
            return ()
        return (SetAside(kept, sure=all(role.die.sure for role in best.roles if role.aside)),)

    def _marks(self, seen: Observation | None = None) -> tuple[Mark, ...]:
        def mark(die: SeenDie) -> Mark:
            good = die.sure and die.zone is not Zone.OUTSIDE
            return Mark(die.x, die.y, die.value, counted=die.id in ids and good, in_doubt=die.id in ids and not good)

        if not (tracker := self._tracker):
            return ()
        ids = {each.die.id for each in tracker.last_throw}
        return tuple(mark(die) for die in (seen or tracker.seen).dice if not die.hidden)


def _habits(expected: Expectation, offered: Throw | None) -> Habits:
    rules = expected.rules
    if expected.roll_off:
        return Habits(None, (1,))
    thrown = offered.dice if offered and len(offered.dice) == rules.dice else expected.last_throw
    due = (*expected.counts, *(count for count in expected.plausible if count not in (*expected.counts, rules.dice)))
    kept = Counter(best_keep(thrown, rules).dice) | Counter(expected.kept)
    if thrown != expected.last_throw:
        due, kept = tuple(_counts_after(thrown, expected) | {rules.dice}), Counter(best_keep(thrown, rules).dice)
    elif expected.waiting:
        kept = Counter(expected.waiting)
    better = tuple(face for face in FACES if face in best_keep((face,) * min(3, 1 + thrown.count(face)), rules).dice)
    return Habits(rules.dice, due, bool(kept), tuple(kept.elements()), better)


def _counts_after(thrown: Dice, expected: Expectation) -> set[int]:
    return {len(thrown) - len(keep.dice) or expected.rules.dice for keep in keeps(thrown, expected.rules)}


def _adds(throw: Explanation, expected: Expectation) -> bool:
    """Whether these are the dice that an earlier throw waits for."""
    return bool(expected.waiting) and throw.count == expected.counts[0]


def _view(seen: Observation) -> int:
    return 1 + (not seen.covered) + (not seen.moving)


def _choose_now(look: Look, habits: Habits) -> Choice:
    """A throw is over when its dice have rested, and nothing moves that could be another die of the set."""
    seen = look.seen
    all_in_view = sum(each.lies for each in look.tracker.of_set) == habits.dice
    may_hide = seen.covered and not all_in_view
    if seen.settled and not may_hide:
        return choose(look.chances, look.choices, 0)
    rested = all(seen.t - die.came_by >= AT_REST_S for die in look.throw.thrown)
    choices = look.choices if rested and (all_in_view or not seen.moving) else (Choice.IGNORE,)
    return choose(look.chances, (*choices, Choice.WAIT), 0 if may_hide else seen.quiet_s)


def _is_better(waiting: Look, seen: Observation, look: Look | None) -> bool:
    """Whether an earlier look shows more than the newest, which has a hand in the way and no further die."""
    ids = {die.id for die in waiting.throw.thrown}
    further_die = look and len(look.throw.thrown) > len(ids)
    hides_some = waiting.worth > 0 and any(die.hidden and die.id in ids for die in seen.dice)
    return (waiting.worth > _view(seen) or hides_some) and not further_die


def _picked_up(waiting: Look, seen: Observation, look: Look | None) -> bool:
    """Whether a hand has begun to take the dice, so that the throw will never be seen better."""
    ids = {die.id for die in waiting.throw.thrown}
    now = {die.id for die in look.throw.thrown} if look else set()
    # Beside the hand that threw, a die may be knocked on by the next one to come.
    rolled_on = (waiting.seen.covered or waiting.seen.moving) and now & ids and len(now) >= len(ids)
    taken = any(gone.id in (ids or waiting.tracker.known) and clear(gone) < 1 for gone in seen.gone)
    return taken and waiting.worth > 0 and not rolled_on


def _as_finding(throw: Explanation) -> Throw:
    return Throw(throw.faces, throw.kind is Kind.OUT, all(die.sure for die in throw.thrown), throw.count)


def _doubt(throw: Explanation, explanations: list[Explanation], expected: Expectation) -> DoubtfulThrow:
    """What to ask. A throw of all the dice in mid-turn banks, so a question must not assume one lightly."""
    all_dice = expected.rules.dice
    passed_on = sum(each.chance for each in explanations if each.count == all_dice) > 1 - NOT_FAR_FETCHED
    close = [each for each in explanations if each.chance > NOT_FAR_FETCHED * throw.chance]
    close = [each for each in close if each.thrown == throw.thrown and (passed_on or each.count in expected.counts)]
    # If the same dice may as well be part of a larger throw, the question is where the others are.
    throw = max(close, key=lambda each: each.kind is Kind.SHORT, default=throw)
    inside = [die for die in throw.thrown if die.zone is not Zone.OUTSIDE]
    sure, unsure = (tuple(sorted(die.value for die in inside if die.sure == kind)) for kind in (True, False))
    if len(inside) > all_dice:
        doubt = Doubt.TOO_MANY
    elif throw.count == all_dice and all_dice not in expected.counts and not passed_on:
        doubt = Doubt.PLACED
    elif throw.kind is not Kind.OUT and not all(die.flat for die in inside):
        doubt = Doubt.COCKED
    elif len(inside) < throw.count:
        doubt = Doubt.MISSING
    else:
        doubt = Doubt.UNREADABLE if _hard_to_read(throw, expected) else Doubt.PLACED
    return DoubtfulThrow(doubt, sure, unsure, throw.flew_out and doubt is Doubt.MISSING, throw.count)


def _outcome(explanation: Explanation, expected: Expectation) -> object:
    """Explanations with the same outcome are no rivals: the players would not care which is right."""
    if not explanation.count:
        return Kind.NOTHING
    if explanation.kind is Kind.SHORT:
        return Kind.SHORT
    if _is_zonk(explanation, expected):
        return explanation.count == expected.rules.dice
    return explanation.count, explanation.turned, _worth(explanation, explanation.faces, expected)


def _worth(throw: Explanation, faces: Dice, expected: Expectation) -> object:
    return faces if expected.roll_off else best_keep(expected.waiting * _adds(throw, expected) + faces, expected.rules)


def _is_zonk(throw: Explanation, expected: Expectation) -> bool:
    return throw.kind is Kind.OUT or _worth(throw, throw.faces, expected) == best_keep((), expected.rules)


def _hard_to_read(throw: Explanation, expected: Expectation) -> bool:
    """Whether a die leans, might show a face that would change the score, or is one more than the set has."""
    if throw.kind is Kind.OUT or throw.count > expected.rules.dice:
        return throw.count > expected.rules.dice
    readings = product(*((die.value, *die.rivals) for die in throw.thrown))
    worth = _worth(throw, throw.faces, expected)
    return not all(die.flat for die in throw.thrown) or any(_worth(throw, each, expected) != worth for each in readings)
