"""The one gate: whatever would end the turn waits here while a throw is under way, so that the throw counts first."""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from zonk_table.base.errors import RefusedError, ZonkError
from zonk_table.buttons.names import Button
from zonk_table.buttons.presses import Call, Presses
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game.cheating import challengeable
from zonk_table.game.decide import decide
from zonk_table.game.log import Source
from zonk_table.game.questions import Option, open_question
from zonk_table.game.state import State
from zonk_table.referee.observation import Activity
from zonk_table.table.announcer import Announcer
from zonk_table.table.inputs import InputTime, Photo
from zonk_table.table.play import Play
from zonk_table.table.timers import Timer, TimerKind, time_is_up
from zonk_table.table.tray_state import TrayState, follows_tray
from zonk_table.view.table import View

# Longer than a spinning die or a dribbled throw lasts, and shorter than the page's patience with a request.
LONGEST_WAIT_S = 6.0


@dataclass(frozen=True, slots=True)
class Move:
    """An action, a button's call, or a timer that has run out. The outcome goes to its `button` or its `reply`."""

    what: a.Action | Call | Timer
    source: Source
    button: Button | None = None
    reply: Future[View] | None = None
    photo: Photo | None = None


@dataclass(frozen=True, slots=True)
class _Waiting:
    """A move, with the game, the time and the tray's baseline as they were when it came."""

    move: Move
    seen: State
    since: float
    baseline: int


def must_wait(what: a.Action | Call | Timer, state: State) -> bool:
    """Whether this could end the turn, or otherwise lose a throw that is under way. It depends on no secret."""
    match what:
        case Timer(kind):
            return kind is TimerKind.TURN
        case Call() | a.Bank() | a.Count() | a.Pause(paused=True):
            return True
        case a.Challenge():
            # A turn that has been banked must be challenged before the next throw is read.
            return not state.banked
        case a.Foul() | a.Answer() | a.Away() | a.Leave() as action:
            with suppress(ZonkError):
                ending = e.Banked | e.Zonked | e.TurnBegan | e.ThrowTakenBack
                return any(isinstance(event, ending) for event in decide(state, action))
    return False


def as_meant(action: a.Action, seen: State, state: State) -> a.Action:
    """The action that was meant when the game was `seen`, now that it is `state`. Refuses one that is too late."""
    turn_ended = (len(seen.sheet), seen.turn.player) != (len(state.sheet), state.turn.player)
    thrown = len(state.turn.throws) > len(seen.turn.throws)
    question = open_question(state)
    asked = question if question != open_question(seen) else None
    match action:
        case a.Bank() if asked and asked.bank is Option.BANK_AND_PASS and not turn_ended:
            return a.Answer(asked.id, asked.bank)  # the bank came first, and the next player was quick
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


class Gate:
    """Carries out moves: at once, or in the order that they came when the dice are at rest."""

    def __init__(self, play: Play, tray: TrayState, presses: Presses, announcer: Announcer, time: InputTime) -> None:
        self._play, self._tray, self._presses, self._announcer, self._time = play, tray, presses, announcer, time
        self._waiting: list[_Waiting] = []

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def ask(self, move: Move) -> None:
        """A button that is pressed again while it waits, or a timer that is still up, is the same move."""
        state = self._play.state
        if not must_wait(move.what, state):
            self._carry_out(move, state)
        elif move.reply or (move.source, move.button) not in [(w.move.source, w.move.button) for w in self._waiting]:
            self._waiting.append(_Waiting(move, state, self._time.t, self._tray.baseline))

    def take_back_presses(self) -> bool:
        """Whether any press was waiting."""
        before = len(self._waiting)
        self._waiting = [waiting for waiting in self._waiting if not waiting.move.button]
        return len(self._waiting) < before

    def advance(self) -> None:
        """Lets through every move that need wait no longer."""
        while self._waiting:
            first = self._waiting[0]
            blocked = follows_tray(self._play.state) and self._tray.throw_under_way
            lost = first.baseline != self._tray.baseline
            if blocked and not lost and self._time.t - first.since < LONGEST_WAIT_S:
                return
            del self._waiting[0]
            if lost:
                # The throw that this waited for can no longer be counted, so going on would dodge it.
                self._refuse(first.move, RefusedError("The game has moved on since you saw it.", "stale"))
            elif blocked and not self._play.stop_waiting() and self._tray.activity is Activity.ROLLING:
                self._refuse(first.move, RefusedError("The dice are still moving.", "dice_moving"))
            else:
                self._carry_out(first.move, first.seen)

    def _carry_out(self, move: Move, seen: State) -> None:
        play, what = self._play, move.what
        with self._announcer.answering(move.button, move.reply):
            if isinstance(what, Timer):
                if what == play.expired_timer:
                    play.act(time_is_up(play.state), Source.TIMER)
                return
            if isinstance(what, Call):
                what = self._presses.action_for(what, play.state, offer=bool(self._tray.offer))
            if isinstance(action := as_meant(what, seen, play.state), a.Count):
                play.count(move.source)
            else:
                play.act([action], move.source, move.photo)
            if move.reply:
                move.reply.set_result(self._announcer.view)

    def _refuse(self, move: Move, error: RefusedError) -> None:
        if move.source is not Source.TIMER:  # a timer that is still up comes again by itself
            self._announcer.refuse(error, move.button, move.reply)
