"""Remembers the dice that lie on the table, and works out how each die of a new reading got there."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count

import cv2

from vision.frame import Image
from vision.reader import Die
from vision.watcher.motion import Box, Motion, Point
from vision.watcher.trails import Trail
from zonk_table.sighting import Arrival, SeenDie, Zone

# In die widths.
SAME_SPOT = 0.3
NUDGE = 0.8
TRAIL_END = 1.3
PUSH_START = 1.6
KNOCK_REACH = 8.0
ROLL, LONG_ROLL = 1.0, 2.5
# In seconds.
LIFT_S = 0.3
PLACED_BEFORE_S = 0.25
ALIKE = 0.8


@dataclass(slots=True, eq=False)
class Lying:
    """`seen` is when its place last looked as when it was read, and `absent_s` the longest that it did not."""

    die: SeenDie
    at: Point
    place: Box
    look: Image
    seen: float
    absent_s: float = 0.0


class Layout:
    def __init__(self) -> None:
        self.dice: list[Lying] = []
        self._ids: Iterator[int] = count(1)

    def glance(self, motion: Motion) -> None:
        for old in self.dice:
            if _alike(motion.detail[old.place], old.look):
                old.seen = motion.t
            old.absent_s = max(old.absent_s, motion.t - old.seen)

    def holds(self, at: Point, motion: Motion) -> bool:
        """Whether a known die lies here, looking as it did."""
        return any(old.seen == motion.t and math.dist(old.at, at) < SAME_SPOT * motion.die for old in self.dice)

    def update(
        self, found: list[Die], motion: Motion, trails: list[Trail], cover: Image, zone: Callable[[float, float], Zone]
    ) -> list[Trail]:
        """Takes in a reading of dice at rest. Gives back the trails that led to none of them."""
        gone, dice, arrived = list(self.dice), [], []
        for die in found:
            at, place = (at := motion.from_full(die.x, die.y)), motion.box(at, 0.6)
            seen = SeenDie(0, die.value, die.x, die.y, zone(die.x, die.y), die.sure, die.flat, die.rivals)
            new = Lying(seen, at, place, motion.detail[place].copy(), motion.t)
            if old := next((old for old in gone if _stayed(old, new, motion, trails)), None):
                gone.remove(old)
                # A shadow or a finger must not change what a die was surely read as, nor the wobble its zone.
                best = old.die if old.die.sure and old.die.flat else seen
                new.die = replace(best, id=old.die.id, x=die.x, y=die.y, zone=old.die.zone)
                new.die = replace(new.die, arrival=Arrival.STAYED, travel=0.0, hidden=False)
            elif _share(cover, motion.box(at, 1.6)) < 0.3 or _trail_to(new, motion, trails):
                arrived.append(new)
            else:
                continue  # in the hand, or half under it
            dice.append(new)

        led = {id(new): _trail_to(new, motion, trails) for new in arrived}
        began = min((trail.began for trail in trails if trail.travel >= LONG_ROLL), default=math.inf)
        for new in arrived:
            travel = trail.travel if (trail := led[id(new)]) else 0.0
            early = motion.moved_at(new.at) < began - PLACED_BEFORE_S
            arrival = Arrival.ROLLED if travel >= ROLL else Arrival.PLACED if early else Arrival.UNCOVERED
            if motion.moved_at(new.at) == -math.inf:
                arrival = Arrival.STAYED
            new.die = replace(new.die, id=next(self._ids), arrival=arrival, travel=travel)

        for old in gone:
            if old.seen == motion.t or _share(cover, old.place) > 0.2:
                dice.append(old)
                old.die = replace(old.die, arrival=Arrival.STAYED, travel=0.0, hidden=old.seen < motion.t)
            elif shifted := _shifted(old, [(new, led[id(new)]) for new in arrived], motion, began):
                arrived.remove(shifted)
                shifted.die = replace(shifted.die, id=old.die.id, arrival=Arrival.SHIFTED)
        self.dice = dice
        return [t for t in trails if all(math.dist(t.at, new.at) > TRAIL_END * motion.die for new in dice)]


def _stayed(old: Lying, new: Lying, motion: Motion, trails: list[Trail]) -> bool:
    if math.dist(old.at, new.at) > SAME_SPOT * motion.die or old.seen < motion.t:
        return False
    if old.absent_s < LIFT_S:
        return True
    if old.die.value != new.die.value and new.die.sure:
        return False
    trail = _trail_to(new, motion, trails)
    return not (trail and trail.travel >= LONG_ROLL and math.dist(trail.at, new.at) < 0.5 * motion.die)


def _trail_to(new: Lying, motion: Motion, trails: list[Trail]) -> Trail | None:
    """The longest trail that ends at this die. One that ends beside it counts only if they stopped together."""
    stopped = motion.moved_at(new.at)
    ending = [
        trail
        for trail in trails
        if (gap := math.dist(trail.at, new.at) / motion.die) < TRAIL_END
        and (gap < NUDGE or abs(trail.t - stopped) < PLACED_BEFORE_S)
    ]
    return max(ending, key=lambda trail: trail.travel, default=None)


def _shifted(old: Lying, arrived: list[tuple[Lying, Trail | None]], motion: Motion, began: float) -> Lying | None:
    """The new die that is this old one, moved along the floor."""
    # A die that still lay there when others were rolling cannot be one of them.
    knocked = old.seen > began + 0.05
    best, least = None, math.inf
    for new, trail in arrived:
        if new.die.arrival == Arrival.SHIFTED:
            continue
        gap = math.dist(old.at, new.at) / motion.die
        same = new.die.value == old.die.value
        pushed = (
            trail is not None
            and abs(trail.began - old.seen) < LIFT_S
            and math.dist(trail.origin, old.at) < PUSH_START * motion.die
        )
        nudged = gap < NUDGE and new.die.travel < LONG_ROLL
        struck = knocked and gap < KNOCK_REACH and motion.moved_at(new.at) >= old.seen
        if struck or (same and (pushed or nudged)):
            cost = gap - 2 * pushed - 2 * same + 0.2 * abs(new.die.travel - gap)
            if cost < least:
                best, least = new, cost
    return best


def _alike(patch: Image, look: Image) -> bool:
    now, then = patch.astype("float32").ravel() - 128, look.astype("float32").ravel() - 128
    power, old_power = float(now @ now), float(then @ then)
    return float(now @ then) > ALIKE * math.sqrt(power * old_power) and power > 0.3 * old_power


def _share(mask: Image, box: Box) -> float:
    return float(cv2.mean(mask[box])[0]) / 255
