"""The two timers: one for a player who does not throw, and one for challenges to a win."""

from dataclasses import dataclass
from enum import StrEnum

from zonk_table.base.errors import RefusedError
from zonk_table.game import actions as a
from zonk_table.game.events import Reason
from zonk_table.game.log import Game
from zonk_table.game.questions import open_question
from zonk_table.game.rules import Cheating
from zonk_table.game.state import Phase, State

CHALLENGE_TIME_S = 30.0


class TimerKind(StrEnum):
    TURN = "turn"
    CLOSE = "close"


@dataclass(frozen=True, slots=True)
class Timer:
    """`turn` identifies the turn that it was started for."""

    kind: TimerKind
    deadline: float
    turn: tuple[int | None, ...]


def timer_kind(state: State) -> TimerKind | None:
    if state.closed or state.paused or open_question(state):
        return None
    if state.phase is Phase.OVER:
        return TimerKind.CLOSE
    awaits_first_throw = state.phase is Phase.PLAYING and not (state.turn.throws or state.doubt)
    return TimerKind.TURN if awaits_first_throw and state.rules.turn_seconds else None


def next_timer(running: Timer | None, game: Game | None, now: float) -> Timer | None:
    """The timer for the game as it is now: the one that is `running`, if it is for the same turn."""
    if not game or not (kind := timer_kind(state := game.state)):
        return None
    turn = (game.id, len(state.sheet), state.turn.player, state.winner)
    if running and (running.kind, running.turn) == (kind, turn):
        return running
    return Timer(kind, now + (CHALLENGE_TIME_S if kind is TimerKind.CLOSE else state.rules.turn_seconds), turn)


def time_is_up(state: State) -> list[a.Action]:
    if state.phase is Phase.OVER:
        return [a.Close()]
    absent = a.Foul(state.turn.player, Reason.ABSENT)
    # After a whole round with nobody there, the game waits instead of filling the sheet with Zs.
    others = len(state.active) - 1
    deserted = sum(entry.reason is Reason.ABSENT for entry in state.sheet[::-1][:others]) == others
    return [absent, a.Pause(paused=True)] if deserted and not state.last_round else [absent]


def protect_challenge_time(state: State) -> None:
    """Refuses to close a won game early. It is for anyone who may be the winner, such as whoever presses a button."""
    witnessed = state.rules.cheating is Cheating.WITNESS and len(state.players) > 1
    if state.phase is Phase.OVER and not state.closed and witnessed:
        raise RefusedError("The others still have time to challenge the win.", "challenge_time")
