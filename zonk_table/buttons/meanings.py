"""What a button asks for, where the game alone decides that."""

from zonk_table.buttons.names import Button
from zonk_table.game import actions as a
from zonk_table.game.corrections import is_passed, stray_throw
from zonk_table.game.events import Reason
from zonk_table.game.rules import Rules
from zonk_table.game.state import SEATS, State


def lobby_after(seats: frozenset[int], button: Button) -> frozenset[int]:
    """The seats taken for the next game, after a press."""
    if button.seat is not None:
        return seats ^ {button.seat}
    if button is Button.ZONK:
        return frozenset(range(len(seats) % SEATS + 1 if seats else 2))  # after six comes one, for practice
    return frozenset() if button is Button.UNDO else seats


def new_game(seats: frozenset[int], last: State | None, usual: Rules, chosen: Rules | None) -> a.Start:
    """A game for these seats; with none taken, a rematch. Rules that were `chosen` for the buttons hold for both."""
    if not seats and last and len(last.active) >= min(2, len(last.players)):
        players = [last.players[player] for player in last.active]
        return a.Start(tuple(p.name for p in players), tuple(p.seat for p in players), chosen or last.rules)
    taken = tuple(sorted(seats)) or (0, 1)
    return a.Start(tuple(map(seat_name, taken)), taken, chosen or usual)


def seat_name(seat: int) -> str:
    return f"Seat {seat + 1}"


def player_at(state: State, seat: int) -> int | None:
    return next((player for player in state.active if state.players[player].seat == seat), None)


def follows_zonk(state: State) -> bool:
    """Whether nobody has thrown since a Z for anything but absence."""
    last = next((entry for entry in reversed(state.sheet) if entry.reason is not Reason.ABSENT), None)
    return bool(last and last.reason) and not (state.turn.throws or state.doubt)


def called_foul(state: State, named: int | None, *, fresh_throw: bool) -> a.Foul:
    """A button gives no reason, so the reason is the only one that fits."""
    player = state.turn.player if named is None else named
    if (
        named is not None
        and fresh_throw
        and (stray := stray_throw(state))
        and (stray.player != named or is_passed(state))
    ):
        return a.Foul(named, Reason.OUT_OF_TURN, stray.id)
    if player != state.turn.player:
        return a.Foul(player, Reason.OUT_OF_TURN)
    return a.Foul(player, Reason.OUT_OF_TRAY if state.turn.throws or state.doubt else Reason.ABSENT)


def held_action(state: State, button: Button) -> a.Action:
    """What a long hold of UNDO or of a seat button does."""
    if button.seat is None:
        return a.Pause(not state.paused)
    if (player := player_at(state, button.seat)) is None:
        return a.Join(seat_name(button.seat), button.seat)
    return a.Away(player, not state.players[player].away)
