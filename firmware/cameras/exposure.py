"""Lets a Pi camera's automatics settle, then holds them, so that a hand in the picture changes nothing else."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np

from vision.frame import Image

SETTLE_S = 1.5
FOCUS_S = 5.0
LANDING_S = 0.5  # a new control takes several frames to show
CHANGED_RATIO = 1.35
CHANGED_S = 3.0
USUAL_DIOPTRES = 1.9  # the lens 520 mm above the tray

# libcamera's enum values
AF_MANUAL, AF_AUTO, AF_START, AF_FOCUSED, AF_FAILED, FLICKER_MANUAL = 0, 1, 0, 2, 3, 1


class ExposureLock:
    """Each method gives the controls to set. Exposure and colour are redone when the light has really changed."""

    def __init__(self, mains_hz: int) -> None:
        self._flicker_us = round(1e6 / (2 * mains_hz))
        self._focused = False
        self._locked = False
        self._since: float | None = None
        self._light: Image | None = None
        self._usual_at = 0.0

    def release(self) -> dict[str, Any]:
        self._locked, self._since, self._light = False, None, None
        controls = {
            "ExposureTime": 0,
            "AnalogueGain": 0.0,
            "AwbEnable": True,
            "AeFlickerMode": FLICKER_MANUAL,
            "AeFlickerPeriod": self._flicker_us,
        }
        return controls if self._focused else controls | {"AfMode": AF_AUTO, "AfTrigger": AF_START}

    def see(self, t: float, small: Image, metadata: Mapping[str, Any]) -> dict[str, Any]:
        if self._since is None:
            self._since = t
        age_s = t - self._since
        if self._locked:
            return self.release() if age_s >= LANDING_S and self._light_changed(t, small) else {}
        focusing = not self._focused and metadata.get("AfState", AF_FAILED) not in (AF_FOCUSED, AF_FAILED)
        if age_s < (FOCUS_S if focusing else SETTLE_S):
            return {}
        self._locked, self._since = True, t
        controls = {name: metadata[name] for name in ("ExposureTime", "AnalogueGain") if name in metadata}
        if "ColourGains" in metadata:
            controls |= {"AwbEnable": False, "ColourGains": metadata["ColourGains"]}
        if not self._focused:
            self._focused = metadata.get("AfState") == AF_FOCUSED
            dioptres = metadata.get("LensPosition", USUAL_DIOPTRES) if self._focused else USUAL_DIOPTRES
            controls |= {"AfMode": AF_MANUAL, "LensPosition": dioptres}
        return controls

    def _light_changed(self, t: float, small: Image) -> bool:
        cells = cv2.resize(small[::4, ::4], (16, 9), interpolation=cv2.INTER_AREA).astype(np.float32) + 1
        if self._light is None:
            self._light = cells
        # The median over the picture: an arm or its shadow changes less than half of it.
        if 1 / CHANGED_RATIO < np.median(cells / self._light) < CHANGED_RATIO:
            self._usual_at = t
        return t - self._usual_at >= CHANGED_S
