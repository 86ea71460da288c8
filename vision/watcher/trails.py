"""Joins the loose things of each frame into trails: the evidence that a die rolled."""

import math
from dataclasses import dataclass, field
from typing import Self

import cv2

from vision.frame import Image
from vision.watcher.masks import Box, Point, share
from vision.watcher.motion import Blob, Motion

# In die widths and seconds.
ROLL, LONG_ROLL = 1.0, 2.5
TOP_SPEED, LONGEST_STEP = 70.0, 6.0
SAME_PLACE = 0.9
LOST_AFTER_S = 0.25
SPIN_TRAVEL_PER_S = 3.0
# What moves only beside a hand or in its shadow might be a knuckle, so it is never proof of a throw.
SHADED_TRAVEL = 1.9
MOST_TRAILS = 200


@dataclass(frozen=True, slots=True)
class Footprint:
    """Where a blob was. What rolls leaves its place empty; dice that a hand uncovers one after another do not."""

    at: Point
    place: Box = field(repr=False)
    ground: Image = field(repr=False)
    contrast: float

    @classmethod
    def of(cls, blob: Blob, motion: Motion) -> Self:
        place = motion.box(blob.core, 0.3)
        ground = motion.ground[place].copy()
        return cls(blob.at, place, ground, _contrast(motion.levels[place], ground))

    def is_empty(self, motion: Motion) -> bool:
        faded = _contrast(motion.levels[self.place], self.ground) <= 0.6 * self.contrast
        return faded and share(motion.tinted, self.place) < 0.7


@dataclass(slots=True, eq=False)
class Trail:
    """A trail as far as its latest step. Where a cluster of dice splits, each inherits the trail.

    It has `rolled` so far up to `milestone`, and `reach` adds a little for the way since.
    """

    t: float
    at: Point
    span: float
    footprint: Footprint
    milestone: Footprint
    began: float
    origin: Point
    clear_steps: int
    steps: int = 1
    rolled: float = 0.0
    reach: float = 0.0
    speed: float = TOP_SPEED
    continued: bool = False

    @property
    def travel(self) -> float:
        """Die widths rolled. Time counts too, for a die may spin on the spot."""
        if self.steps < 3:
            return min(self.reach / 2, ROLL / 2)
        if self.clear_steps < 3:
            return min(self.reach / 2, SHADED_TRAVEL)
        spinning = max(0.0, (self.t - self.began) * self.clear_steps / self.steps - 0.25)
        return self.reach + SPIN_TRAVEL_PER_S * spinning


class Trails:
    def __init__(self) -> None:
        self.all: list[Trail] = []

    def follow(self, motion: Motion, frame_s: float) -> list[Trail]:
        """Gives the trails that have moved in this frame, which came `frame_s` after the last."""
        if not motion.blobs:
            return []
        recent = [trail for trail in self.all if motion.t - trail.t <= LOST_AFTER_S]
        moved = [_extend(blob, recent, motion, frame_s) for blob in motion.blobs]
        kept = [t for t in self.all if not t.continued and (t.steps > 2 or motion.t - t.t <= LOST_AFTER_S)]
        self.all = kept[-MOST_TRAILS:] + moved
        return moved


def _extend(blob: Blob, recent: list[Trail], motion: Motion, frame_s: float) -> Trail:
    footprint = Footprint.of(blob, motion)
    trail = Trail(motion.t, blob.at, blob.span, footprint, footprint, motion.t, blob.at, int(blob.clear))
    # The nearest, but a trail that is under way before a stray speck.
    for last in sorted(recent, key=lambda last: math.dist(last.at, blob.at) / motion.die - 0.15 * min(last.steps, 5)):
        step, seconds = math.dist(last.at, blob.at) / motion.die, motion.t - last.t
        slack = SAME_PLACE + max(0.0, max(last.span, blob.span) - 2) / 2
        # Dice only slow down, and one glimpse has no speed to carry it over a gap.
        farthest = 1.3 * last.speed * (seconds if last.steps > 1 else frame_s)
        if step > slack + min(farthest, LONGEST_STEP):
            continue
        if step > slack and not last.footprint.is_empty(motion):
            continue
        last.continued = True
        trail.began, trail.origin = last.began, last.origin
        trail.rolled, since = last.rolled, math.dist(last.milestone.at, blob.at) / motion.die
        if since > SAME_PLACE and last.milestone.is_empty(motion):
            trail.rolled, since = last.rolled + since, 0
        elif since < LONG_ROLL:
            trail.milestone = last.milestone
        trail.reach = max(last.reach, trail.rolled + min(since, SAME_PLACE))
        trail.speed = step / seconds if last.steps == 1 else max(step / seconds, 0.6 * last.speed)
        trail.steps += last.steps
        trail.clear_steps += last.clear_steps
        break
    return trail


def _contrast(patch: Image, ground: Image) -> float:
    return float(cv2.norm(patch, ground, cv2.NORM_L1)) / patch.size
