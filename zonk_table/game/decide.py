"""From an action to its events, or to a refusal."""

from zonk_table.errors import MalformedError, RefusedError
from zonk_table.game import actions as a
from zonk_table.game import cheating, questions, turns
from zonk_table.game import events as e
from zonk_table.game.apply import opening
from zonk_table.game.findings import DoubtfulThrow, SetAside, Throw
from zonk_table.game.scoring import Dice
from zonk_table.game.state import SEATS, Phase, State, ThrowRecord
from zonk_table.game.turns import Draft


def start(game: a.Start) -> list[e.Event]:
    started = e.Started(game.names, game.seats, game.rules)
    return [started, e.RollOffCalled(tuple(opening(started).active)) if game.first is None else e.TurnBegan(game.first)]


def decide(state: State, action: a.Action, event_id: int = 0, picture: int | None = None) -> list[e.Event]:
    """`event_id` names any throw, question or verdict that results. Undo is the log's to decide."""
    if state.closed:
        raise RefusedError("The game is closed.", "over")
    draft = Draft(state, event_id, picture)
    match action:
        case a.Roll(dice):
            _roll(draft, Throw(dice), {state.dice_due})
        case a.Seen(Throw() as throw):
            _roll(draft, throw, set(turns.lawful_counts(state)))
        case a.Seen(SetAside(dice, sure)):
            cheating.see_set_aside(draft, dice, sure=sure)
        case a.Seen(DoubtfulThrow() as doubtful):
            turns.require_play(state, roll_off=True)
            questions.ask(draft, doubtful)
        case a.Hold(dice):
            _require_no_doubt(state)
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
            _correct(draft, throw_id, dice)
        case a.Amend():
            _amend(draft, action)
        case a.Answer(question, option):
            questions.answer(draft, question, option)
        case a.Pause(paused):
            _pause(draft, paused)
        case a.Away(player, away):
            turns.require_player(state, player)
            turns.require_unfinished(state)
            if state.players[player].away != away:
                draft.add(e.WentAway(player, away))
        case a.Join():
            _join(draft, action)
        case a.Leave(player):
            turns.require_player(state, player)
            turns.require_unfinished(state)
            draft.add(e.Left(player))
            _go_on_without_leavers(draft)
        case a.Close(unfinished):
            if state.phase is not Phase.OVER and not unfinished:
                raise RefusedError("Nobody has won yet.", "not_over")
            draft.add(e.Closed())
    if draft.state.verdict and draft.state.verdict.judged.guilty is None and _turn_has_ended(draft):
        raise RefusedError("The challenge must be decided first.", "question_open")
    return draft.events


def _turn_has_ended(draft: Draft) -> bool:
    return not (draft.state.banked or draft.state.turn.throws)


def _require_no_doubt(state: State) -> None:
    if state.asking:
        raise RefusedError("The table's question must be answered first.", "question_open")


def _roll(draft: Draft, throw: Throw, counts: set[int]) -> None:
    state = draft.state
    turns.require_play(state, roll_off=True)
    dice, standing = throw.dice, state.standing_dice
    lacking = state.doubt.count - len(standing) if state.doubt and standing else 0
    if state.doubt and lacking and (len(dice) < lacking if throw.out else len(dice) == lacking):
        dice, count = standing + dice, state.doubt.count
        draft.picture = draft.picture or state.doubt.picture
    elif throw.out:
        count = min((count for count in counts if count > len(dice)), default=state.dice_due)
    elif (count := len(dice)) not in counts:
        raise RefusedError(f"The throw needs {turns.dice_text(lacking or state.dice_due)}, not {count}.", "dice_count")
    # In the roll for who starts there is no turn to lose: the die is simply rolled again.
    if not (throw.out and state.roll_off):
        turns.throw(draft, dice[:count], count, out=throw.out, sure=throw.sure)


