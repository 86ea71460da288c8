"""The watcher's thread: it follows the newest calibration, and turns any failure into a fault on show."""

from collections.abc import Callable, Iterable, Sequence

from firmware.runtime.camera_feed import CameraFeed
from firmware.runtime.capture import CameraFailed, Captured, FootageEnded
from firmware.runtime.tray import Tray
from vision.calibration.tray import Calibration
from vision.frame import Frame
from vision.reader.reading import Read
from vision.watcher import Watcher
from zonk_table.table.inputs import CameraChanged
from zonk_table.table.table import Table
from zonk_table.view.faults import Fault


class Watching:
    """For one thread at a time. `log_error` is given what failed, and the error.

    Each of the `onlookers` is shown every frame before the watcher is, and must be quick.
    """

    def __init__(
        self,
        table: Table,
        tray: Tray,
        read: Read,
        log_error: Callable[[str, Exception], None],
        onlookers: Sequence[Callable[[Frame], None]] = (),
    ) -> None:
        self._onlookers = onlookers
        self._table, self._tray, self._read, self._log_error = table, tray, read, log_error
        self._feed: CameraFeed | None = None
        self._calibration: Calibration | None = None
        self._calibration_fault: str | None = None

    def follow(self, captured: Iterable[Captured]) -> None:
        for item in captured:
            self.see(item)

    def see(self, item: Captured) -> None:
        try:
            match item:
                case CameraFailed(cause):
                    self._tray.show(None)
                    self._table.fault(Fault.CAMERA, cause)
                case FootageEnded():
                    if self._feed:
                        self._feed.finish()
                    self._feed = None
                case frame:
                    self._tray.show(frame)
                    for show in self._onlookers:
                        show(frame)
                    self._current_feed().see(frame)
                    self._table.fault(Fault.CAMERA, None)
        except Exception as error:
            self._log_error("Reading the dice failed", error)
            self._feed = None
            self._table.fault(Fault.CAMERA, f"Reading the dice failed ({type(error).__name__}); type the throw.")

    def _current_feed(self) -> CameraFeed:
        table, calibration, fault = self._table, self._tray.current, self._tray.fault
        if not self._feed or calibration is not self._calibration or fault != self._calibration_fault:
            self._calibration, self._calibration_fault = calibration, fault
            table.take(CameraChanged(table.now()))
            table.fault(Fault.CALIBRATION, fault)
            self._feed = CameraFeed(table, Watcher(calibration, read=self._read))
        return self._feed
