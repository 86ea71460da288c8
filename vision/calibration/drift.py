"""Follows a nudged tray or camera, by finding the wall again in the small picture.

The outline is cut into stretches. Each is known by how the brightness changes across it, taken as a median
along it, which leaves out dice by the wall and the grain of the table.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.calibration.tray import Calibration
from vision.frame import Image

STRETCHES = 40
STRETCH_DICE = 2.6
STEPS_A_DIE = 12
ACROSS_DICE = 1.0  # to each side of the outline

MAX_SHIFT_DICE = 2.0
MAX_TURN_RAD = np.radians(6)
SEARCH_DICE = 4.0  # further than is followed, so that the far edge of a wall is not taken for the near one
STEADY_DICE = 0.12

LEAST_CONTRAST = 8.0  # grey levels across a stretch that shows a wall and not just noise
MATCHED, PLAINLY_MATCHED = 0.55, 0.8
# Of the wall that faces any one way. An arm may hide one end of the tray, but when both ends
# are gone the tray has slid along its length, however well the long sides still fit.
LEAST_FOUND = 0.25

_HALF = round(ACROSS_DICE * STEPS_A_DIE)
_COARSE = 3


def _poses(steps: int, stride: int, turns: Image) -> Image:
    """Rows of shift across, shift down (both in dice) and turn."""
    shifts = np.arange(-steps, steps + 1, stride) / STEPS_A_DIE
    return np.stack(np.meshgrid(shifts, shifts, turns), axis=-1).reshape(-1, 3).astype(np.float32)


_NEAR = _poses(_COARSE, 1, np.radians([-1, -0.5, 0, 0.5, 1]))
_FAR = _poses(round(SEARCH_DICE * STEPS_A_DIE), _COARSE, np.radians(np.arange(-8, 9, 2)))


class Drift:
    """The wall is learnt from the picture saved in the calibration, or else from the first that shows it."""

    def __init__(self, calibration: Calibration) -> None:
        self._made = self._latest = calibration
        self._pose: Image = np.zeros(3)
        self._known: Image | None = None
        # Places are complex numbers, in dice from the tray's centre.
        self._centre = complex(*calibration.centre) / calibration.die_px
        ring = np.array([complex(*at) for at in (*calibration.tray, calibration.tray[0])]) / calibration.die_px
        walked = np.concatenate([[0], np.abs(np.diff(ring)).cumsum()])
        stops = (np.arange(STRETCHES) + 0.5) * walked[-1] / STRETCHES
        before, places, after = (
            np.interp((stops + offset * STRETCH_DICE) % walked[-1], walked, ring) for offset in (-0.5, 0, 0.5)
        )
        width, height = np.array(calibration.image_size) / calibration.die_px - 0.2
        in_view = (places.real > 0.2) & (places.real < width) & (places.imag > 0.2) & (places.imag < height)
        usable = in_view & (np.abs(after - before) > 0.9 * STRETCH_DICE)  # not round a corner
        self._places = places[usable] - self._centre
        self._normals = 1j * np.exp(1j * np.angle(after - before))[usable]
        if calibration.picture:
            saved = cv2.imdecode(np.frombuffer(calibration.picture, np.uint8), cv2.IMREAD_GRAYSCALE)
            if saved is not None:
                self._learn(saved)

    def check(self, small: Image) -> Calibration | None:
        """The calibration where the tray now lies, or None while the wall is nowhere near its place.

        The same object comes back until the tray moves. A wall that never showed cannot be followed,
        and is taken to stay where it is.
        """
        if self._known is None:
            self._learn(small)
            return self._latest
        grey = self._smooth(small)
        pose, fits = self._search(grey, self._pose, _NEAR)
        if fits.mean() < PLAINLY_MATCHED:
            far, far_fits = self._search(grey, np.zeros(3), _FAR)
            for _ in range(2):
                far, far_fits = self._search(grey, far, _NEAR)
            if far_fits.mean() > fits.mean() + 0.02:
                pose, fits = far, far_fits
        if np.hypot(*pose[:2]) > MAX_SHIFT_DICE or abs(pose[2]) > MAX_TURN_RAD or not self._enough(fits >= MATCHED):
            return None
        change = pose - self._pose
        if np.hypot(*change[:2]) + abs(change[2]) * np.abs(self._places).max() > STEADY_DICE:
            dx, dy = (pose[:2] * self._made.die_px).tolist()
            self._pose, self._latest = pose, self._made.shifted(dx, dy, float(pose[2]))
        return self._latest

    def _die_px(self, small: Image) -> float:
        return float(self._made.die_px * small.shape[1] / self._made.image_size[0])

    def _smooth(self, small: Image) -> Image:
        return cv2.GaussianBlur(small.astype(np.float32), (0, 0), max(0.7, self._die_px(small) / STEPS_A_DIE))

    def _slopes(self, grey: Image, pose: Image, half: int) -> Image:
        """For each stretch, the change in brightness at each of 2 * half steps across it."""
        turn = np.exp(1j * pose[2])
        patch = np.arange(-half, half + 1)[:, None] / STEPS_A_DIE + 1j * STRETCH_DICE * np.linspace(-0.5, 0.5, 9)
        at = turn * (self._places[:, None, None] + self._normals[:, None, None] * patch)
        pixels = ((at + self._centre + complex(*pose[:2])) * self._die_px(grey)).reshape(len(at), -1)
        xs, ys = pixels.real.astype(np.float32), pixels.imag.astype(np.float32)
        samples = cv2.remap(grey, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(at.shape)
        return np.asarray(np.median(np.diff(samples, axis=1), axis=2))

    def _learn(self, small: Image) -> None:
        if not len(self._places):
            return
        slopes = self._slopes(self._smooth(small), np.zeros(3), _HALF)
        clear = np.ptp(slopes.cumsum(axis=1), axis=1) >= LEAST_CONTRAST
        if clear.sum() >= max(6, len(clear) / 2):
            self._places, self._normals, self._known = self._places[clear], self._normals[clear], _soft(slopes[clear])

    def _search(self, grey: Image, start: Image, moves: Image) -> tuple[Image, Image]:
        """The best pose that one of these moves leads to, and how well each stretch fits there."""
        assert self._known is not None
        normals = self._normals * np.exp(1j * start[2])
        leverage = (1j * self._places * self._normals.conj()).real
        along_normal = np.stack([normals.real, normals.imag, leverage]).astype(np.float32)
        offsets = np.rint(moves @ along_normal * STEPS_A_DIE).astype(np.int32)
        reach = int(np.abs(offsets).max())
        windows = sliding_window_view(_soft(self._slopes(grey, start, _HALF + reach)), 2 * _HALF, axis=1)
        strength = np.linalg.norm(self._known, axis=1, keepdims=True)
        # Dim light weakens a wall, but what is far weaker still is noise.
        seen = np.maximum(np.linalg.norm(windows, axis=2), 0.4 * strength)
        fit = (np.einsum("sow,sw->so", windows, self._known) / (strength * seen)).clip(0, 1).astype(np.float32)
        if moves is _FAR:
            fit = cv2.dilate(fit, np.ones((1, _COARSE), np.uint8))
        fits = fit[np.arange(len(fit)), offsets + reach]
        # A round wall fits as well when turned, and a straight one when slid: prefer the least move.
        poses = start + moves
        best = (fits.mean(axis=1) - 0.01 * np.hypot(poses[:, 0], poses[:, 1]) - 0.5 * np.abs(poses[:, 2])).argmax()
        return poses[best], fits[best]

    def _enough(self, matched: Image) -> bool:
        for direction in np.radians(np.arange(0, 180, 22.5)):
            facing = np.cos(np.angle(self._normals) - direction) ** 4
            if facing.sum() >= 2 and facing[matched].sum() < LEAST_FOUND * facing.sum():
                return False
        return bool(matched.mean() >= 0.45)


def _soft(slopes: Image) -> Image:
    """A wall's faint lines count nearly as much as its bold ones, whose strength changes with the light."""
    return np.asarray(slopes / np.sqrt(np.abs(slopes) + 1))
