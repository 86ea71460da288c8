"""What the camera sees now, for aiming, focusing and calibrating from a phone, and for `zonk calibrate`.

It shows only the present, as the eyes of anyone at the table do, and works on the thread of whoever asks.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from vision.calibration.survey import Survey, propose, review
from vision.calibration.tray import Calibration
from vision.frame import Frame, Image, PictureGone, to_jpeg
from vision.reader.reading import Read, read_dice
from zonk_table.base.errors import MalformedError, RefusedError
from zonk_table.referee.observation import Observation
from zonk_table.table.inputs import Photo

PREVIEW_PX, PREVIEW_QUALITY = 960, 75
# An older frame says nothing of the frame rate, and may show other dice than the ones that a player types.
FRESH_S = 2.0
PICTURE_TRIES, PICTURE_RETRY_S = 40, 0.025
# A die's edges cross about this share of the picture's rows.
SHARPEST_ROWS = 0.03
# In grey levels. Without a least contrast, the noise of a blank picture would pass for sharp edges.
LEAST_CONTRAST = 64


class Viewfinder:
    """`saved` is the calibration, and `damage` says why its file cannot be used.

    A bad file is no error, so that the table still starts and a phone can repair it. The watcher's thread calls
    `show`, and sets `observation`, `moving` and `frame_rate`.
    """

    def __init__(
        self,
        calibration_path: Path,
        *,
        refocus: Callable[[], object] | None = None,
        read: Read = read_dice,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._path, self._refocus, self._read, self._clock = calibration_path, refocus, read, clock
        self.observation: Observation | None = None
        self.moving = False
        self.frame_rate: float | None = None
        self._frame: Frame | None = None
        self._shown_at = clock()
        self._answering = threading.Lock()  # many phones that watch must not take more than one core
        self._reading = threading.Lock()  # one at a time, to save memory
        self.saved: Calibration | None = None
        self.damage: str | None = None
        try:
            if calibration_path.exists():
                self.saved = Calibration.load(calibration_path)
        except (MalformedError, OSError) as error:
            self.damage = str(error)

    def show(self, frame: Frame | None) -> None:
        """None says that the camera is down."""
        self._frame, self._shown_at = frame, self._clock()

    def newest(self) -> Frame | None:
        """The newest frame whose large picture can be had. While the watcher lags, that may take a few frames."""
        for _ in range(PICTURE_TRIES):
            with suppress(PictureGone):
                if frame := self._frame:
                    frame.full()
                return frame
            time.sleep(PICTURE_RETRY_S)
        return None

    @property
    def current(self) -> Calibration | None:
        """The calibration, scaled to the frames shown. None if it was made for another shape."""
        saved, frame = self.saved, self._frame
        with suppress(MalformedError):
            return saved.fitted(frame.size) if saved and frame else saved
        return None

    def seen(self) -> dict[str, Any] | None:
        """Places are in the full picture's pixels. The dice are `hidden` while they or a hand move."""
        if not (frame := self.newest()):
            return None
        calibration, observation, moving = self.current, self.observation, self.moving
        with self._answering:
            sharp = sharpness(_tray_part(frame.full(), calibration))
        # A value that was read before a hand came, drawn on the die as it lies now, would show that it was turned.
        dice = [die for die in observation.dice if not die.hidden] if observation and not moving else []
        return {
            "image_size": frame.size,
            "die_px": calibration.die_px if calibration else observation.die_px if observation else None,
            "tray": calibration.tray if calibration else None,
            "hold": calibration.hold if calibration else None,
            "dice": [
                {"x": float(die.x), "y": float(die.y), "value": die.value, "sure": die.sure, "zone": die.zone}
                for die in dice
            ],
            "hidden": moving,
            "fps": self.frame_rate if self._is_fresh() else None,
            "sharpness": round(sharp, 1),
        }

    def preview(self, zoom: int = 1, x: float = 0, y: float = 0) -> bytes | None:
        """The picture's width and height divided by `zoom`, from a top left corner at the shares `x, y` of them."""
        if not (frame := self.newest()):
            return None
        with self._answering:
            return to_jpeg(_zoomed(frame.full(), zoom, x, y), PREVIEW_QUALITY)

    def photo(self) -> bytes | None:
        return to_jpeg(frame.full()) if (frame := self.newest()) else None

    def typed_photo(self) -> Photo | None:
        """The picture to keep with a typed throw, and what the reader makes of it."""
        if not self._is_fresh() or not (frame := self.newest()):
            return None
        try:
            with self._reading:
                reading = self._read(frame.full(), current.die_px if (current := self.current) else None)
        except Exception:  # typing is the remedy for a reader that fails, so it must not depend on the reader
            return None
        dice = [[die.x, die.y, die.value] for die in reading.dice]
        known = {"die_px": reading.die_px, "sure": reading.sure, "dice": dice, "typed": True}
        return Photo(to_jpeg(frame.full(), 90), known)

    def calibration(self) -> dict[str, Any] | None:
        return current.to_json() if (current := self.current) else None

    def propose(self) -> dict[str, Any]:
        with self._reading:
            if self._refocus:
                self._refocus()
            return _survey_json(propose(self._frame_to_calibrate().full(), self.current))

    def save(self, data: object) -> dict[str, Any]:
        """The view is saved with the outline, so that a tray moved while the table was off is noticed."""
        calibration = Calibration.parse(data)
        with self._reading:
            frame = self._frame_to_calibrate()
            survey = review(frame.full(), calibration)
            calibration = replace(survey.calibration, picture=to_jpeg(frame.small, 80))
            calibration.save(self._path)
            self.damage, self.saved = None, calibration
        return _survey_json(survey)

    def _frame_to_calibrate(self) -> Frame:
        if not (frame := self.newest()):
            raise RefusedError("The camera has no picture to calibrate with.", "no_picture")
        return frame

    def _is_fresh(self) -> bool:
        return self._clock() - self._shown_at <= FRESH_S


def sharpness(picture: Image) -> float:
    """How many per cent of the picture's contrast its steepest edges cross in two pixels. Light does not change it."""
    grey = cv2.blur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (1, 3))
    if grey.shape[1] < 3:
        return 0.0
    darkest, brightest, *_ = cv2.minMaxLoc(grey)
    steepest = np.sort(cv2.absdiff(grey[:, 2:], grey[:, :-2]).max(axis=1))
    rows = max(1, round(SHARPEST_ROWS * len(steepest)))
    return 100 * float(steepest[-rows:].mean()) / max(brightest - darkest, LEAST_CONTRAST)


def _tray_part(picture: Image, calibration: Calibration | None) -> Image:
    """The table around the tray lies at another distance, and must not guide the focus."""
    if not calibration:
        return picture
    left, top, width, height = cv2.boundingRect(np.array(calibration.tray, np.float32))
    part = picture[max(0, top) : top + height, max(0, left) : left + width]
    return part if part.size else picture


def _zoomed(picture: Image, zoom: int, x: float, y: float) -> Image:
    height, width = picture.shape[:2]
    rows, columns = max(1, height // zoom), max(1, width // zoom)
    top, left = min(round(y * height), height - rows), min(round(x * width), width - columns)
    part = picture[top : top + rows, left : left + columns]
    if (scale := PREVIEW_PX / max(rows, columns)) < 1:
        part = cv2.resize(part, None, fx=scale, fy=scale)
    return part


def _survey_json(survey: Survey) -> dict[str, Any]:
    return {"calibration": survey.calibration.to_json(), "warnings": [asdict(each) for each in survey.warnings]}
