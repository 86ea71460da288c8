"""How each event changes the state. Nothing here refuses, and nothing scores dice."""

from dataclasses import replace
from typing import Any

from zonk_table.game import events as e
from zonk_table.game.state import Entry, Player, State, ThrowRecord, Turn, Verdict

# No throw causes these, so they outlive a throw that is taken back.
_INDEPENDENT = (e.FoulOwed, e.Amended, e.Paused, e.WentAway, e.Joined, e.Left)


def opening(started: e.Started) -> State:
    players = tuple(map(Player, started.names, started.seats))
    return State(started.rules, players, e.StandingChanged(started.rules.target))


def apply(state: State, event: e.Event) -> State:
    if state.before_throw and isinstance(event, _INDEPENDENT):
        state = replace(state, before_throw=apply(state.before_throw, event))
    turn = state.turn
    match event:
        case e.RollOffCalled(players):
            return replace(state, roll_off=players, turn=Turn(players[0]))
        case e.RollOffMoved(player):
            return replace(state, turn=Turn(player))
        case e.TurnBegan(player):
            return replace(state, roll_off=(), turn=Turn(player), doubt=None, asking=False)
        case e.Thrown():
            return _thrown(state, event)
        case e.Held():
            last = turn.throws[-1]
            throw = ThrowRecord(last.thrown, event, judged=last.judged and last.kept == event.dice)
            turn = replace(turn, throws=(*turn.throws[:-1], throw), judged=False)
            return replace(state, turn=turn, throw=throw, verdict=None)
        case e.Padded(points):
            return replace(state, turn=replace(turn, pad=points))
        case e.Banked(player, points):
            turn = replace(_told(turn, points), entry=len(state.sheet))
            return replace(_written(state, Entry(player, points, trick=turn.trick)), banked=turn, verdict=None)
        case e.Zonked(player, reason, penalty):
            trick = turn.trick if reason is e.Reason.CHEATING else None
            return _written(_player(state, player, owes=None), Entry(player, 0, reason, penalty, trick=trick))
        case e.FoulOwed(player, reason):
            return _player(state, player, owes=state.players[player].owes or reason)
        case e.StandingChanged():
            return replace(state, standing=event)
        case e.Asked():
            return replace(state, doubt=event, asking=True, verdict=None)
        case e.Answered(_, waits):
            return replace(state, doubt=state.doubt if waits else None, asking=False)
        case e.Judged():
            return _judged(state, event)
        case e.Amended():
            return _amended(state, event)
        case e.ThrowTakenBack() if state.before_throw:
            return replace(state.before_throw, wrong=state.wrong, doubt=None, asking=False, verdict=None)
        case e.Paused(paused):
            return replace(state, on_hold=paused)
        case e.WentAway(player, away):
            return _player(state, player, away=away)
        case e.Joined(name, seat):
            return replace(state, players=(*state.players, Player(name, seat)))
        case e.Left(player):
            return _player(state, player, left=True)
        case e.Closed():
            return replace(state, closed=True, doubt=None, asking=False, verdict=None)
    return state


def _player(state: State, number: int, **changes: Any) -> State:
    players = state.players
    return replace(state, players=(*players[:number], replace(players[number], **changes), *players[number + 1 :]))


def _written(state: State, entry: Entry) -> State:
    return replace(state, sheet=(*state.sheet, entry), turn=Turn(entry.player), doubt=None, asking=False)


def _told(turn: Turn, points: int) -> Turn:
    return replace(turn, padded=turn.padded + points - turn.points, pad=0, judged=False)


def _thrown(state: State, thrown: e.Thrown) -> State:
    throw = ThrowRecord(thrown)
    before = replace(state, before_throw=None)
    state = replace(state, throw=throw, before_throw=before, banked=None, doubt=None, asking=False, verdict=None)
    if state.roll_off:
        return _player(state, thrown.player, roll=thrown.dice[0])
    turn = _told(state.turn, state.turn.points_with_pad)
    return replace(state, turn=replace(turn, throws=(*turn.throws, throw)))


def _judged(state: State, judged: e.Judged) -> State:
    turn = state.banked or state.turn
    state = replace(state, verdict=Verdict(judged, turn))
    if judged.guilty is False:
        state = replace(state, wrong=(*state.wrong, judged.challenger))
    if judged.guilty is None:
        return state
    turn = replace(turn, judged=True, throws=tuple(replace(throw, judged=True) for throw in turn.throws))
    return replace(state, banked=turn) if state.banked else replace(state, turn=turn)


def _amended(state: State, amended: e.Amended) -> State:
    at, sheet = amended.entry, state.sheet
    if at >= len(sheet):
        return state
    caught = amended.reason is e.Reason.CHEATING
    trick = sheet[at].trick if caught else None
    entry = Entry(amended.player, amended.points, amended.reason, amended.penalty, not caught, trick)
    state = replace(state, sheet=(*sheet[:at], entry, *sheet[at + 1 :]))
    if state.banked and state.banked.entry == at and not caught:
        # The players have settled this turn in the open, so there is nothing left to challenge.
        return replace(state, banked=replace(state.banked, judged=True), verdict=None)
    return state
