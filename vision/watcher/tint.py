"""The colour of the steadied picture, whatever its brightness, and where that has changed."""

import cv2
import numpy as np

from vision.frame import Image
from vision.watcher.masks import above
from vision.watcher.steady import middle

CHANGE_PER_CENT = 8
DARK_NOISE = 16  # grey levels that are added to the brightness, so that noise in the dark has no colour
NARROWEST_DIE_WIDTHS = 0.6  # a narrower change is the fringe of an edge


def tint_of(thumb: Image, shape: tuple[int, ...], offset: Image) -> list[Image]:
    """Blue and red against green, in per cent of the brightest of the three, so that a shadow leaves them alone.

    They are given about 128, in a picture of this shape. Colour is soft, so it is worked out at half that size.
    """
    height, width = (shape[0] + 1) // 2, (shape[1] + 1) // 2
    half = cv2.resize(cv2.pyrDown(thumb), (width, height))
    if offset.any():
        half = cv2.getRectSubPix(half, (width, height), ((np.array([width, height]) - 1 + offset) / 2).tolist())
    blue, green, red = (plane.astype(np.float32) for plane in cv2.split(half))
    per_cent = 100 / (cv2.max(green, cv2.max(blue, red)) + DARK_NOISE)
    return [cv2.resize(cv2.convertScaleAbs((plane - green) * per_cent, beta=128), shape[::-1]) for plane in (blue, red)]


def tint_changed(now: list[Image], background: list[Image], die: float) -> Image:
    """A change of white balance moves everything alike, and does not count."""
    shifts = (cv2.addWeighted(one, 1, other, -1, 128) for one, other in zip(now, background, strict=True))
    blue, red = (cv2.convertScaleAbs(shift, beta=-middle(shift[::9, ::9])) for shift in shifts)
    narrowest = np.ones((round(NARROWEST_DIE_WIDTHS * die),) * 2, np.uint8)
    return cv2.morphologyEx(above(cv2.max(blue, red), CHANGE_PER_CENT), cv2.MORPH_OPEN, narrowest)
