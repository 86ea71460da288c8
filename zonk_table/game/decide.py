"""From an action to its events, or to a refusal."""

from dataclasses import replace
from itertools import dropwhile

from zonk_table.base.errors import RefusedError
from zonk_table.game import actions as a
from zonk_table.game import cheating, corrections, questions, seating, sightings, turns
from zonk_table.game import events as e
from zonk_table.game.scoring import Dice
from zonk_table.game.state import Phase, State
from zonk_table.game.turns import Draft


def start(game: a.Start) -> list[e.Event]:
    everyone = tuple(range(len(game.names)))
    first_move = e.RollOffCalled(everyone) if game.first is None and len(everyone) > 1 else e.TurnBegan(game.first or 0)
    return [e.Started(game.names, game.seats, game.rules), first_move]


def decide(state: State, action: a.Action, event_id: int = 0, picture: int | None = None) -> list[e.Event]:
    """`event_id` names any throw, question or verdict that results. No events means that nothing changes."""
    if state.closed:
        raise RefusedError("The game is closed.", "over")
    draft = Draft(state, event_id, picture)
    _carry_out(draft, action)
    if state.doubt and not isinstance(action, a.Seen | a.Roll | a.Bank):
        _play_what_waited(draft, state, state.doubt, action)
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
            _typed_throw(draft, dice)
        case a.Seen(finding):
            turns.require_play(draft.state, roll_off=True)
            sightings.see(draft, finding)
        case a.Hold(dice):
            _require_no_question(draft.state)
            cheating.hold(draft, dice)
        case a.Bank():
            _bank(draft)
        case a.Foul():
            _foul(draft, action)
        case a.Pad(points, player):
            cheating.pad(draft, points, player)
        case a.Challenge(player, suspect):
            cheating.challenge(draft, player, suspect)
        case a.Give(throw_id, ended):
            corrections.give(draft, throw_id, banked=ended == "bank")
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


def _play_what_waited(draft: Draft, before: State, asked: e.Asked, action: a.Action) -> None:
    """After a move that has closed the question, the findings behind it go to whoever's they now are."""
    answered = any(isinstance(event, e.Answered | e.DoubtCorrected) for event in draft.events)
    # The throw in doubt outlives a correction of the one before it. All the dice outlive the end of that turn.
    outlives = isinstance(action, a.Correct) or sightings.all_the_dice_too_early(before, asked)
    if outlives and not (answered or draft.state.doubt):
        sightings.catch_up(draft, [e.Queued.of(sightings.finding_of(asked), asked.picture), *before.queued])
    elif before.queued and not draft.state.queued:
        # Dice that were set aside from the throw in doubt mean nothing if that throw does not count.
        stands = any(isinstance(event, e.Thrown | e.Asked) for event in draft.events)
        sightings.catch_up(draft, dropwhile(lambda each: each.set_aside and not stands, before.queued))


def _require_no_question(state: State) -> None:
    if questions.open_question(state):
        raise RefusedError("The table's question must be answered first.", "question_open")


def _typed_throw(draft: Draft, dice: Dice) -> None:
    """A whole throw of the number that is due, or the dice that complete the waiting ones."""
    state = draft.state
    turns.require_play(state, roll_off=True)
    if state.queued_throws:
        _require_no_question(state)
    if state.doubt and len(dice) == state.dice_lacking:
        draft.picture = draft.picture or state.doubt.picture
        turns.throw(draft, state.waiting_dice + dice, state.doubt.count, typed=True)
    elif len(dice) == state.dice_due:
        turns.throw(draft, dice, len(dice), typed=True)
    else:
        due = turns.dice_text(state.dice_lacking or state.dice_due)
        raise RefusedError(f"The throw needs {due}, not {len(dice)}.", "dice_count")


def _bank(draft: Draft) -> None:
    state = draft.state
    turns.require_play(state)
    _require_no_question(state)
    # The players will not throw the die that the table waits for, so the throw counts as it lies.
    if state.doubt and sightings.scores(state, state.doubt):
        sightings.count_as_seen(draft, state.doubt)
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
    elif foul.reason is e.Reason.OUT_OF_TURN:
        corrections.take_back_snatch(draft, foul.player)
    if draft.state.phase is Phase.PLAYING:
        turns.foul(draft, foul.player, foul.reason)
