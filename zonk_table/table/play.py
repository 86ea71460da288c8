"""Changes the game by an action or by the referee's ruling, and keeps the tray, buttons and sounds in step with it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from zonk_table.base.errors import RefusedError, StorageError
from zonk_table.buttons.presses import Presses
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game.log import Source, Step
from zonk_table.game.state import State
from zonk_table.game.turns import require_play
from zonk_table.referee.ruling import Ruling
from zonk_table.table.announcer import Announcer
from zonk_table.table.feedback import Feedback
from zonk_table.table.inputs import InputTime, Photo
from zonk_table.table.session import GameSession
from zonk_table.table.timers import Timer
from zonk_table.table.tray_state import TrayState, follows_tray
from zonk_table.view.faults import Fault
from zonk_table.view.sounds import sound_of

STORAGE_RETRY_S = 3.0
# An offer may be a cup's throw, so its player gets this long to count it even if the turn timer runs out.
OFFER_GRACE_S = 5.0


class Play:
    """With `dice_cup`, every offer is counted at once."""

    def __init__(
        self,
        session: GameSession,
        tray: TrayState,
        presses: Presses,
        feedback: Feedback,
        announcer: Announcer,
        time: InputTime,
        *,
        dice_cup: bool,
    ) -> None:
        self._session, self._tray, self._presses = session, tray, presses
        self._feedback, self._announcer, self._time = feedback, announcer, time
        self._dice_cup = dice_cup
        self._retry_at = time.t

    @property
    def state(self) -> State:
        return self._session.require_game().state

    @property
    def expired_timer(self) -> Timer | None:
        timer, now = self._session.timer, self._time.t
        in_grace = self._tray.offer and now < self._tray.offered_at + OFFER_GRACE_S
        disk_works = Fault.STORAGE not in self._feedback.faults
        return timer if timer and now >= timer.deadline and disk_works and not in_grace else None

    def start(self, game: a.Start, source: Source) -> None:
        with self._showing_disk_failure():
            step = self._session.start(game, source, passing=bool(self._feedback.faults))
        self._feedback.set_fault(Fault.RESTORED, None)
        self._follow(step, new_baseline=True)

    def act(self, actions: Sequence[a.Action], source: Source, photo: Photo | None = None) -> None:
        followed_tray = follows_tray(self.state)
        with self._showing_disk_failure():
            step = self._session.play(actions, source, photo, passing=bool(self._feedback.faults or self._tray.offer))
        if step and not step.hidden:
            # After any of these, the game no longer follows from the dice that the camera has seen.
            by_hand = any(isinstance(action, a.Roll | a.Correct | a.Undo) for action in actions)
            taken_back = any(isinstance(event, e.ThrowTakenBack) for event in step.events)
            self._follow(step, new_baseline=by_hand or taken_back or followed_tray != follows_tray(self.state))

    def count(self, source: Source) -> None:
        """Takes the dice as they lie for the throw."""
        require_play(self.state, roll_off=True)
        self._act_on(self._tray.count(self.state), source)

    def stop_waiting(self) -> bool:
        """Has the referee rule on a throw that is still under way, or ask about it. False if it has nothing to say."""
        self.follow_ruling(ruling := self._tray.stop_waiting(self.state))
        return bool(ruling.findings)

    def follow_ruling(self, ruling: Ruling) -> None:
        self._announcer.tell(lambda listener: listener.ruled(ruling))
        version = self._session.version
        with self._announcer.answering():
            self._act_on(ruling, Source.CAMERA)
            if self._dice_cup and self._tray.offer:
                self.count(Source.CAMERA)
        if seen := self._tray.passed_over(news=self._session.version != version or bool(self._tray.offer)):
            self._feedback.note_no_throw()
            self._announcer.tell(lambda listener: listener.passed_over(seen))

    def retry_storage(self) -> None:
        if Fault.STORAGE in self._feedback.faults and self._time.t >= self._retry_at:
            self._retry_at = self._time.t + STORAGE_RETRY_S
            with suppress(StorageError):
                self._session.try_disk()
                self._feedback.set_fault(Fault.STORAGE, None)

    def _act_on(self, ruling: Ruling, source: Source) -> None:
        if not (seen := [a.Seen(finding) for finding in ruling.findings]):
            return
        photo = self._tray.photo(ruling)
        # Dice set aside that the rules refuse must not cost the throw that follows them.
        for first in range(len(seen) - 1):
            with suppress(RefusedError):
                self.act(seen[first:], source, photo)
                return
        self.act(seen[-1:], source, photo)

    def _follow(self, step: Step, *, new_baseline: bool) -> None:
        if new_baseline:
            self._tray.new_baseline()
        self._tray.follow(self.state)
        self._presses.follow(step, self._time.t)
        self._feedback.set_fault(Fault.STORAGE, None)
        self._feedback.note_step()
        if self._session.shown and (sound := sound_of(self._session.shown)):
            self._feedback.sound(sound)
        self._announcer.publish()
        self._announcer.tell(lambda listener: listener.stepped(step, self._announcer.view))

    @contextmanager
    def _showing_disk_failure(self) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            self._feedback.set_fault(Fault.STORAGE, str(error))
            # The referee may have passed on a throw that the game now lacks. It can still be counted as it lies.
            self._tray.new_baseline()
            raise
