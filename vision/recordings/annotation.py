"""Draws what was read on a picture."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2

from vision.frame import Image

GREEN, ORANGE, RED, BLACK = (80, 230, 80), (0, 170, 255), (110, 110, 255), (0, 0, 0)


class Note(NamedTuple):
    """A ring round a place, with its text above it or `below`."""

    x: float
    y: float
    text: str
    colour: tuple[int, int, int]
    below: bool = False


def annotated(picture: Image, notes: Sequence[Note], die_px: float | None, zoom: float = 1) -> Image:
    """A copy of the picture, `zoom` times as large."""
    picture = cv2.resize(
        picture, [max(1, round(side * zoom)) for side in picture.shape[1::-1]], interpolation=cv2.INTER_AREA
    )
    size = die_px * zoom if die_px else max(picture.shape) / 20
    scale, pen = max(0.5, size / 90), max(1, round(size / 40))
    for note in notes:
        radius = round(size * (0.7 if note.below else 0.6))
        cv2.circle(picture, (round(note.x * zoom), round(note.y * zoom)), radius, note.colour, pen, cv2.LINE_AA)
    for x, y, text, colour, below in notes:
        (width, height), drop = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, pen)
        left = max(0, min(round(x * zoom - width / 2), picture.shape[1] - width))
        base = round(y * zoom + size * 0.7) + height if below else round(y * zoom - size * 0.6) - drop
        base = max(height, min(base, picture.shape[0] - drop))
        cv2.rectangle(picture, (left, base - height), (left + width, base + drop), BLACK, -1)
        cv2.putText(picture, text, (left, base), cv2.FONT_HERSHEY_SIMPLEX, scale, colour, pen, cv2.LINE_AA)
    return picture
