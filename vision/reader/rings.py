"""The posture network's input and outputs. Training prepares its pictures with these same functions.

The input is a die's surroundings, unrolled: each row is a ring round the centre of its top face. So a corner that
shows from under the die looks the same in every direction, and the network has to learn it only once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.frame import Image

RINGS, COLUMNS_A_TURN = 20, 64
OVERLAP_COLUMNS = 17
"""At each end, so that the network sees as far to the side there as anywhere else."""
RADII = np.linspace(0.2, 1.2, RINGS)
"""In die widths."""
DIE_PX = 19
"""About how many of the input's pixels make a die's width."""
CHANNELS = 6
INPUT_SHAPE = (RINGS, COLUMNS_A_TURN + 2 * OVERLAP_COLUMNS, CHANNELS)

# The outputs, for each of the directions: the signs there of a lean and of a die underneath, and the tilt that way.
LEANING, STACKED, TILT = range(3)
DIRECTIONS = 16
OUTPUT_SHAPE = (3, 1, DIRECTIONS)

NEIGHBOUR_REACH = 1.9
"""In die widths."""


def unit_vectors(columns: Image) -> Image:
    angles = columns * (2 * np.pi / COLUMNS_A_TURN)
    return np.stack([np.cos(angles), np.sin(angles)], -1).astype(np.float32)


_WAYS = unit_vectors(np.arange(-OVERLAP_COLUMNS, COLUMNS_A_TURN + OVERLAP_COLUMNS))
_PLACES = (RADII[:, None, None] * _WAYS).astype(np.float32)


class Context(NamedTuple):
    """What the other dice say about one die, in its widths and in the directions of its rings.

    `neighbours` has a row of x and y for each that was found, so that a die beside this one is told from a part of one
    that shows from under it. `flat_tilt` is the tilt that a flat die should seem to have here, and `witnesses` is the
    number of dice that this was worked out from.
    """

    neighbours: Image
    flat_tilt: Image
    witnesses: int


def unroll(picture: Image, x: float, y: float, axes: Image) -> Image:
    """The rings about x, y. The columns of `axes` are one die's width right and down, in the picture's pixels."""
    xs, ys = cv2.split(cv2.transform(_PLACES, np.column_stack([axes, (x, y)])))
    return cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def inputs(cuts: Sequence[Image] | Image, contexts: Sequence[Context]) -> Image:
    """Three channels of colour, as it differs from the top face's, and one for each part of the context."""
    result = np.zeros((len(cuts), *INPUT_SHAPE), np.float32)
    for planes, rings, (neighbours, flat_tilt, witnesses) in zip(result, cuts, contexts, strict=True):
        colours = cv2.subtract(rings, np.array(cv2.mean(rings[: RINGS // 4])), dtype=cv2.CV_32F)
        inner = colours[: RINGS * 3 // 4]
        planes[..., :3] = colours / (0.7 * cv2.norm(inner) / inner.size**0.5 + 4)
        for place in neighbours[np.hypot(*neighbours.T) < NEIGHBOUR_REACH]:
            squares = RADII[:, None] * (RADII[:, None] - 2 * (_WAYS @ place)) + place @ place
            planes[..., 3] += 2 * np.exp(-4 * squares)
        planes[..., 4] = 3 * (_WAYS @ flat_tilt)
        planes[..., 5] = 2 / (1 + witnesses)
    return result
