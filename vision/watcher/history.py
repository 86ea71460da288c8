"""The last seconds of motion. The watcher looks back through them to learn when a die came or went."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Image, Point
from vision.watcher.motion import SHARP, Motion

FRAMES_KEPT = 90
LONG_AGO_S, JUST_NOW_S = 60.0, 0.4
LONGEST_GAP_S = 0.3  # in a longer gap between two frames, a hand can come and go unseen
# In die widths.
FACE_RADIUS = 0.55
FARTHEST_HAND = 4.0
STRIKER_REACH = 3.0
# Two looks at one die correlate at least this well, whatever the light, and two at the very same picture this well.
ALIKE, SAME = 0.7, 0.92
# One odd frame may be noise, or a die that flies past.
BARE_FRAMES = 2


@dataclass(frozen=True, slots=True)
class PastFrame:
    """What `Motion` held at time `t`, which was `gap_s` after the frame before."""

    t: float
    gap_s: float
    detail: Image
    hands: Image


class History:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._frames = deque([PastFrame(motion.t, 0, motion.detail, motion.hands)], FRAMES_KEPT)
        self._idle = False

    def note(self) -> None:
        """Of a run of frames in which nothing moves, only the newest is kept."""
        motion, gap_s = self._motion, self._motion.t - self._frames[-1].t
        if motion.idle and self._idle:
            self._frames.pop()
        self._frames.append(PastFrame(motion.t, gap_s, motion.detail, motion.hands))
        self._idle = motion.idle

    def look_of(self, at: Point) -> Image:
        """How the die at this place looks now."""
        return self._motion.detail[self._motion.box(at, FACE_RADIUS)].copy()

    def shows(self, at: Point, look: Image) -> bool:
        return _likeness(self.look_of(at), look) >= ALIKE

    def hand_was_near(self, at: Point) -> bool:
        """A hand that leaves the picture, or has the table's own colour, is seen in pieces that seem to roll."""
        box, since = self._motion.box(at, FARTHEST_HAND), self._motion.t - JUST_NOW_S
        return any(frame.hands[box].any() for frame in self._frames if frame.t >= since)

    def arrival(self, at: Point, before: Image) -> tuple[float, float, float]:
        """When this place was last without its die, when the die was first there, and how far off the hands were.

        Beside a wall, a plain die is much like its place `before` it came, so a frame must be more like it than that.
        """
        frames, look = list(reversed(self._frames)), self.look_of(at)
        when_bare = _likeness(before[self._motion.box(at, FACE_RADIUS)], look)
        first, bare = self._follow(frames, at, look, max(ALIKE, (1 + when_bare) / 2) if when_bare < SAME else ALIKE)
        if bare is None:  # it was not seen to come
            return frames[-1].t - LONG_AGO_S, max(frames[first].t, self._motion.moved_at(at)), 0.0
        return frames[bare].t, frames[first].t, self._clearance(frames[first : first + 2], at)

    def departure(self, at: Point, look: Image, seen_at: float) -> tuple[float, float, float, Point]:
        """When a die that lay here at `seen_at` was last there and when gone, the hands' distance, and its push."""
        frames = [frame for frame in self._frames if frame.t >= seen_at]
        last, bare = self._follow(frames, at, look, ALIKE)
        # The hand that took it may have come and gone before the oldest frame that is kept.
        watched = last or frames[0].t == seen_at
        clearance = self._clearance(frames[last : last + 2], at) if watched else 0.0
        after = frames[last].t if last else seen_at
        return after, frames[-1 if bare is None else bare].t, clearance, self._push(at, after)

    def _push(self, at: Point, t: float) -> Point:
        """Away from what moved near this place at time `t`. The nearest motion counts most."""
        frames, box = [frame for frame in self._frames if frame.t <= t][-2:], self._motion.box(at, STRIKER_REACH)
        if len(frames) < 2:
            return 0.0, 0.0
        rows, columns = np.nonzero(cv2.absdiff(frames[0].detail[box], frames[1].detail[box]) > SHARP)
        away = (at[0] - columns - box[1].start + 1j * (at[1] - rows - box[0].start)) / self._motion.die
        away = away[np.abs(away) > FACE_RADIUS]
        push = (away / np.abs(away) ** 4).sum() / ((1 / np.abs(away) ** 3).sum() + 1)
        return float(push.real), float(push.imag)

    def _follow(self, frames: list[PastFrame], at: Point, look: Image, alike: float) -> tuple[int, int | None]:
        """Follows a die through the frames, past any hand: the last that shows it, and the next that shows it gone."""
        last, bare = 0, list[int]()
        box = self._motion.box(at, FACE_RADIUS)
        for number, frame in enumerate(frames):
            if _likeness(frame.detail[box], look) >= alike:
                last, bare = number, []
            elif not frame.hands[box].any():
                bare.append(number)
                if len(bare) == BARE_FRAMES:
                    break
        return last, bare[0] if bare else None

    def _clearance(self, frames: list[PastFrame], at: Point) -> float:
        if any(frame.gap_s > LONGEST_GAP_S for frame in frames):
            return 0.0
        die, box = self._motion.die, self._motion.box(at, FARTHEST_HAND)
        rows, columns = np.nonzero(np.any([frame.hands[box] for frame in frames], axis=0))
        pixels = np.hypot(columns + box[1].start - at[0], rows + box[0].start - at[1]).min(initial=math.inf)
        return min(FARTHEST_HAND, float(pixels) / die)


def _likeness(one: Image, other: Image) -> float:
    return float(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0])
