"""The one object that takes every input, from every thread, one at a time.

Each input goes the same way: it becomes a move, the move passes the gate and becomes a step on disk, the view is built
anew, and last the listeners are told. The methods below stand in that order.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from threading import Condition
from time import monotonic

from zonk_table.base.errors import RefusedError, StorageError, ZonkError
from zonk_table.buttons.gestures import Gesture, Gestures, Touch
from zonk_table.buttons.names import Button, stuck_text
from zonk_table.buttons.presses import Call, Command, Presses, Wish
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game.findings import SetAside
from zonk_table.game.log import Source, Step
from zonk_table.game.rules import PRESETS, Rules
from zonk_table.game.state import State
from zonk_table.game.timers import Timer, protect_challenge_time, time_is_up
from zonk_table.game.turns import require_play
from zonk_table.referee.observation import Activity, Observation
from zonk_table.referee.referee import Referee
from zonk_table.referee.ruling import Ruling
from zonk_table.storage.store import Store
from zonk_table.table import inputs as i
from zonk_table.table.feedback import Feedback
from zonk_table.table.gate import LONGEST_WAIT_S, Move, as_meant, must_wait, would_bank
from zonk_table.table.listener import Listener, Lull, Outbox
from zonk_table.table.next_seats import seats_for
from zonk_table.table.session import GameSession
from zonk_table.table.tray_state import TrayState, follows_tray
from zonk_table.view.faults import Fault
from zonk_table.view.sounds import Sound, sound_of
from zonk_table.view.table import StatusCode, View

STORAGE_RETRY_S = 3.0
# An offer may be a cup's throw, so its player gets this long to count it even if the turn timer runs out.
OFFER_GRACE_S = 5.0
# A replay begins at a lull. If none comes for LONGEST_WITHOUT_LULL_S, any moment must do.
LULL_EVERY_S, LONGEST_WITHOUT_LULL_S = 1.0, 30.0


@dataclass(frozen=True, slots=True)
class Options:
    """A game started from the buttons has the `chosen_rules`, or else a rematch its old ones and a new game `rules`.

    With `dice_cup`, every offer is counted.
    """

    rules: Rules = PRESETS["zonk"]
    seat_buttons: bool = True
    dice_cup: bool = False
    chosen_rules: Callable[[], Rules | None] = lambda: None


class Table:
    """Every input goes through `take`. All that is public comes out as `view`, which is replaced at every change.

    The other methods that change something only stamp an input with the time and take it. To `resume` from a lull,
    the store must hold the game as it was then.
    """

    def __init__(
        self,
        store: Store,
        clock: Callable[[], float] = monotonic,
        *,
        referee: Referee | None = None,
        options: Options | None = None,
        listeners: Sequence[Listener] = (),
        resume: Lull | None = None,
    ) -> None:
        options = options or Options()
        self.now, self.store, self._dice_cup = clock, store, options.dice_cup
        lull = resume or Lull(clock(), store.version, {Fault.RESTORED: store.notice} if store.notice else {})
        self._lock = Condition()
        self._time = i.InputTime(lull.t)
        self._session = GameSession(store, self._time, lull.version, lull.timer)
        self._tray = TrayState(referee or Referee(), self._time)
        self._gestures = Gestures()
        self._presses = Presses(options.rules, options.chosen_rules, lull.presses, seat_buttons=options.seat_buttons)
        self._feedback = Feedback(self._time, lull.faults)
        self._outbox = Outbox(listeners)
        self._waiting: list[Move] = []
        self._offer_version = 0  # the first version that showed the newest offer
        self._retry_disk_at = self._camera_failed_at = lull.t
        self.view = self._new_view()
        self._tell_lull()

    # What others call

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

    def edit_history(self, edit: Callable[[int], object]) -> None:
        """Runs `edit`, which changes the stored games and is given the version that will show that."""
        with self._changing():
            edit(self._session.version + 1)
            self._route(i.HistoryEdited(self._time.t))

    def take(self, given: i.Input, reply: Future[View] | None = None) -> None:
        """`reply` is for a Request, and may be given its answer during a later input."""
        with self._changing():
            self._route(given, reply)

    def wait(self, seen: View, timeout_s: float) -> View:
        """The view, as soon as it is another than `seen`."""
        with self._lock:
            self._lock.wait_for(lambda: self.view is not seen, timeout_s)
            return self.view

    @property
    def baseline(self) -> int:
        """Rises whenever the watcher must be reset, so that the dice that lie there are not taken for a throw."""
        return self._tray.baseline

    @property
    def has_unfinished_move(self) -> bool:
        """Whether a press or request still waits, for the dice or for a seat button."""
        return bool(self._waiting or self._presses.naming)

    def pad_of(self, player: int) -> int:
        """A secret, for the phone in that player's seat alone."""
        state = self._session.state
        return state.turn.pad if state and state.turn.player == player else 0

    def picture(self, picture_id: int) -> bytes | None:
        game = self.view.game
        return self._session.picture(picture_id) if game and picture_id in game.pictures else None

    # From an input to a move

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Holds the lock for the block. What may be slow comes after it: the pictures, and then the listeners."""
        try:
            with self._lock:
                try:
                    yield
                    self._open_gate()
                finally:
                    self._publish()
        finally:
            self._outbox.deliver()

    def _route(self, given: i.Input, reply: Future[View] | None = None) -> None:
        self._time.t = max(self._time.t, given.t)  # an input is stamped before it queues for the lock
        self._outbox.tell(lambda listener: listener.took(given))
        match given:
            case i.Edge(t, button, down):
                self._gestured(self._gestures.edge(button, down, t))
            case i.Request():
                reply = reply or Future()
                with self._answering(reply=reply):
                    self._requested(given, reply)
            case i.Observed(_, observation, baseline) if baseline == self.baseline:
                self._observed(observation)
            case i.Tick(t):
                self._ticked(t)
            case i.SeatChanged(_, player) if self.pad_of(player):
                with suppress(ZonkError):
                    self._play([a.Pad(0)], Source.PHONE)
            case i.ActivityChanged(_, activity):
                self._tray.activity = activity
            case i.CameraSpeed():
                self._feedback.speed = given
            case i.CameraChanged():
                self._tray.new_baseline()
            case i.FaultChanged(_, fault, text):
                if fault is Fault.CAMERA and fault not in self._feedback.faults:
                    self._camera_failed_at = self._time.t
                self._feedback.set_fault(fault, text)
            case i.HistoryEdited():
                self._session.reload()

    def _gestured(self, gestures: list[Gesture]) -> None:
        for gesture in gestures:
            if gesture.touch is Touch.STUCK:
                self._route(i.FaultChanged(self._time.t, Fault.BUTTON, stuck_text(self._gestures.stuck)))
            prompts = self._presses.prompts
            with self._answering(gesture.button):
                self._pressed(self._presses.take(gesture, self._session.state, self._time.t))
            if any(self._presses.prompts) and self._presses.prompts != prompts:
                self._feedback.sound(Sound.PROMPT)

    def _pressed(self, wishes: list[tuple[Button, Wish]]) -> None:
        for button, wish in wishes:
            with self._answering(button):
                match wish:
                    case Command.PAIR:
                        self._outbox.tell(lambda listener: listener.pairing_approved())
                    case Command.SHUT_DOWN:
                        self._outbox.tell(lambda listener: listener.shutdown_asked())
                    case Command.ALREADY_BANKED:
                        self._feedback.remark(StatusCode.ALREADY_BANKED, "Already banked")
                    case a.Undo() if pressed := [move for move in self._waiting if move.button not in (None, button)]:
                        self._waiting = [move for move in self._waiting if move not in pressed]
                    case a.Start():
                        self._start(wish, Source.BUTTON)
                    case _:
                        self._enter_gate(wish, Source.BUTTON, button)

    def _requested(self, request: i.Request, reply: Future[View]) -> None:
        action, phone, last = request.action, request.phone, self._session.state
        if not isinstance(action, a.Start):
            self._session.require_game()
        if (version := request.version) is not None:
            other_offer = isinstance(action, a.Count) and version < self._offer_version
            if other_offer or self._session.has_moved_on(version):
                raise RefusedError("The game has moved on since you saw it.", "stale")
        if phone and last and isinstance(action, a.Start | a.Close) and phone.may_be(last.winner):
            protect_challenge_time(last)
        if isinstance(action, a.Undo):
            action = a.Undo(by_script=phone is None)
        if phone and isinstance(action, a.Pad):
            if phone.player is None:
                raise RefusedError("Only a phone that has claimed a seat can move the tally.", "not_your_turn")
            action = a.Pad(action.points, phone.player)
        if isinstance(action, a.Start):
            lobby = self._presses.memory.lobby
            self._start(replace(action, seats=seats_for(action.names, last, lobby)), Source.PHONE)
            reply.set_result(self.view)
        else:
            self._enter_gate(action, Source.PHONE, reply=reply, photo=request.photo)

    def _observed(self, observation: Observation) -> None:
        if (state := self._session.state) and follows_tray(state):
            ruling = self._tray.judge(observation, state)
            # This throw would end the chance to challenge the last bank, and CHEAT was pressed before it.
            if ruling.findings and (state.banked or state.passed) and self._presses.naming is Button.CHEAT:
                self._pressed(self._presses.stop_naming())
            self._follow_ruling(ruling)

    def _ticked(self, t: float) -> None:
        self._gestured(self._gestures.tick(t))
        self._pressed(self._presses.tick(t))
        if Fault.STORAGE in self._feedback.faults and t >= self._retry_disk_at:
            self._retry_disk_at = t + STORAGE_RETRY_S
            with suppress(StorageError):
                self._session.try_disk()
                self._feedback.set_fault(Fault.STORAGE, None)
        # A press that waits for its seat button came in time.
        if (timer := self._expired_timer()) and not self._presses.naming:
            self._enter_gate(timer, Source.TIMER)
        if t - self._lull_at >= (LONGEST_WITHOUT_LULL_S if self._is_busy() else LULL_EVERY_S):
            self._publish()
            self._tell_lull()

    def _expired_timer(self) -> Timer | None:
        timer, now = self._session.timer, self._time.t
        in_grace = self._tray.offer and now < self._tray.offered_at + OFFER_GRACE_S
        disk_works = Fault.STORAGE not in self._feedback.faults
        return timer if timer and now >= timer.deadline and disk_works and not in_grace else None

    # The gate

    def _enter_gate(
        self,
        what: a.Action | Call | Timer,
        source: Source,
        button: Button | None = None,
        reply: Future[View] | None = None,
        photo: i.Photo | None = None,
    ) -> None:
        """A button that is pressed again while it waits, or a timer that is still up, is the same move."""
        move = Move(what, source, button, reply, photo, self._state, self._session.version, self.baseline, self._time.t)
        if not must_wait(what, self._state):
            with self._answering(button, reply):
                self._carry_out(move)
        elif reply or (source, button) not in [(other.source, other.button) for other in self._waiting]:
            self._waiting.append(move)

    def _open_gate(self) -> None:
        """Lets through, in order, every move that need wait no longer."""
        while self._waiting:
            first, blind = self._waiting[0], Fault.CAMERA in self._feedback.faults
            # A camera at fault says no more of the throw, so the wait runs from the fault, and cannot come again.
            since = min(first.t, self._camera_failed_at) if blind else first.t
            blocked = follows_tray(self._state) and self._tray.throw_under_way
            lost = first.baseline != self.baseline
            if blocked and not lost and self._time.t - since < LONGEST_WAIT_S:
                return
            del self._waiting[0]
            with self._answering(first.button, first.reply):
                rolls_on = blocked and not lost and not self._stop_waiting() and self._tray.activity is Activity.ROLLING
                if not (lost or (rolls_on and not blind)):
                    self._carry_out(first)
                elif first.source is Source.TIMER:
                    continue  # a timer that is still up comes again by itself
                elif lost:
                    # The throw that this waited for can no longer be counted, so going on would dodge it.
                    raise RefusedError("The game has moved on since you saw it.", "stale")
                else:
                    raise RefusedError("The dice are still moving.", "dice_moving")

    def _stop_waiting(self) -> bool:
        """Has the referee rule on a throw that is still under way, or ask about it. False if it has nothing to say."""
        self._follow_ruling(ruling := self._tray.stop_waiting(self._state))
        return bool(ruling.findings)

    # From a move or a ruling to a step

    @property
    def _state(self) -> State:
        return self._session.require_game().state

    def _carry_out(self, move: Move) -> None:
        if isinstance(what := move.what, Timer):
            if what == self._expired_timer():
                self._play(time_is_up(self._state), Source.TIMER)
            return
        if isinstance(what, Call):
            what = self._presses.action_for(what, self._state, offer=bool(self._tray.offer))
        action = as_meant(what, move.seen, self._state, played_on=self._session.has_moved_on(move.version))
        if isinstance(action, a.Count):
            self._count(move.source)
        elif action:
            self._play([action], move.source, move.photo)
            self._count_cup()
        if move.reply:
            move.reply.set_result(self.view)

    def _follow_ruling(self, ruling: Ruling) -> None:
        self._outbox.tell(lambda listener: listener.ruled(ruling))
        version = self._session.version
        with self._answering():
            self._play_findings(ruling, Source.CAMERA)
            self._count_cup()
        if seen := self._tray.passed_over(game_changed=self._session.version != version or bool(self._tray.offer)):
            self._feedback.remark(StatusCode.NO_THROW, "No throw seen")
            self._outbox.tell(lambda listener: listener.passed_over(seen))

    def _count(self, source: Source) -> None:
        """Takes the dice as they lie for the throw."""
        require_play(self._state, roll_off=True)
        if self._tray.offer and would_bank(self._tray.offer, self._state):
            raise RefusedError("Bank first; then these dice can be counted for the next player.", "bank_first")
        self._play_findings(self._tray.count(self._state), source)

    def _count_cup(self) -> None:
        if self._dice_cup and self._tray.offer and not would_bank(self._tray.offer, self._state):
            with self._answering():  # a refusal here is no refusal of the move before it
                self._count(Source.CAMERA)

    def _play_findings(self, ruling: Ruling, source: Source) -> None:
        """Each throw is one step, with the dice that were set aside before it."""
        photo = self._tray.photo(ruling) if ruling.findings else None
        seen: list[a.Action] = []
        for finding in ruling.findings:
            seen.append(a.Seen(finding))
            if isinstance(finding, SetAside) and finding is not ruling.findings[-1]:
                continue
            try:
                self._play(seen, source, photo)
            except RefusedError:
                if len(seen) == 1:
                    raise
                self._play(seen[-1:], source, photo)  # a hold that the rules refuse must not cost the throw after it
            seen = []

    def _start(self, game: a.Start, source: Source) -> None:
        with self._showing_disk_failure():
            step = self._session.start(game, source, shows_unsaved=bool(self._feedback.faults))
        self._feedback.set_fault(Fault.RESTORED, None)
        self._tray.new_baseline()
        self._show_step(step)

    def _play(self, actions: Sequence[a.Action], source: Source, photo: i.Photo | None = None) -> None:
        followed_tray, unsaved = follows_tray(self._state), bool(self._feedback.faults or self._tray.offer)
        with self._showing_disk_failure():
            step = self._session.play(actions, source, photo, shows_unsaved=unsaved)
        if photo:
            self._outbox.add(self._session.save_photos)
        if step and not step.hidden:
            # After any of these, the game no longer follows from the dice that the camera has seen.
            by_hand = any(isinstance(action, a.Roll | a.Correct | a.Undo) for action in actions)
            taken_back = any(isinstance(event, e.ThrowTakenBack) for event in step.events)
            if by_hand or taken_back or followed_tray != follows_tray(self._state):
                self._tray.new_baseline()
            self._show_step(step)

    @contextmanager
    def _showing_disk_failure(self) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            self._feedback.set_fault(Fault.STORAGE, str(error))
            # The referee may have passed on a throw that the game now lacks. It can still be counted as it lies.
            self._tray.new_baseline()
            raise

    # From a step or a refusal to the view and the listeners

    def _show_step(self, step: Step) -> None:
        self._tray.follow(self._state)
        self._presses.follow(step, self._time.t)
        self._feedback.note_step(sound_of(game) if (game := self._session.shown) else None)
        view = self._publish()
        self._outbox.tell(lambda listener: listener.stepped(step, view))

    @contextmanager
    def _answering(self, button: Button | None = None, reply: Future[View] | None = None) -> Iterator[None]:
        """Gives a refusal inside the block to whoever asked. A request hears of any other error too."""
        try:
            yield
        except Exception as error:
            if reply:
                self._publish()  # a failed disk is on show before its sender hears of it
                reply.set_exception(error)
            elif isinstance(refusal := error, ZonkError):
                if button:
                    self._feedback.refuse(button, refusal)
                self._outbox.tell(lambda listener: listener.refused(refusal, button))
            else:
                raise

    def _publish(self) -> View:
        old, new = self.view, self._new_view()
        if new == old:
            return old
        # Faults and the offer are part of the game that scripts follow by its version.
        if new.version == old.version and (new.faults, new.offer) != (old.faults, old.offer):
            self._session.raise_version()
            new = replace(new, version=self._session.version)
        self.view = new
        self._lock.notify_all()
        if (offer := new.offer) and offer != old.offer:
            self._offer_version = new.version
            self._outbox.tell(lambda listener: listener.offered(offer))
        return new

    def _new_view(self) -> View:
        session, tray, presses, feedback = self._session, self._tray, self._presses, self._feedback
        held = bool(presses.on_release)
        return View(
            version=session.version,
            game=session.shown,
            timer=session.timer,
            marks=session.marks,
            offer=tray.offer,
            lobby=tuple(sorted(presses.memory.lobby)),
            naming=presses.naming,
            ending=presses.held is Button.BANK,
            switching_off=presses.held is Button.ZONK,
            stuck=tuple(sorted(self._gestures.stuck)),
            faults=feedback.faults,
            status=feedback.status(tray.activity, tray.offer, waiting=bool(self._waiting), held=held),
            refusal=feedback.refusal,
            cue=feedback.cue,
        )

    def _is_busy(self) -> bool:
        tray, state = self._tray, self._session.state
        pressing = self._gestures.down_since or any(self._presses.prompts) or self._waiting
        throwing = tray.activity is not Activity.STILL or tray.throw_under_way or tray.offer or (state and state.doubt)
        return bool(pressing or throwing)

    def _tell_lull(self) -> None:
        view, steps, self._lull_at = self.view, self.store.latest_steps, self._time.t
        lull = Lull(self._time.t, view.version, dict(view.faults), view.timer, self._presses.memory)
        self._outbox.tell(lambda listener: listener.lulled(lull, steps))
