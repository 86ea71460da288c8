"""What each button means in each state of the table."""

from enum import Enum

from zonk_table.buttons.names import Button
from zonk_table.game import actions as a
from zonk_table.game.corrections import is_passed, stray_throw
from zonk_table.game.events import Reason
from zonk_table.game.questions import open_question
from zonk_table.game.rules import Rules
from zonk_table.game.state import SEATS, Phase, State


class Mode(Enum):
    NO_GAME = "No game"
    PLAYING = "Playing"
    QUESTION = "A question"
    PAUSED = "Paused"
    WON = "Won, not yet closed"


class Meaning(Enum):
    START = "start the game"
    STEP_PLAYERS = "step the number of players"
    TAKE_SEAT = "join, or step out"
    CLEAR_SEATS = "clear the seats"
    BANK = "bank"
    FOUL = "call a foul"
    UNDO = "undo"
    CHALLENGE = "challenge"
    GO_ON = "no foul, go on"
    SAY_FOUL = "foul"
    RESUME = "resume"
    NOTHING = "nothing"


# The last column is for any seat button.
_COLUMNS = (Button.BANK, Button.ZONK, Button.UNDO, Button.CHEAT)
MEANINGS = {
    Mode.NO_GAME: (Meaning.START, Meaning.STEP_PLAYERS, Meaning.CLEAR_SEATS, Meaning.NOTHING, Meaning.TAKE_SEAT),
    Mode.PLAYING: (Meaning.BANK, Meaning.FOUL, Meaning.UNDO, Meaning.CHALLENGE, Meaning.NOTHING),
    Mode.QUESTION: (Meaning.GO_ON, Meaning.SAY_FOUL, Meaning.UNDO, Meaning.CHALLENGE, Meaning.NOTHING),
    Mode.PAUSED: (Meaning.RESUME, Meaning.NOTHING, Meaning.UNDO, Meaning.CHALLENGE, Meaning.NOTHING),
    Mode.WON: (Meaning.NOTHING, Meaning.NOTHING, Meaning.UNDO, Meaning.CHALLENGE, Meaning.NOTHING),
}


def meaning(state: State | None, button: Button) -> Meaning:
    return MEANINGS[_mode(state)][_COLUMNS.index(button) if button.seat is None else -1]


def _mode(state: State | None) -> Mode:
    if not state or state.closed:
        return Mode.NO_GAME
    if state.paused:
        return Mode.PAUSED
    if open_question(state):
        return Mode.QUESTION
    return Mode.WON if state.phase is Phase.OVER else Mode.PLAYING


def lobby_after(seats: frozenset[int], meant: Meaning, button: Button) -> frozenset[int]:
    """The seats taken for the next game, after a press."""
    if button.seat is not None:
        return seats ^ {button.seat}
    if meant is Meaning.STEP_PLAYERS:
        return frozenset(range(len(seats) % SEATS + 1 if seats else 2))  # after six comes one, for practice
    return frozenset()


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
