"""Decides when to read the dice, and reports what it measures. Judging is left to the referee."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from vision.calibration.drift import Drift
from vision.calibration.tray import Calibration
from vision.frame import Frame, Image
from vision.reader.reading import Reading, read_dice
from vision.watcher.history import FRAMES_KEPT, History
from vision.watcher.masks import Point, both, overlap
from vision.watcher.motion import Motion
from vision.watcher.resting import RestingDice
from zonk_table.referee.observation import SECOND_LOOK_S, SETTLED_S, THIRD_LOOK_S, Activity, Observation, Zone

# In seconds.
REST_S = 0.02  # one frame that is like the picture a little earlier
ROLL_GAP_S = 0.09  # a rolling die may be lost from sight for this long
HAND_REST_S = 0.3  # a hand that only pauses is not worth a reading
LOOKS_AT_S = (REST_S, SECOND_LOOK_S, THIRD_LOOK_S, SETTLED_S)
READ_EVERY_S = 0.5  # while things still move
LONGEST_ROLL_S = 5.0  # what moves for longer is no die
RESTLESS_S = 2.5  # with no hand, roll or new die for this long, the tray has settled, though its picture may stir
DRIFT_EVERY_S = 2.0
# In squared die widths: so much change may be a die, and so little motion is stillness.
NEWS_AREA, STIR_AREA = 0.12, 0.05
# In die widths.
FASTEST_DIE_A_SECOND = 90.0
LEAST_ROLL = 2.0
CLEAR_ARRIVAL = 1.0

GUESSED_DICE_ACROSS = 25
JPEG_QUALITY = 85


class Watcher:
    """Without a calibration the whole picture is the tray, and without `die_px` the first sure reading gives it."""

    def __init__(
        self,
        calibration: Calibration | None = None,
        die_px: float | None = None,
        *,
        read: Callable[[Image, float | None], Reading] = read_dice,
    ) -> None:
        self._given, self._given_px, self._read = calibration, die_px, read
        self._size: tuple[int, int] | None = None
        self._last: Frame | None = None
        self._ids = count(1)
        self.needs_calibration = False
        self.activity = Activity.STILL

    def reset(self) -> None:
        """The next frame is read at once, and what lies there is the baseline."""
        self._last, self.activity = None, Activity.STILL

    def see(self, frame: Frame) -> Observation | None:
        last, self._last = self._last, frame
        if last is None or frame.size != last.size or frame.t < last.t:
            self._begin(frame)
            return self._observe(frame)
        if frame.t > last.t:
            self._follow(frame)
        if self._look_is_due():
            return self._observe(frame)
        if frame.t - self._unsettled_at >= RESTLESS_S:
            return self._observe_as_settled(frame)
        if self.needs_calibration and self.activity is Activity.STILL:
            self._follow_drift(frame)
        return None

    def finish(self) -> Observation | None:
        """The last word on footage that has ended: no more dice are on their way."""
        if self._last is None or self._looked_at_s >= SETTLED_S:
            return None
        return self._observe_as_settled(self._last)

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
        self._as_read, self._read_at = self._motion.detail, -math.inf
        self._latest = Observation(frame.t, (), sure=False)
        self._stirred_at = self._rolling_since = self._unsettled_at = frame.t
        self._rolling_at, self._hand_in_tray = -math.inf, False
        self._looked_at_s = self._travel = self._travel_outside = 0.0

    def _follow(self, frame: Frame) -> None:
        """The state machine. Rolling counts before a hand, and the tray is not still until it is about to be read."""
        motion, t = self._motion, frame.t
        before, reach = motion.rolling, FASTEST_DIE_A_SECOND * (t - motion.t)
        motion.see(frame)
        self._history.note()
        if self._die_px is None:
            self._unsized.append(_without_picture(frame))
        steps = [(min(math.dist(at, was) for was in before) / motion.die, at) for at in motion.rolling if before]
        step, at = max((each for each in steps if each[0] < reach), default=(0.0, (0.0, 0.0)))
        self._travel += step
        self._travel_outside += 0 if self._in_tray(at) else step

        if motion.rolling and t - self._rolling_at > SETTLED_S and t - self._stirred_at < SETTLED_S:
            self._rolling_since = t
        if overlap(motion.moving, self._tray) > STIR_AREA * motion.die**2:
            self._stirred_at, self._looked_at_s = t, 0.0
        if any(map(self._in_tray, motion.rolling)):
            self._rolling_at = t
        self._hand_in_tray = overlap(motion.hands, self._tray) > motion.die**2
        if t - self._rolling_at < ROLL_GAP_S and self._quiet_s < REST_S and t - self._rolling_since < LONGEST_ROLL_S:
            self.activity = Activity.ROLLING
        elif self._hand_in_tray or (self.activity is not Activity.STILL and self._quiet_s < REST_S):
            self.activity = Activity.HAND
        else:
            self.activity = Activity.STILL
        if self._hand_in_tray or self.activity is Activity.ROLLING:
            self._unsettled_at = t

    @property
    def _quiet_s(self) -> float:
        return self._motion.t - self._stirred_at

    def _look_is_due(self) -> bool:
        t, quiet_s = self._motion.t, self._quiet_s
        if self.activity is Activity.ROLLING:
            return False
        if quiet_s >= (HAND_REST_S if self._hand_in_tray else REST_S):
            if any(self._looked_at_s < look_s <= quiet_s for look_s in LOOKS_AT_S):
                return True
            if self._latest.covered and self.activity is Activity.STILL:
                return True
        after_roll = self._read_at < self._rolling_at and self._travel >= LEAST_ROLL
        return (after_roll or t - self._read_at >= READ_EVERY_S) and self._has_news()

    def _has_news(self) -> bool:
        """Whether something has come to rest or gone since the last reading. Outside the tray, hands are no news."""
        motion = self._motion
        changed = motion.differs(self._as_read)
        if not cv2.countNonZero(changed):
            return False
        watched = cv2.bitwise_or(self._tray, cv2.bitwise_not(motion.hands))
        return (
            overlap(both(changed, watched), motion.still(REST_S if self._quiet_s else ROLL_GAP_S))
            > NEWS_AREA * motion.die**2
        )

    def _observe(self, frame: Frame) -> Observation:
        """Reads the picture, unless the last reading was sure and nothing has changed since."""
        unchanged = self._latest.sure and not self._latest.covered and not self._has_news()
        seen = replace(self._latest, gone=()) if unchanged else self._read_dice(frame)
        if self._quiet_s >= SETTLED_S:
            self._unsettled_at = math.inf
        elif _ids_in_tray(seen) - _ids_in_tray(self._latest):
            self._unsettled_at = frame.t
        self._latest = replace(
            seen,
            t=frame.t,
            quiet_s=self._quiet_s,
            travel=self._travel,
            travel_outside=self._travel_outside,
        )
        self._looked_at_s, self._travel, self._travel_outside = self._quiet_s, 0.0, 0.0
        return self._latest

    def _observe_as_settled(self, frame: Frame) -> Observation:
        seen = self._observe(frame)
        self.activity, self._unsettled_at = Activity.STILL, math.inf
        return replace(seen, quiet_s=SETTLED_S)

    def _read_dice(self, frame: Frame) -> Observation:
        picture = frame.full()
        reading = self._read(picture, self._die_px)
        if self._die_px is None and reading.die_px and any(die.sure for die in reading.dice):
            self._learn_size(reading.die_px)
        motion = self._motion
        found = [(die, motion.from_full(die.x, die.y)) for die in reading.dice]
        cover = motion.cover([at for _, at in found] + [known.at for known in self._dice.present])
        covered = overlap(cover, self._tray) > motion.die**2
        if not covered:
            self._follow_drift(frame)
        # A die that still moves shows no face yet, and an unsure one beside a hand may be a fingertip.
        resting = [
            (die, at, self._zone(die.x, die.y))
            for die, at in found
            if frame.t - motion.moved_at(at) >= REST_S / 2 and (die.sure or not cover[motion.box(at, 1.2)].any())
        ]
        gone = self._dice.update(resting, cover, rolled=self._travel >= LEAST_ROLL)
        motion.accept(cover)
        self._as_read, self._read_at = motion.detail, frame.t
        dice = tuple(known.die for known in self._dice.present)
        sure = len(resting) == len(found) and all(self._zone(x, y) is Zone.OUTSIDE for x, y in reading.doubts)
        return Observation(
            frame.t,
            dice,
            gone,
            sure=sure and all(die.sure and not die.hidden for die in dice if die.zone is not Zone.OUTSIDE),
            die_px=motion.die / motion.scale,
            covered=covered,
            picture=_Jpeg(picture),
        )

    def _learn_size(self, die_px: float) -> None:
        """Watches the last moments again, now that it is known what is a die and what is a hand."""
        self._die_px, (first, *others) = die_px, self._unsized
        self._begin(first)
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

    def _zone(self, x: float, y: float) -> Zone:
        return self._calibration.zone(x, y) if self._calibration else Zone.TRAY

    def _in_tray(self, at: Point) -> bool:
        return bool(self._tray[self._motion.box(at, 0.1)].any())


def observations(watcher: Watcher, frames: Iterable[Frame]) -> Iterator[Observation]:
    yield from filter(None, map(watcher.see, frames))
    if last := watcher.finish():
        yield last


def rests(
    frames: Iterable[Frame],
    calibration: Calibration | None = None,
    die_px: float | None = None,
    *,
    read: Callable[[Image, float | None], Reading] = read_dice,
) -> Iterator[Observation]:
    """An observation for each time that dice come to rest. Dice that are uncovered or taken away make no new rest."""
    told: set[int] = set()
    for seen in observations(Watcher(calibration, die_px, read=read), frames):
        dice = tuple(die for die in seen.dice if not die.hidden)
        new = [die for die in dice if die.id not in told]
        rolled = [die.clearance >= CLEAR_ARRIVAL for die in new]
        news = any(rolled) or (any(die.sure for die in new) and seen.quiet_s >= SECOND_LOOK_S)
        at_rest = (seen.quiet_s >= REST_S and not seen.covered) or (all(rolled) and seen.travel >= LEAST_ROLL)
        if news and (seen.settled or (at_rest and (seen.sure or seen.quiet_s >= THIRD_LOOK_S))):
            told |= {die.id for die in new}
            yield replace(seen, dice=dice)


def _ids_in_tray(seen: Observation) -> set[int]:
    return {die.id for die in seen.dice if die.zone is not Zone.OUTSIDE}


def _without_picture(frame: Frame) -> Frame:
    """The full picture is large, and is not needed to follow motion."""
    return replace(frame, full=frame.thumb.copy)


class _Jpeg:
    """Encodes a picture when it is first asked for, from any thread, and then lets the large original go."""

    def __init__(self, picture: Image) -> None:
        self._picture: Image | bytes = picture

    def __call__(self) -> bytes:
        if not isinstance(picture := self._picture, bytes):
            picture = self._picture = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[
                1
            ].tobytes()
        return picture
