"""The last seconds of motion. The watcher looks back through them to learn when a die came or went."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.frame import Image
from vision.watcher.masks import NEIGHBOURS, Point, above, both, patches
from vision.watcher.motion import SHARP, Motion

FRAMES_KEPT = 90
LONG_AGO_S = 60.0
# In die widths.
FACE_RADIUS = 0.55
FARTHEST_HAND = 4.0
LONGEST_DIE = 2.8  # with its sides, its blur and its own shadow
# Two looks at one die correlate at least this well, whatever the light.
ALIKE = 0.7
# One odd frame may be noise, or a die that flies past.
BARE_FRAMES = 2
MAYBE_SHADOW = 1


@dataclass(frozen=True, slots=True)
class Moment:
    """To save memory, `hands` is 255 for what is unlike a shadow and MAYBE_SHADOW for the rest of the hands."""

    t: float
    detail: Image
    hands: Image

    @classmethod
    def of(cls, motion: Motion) -> Self:
        return cls(motion.t, motion.detail, motion.hands & (motion.unlike_shadow | MAYBE_SHADOW))


class History:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._moments = deque([Moment.of(motion)], FRAMES_KEPT)
        self._idle = False

    def note(self) -> None:
        """Of a run of frames in which nothing moves, only the newest is kept."""
        motion = self._motion
        idle = not cv2.countNonZero(motion.moving)
        if idle and self._idle:
            self._moments.pop()
        self._moments.append(Moment.of(motion))
        self._idle = idle

    def look_of(self, at: Point) -> Image:
        """How the die at this place looks now."""
        return self._motion.detail[self._motion.box(at, FACE_RADIUS)].copy()

    def shows(self, at: Point, look: Image) -> bool:
        return _alike(self.look_of(at), look)

    def arrival(self, at: Point) -> tuple[float, float, float]:
        """When this place was last without its die, when the die was first there, and how far off the hands were."""
        moments = list(reversed(self._moments))
        first, bare = self._follow(moments, at, self.look_of(at))
        if bare is None:  # it was not seen to come
            return moments[-1].t - LONG_AGO_S, moments[first].t, 0.0
        return moments[bare].t, moments[first].t, min(self._clearance(each, at) for each in moments[first : first + 2])

    def departure(self, at: Point, look: Image, seen_at: float) -> tuple[float, float]:
        """When a die that was read here at `seen_at` was last there, and when its place was first without it."""
        moments = [moment for moment in self._moments if moment.t >= seen_at]
        last, bare = self._follow(moments, at, look)
        return moments[last].t if last else seen_at, moments[-1 if bare is None else bare].t

    def _follow(self, moments: list[Moment], at: Point, look: Image) -> tuple[int, int | None]:
        """Follows a die through the moments, past any hand: the last that shows it, and the next that shows it gone."""
        last, bare = 0, list[int]()
        box = self._motion.box(at, FACE_RADIUS)
        for number, moment in enumerate(moments):
            if _alike(moment.detail[box], look):
                last, bare = number, []
            elif not moment.hands[box].any():
                bare.append(number)
                if len(bare) == BARE_FRAMES:
                    break
        return last, bare[0] if bare else None

    def _clearance(self, moment: Moment, at: Point) -> float:
        """Dice often roll through the shadow of the hand that threw them, so a soft shadow does not count as hand."""
        die, box = self._motion.die, self._motion.box(at, FARTHEST_HAND + LONGEST_DIE)
        sharp = above(cv2.convertScaleAbs(moment.detail[box], beta=-128), SHARP)
        solid = both(above(moment.hands[box], 0), cv2.max(above(moment.hands[box], MAYBE_SHADOW), sharp))
        hands = np.zeros_like(solid)
        for patch in patches(cv2.morphologyEx(solid, cv2.MORPH_CLOSE, NEIGHBOURS), LONGEST_DIE * die):
            patch.paint(hands)
        rows, columns = np.nonzero(hands)
        pixels = np.hypot(columns + box[1].start - at[0], rows + box[0].start - at[1]).min(initial=math.inf)
        return min(FARTHEST_HAND, float(pixels) / die)


def _alike(one: Image, other: Image) -> bool:
    return bool(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0] >= ALIKE)
