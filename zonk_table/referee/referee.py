"""Acts on the best explanation of the tray when it wins by a margin. Otherwise it waits, offers or asks."""

import math
from collections import Counter
from dataclasses import replace
from itertools import product

from zonk_table.base.errors import RefusedError
from zonk_table.game.findings import Doubt, DoubtfulThrow, Expectation, Finding, SetAside, Throw
from zonk_table.game.scoring import Dice, best_keep
from zonk_table.game.turns import dice_text
from zonk_table.referee.explanations import ROLL_DIE_WIDTHS, ROLL_OUTSIDE_DIE_WIDTHS, Explainer, Explanation
from zonk_table.referee.memory import Memory, Pending
from zonk_table.referee.observation import SECOND_LOOK_S, THIRD_LOOK_S, Activity, Observation, SeenDie, Zone
from zonk_table.referee.roles import cost_of
from zonk_table.referee.ruling import Kind, Mark, Ruling
from zonk_table.referee.weights import MARGIN, OFFER_MARGIN, ZONK_MARGIN

LATELY_S = 1.5
ZONK_REST_S = 0.12  # a die that spins or teeters can look still for a frame, and no Z may rest on that
NO_THROW = (Kind.NOTHING, Kind.SET_ASIDE)


class Referee:
    def __init__(self, memory: Memory | None = None) -> None:
        self.memory = memory or Memory()

    def reset(self) -> None:
        """The dice of the next observation are the baseline."""
        self.memory = Memory()

    def under_way(self, activity: Activity) -> bool:
        """Whether a throw may be under way, so that the turn must not end yet."""
        hand_may_throw = activity is Activity.HAND and self._leftovers_are_gone()
        return activity is Activity.ROLLING or self.memory.pending is not None or hand_may_throw

    def judge(self, seen: Observation, expected: Expectation) -> Ruling:
        memory, is_baseline = self.memory, self.memory.t is None
        self.follow_game(expected)
        memory.take_in(seen)
        if is_baseline:
            memory.start_from(memory.showing(expected.waiting or expected.last_throw))
            return Ruling()

        explanations = Explainer(memory, seen, expected).explanations()
        best = explanations[0]
        rival = next((each for each in explanations if _outcome(each, expected) != _outcome(best, expected)), None)
        summaries = tuple(each.summary() for each in (best, rival) if each)
        lead = rival.cost - best.cost if rival else math.inf
        return replace(self._rule(seen, expected, explanations, lead), summaries=summaries)

    def stop_waiting(self, expected: Expectation) -> Ruling:
        """The players have waited long enough, so the table asks about what it cannot see."""
        memory = self.memory
        if not memory.pending and memory.mid_turn and memory.covered and self._leftovers_are_gone():
            return Ruling((DoubtfulThrow(Doubt.MISSING, ()),))
        return self._ask()

    def count(self, expected: Expectation) -> Ruling:
        """Takes the dice as they lie for the throw, or refuses."""
        memory = self.memory
        self.follow_game(expected)
        inside = [die for die in memory.dice if die.zone is not Zone.OUTSIDE and not die.hidden]
        earlier = {each.die.id for each in memory.earlier if memory.mid_turn}
        unkept = {each.die.id for each in memory.earlier if each.in_play and each.face not in expected.kept}
        # The likeliest first: the dice in doubt, the new ones, all but the kept ones, and every one.
        choices = (
            [die for die in inside if die.id in (memory.pending.ids if memory.pending else memory.offered)],
            [die for die in inside if die.id not in earlier and die.id not in memory.origins],
            [die for die in inside if die.zone is Zone.TRAY and (die.id not in earlier or die.id in unkept)],
            inside,
        )
        # Dice that have not moved since the last throw were counted then.
        fresh = [dice for dice in choices if any(die.id not in memory.counted for die in dice)]
        if not (dice := next((dice for dice in fresh if len(dice) in expected.counts), None)):
            if inside and not fresh:
                raise RefusedError("The dice in the tray have been counted already.", "counted")
            due = dice_text(expected.counts[0])
            raise RefusedError(f"The throw needs {due}, and I can see {dice_text(len(choices[2]))}.", "dice_count")
        throw = Throw(tuple(sorted(die.value for die in dice)), sure=all(die.sure for die in dice))
        return self._close(tuple(die.id for die in dice), throw)

    def follow_game(self, expected: Expectation) -> None:
        memory, mid_turn = self.memory, bool(expected.last_throw or expected.waiting)
        if memory.mid_turn and not mid_turn:
            memory.start_from(())
        memory.mid_turn, memory.kept = mid_turn, expected.waiting or expected.kept
        memory.dice_wait = bool(expected.waiting)

    def _leftovers_are_gone(self) -> bool:
        """Whether a throw could come now. A leftover under a hand is taken to lie there, until something rolls."""
        memory = self.memory
        leftovers = [each for each in memory.earlier if each.in_play and each.face not in memory.kept]
        gone = [each for each in memory.out_of_view if each.gone_at is not None or memory.travel >= ROLL_DIE_WIDTHS[1]]
        return not memory.mid_turn or sum(each in gone for each in leftovers) == len(leftovers)

    def _rule(self, seen: Observation, expected: Expectation, explanations: list[Explanation], lead: float) -> Ruling:
        """Asks about dice that were picked up, or else counts, offers, waits or passes on a hold, in that order."""
        memory, best, pending = self.memory, explanations[0], self.memory.pending
        nothing = next(each for each in explanations if each.kind in NO_THROW)
        throw = next((each for each in explanations if each.kind not in NO_THROW), None)
        # How much likelier some throw is than none.
        odds = nothing.cost - throw.cost if throw else -math.inf
        still_there = len(throw.thrown) if throw and odds > -MARGIN else 0
        waited_for = pending.ids if pending and pending.likely else ()
        if still_there < len(waited_for) and any(gone.id in waited_for for gone in seen.gone):
            return self._ask()

        final = seen.settled and not seen.covered
        decided = lead >= _margin(best, expected) and (final or not _too_soon(best, seen, expected))
        memory.origins = {role.die.id: role.origin for role in best.roles if role.origin is not None}
        memory.pending, memory.offered = None, ()
        if decided and _is_whole(best, final=final) and not _hard_to_read(best, expected):
            out, sure = best.kind is Kind.OUT, all(die.sure for die in best.thrown)
            return self._close(best.ids, *self._set_aside(best, best.kept, expected), Throw(best.faces, out, sure))

        full_set = next((each for each in explanations if _is_full_set(each, expected)), None)
        if full_set and odds < ZONK_MARGIN and full_set.cost < nothing.cost + OFFER_MARGIN:
            memory.offered = full_set.ids
            return Ruling(offer=full_set.faces, marks=self._marks(memory.offered))

        if throw and odds > -MARGIN:
            # One die too many, or an unsure one alone, may be a misreading until it has been looked at twice.
            plain = throw.kind is not Kind.TOO_MANY and any(die.sure for die in throw.thrown)
            likely = odds >= MARGIN and (plain or seen.quiet_s >= SECOND_LOOK_S)
            memory.pending = self._pending(throw, explanations, expected, likely=likely)
            all_there = decided and len(best.thrown) == best.count and seen.quiet_s >= THIRD_LOOK_S
            return self._ask() if final or all_there else Ruling()

        if final or not self._leftovers_are_gone():
            memory.travel = memory.travel_outside = 0.0
        return Ruling(self._news_of_hold(nothing, expected) if decided else ())

    def _news_of_hold(self, best: Explanation, expected: Expectation) -> tuple[SetAside, ...]:
        """Every change to the dice set aside is sent, so that an honest hold and a turned die look alike."""
        memory, kept = self.memory, best.kept
        if any(role.die.hidden for role in best.roles) or kept == memory.shown:
            return ()
        if not kept and any(each.in_play for each in memory.out_of_view):
            return ()
        memory.shown = kept
        # Dice that are put back count as if none had been set aside.
        return self._set_aside(best, kept or best_keep(expected.last_throw, expected.rules).dice, expected)

    def _set_aside(self, best: Explanation, kept: Dice, expected: Expectation) -> tuple[SetAside, ...]:
        in_play = Counter(each.face for each in self.memory.earlier if each.in_play)
        if expected.waiting or not kept or in_play - (Counter(expected.last_throw) | Counter(expected.kept)):
            return ()
        return (SetAside(kept, sure=all(role.die.sure for role in best.roles if role.aside)),)

    def _pending(
        self, throw: Explanation, explanations: list[Explanation], expected: Expectation, *, likely: bool
    ) -> Pending:
        # If the same dice may as well be part of a larger throw, the question is where the others are.
        close = [each for each in explanations if each.cost < throw.cost + ZONK_MARGIN]
        throw = next((each for each in close if each.kind is Kind.SHORT and each.thrown == throw.thrown), throw)
        set_aside = () if expected.rules.choose else self._set_aside(throw, throw.kept, expected)
        return Pending(self._doubt(throw, expected), throw.ids, likely, set_aside)

    def _doubt(self, throw: Explanation, expected: Expectation) -> DoubtfulThrow:
        inside = [die for die in throw.thrown if die.zone is not Zone.OUTSIDE]
        sure, unsure = (tuple(sorted(die.value for die in inside if die.sure == kind)) for kind in (True, False))
        left_tray = throw.kind is Kind.OUT or self.memory.travel_outside >= ROLL_OUTSIDE_DIE_WIDTHS[1]
        if throw.kind is Kind.TOO_MANY and len(inside) > max(expected.counts):
            doubt = Doubt.TOO_MANY
        elif throw.kind is not Kind.OUT and not all(die.flat for die in inside):
            doubt = Doubt.COCKED
        elif len(inside) < min(throw.count, max(expected.counts)):
            doubt = Doubt.MISSING
        else:
            doubt = Doubt.UNREADABLE if _hard_to_read(throw, expected) else Doubt.PLACED
        return DoubtfulThrow(doubt, sure, unsure, left_tray and doubt is Doubt.MISSING)

    def _ask(self) -> Ruling:
        pending = self.memory.pending
        return self._close(pending.ids, *pending.set_aside, pending.doubt) if pending else Ruling()

    def _close(self, ids: tuple[int, ...], *findings: Finding) -> Ruling:
        """These dice are the last throw from now on, with any that were waiting for them."""
        memory = self.memory
        waited = [each.die.id for each in memory.earlier if each.in_play] if memory.dice_wait else []
        # The hand that threw may still hide kept dice, which must not come as a surprise when it goes.
        since = (memory.t or 0.0) - LATELY_S if memory.covered and memory.mid_turn else math.inf
        hidden = [each for each in memory.out_of_view if each.gone_at is not None and each.seen_at > since]
        memory.start_from((*ids, *waited))
        memory.earlier += [replace(e, in_play=False) for e in hidden if not e.in_play or e.face in memory.kept]
        memory.counted = tuple(die.id for die in memory.dice) if isinstance(findings[-1], Throw) else ()
        return Ruling(findings, marks=self._marks(ids))

    def _marks(self, ids: tuple[int, ...]) -> tuple[Mark, ...]:
        def mark(die: SeenDie) -> Mark:
            good = die.sure and die.zone is not Zone.OUTSIDE
            return Mark(die.x, die.y, die.value, counted=die.id in ids and good, in_doubt=die.id in ids and not good)

        return tuple(mark(die) for die in self.memory.dice if not die.hidden)


