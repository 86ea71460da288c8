"""The first stage: places where a die may lie, from a picture shrunk until a die is nine pixels wide."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import cv2
import numpy as np

from vision.frame import Image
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
CONTEXT_PX = 12
"""How much the network is shown of what lies round a tile."""
GRID_PX = 2 * FINDER_STRIDE
"""Tiles begin on this grid, so that a die looks the same to the network in any tile."""


def hot_spots(network: Network, pyramid: Pyramid, die_px: float, areas: Sequence[Rectangle] | None = None) -> Image:
    """Rows of x, y and heat (0-1), the hottest first, in the whole picture or in and close to `areas`."""
    step = die_px / FINDER_DIE_PX
    size = np.maximum(1, np.round(np.array([pyramid.width, pyramid.height]) / step))
    spots = []
    for start, end in _tiles(np.array([(0, 0, *size * step)] if areas is None else areas) / step, size):
        corner = np.maximum(start - CONTEXT_PX, 0)
        small = pyramid.shrunk(step, *map(int, corner), *map(int, np.minimum(end + CONTEXT_PX, size)))
        found = peaks(unfold(network(even_out(small)[None])[0]))
        # A die on the seam of two tiles had better be found in both than in neither.
        found = found[((start - 1 <= found[:, :2] + corner) & (found[:, :2] + corner <= end + 1)).all(1)]
        found = found[[_contrast(small, x, y) >= LEAST_CONTRAST for x, y, _ in found.tolist()]]
        found[:, :2] = (found[:, :2] + corner + 0.5) * step - 0.5
        spots += found.tolist()
    return np.array(sorted(spots, key=lambda spot: -spot[2])).reshape(-1, 3)


def _tiles(areas: Image, size: Image) -> Iterator[tuple[Image, Image]]:
    """The first and last corners of tiles that cover the areas, as far as these are in the picture."""
    on_grid = np.clip(np.ceil(areas.reshape(-1, 2, 2) / GRID_PX - [[1], [0]]) * GRID_PX, 0, size)
    for left, top, right, bottom in _joined([(*start, *end) for start, end in on_grid.tolist()]):
        for start in map(np.array, product(np.arange(left, right, TILE_PX), np.arange(top, bottom, TILE_PX))):
            yield start, np.minimum(start + TILE_PX, (right, bottom))


def _joined(areas: list[Rectangle]) -> list[Rectangle]:
    """Two areas become one wherever that leaves fewer pixels to search."""

    def pixels(area: Rectangle) -> float:
        return (area[2] - area[0] + 2 * CONTEXT_PX) * (area[3] - area[1] + 2 * CONTEXT_PX)

    joined: list[Rectangle] = []
    while areas:
        area = areas.pop()
        for other in joined:
            both = (min(area[0], other[0]), min(area[1], other[1]), max(area[2], other[2]), max(area[3], other[3]))
            if pixels(both) <= pixels(area) + pixels(other):
                joined.remove(other)
                areas.append(both)
                break
        else:
            joined.append(area)
    return joined


def _contrast(small: Image, x: float, y: float) -> int:
    patch = cv2.getRectSubPix(small, (FINDER_DIE_PX + 2,) * 2, (x, y)).reshape(-1, 3)
    return int((patch.max(0) - patch.min(0)).max())


def peaks(logits: Image, least: float = LEAST_HEAT) -> Image:
    """The map's local maxima as x, y (in the network's input pixels) and heat, the hottest first."""
    padded = cv2.copyMakeBorder(logits, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[-30])
    highest = np.maximum(cv2.dilate(padded, np.ones((3, 3), np.uint8)), math.log(least / (1 - least)))
    rows, columns = np.divmod(np.flatnonzero(padded >= highest), padded.shape[1])
    down, across = np.mgrid[-1:2, -1:2].reshape(2, 1, 9)
    around = sigmoid(padded[rows[:, None] + down, columns[:, None] + across])
    x, y = (at - 1 + (around * step).sum(1) / around.sum(1) for at, step in ((columns, across), (rows, down)))
    found = np.stack([x * FINDER_STRIDE, y * FINDER_STRIDE, around[:, 4]], 1)
    return found[np.argsort(-found[:, 2], kind="stable")]
