"""Joins the loose things of each frame into trails: the evidence that a die rolled."""

import math
from dataclasses import dataclass, field

import cv2

from vision.frame import Image
from vision.watcher.motion import Blob, Box, Motion, Point

# In die widths and seconds.
TOP_SPEED, LONGEST_STEP = 70.0, 6.0
SAME_PLACE = 0.9
LOST_AFTER_S = 0.22
SPIN_TRAVEL_PER_S = 2.5
# What moves only inside a shadow might be a knuckle, so it is never proof of a throw.
SHADED_TRAVEL = 1.9
MOST_TRAILS = 200


@dataclass(slots=True, eq=False)
class Trail:
    """A trail as far as its latest step. Where a cluster of dice splits, each inherits the trail."""

    t: float
    at: Point
    began: float
    origin: Point
    reach: float
    steps: int
    clear_steps: int
    place: Box = field(repr=False)
    ground: Image = field(repr=False)
    contrast: float
    continued: bool = False

    @property
    def travel(self) -> float:
        """Die widths rolled. Time counts too, for a die may spin on the spot."""
        if self.steps < 2:
            return 0.0
        if self.clear_steps < 2:
            return min(self.reach / 2, SHADED_TRAVEL)
        spinning = max(0.0, (self.t - self.began) * self.clear_steps / self.steps - 0.3)
        return (self.reach + SPIN_TRAVEL_PER_S * spinning) * min(1.0, (self.steps - 1) / 2)


class Trails:
    def __init__(self) -> None:
        self.all: list[Trail] = []

    def follow(self, motion: Motion) -> list[Trail]:
        """Gives the trails that have moved in this frame."""
        if not motion.blobs:
            return []
        recent = [trail for trail in self.all if motion.t - trail.t <= LOST_AFTER_S]
        moved = [self._extend(blob, recent, motion) for blob in motion.blobs]
        kept = [t for t in self.all if not t.continued and (t.steps > 1 or motion.t - t.t <= LOST_AFTER_S)]
        self.all = kept[-MOST_TRAILS:] + moved
        return moved

    def _extend(self, blob: Blob, recent: list[Trail], motion: Motion) -> Trail:
        place = motion.box(blob.at, 0.4)
        ground = motion.ground[place].copy()
        contrast = _contrast(motion.levels[place], ground)
        trail = Trail(motion.t, blob.at, motion.t, blob.at, 0, 1, int(blob.clear), place, ground, contrast)
        for last in sorted(recent, key=lambda last: math.dist(last.at, blob.at)):
            step = math.dist(last.at, blob.at) / motion.die
            if step > min(SAME_PLACE + TOP_SPEED * (motion.t - last.t), LONGEST_STEP):
                continue
            # Dice uncovered one after another are no trail: what rolls leaves its place empty.
            if step > SAME_PLACE and _contrast(motion.levels[last.place], last.ground) > 0.6 * last.contrast:
                continue
            last.continued = True
            trail.began, trail.origin = last.began, last.origin
            trail.reach = max(last.reach, math.dist(last.origin, blob.at) / motion.die)
            trail.steps += last.steps
            trail.clear_steps += last.clear_steps
            break
        return trail


def _contrast(patch: Image, ground: Image) -> float:
    return float(cv2.norm(patch, ground, cv2.NORM_L1)) / patch.size
