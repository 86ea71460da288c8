"""What moves in the small picture: hands, which are large, and loose things the size of a die.

Everything here is grey, and judged by size against a remembered ground. Nothing knows the colour of skin or of dice.
"""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Frame, Image
from vision.watcher.steady import Steady, middle

Point = tuple[float, float]
Box = tuple[slice, slice]

WORK_DIE_PX = 9
# In levels, which are about per cent of brightness.
CHANGE = 11
DETAIL_CHANGE = 8
DEEPER_THAN_SHADOW = 60
OUTLINE = 5
# In die widths, and their squares.
LOOSE_SPAN, LOOSE_AREA, LEAST_AREA = 5.5, 9.0, 0.3
SHADED_SPAN = 3.0
HAND_AREA = 5.0
# In seconds.
LAG_S = 0.06
GROUND_AFTER_S = 0.12
GHOST_AFTER_S = 0.3
FURNITURE_AFTER_S = 20.0

_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True)
class Blob:
    """A small moving thing. It is `clear` when it touches no hand, nor any shadow that might be one."""

    at: Point
    clear: bool


class Motion:
    """Works on a reduced, steadied picture in which a die is `die` pixels wide. Masks are 0 or 255."""

    def __init__(self, frame: Frame, die_px: float) -> None:
        small_scale = frame.small.shape[1] / frame.size[0]
        self._step = max(1, round(die_px * small_scale / WORK_DIE_PX))
        self.scale = small_scale / self._step
        self.die = max(4.0, die_px * self.scale)
        self.t = self._start = self._swept = frame.t
        self._grey = self._reduce(frame.small)
        self._steady = Steady(self._grey)
        self.levels = self._steady.levels(self._grey, None)
        self.ground = self.levels.copy()
        self.detail = self._detail(self.levels)
        self._recent = deque([(frame.t, self.detail)])
        self._moved = np.full(self.levels.shape, -math.inf, np.float32)
        self._noise = 0.0
        self.moving = self.hands = np.zeros_like(self.levels)
        self.blobs: list[Blob] = []

    def see(self, frame: Frame) -> None:
        self.t = frame.t
        self._grey = self._reduce(frame.small)
        self.levels = self._steady.levels(self._grey, self.ground)
        self.detail = self._detail(self.levels)
        while len(self._recent) > 1 and self.t - self._recent[1][0] >= LAG_S:
            self._recent.popleft()
        earlier = self._recent[0][1]
        self._recent.append((self.t, self.detail))
        noise = middle(cv2.absdiff(self.detail, earlier)[2::5, 2::5])
        self._noise += 0.2 * (min(noise, self._noise + 2) - self._noise)
        self.moving = self.differs(earlier)
        if stirring := cv2.countNonZero(self.moving):
            self._moved[cv2.dilate(self.moving, _NEIGHBOURS) > 0] = self.t - self._start
        self._find_things(stirring > 0)
        learn = cv2.subtract(self.still(GROUND_AFTER_S), self.hands)
        cv2.copyTo(self.levels, learn, self.ground)
        if self.t - self._swept >= GHOST_AFTER_S:
            self._swept = self.t
            self._forget_ghosts()

    def differs(self, detail: Image) -> Image:
        """Where the fine detail is not as in an earlier picture. Soft shadows and half a pixel of wobble do not count."""
        change = cv2.absdiff(self.detail, detail)
        limit = DETAIL_CHANGE + 3 * self._noise
        if cv2.minMaxLoc(change)[1] <= limit:
            return np.zeros_like(change)
        edges = cv2.min(_edges(detail), _edges(self.detail))
        found = _above(cv2.addWeighted(change, 1, edges, -0.3, 0), limit)
        # A speck of a pixel or two is noise.
        return cv2.bitwise_and(found, _above(cv2.blur(found, (3, 3)), 70))

    def still(self, seconds: float) -> Image:
        return (self._moved <= self.t - self._start - seconds + 1e-3).view(np.uint8) * np.uint8(255)

    def moved_at(self, at: Point) -> float:
        """When the face of a die lying here last moved."""
        return self._start + float(self._moved[self.box(at, 0.4)].max())

    def cover(self, dice: Iterable[Point]) -> Image:
        """The hands that are really there: not shadows, and not heaps of these dice."""
        hands = self.hands.copy()
        for x, y in dice:
            cv2.circle(hands, (round(x), round(y)), round(1.1 * self.die), (0,), -1)
        cover = np.zeros_like(hands)
        for outline in _outlines(hands):
            if cv2.contourArea(outline) > HAND_AREA * self.die**2 and self._stands_out(outline):
                cv2.drawContours(cover, [outline], 0, (255,), -1)
        return cover

    def accept(self, cover: Image) -> None:
        """All that lies still, but for `cover`, is the ground from now on."""
        near = cv2.dilate(cover, np.ones((round(2 * self.die) | 1,) * 2, np.uint8))
        cv2.copyTo(self.levels, cv2.subtract(self.still(GROUND_AFTER_S), near), self.ground)
        if not cv2.countNonZero(cover):
            self._steady.anchor(self._grey)

    def box(self, at: Point, reach: float) -> Box:
        """The pixels within `reach` die widths of a point; never empty."""
        half = max(1, round(reach * self.die))
        height, width = self.levels.shape
        x, y = min(max(round(at[0]), 0), width - 1), min(max(round(at[1]), 0), height - 1)
        return slice(max(y - half, 0), y + half + 1), slice(max(x - half, 0), x + half + 1)

    def from_full(self, x: float, y: float) -> Point:
        dx, dy = self._steady.offset.tolist()
        return (x + 0.5) * self.scale - 0.5 - dx, (y + 0.5) * self.scale - 0.5 - dy

    def to_full(self, at: Point) -> Point:
        dx, dy = self._steady.offset.tolist()
        return (at[0] + dx + 0.5) / self.scale - 0.5, (at[1] + dy + 0.5) / self.scale - 0.5

    def _reduce(self, small: Image) -> Image:
        height, width = (max(1, length // self._step) for length in small.shape)
        whole = small[: height * self._step, : width * self._step]
        return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)

    def _detail(self, levels: Image) -> Image:
        return cv2.addWeighted(levels, 1, cv2.blur(levels, (round(0.7 * self.die) | 1,) * 2), -1, 128)

    def _find_things(self, stirring: bool) -> None:
        self.blobs, self.hands = [], np.zeros_like(self.levels)
        change = cv2.absdiff(self.levels, self.ground)
        limit = CHANGE + 3 * self._noise
        if cv2.minMaxLoc(change)[1] <= limit:
            return
        edges = cv2.min(_edges(self.levels), _edges(self.ground))
        changed = _above(cv2.addWeighted(change, 1, edges, -0.4, 0), limit)
        changed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, _NEIGHBOURS)
        for outline in _outlines(changed):
            span, area = self._measure(outline)
            if span > LOOSE_SPAN or area > LOOSE_AREA or (span > SHADED_SPAN and self._at_edge(outline)):
                cv2.drawContours(self.hands, [outline], 0, (255,), -1)
            elif stirring and area > LEAST_AREA:
                self._add_blob(outline, clear=True)
        if stirring and cv2.countNonZero(self.hands):
            self._find_shaded(limit)

    def _find_shaded(self, limit: float) -> None:
        """Dice often roll through the shadow of the hand that threw them."""
        solid = self.differs(self._detail(self.ground))
        solid |= _above(cv2.subtract(self.levels, self.ground), limit)
        solid |= _above(cv2.subtract(self.ground, self.levels), DEEPER_THAN_SHADOW)
        for outline in _outlines(cv2.dilate(solid & self.hands, _NEIGHBOURS)):
            span, area = self._measure(outline)
            if span < SHADED_SPAN and area > 3 * LEAST_AREA and not self._at_edge(outline):
                self._add_blob(outline, clear=False)

    def _add_blob(self, outline: Image, *, clear: bool) -> None:
        x, y, width, height = cv2.boundingRect(outline)
        inside = np.zeros((height, width), np.uint8)
        cv2.drawContours(inside, [outline], 0, (255,), -1, offset=(-x, -y))
        mass = cv2.moments(inside & self.moving[y : y + height, x : x + width], binaryImage=True)
        if mass["m00"] >= max(3, 0.05 * self.die**2):
            self.blobs.append(Blob((x + mass["m10"] / mass["m00"], y + mass["m01"] / mass["m00"]), clear))

    def _measure(self, outline: Image) -> tuple[float, float]:
        """Its span and area in die widths."""
        _, _, width, height = cv2.boundingRect(outline)
        return max(width, height) / self.die, (cv2.contourArea(outline) + (width + height) * 0.8) / self.die**2

    def _at_edge(self, outline: Image) -> bool:
        x, y, width, height = cv2.boundingRect(outline)
        return min(x, y, self.levels.shape[1] - x - width, self.levels.shape[0] - y - height) <= 0

    def _stands_out(self, outline: Image) -> bool:
        """Whether its edge is sharper now than on the ground. That of a shadow, or of something now gone, is not."""
        rim = np.zeros_like(self.levels)
        cv2.drawContours(rim, [outline], 0, (255,), 3)
        sharper = cv2.subtract(_edges(self.levels), _edges(self.ground))
        softer = cv2.subtract(_edges(self.ground), _edges(self.levels))
        return bool(cv2.mean(sharper, rim)[0] - cv2.mean(softer, rim)[0] > OUTLINE)

    def _forget_ghosts(self) -> None:
        """Learns a change of light, a hand that was in the first picture, and whatever is left lying for good."""
        if not cv2.countNonZero(self.hands):
            return
        learn = self.still(FURNITURE_AFTER_S) if self.t - self._start > FURNITURE_AFTER_S else np.zeros_like(self.hands)
        learn &= cv2.erode(learn, np.ones((round(6 * self.die) | 1,) * 2, np.uint8))
        still = self.still(GHOST_AFTER_S)
        for outline in _outlines(self.hands):
            inside = np.zeros_like(still)
            cv2.drawContours(inside, [outline], 0, (255,), -1)
            if cv2.mean(still, inside)[0] > 0.97 * 255 and not self._stands_out(outline):
                learn |= inside & still
        cv2.copyTo(self.levels, learn, self.ground)


def _above(picture: Image, limit: float) -> Image:
    return cv2.threshold(picture, limit, 255, cv2.THRESH_BINARY)[1]


def _edges(picture: Image) -> Image:
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _NEIGHBOURS)


def _outlines(mask: Image) -> list[Image]:
    return [
        outline for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0] if len(outline) > 3
    ]
