"""What a camera, a video file and the simulator all hand to the watcher."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import cv2
from numpy.typing import NDArray

Image = NDArray[Any]
Point = tuple[float, float]

SMALL_PX = 640
THUMB_PX = 320


@dataclass(frozen=True, slots=True)
class Frame:
    """`small` is the whole view in grey, and `thumb` in BGR and smaller still.

    `full()` gives it in BGR at `size`, from any thread, at any later time.
    """

    t: float
    size: tuple[int, int]
    small: Image
    thumb: Image
    full: Callable[[], Image]

    @classmethod
    def of(cls, t: float, picture: Image) -> Self:
        height, width = picture.shape[:2]
        small = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        if (scale := SMALL_PX / max(width, height)) < 1:
            small = cv2.resize(small, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return cls(t, (width, height), small, thumbnail(picture), lambda: picture)


def thumbnail(picture: Image) -> Image:
    """Sampled, not averaged, so that it costs next to nothing however large the picture is."""
    scale = min(1, THUMB_PX / max(picture.shape))
    return cv2.resize(picture, [max(1, round(side * scale)) for side in picture.shape[1::-1]])
