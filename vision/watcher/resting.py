"""Gives each die at rest an id that lasts from one reading to the next. This is the only place that matches dice."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from vision.frame import Image
from vision.reader.reading import Die
from vision.watcher.history import History
from vision.watcher.masks import Point
from vision.watcher.motion import Motion
from zonk_table.referee.observation import Departure, SeenDie, Zone

# In die widths.
SAME_PLACE = 0.35
TAKEN_PLACE = 0.8
REMEMBERED_DICE = 40


@dataclass(slots=True)
class RestingDie:
    """A `missing` die was not found where it should show. It gets its id back if it turns up with no roll between."""

    die: SeenDie
    at: Point
    look: Image
    seen_at: float
    missing: bool = False


class RestingDice:
    def __init__(
        self, motion: Motion, history: History, zone: Callable[[float, float], Zone], ids: Iterator[int]
    ) -> None:
        self._motion, self._history, self._zone, self._ids = motion, history, zone, ids
        self._known: list[RestingDie] = []

    @property
    def present(self) -> list[RestingDie]:
        return [known for known in self._known if not known.missing]

    def update(self, found: Sequence[tuple[Die, Point]], cover: Image, *, rolled: bool) -> tuple[Departure, ...]:
        """Takes the dice of a reading, and gives those that have gone. Something has `rolled` since the last one."""
        old = [known for known in self._known if not (known.missing and rolled)]
        arrivals = [self._history.arrival(at) for _, at in found]
        costs = sorted(
            (self._cost(known, die, at, replaced=rolled and arrivals[row][0] > known.seen_at), row, column)
            for row, (die, at) in enumerate(found)
            for column, known in enumerate(old)
        )
        matches: dict[int, int] = {}
        for cost, row, column in costs:
            if cost < SAME_PLACE and row not in matches and column not in matches.values():
                matches[row] = column

        self._known = []
        for row, (die, at) in enumerate(found):
            if row in matches:
                seen = _looked_at_again(old[matches[row]].die, die)
            else:
                how = die.sure, die.flat, die.rivals, die.chances
                seen = SeenDie(next(self._ids), die.value, die.x, die.y, self._zone(die.x, die.y), *how, *arrivals[row])
            self._known.append(RestingDie(seen, at, self._history.look_of(at), self._motion.t))
        unmatched = [known for column, known in enumerate(old) if column not in matches.values()]
        gone = [known for known in unmatched if not known.missing and not self._may_be_hidden(known, cover)]
        for known in unmatched:
            known.die, known.missing = replace(known.die, hidden=True), known.missing or any(known is g for g in gone)
        self._known = (self._known + unmatched)[:REMEMBERED_DICE]
        return tuple(Departure(g.die.id, *self._history.departure(g.at, g.look, g.seen_at)) for g in gone)

    def _cost(self, known: RestingDie, die: Die, at: Point, *, replaced: bool) -> float:
        """The distance in die widths, for a die that may be the known one."""
        other_face = die.value != known.die.value and die.sure and known.die.sure
        return math.inf if replaced or other_face else math.dist(at, known.at) / self._motion.die

    def _may_be_hidden(self, known: RestingDie, cover: Image) -> bool:
        taken = any(math.dist(known.at, other.at) < TAKEN_PLACE * self._motion.die for other in self._known)
        stirring = self._motion.moving[self._motion.box(known.at, 0.4)].any()
        return not taken and bool(stirring or cover[self._motion.box(known.at, 0.6)].any())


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
