"""The first stage: places where a die may lie, from a picture shrunk until a die is nine pixels wide."""

import math

import cv2
import numpy as np

from vision.frame import Image
from vision.reader import rings
from vision.reader.model import CROP_PX, FINDER_DIE_PX, FINDER_STRIDE, Network, cut, even_out, halve, unfold

LEAST_HEAT = 0.15
LEAST_CONTRAST = 12
"""In grey levels. The finder evens out contrast, so it also sees dice in the faint blotches of a plain cloth."""
LARGEST_STEP_PX = 1.85
"""Crops are cut from a halved picture rather than skip more pixels than this."""
TILE_PX, OVERLAP_PX = 640, 24
"""Larger pictures are taken in overlapping tiles, which bounds the network's memory."""


class Pyramid:
    """A picture and its halvings, made when first needed."""

    def __init__(self, picture: Image) -> None:
        self._levels = [picture]
        self.height, self.width = picture.shape[:2]

    def level(self, shrink: float) -> tuple[Image, int]:
        """The smallest halving that is shrunk by no more than `shrink`, and by how much it is."""
        index = 0
        while 2 ** (index + 1) <= shrink and min(self._levels[index].shape[:2]) > 1:
            index += 1
            if index == len(self._levels):
                self._levels.append(halve(self._levels[-1]))
        return self._levels[index], 2**index

    def cut_rings(self, x: float, y: float, view: Image, die_px: float) -> Image:
        level, shrunk = self.level(2 * die_px / rings.DIE_PX / LARGEST_STEP_PX)
        return rings.cut(level, (x + 0.5) / shrunk - 0.5, (y + 0.5) / shrunk - 0.5, view * die_px / shrunk)

    def cut(self, x: float, y: float, view: Image, step: float, side: int = CROP_PX) -> Image:
        """A square about x, y, turned by the matrix `view`. Each of its pixels is `step` of the picture's."""
        level, shrunk = self.level(2 * step / LARGEST_STEP_PX)
        return cut(level, (x + 0.5) / shrunk - 0.5, (y + 0.5) / shrunk - 0.5, view * step / shrunk, side)


def hot_spots(network: Network, pyramid: Pyramid, die_px: float) -> Image:
    """Rows of x, y and heat (0-1), the hottest first."""
    shrink = die_px / FINDER_DIE_PX
    level, shrunk = pyramid.level(shrink)
    height, width = (max(1, round(side * shrunk / shrink)) for side in level.shape[:2])
    small = cv2.resize(level, (width, height))
    columns, rows = range(0, width, TILE_PX), range(0, height, TILE_PX)
    found = peaks(np.block([[_heat(network, small, x, y) for x in columns] for y in rows]))
    found = found[[_contrast(small, x, y) >= LEAST_CONTRAST for x, y, _ in found.tolist()]]
    found[:, :2] = (found[:, :2] + 0.5) * (level.shape[1] / width, level.shape[0] / height) * shrunk - 0.5
    return found


def _contrast(small: Image, x: float, y: float) -> int:
    patch = cv2.getRectSubPix(small, (FINDER_DIE_PX + 2,) * 2, (x, y)).reshape(-1, 3)
    return int((patch.max(0) - patch.min(0)).max())


def _heat(network: Network, small: Image, x: int, y: int) -> Image:
    left, top = min(x, OVERLAP_PX), min(y, OVERLAP_PX)
    tile = small[y - top : y + TILE_PX + OVERLAP_PX, x - left : x + TILE_PX + OVERLAP_PX]
    heat = unfold(network(even_out(tile)[None])[0])[top // FINDER_STRIDE :, left // FINDER_STRIDE :]
    return heat[: TILE_PX // FINDER_STRIDE, : TILE_PX // FINDER_STRIDE]


def peaks(logits: Image, least: float = LEAST_HEAT) -> Image:
    """The map's local maxima as x, y (in the network's input pixels) and heat, the hottest first."""
    padded = cv2.copyMakeBorder(logits, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[-30])
    highest = np.maximum(cv2.dilate(padded, np.ones((3, 3), np.uint8)), math.log(least / (1 - least)))
    rows, columns = np.divmod(np.flatnonzero(padded >= highest), padded.shape[1])
    down, across = np.mgrid[-1:2, -1:2].reshape(2, 1, 9)
    around = 0.5 + 0.5 * np.tanh(padded[rows[:, None] + down, columns[:, None] + across] / 2)
    x, y = (at - 1 + (around * step).sum(1) / around.sum(1) for at, step in ((columns, across), (rows, down)))
    found = np.stack([x * FINDER_STRIDE, y * FINDER_STRIDE, around[:, 4]], 1)
    return found[np.argsort(-found[:, 2], kind="stable")]
