"""Asks whether the picture can be trusted, before the watcher sees it.

Each frame is compared, in a coarse copy, with the last one that was let through and with the view as it has been
known for some time. One that is only turned or mirrored is turned back. One that is blank, torn, frozen or of
another view is withheld, and if that lasts, it is a fault.
"""

import math
from collections import deque
from dataclasses import replace
from functools import cached_property, reduce
from typing import NamedTuple

import cv2
import numpy as np

from vision.calibration.tray import Calibration
from vision.frame import Frame, Image, same_shape
from zonk_table.view.faults import CameraFault

# In seconds.
LASTING_S = 2.0  # a fault that passes sooner is not shown
STEADY_S = 0.19  # at the start and after a leap in brightness, the light must hold for this long
FROZEN_S = 4.0
LONGEST_STALL_S = 1.0
KNOWN_EVERY_S, KNOWN_FOR_S = 0.5, 10.0
# A picture that stays changed is the new view in the end. That comes soon where no calibration depends on the old.
NEW_VIEW_S, NEW_VIEW_UNCALIBRATED_S = 30.0, 1.0

LEAST_SIDE_PX = 48
CELLS = 64  # each way, whatever the picture's shape, so that one that is turned and stretched is still recognised
# In grey levels, of 255.
FLAT, BLACK, DARK = 4, 24, 50
# In levels, of which each is about 1.5 per cent of brightness.
CHANGE, SMOOTH, STEADY, LEAP, BLACKOUT = 12, 2.5, 4, 35, 110
# Shares of the picture.
LEAST_TURNED, LEAST_STRETCHED, LEAST_TORN, LEAST_GRAIN = 0.02, 0.05, 1 / 8, 0.005
TORN_SHARE, SEAM_ROWS = 0.6, 3  # so much of a row has changed, and so few rows away it has not
DETAIL_LOST = 0.25  # of the detail that the view had
SAME, ALIKE, UNLIKE = 0.8, 0.6, 0.35  # correlations of the detail
SHIFT_CELLS = 6  # a knocked camera still shows the same view
GRAINY_FRAMES = 20
STRETCHES_TRIED = 2  # in full, after all have been tried on a sample of the cells

