"""What a camera, a video file and the simulator all hand to the watcher."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
Point = tuple[float, float]

SMALL_PX = 640
THUMB_PX = 320
SHAPE_TOLERANCE = 0.01


class PictureGone(Exception):
    """A frame's large picture was asked for too late. A later frame will have one."""


@dataclass(frozen=True)
class Frame:
    """`small` is the whole view in grey, and `thumb` in BGR and smaller still.

    `full()` gives this very frame in BGR at `size`, from any thread. It may cost a copy, so it is only for a read.
    A live camera holds few large pictures, and `full()` raises PictureGone for a frame that has waited too long.
    Once it has given the picture, it gives it again for as long as the frame is kept.
    """

    t: float
    size: tuple[int, int]
    small: Image
    make_thumb: Callable[[], Image]
    full: Callable[[], Image]

    @cached_property
    def thumb(self) -> Image:
        """Made when it is first wanted, which for most frames of a still tray is never."""
        return self.make_thumb()

    @classmethod
    def of(cls, t: float, picture: Image) -> Self:
        height, width = picture.shape[:2]
        small = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        # Averaging is quick only when it halves, so the last step, of less than a half, is sampled.
        while max(small.shape) >= 2 * SMALL_PX and min(small.shape) > 1:
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        small = cv2.resize(small, _within(picture, SMALL_PX))
        thumb = thumbnail(picture)  # made now, so that it does not keep the large picture in memory
        return cls(t, (width, height), small, lambda: thumb, lambda: picture)


def same_shape(size: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether one picture could be the other, made larger or smaller."""
    return abs(size[0] * other[1] / (size[1] * other[0]) - 1) <= SHAPE_TOLERANCE


def thumbnail(picture: Image) -> Image:
    """Sampled, not averaged, so that it costs next to nothing however large the picture is."""
    return cv2.resize(picture, _within(picture, THUMB_PX))


def to_jpeg(picture: Image, quality: int = 95) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def from_jpeg(jpeg: bytes) -> Image:
    """Raises ValueError if it is damaged."""
    if (picture := cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) is None:
        raise ValueError("the picture is damaged")
    return picture


def _within(picture: Image, longest_px: int) -> list[int]:
    scale = min(1, longest_px / max(picture.shape[:2]))
    return [max(1, round(side * scale)) for side in picture.shape[1::-1]]
