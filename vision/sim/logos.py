"""Made-up emblems, such as gaming dice carry in place of the 1 or the 6."""

import math
import string
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Image

FACE_PX = 64
"""A logo's picture spans one face of the die."""
INKED_SHARE = (0.07, 0.5)
ROUNDEST = 0.8
"""A logo that overlaps a disc of its own area by more than this would be a large pip."""
_MIDDLE = FACE_PX // 2
_FROM_MIDDLE = np.hypot(*np.mgrid[:FACE_PX, :FACE_PX] - _MIDDLE)


@lru_cache(maxsize=64)
def logo(seed: int) -> Image:
    """How much ink, 0-1, lies on each point of the face."""
    rng = np.random.default_rng(seed)
    while True:
        ink: Image = np.zeros((FACE_PX, FACE_PX), np.uint8)
        (_figure, _figure, _head, _head, _star, _letters)[rng.integers(6)](rng, ink)
        if rng.random() < 0.15:
            cv2.circle(ink, (_MIDDLE, _MIDDLE), int(rng.integers(21, 26)), (1,), int(rng.integers(1, 4)))
        turn = cv2.getRotationMatrix2D((_MIDDLE, _MIDDLE), 45 * (rng.random() < 0.25), rng.uniform(0.8, 1.1))
        ink = cv2.warpAffine(ink, turn, ink.shape)
        disc = math.sqrt(ink.sum() / math.pi) > _FROM_MIDDLE
        if INKED_SHARE[0] < ink.mean() < INKED_SHARE[1] and ink[disc].mean() < ROUNDEST + 0.1 * (ink[disc].min() == 0):
            return cv2.GaussianBlur(ink.astype(np.float32), (0, 0), 0.9)


def _mirror(ink: Image) -> None:
    ink[:, _MIDDLE:] = ink[:, _MIDDLE - 1 :: -1]


def _figure(rng: Generator, ink: Image) -> None:
    """Crests, wings and beasts: filled or outlined shapes, with lines cut out of them."""
    outlined = rng.random() < 0.35
    for _ in range(rng.integers(2, 6)):
        corners = [rng.integers(9, FACE_PX - 9, (rng.integers(3, 7), 2)).astype(np.int32)]
        if outlined:
            cv2.polylines(ink, corners, True, (1,), int(rng.integers(1, 4)))
        else:
            cv2.fillPoly(ink, corners, (1,))
    for _ in range(rng.integers(7)):
        start, end = rng.integers(9, FACE_PX - 9, (2, 2)).tolist()
        cv2.line(ink, start, end, (0,), int(rng.integers(1, 3)))
    if rng.random() < 0.7:
        _mirror(ink)


def _head(rng: Generator, ink: Image) -> None:
    """Skulls, paws and shields: a rounded mass with holes in it."""
    cv2.ellipse(ink, (_MIDDLE, int(rng.integers(24, 33))), rng.integers(11, 21, 2).tolist(), 0, 0, 360, (1,), -1)
    for colour, count, largest in ((1, rng.integers(1, 4), 11), (0, rng.integers(1, 5), 7)):
        for _ in range(count):
            centre = int(rng.integers(16 if colour else 21, _MIDDLE + 1)), int(rng.integers(16, 48))
            cv2.ellipse(ink, centre, rng.integers(2, largest, 2).tolist(), rng.uniform(0, 180), 0, 360, (colour,), -1)
    if rng.random() < 0.8:
        _mirror(ink)


def _star(rng: Generator, ink: Image) -> None:
    """Stars, crosses, flowers and cogs."""
    points, steps = int(rng.integers(3, 10)), int(rng.integers(1, 3))
    angles = np.linspace(0, math.tau, 2 * points * steps, endpoint=False)
    radii = np.where(np.arange(angles.size) // steps % 2, rng.uniform(4, 15), rng.uniform(19, 26))
    corners = _MIDDLE + np.stack([np.sin(angles), np.cos(angles)], 1) * radii[:, None]
    cv2.fillPoly(ink, [corners.round().astype(np.int32)], (1,))
    if rng.random() < 0.5:
        cv2.circle(ink, (_MIDDLE, _MIDDLE), int(rng.integers(3, 11)), (0,), int(rng.choice([-1, 2])))


def _letters(rng: Generator, ink: Image) -> None:
    """A monogram, or a few lines of a name."""
    rows = int(rng.choice([1, 1, 2, 3]))
    for row in range(rows):
        word = "".join(rng.choice(list(string.ascii_uppercase + "&$?@"), rows + rng.integers(2)))
        strip = np.zeros((60, 50 * len(word)), np.uint8)
        cv2.putText(strip, word, (4, 48), cv2.FONT_HERSHEY_TRIPLEX, 1.6, (255,), int(rng.integers(2, 6)))
        left, top, width, height = cv2.boundingRect(strip)
        line = cv2.resize(strip[top : top + height, left : left + width], (42, 42 // rows - 2))
        ink[12 + row * 42 // rows :][: len(line), 11:53] = line > 100
