"""Decides when to read the dice, and turns each reading into a sighting."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from vision.calibration.drift import Drift
from vision.calibration.tray import Calibration
from vision.frame import Frame, Image
from vision.reader.reading import Reading, read_dice
from vision.watcher.lying import Layout
from vision.watcher.masks import Point, overlap
from vision.watcher.motion import Motion
from vision.watcher.trails import LONG_ROLL, LOST_AFTER_S, ROLL, Trail, Trails
from zonk_table.referee.observation import Activity, Arrival, Observation, Zone

# In seconds.
REST_S = 0.1
HAND_REST_S = 0.3  # a hand that merely pauses is not worth a reading
SETTLE_S = 1.5
RETRY_S = 0.15
LONGEST_ROLL_S = 5.0  # what moves for longer is no die, and is not waited for
BLIND_S = 0.3
DRIFT_EVERY_S = 2.0
TRAIL_MEMORY_S = 15.0
# In squared die widths: so much change is a die, and so little motion is stillness.
NEWS_AREA, STIR_AREA = 0.12, 0.05

GUESSED_DICE_ACROSS = 25
REMEMBERED_FRAMES = 75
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
        self._last: Frame | None = None
        self.needs_calibration = False
        self.busy = False

    @property
    def activity(self) -> Activity:
        return Activity.ROLLING if self.busy else Activity.STILL

    def reset(self) -> None:
        """What lies there at the next frame is the baseline."""
        self._last, self.busy = None, False

    def see(self, frame: Frame) -> Observation | None:
        last, self._last = self._last, frame
        if last is None or frame.size != last.size or frame.t < last.t:
            self._begin(frame)
        elif frame.t > last.t:
            self._blind |= frame.t - last.t > BLIND_S
            self._follow(frame)
        if self._die_px is None:
            self._unsized.append(replace(frame, full=_not_kept))
        sighting = self._decide(frame)
        self.busy = self._rolled and frame.t - self._rolling_since < LONGEST_ROLL_S
        return sighting

    def finish(self) -> Observation | None:
        """The last word on footage that has ended: no more dice are on their way."""
        if self._last is None or not (self._owed or self._has_news()):
            return None
        self.busy = False
        return self._sight(self._last, settled=True, patient=self._last.t - self._rolling_at < REST_S / 2)

    def _begin(self, frame: Frame) -> None:
        if getattr(self, "_size", None) != frame.size:
            self._calibration = self._given.fitted(frame.size) if self._given else None
            self._drift = Drift(self._calibration) if self._calibration else None
            self._die_px = self._given_px or (self._calibration.die_px if self._calibration else None)
            self._size: tuple[int, int] = frame.size
            self._layout = Layout()
            self._drift_at = -math.inf
        self._motion = Motion(frame, self._die_px or max(frame.size) / GUESSED_DICE_ACROSS)
        self._trails = Trails()
        self._layout.clear()
        self._unsized: deque[Frame] = deque(maxlen=REMEMBERED_FRAMES)
        self._draw_tray()
        self._reading: tuple[Reading, bytes] | None = None
        self._as_read = self._motion.detail
        self._stirred_at = self._rolling_since = frame.t
        self._rolling_at = self._travelled_at = self._tried_at = self._outside_at = -math.inf
        self._rolled = self._blind = self._covered = False
        self._stirred = self._owed = True

    def _follow(self, frame: Frame) -> None:
        motion = self._motion
        frame_s = frame.t - motion.t
        motion.see(frame)
        moved = self._trails.follow(motion, frame_s)
        self._layout.glance(motion, self._trails.all)
        if any(trail.travel >= ROLL for trail in moved):
            if frame.t - self._travelled_at > LOST_AFTER_S and self._die_px:
                self._layout.note_unread(
                    motion, self._as_read, self._tray, self._trails.all, lambda: self._read(frame.full(), self._die_px)
                )
            self._travelled_at = frame.t
        if overlap(motion.moving, self._tray) > STIR_AREA * motion.die**2:
            self._stirred_at, self._stirred = frame.t, True
        for trail in moved:
            if not (self._in_tray(trail.at) or self._in_tray(trail.origin)):
                if trail.travel >= ROLL:
                    self._outside_at = frame.t
            elif trail.clear_steps or trail.steps > 2:
                if frame.t - self._rolling_at > SETTLE_S or (not self._rolled and trail.began > self._tried_at):
                    self._rolling_since = frame.t
                self._rolling_at = frame.t
                self._rolled |= trail.travel >= ROLL

    def _decide(self, frame: Frame) -> Observation | None:
        t, motion = frame.t + 1e-3, self._motion
        patient = t - self._rolling_since < LONGEST_ROLL_S
        if (patient and t - self._rolling_at < REST_S) or t - self._tried_at < (RETRY_S if patient else 1.0):
            return None
        quiet_s = t - max(self._stirred_at, self._rolling_at)
        due = self._rolled
        if self._stirred and quiet_s >= (HAND_REST_S if overlap(motion.hands, self._tray) else REST_S):
            due |= self._has_news() or (self._covered and not overlap(motion.hands, self._tray))
            self._stirred = due
        due |= self._tried_at < self._outside_at <= t - REST_S and self._owed
        settled = quiet_s >= SETTLE_S and t - self._outside_at >= REST_S
        if due or (self._owed and (settled or t - self._tried_at > 2 * LONGEST_ROLL_S)):
            return self._sight(frame, settled=settled or not due, patient=patient)
        if settled and t - self._drift_at > DRIFT_EVERY_S and self.needs_calibration:
            self._follow_drift(frame)
        return None

    def _has_news(self) -> bool:
        news = overlap(self._motion.differs(self._as_read), self._tray)
        return self._reading is None or news > NEWS_AREA * self._motion.die**2

    def _sight(self, frame: Frame, *, settled: bool, patient: bool) -> Observation | None:
        reading, jpeg = self._look(frame)
        if self._die_px is None and reading.die_px and any(die.sure for die in reading.dice):
            self._learn_size(reading.die_px)
            if patient and frame.t - self._rolling_at < REST_S / 2:
                return None
        motion = self._motion
        self._tried_at = frame.t
        places = [motion.from_full(die.x, die.y) for die in reading.dice]
        cover = motion.cover(places + [old.at for old in self._layout.dice])
        doubts = [motion.from_full(x, y) for x, y in reading.doubts]
        resting, moving = [], [at for at in doubts if frame.t - motion.moved_at(at) < REST_S / 2]
        for die, at in zip(reading.dice, places, strict=True):
            if frame.t - motion.moved_at(at) >= REST_S / 2 or self._layout.holds(at, motion):
                resting.append(die)
            else:
                moving.append(at)
        if patient and any(self._in_tray(at) and not cover[motion.box(at, 1.5)].any() for at in moving):
            self._stirred = True
            return None

        self._covered = overlap(cover, self._tray) > motion.die**2
        if not self._covered and frame.t - self._drift_at > DRIFT_EVERY_S:
            self._follow_drift(frame)
        strays = self._layout.update(resting, motion, self._trails.all, cover, self._zone)
        lost = [trail for trail in strays if trail.travel >= LONG_ROLL and self._in_tray(trail.origin)]
        dice = tuple(lying.die for lying in self._layout.dice)
        sighting = Observation(
            frame.t,
            dice,
            sure=all(die.sure and die.flat and not die.hidden for die in dice if die.zone is not Zone.OUTSIDE)
            and all(self._zone(x, y) is Zone.OUTSIDE for x, y in reading.doubts),
            jpeg=jpeg,
            die_px=self._die_px or motion.die / motion.scale,
            covered=self._covered,
            glimpsed=self._blind or bool(lost),
            escaped=any(self._has_left(trail) for trail in lost if frame.t - trail.t >= REST_S / 2),
            settled=settled,
        )
        self._trails.all = [trail for trail in strays if self._may_yet_explain(trail, cover)]
        motion.accept(cover)
        self._reading, self._as_read = (reading, jpeg), motion.detail
        self._rolled = self._blind = False
        self._stirred, self._owed = self._stirred_at > frame.t - REST_S, not settled
        return sighting

    def _look(self, frame: Frame) -> tuple[Reading, bytes]:
        """Reads the picture, unless the last reading was sure and nothing has changed since."""
        if self._reading and self._reading[0].sure:
            news = cv2.countNonZero(self._motion.differs(self._as_read))
            if news <= STIR_AREA * self._motion.die**2 and not self._rolled:
                return self._reading
        picture = frame.full()
        reading = self._read(picture, self._die_px)
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
        return reading, jpeg

    def _learn_size(self, die_px: float) -> None:
        """Watches the last moments again, now that it is known what is a die and what is a hand."""
        self._die_px, (first, *others) = die_px, self._unsized
        self._begin(first)
        for frame in others:
            self._follow(frame)

    def _follow_drift(self, frame: Frame) -> None:
        self._drift_at = frame.t
        if self._drift:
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

    def _has_left(self, trail: Trail) -> bool:
        height, width = self._tray.shape
        margin = min(*trail.at, width - trail.at[0], height - trail.at[1]) / self._motion.die
        return trail.clear_steps > 2 and (not self._in_tray(trail.at) or (margin < 2 and not self._calibration))

    def _may_yet_explain(self, trail: Trail, cover: Image) -> bool:
        age_s = self._motion.t - trail.t
        under_hand = trail.travel >= ROLL and bool(cover[self._motion.box(trail.at, 1.5)].any())
        return age_s < LOST_AFTER_S / 3 or (under_hand and age_s < TRAIL_MEMORY_S)


def rests(
    frames: Iterable[Frame],
    calibration: Calibration | None = None,
    die_px: float | None = None,
    *,
    read: Callable[[Image, float | None], Reading] = read_dice,
) -> Iterator[Observation]:
    """A sighting for each time that dice come to rest. Dice that a hand uncovers or takes away make no new rest."""
    watcher = Watcher(calibration, die_px, read=read)

    def sightings() -> Iterator[Observation | None]:
        yield from map(watcher.see, frames)
        yield watcher.finish()

    told: set[int] = set()
    for sighting in filter(None, sightings()):
        dice = tuple(die for die in sighting.dice if not die.hidden)
        fresh = [die for die in dice if die.id not in told or die.arrival is Arrival.SHIFTED]
        news = any(die.sure or die.travel >= ROLL for die in fresh)
        if news and (not sighting.covered or any(die.travel >= LONG_ROLL for die in fresh)):
            told = {die.id for die in sighting.dice}
            yield replace(sighting, dice=dice)


def _not_kept() -> Image:
    raise LookupError("Only the small picture of an earlier frame is kept.")
