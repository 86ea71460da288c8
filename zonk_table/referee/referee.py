"""Follows the tray from one observation to the next, and tells the game what it has decided."""

from collections import Counter
from dataclasses import replace

from zonk_table.base.errors import RefusedError
from zonk_table.game.findings import Doubt, DoubtfulThrow, Expectation, Finding, SetAside, Throw
from zonk_table.game.scoring import FACES, Dice, best_keep, keeps
from zonk_table.game.turns import dice_text
from zonk_table.referee.explanations import ROLL_DIE_WIDTHS, Explainer, Explanation
from zonk_table.referee.look import Look, outcome
from zonk_table.referee.losses import Choice
from zonk_table.referee.observation import SECOND_LOOK_S, Activity, Observation, SeenDie, Zone
from zonk_table.referee.ruling import Mark, Ruling
from zonk_table.referee.tracker import Habits, Tracker

NEGLIGIBLE = 1e-4  # a chance


class Referee:
    """`_waiting` is the best look at a throw that is not decided yet, and `_counted` are the ids of counted dice.

    An `_offered` throw is followed as if it had counted, so that it can still count if the players play on from it.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """The dice of the next observation are the baseline."""
        self._tracker = Tracker.from_baseline(Observation(0, ()), Habits(None, (1,)))
        self._has_baseline = False
        self._waiting: Look | None = None
        self._offered: Throw | None = None
        self._counted: set[int] = set()

    def under_way(self, activity: Activity) -> bool:
        """Whether a throw may be under way, so that the turn must not end yet."""
        hand_may_throw = activity is Activity.HAND and self._dice_may_be_in_hand()
        return activity is Activity.ROLLING or self._waiting is not None or hand_may_throw

    def judge(self, seen: Observation, expected: Expectation) -> Ruling:
        tracker = self._follow_game(expected)
        if not self._has_baseline:
            self._tracker, self._has_baseline = Tracker.from_baseline(seen, tracker.habits), True
            return Ruling()
        tracker.see(seen)
        best, *others = explanations = Explainer(tracker).explanations()
        tracker.moved = best.origins
        rival = next(([each] for each in others if outcome(each, expected) != outcome(best, expected)), [])
        ruling = self._rule(tracker, explanations, expected)
        return replace(ruling, summaries=tuple(each.summary() for each in (best, *rival)))

    def stop_waiting(self, expected: Expectation) -> Ruling:
        """The players have waited long enough, so the table decides on its best look, or asks what it cannot see."""
        tracker = self._follow_game(expected)
        if self._waiting:
            return self._carry_out(self._waiting.choose_at_last(), self._waiting, expected)
        hidden_throw = tracker.seen.covered and tracker.habits.mid_turn and self._dice_may_be_in_hand()
        return self._ruling(DoubtfulThrow(Doubt.MISSING, ())) if hidden_throw else self._ruling()

    def count(self, expected: Expectation) -> Ruling:
        """Takes the dice as they lie for the throw, or refuses."""
        tracker = self._follow_game(expected)
        if (offered := self._offered) and self._ruling().offer and len(offered.dice) in expected.counts:
            self._offered, self._counted = None, set(tracker.known)
            return self._ruling(offered)
        inside = [die for die in tracker.seen.dice if die.zone is not Zone.OUTSIDE and not die.hidden]
        kept = {each.die.id for each in tracker.kept} | {n for n, each in tracker.moved.items() if each in tracker.kept}
        # The likeliest first: the dice in doubt, the new ones, all but the kept ones, and every one.
        choices = (
            [die for die in inside if self._waiting and die.id in self._waiting.throw.ids],
            [die for die in inside if die.id not in tracker.known and die.id not in tracker.moved],
            [die for die in inside if die.zone is Zone.TRAY and die.id not in kept],
            inside,
        )
        fresh = [dice for dice in choices if any(die.id not in self._counted for die in dice)]
        if not (dice := next((dice for dice in fresh if len(dice) in expected.counts), None)):
            if inside and not fresh:
                raise RefusedError("The dice in the tray have been counted already.", "counted")
            due = dice_text(expected.counts[0])
            raise RefusedError(f"The throw needs {due}, and I can see {dice_text(len(choices[2]))}.", "dice_count")
        self._offered = None
        look = Look(tracker, [Explanation([], [], tuple(dice), len(dice), chance=1)], expected)
        return self._carry_out(Choice.COUNT, look, expected)

    def _follow_game(self, expected: Expectation) -> Tracker:
        if self._offered and len(self._offered.dice) not in (*expected.counts, expected.rules.dice):
            self._offered = None
        tracker, habits = self._tracker, _habits(expected, self._offered)
        if tracker.habits.mid_turn and not habits.mid_turn:
            self._tracker = replace(Tracker.from_baseline(tracker.seen, habits), strays=tracker.strays)
            self._waiting = None
        self._tracker.habits = habits
        return self._tracker

    def _dice_may_be_in_hand(self) -> bool:
        """It goes by which dice have been picked up, and not by what they show, so it is the same for a cheat.

        A die under a hand is taken to lie there, until something rolls.
        """
        tracker, rolled = self._tracker, self._tracker.rolling().travel >= ROLL_DIE_WIDTHS[1]
        to_throw = [each for each in tracker.in_play if each not in tracker.kept] or tracker.of_set
        if not (to_throw and tracker.habits.dice):
            return True
        unmoved = [each for each in to_throw if each not in tracker.moved.values()]
        return bool(unmoved) and all(each.gone or (rolled and not each.lies) for each in unmoved)

    def _rule(self, tracker: Tracker, explanations: list[Explanation], expected: Expectation) -> Ruling:
        seen, may_be_throw = tracker.seen, any(each.count and each.chance > NEGLIGIBLE for each in explanations)
        look = Look(tracker, explanations, expected) if may_be_throw else None
        if waiting := self._waiting:
            waiting.after.see(seen)
            if waiting.is_picked_up(seen, look):
                return self._carry_out(waiting.choose_at_last(), waiting, expected)
            if waiting.is_better_than(seen, look):
                return self._ruling()
        if look and (choice := look.choose_now()) is not Choice.IGNORE:
            return self._carry_out(choice, look, expected)
        self._waiting = None
        return self._ruling(*self._changed_hold(explanations[0], expected))

    def _carry_out(self, choice: Choice, look: Look, expected: Expectation) -> Ruling:
        self._waiting = look if choice is Choice.WAIT else None
        if choice in (Choice.WAIT, Choice.IGNORE):
            return self._ruling()
        counts = choice in (Choice.COUNT, Choice.GIVE_ZONK)
        findings: list[Finding] = []
        if counts or (choice is Choice.ASK and not expected.roll_off):  # a roll for who starts is quicker made again
            found = look.as_throw() if counts else look.as_doubt()
            if self._offered and look.throw.kept and found.count in self._tracker.habits.unlikely:
                findings.append(self._offered)
            kept = look.throw.kept if counts or not expected.rules.choose else ()
            findings += [*self._set_aside(look.throw, kept, expected), found]
        self._tracker, self._counted = look.after, set(look.after.known) if counts else set()
        self._offered = look.as_throw() if choice is Choice.OFFER else None
        return self._ruling(*findings, seen=look.seen)

    def _changed_hold(self, best: Explanation, expected: Expectation) -> tuple[SetAside, ...]:
        """Every change to the dice set aside is sent, so that an honest hold and a turned die look alike."""
        tracker, seen = self._tracker, self._tracker.seen
        # Dice that are only picked up, as for passing them on, count as they were last shown.
        away = any(not each.lies and each not in tracker.moved.values() for each in tracker.in_play)
        only_fewer = away and not Counter(best.kept) - Counter(tracker.shown)
        # Word of each die as it is put down would show which one raised the score.
        at_work = not seen.quiet_s or (seen.covered and seen.quiet_s < SECOND_LOOK_S)
        if best.count or best.kept == tracker.shown or only_fewer or at_work or any(r.die.hidden for r in best.roles):
            return ()
        tracker.shown = best.kept
        # Dice that are put back count as if none had been set aside.
        return self._set_aside(best, best.kept or best_keep(expected.last_throw, expected.rules).dice, expected)

    def _set_aside(self, best: Explanation, kept: Dice, expected: Expectation) -> tuple[SetAside, ...]:
        """Nothing is said of dice that are not the game's last throw, as after an undo."""
        faces = Counter(each.face for each in self._tracker.last_throw)
        other_dice = faces - (Counter(expected.last_throw) | Counter(expected.kept))
        if not kept or other_dice or expected.waiting or self._offered:
            return ()
        return (SetAside(kept, sure=all(role.die.sure for role in best.roles if role.aside)),)

    def _ruling(self, *findings: Finding, seen: Observation | None = None) -> Ruling:
        """An offer stays on show while any of its dice lies where it fell."""
        thrown = self._tracker.last_throw
        offer = self._offered.dice if self._offered and not all(each.gone for each in thrown) else None
        if not offer and all(isinstance(finding, SetAside) for finding in findings):
            return Ruling(findings)
        ids = {each.die.id for each in thrown}
        marks = tuple(_mark(die, thrown=die.id in ids) for die in (seen or self._tracker.seen).dice if not die.hidden)
        return Ruling(findings, offer, marks, seen=seen)


