"""Gives each die at rest an id, which lasts from one reading to the next for as long as the die stays in its place."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vision.frame import Image, Point
from vision.reader.reading import Die
from vision.watcher.history import History
from vision.watcher.motion import Motion
from zonk_table.referee.observation import Departure, SeenDie, Zone

# In die widths.
SAME_PLACE, SAME_PLACE_UNSEEN = 0.35, 0.15
TAKEN_PLACE = 0.8
MISSING_S = 4.0


@dataclass(frozen=True, slots=True, eq=False)
class RestingDie:
    """`at` is its place in the steadied picture, and `look` how that place looked at `seen_at`."""

    die: SeenDie
    at: Point
    look: Image
    seen_at: float


class RestingDice:
    def __init__(self, motion: Motion, history: History, ids: Iterator[int]) -> None:
        self._motion, self._history, self._ids = motion, history, ids
        self.present: list[RestingDie] = []
        self.as_read = motion.detail.copy()  # each part of the picture, as it was when it was last read
        # A die that a reading misses keeps its id if it turns up again, unless it went and something rolled.
        self._missing: list[RestingDie] = []
        self._rolled_by = -math.inf

    def in_doubt(self) -> list[Point]:
        """The places of the dice in view that are unsure, or do not look as they did."""
        return [
            old.at
            for old in self.present
            if not (self._lies_on(old) or self._motion.hands[self._motion.box(old.at, 0)].all())
        ]

    def update(self, found: Sequence[tuple[Die, Point, Zone]], cover: Image, *, rolled: bool) -> tuple[Departure, ...]:
        """Takes the dice of a reading, and gives those that have gone. Something has `rolled` since the last one."""
        before, now, history, ids = self.present, self._motion.t, self._history, self._ids
        self._rolled_by = now if rolled else self._rolled_by
        known = before + [old for old in self._missing if now - old.seen_at < MISSING_S]
        self.present = []
        for die, at, zone in found:
            if old := next((old for old in known if self._is_same(old, die, at)), None):
                known.remove(old)
                seen = _looked_at_again(old.die, die)
            else:
                after, by, clearance = history.arrival(at, self.as_read)
                seen = SeenDie(next(ids), die.value, die.x, die.y, zone, die.sure, die.flat, die.rivals, die.chances)
                seen = replace(seen, came_after=after, came_by=by, clearance=clearance, presence=die.presence)
            self.present.append(RestingDie(seen, at, history.look_of(at), now))

        gone, self._missing = [], []
        for old in known:
            taken = any(math.dist(old.at, other.at) < TAKEN_PLACE * self._motion.die for other in self.present)
            if old in before and not taken and self._lies_on(old):
                self.present.append(replace(old, die=replace(old.die, hidden=False), seen_at=now))
            elif old in before and not taken and self._may_be_hidden(old.at, cover):
                self.present.append(_hidden(old))
            else:
                self._missing += [] if taken else [_hidden(old)]
                gone += [old] if old in before else []
        return tuple(Departure(old.die.id, *history.departure(old.at, old.look, old.seen_at)) for old in gone)

    def _is_same(self, old: RestingDie, die: Die, at: Point) -> bool:
        """A die that was out of sight must be in just its place, and look as it did."""
        distance = math.dist(at, old.at) / self._motion.die
        other_face = die.value != old.die.value and die.sure and old.die.sure
        if other_face or distance > (SAME_PLACE_UNSEEN if old.die.hidden else SAME_PLACE):
            return False
        if self._rolled_by > old.seen_at and self._history.arrival(at, self.as_read)[0] > old.seen_at:
            return False  # its place has been bare, and another die has rolled there
        return not old.die.hidden or self._history.shows(old.at, old.look)

    def _lies_on(self, old: RestingDie) -> bool:
        """A die that was read surely is there while its place looks the same, though blur or a shadow hide its pips."""
        return old.die.sure and self._history.shows(old.at, old.look)

    def _may_be_hidden(self, at: Point, cover: Image) -> bool:
        motion, face = self._motion, self._motion.box(at, 0.4)
        return bool(motion.moving[face].any() or motion.hands[face].any() or cover[motion.box(at, 0.6)].any())


def _hidden(old: RestingDie) -> RestingDie:
    return replace(old, die=replace(old.die, hidden=True))


def _looked_at_again(seen: SeenDie, die: Die) -> SeenDie:
    """A sure look stands. Unsure looks are averaged."""
    seen = replace(seen, hidden=False, presence=max(seen.presence, die.presence))
    if seen.sure and not die.sure:
        return seen
    chances = die.chances
    if not die.sure and seen.chances and chances:
        chances = tuple((before + now) / 2 for before, now in zip(seen.chances, chances, strict=True))
    value = 1 + chances.index(max(chances)) if chances and not die.sure else die.value
    rivals = () if die.sure else tuple(sorted({seen.value, die.value, *die.rivals} - {value}))
    flat = die.flat or seen.flat  # a die cannot begin to lean while it lies still, so one doubt is overruled
    return replace(seen, value=value, sure=die.sure, flat=flat, rivals=rivals, chances=chances)
