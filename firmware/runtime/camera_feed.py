"""Joins the watcher to the Table. A live camera, a replay, the demo and the benchmarks all go through here."""

import statistics
from itertools import pairwise

from firmware.cameras.source import LEAST_FPS
from vision.frame import Frame
from vision.watcher import Watcher
from zonk_table.referee.observation import Activity
from zonk_table.table.inputs import CameraSpeed
from zonk_table.table.table import Table
from zonk_table.view.faults import Fault

MOVED = "The tray or the camera has moved, so dice out of the tray are not called; calibrate again."
SPEED_WINDOW_S = 2.0


class CameraFeed:
    def __init__(self, table: Table, watcher: Watcher) -> None:
        self._table, self._watcher = table, watcher
        self._baseline = table.baseline
        self._moved = False
        self._frame_times: list[float] = []

    def see(self, frame: Frame) -> None:
        table, watcher = self._table, self._watcher
        if self._baseline != table.baseline:
            self._baseline = table.baseline
            watcher.reset()
        # The observation goes first, or a move that waits for the dice to rest would pass before they are counted.
        if observation := watcher.see(frame):
            table.see(observation, self._baseline)
        table.activity(watcher.activity)
        if watcher.needs_calibration != self._moved:
            self._moved = watcher.needs_calibration
            table.fault(Fault.CALIBRATION, MOVED if self._moved else None)
        self._measure_speed(frame.t)

    def finish(self) -> None:
        """The footage has ended."""
        if observation := self._watcher.finish():
            self._table.see(observation, self._baseline)
        self._table.activity(Activity.STILL)

    def _measure_speed(self, t: float) -> None:
        times = self._frame_times
        times.append(t)
        if len(times) > 3 and abs(t - times[0]) >= SPEED_WINDOW_S:
            # The median passes over the frames that are dropped during a read.
            interval_s = statistics.median(later - earlier for earlier, later in pairwise(times))
            fps = max(1, round(1 / interval_s + 0.01)) if interval_s > 0 else LEAST_FPS
            self._table.take(CameraSpeed(self._table.now(), fps if fps < LEAST_FPS else None))
            self._frame_times = [t]
