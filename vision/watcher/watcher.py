"""Decides when to read the dice, and reports what it measures. Judging is left to the referee."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count

import cv2
import numpy as np

from vision.calibration.drift import Drift
from vision.calibration.tray import Calibration
from vision.frame import Frame, Image, Point, to_jpeg
from vision.reader.reading import Die, Read, Reading, read_dice
from vision.watcher.history import FRAMES_KEPT, History
from vision.watcher.masks import Box, both, grown, overlap, patches
from vision.watcher.motion import Motion
from vision.watcher.resting import RestingDice
from zonk_table.referee.observation import SECOND_LOOK_S, SETTLED_S, THIRD_LOOK_S, Activity, Observation, Zone

# In seconds.
REST_S = 0.02  # one frame that is like the picture a little earlier
ROLL_GAP_S = 0.09  # a rolling die may be lost from sight for this long
HAND_REST_S = 0.3  # a hand that only pauses is not worth a reading
LOOKS_AT_S = (REST_S, 0.1, SECOND_LOOK_S, THIRD_LOOK_S, SETTLED_S)
READ_EVERY_S, READ_OUTSIDE_EVERY_S = 0.2, 0.5  # while things still move in the tray, or only outside it
LONGEST_ROLL_S = 5.0  # what moves for longer is no die
RESTLESS_S = 2.0  # a picture that stirs for this long, with no hand and nothing rolling, counts as still
DRIFT_EVERY_S = 2.0
IDLE_S, IDLE_FRAME_S = 0.35, 0.09  # once the tray has been still for a moment, ten frames a second will do
# In squared die widths: so much change may be a die, and so little motion is stillness.
CHANGE_AREA, STIR_AREA = 0.12, 0.05
# In die widths.
FASTEST_DIE_A_SECOND = 90.0
FLYING = 3  # a die that flies out is this many times as fast
LEAST_ROLL = 2.0
CLEAR_ARRIVAL = 1.0
BESIDE_WALL = 2.5
AROUND_CHANGE = 0.7  # a die that shows as a change at its corner has its centre this near

SURROUNDED = 0.8  # the share of a die's surroundings
GUESSED_DICE_ACROSS = 25
JPEG_QUALITY = 85


class Watcher:
    """Without a calibration the whole picture is the tray, and without `die_px` the first sure reading gives it."""

    def __init__(
        self, calibration: Calibration | None = None, die_px: float | None = None, *, read: Read = read_dice
    ) -> None:
        self._given, self._given_px, self._read = calibration, die_px, read
        self._size: tuple[int, int] | None = None
        self._last: Frame | None = None
        self._ids = count(1)
        self._look_asked = False
        self.needs_calibration = False
        self.activity = Activity.STILL

    def reset(self) -> None:
        """The next frame gives an observation, whatever goes on. What is known of the tray is kept."""
        self._look_asked = True

    def forget(self) -> None:
        """The camera shows another view, so the next frame is taken as the first."""
        self._last = None

    def see(self, frame: Frame) -> Observation | None:
        last, self._last = self._last, frame
        if last is None or frame.size != last.size or frame.t < last.t:
            self._begin(frame)
        elif frame.t - self._motion.t < IDLE_FRAME_S and frame.t - self._moved_at > IDLE_S and not self._look_asked:
            return None
        elif frame.t > self._motion.t:
            self._follow(frame)
        if self._look_asked or self._look_is_due():
            return self._observe(frame)
        if self.needs_calibration and self.activity is Activity.STILL:
            self._follow_drift(frame)
        return None

    def finish(self) -> Observation | None:
        """The last word on footage that has ended: no more dice are on their way."""
        if self._last is None or self._latest.settled:
            return None
        self._stirred_at = self._last.t - SETTLED_S
        return self._observe(self._last)

    def _begin(self, frame: Frame) -> None:
        if self._size != frame.size:
            self._size, self._drift_at = frame.size, -math.inf
            self._calibration = self._given.fitted(frame.size) if self._given else None
            self._drift = Drift(self._calibration) if self._calibration else None
            self._die_px = self._given_px or (self._calibration.die_px if self._calibration else None)
        self._motion = Motion(frame, self._die_px or max(frame.size) / GUESSED_DICE_ACROSS)
        self._history = History(self._motion)
        self._dice = RestingDice(self._motion, self._history, self._ids)
        self._unsized = deque([_without_picture(frame)], FRAMES_KEPT)
        self._draw_tray()
        self._doubts: list[Point] = []
        self._latest, self._look_asked = Observation(frame.t, (), sure=False, quiet_s=0), True
        self._stirred_at = self._played_at = frame.t
        self._all_read_at = self._rolling_at = self._moved_at = -math.inf
        self._travel = self._travel_outside = 0.0
        self._hand_in_tray, self.activity = False, Activity.STILL

    def _follow(self, frame: Frame) -> None:
        """Rolling counts before a hand, and the tray is not still until it is about to be read."""
        motion, t = self._motion, frame.t
        before, cut_off, reach = motion.rolling, motion.at_edge, FASTEST_DIE_A_SECOND * (t - motion.t)
        motion.see(frame)
        self._history.note()
        if self._die_px is None:
            self._unsized.append(_without_picture(frame))
        self._add_travel(before, cut_off, reach)

        self._hand_in_tray = overlap(motion.shaded, self._tray) > motion.die**2
        rolling = any(not self._past_wall(at) for at in motion.rolling)
        stirs = overlap(motion.moving, self._tray) > STIR_AREA * motion.die**2
        begins = (rolling and t - self._rolling_at > SETTLED_S) or (stirs and t - self._moved_at > SETTLED_S)
        self._played_at = t if self._hand_in_tray or begins else self._played_at
        self._rolling_at = t if rolling else self._rolling_at
        self._moved_at = t if stirs else self._moved_at
        # What stirs on long after the last hand or new roll is a glint or a flicker, and no die.
        restless = t - self._played_at > (LONGEST_ROLL_S if t - self._rolling_at < ROLL_GAP_S else RESTLESS_S)
        if stirs and not restless:
            self._stirred_at = t
        if t - self._rolling_at < ROLL_GAP_S and self._quiet_s < REST_S:
            self.activity = Activity.ROLLING
        elif self._hand_in_tray or (self.activity is not Activity.STILL and self._quiet_s < REST_S):
            self.activity = Activity.HAND
        else:
            self.activity = Activity.STILL

    def _add_travel(self, before: list[Point], cut_off: list[Point], reach: float) -> None:
        """Adds the longest step of a rolling thing since the last frame. Outside, only what leaves the tray counts.

        Something at the picture's edge may be a fingertip on its way in, so it counts a frame later, if it is gone.
        """
        motion, inside, leaving = self._motion, 0.0, 0.0
        in_tray = [at for at in (*before, *motion.rolling) if not self._past_wall(at)]
        others = (*motion.rolling, *motion.at_edge)
        gone = [at for at in cut_off if all(math.dist(at, other) > BESIDE_WALL * motion.die for other in others)]
        for at in (*motion.rolling, *gone):
            is_past = self._past_wall(at)
            was = min(before + in_tray * bool(is_past), key=partial(math.dist, at), default=at)
            step, was_past = math.dist(was, at) / motion.die, self._past_wall(was)
            if not is_past:
                inside = max(inside, step * (step < reach))
            elif was_past < BESIDE_WALL and step < FLYING * reach and not self._history.hand_was_near(at):
                leaving = max(leaving, is_past - was_past if was_past else step)
        self._travel += max(inside, leaving)
        self._travel_outside += leaving

    @property
    def _quiet_s(self) -> float:
        return self._motion.t - self._stirred_at

    def _look_is_due(self) -> bool:
        """A rest is looked at a few times. While things still move, a look is worth it only after a change."""
        quiet_s, latest = self._quiet_s, self._latest
        looked_at_s = latest.t - self._stirred_at
        if quiet_s >= (HAND_REST_S if self._hand_in_tray else REST_S):
            hand_has_gone = latest.covered and self.activity is Activity.STILL
            if hand_has_gone or any(looked_at_s < look_s <= quiet_s for look_s in LOOKS_AT_S):
                return True
        after_roll = latest.t < self._rolling_at < self._motion.t - ROLL_GAP_S
        pause_s = READ_EVERY_S if self._stirred_at > latest.t else READ_OUTSIDE_EVERY_S
        if not after_roll and self._motion.t - latest.t < pause_s:
            return False
        return cv2.countNonZero(self._changed()) > CHANGE_AREA * self._motion.die**2

    def _changed(self) -> Image:
        """Where something has come to rest or gone since it was last read."""
        changed = self._motion.differs(self._dice.as_read)
        return both(changed, self._readable()) if cv2.countNonZero(changed) else changed

    def _readable(self) -> Image:
        """What lies still. Hands are left out, but for one at rest in the tray, which may touch a die."""
        motion = self._motion
        hands = cv2.subtract(motion.hands, self._tray) if self._quiet_s else motion.hands
        return cv2.subtract(motion.still(REST_S if self._quiet_s else ROLL_GAP_S), hands)

    def _observe(self, frame: Frame) -> Observation:
        seen = self._read_dice(frame)
        outside = self._travel_outside
        self._latest = replace(seen, quiet_s=min(self._quiet_s, SETTLED_S), travel=self._travel, travel_outside=outside)
        self._look_asked, self._travel, self._travel_outside = False, 0.0, 0.0
        return self._latest

    def _boxes_to_read(self) -> list[Box] | None:
        """Where something has changed or is in doubt. Once in each rest it is None, for the whole picture."""
        motion = self._motion
        rest_is_unread = self._quiet_s >= THIRD_LOOK_S and self._all_read_at < self._stirred_at
        if self._die_px is None or self._all_read_at == -math.inf or rest_is_unread:
            return None
        unread = self._changed()
        for at in (*self._doubts, *self._dice.in_doubt()):
            unread[motion.box(at, 0)] = 255
        return [patch.box for patch in patches(grown(unread, AROUND_CHANGE * motion.die))]

    def _read_dice(self, frame: Frame) -> Observation:
        boxes = self._boxes_to_read()
        if boxes == []:
            reading, picture = Reading((), sure=True, die_px=self._die_px), self._latest.picture
        else:
            within = None if boxes is None else [self._motion.to_full(box) for box in boxes]
            reading = self._read(full := frame.full(), self._die_px, within=within)
            picture = _Jpeg(full)
            self._all_read_at = frame.t if boxes is None else self._all_read_at
        if self._die_px is None and reading.die_px and any(die.sure for die in reading.dice):
            self._learn_size(reading.die_px)

        motion = self._motion
        found = [(die, motion.from_full(die.x, die.y), self._zone(die.x, die.y)) for die in reading.dice]
        cover = motion.cover([at for _, at, _ in found] + [known.at for known in self._dice.present])
        covered = overlap(cover, self._tray) > motion.die**2
        if not covered:
            self._follow_drift(frame)
        resting = [(die, at, zone) for die, at, zone in found if self._rests(die, at, cover)]
        gone = self._dice.update(resting, cover, rolled=self._travel >= LEAST_ROLL)
        self._doubts = [motion.from_full(x, y) for x, y in reading.doubts if self._zone(x, y) is not Zone.OUTSIDE]
        self._doubts += [each[1] for each in found if each not in resting and each[2] is not Zone.OUTSIDE]
        motion.accept(cover)
        cv2.copyTo(motion.detail, self._readable(), self._dice.as_read)

        dice = tuple(known.die for known in self._dice.present)
        sure = not self._doubts and all(die.sure and not die.hidden for die in dice if die.zone is not Zone.OUTSIDE)
        loose = cv2.subtract(motion.moving, grown(cover, motion.die))
        moving = not self._quiet_s and overlap(loose, self._tray) > CHANGE_AREA * motion.die**2
        return Observation(frame.t, dice, gone, sure, motion.die / motion.scale, covered, moving, picture=picture)

    def _rests(self, die: Die, at: Point, cover: Image) -> bool:
        """A die that still moves shows no face yet. Beside a hand, it may be a fingertip, or lie on the palm."""
        motion, around = self._motion, self._motion.box(at, 1.2)
        on_hand = cover[around].any() and (not die.sure or motion.hands[around].mean() > SURROUNDED * 255)
        return motion.t - motion.moved_at(at) >= REST_S / 2 and not on_hand

    def _learn_size(self, die_px: float) -> None:
        """Watches the last moments again, now that it is known what is a die and what is a hand."""
        self._die_px, (first, *others) = die_px, self._unsized
        self._begin(first)
        self._all_read_at = others[-1].t if others else first.t
        for frame in others:
            self._follow(frame)

    def _follow_drift(self, frame: Frame) -> None:
        if self._drift and frame.t - self._drift_at > DRIFT_EVERY_S:
            self._drift_at = frame.t
            found = self._drift.check(frame.small)
            if found is not self._calibration:
                self._calibration, self.needs_calibration = found, found is None
                self._draw_tray()

    def _draw_tray(self) -> None:
        self._tray = np.full_like(self._motion.levels, 0 if self._calibration else 255)
        for outline in (self._calibration.tray, self._calibration.hold) if self._calibration else ():
            if outline:
                corners = np.rint([self._motion.from_full(x, y) for x, y in outline]).astype(np.int32)
                cv2.fillPoly(self._tray, [corners], (255,))
        self._outside = cv2.distanceTransform(cv2.bitwise_not(self._tray), cv2.DIST_L2, 3) / self._motion.die

    def _zone(self, x: float, y: float) -> Zone:
        return self._calibration.zone(x, y) if self._calibration else Zone.TRAY

    def _past_wall(self, at: Point) -> float:
        """How many die widths outside the tray a place is."""
        return float(self._outside[self._motion.box(at, 0)].min())


def observations(watcher: Watcher, frames: Iterable[Frame]) -> Iterator[Observation]:
    yield from filter(None, map(watcher.see, frames))
    if last := watcher.finish():
        yield last


def rests(
    frames: Iterable[Frame],
    calibration: Calibration | None = None,
    die_px: float | None = None,
    *,
    read: Read = read_dice,
) -> Iterator[Observation]:
    """An observation for each time that dice come to rest. Dice that are uncovered or taken away make no new rest."""
    reported, travel = set[int](), 0.0
    for seen in observations(Watcher(calibration, die_px, read=read), frames):
        dice = tuple(die for die in seen.dice if not die.hidden)
        new = [die for die in dice if die.id not in reported]
        rolled = [die.clearance >= CLEAR_ARRIVAL for die in new]
        arrived = any(rolled) or (any(die.sure for die in new) and seen.quiet_s >= SECOND_LOOK_S)
        travel = seen.travel + travel * bool(new)
        rolled_to_rest = all(rolled) and travel >= LEAST_ROLL and not seen.moving
        at_rest = (seen.quiet_s >= REST_S and not seen.covered) or rolled_to_rest
        if arrived and (seen.settled or (at_rest and (seen.sure or seen.quiet_s >= THIRD_LOOK_S))):
            reported |= {die.id for die in new}
            yield replace(seen, dice=dice)


def _without_picture(frame: Frame) -> Frame:
    """The full picture is large, and is not needed to follow motion."""
    return replace(frame, full=frame.thumb.copy)


class _Jpeg:
    """Encodes a picture when it is first asked for, from any thread, and then lets the large original go."""

    def __init__(self, picture: Image) -> None:
        self._picture: Image | bytes = picture

    def __call__(self) -> bytes:
        if not isinstance(picture := self._picture, bytes):
            picture = self._picture = to_jpeg(picture, JPEG_QUALITY)
        return picture
