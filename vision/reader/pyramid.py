"""A picture at any scale. Only the parts that are asked for are ever touched."""

import math

import cv2
import numpy as np

from vision.frame import Image
from vision.reader import model, rings

LARGEST_STEP_PX = 1.85
"""Crops are cut from a halved picture rather than skip more pixels than this."""
TO_BGR = {1: cv2.COLOR_GRAY2BGR, 4: cv2.COLOR_BGRA2BGR}
"""By the picture's number of channels."""


class Pyramid:
    """A grey, BGR or BGRA picture, and those parts of its halvings that have been needed so far."""

    def __init__(self, picture: Image) -> None:
        self._picture = picture
        self.height, self.width = picture.shape[:2]
        # By how many times smaller they are. Each has its pixels, and its left and top among those of that size.
        self._pieces: dict[int, list[tuple[Image, int, int]]] = {}

    def shrunk(self, step: float, left: int, top: int, right: int, bottom: int) -> Image:
        """A part of the picture as it would be if it were all made `step` times smaller."""
        width, height = right - left, bottom - top
        x, y = (left + right) / 2 * step - 0.5, (top + bottom) / 2 * step - 0.5
        pixels, x, y, shrink = self._around(x, y, width * step / 2, height * step / 2, step)
        return model.cut(pixels, x, y, np.eye(2) * step / shrink, (width, height))

    def cut(self, x: float, y: float, view: Image, step: float, side: int = model.CROP_PX) -> Image:
        """A square about x, y, turned by the matrix `view`. Each of its pixels is `step` of the picture's."""
        reach = 0.8 * side * step  # To the corners, in any view.
        pixels, x, y, shrink = self._around(x, y, reach, reach, 2 * step / LARGEST_STEP_PX)
        return model.cut(pixels, x, y, view * step / shrink, (side, side))

    def rings(self, x: float, y: float, view: Image, die_px: float) -> Image:
        """The posture network's rings about x, y."""
        reach = 1.15 * rings.RADII[-1] * die_px  # To the outermost ring, in any view.
        pixels, x, y, shrink = self._around(x, y, reach, reach, 2 * die_px / rings.DIE_PX / LARGEST_STEP_PX)
        return rings.unroll(pixels, x, y, view * die_px / shrink)

    def _around(self, x: float, y: float, across: float, down: float, most: float) -> tuple[Image, float, float, int]:
        """The pixels round x, y, halved until they are at most `most` times smaller; x, y in them; and that factor."""
        shrink = 2 ** int(math.log2(max(1, min(most, self.width, self.height))))
        x, y = (x + 0.5) / shrink - 0.5, (y + 0.5) / shrink - 0.5
        left, right = _span(x, across / shrink, self.width // shrink)
        top, bottom = _span(y, down / shrink, self.height // shrink)
        return self._part(shrink, left, top, right, bottom), x - left, y - top, shrink

    def _part(self, shrink: int, left: int, top: int, right: int, bottom: int) -> Image:
        if shrink == 1:
            part = self._picture[top:bottom, left:right]
            channels = part.size // part.shape[0] // part.shape[1]
            return part if channels == 3 else cv2.cvtColor(part, TO_BGR[channels])
        pieces = self._pieces.setdefault(shrink, [])
        for pixels, x, y in pieces:
            if x <= left and y <= top and right <= x + pixels.shape[1] and bottom <= y + pixels.shape[0]:
                return pixels[top - y : bottom - y, left - x : right - x]
        part = model.halve(self._part(shrink // 2, 2 * left, 2 * top, 2 * right, 2 * bottom))
        pieces.append((part, left, top))
        return part


def _span(middle: float, reach: float, length: int) -> tuple[int, int]:
    """The pixels within reach of the middle: at least one, and none past the picture's edge."""
    start = min(max(math.floor(middle - reach), 0), length - 1)
    return start, min(max(math.ceil(middle + reach) + 1, start + 1), length)
