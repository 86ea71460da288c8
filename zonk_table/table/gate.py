"""The one gate: whatever would end or take back a turn waits while a throw is under way, which counts first."""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from zonk_table.base.errors import RefusedError, ZonkError
from zonk_table.buttons.names import Button
from zonk_table.buttons.presses import Call
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game.cheating import challengeable
from zonk_table.game.decide import decide
from zonk_table.game.findings import Throw
from zonk_table.game.log import Source
from zonk_table.game.questions import open_question
from zonk_table.game.scoring import Dice
from zonk_table.game.state import State
from zonk_table.game.timers import Timer, TimerKind
from zonk_table.table.inputs import Photo
from zonk_table.view.table import View

# Longer than a spinning die or a dribbled throw lasts, and shorter than the page's patience with a request.
LONGEST_WAIT_S = 6.0


@dataclass(frozen=True, slots=True, eq=False)
class Move:
    """An action, a button's call, or a timer that has run out. The outcome goes to its `button` or its `reply`.

    `seen`, `version` and `baseline` are the game, its version and the tray's baseline at the time `t` when it came.
    """

    what: a.Action | Call | Timer
    source: Source
    button: Button | None
    reply: Future[View] | None
    photo: Photo | None
    seen: State
    version: int
    baseline: int
    t: float


def must_wait(what: a.Action | Call | Timer, state: State) -> bool:
    """Whether this could end the turn, or otherwise lose a throw that is under way. It depends on no secret."""
    match what:
        case Timer(kind):
            return kind is TimerKind.TURN
        case Call() | a.Bank() | a.Count() | a.Undo() | a.Correct() | a.Give() | a.Pause(paused=True):
            return True
        case a.Challenge():
            # A turn that has been banked must be challenged before the next throw is read, which ends the time for it.
            accused = [turn for turn in state.passed if what.suspect in (None, turn.player)]
            return not state.banked and all(turn.player == what.player for turn in accused)
        case a.Foul() | a.Answer() | a.Away() | a.Leave() as action:
            with suppress(ZonkError):
                ending = e.Banked | e.Zonked | e.TurnBegan | e.ThrowTakenBack
                return any(isinstance(event, ending) for event in decide(state, action))
    return False


def as_meant(action: a.Action, seen: State, state: State, *, played_on: bool) -> a.Action | None:
    """The action that was meant when the game was `seen`, now that it is `state`. Refuses one that is too late.

    `played_on` says that there has been a public step since. None is a bank that passing the dice has made meanwhile.
    """
    turn_ended = (len(seen.sheet), seen.turn.player) != (len(state.sheet), state.turn.player)
    thrown = len(state.turn.throws) > len(seen.turn.throws)
    question = open_question(state)
    asked = question if question != open_question(seen) else None
    passed = [turn.entry for turn in (*state.passed, state.banked) if turn and turn.passed]
    match action:
        case a.Bank() if len(seen.sheet) in passed:
            return None
        case a.Undo():
            too_late = played_on
        case a.Bank():
            too_late = turn_ended
        case a.Count():
            too_late = turn_ended or thrown
        case a.Foul(player, reason, throw=None) if player == seen.turn.player:
            too_late = turn_ended or bool(asked) or (thrown and reason is e.Reason.ABSENT)
        case a.Challenge():
            suspect = challengeable(state)
            too_late = turn_ended and suspect is not None and suspect.player != seen.turn.player
        case _:
            too_late = False
    if too_late:
        raise RefusedError("The throw counted first.", "throw_first")
    return action


def would_bank(offer: Dice, state: State) -> bool:
    """Whether counting these dice would be taken for passing them to the next player."""
    return any(isinstance(event, e.Banked) for event in decide(state, a.Seen(Throw(offer))))
