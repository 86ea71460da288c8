"""Putting things right: a misread throw, a throw out of turn, and an entry on the sheet."""

from zonk_table.base.errors import RefusedError
from zonk_table.game import events as e
from zonk_table.game import sightings, turns
from zonk_table.game.findings import SetAside, Throw
from zonk_table.game.rules import STEP_POINTS
from zonk_table.game.scoring import Dice, Keep, keeps
from zonk_table.game.state import Entry, Phase, State, ThrowRecord
from zonk_table.game.turns import Draft, dice_text


def correct(draft: Draft, throw_id: int, dice: Dice) -> None:
    """Plays the last throw again with these dice. What the players did after it stands."""
    state, dice = draft.state, tuple(sorted(dice))
    if state.doubt and state.doubt.id == throw_id:
        _correct_doubt(draft, state.doubt, dice)
        return
    last = _last_throw(state, throw_id)
    thrown = last.thrown
    # Once a throw is held or banked, the page may know only the dice that scored.
    fewest = 1 if last.held or last.banked else len(thrown.dice)
    if not fewest <= len(dice) <= thrown.count:
        raise RefusedError(f"That throw had {dice_text(thrown.count)}, not {len(dice)}.", "dice_count")
    out = thrown.out and len(dice) < thrown.count
    if (dice == tuple(sorted(thrown.dice)) and out == thrown.out) or (last.held and dice == last.kept):
        return  # A correction that changes nothing must not clear a cheat.
    own, later = _entries_since_throw(state)
    if own and own.reason is e.Reason.CHEATING:
        raise RefusedError("That turn was found guilty; undo the verdict to correct it.", "judged")
    turns.require_decided(state)
    turns.require_player(state, thrown.player)

    draft.add(e.ThrowTakenBack(thrown.player, dice, thrown.picture))
    step_id, draft.id, draft.picture = draft.id, thrown.id, thrown.picture
    turns.throw(draft, dice, thrown.count, out=out)
    draft.id = step_id
    if last.held and state.rules.choose and (keep := Keep(last.kept, last.points)) in keeps(dice, state.rules):
        draft.add(e.Held(thrown.player, keep.dice, keep.points, keep.points))
    _keep_told(draft, state)
    if draft.state.turn.throws and own and own.reason and last.points:
        turns.zonk(draft, own.reason)  # The players called this Z; the dice did not cause it.
    elif state.banked and draft.state.bankable:
        turns.bank(draft, passed=state.banked.passed)
    _restore(draft, later)


def stray_throw(state: State) -> e.Thrown | None:
    """The last throw, while a call of out of turn can take it back: nobody has yet banked, judged or amended it."""
    if not (state.throw and state.before_throw) or state.phase is Phase.OVER or state.undecided or state.doubt:
        return None
    own, _ = _entries_since_throw(state)
    ended_by_players = own and (state.throw.points or own.corrected or own.reason is e.Reason.CHEATING)
    return None if ended_by_players or state.throw.thrown.player not in state.active else state.throw.thrown


def is_passed(state: State) -> bool:
    """Whether the last throw, or the one in doubt, banked the turn before it, and that bank stands as written."""
    before = state if state.doubt else state.before_throw
    if not (before and (turn := before.banked) and turn.passed and turn.entry is not None):
        return False
    entry = state.sheet[turn.entry]
    return bool(entry.points) and not entry.corrected and turn.player in state.active


def take_back(draft: Draft, throw_id: int) -> None:
    """A throw out of turn goes, with any bank that it caused."""
    state = draft.state
    _strike_out(draft, throw_id)
    _keep_told(draft, state)
    later = _take_back_bank(draft) if is_passed(state) else {}
    _restore(draft, later | _entries_since_throw(state)[1])


def take_back_snatch(draft: Draft, player: int) -> None:
    """A call of out of turn on the player who got the turn by a passing of the dice can only be about that throw."""
    state = draft.state
    if not is_passed(state) or state.undecided:
        return
    if state.doubt and state.turn.player == player:
        _restore(draft, _take_back_bank(draft))
    elif (stray := stray_throw(state)) and stray.player == player:
        take_back(draft, stray.id)


def give(draft: Draft, throw_id: int, *, banked: bool) -> None:
    """Ends the turn before the last throw, and plays that throw again for the next player."""
    state = draft.state
    turns.require_play(state)
    last = _strike_out(draft, throw_id)
    turns.require_play(draft.state)
    turns.end_missed_turn(draft, banked=banked)
    _restore(draft, _entries_since_throw(state)[1])
    thrown, held = last.thrown, last.held
    draft.picture = thrown.picture
    sightings.see(draft, Throw(thrown.dice, thrown.out, thrown.sure, None if thrown.out else thrown.count))
    if held:
        draft.picture = held.picture
        sightings.see(draft, SetAside(held.shown or held.dice, held.sure))