def _bank(draft: Draft) -> None:
    state = draft.state
    turns.require_play(state)
    if questions.open_question(state):
        raise RefusedError("The table's question must be answered first.", "question_open")
    # The players will not throw the die that the table waits for, so the throw counts as it lies.
    if state.doubt and questions.scores(state, state.doubt):
        draft.picture = state.doubt.picture
        questions.count_as_seen(draft, state.doubt)
        if not draft.state.bankable:
            return
    turns.bank(draft)


def _foul(draft: Draft, foul: a.Foul) -> None:
    turns.require_player(draft.state, foul.player)
    turns.require_play(draft.state, roll_off=foul.throw is not None)
    if foul.throw is not None:
        draft.add(e.ThrowTakenBack(_last_throw(draft.state, foul.throw).thrown.player))
        _go_on_without_leavers(draft)
    if draft.state.phase is Phase.PLAYING:
        turns.foul(draft, foul.player, foul.reason)


def _last_throw(state: State, throw_id: int) -> ThrowRecord:
    if not (state.throw and state.before_throw and state.throw.thrown.id == throw_id):
        raise RefusedError("Only the last throw can be changed.", "not_last_throw")
    return state.throw


def _correct(draft: Draft, throw_id: int, dice: Dice) -> None:
    state = draft.state
    last = _last_throw(state, throw_id)
    thrown = last.thrown
    if len(dice) > thrown.count or (len(dice) < thrown.count and not (last.held or state.banked)):
        raise RefusedError(f"That throw had {turns.dice_text(thrown.count)}, not {len(dice)}.", "dice_count")
    turns.require_player(state, thrown.player)
    draft.add(e.ThrowTakenBack(thrown.player, dice, thrown.picture))
    draft.id, draft.picture = thrown.id, thrown.picture
    turns.throw(draft, dice, thrown.count)
    if state.banked and draft.state.turn.throws:
        # What was told with the bank stays told: a correction is no way to find out, nor to come clean.
        pad = state.banked.padded - draft.state.turn.padded
        if pad:
            draft.add(e.Padded(pad))
        if draft.state.bankable:
            turns.bank(draft)
    _go_on_without_leavers(draft)


def _amend(draft: Draft, amend: a.Amend) -> None:
    state = draft.state
    turns.require_player(state, amend.player)
    places = [at for at, entry in enumerate(state.sheet) if entry.player == amend.player]
    if not places or amend.round != len(places) - 1:
        raise RefusedError("Only a player's newest entry can be corrected.", "not_last_round")
    turns.rewrite(draft, places[-1], amend.points or 0, None if amend.points else e.Reason.CORRECTED)


def _pause(draft: Draft, paused: bool) -> None:
    state = draft.state
    turns.require_unfinished(state)
    if state.paused == paused:
        raise RefusedError("The game is already paused." if paused else "The game is not paused.", "no_change")
    draft.add(e.Paused(paused))
    if state.everyone_away:
        for player in state.active:
            draft.add(e.WentAway(player, away=False))


def _join(draft: Draft, join: a.Join) -> None:
    state = draft.state
    turns.require_unfinished(state)
    if len(state.players) == SEATS:
        raise RefusedError(f"The sheet has room for {SEATS} players.", "player_count")
    if state.standing.last_round:
        raise RefusedError("Nobody can join in the last round.", "last_round")
    if a.name_is_taken(join.name, (player.name for player in state.players)):
        raise MalformedError(f"Someone in this game is already called {join.name}.", "name_taken")
    free = set(range(SEATS)) - {state.players[player].seat for player in state.active}
    last_seat = state.players[-1].seat
    seat = join.seat if join.seat is not None else min(free, key=lambda seat: (seat - last_seat) % SEATS)
    draft.add(e.Joined(join.name, seat))


def _go_on_without_leavers(draft: Draft) -> None:
    turns.settle(draft)
    state = draft.state
    if state.phase is not Phase.OVER and state.turn.player not in state.active:
        if state.roll_off:
            turns.continue_roll_off(draft)
        else:
            turns.pass_turn(draft)
