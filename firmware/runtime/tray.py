"""The newest picture of the tray and its calibration, shared by the main loop, the phones and `zonk calibrate`."""

import threading
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import cv2

from vision.calibration.tray import Calibration
from vision.frame import Frame, Image
from vision.reader.reading import Read, read_dice
from vision.recordings.corrections import typed_photo
from zonk_table.base.errors import MalformedError, RefusedError
from zonk_table.table.inputs import Photo

PREVIEW_PX = 960
# An older frame may show other dice than the ones that a player types.
FRESH_S = 2.0


class Tray:
    """`current` is the calibration, scaled to the frames shown; `fault` says why a saved one is not in use.

    A bad file is a fault and not an error, so that the table still starts and a phone can repair it.
    """

    def __init__(
        self, calibration_path: Path, *, refocus: Callable[[], object] = lambda: None, read: Read = read_dice
    ) -> None:
        self._path, self._refocus, self._read = calibration_path, refocus, read
        self._shown_at = 0.0
        self.frame: Frame | None = None
        self._size: tuple[int, int] | None = None
        self._changing = threading.Lock()
        self._reading = threading.Lock()  # one at a time, to save memory
        self._saved: Calibration | None = None
        self.fault: str | None = None
        try:
            if calibration_path.exists():
                self._saved = Calibration.load(calibration_path)
        except (MalformedError, OSError) as error:
            self.fault = str(error)
        self.current = self._saved

    def show(self, frame: Frame | None) -> None:
        """None says that the camera is down."""
        self.frame, self._shown_at = frame, time.monotonic()
        if frame and frame.size != self._size:
            with self._changing:
                self._size = frame.size
                if self._saved:
                    try:
                        self.current, self.fault = self._saved.fitted(frame.size), None
                    except MalformedError as error:
                        self.current, self.fault = None, str(error)

    def preview(self) -> bytes | None:
        if (frame := self.frame) is None:
            return None
        scale = min(1, PREVIEW_PX / max(frame.size))
        return _jpeg(cv2.resize(frame.full(), None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR), 75)

    def photo(self) -> bytes | None:
        return _jpeg(frame.full(), 95) if (frame := self.frame) else None

    def typed_photo(self) -> Photo | None:
        """The picture to keep with a typed throw, and what the reader makes of it."""
        if (frame := self.frame) is None or time.monotonic() - self._shown_at > FRESH_S:
            return None
        try:
            with self._reading:
                return typed_photo(frame.full(), self.current.die_px if self.current else None, self._read)
        except Exception:  # typing is the remedy for a reader that fails, so it must not depend on the reader
            return None

    def calibration(self) -> dict[str, Any] | None:
        return current.to_json() if (current := self.current) else None

    def propose(self) -> dict[str, Any]:
        from vision.calibration.survey import propose

        with self._reading:
            self._refocus()
            survey = propose(self._newest().full(), self.current)
        return {"calibration": survey.calibration.to_json(), "warnings": [asdict(each) for each in survey.warnings]}

    def save(self, data: object) -> dict[str, Any]:
        """The view is saved with the outline, so that a tray moved while the table was off is noticed."""
        from vision.calibration.survey import review

        calibration = Calibration.parse(data)
        with self._reading:
            frame = self._newest()
            survey = review(frame.full(), calibration)
        calibration = replace(survey.calibration, picture=_jpeg(frame.small, 80))
        with self._changing:
            calibration.save(self._path)
            self._saved, self.current, self.fault = calibration, calibration, None
        return {"calibration": calibration.to_json(), "warnings": [asdict(each) for each in survey.warnings]}

    def _newest(self) -> Frame:
        if (frame := self.frame) is None:
            raise RefusedError("The camera has no picture to calibrate with.", "no_picture")
        return frame


def _jpeg(picture: Image, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()
