"""Takes frames through the check of soundness and then the watcher, and tells the Table what they find."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import pairwise

from firmware.cameras.camera import LEAST_FPS
from firmware.runtime.capture import CameraFailed, Captured, FootageEnded
from firmware.runtime.viewfinder import Viewfinder
from vision.frame import Frame, PictureGone
from vision.reader.reading import Read
from vision.soundness import Soundness
from vision.watcher import Watcher
from zonk_table.base.errors import MalformedError
from zonk_table.referee.observation import Activity, Observation
from zonk_table.table.inputs import CameraChanged, CameraSpeed
from zonk_table.table.table import Table
from zonk_table.view.faults import Fault

MOVED = "The tray or the camera has moved, so dice out of the tray are not called; calibrate again."
READER_FAILED = "Reading the dice failed; type the throw, and save a report if it happens again."
SPEED_WINDOW_S, FRAMES_TIMED = 2.0, 20
BUSY_SHARE = 0.95  # a watcher that works for this share of the time is not keeping up


class Watching:
    """For one thread at a time. Without `soundness`, every frame is taken to be sound."""

    def __init__(self, table: Table, watcher: Watcher, soundness: Soundness | None = None) -> None:
        self._table, self._watcher, self._soundness = table, watcher, soundness
        self._baseline, self._views = table.baseline, 0
        self._moved = False
        self._observation: Observation | None = None
        self._frame_times: deque[float] = deque(maxlen=FRAMES_TIMED)
        self._busy_s, self._busy_since = 0.0, math.inf

    def see(self, frame: Frame) -> None:
        table, soundness, began = self._table, self._soundness, self._table.now()
        frames = soundness.check(frame) if soundness else [frame]
        if soundness and soundness.views != self._views:
            self._views = soundness.views
            self._watcher.forget()
            table.take(CameraChanged(table.now()))
        for sound in frames:
            self._watch(sound)
        if soundness and frames and self._moved:
            soundness.stop_turning()
        if soundness and (frames or soundness.fault):  # a fault stays on show until a frame has been watched
            self._table.fault(Fault.CAMERA, soundness.fault)
        self._measure_speed(frame.t, table.now() - began)

    def finish(self) -> None:
        """The footage has ended."""
        for sound in self._soundness.finish() if self._soundness else ():
            self._watch(sound)
        self._report(self._watcher.finish)
        self._table.activity(Activity.STILL)

    def _watch(self, frame: Frame) -> None:
        table, watcher = self._table, self._watcher
        if self._baseline != table.baseline:
            self._baseline = table.baseline
            watcher.reset()
        # The observation goes first, or a move that waits for the dice to rest would pass before they are counted.
        self._report(lambda: watcher.see(frame))
        table.activity(watcher.activity)
        if watcher.needs_calibration != self._moved:
            self._moved = watcher.needs_calibration
            table.fault(Fault.CALIBRATION, MOVED if self._moved else None)

    def _report(self, look: Callable[[], Observation | None]) -> None:
        with suppress(PictureGone):  # the look is still due at the next frame
            if observation := look():
                self._observation = observation
                self._table.see(observation, self._baseline)

    @property
    def _frame_rate(self) -> float | None:
        """From the median, which passes over the stalls of a stream."""
        intervals = [later - earlier for earlier, later in pairwise(self._frame_times) if later > earlier]
        return 1 / statistics.median(intervals) if len(intervals) > 2 else None

    def _measure_speed(self, t: float, busy_s: float) -> None:
        self._frame_times.append(t)
        self._busy_s, self._busy_since = self._busy_s + busy_s, min(self._busy_since, t)
        if t - self._busy_since >= SPEED_WINDOW_S:
            fps = max(1, round((self._frame_rate or LEAST_FPS) + 0.01))
            behind = self._busy_s > BUSY_SHARE * (t - self._busy_since)
            self._table.take(CameraSpeed(self._table.now(), fps if fps < LEAST_FPS else None, behind))
            self._busy_s, self._busy_since = 0.0, t


class LiveWatching(Watching):
    """For a running table: it follows the newest calibration, and turns any failure into a fault on show.

    `record` is shown every frame, sound or not, and must be quick. `log_error` is given what failed, and the error.
    """

    _soundness: Soundness

    def __init__(
        self,
        table: Table,
        viewfinder: Viewfinder,
        read: Read,
        *,
        can_freeze: bool,
        record: Callable[[Frame], None],
        log_error: Callable[[str, Exception], None],
    ) -> None:
        saved = self._saved = viewfinder.saved
        super().__init__(table, Watcher(read=read), Soundness(saved, live=can_freeze))
        self._viewfinder, self._read, self._record, self._log_error = viewfinder, read, record, log_error
        self._watched_size: tuple[int, int] | None = None

    def follow(self, captured: Iterable[Captured]) -> None:
        for item in captured:
            self.see(item)

    def see(self, item: Captured) -> None:
        viewfinder = self._viewfinder
        try:
            match item:
                case CameraFailed(cause):
                    viewfinder.show(None)
                    self._table.fault(Fault.CAMERA, cause)
                case FootageEnded():
                    self.finish()
                    self._start_again()
                case frame:
                    if viewfinder.saved is not self._saved:
                        self._start_again()
                    super().see(frame)
                    viewfinder.show(latest := self._soundness.latest or frame)
                    self._record(latest)
        except Exception as error:
            self._log_error("Reading the dice failed", error)
            viewfinder.show(self._soundness.latest)
            self._watched_size = None
            self._table.fault(Fault.CAMERA, READER_FAILED)
        viewfinder.observation, viewfinder.frame_rate = self._observation, self._frame_rate
        viewfinder.moving = self._watcher.activity is not Activity.STILL

    def _start_again(self) -> None:
        self._saved, self._watched_size = self._viewfinder.saved, None
        self._soundness.start_again(self._saved)

    def _watch(self, frame: Frame) -> None:
        if frame.size != self._watched_size:
            try:
                calibration, fault = self._saved and self._saved.fitted(frame.size), self._viewfinder.damage
            except MalformedError as error:
                calibration, fault = None, str(error)
            self._watcher, self._watched_size = Watcher(calibration, read=self._read), frame.size
            self._observation, self._moved = None, False
            self._table.take(CameraChanged(self._table.now()))
            self._table.fault(Fault.CALIBRATION, fault)
        super()._watch(frame)
