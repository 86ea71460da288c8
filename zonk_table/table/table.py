"""The one object that takes every input, from every thread, one at a time."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from threading import Condition
from time import monotonic

from zonk_table.base.errors import RefusedError, ZonkError
from zonk_table.buttons.gestures import Gesture, Gestures
from zonk_table.buttons.names import Button
from zonk_table.buttons.presses import Asked, Command, Presses
from zonk_table.game import actions as a
from zonk_table.game.log import Source
from zonk_table.game.rules import PRESETS, Rules
from zonk_table.referee.observation import Activity, Observation
from zonk_table.referee.referee import Referee
from zonk_table.storage.store import Store
from zonk_table.table import inputs as i
from zonk_table.table.announcer import Announcer
from zonk_table.table.checkpoint import Checkpoint
from zonk_table.table.feedback import Feedback
from zonk_table.table.gate import Gate, Move
from zonk_table.table.listener import Listener
from zonk_table.table.next_seats import seats_for
from zonk_table.table.play import Play
from zonk_table.table.session import GameSession
from zonk_table.table.timers import protect_challenge_time
from zonk_table.table.tray_state import TrayState, follows_tray
from zonk_table.view.faults import Fault
from zonk_table.view.sounds import Sound
from zonk_table.view.table import View


@dataclass(frozen=True, slots=True)
class Options:
    """`rules` gives the rules for a game started from the buttons. With `dice_cup`, every offer is counted."""

    rules: Callable[[], Rules] = lambda: PRESETS["zonk"]
    seat_buttons: bool = True
    dice_cup: bool = False


class Table:
    """Every input goes through `take`, and all that is public comes out as `view`.

    The other methods that change something only stamp an input with the time and take it. To `resume` from a
    checkpoint, the store must hold the game as it was then.
    """

    def __init__(
        self,
        store: Store,
        clock: Callable[[], float] = monotonic,
        *,
        referee: Referee | None = None,
        options: Options | None = None,
        listeners: Sequence[Listener] = (),
        resume: Checkpoint | None = None,
    ) -> None:
        options = options or Options()
        self.now, self.store = clock, store
        self._lock = Condition()
        self._time = time = i.InputTime(resume.t if resume else clock())
        self._session = session = GameSession(store, time, resume.session if resume else None)
        self._tray = tray = TrayState(referee or Referee(), time, resume.tray if resume else None)
        self._gestures = deepcopy(resume.gestures) if resume else Gestures()
        self._presses = presses = Presses(
            options.rules, resume.presses if resume else None, seat_buttons=options.seat_buttons
        )
        self._feedback = feedback = Feedback(time)
        for fault, text in (resume.faults if resume else {Fault.RESTORED: store.notice}).items():
            feedback.set_fault(fault, text)
        self._announcer = announcer = Announcer(
            session, tray, presses, feedback, listeners, resume.offer_version if resume else 0
        )
        self._play = Play(session, tray, presses, feedback, announcer, time, dice_cup=options.dice_cup)
        self._gate = Gate(self._play, tray, presses, announcer, time)

    def start(self, game: a.Start, version: int | None = None, phone: i.PhoneSeat | None = None) -> View:
        return self.submit(game, version, phone).result()

    def act(
        self,
        action: a.Action,
        version: int | None = None,
        phone: i.PhoneSeat | None = None,
        photo: i.Photo | None = None,
    ) -> View:
        """Blocks while the action waits at the gate, which needs another thread to go on ticking."""
        return self.submit(action, version, phone, photo).result()

    def submit(
        self,
        action: a.Action | a.Start,
        version: int | None = None,
        phone: i.PhoneSeat | None = None,
        photo: i.Photo | None = None,
    ) -> Future[View]:
        """The future gives the view once the action is on disk, or raises its refusal."""
        reply: Future[View] = Future()
        self.take(i.Request(self.now(), action, version, phone, photo), reply)
        return reply

    def drop_pad(self, player: int) -> None:
        self.take(i.SeatChanged(self.now(), player))

    def edge(self, button: Button, down: bool, t: float) -> None:
        self.take(i.Edge(t, button, down))

    def tick(self) -> None:
        self.take(i.Tick(self.now()))

    def see(self, observation: Observation, baseline: int | None = None) -> None:
        self.take(i.Observed(self.now(), observation, self.baseline if baseline is None else baseline))

    def activity(self, activity: Activity) -> None:
        if activity is not self._tray.activity:
            self.take(i.ActivityChanged(self.now(), activity))

    def fault(self, fault: Fault, text: str | None) -> None:
        if text != self.view.faults.get(fault):
            self.take(i.FaultChanged(self.now(), fault, text))

    def take(self, given: i.Input, reply: Future[View] | None = None) -> None:
        """`reply` is for a Request, and may be given its answer during a later input."""
        with self._changing():
            self._time.t = max(self._time.t, given.t)  # an input is stamped before it queues for the lock
            self._announcer.tell(lambda listener: listener.took(given))
            self._dispatch(given, reply or Future())
            self._gate.advance()

    def edit_history(self, edit: Callable[[int], object]) -> None:
        """Runs `edit`, which changes the stored games and is given the version that will show that."""
        with self._changing():
            self._session.edit_history(edit)

    @property
    def view(self) -> View:
        return self._announcer.view

    @property
    def baseline(self) -> int:
        """Rises whenever the watcher must be reset, so that the dice that lie there are not taken for a throw."""
        return self._tray.baseline

    @property
    def has_unfinished_move(self) -> bool:
        """Whether a press or request still waits, for the dice or for a seat button."""
        return self._gate.has_waiting or self._presses.naming is not None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """No input is taken inside the block, so that several things can be read at one moment."""
        with self._lock:
            yield

    def checkpoint(self) -> Checkpoint | None:
        """None while a move waits, for the dice or for a second button. A listener may call this from `took`."""
        with self._lock:
            if self.has_unfinished_move or self._presses.ending:
                return None
            return Checkpoint(
                self._time.t,
                self._session.memory(),
                self._tray.memory(),
                deepcopy(self._gestures),
                self._presses.memory,
                self._feedback.faults,
                self._announcer.offer_version,
            )

    def wait(self, seen: View, timeout_s: float) -> View:
        """The view, as soon as it is another than `seen`."""
        with self._lock:
            self._lock.wait_for(lambda: self.view is not seen, timeout_s)
            return self.view

    def pad_of(self, player: int) -> int:
        """A secret, for the phone in that player's seat alone."""
        state = self._session.state
        return state.turn.pad if state and state.turn.player == player else 0

    def picture(self, picture_id: int) -> bytes | None:
        game = self.view.game
        return self.store.pictures.get(picture_id) if game and picture_id in game.pictures else None

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            before = self.view
            try:
                yield
            finally:
                self._feedback.note_waiting(self._gate.has_waiting)
                self._announcer.publish()
                if self.view is not before:
                    self._lock.notify_all()

    def _dispatch(self, given: i.Input, reply: Future[View]) -> None:
        match given:
            case i.Tick(t):
                self._gestured(self._gestures.tick(t))
                self._pressed(self._presses.tick(t))
                self._play.retry_storage()
                # A press that waits for its seat button came in time.
                if (timer := self._play.expired_timer) and not self._presses.naming:
                    self._gate.ask(Move(timer, Source.TIMER))
            case i.Edge(t, button, down):
                self._gestured(self._gestures.edge(button, down, t))
            case i.Request():
                with self._announcer.answering(reply=reply):
                    self._requested(given, reply)
            case i.SeatChanged(_, player) if self.pad_of(player):
                with suppress(ZonkError):
                    self._play.act([a.Pad(0)], Source.PHONE)
            case i.Observed(_, observation, baseline) if baseline == self.baseline:
                self._observed(observation)
            case i.ActivityChanged(_, activity):
                self._tray.activity = activity
            case i.CameraSpeed(_, slow_fps):
                self._feedback.note_camera_speed(slow_fps)
            case i.CameraChanged():
                self._tray.new_baseline()
            case i.FaultChanged(_, fault, text):
                self._feedback.set_fault(fault, text)
                if fault is Fault.CAMERA and text:
                    self._tray.new_baseline()

    def _requested(self, request: i.Request, reply: Future[View]) -> None:
        action, phone, last = request.action, request.phone, self._session.state
        if not isinstance(action, a.Start):
            self._session.require_game()
        if (version := request.version) is not None:
            other_offer = isinstance(action, a.Count) and version < self._announcer.offer_version
            if other_offer or self._session.has_moved_on(version):
                raise RefusedError("The game has moved on since you saw it.", "stale")
        if phone and last and isinstance(action, a.Start | a.Close):
            protect_challenge_time(last, phone)
        if phone and isinstance(action, a.Pad):
            if phone.player is None:
                raise RefusedError("Only a phone that has claimed a seat can move the tally.", "not_your_turn")
            action = replace(action, player=phone.player)
        if isinstance(action, a.Start):
            self._play.start(replace(action, seats=seats_for(action.names, last, self._presses.lobby)), Source.PHONE)
            reply.set_result(self.view)
        else:
            self._gate.ask(Move(action, Source.PHONE, reply=reply, photo=request.photo))

    def _observed(self, observation: Observation) -> None:
        if (state := self._session.state) and follows_tray(state):
            ruling = self._tray.judge(observation, state)
            # This throw would end the chance to challenge the last bank, and CHEAT was pressed before it.
            if ruling.findings and state.banked and self._presses.naming is Button.CHEAT:
                self._pressed(self._presses.stop_naming())
            self._play.follow_ruling(ruling)

    def _gestured(self, gestures: list[Gesture]) -> None:
        presses = self._presses
        for gesture in gestures:
            prompts = (presses.naming, presses.ending)
            with self._announcer.answering(gesture.button):
                self._pressed(presses.take(gesture, self._session.state, self._time.t))
            if (presses.naming or presses.ending) and (presses.naming, presses.ending) != prompts:
                self._feedback.sound(Sound.PROMPT)

    def _pressed(self, requests: list[tuple[Button, Asked]]) -> None:
        for button, asked in requests:
            with self._announcer.answering(button):
                match asked:
                    case Command.PAIR:
                        self._announcer.tell(lambda listener: listener.pairing_approved())
                    case Command.SHUT_DOWN:
                        self._announcer.tell(lambda listener: listener.shutdown_asked())
                    case Command.TAKE_BACK:
                        if not self._gate.take_back_presses():
                            self._play.act([a.Undo()], Source.BUTTON)
                    case a.Start():
                        self._play.start(asked, Source.BUTTON)
                    case _:
                        self._gate.ask(Move(asked, Source.BUTTON, button))