def _habits(expected: Expectation, offered: Throw | None) -> Habits:
    rules, thrown = expected.rules, expected.last_throw
    if expected.roll_off:
        return Habits(None, (1,))
    due = (*expected.counts, *sorted(set(expected.plausible) - {*expected.counts, rules.dice}))
    unlikely: tuple[int, ...] = ()
    kept = Counter(expected.waiting) or Counter(best_keep(thrown, rules).dice) | Counter(expected.kept)
    if offered and len(thrown := offered.dice) == rules.dice:
        due, unlikely, kept = (rules.dice,), _leftovers(thrown, expected), Counter(best_keep(thrown, rules).dice)
    better = tuple(face for face in FACES if face in best_keep((face,) * min(3, 1 + thrown.count(face)), rules).dice)
    return Habits(rules.dice, due, tuple(kept.elements()), better, unlikely)


def _leftovers(thrown: Dice, expected: Expectation) -> tuple[int, ...]:
    """How many dice may be left to throw when the scoring ones are kept."""
    return tuple(len(thrown) - len(keep.dice) for keep in keeps(thrown, expected.rules) if keep.dice != thrown)


def _mark(die: SeenDie, *, thrown: bool) -> Mark:
    good = die.sure and die.zone is not Zone.OUTSIDE
    return Mark(die.x, die.y, die.value, counted=thrown and good, in_doubt=thrown and not good)