def _outcome(explanation: Explanation, expected: Expectation) -> object:
    """Explanations with the same outcome are no rivals: the players would not care which is right."""
    if explanation.kind is Kind.THROW:
        return explanation.count, explanation.turned, _worth(explanation.faces, expected)
    return Kind.NOTHING if explanation.kind in NO_THROW else explanation.kind


def _worth(faces: Dice, expected: Expectation) -> object:
    return faces if expected.roll_off else best_keep(expected.waiting + faces, expected.rules)


def _is_zonk(best: Explanation, expected: Expectation) -> bool:
    scores = expected.roll_off or best_keep(expected.waiting + best.faces, expected.rules).points
    return best.kind is Kind.OUT or (best.kind is Kind.THROW and not scores)


def _too_soon(best: Explanation, seen: Observation, expected: Expectation) -> bool:
    return _is_zonk(best, expected) and any(seen.t - die.came_by < ZONK_REST_S for die in best.thrown)


def _margin(best: Explanation, expected: Expectation) -> float:
    # A thrown die and a kept one that it has knocked far are easily mixed up, and a Z must not rest on that.
    oddness = [sum(max(0, cost_of([charge])) for charge in role.charges) for role in best.roles if not role.aside]
    return ZONK_MARGIN + max(oddness, default=0) if _is_zonk(best, expected) else MARGIN


def _is_whole(best: Explanation, *, final: bool) -> bool:
    return best.kind is Kind.THROW or (best.kind is Kind.OUT and (final or len(best.thrown) == best.count))


def _is_full_set(explanation: Explanation, expected: Expectation) -> bool:
    """With all the dice in hand, no leftovers can vouch for a throw. Such dice are offered, and not asked about."""
    in_view = not any(die.hidden for die in explanation.thrown)
    return (
        explanation.kind is Kind.THROW and in_view and (expected.roll_off or explanation.count == expected.rules.dice)
    )


def _hard_to_read(best: Explanation, expected: Expectation) -> bool:
    """Whether a die leans, or might show a face that would change the score."""
    if best.kind is Kind.OUT:
        return False
    readings = product(*((die.value, *die.rivals) for die in best.thrown))
    worth = _worth(best.faces, expected)
    return not all(die.flat for die in best.thrown) or any(_worth(faces, expected) != worth for faces in readings)
