"""Lets a webcam's focus, exposure and colour settle, then locks those that it allows to be locked.

Many webcams do not report the value that their automatic mode has reached, and jump to another one when it is
switched off. So the picture is compared before and after, and a lock that spoiled it is undone.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import cv2

from firmware.cameras.light import LightMeter
from vision.frame import Image

SETTLE_S = 3.0
CONTROL_DELAY_S = 0.7  # a new control takes several frames to show, and a lens takes time to move
MOST_LIGHT_RATIO = 1.2
MOST_TINT_RATIO = 1.1
LEAST_SHARPNESS_RATIO = 0.7


@dataclass(frozen=True, slots=True)
class _Control:
    """OpenCV's properties for an automatic mode and for the value that it steers, and the mode's two states."""

    mode: int
    value: int
    automatic: int = 1
    manual: int = 0


FOCUS = _Control(cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS)
COLOUR = _Control(cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_WB_TEMPERATURE)
# Video4Linux calls automatic exposure 3 (aperture priority), and manual 1.
EXPOSURE = _Control(cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE, *((3, 1) if sys.platform == "linux" else (1, 0)))
ALL = (FOCUS, EXPOSURE, COLOUR)


class UsbLock:
    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        # What is still to be done with a picture, each so many seconds after the step before.
        self._steps: list[tuple[float, Callable[[Image], None]]] = []
        self._since: float | None = None
        self._sharpness = self._tint = 0.0
        self.release()

    @property
    def settled(self) -> bool:
        return not self._steps

    def release(self, controls: tuple[_Control, ...] = ALL) -> None:
        self._released = [control for control in controls if self._capture.set(control.mode, control.automatic)]
        self._light = LightMeter()
        self._steps, self._since = [(SETTLE_S, self._lock), (CONTROL_DELAY_S, self._undo_what_spoiled)], None

    def see(self, t: float, picture: Image) -> None:
        if self._since is None:
            self._since = t
        if self._steps:
            wait_s, step = self._steps[0]
            if t - self._since >= wait_s:
                step(picture)
                self._steps, self._since = self._steps[1:], t
        elif self._light.has_changed(t, picture[..., 1]):
            self.release((EXPOSURE, COLOUR))

    def _lock(self, picture: Image) -> None:
        self._light.ratio(picture[..., 1])
        self._sharpness, self._tint = _sharpness(picture), _tint(picture)
        for control in self._released:
            reached = self._capture.get(control.value)
            if self._capture.set(control.mode, control.manual):
                self._capture.set(control.value, reached)

    def _undo_what_spoiled(self, picture: Image) -> None:
        kept = {
            FOCUS: _sharpness(picture) >= LEAST_SHARPNESS_RATIO * self._sharpness,
            EXPOSURE: 1 / MOST_LIGHT_RATIO < self._light.ratio(picture[..., 1]) < MOST_LIGHT_RATIO,
            COLOUR: 1 / MOST_TINT_RATIO < _tint(picture) / self._tint < MOST_TINT_RATIO,
        }
        if spoiled := [control for control in self._released if not kept[control]]:
            for control in spoiled:
                self._capture.set(control.mode, control.automatic)
            self._steps.append((SETTLE_S, lambda _: None))  # time for those to settle again
        self._light = LightMeter()


def _sharpness(picture: Image) -> float:
    """The strength of fine detail over the picture's contrast, so that a change of exposure does not count."""
    grey = cv2.GaussianBlur(cv2.extractChannel(picture, 1), (3, 3), 0)
    return float(cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1].item() / (cv2.meanStdDev(grey)[1].item() + 1))


def _tint(picture: Image) -> float:
    blue, _, red, _ = cv2.mean(picture)
    return (red + 1) / (blue + 1)
