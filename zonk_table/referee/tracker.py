"""One record for each die on the table: where it lies, or that it is hidden or in a hand, and its face."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from zonk_table.referee.observation import SETTLED_S, Departure, Observation, SeenDie, Zone

Faces = tuple[int, ...]

STRAYS_KEPT = ROLLS_KEPT = 24
# A throw rolls for up to ROLL_S before its first die rests, and a die that leaves may roll on after the last one.
ROLL_S, LATE_DIE_S = 1.2, 0.5


@dataclass(frozen=True, slots=True)
class Habits:
    """What players are likely to do next. It is evidence only, and dice that plainly roll outvote it.

    The set has `dice` dice, or None while they are not used together. `due` are the likely numbers of dice in the
    next throw, and `unlikely` others to think of. In mid-turn, `kept` are the faces of the last throw that would be set
    aside, and `better` those that a cheat might turn a die to.
    """

    dice: int | None
    due: tuple[int, ...]
    kept: Faces = ()
    better: Faces = ()
    unlikely: tuple[int, ...] = ()

    @property
    def mid_turn(self) -> bool:
        return bool(self.kept)

    @property
    def may_choose(self) -> bool:
        """Whether there is more than one way to keep dice."""
        return len(self.due) > 1


class Rolling(NamedTuple):
    """How many die widths loose things rolled between two times, and how many of those were out over the wall."""

    start: float
    end: float
    travel: float
    travel_outside: float


class Part(Enum):
    LAST_THROW = auto()
    KEPT_BEFORE = auto()
    OTHER_SET = auto()


@dataclass(slots=True, eq=False)
class TrackedDie:
    """`face` is what it showed after the last throw, and `die` is how it was last seen, at `seen_at`."""

    die: SeenDie
    face: int
    part: Part
    seen_at: float
    gone: Departure | None = None

    @property
    def lies(self) -> bool:
        """Whether it is in plain view, in its old place."""
        return self.gone is None and not self.die.hidden


def is_loose_outside(die: SeenDie) -> bool:
    """Whether it came to lie outside the tray by itself, and was not put there."""
    return die.zone is Zone.OUTSIDE and die.clearance > 1


@dataclass(slots=True)
class Tracker:
    """Every explanation starts from the `tracked` dice, so a wrong guess about one look does not outlive it.

    `moved` says which tracked die each newer one was last taken for. `known` are the ids of the dice that are not new.
    `shown` is what the dice set aside were last said to show.
    `strays` have come to rest outside the tray, and were none of ours.
    """

    seen: Observation
    habits: Habits
    tracked: list[TrackedDie]
    known: set[int]
    moved: dict[int, TrackedDie] = field(default_factory=dict)
    shown: Faces = ()
    strays: tuple[SeenDie, ...] = ()
    rolls: tuple[Rolling, ...] = ()
    in_plain_view_at: float = -math.inf

    @classmethod
    def from_baseline(cls, seen: Observation, habits: Habits) -> "Tracker":
        """Takes the dice as they lie. Those outside the tray are ours only if they are needed to make up the set."""
        inside = [die for die in seen.dice if die.zone is not Zone.OUTSIDE]
        outside = [die for die in seen.dice if die.zone is Zone.OUTSIDE and habits.mid_turn]
        dice = inside + outside[: max(0, (habits.dice or 0) - len(inside))]
        dice.sort(key=lambda die: (die.zone is Zone.TRAY, die.value not in habits.kept, not die.sure))
        leftovers, kept, tracked = dice[-habits.due[0] :], Counter(habits.kept), []
        for die in dice:
            last = kept[die.value] > 0 or (die in leftovers and die.zone is Zone.TRAY)
            kept[die.value] -= 1
            tracked.append(TrackedDie(die, die.value, Part.LAST_THROW if last else Part.KEPT_BEFORE, seen.t))
        return cls(seen, habits, tracked, {die.id for die in seen.dice})

    def after_throw(
        self, thrown: Collection[SeenDie], count: int, origins: dict[int, TrackedDie], *, adds: bool
    ) -> "Tracker":
        """The tracker that follows from a throw of `count` dice. One that `adds` brings a die that the last lacked."""
        now, kept = self.seen.t, self.kept
        moved = {origins[die.id]: die for die in self.seen.dice if die.id in origins}
        others = [each for each in self.of_set if each.die not in thrown]
        others.sort(key=lambda each: (not each.lies and each not in moved, each not in kept))
        tracked = []
        for each in others[: max(0, (self.habits.dice or 0) - count)]:
            part = each.part if adds else Part.KEPT_BEFORE
            tracked.append(TrackedDie(moved[each], each.face, part, now) if each in moved else replace(each, part=part))
        for die in sorted(thrown, key=lambda die: not die.sure):
            tracked.append(TrackedDie(die, die.value, Part.LAST_THROW, now))
        ids = {each.die.id for each in tracked}
        rest = [die for die in self.seen.dice if die.id not in ids and die.zone is not Zone.OUTSIDE]
        tracked += [TrackedDie(die, die.value, Part.OTHER_SET, now) for die in rest]
        strays = (*self.strays, *(die for die in self.new_dice if die.id not in ids and is_loose_outside(die)))
        known = ids | {die.id for die in self.seen.dice}
        return Tracker(self.seen, self.habits, tracked, known, strays=strays[-STRAYS_KEPT:])

    def see(self, seen: Observation) -> None:
        """When a moved die goes again, the tracked die that it was taken for was last seen in its place."""
        before, now = {die.id: die for die in self.seen.dice}, {die.id: die for die in seen.dice}
        by_id = {each.die.id: each for each in self.tracked}
        for departure in seen.gone:
            if each := by_id.get(departure.id) or self.moved.pop(departure.id, None):
                each.die = replace(before.get(departure.id, each.die), id=each.die.id)
                each.seen_at, each.gone = departure.after, departure
            elif (die := before.get(departure.id)) and die.id not in self.known and is_loose_outside(die):
                self.strays = (*self.strays, die)[-STRAYS_KEPT:]
            elif die and die.zone is not Zone.OUTSIDE and departure.after - die.came_by > SETTLED_S:
                # Whatever die this was, it may have been knocked, and must not pass for one more that was thrown.
                self.tracked.append(TrackedDie(die, die.value, Part.OTHER_SET, departure.after, departure))
        for each in self.tracked:
            if die := now.get(each.die.id):
                each.die, each.gone = die, None
                each.seen_at = each.seen_at if die.hidden else seen.t
        if seen.travel or seen.travel_outside:
            self.rolls = (*self.rolls, Rolling(self.seen.t, seen.t, seen.travel, seen.travel_outside))[-ROLLS_KEPT:]
        self.seen = seen
        self.in_plain_view_at = seen.t if seen.in_plain_view else self.in_plain_view_at

    def rolling(self, dice: Collection[SeenDie] = ()) -> Rolling:
        """What rolled as these dice came, or with none, just before the tray grew still."""
        came = [die.came_by for die in dice] or [self.seen.t - self.seen.quiet_s]
        start, end = min(came) - ROLL_S, max(came) + LATE_DIE_S
        during = [each for each in self.rolls if each.end >= start and each.start <= end]
        return Rolling(start, end, sum(each.travel for each in during), sum(each.travel_outside for each in during))

    @property
    def new_dice(self) -> list[SeenDie]:
        return sorted((die for die in self.seen.dice if die.id not in self.known), key=lambda die: die.came_by)

    @property
    def of_set(self) -> list[TrackedDie]:
        return [each for each in self.tracked if each.part is not Part.OTHER_SET]

    @property
    def last_throw(self) -> list[TrackedDie]:
        return [each for each in self.tracked if each.part is Part.LAST_THROW]

    @property
    def in_play(self) -> list[TrackedDie]:
        return self.last_throw if self.habits.mid_turn else []

    @property
    def kept(self) -> set[TrackedDie]:
        """The dice that a tidy player would not throw again."""
        kept, faces = {each for each in self.of_set if each.part is Part.KEPT_BEFORE}, Counter(self.habits.kept)
        for each in self.in_play:
            kept |= {each} if faces[each.face] > 0 else set()
            faces[each.face] -= 1
        return kept if self.habits.mid_turn else set()
