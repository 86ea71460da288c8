"""Joins the watcher to the Table."""

from vision.calibration.tray import Calibration
from vision.frame import Frame
from vision.watcher import Watcher
from zonk_table.table import Table

MOVED = "The tray or the camera has moved, so dice out of the tray are not called; calibrate again."


class CameraFeed:
    def __init__(self, table: Table, calibration: Calibration | None) -> None:
        self.calibration = calibration
        self._table = table
        self._watcher = Watcher(calibration)
        self._baseline = table.baseline
        self._moved = False

    def see(self, frame: Frame) -> None:
        table, watcher = self._table, self._watcher
        if self._baseline != table.baseline:
            self._baseline = table.baseline
            watcher.reset()
        if sighting := watcher.see(frame):
            table.see(sighting, self._baseline)
        table.watching(watcher.busy)
        if watcher.needs_calibration != self._moved:
            self._moved = watcher.needs_calibration
            table.fault("calibration", MOVED if self._moved else None)

    def finish(self) -> None:
        """The footage has ended."""
        if sighting := self._watcher.finish():
            self._table.see(sighting, self._baseline)
        self._table.watching(busy=False)
