"""Notices that the room's light has changed, so that a locked exposure can be set again."""

import math

import cv2
import numpy as np

from vision.frame import Image

CHANGED_RATIO = 1.35
CHANGED_S = 3.0
MEASURE_EVERY_S = 0.25


class LightMeter:
    """Compares grey pictures with the first one that it was shown."""

    def __init__(self) -> None:
        self._first: Image | None = None
        self._unchanged_at = self._measured_at = -math.inf

    def ratio(self, grey: Image) -> float:
        """How many times brighter the light is. It is a median, since an arm covers less than half of the picture."""
        step = max(1, grey.shape[1] // 160)
        cells = cv2.resize(grey[::step, ::step], (16, 9), interpolation=cv2.INTER_AREA).astype(np.float32) + 1
        if self._first is None:
            self._first = cells
        return float(np.median(cells / self._first))

    def has_changed(self, t: float, grey: Image) -> bool:
        """True once the light has been clearly brighter or darker for longer than a passing shadow lasts."""
        if t - self._measured_at >= MEASURE_EVERY_S:
            self._measured_at = t
            if 1 / CHANGED_RATIO < self.ratio(grey) < CHANGED_RATIO:
                self._unchanged_at = t
        return self._measured_at - self._unchanged_at >= CHANGED_S
