"""Follows a nudged tray or camera, by finding the wall again in the small picture."""

import cv2
import numpy as np

from vision.calibration import Calibration
from vision.frame import Image

WORK_DIE_PX = 12
PATCHES = 28
PATCH_DICE = 0.8  # to each side of the outline
MAX_SHIFT_DICE = 2.0
TURNS_RAD = np.radians(np.arange(-6, 6.1, 0.75))
SEARCH_DICE = 3.5  # a shift, and what a turn adds to it at the ends of the tray
STEADY_DICE = 0.12
MIN_EDGE = 6.0  # spread of the gradient in a patch that shows a wall and not just noise
MATCHED = 0.55
# Of the wall that faces any one way. An arm may hide one end of the tray, but when both ends
# are gone the tray has slid along its length, however well the long sides still fit.
MIN_FOUND = 0.3

_HALF = round(PATCH_DICE * WORK_DIE_PX)
_REACH = round(SEARCH_DICE * WORK_DIE_PX)
_SHIFT = round(MAX_SHIFT_DICE * WORK_DIE_PX)
_PAD = _HALF + _REACH


class Drift:
    """The reference is the picture given, else the one saved in the calibration, else the first one checked."""

    def __init__(self, calibration: Calibration, reference: Image | None = None) -> None:
        self._made = self._latest = calibration
        self._scale = WORK_DIE_PX / calibration.die_px
        self._size = tuple(max(1, round(side * self._scale)) for side in calibration.image_size)
        self._patches: list[Image] | None = None
        if reference is None and calibration.picture:
            reference = cv2.imdecode(np.frombuffer(calibration.picture, np.uint8), cv2.IMREAD_GRAYSCALE)
        if reference is not None:
            self._learn(reference)

    def check(self, small: Image) -> Calibration | None:
        """The calibration where the tray now lies, or None while the wall is nowhere near its place.

        The same object comes back until the tray moves. A wall that never showed cannot be followed,
        and is taken to stay where it is.
        """
        if self._patches is None:
            self._learn(small)
            return self._latest
        if not self._patches:
            return self._latest
        edges = self._edges(small)
        fits = [
            cv2.matchTemplate(_around(edges, place, _PAD), patch, cv2.TM_CCOEFF_NORMED).clip(0, 1)
            for place, patch in zip(self._places, self._patches, strict=True)
        ]
        dx, dy, turn, scores = self._best_pose(fits)
        if max(abs(dx), abs(dy)) >= _SHIFT or not self._enough(scores >= MATCHED):
            return None
        moved = self._made.shifted(dx / self._scale, dy / self._scale, turn)
        if np.abs(np.subtract(moved.tray, self._latest.tray)).max() > STEADY_DICE * moved.die_px:
            self._latest = moved
        return self._latest

    def _edges(self, small: Image) -> Image:
        grey: Image = cv2.resize(small, self._size, interpolation=cv2.INTER_AREA).astype(np.float32)
        grey = cv2.GaussianBlur(grey, (0, 0), 0.8)
        edges = cv2.magnitude(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1))
        return cv2.copyMakeBorder(edges, _PAD, _PAD, _PAD, _PAD, cv2.BORDER_REPLICATE)

    def _learn(self, small: Image) -> None:
        edges = self._edges(small)
        ring = np.array([*self._made.tray, self._made.tray[0]]) * self._scale
        walked = np.concatenate([[0], np.hypot(*np.diff(ring, axis=0).T).cumsum()])

        def along(offset: float) -> Image:
            stops = (np.arange(PATCHES) + offset) * walked[-1] / PATCHES
            return np.stack([np.interp(stops, walked, ring[:, axis]) for axis in (0, 1)], axis=1)

        places, headings = along(0.5).round().astype(int), along(0.6) - along(0.4)
        in_view = np.flatnonzero(((places >= 2) & (places < np.array(self._size) - 2)).all(axis=1))
        clear = [i for i in in_view if _around(edges, places[i], _HALF).std() >= MIN_EDGE]
        if len(clear) < max(6, len(in_view) / 2):
            clear = []
        self._places = places[clear]
        self._headings = np.arctan2(headings[clear, 1], headings[clear, 0])
        self._patches = [_around(edges, place, _HALF).copy() for place in self._places]

    def _best_pose(self, fits: list[Image]) -> tuple[int, int, float, Image]:
        """The shift and turn at which the patches fit best together, and how well each fits there."""
        arms = self._places - np.array(self._made.centre) * self._scale
        shifts = np.arange(-_SHIFT, _SHIFT + 1)
        # A straight or round wall fits equally well when slid along itself: prefer the smallest move.
        reluctance = 0.002 * np.hypot(*np.meshgrid(shifts, shifts))
        poses = []
        for turn in TURNS_RAD:
            swings = (turn * arms[:, ::-1] * (-1, 1)).round().astype(int)
            if np.abs(swings).max() > _REACH - _SHIFT:
                continue
            corners = swings + _REACH - _SHIFT
            each = np.stack(
                [fit[y : y + len(shifts), x : x + len(shifts)] for fit, (x, y) in zip(fits, corners, strict=True)]
            )
            together = each.mean(axis=0) - reluctance - 0.3 * abs(turn)
            row, column = np.unravel_index(together.argmax(), together.shape)
            pose = int(shifts[column]), int(shifts[row]), float(turn), each[:, row, column].copy()
            poses.append((together[row, column], pose))
        return max(poses, key=lambda scored: scored[0])[1]

    def _enough(self, matched: Image) -> bool:
        for direction in np.radians(np.arange(0, 180, 22.5)):
            facing = np.cos(self._headings - direction) ** 4
            if facing.sum() >= 2 and facing[matched].sum() < MIN_FOUND * facing.sum():
                return False
        return bool(matched.mean() >= 0.4)


def _around(edges: Image, place: Image, half: int) -> Image:
    x, y = place
    return edges[y + _PAD - half : y + _PAD + half + 1, x + _PAD - half : x + _PAD + half + 1]
