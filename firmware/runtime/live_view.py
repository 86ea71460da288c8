"""What the camera sees now, and how the table reads it, for aiming and focusing from a phone.

It shows only the present, as the eyes of anyone at the table do. It reads no dice of its own, and does its work on
the thread of the phone that asks.
"""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from firmware.cameras.source import frame_rate
from firmware.runtime.tray import PREVIEW_PX, Tray
from vision.calibration.tray import Calibration, Polygon
from vision.frame import Frame, Image
from zonk_table.referee.observation import Observation, Zone
from zonk_table.table.inputs import CameraChanged, Input, Observed
from zonk_table.table.listener import Listener
from zonk_table.view.table import StatusCode, View

# Every phone gets the same answer for this long, so that many phones cost no more than one.
ANSWER_LASTS_S = 0.3
FRAMES_TIMED = 30
# With no frame for this long, the camera has no frame rate.
STALLED_S = 2.0
JPEG_QUALITY = 75
# A die's edges cross about this share of the picture's rows.
SHARPEST_ROWS = 0.03
# In grey levels. Without a least contrast, the noise of a blank picture would pass for sharp edges.
LEAST_CONTRAST = 64

_MOVING = (StatusCode.HAND, StatusCode.ROLLING, StatusCode.WAITING)


@dataclass(frozen=True, slots=True)
class LiveDie:
    x: float
    y: float
    value: int
    sure: bool
    zone: Zone


@dataclass(frozen=True, slots=True)
class Seen:
    """Places are in the full picture's pixels. The dice are `hidden` while they or a hand move."""

    image_size: tuple[int, int]
    die_px: float | None
    tray: Polygon | None
    hold: Polygon | None
    dice: tuple[LiveDie, ...]
    hidden: bool
    fps: float | None
    sharpness: float


class LiveView(Listener):
    def __init__(self, tray: Tray, view: Callable[[], View], clock: Callable[[], float]) -> None:
        self._tray, self._view, self._clock = tray, view, clock
        self._observation: Observation | None = None
        self._frame_times: deque[float] = deque(maxlen=FRAMES_TIMED)
        self._working = threading.Lock()
        self._answered_at = self._shown_at = clock()
        self._sharpness: float | None = None
        self._pictures: dict[tuple[int, float, float], bytes] = {}

    def show(self, frame: Frame) -> None:
        if (now := self._clock()) - self._shown_at > STALLED_S:
            self._frame_times.clear()
        self._shown_at = now
        self._frame_times.append(frame.t)

    def took(self, given: Input) -> None:
        if isinstance(given, Observed):
            self._observation = given.observation
        elif isinstance(given, CameraChanged):
            self._observation = None

    def seen(self) -> Seen | None:
        if not (frame := self._tray.frame):
            return None
        calibration = self._tray.current
        with self._working:
            self._forget_old_answers()
            if (sharp := self._sharpness) is None:
                sharp = self._sharpness = sharpness(_tray_part(frame.full(), calibration))
        # A value that was read before a hand came, drawn on the die as it lies now, would show that it was turned.
        status, observation = self._view().status, self._observation
        moving = status is not None and status.code in _MOVING
        dice = [die for die in observation.dice if not die.hidden] if observation and not moving else []
        return Seen(
            image_size=frame.size,
            die_px=calibration.die_px if calibration else observation.die_px if observation else None,
            tray=calibration.tray if calibration else None,
            hold=calibration.hold if calibration else None,
            dice=tuple(LiveDie(float(die.x), float(die.y), die.value, die.sure, die.zone) for die in dice),
            hidden=moving,
            fps=frame_rate(self._frame_times.copy()) if self._clock() - self._shown_at <= STALLED_S else None,
            sharpness=round(sharp, 1),
        )

    def picture(self, zoom: int, x: float, y: float) -> bytes | None:
        """One `zoom`th of the picture's width and height, with its top left corner at the shares `x, y` of them."""
        if not (frame := self._tray.frame):
            return None
        with self._working:
            self._forget_old_answers()
            if (zoom, x, y) not in self._pictures:
                self._pictures[zoom, x, y] = _zoomed(frame.full(), zoom, x, y)
            return self._pictures[zoom, x, y]

    def _forget_old_answers(self) -> None:
        if (now := self._clock()) - self._answered_at >= ANSWER_LASTS_S:
            self._answered_at, self._sharpness, self._pictures = now, None, {}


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


def _zoomed(picture: Image, zoom: int, x: float, y: float) -> bytes:
    height, width = picture.shape[:2]
    rows, columns = max(1, height // zoom), max(1, width // zoom)
    top, left = min(round(y * height), height - rows), min(round(x * width), width - columns)
    part = picture[top : top + rows, left : left + columns]
    if (scale := PREVIEW_PX / max(rows, columns)) < 1:
        part = cv2.resize(part, None, fx=scale, fy=scale)
    return cv2.imencode(".jpg", part, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes()
