"""Who is at the table: joining, leaving, going away and pausing."""

from zonk_table.base.errors import MalformedError, RefusedError
from zonk_table.game import events as e
from zonk_table.game import turns
from zonk_table.game.names import name_key
from zonk_table.game.state import SEATS, State
from zonk_table.game.turns import Draft

# Those who have left keep their column, so the sheet can have more players than the table has seats.
MOST_PLAYERS_ON_SHEET = 2 * SEATS


def join(draft: Draft, name: str, seat: int | None) -> None:
    """A new player starts on zero. One who has left returns to their own score."""
    state = draft.state
    turns.require_unfinished(state)
    namesakes = [number for number, player in enumerate(state.players) if name_key(player.name) == name_key(name)]
    if len(state.active) == SEATS:
        raise RefusedError(f"The table has room for {SEATS} players.", "player_count")
    if state.last_round:
        raise RefusedError("Nobody can join in the last round.", "last_round")
    if any(number in state.active for number in namesakes):
        raise MalformedError(f"Someone in this game is already called {name}.", "name_taken")
    if namesakes:
        draft.add(e.Returned(namesakes[0], _free_seat(state, seat, near=state.players[namesakes[0]].seat)))
        turns.update_outcome(draft)
    elif len(state.players) == MOST_PLAYERS_ON_SHEET:
        raise RefusedError(f"The sheet has room for {MOST_PLAYERS_ON_SHEET} names.", "player_count")
    else:
        draft.add(e.Joined(name, _free_seat(state, seat, near=state.players[-1].seat)))


def leave(draft: Draft, player: int) -> None:
    turns.require_player(draft.state, player)
    turns.require_unfinished(draft.state)
    turns.require_decided(draft.state)
    if len(draft.state.active) == 1:
        raise RefusedError("The only player cannot leave; end the game instead.", "only_player")
    draft.add(e.Left(player))
    turns.skip_leavers(draft)


def mark_away(draft: Draft, player: int, *, away: bool) -> None:
    turns.require_player(draft.state, player)
    turns.require_unfinished(draft.state)
    if draft.state.players[player].away != away:
        draft.add(e.WentAway(player, away))


def pause(draft: Draft, *, paused: bool) -> None:
    state = draft.state
    turns.require_unfinished(state)
    if state.paused == paused:
        raise RefusedError("The game is already paused." if paused else "The game is not paused.", "no_change")
    draft.add(e.Paused(paused))
    if state.everyone_away:
        for player in state.active:
            draft.add(e.WentAway(player, away=False))


def _free_seat(state: State, wanted: int | None, *, near: int) -> int:
    """The seat asked for, or else the first free one counting on from `near`."""
    free = set(range(SEATS)) - {state.players[player].seat for player in state.active}
    if wanted is None:
        return min(free, key=lambda seat: (seat - near) % SEATS)
    if wanted not in free:
        raise RefusedError("Someone already plays at that seat.", "seat_taken")
    return wanted
