"""How each event changes the state. Nothing here refuses, and nothing scores dice."""

from dataclasses import replace
from typing import Any

from msgspec import structs

from zonk_table.game import events as e
from zonk_table.game.findings import Throw
from zonk_table.game.state import Entry, Player, State, ThrowRecord, Turn, Verdict

# No throw causes these, so they outlive a throw that is taken back.
_INDEPENDENT = (e.FoulOwed, e.Amended, e.PenaltyChanged, e.Paused, e.WentAway, e.Joined, e.Returned, e.Left)
_NO_DOUBT: dict[str, Any] = {"doubt": None, "asking": False, "queued": ()}


def opening(started: e.Started) -> State:
    return State(started.rules, tuple(map(Player, started.names, started.seats)), started.rules.target)


def apply(state: State, event: e.Event) -> State:
    if (before := state.before_throw) and (isinstance(event, _INDEPENDENT) or _judges_older_turn(state, event)):
        state = replace(state, before_throw=apply(before, event))
    turn = state.turn
    match event:
        case e.RollOffCalled(players):
            return replace(state, roll_off=players, turn=Turn(players[0]))
        case e.RollOffMoved(player):
            return replace(state, turn=Turn(player))
        case e.TurnBegan(player):
            return replace(state, roll_off=(), turn=Turn(player), **_NO_DOUBT)
        case e.Thrown():
            return _thrown(state, event)
        case e.Held():
            last = turn.throws[-1]
            throw = ThrowRecord(last.thrown, event, event.shown or last.shown, last.judged and last.kept == event.dice)
            return replace(_with_last_throw(state, throw), verdict=_open_verdict(state))
        case e.HoldConfirmed() if held := turn.throws[-1].held:
            return _with_last_throw(state, replace(turn.throws[-1], held=structs.replace(held, sure=True)))
        case e.Padded(points):
            return replace(state, turn=replace(turn, pad=points))
        case e.StillTold(padded, banked):
            state = _after_bank(state) if banked else state
            return (
                state
                if padded == turn.padded
                else replace(state, turn=replace(turn, padded=padded, pad=0, judged=False))
            )
        case e.Banked(player, points, passed):
            turn = replace(_told(turn, points), entry=len(state.sheet), passed=passed)
            state = _written(state, Entry(player, points, cheat=turn.cheat, throws=turn.throws))
            return replace(_after_bank(state), banked=turn, verdict=_open_verdict(state))
        case e.BankTakenBack() if banked_turn := state.banked:
            turn = replace(banked_turn, entry=None, passed=False)
            return replace(state, sheet=state.sheet[: banked_turn.entry], turn=turn, banked=None, **_NO_DOUBT)
        case e.Zonked(player, reason, penalty):
            entry = Entry(player, 0, reason, penalty, cheat=turn.cheat, throws=turn.throws)
            return _written(_with_player(state, player, owes=None), entry)
        case e.FoulOwed(player, reason):
            return _with_player(state, player, owes=state.players[player].owes or reason)
        case e.StandingChanged(target, winner, last_round):
            return replace(state, target=target, winner=winner, last_round=last_round)
        case e.Asked():
            return replace(state, doubt=event, asking=True, queued=(), verdict=_open_verdict(state))
        case e.DoubtCorrected(_, dice, guessed) if state.doubt:
            return replace(state, doubt=structs.replace(state.doubt, dice=dice, guessed=guessed, found=None))
        case e.Queued():
            return replace(state, queued=(*state.queued, event))
        case e.ThrowQueued(dice, sure, picture):
            return replace(state, queued=(e.Queued.of(Throw(dice, sure=sure), picture),))
        case e.Answered(_, waits):
            return replace(state, doubt=state.doubt if waits else None, asking=False, queued=())
        case e.Judged():
            return _judged(state, event)
        case e.Amended() if event.entry < len(state.sheet):
            return _amended(state, event)
        case e.PenaltyChanged(place, penalty) if place < len(state.sheet):
            return _with_entry(state, place, replace(state.sheet[place], penalty=penalty))
        case e.ThrowTakenBack() if state.before_throw:
            return replace(state.before_throw, wrong_challengers=state.wrong_challengers, verdict=None, **_NO_DOUBT)
        case e.Paused(paused):
            return replace(state, paused_by_players=paused)
        case e.WentAway(player, away):
            return _with_player(state, player, away=away)
        case e.Joined(name, seat):
            return replace(state, players=(*state.players, Player(name, seat)))
        case e.Returned(player, seat):
            return _with_player(state, player, seat=seat, left=False, away=False)
        case e.Left(player):
            return _with_player(state, player, left=True)
        case e.Closed():
            return replace(state, closed=True, verdict=None, **_NO_DOUBT)
    return state


