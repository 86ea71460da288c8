"""libcamera can end the whole process. A camera that does so at every start is left off, so that play can go on."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from firmware.cameras.camera import CameraError
from zonk_table.view.faults import CameraFault

MOST_CRASHES = 2


class CrashCount:
    """A file in the `data` folder counts the starts in a row that the process has not outlived.

    A run that leaves the camera off removes the file, so the next run tries again.
    """

    def __init__(self, data: Path | None) -> None:
        self._file = data and data / "camera-starts"
        self._crashes = 0
        with suppress(OSError, ValueError):
            self._crashes = int(self._file.read_text()) if self._file else 0

    @contextmanager
    def counting(self) -> Iterator[None]:
        """For as long as the camera is open."""
        try:
            if self._crashes >= MOST_CRASHES:
                raise CameraError(CameraFault.CRASHES)
            if self._file:
                with suppress(OSError):  # a full disk is no reason to do without the camera
                    self._file.write_text(str(self._crashes + 1))
            yield
        finally:
            self.forget()

    def forget(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.unlink()
