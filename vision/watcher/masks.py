"""Operations on masks: pictures whose pixels are 0 or 255."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Image, Point

Box = tuple[slice, slice]

NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True)
class Patch:
    """One connected part of a mask, with its holes filled. `mask` is the size of `box`."""

    box: Box
    mask: Image
    area: int

    @property
    def span(self) -> int:
        return int(max(self.mask.shape))

    @property
    def centre(self) -> Point:
        rows, columns = self.box
        return (columns.start + columns.stop - 1) / 2, (rows.start + rows.stop - 1) / 2

    def centre_of(self, mask: Image) -> Point:
        mass = cv2.moments(both(self.mask, mask[self.box]), binaryImage=True)
        return self.box[1].start + mass["m10"] / mass["m00"], self.box[0].start + mass["m01"] / mass["m00"]

    def count(self, mask: Image) -> int:
        return cv2.countNonZero(both(self.mask, mask[self.box]))

    def paint(self, mask: Image) -> None:
        mask[self.box] |= self.mask

    def at_edge(self, picture: Image) -> bool:
        return any(part.start == 0 or part.stop == length for part, length in zip(self.box, picture.shape, strict=True))


def patches(mask: Image, least_span: float = 2) -> list[Patch]:
    found = []
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if max(width, height) >= least_span:
            inside = cv2.drawContours(np.zeros((height, width), np.uint8), [outline], 0, (255,), -1, offset=(-x, -y))
            found.append(Patch((slice(y, y + height), slice(x, x + width)), inside, cv2.countNonZero(inside)))
    return found


def above(picture: Image, limit: float) -> Image:
    return cv2.threshold(picture, limit, 255, cv2.THRESH_BINARY)[1]


def both(one: Image, other: Image) -> Image:
    return cv2.bitwise_and(one, other)


def overlap(one: Image, other: Image) -> int:
    return cv2.countNonZero(both(one, other))


def grown(mask: Image, pixels: float) -> Image:
    return cv2.dilate(mask, np.ones((2 * round(pixels) + 1,) * 2, np.uint8))


def edges(picture: Image) -> Image:
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, NEIGHBOURS)