def _judges_older_turn(state: State, event: e.Event) -> bool:
    """Whether this is the verdict on a turn that was challenged, or passed on, before the last throw."""
    older = state.before_throw and state.before_throw.undecided
    return isinstance(event, e.Judged) and (event.entry is not None or (older is not None and older == state.undecided))


def _open_verdict(state: State) -> Verdict | None:
    """When play goes on, a verdict is cleared away, unless the players have yet to give it."""
    return state.verdict if state.verdict and state.verdict.judged.stays_open else None


def _with_player(state: State, number: int, **changes: Any) -> State:
    players = state.players
    return replace(state, players=(*players[:number], replace(players[number], **changes), *players[number + 1 :]))


def _with_entry(state: State, place: int, entry: Entry) -> State:
    return replace(state, sheet=(*state.sheet[:place], entry, *state.sheet[place + 1 :]))


def _with_last_throw(state: State, throw: ThrowRecord) -> State:
    turn = replace(state.turn, throws=(*state.turn.throws[:-1], throw), judged=state.turn.judged and throw.judged)
    return replace(state, turn=turn, throw=throw)


def _after_bank(state: State) -> State:
    return replace(state, throw=state.throw and replace(state.throw, banked=True))


def _written(state: State, entry: Entry) -> State:
    return replace(state, sheet=(*state.sheet, entry), turn=Turn(entry.player), **_NO_DOUBT)


def _told(turn: Turn, points: int) -> Turn:
    """The turn once its tally has been made public as `points`."""
    return replace(turn, padded=turn.padded + points - turn.points, pad=0, judged=False)


def _thrown(state: State, thrown: e.Thrown) -> State:
    throw = ThrowRecord(thrown)
    before = replace(state, before_throw=None)
    # Throws of one step share their id. Nobody could challenge between them, so they end no time for challenges.
    passed = state.passed if state.throw and state.throw.thrown.id == thrown.id else ()
    if state.banked and state.banked.passed:
        passed += (state.banked,)
    state = replace(state, throw=throw, before_throw=before, banked=None, passed=passed, **_NO_DOUBT)
    state = replace(state, verdict=_open_verdict(state))
    if state.roll_off:
        return _with_player(state, thrown.player, roll=thrown.dice[0])
    turn = _told(state.turn, state.turn.points_with_pad)
    return replace(state, turn=replace(turn, throws=(*turn.throws, throw)), has_throw=True)


def _judged(state: State, judged: e.Judged) -> State:
    entry = state.undecided.place if state.undecided else judged.entry
    turn = next((turn for turn in state.passed if turn.entry == entry), state.banked or state.turn)
    place = len(state.sheet) if turn.entry is None else turn.entry
    verdict = replace(state.undecided, judged=judged) if state.undecided else Verdict(judged, turn, place)
    state = replace(state, verdict=verdict)
    if judged.guilty is False:
        state = replace(state, wrong_challengers=(*state.wrong_challengers, judged.challenger))
    if judged.guilty is None or verdict.place != place:
        return state
    # Throws made and tallies told while the players were deciding have not been judged.
    count = len(verdict.turn.throws)
    throws = tuple(replace(throw, judged=True) for throw in turn.throws[:count]) + turn.throws[count:]
    all_judged = len(throws) == count and turn.padded == verdict.turn.padded
    return _with_turn(state, replace(turn, judged=all_judged, throws=throws))


def _with_turn(state: State, turn: Turn) -> State:
    """Replaces the turn in progress, or the banked one with the same place on the sheet."""
    if turn.entry is None:
        return replace(state, turn=turn)
    if state.banked and state.banked.entry == turn.entry:
        return replace(state, banked=turn)
    return replace(state, passed=tuple(turn if old.entry == turn.entry else old for old in state.passed))


def _amended(state: State, amended: e.Amended) -> State:
    old, caught = state.sheet[amended.entry], amended.reason is e.Reason.CHEATING
    cheat = old.cheat if caught else None
    entry = Entry(amended.player, amended.points, amended.reason, amended.penalty, not caught, cheat, old.throws)
    state = _with_entry(state, amended.entry, entry)
    for turn in (*state.passed, state.banked):
        if turn and turn.entry == amended.entry and not caught:
            # The players have settled this turn in the open, so there is nothing left to challenge.
            return replace(_with_turn(state, replace(turn, judged=True)), verdict=None)
    return state
