"""From an action to its events, or to a refusal."""

from dataclasses import replace

from zonk_table.base.errors import RefusedError
from zonk_table.game import actions as a
from zonk_table.game import cheating, corrections, questions, seating, turns
from zonk_table.game import events as e
from zonk_table.game.findings import DoubtfulThrow, SetAside, Throw
from zonk_table.game.state import Phase, State
from zonk_table.game.turns import Draft


def start(game: a.Start) -> list[e.Event]:
    everyone = tuple(range(len(game.names)))
    first_move = e.RollOffCalled(everyone) if game.first is None else e.TurnBegan(game.first)
    return [e.Started(game.names, game.seats, game.rules), first_move]


def decide(state: State, action: a.Action, event_id: int = 0, picture: int | None = None) -> list[e.Event]:
    """`event_id` names any throw, question or verdict that results. No events means that nothing changes."""
    if state.closed:
        raise RefusedError("The game is closed.", "over")
    draft = Draft(state, event_id, picture)
    _carry_out(draft, action)
    if isinstance(action, a.Answer | a.Correct | a.Foul) and state.queued and not draft.state.asking:
        questions.play_queued(draft, state.queued)
    if draft.events and not isinstance(action, a.Pad):
        turns.zonk_if_away(draft)
    return draft.events


def bank_points(state: State) -> int | None:
    """What a bank would write now, leaving out a pad not yet told; None if it would not bank."""
    try:
        events = decide(replace(state, turn=replace(state.turn, pad=0)), a.Bank())
    except RefusedError:
        return None
    return next((event.points for event in events if isinstance(event, e.Banked)), None)


def _carry_out(draft: Draft, action: a.Action) -> None:
    match action:
        case a.Roll(dice):
            _typed_throw(draft, Throw(dice))
        case a.Seen(Throw() as throw):
            questions.see_throw(draft, throw)
        case a.Seen(SetAside(dice, sure)):
            cheating.see_set_aside(draft, dice, sure=sure)
        case a.Seen(DoubtfulThrow() as doubtful):
            questions.ask(draft, doubtful)
        case a.Hold(dice):
            _require_no_question(draft.state)
            cheating.hold(draft, dice)
        case a.Bank():
            _bank(draft)
        case a.Foul():
            _foul(draft, action)
        case a.Pad(points, player):
            cheating.pad(draft, points, player)
        case a.Challenge(player):
            cheating.challenge(draft, player)
        case a.Correct(throw_id, dice):
            corrections.correct(draft, throw_id, dice)
        case a.Amend(player, number, points):
            corrections.amend(draft, player, number, 0 if points == "Z" else points)
        case a.Answer(question, option):
            questions.answer(draft, question, option)
        case a.Pause(paused):
            seating.pause(draft, paused=paused)
        case a.Away(player, away):
            seating.mark_away(draft, player, away=away)
        case a.Join(name, seat):
            seating.join(draft, name, seat)
        case a.Leave(player):
            seating.leave(draft, player)
        case a.Close(unfinished):
            if draft.state.phase is not Phase.OVER and not unfinished:
                raise RefusedError("Nobody has won yet.", "not_over")
            draft.add(e.Closed())
        case a.Count() | a.Undo():
            raise RefusedError("That takes the table, which has the camera and the log.")


def _require_no_question(state: State) -> None:
    if questions.open_question(state):
        raise RefusedError("The table's question must be answered first.", "question_open")


def _typed_throw(draft: Draft, throw: Throw) -> None:
    state = draft.state
    if not turns.play_throw(draft, throw, {state.dice_due}):
        due = turns.dice_text(state.dice_lacking or state.dice_due)
        raise RefusedError(f"The throw needs {due}, not {len(throw.dice)}.", "dice_count")


def _bank(draft: Draft) -> None:
    state = draft.state
    turns.require_play(state)
    _require_no_question(state)
    # The players will not throw the die that the table waits for, so the throw counts as it lies.
    if state.doubt and questions.scores(state, state.doubt):
        draft.picture = state.doubt.picture
        questions.count_as_seen(draft, state.doubt)
        if not draft.state.bankable:
            return
    turns.bank(draft)


def _foul(draft: Draft, foul: a.Foul) -> None:
    state = draft.state
    turns.require_player(state, foul.player)
    if foul.turn not in (None, len(state.sheet)):
        if any(entry.player == foul.player and entry.reason for entry in state.sheet[foul.turn :]):
            raise RefusedError(f"{state.players[foul.player].name} has already had that Z.", "already_called")
        raise RefusedError("The game has moved on since you saw it.", "stale")
    turns.require_play(state, roll_off=foul.throw is not None)
    if foul.throw is not None:
        corrections.take_back(draft, foul.throw)
    if draft.state.phase is Phase.PLAYING:
        turns.foul(draft, foul.player, foul.reason)
