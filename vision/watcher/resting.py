"""Gives each die at rest an id that lasts from one reading to the next. This is the only place that matches dice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vision.frame import Image
from vision.reader.reading import Die
from vision.watcher.history import History
from vision.watcher.masks import Point
from vision.watcher.motion import Motion
from zonk_table.referee.observation import Departure, SeenDie, Zone

# In die widths.
SAME_PLACE, SAME_PLACE_UNSEEN = 0.35, 0.15
TAKEN_PLACE = 0.8
MISSING_S = 4.0


@dataclass(frozen=True, slots=True, eq=False)
class RestingDie:
    die: SeenDie
    at: Point
    look: Image
    seen_at: float


class RestingDice:
    def __init__(self, motion: Motion, history: History, ids: Iterator[int]) -> None:
        self._motion, self._history, self._ids = motion, history, ids
        self.present: list[RestingDie] = []
        # A die that a reading misses keeps its id if it turns up again, unless it went and something rolled.
        self._missing: list[RestingDie] = []
        self._rolled_by = -math.inf

    def update(self, found: Sequence[tuple[Die, Point, Zone]], cover: Image, *, rolled: bool) -> tuple[Departure, ...]:
        """Takes the dice of a reading, and gives those that have gone. Something has `rolled` since the last one."""
        before = self.present
        missing = [old for old in self._missing if self._motion.t - old.seen_at < MISSING_S]
        self._rolled_by = self._motion.t if rolled else self._rolled_by
        known, arrivals = before + missing, [self._history.arrival(at) for _, at, _ in found]
        costs = sorted(
            (self._cost(old, die, at, replaced=min(self._rolled_by, arrivals[row][0]) > old.seen_at), row, column)
            for row, (die, at, _) in enumerate(found)
            for column, old in enumerate(known)
        )
        matches: dict[int, RestingDie] = {}
        for cost, row, column in costs:
            if cost < math.inf and row not in matches and known[column] not in matches.values():
                matches[row] = known[column]

        self.present = []
        for row, (die, at, zone) in enumerate(found):
            if row in matches:
                seen = _looked_at_again(matches[row].die, die)
            else:
                reading = die.sure, die.flat, die.rivals, die.chances
                seen = SeenDie(next(self._ids), die.value, die.x, die.y, zone, *reading, *arrivals[row])
            self.present.append(RestingDie(seen, at, self._history.look_of(at), self._motion.t))
        free = [old for old in known if old not in matches.values() and not self._is_taken(old.at)]
        hidden = [old for old in free if old in before and self._may_be_hidden(old.at, cover)]
        self.present += map(_unseen, hidden)
        self._missing = [_unseen(old) for old in free if old not in hidden]
        gone = [old for old in before if old not in matches.values() and old not in hidden]
        return tuple(Departure(old.die.id, *self._history.departure(old.at, old.look, old.seen_at)) for old in gone)

    def _cost(self, old: RestingDie, die: Die, at: Point, *, replaced: bool) -> float:
        """The distance in die widths, for a die that may be the old one. One that was out of sight must look it."""
        distance = math.dist(at, old.at) / self._motion.die
        other_face = die.value != old.die.value and die.sure and old.die.sure
        if replaced or other_face or distance > (SAME_PLACE_UNSEEN if old.die.hidden else SAME_PLACE):
            return math.inf
        return math.inf if old.die.hidden and not self._history.shows(old.at, old.look) else distance

    def _is_taken(self, at: Point) -> bool:
        return any(math.dist(at, other.at) < TAKEN_PLACE * self._motion.die for other in self.present)

    def _may_be_hidden(self, at: Point, cover: Image) -> bool:
        return bool(self._motion.moving[self._motion.box(at, 0.4)].any() or cover[self._motion.box(at, 0.6)].any())


def _unseen(old: RestingDie) -> RestingDie:
    return replace(old, die=replace(old.die, hidden=True))


def _looked_at_again(seen: SeenDie, die: Die) -> SeenDie:
    """A sure look stands. Unsure looks are averaged."""
    if seen.sure and not die.sure:
        return replace(seen, hidden=False)
    chances = die.chances
    if not die.sure and seen.chances and chances:
        chances = tuple((before + now) / 2 for before, now in zip(seen.chances, chances, strict=True))
    value = 1 + chances.index(max(chances)) if chances and not die.sure else die.value
    rivals = () if die.sure else tuple(sorted({seen.value, die.value, *die.rivals} - {value}))
    return replace(seen, value=value, sure=die.sure, flat=die.flat, rivals=rivals, chances=chances, hidden=False)
