"""Lets a Pi camera's focus, exposure and colour settle, then locks them, so that a hand changes nothing else."""

from collections.abc import Mapping
from typing import Any

from firmware.cameras.light import LightMeter
from vision.frame import Image

SETTLE_S = 1.5
FOCUS_S = 5.0
CONTROL_DELAY_S = 0.5  # a new control takes several frames to show
USUAL_DIOPTRES = 1.9  # the lens 520 mm above the tray

# libcamera's enum values
AF_MANUAL, AF_AUTO, AF_START, AF_FOCUSED, AF_FAILED, FLICKER_MANUAL = 0, 1, 0, 2, 3, 1


class PiLock:
    """Each method gives the controls to set. Once `locked`, it needs no metadata; once `settled`, frames show that."""

    def __init__(self, mains_hz: int) -> None:
        self.locked = self.settled = False
        self._flicker_us = round(1e6 / (2 * mains_hz))
        self._focused = False
        self._since: float | None = None
        self._light = LightMeter()

    def release_all(self) -> dict[str, Any]:
        self._focused = False
        return self._release_exposure()

    def see(self, t: float, small: Image, metadata: Mapping[str, Any]) -> dict[str, Any]:
        if self._since is None:
            self._since = t
        age_s = t - self._since
        if self.locked:
            self.settled = age_s >= CONTROL_DELAY_S
            return self._release_exposure() if self.settled and self._light.has_changed(t, small) else {}
        focusing = not self._focused and metadata.get("AfState", AF_FAILED) not in (AF_FOCUSED, AF_FAILED)
        if age_s < (FOCUS_S if focusing else SETTLE_S):
            return {}
        self.locked, self._since = True, t
        controls = {name: metadata[name] for name in ("ExposureTime", "AnalogueGain") if name in metadata}
        if "ColourGains" in metadata:
            controls |= {"AwbEnable": False, "ColourGains": metadata["ColourGains"]}
        if not self._focused:
            self._focused = metadata.get("AfState") == AF_FOCUSED
            dioptres = metadata.get("LensPosition", USUAL_DIOPTRES) if self._focused else USUAL_DIOPTRES
            controls |= {"AfMode": AF_MANUAL, "LensPosition": dioptres}
        return controls

    def _release_exposure(self) -> dict[str, Any]:
        """A focus that failed, perhaps for lack of light, is tried again too."""
        self.settled, self.locked, self._since, self._light = False, False, None, LightMeter()
        controls = {
            "ExposureTime": 0,
            "AnalogueGain": 0.0,
            "AwbEnable": True,
            "AeFlickerMode": FLICKER_MANUAL,
            "AeFlickerPeriod": self._flicker_us,
        }
        return controls if self._focused else controls | {"AfMode": AF_AUTO, "AfTrigger": AF_START}
