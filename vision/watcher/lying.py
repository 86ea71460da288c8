"""Remembers the dice that lie on the table, and works out how each die of a new reading got there."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count

import cv2
import numpy as np

from vision.frame import Image
from vision.reader.reading import Die, Reading
from vision.watcher.masks import Box, Point, both, share
from vision.watcher.motion import Motion
from vision.watcher.trails import LONG_ROLL, ROLL, SHADED_TRAVEL, Trail
from zonk_table.referee.observation import Arrival, SeenDie, Zone

# In die widths.
SAME_SPOT = 0.3
NUDGE = 0.8
TRAIL_END = 1.3
PUSH_START = 1.6
STRIKE, KNOCK_REACH = 1.5, 8.0
TOO_CLOSE_TO_CALL = 1.0
ROLLS_ON = 5.0  # under a hand
UNFOLLOWED_TRAVEL = 1.5  # credited to a die that came during a throw, where no hand had been
# In seconds.
LIFT_S = 0.3
PLACED_BEFORE_S = 0.25
REMEMBERED_S = 10.0
ALIKE = 0.8
UNREAD = 0


@dataclass(slots=True, eq=False)
class Lying:
    """`seen` is when its place last looked as when it was read, and `absent_s` the longest that it did not.

    It was `struck` if a rolling die, and no hand, was there when it went.
    """

    die: SeenDie
    at: Point
    place: Box
    look: Image
    seen: float
    absent_s: float = 0.0
    struck: bool | None = None
    trail: Trail | None = None


class Layout:
    def __init__(self) -> None:
        self.dice: list[Lying] = []
        self._unseen: list[Lying] = []
        self._updated = -math.inf
        self._ids: Iterator[int] = count(1)
        self._read_before: Callable[[], Reading] | None = None

    def clear(self) -> None:
        self.dice, self._unseen, self._read_before = [], [], None

    def glance(self, motion: Motion, trails: list[Trail]) -> None:
        for old in self.dice + self._unseen:
            if _alike(motion.detail[old.place], old.look):
                old.seen, old.struck = motion.t, None
            elif old.struck is None:
                old.struck = share(motion.hands, old.place) < 0.5 and any(
                    trail.travel >= LONG_ROLL
                    and motion.t - trail.t < LIFT_S / 2
                    and math.dist(trail.at, old.at) < (STRIKE + trail.span / 2) * motion.die
                    for trail in trails
                )
            old.absent_s = max(old.absent_s, motion.t - old.seen)

    def note_unread(
        self, motion: Motion, as_read: Image, tray: Image, trails: list[Trail], read: Callable[[], Reading]
    ) -> None:
        """As a throw begins, notes what has been put down since the last reading.

        There is no time to `read` this picture now, and no need unless one of those things gets knocked.
        """
        if not self.dice:
            return
        size = (round(motion.die) | 1,) * 2
        now, then = (
            cv2.blur(cv2.absdiff(detail, np.full_like(detail, 128)), size) for detail in (motion.detail, as_read)
        )
        least = 0.5 * float(np.median([np.abs(old.look.astype(int) - 128).mean() for old in self.dice]))
        calm = cv2.erode(both(motion.still(0.1), tray), np.ones((3, 3), np.uint8))
        gained = both(cv2.subtract(now, then), calm)
        taken = [trail.at for trail in trails if trail.travel >= ROLL]
        for x, y in taken + [old.at for old in self.dice + self._unseen if old.seen == motion.t]:
            cv2.circle(gained, (round(x), round(y)), round(motion.die), (0,), -1)
        for _ in range(6):
            _, strength, _, (x, y) = cv2.minMaxLoc(gained)
            if strength <= least:
                break
            cv2.circle(gained, (x, y), round(motion.die), (0,), -1)
            place, self._read_before = motion.box((x, y), 0.6), read
            self._unseen.append(Lying(SeenDie(0, UNREAD, 0, 0), (x, y), place, motion.detail[place].copy(), motion.t))

    def holds(self, at: Point, motion: Motion) -> bool:
        """Whether a known die lies here, looking as it did."""
        return any(old.seen == motion.t and math.dist(old.at, at) < SAME_SPOT * motion.die for old in self.dice)

    def update(
        self, found: list[Die], motion: Motion, trails: list[Trail], cover: Image, zone: Callable[[float, float], Zone]
    ) -> list[Trail]:
        """Takes in a reading of dice at rest. Gives back the trails that led to none of them."""
        unread = [old for old in self._unseen if old.die.value == UNREAD]
        gone, dice, arrived = [old for old in self.dice + self._unseen if old not in unread], [], []
        for die in found:
            place = motion.box(at := motion.from_full(die.x, die.y), 0.6)
            seen = SeenDie(0, die.value, die.x, die.y, zone(die.x, die.y), die.sure, die.flat, die.rivals)
            new = Lying(seen, at, place, motion.detail[place].copy(), motion.t, trail=_trail_to(at, motion, trails))
            if old := next((old for old in gone if _stayed(old, new, motion)), None):
                gone.remove(old)
                # A shadow or a finger must not change what a die was surely read as, nor the wobble its zone.
                best = old.die if old.die.sure and old.die.flat else seen
                new.die = _at_rest(replace(best, id=old.die.id, x=die.x, y=die.y, zone=old.die.zone))
            elif die.sure or new.trail or share(cover, motion.box(at, 1.6)) < 0.3:
                new.die = replace(seen, id=next(self._ids))
                arrived.append(new)
            else:
                continue  # a knuckle, or a die half under the hand
            dice.append(new)

        began = min((trail.began for trail in trails if trail.travel >= LONG_ROLL), default=math.inf)
        # These went under a hand, and were left over from an earlier reading.
        hidden = [trail for trail in trails if trail.travel > SHADED_TRAVEL and trail.t <= self._updated]
        self._updated = motion.t
        for new in arrived:
            if not (new.trail and new.trail.travel >= ROLL):
                near = (trail for trail in hidden if math.dist(trail.at, new.at) < ROLLS_ON * motion.die)
                new.trail = max(near, key=lambda trail: trail.travel, default=new.trail)
            new.die = _arrival(new, motion, unread, began)
        self._unseen, listed = [], self.dice
        for old in gone + self._knocked(unread, motion):
            if old in listed and old.seen == motion.t:
                dice.append(replace(old, die=_at_rest(old.die)))
            elif (old in listed or old in unread) and _mark_shifted(old, arrived, motion):
                continue
            elif old in listed and share(cover, old.place) > 0.2:
                dice.append(replace(old, die=replace(_at_rest(old.die), hidden=True)))
            elif old not in unread and motion.t - old.seen < REMEMBERED_S:
                # It may lie under a hand that was not made out.
                self._unseen.append(old)
        self.dice = dice
        return [
            trail for trail in trails if not any(_ends_at(trail, new.at, motion) for new in dice if not new.die.hidden)
        ]

    def _knocked(self, unread: list[Lying], motion: Motion) -> list[Lying]:
        """Those of the unread things that were dice, and were struck; each now has its value."""
        read, self._read_before = self._read_before, None
        struck = [old for old in unread if old.struck]
        knocked = []
        for die in read().dice if read and struck else ():
            at = motion.from_full(die.x, die.y)
            if old := next((old for old in struck if math.dist(old.at, at) < NUDGE * motion.die), None):
                struck.remove(old)
                old.die, old.at = replace(old.die, value=die.value), at
                knocked.append(old)
        return knocked


def _at_rest(die: SeenDie) -> SeenDie:
    return replace(die, arrival=Arrival.STAYED, travel=0.0, hidden=False)


def _stayed(old: Lying, new: Lying, motion: Motion) -> bool:
    if math.dist(old.at, new.at) > SAME_SPOT * motion.die or old.seen < motion.t:
        return False
    if old.absent_s < LIFT_S:
        return True
    if old.die.value != new.die.value and new.die.sure:
        return False
    return not (new.trail and new.trail.travel >= LONG_ROLL and math.dist(new.trail.at, new.at) < motion.die / 2)


def _arrival(new: Lying, motion: Motion, unread: list[Lying], began: float) -> SeenDie:
    moved_at, travel = motion.moved_at(new.at), new.trail.travel if new.trail else 0.0
    if moved_at == -math.inf:
        return new.die
    lay_there = any(old.seen == motion.t and math.dist(old.at, new.at) < motion.die / 2 for old in unread)
    if travel >= ROLL and not lay_there:
        return replace(new.die, arrival=Arrival.ROLLED, travel=travel)
    early = lay_there or moved_at < began - PLACED_BEFORE_S
    if not early and motion.handled_at(new.at) < began - PLACED_BEFORE_S < math.inf:
        return replace(new.die, arrival=Arrival.ROLLED, travel=UNFOLLOWED_TRAVEL)
    return replace(new.die, arrival=Arrival.PLACED if early else Arrival.UNCOVERED, travel=travel * (not lay_there))


def _ends_at(trail: Trail, at: Point, motion: Motion) -> bool:
    return math.dist(trail.at, at) / motion.die < max(TRAIL_END, trail.span / 2)


def _trail_to(at: Point, motion: Motion, trails: list[Trail]) -> Trail | None:
    """The longest trail that ends at this die. One that ends beside it counts only if they stopped together."""
    stopped = motion.moved_at(at)
    ending = [
        trail
        for trail in trails
        if _ends_at(trail, at, motion)
        and (math.dist(trail.at, at) < NUDGE * motion.die or abs(trail.t - stopped) < PLACED_BEFORE_S)
    ]
    return max(ending, key=lambda trail: trail.travel, default=None)


def _mark_shifted(old: Lying, arrived: list[Lying], motion: Motion) -> bool:
    """Finds the new die that is this old one, moved along the floor, and takes it off the list."""
    fits = []
    for new in arrived:
        gap = math.dist(old.at, new.at) / motion.die
        same = new.die.value == old.die.value
        pushed = (
            new.trail is not None
            and abs(new.trail.began - old.seen) < LIFT_S
            and math.dist(new.trail.origin, old.at) < PUSH_START * motion.die
        )
        nudged = gap < NUDGE and new.die.travel < LONG_ROLL
        knocked = old.struck and gap < KNOCK_REACH and motion.moved_at(new.at) >= old.seen
        # Walls keep a knocked die in, and a thrown one may fly over it.
        if (knocked and Zone.OUTSIDE not in (old.die.zone, new.die.zone)) or (same and (pushed or nudged)):
            fits.append((gap - pushed - 3 * same, new))
    if not fits:
        return False
    (cost, best), *others = sorted(fits, key=lambda fit: fit[0])
    arrived.remove(best)
    best.die = replace(best.die, id=old.die.id or best.die.id, arrival=Arrival.SHIFTED)
    for other_cost, other in others:
        if other_cost - cost < TOO_CLOSE_TO_CALL and other.die.value != best.die.value:
            other.die = replace(other.die, sure=False, rivals=(*other.die.rivals, best.die.value))
    return True


def _alike(patch: Image, look: Image) -> bool:
    now, then = patch.astype("float32").ravel() - 128, look.astype("float32").ravel() - 128
    power, old_power = float(now @ now), float(then @ then)
    return float(now @ then) > ALIKE * math.sqrt(power * old_power) and power > 0.3 * old_power