# From 16:10 against 16:9, to 9:16 against it.
_STRETCHES = np.array([each for by in np.geomspace(10 / 9, 256 / 81, 30) for each in ((by, 1), (1, by), (by, by))])
_MIDDLE = (CELLS - 1) / 2
_SAMPLE = np.arange(0, CELLS**2, 11)  # some cells of every row and every column
# For each stretch, the column and the row that each cell of the sample comes from.
_SAMPLE_FROM_X = ((_SAMPLE % CELLS - _MIDDLE) / _STRETCHES[:, :1] + _MIDDLE).astype(np.float32)
_SAMPLE_FROM_Y = ((_SAMPLE // CELLS - _MIDDLE) / _STRETCHES[:, 1:] + _MIDDLE).astype(np.float32)
_NEAR = np.ones((7, 7), np.uint8)
_LEVELS = np.rint(70 * np.log1p(np.arange(256) / 8)).astype(np.uint8)


class _Orientation(NamedTuple):
    quarters: int = 0
    mirrored: bool = False

    def of(self, picture: Image) -> Image:
        return np.rot90(picture[:, ::-1] if self.mirrored else picture, self.quarters)

    def of_frame(self, frame: Frame) -> Frame:
        if self == _Orientation():
            return frame
        width, height = frame.size
        return replace(
            frame,
            size=(height, width) if self.quarters % 2 else frame.size,
            small=self.of(frame.small).copy(),
            make_thumb=lambda: self.of(frame.thumb).copy(),
            full=lambda: self.of(frame.full()).copy(),
        )


_TURNS = [_Orientation(quarters, mirrored) for mirrored in (False, True) for quarters in range(4)]
# For each turn, where each cell comes from.
_TURNED_CELLS = np.stack([turn.of(np.arange(CELLS**2).reshape(CELLS, CELLS)).ravel() for turn in _TURNS])


class _Coarse:
    """A frame, as a square of `cells` in grey levels, and of `levels` in which a change of light is one step."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        height, width = frame.small.shape
        self.cells = frame.small
        # Each halving averages the grain away, and is quick.
        for size in (((width + 1) // 2, (height + 1) // 2), (2 * CELLS, 2 * CELLS), (CELLS, CELLS)):
            self.cells = cv2.resize(self.cells, size)
        self.levels = cv2.LUT(self.cells, _LEVELS)
        self.brightness = cv2.mean(self.levels)[0]

    @cached_property
    def colour_levels(self) -> Image:
        """With twice as many cells each way."""
        return cv2.LUT(cv2.resize(self.frame.thumb, (2 * CELLS, 2 * CELLS)), _LEVELS)

    @cached_property
    def detail(self) -> Image:
        return cv2.subtract(self.levels, cv2.blur(self.levels, (5, 5)), dtype=cv2.CV_32F)

    @cached_property
    def strongest_detail(self) -> float:
        return float(np.partition(np.abs(self.detail).ravel(), -CELLS // 4)[-CELLS // 4])

    def changed(self, other: "_Coarse", *, any_light: bool = False) -> float:
        """The share of the picture that differs. With `any_light`, a change of overall brightness does not count."""
        step = other.brightness - self.brightness if any_light else 0
        return _changed(cv2.convertScaleAbs(self.levels, beta=step), other.levels)

    def best_turn(self, other: "_Coarse") -> tuple[_Orientation, float]:
        """The turn that makes this most like the other in any light, and the share that then still differs."""
        turned = cv2.convertScaleAbs(self.levels, beta=other.brightness - self.brightness).take(_TURNED_CELLS)
        shares = [_changed(each, other.levels) for each in turned.reshape(-1, CELLS, CELLS)]
        return _TURNS[shares.index(min(shares))], min(shares)

    def likeness(self, other: "_Coarse") -> float:
        """How well the detail correlates, where it fits best."""
        padded = np.pad(self.detail, SHIFT_CELLS)
        return float(cv2.matchTemplate(padded, other.detail, cv2.TM_CCORR_NORMED).max())


class Soundness:
    """Only a `live` camera can freeze.

    `latest` is the newest frame, sound or not, turned back. `fault` says what is wrong once it has lasted. `views`
    rises when the picture has become another for good, so that nothing in it can be matched with what was before.
    """

    def __init__(self, calibration: Calibration | None = None, *, live: bool = False) -> None:
        self.latest: Frame | None = None
        self.fault: CameraFault | None = None
        self.views = 0
        self._turn = _Orientation()
        self._live, self._repeats = live, _Repeats()
        self.start_again(calibration)

    def start_again(self, calibration: Calibration | None) -> None:
        """The picture as it is now has been calibrated, or is otherwise the one to go by."""
        self._calibration = calibration
        self._last: _Coarse | None = None
        self._known: _Coarse | None = None
        self._waiting: deque[_Coarse] = deque()
        self._wrong: CameraFault | None = None
        self._unsound_since = self._wrong_since = self._compared_at = math.inf

    def check(self, frame: Frame) -> list[Frame]:
        """The frames to watch now. That is mostly this one, but some wait a moment to see that the light is steady."""
        now = _Coarse(self._turn.of_frame(frame))
        if self._has_regained_its_shape(frame):
            self._turn, now = _Orientation(), _Coarse(frame)
            self._take_new_view()
        elif (turn := self._turn_back(frame, now)) != self._turn:
            self._turn, now = turn, _Coarse(turn.of_frame(frame))
        self.latest = now.frame
        is_stale = self._live and self._repeats.are_stale(now)
        if fault := self._fault_of(now):
            self._unsound_since = min(self._unsound_since, frame.t)
            if fault is not self._wrong:
                self._wrong, self._wrong_since = fault, frame.t
            if frame.t - self._wrong_since < self._patience_s(fault, now):
                # A fault on show gives way to another only when that has lasted too.
                since = self._wrong_since if self.fault else self._unsound_since
                self.fault = fault if frame.t - since >= LASTING_S else self.fault
                return []
            self._take_new_view()
        if is_stale:
            self.fault = CameraFault.FROZEN if self._repeats.lasted_s >= FROZEN_S else None
            return []
        self.fault, self._wrong, self._unsound_since = None, None, math.inf
        if self._waiting and _is_torn(now, self._waiting[-1]):  # a stream's first frames are often incomplete
            self._waiting.clear()
        self._waiting.append(now)
        return self.finish() if self._light_is_steady() else []

    def finish(self) -> list[Frame]:
        """The frames that still wait, for when no more will come."""
        if not self._waiting:
            return []
        now, known, frames = self._waiting[-1], self._known, [each.frame for each in self._waiting]
        if known is None or abs(now.frame.t - self._compared_at) >= KNOWN_EVERY_S or len(frames) > 1:
            self._compared_at = now.frame.t
            # An arm across the picture, or a hand on its way to the lens, must not become the known view.
            if known is None or now.likeness(known) >= ALIKE or now.frame.t - known.frame.t >= KNOWN_FOR_S:
                self._known = now
        self._last = now
        self._waiting.clear()
        return frames

    def stop_turning(self) -> None:
        """For when the tray is not found in the picture as it is turned back. The first view was the turned one."""
        if self._turn != _Orientation():
            self._turn = _Orientation()
            self._take_new_view()

    def _take_new_view(self) -> None:
        self.views += 1
        self.start_again(self._calibration)

    def _has_regained_its_shape(self, frame: Frame) -> bool:
        """Whether the frame fits the calibration, and the view that is being followed does not."""
        size, last = self._calibration.image_size if self._calibration else None, self._last
        return bool(size and last and same_shape(frame.size, size) and not same_shape(last.frame.size, size))

    def _turn_back(self, frame: Frame, now: _Coarse) -> _Orientation:
        """The turn that makes the frame far more like the picture before, if there is one; else the present turn."""
        for before in filter(None, (self._last, self._known)):
            fits = same_shape(now.frame.size, before.frame.size)
            changed = now.changed(before, any_light=True) if fits else 1
            if changed < LEAST_TURNED:
                break
            given = now if now.frame is frame else _Coarse(frame)
            turn, least = given.best_turn(before)
            if least < changed / 3 and same_shape(turn.of_frame(frame).size, before.frame.size):
                return turn
            if changed < 1 / 3:
                break
        return self._turn

    def _fault_of(self, now: _Coarse) -> CameraFault | None:
        last, known = self._last, self._known
        if min(now.frame.size) < LEAST_SIDE_PX:
            return CameraFault.TINY
        if last and not same_shape(now.frame.size, last.frame.size):
            return CameraFault.CHANGED
        if known and now.changed(known) < LEAST_TURNED:  # nothing has happened, as is usual
            return None
        if _is_blank(now, known):
            return CameraFault.BLANK
        if not (last and known) or now.changed(last) < LEAST_TURNED:
            return None
        if now.changed(last) >= LEAST_TORN / 4 and _is_torn(now, last):
            return CameraFault.TORN
        is_changed = _is_stretched(now, last) or (_is_another_view(now, last) and _is_another_view(now, known))
        return CameraFault.CHANGED if is_changed else None

    def _patience_s(self, fault: CameraFault, now: _Coarse) -> float:
        if fault in (CameraFault.BLANK, CameraFault.TINY) or not self._known:
            return math.inf
        if _ends_in_one_row(self._known) and not _ends_in_one_row(now) and fault is CameraFault.TORN:
            return 0  # it was the picture before that was torn
        # A view with nothing in it was a covered lens, and is not worth waiting for.
        worth_it = self._calibration and self._known.strongest_detail > SMOOTH
        moved = fault is CameraFault.CHANGED and same_shape(now.frame.size, self._known.frame.size)
        return NEW_VIEW_UNCALIBRATED_S if moved and not worth_it else NEW_VIEW_S

    def _light_is_steady(self) -> bool:
        """Drops the waiting frames that belong to a fade."""
        waiting, now = self._waiting, self._waiting[-1]
        if len(waiting) == 1 and self._known and abs(now.brightness - self._known.brightness) < LEAP:
            return True
        while len(waiting) > 1 and now.frame.t - waiting[1].frame.t >= STEADY_S:
            waiting.popleft()
        steps = np.diff([each.brightness for each in waiting])
        is_fade = abs(steps.sum()) >= max(STEADY, np.abs(steps).sum() / 2)  # flicker goes up as well as down
        return now.frame.t - waiting[0].frame.t >= STEADY_S and not is_fade


def _is_blank(now: _Coarse, known: _Coarse | None) -> bool:
    """A plain empty tray has no detail either, so it takes darkness, or a loss of what the view had."""
    darkest, brightest, *_ = cv2.minMaxLoc(now.cells)
    if known is None:
        return brightest - darkest <= FLAT or (brightest < DARK and now.strongest_detail <= SMOOTH)
    if brightest - darkest <= FLAT:
        return now.changed(known) > LEAST_TORN
    is_black = brightest < BLACK and known.brightness - now.brightness > BLACKOUT
    return is_black or (now.changed(known) > 0.5 and now.strongest_detail < DETAIL_LOST * known.strongest_detail)


def _is_torn(now: _Coarse, last: _Coarse) -> bool:
    """A decoder that loses data spoils all from some row on: it fills that with something, or repeats the row."""
    after, before = now.colour_levels, last.colour_levels
    # What has only moved a little, such as an arm or the wall of a nudged tray, is within the range of its neighbours.
    beyond = cv2.max(cv2.subtract(after, cv2.dilate(before, _NEAR)), cv2.subtract(cv2.erode(before, _NEAR), after))
    changed = reduce(cv2.max, cv2.split(beyond)) > CHANGE / 2
    least = round(LEAST_TORN * len(changed))
    for shares in (changed.mean(axis=0), changed.mean(axis=1)):
        for inward in (shares, shares[::-1]):
            # Nothing that is really in the room arrives in one frame with an edge so straight and so long.
            steps = (inward[:-SEAM_ROWS] - inward[SEAM_ROWS:])[least - SEAM_ROWS :]
            seam = int(steps.argmax()) + least
            if steps.max() > TORN_SHARE and inward[: seam - 1].mean() > TORN_SHARE > 3 * inward[seam:].mean():
                return True
    is_streaked = _ends_in_one_row(now) and np.ptp(after[-1, :, 1]) > CHANGE
    return bool(is_streaked and changed[-least:].mean() > LEAST_TORN)


def _ends_in_one_row(picture: _Coarse) -> bool:
    """Whether its lowest rows are all the same, which in a camera's own picture they never are."""
    return bool(np.ptp(picture.cells[-round(LEAST_TORN * CELLS) :], axis=0).max() <= FLAT / 2)


def _is_stretched(now: _Coarse, last: _Coarse) -> bool:
    """OpenCV stretches a stream to the size that it began with, so a change of shape shows only in the picture."""
    changed = now.changed(last, any_light=True)
    if changed < LEAST_STRETCHED or now.likeness(last) > SAME:
        return False
    least = now.best_turn(last)[1]
    for one, other in ((now, last), (last, now)):
        sampled = cv2.remap(one.levels, _SAMPLE_FROM_X, _SAMPLE_FROM_Y, cv2.INTER_LINEAR)
        misfits = np.abs(sampled - other.levels.take(_SAMPLE).astype(np.int16)).sum(axis=1)
        for across, down in _STRETCHES[misfits.argsort()[:STRETCHES_TRIED]]:
            matrix = np.array([[across, 0, (1 - across) * _MIDDLE], [0, down, (1 - down) * _MIDDLE]])
            least = min(least, _changed(cv2.warpAffine(one.levels, matrix, (CELLS, CELLS)), other.levels))
    return least < changed / 3


def _changed(levels: Image, other: Image) -> float:
    return cv2.countNonZero(cv2.threshold(cv2.absdiff(levels, other), CHANGE, 1, cv2.THRESH_BINARY)[1]) / levels.size


def _is_another_view(now: _Coarse, before: _Coarse) -> bool:
    return now.changed(before, any_light=True) > 1 / 2 and now.likeness(before) < UNLIKE


class _Repeats:
    """Tells a frozen stream from a still scene. Only a camera whose grain stirs every frame cannot repeat itself."""

    def __init__(self) -> None:
        self.lasted_s = 0.0
        self._last: _Coarse | None = None
        self._grainy_frames = 0
        self._was_moving = False

    def are_stale(self, now: _Coarse) -> bool:
        """A repeat of a still tray does no harm for a while, but one of rolling dice would show them at rest."""
        last, small = self._last, now.frame.small
        if last and last.frame.small.shape == small.shape:
            stirred = cv2.countNonZero(cv2.absdiff(small, last.frame.small)) / small.size
            if not stirred:
                self.lasted_s = now.frame.t - last.frame.t
                if self._grainy_frames < GRAINY_FRAMES and self.lasted_s > LONGEST_STALL_S:
                    self._grainy_frames = 0
                return self._grainy_frames >= GRAINY_FRAMES and (self._was_moving or self.lasted_s >= FROZEN_S)
            self._was_moving = now.changed(last) > 0
            if not self._was_moving:
                # A compressed stream lets its grain die away before it repeats itself.
                grainy = self._grainy_frames + (1 if stirred >= LEAST_GRAIN else -3)
                self._grainy_frames = min(max(grainy, 0), 2 * GRAINY_FRAMES)
        self._last, self.lasted_s = now, 0.0
        return False
