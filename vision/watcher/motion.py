"""What moves in the small picture: hands, which are large, and loose things the size of a die.

Everything is judged by size and sharpness against a remembered background. Nothing knows the colour of skin or of dice:
colour counts only as a change, for a hand or a die may be as grey as the background.
"""

import math
from collections import deque
from collections.abc import Iterable
from functools import reduce

import cv2
import numpy as np

from vision.frame import Frame, Image, Point
from vision.watcher.masks import NEIGHBOURS, Box, Patch, above, both, edges, grown, overlap, patches
from vision.watcher.steady import Steady, middle
from vision.watcher.tint import tint_changed, tint_of

WORK_DIE_PX = 9
# In levels, which are about per cent of brightness.
CHANGE = 10
DETAIL_CHANGE = 7
DEEPER_THAN_SHADOW = 70
SHARP = 9
# In squared die widths. A hand is larger than a heap of dice, unless the picture's edge cuts it off.
LEAST_DIE_AREA = 0.45
HAND_AREA, CUT_HAND_AREA = 12.0, 4.0
COVER_AREA = 5.0
LARGEST_HANDFUL_AREA = 22.0  # of dice in flight, with their blur
# In die widths.
HAND_OUTLINE = 4.0
CLEAR_OF_HAND = 0.5
# A place left with less than this share of its contrast has lost something, not gained it.
GAP = 0.5
STEADY_SHARE = 0.85
# In seconds.
LAG_S = 0.06
BACKGROUND_AFTER_S = 0.15
GHOST_AFTER_S = 0.3
BUSY_SWEEP_S = 1.5  # the background is learned less often while things move, to save time
FURNITURE_AFTER_S = 20.0