def still_told(restored: State, now: State, *, keep_secret: bool = True) -> list[e.Event]:
    """What must follow a return from `now` to `restored`, so that a false tally is neither shown up nor cleared."""
    turn, place = restored.turn, len(restored.sheet)
    if not turn.throws or place > len(now.sheet):
        return []
    events: list[e.Event] = []
    if place == len(now.sheet):
        padded, banked = now.turn.padded, bool(now.throw and now.throw.banked and now.turn.throws)
    elif (entry := now.sheet[place]).points and not entry.corrected:
        padded, banked = entry.points - sum(throw.points for throw in entry.throws), True
        # The camera may have seen a turned die in the very step that banked it.
        last, told = turn.throws[-1], entry.throws[-1]
        if told.thrown == last.thrown and told.held and told.shown != last.shown:
            events.append(told.held)
    else:
        return []  # a Z tells no tally
    padded = max(padded, turn.padded + STEP_POINTS - turn.points)
    secret = banked and keep_secret
    return [*events, e.StillTold(padded, secret)] if secret or padded != turn.padded else events


def amend(draft: Draft, player: int, number: int, points: int) -> None:
    """Rewrites a player's entry `number`, counted from 0. No points means a Z."""
    state = draft.state
    turns.require_player(state, player, or_left=True)
    places = [place for place, entry in enumerate(state.sheet) if entry.player == player]
    if number not in range(len(places)):
        raise RefusedError(f"{state.players[player].name} has no such entry on the sheet.", "no_entry")
    # Saving an entry unchanged must neither clear a cheat nor block a challenge.
    if state.sheet[places[number]].points != points:
        turns.require_decided(state)
        turns.rewrite(draft, places[number], points, None if points else e.Reason.CORRECTED)


def _keep_told(draft: Draft, before: State) -> None:
    for event in still_told(draft.state, before):
        draft.add(event)


def _strike_out(draft: Draft, throw_id: int) -> ThrowRecord:
    state = draft.state
    last = _last_throw(state, throw_id)
    turns.require_decided(state)
    if not stray_throw(state):
        raise RefusedError("Play has gone on from that throw, so it cannot be taken back.", "no_stray")
    draft.add(e.ThrowTakenBack(last.thrown.player))
    return last


def _take_back_bank(draft: Draft) -> dict[int, Entry]:
    """Gives the Zs that the bank brought with it, by their place."""
    sheet = draft.state.sheet
    draft.add(e.BankTakenBack())
    return dict(list(enumerate(sheet))[len(draft.state.sheet) + 1 :])


def _last_throw(state: State, throw_id: int) -> ThrowRecord:
    if not (state.throw and state.before_throw and state.throw.thrown.id == throw_id):
        raise RefusedError("Only the last throw can be changed.", "not_last_throw")
    return state.throw


def _entries_since_throw(state: State) -> tuple[Entry | None, dict[int, Entry]]:
    """The entry of the last throw's own turn, if that has ended, and the entries after it by their place."""
    first = len(state.before_throw.sheet) if state.before_throw else len(state.sheet)
    entries = dict(enumerate(state.sheet[first:], first))
    own = entries.pop(first) if entries and entries[first].throws else None
    return own, entries


def _restore(draft: Draft, later: dict[int, Entry]) -> None:
    """Writes again the Zs that followed a throw which was taken back. One whose turn has not come is owed."""
    turns.skip_leavers(draft)
    for place, entry in later.items():
        state, player = draft.state, draft.state.players[entry.player]
        if state.phase is Phase.OVER:
            return
        if state.phase is Phase.PLAYING and (len(state.sheet), state.turn.player) == (place, entry.player):
            turns.zonk(draft, entry.reason or e.Reason.CORRECTED)
        sheet = draft.state.sheet
        if place < len(sheet) and sheet[place].player == entry.player:
            if entry.corrected:
                turns.rewrite(draft, place, entry.points, entry.reason)
        elif not entry.reason:
            raise RefusedError("A later turn has points on the sheet; correct the entries instead.", "not_last_throw")
        elif not (player.owes or player.away):
            draft.add(e.FoulOwed(entry.player, entry.reason))


def _correct_doubt(draft: Draft, asked: e.Asked, dice: Dice) -> None:
    """With all its dice the throw counts. With as many as were listed, it goes on waiting for the others."""
    state, seen = draft.state, asked.dice + asked.guessed
    turns.require_play(state, roll_off=True)
    if len(dice) not in (asked.count, len(seen), len(state.waiting_dice)):
        raise RefusedError(f"That throw had {dice_text(asked.count)}, not {len(dice)}.", "dice_count")
    guessed = asked.guessed if len(dice) not in (asked.count, len(seen)) else ()
    if len(dice) == asked.count or sorted(dice + guessed) != sorted(seen):
        draft.add(e.DoubtCorrected(state.turn.player, dice, guessed, asked.picture))
    if len(dice) == asked.count:
        draft.picture = asked.picture
        turns.throw(draft, dice, asked.count)
