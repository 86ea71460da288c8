"""The first stage: places where a die may lie, from a picture shrunk until a die is nine pixels wide."""

import math
from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from vision.frame import Image
from vision.reader.classifier import Candidate
from vision.reader.model import FINDER_DIE_PX, FINDER_STRIDE, Network, even_out, sigmoid, unfold
from vision.reader.pyramid import Pyramid

Rectangle = tuple[float, float, float, float]
"""Left, top, right and bottom."""

LEAST_HEAT = 0.15
LEAST_CONTRAST = 12
"""In grey levels. The finder evens out contrast, so it also sees dice in the faint blotches of a plain cloth."""
# These three are in the shrunken picture's pixels.
TILE_PX = 640
"""Larger areas are taken in tiles, which bounds the network's memory."""
CONTEXT_PX = 8
"""How much the network is shown of what lies round a tile."""
GRID_PX = 2 * FINDER_STRIDE
"""Tiles begin on this grid, so that a die looks the same to the network in any tile."""


def hot_spots(network: Network, pyramid: Pyramid, die_px: float, areas: Sequence[Rectangle] | None) -> list[Candidate]:
    """The hottest first, in and close to `areas`, or in the whole picture."""
    step, spots = die_px / FINDER_DIE_PX, []
    width, height = max(1, round(pyramid.width / step)), max(1, round(pyramid.height / step))
    for area in [(0, 0, pyramid.width, pyramid.height)] if areas is None else _joined(areas, CONTEXT_PX * step):
        for (left, right), (top, bottom) in product(_tiles(area[::2], step, width), _tiles(area[1::2], step, height)):
            x0, y0 = max(left - CONTEXT_PX, 0), max(top - CONTEXT_PX, 0)
            small = pyramid.shrunk(step, x0, y0, min(right + CONTEXT_PX, width), min(bottom + CONTEXT_PX, height))
            for x, y, heat in peaks(unfold(network(even_out(small)[None])[0])):
                # A die on the seam of two tiles had better be found in both than in neither.
                if left - 1 <= x0 + x <= right + 1 and top - 1 <= y0 + y <= bottom + 1 and _stands_out(small, x, y):
                    spots.append(Candidate((x0 + x + 0.5) * step - 0.5, (y0 + y + 0.5) * step - 0.5, die_px, heat))
    return sorted(spots, key=lambda spot: -spot.heat)


def _tiles(span: Sequence[float], step: float, length: int) -> list[tuple[int, int]]:
    """The ends of the tiles that cover a span of the picture, in a shrunken picture of this length."""
    start, end = int(min(max(span[0] / step, 0), length)), math.ceil(min(max(span[1] / step, 0), length))
    return [(at, min(at + TILE_PX, end)) for at in range(start - start % GRID_PX, end, TILE_PX)]


def _joined(areas: Sequence[Rectangle], margin: float) -> list[Rectangle]:
    """Two areas become one wherever that leaves fewer pixels to search, with a margin round each."""

    def pixels(area: Rectangle) -> float:
        return (area[2] - area[0] + 2 * margin) * (area[3] - area[1] + 2 * margin)

    waiting, joined = list(areas), list[Rectangle]()
    while waiting:
        area = waiting.pop()
        for other in joined:
            both = (min(area[0], other[0]), min(area[1], other[1]), max(area[2], other[2]), max(area[3], other[3]))
            if pixels(both) <= pixels(area) + pixels(other):
                joined.remove(other)
                waiting.append(both)
                break
        else:
            joined.append(area)
    return joined


def _stands_out(small: Image, x: float, y: float) -> bool:
    patch = cv2.getRectSubPix(small, (FINDER_DIE_PX + 2,) * 2, (x, y)).reshape(-1, 3)
    return bool((patch.max(0) - patch.min(0)).max() >= LEAST_CONTRAST)


def peaks(logits: Image, least: float = LEAST_HEAT) -> list[tuple[float, float, float]]:
    """The map's local maxima as x, y (in the network's input pixels) and heat, the hottest first."""
    padded = cv2.copyMakeBorder(logits, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[-30])
    highest = np.maximum(cv2.dilate(padded, np.ones((3, 3), np.uint8)), math.log(least / (1 - least)))
    found = []
    for row, column in np.argwhere(padded >= highest).tolist():
        around = sigmoid(padded[row - 1 : row + 2, column - 1 : column + 2])
        moments = cv2.moments(around)
        x, y = column - 2 + moments["m10"] / moments["m00"], row - 2 + moments["m01"] / moments["m00"]
        found.append((x * FINDER_STRIDE, y * FINDER_STRIDE, float(around[1, 1])))
    return sorted(found, key=lambda peak: -peak[2])