class Motion:
    """Works on a reduced, steadied picture in which a die is `die` pixels wide. Masks are 0 or 255.

    `shaded` is every large change, such as a hand with its shadow, and `hands` is the solid part of that. `rolling`
    has the places of small things that move clear of the hands, and `at_edge` of those that the picture's edge cuts.
    """

    def __init__(self, frame: Frame, die_px: float) -> None:
        small_scale = frame.small.shape[1] / frame.size[0]
        self._step = max(1, round(die_px * small_scale / WORK_DIE_PX))
        self.scale = small_scale / self._step
        self.die = max(4.0, die_px * self.scale)
        self.t = self._start = self._swept = self._stirred = frame.t
        self._grey = self._reduce(frame.small)
        self._steady = Steady(self._grey)
        self.levels = self._steady.levels(self._grey, None)
        self.background, self._background_before = self.levels.copy(), self.levels.copy()
        self._levels_swept = self.levels
        self._tint = self._background_tint = tint_of(frame.thumb, self.levels.shape, self._steady.offset)
        self._background_trusted = False
        self.detail = self._detail(self.levels)
        self._recent = deque([(frame.t, self.detail)])
        self._moved = np.full(self.levels.shape, -math.inf, np.float32)
        self._noise = 0.0
        self.moving = self.shaded = self.hands = np.zeros_like(self.levels)
        self.rolling: list[Point] = []
        self.at_edge: list[Point] = []
        self.idle = True

    def see(self, frame: Frame) -> None:
        self.t = frame.t
        self._grey = self._reduce(frame.small)
        self.levels = self._steady.levels(self._grey, self.background)
        self.detail = self._detail(self.levels)
        while len(self._recent) > 1 and self.t - self._recent[1][0] >= LAG_S:
            self._recent.popleft()
        earlier = self._recent[0][1]
        self._recent.append((self.t, self.detail))
        noise = middle(cv2.absdiff(self.detail, earlier)[2::5, 2::5])
        self._noise += 0.2 * (min(noise, self._noise + 2) - self._noise)
        self.moving = self.differs(earlier)
        self.idle = not cv2.countNonZero(self.moving)
        if not self.idle:
            self._stirred = self.t
            np.putmask(self._moved, np.not_equal(cv2.dilate(self.moving, NEIGHBOURS), 0), self.t - self._start)
        sweep = self.t - self._swept >= (BUSY_SWEEP_S if self._stirred == self.t else GHOST_AFTER_S)
        if sweep or self.t - self._stirred < GHOST_AFTER_S:
            self._tint = tint_of(frame.thumb, self.levels.shape, self._steady.offset)
            self._find_things()
        if sweep:
            self._learn_background()

    def differs(self, detail: Image) -> Image:
        """Where the fine detail is not as in an earlier picture. Soft shadows and a little wobble do not count."""
        change = cv2.absdiff(self.detail, detail)
        limit = DETAIL_CHANGE + 2.5 * self._noise
        if cv2.minMaxLoc(change)[1] <= limit:
            return np.zeros_like(change)
        found = above(cv2.addWeighted(change, 1, cv2.min(edges(detail), edges(self.detail)), -0.3, 0), limit)
        if not cv2.countNonZero(found):
            return found
        # A speck of a pixel or two is noise.
        return both(found, above(cv2.blur(found, (3, 3)), 70))

    def still(self, seconds: float) -> Image:
        return (self._moved <= self.t - self._start - seconds + 1e-3).view(np.uint8) * np.uint8(255)

    def moved_at(self, at: Point) -> float:
        """When the face of a die lying here last moved."""
        return self._start + float(self._moved[self.box(at, 0.4)].max())

    def cover(self, dice: Iterable[Point]) -> Image:
        """The hands that are really there: not shadows, and not heaps of these dice."""
        cover, hands = np.zeros_like(self.shaded), self.shaded.copy()
        for x, y in dice:
            cv2.circle(hands, (round(x), round(y)), round(1.1 * self.die), (0,), -1)
        for patch in patches(hands):
            if patch.area > COVER_AREA * self.die**2 and self._is_there(patch):
                patch.paint(cover)
        return cover

    def accept(self, cover: Image) -> None:
        """All that lies still is the background from now on, but for `cover` and for what may be a hand that pauses."""
        busy = cover.copy()
        for patch in patches(self.shaded):
            if patch.at_edge(self.levels) and patch.count(self.still(GHOST_AFTER_S)) < STEADY_SHARE * patch.area:
                patch.paint(busy)
        self._learn(cv2.subtract(self.still(LAG_S), grown(busy, 2 * self.die)))
        if not cv2.countNonZero(cover):
            self._background_trusted = True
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

    def to_full(self, box: Box) -> tuple[float, float, float, float]:
        """The box's left, top, right and bottom in the camera's picture."""
        rows, columns = box
        corners = np.array([(columns.start, rows.start), (columns.stop, rows.stop)]) + self._steady.offset
        return tuple((corners / self.scale).ravel().tolist())

    def _around(self, patch: Patch, margin: float) -> Box:
        return self.box(patch.centre, patch.span / self.die / 2 + margin)

    def _reduce(self, small: Image) -> Image:
        height, width = (max(1, length // self._step) for length in small.shape)
        whole = small[: height * self._step, : width * self._step]
        return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)

    def _detail(self, levels: Image) -> Image:
        return cv2.addWeighted(levels, 1, cv2.blur(levels, (round(0.7 * self.die) | 1,) * 2), -1, 128)

    def _find_things(self) -> None:
        self.rolling, self.at_edge = [], []
        self.shaded, self.hands = np.zeros_like(self.levels), np.zeros_like(self.levels)
        change = cv2.absdiff(self.levels, self.background)
        limit = CHANGE + 2 * self._noise
        if cv2.minMaxLoc(change)[1] <= limit:
            return
        change = cv2.addWeighted(change, 1, cv2.min(edges(self.levels), edges(self.background)), -0.3, 0)
        tinted = tint_changed(self._tint, self._background_tint, self.die)
        changed = cv2.morphologyEx(cv2.max(above(change, limit), tinted), cv2.MORPH_CLOSE, NEIGHBOURS)
        loose = []
        for patch in patches(changed, self.die / 2):
            if patch.area > (CUT_HAND_AREA if patch.at_edge(self.levels) else HAND_AREA) * self.die**2:
                patch.paint(self.shaded)
            elif self.t - self._start - self._moved[patch.box].max() < BACKGROUND_AFTER_S:
                loose.append(patch)
            elif not self.shaded[self._around(patch, CLEAR_OF_HAND)].any():
                box = self._around(patch, 0.2)
                for now, background in self._planes():
                    background[box] = now[box]
        if cv2.countNonZero(self.shaded):
            loose += self._part_hands_from_shadows(tinted, limit)
        for patch in loose:
            if not self.hands[self._around(patch, CLEAR_OF_HAND)].any() and self._rolls(patch):
                (self.at_edge if patch.at_edge(self.levels) else self.rolling).append(patch.centre_of(self.moving))

    def _part_hands_from_shadows(self, tinted: Image, limit: float) -> list[Patch]:
        """A shadow is soft, a little darker and of the same colour. Gives the small things, such as dice, within it."""
        step = cv2.addWeighted(self.levels, 1, self.background, -1, 128)
        shadow = cv2.inRange(step, np.array(128 - DEEPER_THAN_SHADOW), np.array(128 + int(limit)))
        sharp = above(cv2.absdiff(self.detail, self._detail(self.background)), SHARP)
        unlike_shadow = cv2.max(tinted, cv2.bitwise_not(shadow))
        solid = both(self.shaded, cv2.max(unlike_shadow, sharp))
        small = []
        for patch in patches(cv2.morphologyEx(solid, cv2.MORPH_CLOSE, NEIGHBOURS), self.die / 2):
            if patch.area > LARGEST_HANDFUL_AREA * self.die**2 or patch.at_edge(self.levels):
                patch.paint(self.hands)
            elif patch.count(unlike_shadow) > LEAST_DIE_AREA * self.die**2:  # and so no crease in a dark sleeve
                small.append(patch)
        return small

    def _rolls(self, patch: Patch) -> bool:
        moves = patch.count(self.moving) >= max(3, 0.06 * self.die**2)
        return moves and patch.area > LEAST_DIE_AREA * self.die**2 and not self._is_gap(patch)

    def _is_gap(self, patch: Patch) -> bool:
        """Whether something has gone from here: a die taken away, or a wall behind a hand as grey as the floor."""
        around = middle(self.levels[self._around(patch, 0.7)])
        now, then = (
            np.abs(levels[patch.box][patch.mask > 0] - np.float32(around)).sum()
            for levels in (self.levels, self.background)
        )
        return bool(now < GAP * then)

    def _is_there(self, patch: Patch) -> bool:
        """Whether it has brought sharp edges. A shadow has not, nor has the trace of something now gone."""
        backgrounds = self._background_before, self.background
        unlike_before, unlike_background = (
            patch.count(above(cv2.absdiff(self.levels, g), CHANGE)) for g in backgrounds
        )
        if unlike_before < (1 - STEADY_SHARE) * unlike_background:
            return False
        now, then = (
            reduce(cv2.max, map(edges, [cv2.blur(levels[patch.box], (3, 3)), blue[patch.box], red[patch.box]]))
            for levels, blue, red in zip(*self._planes(), strict=True)
        )
        changes = [above(cv2.addWeighted(one, 1, other, -1.3, 0), SHARP) for one, other in ((now, then), (then, now))]
        least = 2 * HAND_OUTLINE * self.die
        # The outline tells best, for dice bring edges of their own. A soft shadow may have blurred it away.
        gained, lost = (overlap(change, grown(edges(patch.mask), 1)) for change in changes)
        if max(gained, lost) > max(least, 3 * min(gained, lost)):
            return gained > lost
        gained, lost = (overlap(change, grown(patch.mask, 2)) for change in changes)
        # The first picture may have had a hand in it; a background that has been read has not.
        return gained > max(least, lost * (0.4 if self._background_trusted else 1))

    def _learn_background(self) -> None:
        """Learns a change of light, a hand that was in the first picture, and whatever is left lying for good."""
        steady = cv2.subtract(
            self.still(GHOST_AFTER_S), above(cv2.absdiff(self.levels, self._levels_swept), CHANGE / 2)
        )
        self._swept, self._levels_swept = self.t, self.levels
        busy = cv2.bitwise_not(self.still(GHOST_AFTER_S))
        for patch in patches(self.shaded):
            idle_s = self.t - self._start - max(0.0, float(self._moved[patch.box][patch.mask > 0].max()))
            if patch.count(steady) < STEADY_SHARE * patch.area or (
                idle_s < FURNITURE_AFTER_S and self._is_there(patch)
            ):
                patch.paint(busy)
        self._learn(cv2.subtract(steady, grown(busy, 3 * self.die)))

    def _learn(self, where: Image) -> None:
        """What a large change replaces is remembered. If that was a resting arm, its going is then known at once."""
        cv2.copyTo(self.background, both(where, self.shaded), self._background_before)
        for now, background in self._planes():
            cv2.copyTo(now, where, background)

    def _planes(self) -> list[tuple[Image, Image]]:
        return [(self.levels, self.background), *zip(self._tint, self._background_tint, strict=True)]
