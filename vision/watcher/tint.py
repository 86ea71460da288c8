"""The colour of the steadied picture, whatever its brightness, and where that has changed."""

import cv2
import numpy as np

from vision.frame import Image
from vision.watcher.masks import above
from vision.watcher.steady import DARK, middle

CHANGE_LEVELS = 10
NARROWEST_DIE_WIDTHS = 0.6  # a narrower change is the fringe of an edge

_LEVELS = np.rint(100 * np.log1p(np.arange(256) / DARK)).astype(np.uint8)


def tint_of(thumb: Image, shape: tuple[int, ...], offset: Image) -> list[Image]:
    """Blue and red, each against green, in a picture of this shape. Colour is soft, so half the size will do."""
    height, width = (shape[0] + 1) // 2, (shape[1] + 1) // 2
    half = cv2.resize(cv2.pyrDown(thumb), (width, height))
    if offset.any():
        half = cv2.getRectSubPix(half, (width, height), ((np.array([width, height]) - 1 + offset) / 2).tolist())
    blue, green, red = cv2.split(cv2.LUT(half, _LEVELS))
    return [cv2.resize(cv2.addWeighted(plane, 1, green, -1, 128), shape[::-1]) for plane in (blue, red)]


def tint_changed(now: list[Image], background: list[Image], die: float) -> Image:
    """A change of white balance moves everything alike, and does not count."""
    shifts = (cv2.addWeighted(one, 1, other, -1, 128) for one, other in zip(now, background, strict=True))
    blue, red = (cv2.convertScaleAbs(shift, beta=-middle(shift[::9, ::9])) for shift in shifts)
    narrowest = np.ones((round(NARROWEST_DIE_WIDTHS * die),) * 2, np.uint8)
    return cv2.morphologyEx(above(cv2.max(blue, red), CHANGE_LEVELS), cv2.MORPH_OPEN, narrowest)
