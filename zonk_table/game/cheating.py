"""The silent witness: dice count as shown and the tally as told, until someone challenges."""

from collections import Counter

from zonk_table.base.errors import RefusedError
from zonk_table.game import events as e
from zonk_table.game import turns
from zonk_table.game.rules import PRESETS, STEP_POINTS, Cheating
from zonk_table.game.scoring import Dice, Keep, best_keep, keeps, worth
from zonk_table.game.state import Phase, State, ThrowRecord, Turn
from zonk_table.game.turns import Draft


def hold(draft: Draft, dice: Dice) -> None:
    """Dice typed in as set aside."""
    last = _last_throw(draft.state)
    if len(dice) > last.thrown.count:
        raise RefusedError(f"Only {turns.dice_text(last.thrown.count)} can be held from that throw.", "too_many_held")
    if not (points := worth(dice, draft.state.rules)):
        raise RefusedError("Only scoring dice can be held.", "held_must_score")
    _count_as_shown(draft, last, Keep(tuple(sorted(dice)), points))


def see_set_aside(draft: Draft, dice: Dice, *, sure: bool) -> None:
    """Dice that the camera saw set aside. Those that do not score are passed over.

    Whether this makes a public step must depend only on what the camera reported, never on what was thrown.
    Otherwise the scoreboard would stir only for a cheat.
    """
    state, shown = draft.state, tuple(sorted(dice))
    # With none to be seen, the dice have been picked up, and they count as they were last shown.
    if not (shown and state.turn.throws) or len(shown) > state.turn.throws[-1].thrown.count:
        return
    last = state.turn.throws[-1]
    if state.undecided and state.undecided.turn.throws[-1].thrown == last.thrown:
        return  # It is too late to turn a die back once the throw has been challenged.
    if shown != last.shown:
        _count_as_shown(draft, last, best_keep(shown, state.rules), sure=sure, seen=shown)
    elif sure and last.held and not last.held.sure:
        draft.add(e.HoldConfirmed())


def pad(draft: Draft, points: int, player: int | None) -> None:
    state = draft.state
    own_turn = player in (None, state.turn.player)
    # A pad can be dropped at any time, as when its phone gives up the seat during a pause.
    if not points:
        if own_turn and state.turn.pad:
            draft.add(e.Padded(0))
        return
    _require_witness(state)
    if not own_turn:
        raise RefusedError("Only the player whose turn it is can move the tally.", "not_your_turn")
    _last_throw(state)
    if state.turn.points + points < STEP_POINTS:
        raise RefusedError(f"The tally cannot go below {STEP_POINTS}.", "tally_too_low")
    draft.add(e.Padded(points))


def suspects(state: State) -> list[Turn]:
    """The turns that can be challenged, oldest first. There are several only after the dice were passed."""
    if state.undecided or state.closed or len(state.players) == 1 or state.rules.cheating is not Cheating.WITNESS:
        return []
    return [turn for turn in (*state.passed, state.banked or state.turn) if turn.throws and not turn.judged]


def challengeable(state: State) -> Turn | None:
    return next(iter(suspects(state)), None)


def challenges_left(state: State, challenger: int | None) -> int | None:
    allowed = state.rules.wrong_challenges
    if allowed == "zonk" and challenger is None:
        allowed = PRESETS["zonk"].wrong_challenges  # the CHEAT button has no turn to lose
    return allowed - state.wrong_challengers.count(challenger) if isinstance(allowed, int) else None


def challenge(draft: Draft, challenger: int | None, suspect: int | None = None) -> None:
    """A button cannot say who is suspected, so with no `suspect` a cheat in any open turn is caught."""
    state = draft.state
    if challenger is not None:
        turns.require_player(state, challenger)
    _require_witness(state)
    turns.require_decided(state)
    if not (accused := [turn for turn in suspects(state) if suspect in (None, turn.player)]):
        raise RefusedError("There is no turn to challenge.", "nothing_to_challenge")
    if not (accused := [turn for turn in accused if turn.player != challenger]):
        raise RefusedError("You cannot challenge your own turn.", "own_turn")
    if challenges_left(state, challenger) == 0:
        raise RefusedError("There are no challenges left.", "no_challenges")
    turn = min(accused, key=lambda turn: (True, None, False).index(_is_guilty(turn)))
    judge(draft, turn, challenger, guilty=_is_guilty(turn))


def _is_guilty(turn: Turn) -> bool | None:
    """None when the table was not sure of what it saw."""
    fresh = [throw for throw in turn.throws if not throw.judged]
    if turn.padded or any(throw.turned and throw.sure for throw in fresh):
        return True
    return False if all(throw.sure for throw in fresh) else None


def judge(draft: Draft, turn: Turn, challenger: int | None, *, guilty: bool | None) -> None:
    state = draft.state
    entry = turn.entry if turn in state.passed else None
    draft.add(e.Judged(draft.id, turn.player, challenger, guilty, stays_open=guilty is None, entry=entry))
    verdict = draft.state.verdict
    if guilty and verdict and verdict.place < len(state.sheet):
        turns.rewrite(draft, verdict.place, 0, e.Reason.CHEATING)
    elif guilty:
        turns.zonk(draft, e.Reason.CHEATING)
    elif guilty is False and challenger in draft.state.active:
        costly = draft.state.rules.wrong_challenges == "zonk" and draft.state.phase is Phase.PLAYING
        if costly and challenger is not None:
            turns.foul(draft, challenger, e.Reason.WRONG_CHALLENGE)


def _require_witness(state: State) -> None:
    if state.rules.cheating is not Cheating.WITNESS:
        raise RefusedError("The table referees this game, so there is no cheating.", "refereed")


def _last_throw(state: State) -> ThrowRecord:
    turns.require_play(state)
    if not state.turn.throws:
        raise RefusedError("That needs a scoring throw first.", "no_throw")
    return state.turn.throws[-1]


def _count_as_shown(draft: Draft, last: ThrowRecord, shown: Keep, *, sure: bool = True, seen: Dice = ()) -> None:
    """Dice count as shown if they are worth more than the throw allows. A fumble changes nothing."""
    rules, player = draft.state.rules, last.thrown.player
    lawful = keeps(last.thrown.dice, rules)
    honest = shown if shown in lawful else lawful[0]
    if rules.choose and shown.points and shown not in lawful:
        # Leaving a scoring die to be thrown again is lawful, so the fair comparison holds no more dice.
        honest = next((keep for keep in lawful if len(keep.dice) <= len(shown.dice)), Keep())
    turned = shown.points > honest.points
    if turned and rules.cheating is Cheating.WITNESS:
        counted = shown
    else:
        counted = honest = honest if honest.points else lawful[0]
    draft.add(e.Held(player, counted.dice, counted.points, honest.points, sure, draft.picture, seen))
    if turned and sure and counted != shown and Counter(shown.dice) - Counter(last.thrown.dice):
        draft.add(e.TurnedDieCalled(player))
