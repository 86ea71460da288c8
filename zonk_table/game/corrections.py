"""Putting things right: a misread throw, a throw out of turn, and an entry on the sheet."""

from zonk_table.base.errors import RefusedError
from zonk_table.game import events as e
from zonk_table.game import turns
from zonk_table.game.scoring import Dice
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
    fewest = 1 if last.held or state.banked else len(thrown.dice)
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
    draft.id, draft.picture = thrown.id, thrown.picture
    turns.throw(draft, dice, thrown.count, out=out)
    if draft.state.turn.throws and own and own.reason and last.points:
        turns.zonk(draft, own.reason)  # The players called this Z; the dice did not cause it.
    elif draft.state.turn.throws and state.banked:
        # The pad that was told with the bank is told again, so a correction neither shows it nor clears it.
        if pad := state.banked.padded - draft.state.turn.padded:
            draft.add(e.Padded(pad))
        if draft.state.bankable:
            turns.bank(draft)
    _restore(draft, later)


def stray_throw(state: State) -> e.Thrown | None:
    """The last throw, while a call of out of turn can take it back: nobody has yet banked, judged or amended it."""
    if not (state.throw and state.before_throw) or state.phase is Phase.OVER or state.undecided or state.doubt:
        return None
    own, _ = _entries_since_throw(state)
    ended_by_players = own and (state.throw.points or own.corrected or own.reason is e.Reason.CHEATING)
    return None if ended_by_players or state.throw.thrown.player not in state.active else state.throw.thrown


def take_back(draft: Draft, throw_id: int) -> None:
    state = draft.state
    _last_throw(state, throw_id)
    turns.require_decided(state)
    if not (stray := stray_throw(state)):
        raise RefusedError("Play has gone on from that throw, so it cannot be taken back.", "no_stray")
    draft.add(e.ThrowTakenBack(stray.player))
    _restore(draft, _entries_since_throw(state)[1])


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
