"""The camera's last moments, as JPEGs in memory. The watcher's thread hands pictures over; another encodes them."""

import threading
from collections import deque
from typing import NamedTuple

import cv2

from vision.frame import Frame, Image
from zonk_table.referee.explanations import ROLL_DIE_WIDTHS
from zonk_table.referee.observation import Observation

# The whole process may take 200 MB, and takes about 185 without these.
FRAMES_BYTES, PICTURES_BYTES = 3_000_000, 4_000_000
# So many may wait to be encoded, and then the oldest is lost. A full picture is 9 MB at 2304x1296.
FRAMES_WAITING, PICTURES_WAITING = 15, 1
FRAME_QUALITY = 50
# In grey levels, once the noise is averaged away. A frame that differs less from the last one kept is left out.
CHANGE = 12
UNCHANGED_FRAME_EVERY_S = 2.0
# Every second frame of a camera that gives 30 a second. All of them would cost a quarter as much again as watching.
LEAST_FRAME_GAP_S = 0.05
WORTH_AFTER_ROLL, WORTH_WITH_HAND = 5.0, 0.2


class Shot(NamedTuple):
    t: float
    jpeg: bytes
    worth: float = 1.0


class Reel:
    """Shots in the order of their times. When it is full, those that were replaced soonest go, so that rests stay.

    A shot that has twice the `worth` counts as having lasted twice as long.
    """

    def __init__(self, most_bytes: int) -> None:
        self.shots: list[Shot] = []
        self._most_bytes, self._bytes = most_bytes, 0

    def add(self, shot: Shot) -> None:
        shots = self.shots
        shots.append(shot)
        self._bytes += len(shot.jpeg)
        while self._bytes > self._most_bytes and len(shots) > 1:
            self._remove(min(range(len(shots) - 1), key=lambda at: (shots[at + 1].t - shots[at].t) * shots[at].worth))

    def forget_before(self, t: float) -> None:
        """The last shot before `t` stays, as it shows how the tray was then."""
        while len(self.shots) > 1 and self.shots[1].t <= t:
            self._remove(0)

    def _remove(self, at: int) -> None:
        self._bytes -= len(self.shots.pop(at).jpeg)


class Footage:
    """The small frames in which the watcher followed motion, and the full pictures in which it read the dice."""

    def __init__(self) -> None:
        self._frames, self._pictures = Reel(FRAMES_BYTES), Reel(PICTURES_BYTES)
        self._waiting_frames: deque[tuple[float, Image]] = deque(maxlen=FRAMES_WAITING)
        self._waiting_pictures: deque[tuple[float, Observation]] = deque(maxlen=PICTURES_WAITING)
        self._last_kept: tuple[float, Image] | None = None
        self._picture_came = threading.Event()
        self._encoding = threading.RLock()

    def add_frame(self, t: float, frame: Frame) -> None:
        self._waiting_frames.append((t, frame.small))

    def add_picture(self, t: float, seen: Observation) -> None:
        self._waiting_pictures.append((t, seen))
        self._picture_came.set()

    def wait(self, seconds: float) -> None:
        """Returns early for a full picture, so that its memory is soon free again."""
        self._picture_came.wait(seconds)
        self._picture_came.clear()

    def encode_waiting(self, since: float) -> None:
        with self._encoding:
            while self._waiting_pictures:
                t, seen = self._waiting_pictures.popleft()
                if jpeg := seen.picture():
                    self._pictures.add(Shot(t, jpeg, _worth(seen)))
            while self._waiting_frames:
                self._encode_frame(*self._waiting_frames.popleft())
            self._frames.forget_before(since)
            self._pictures.forget_before(since)

    def shots(self, since: float) -> tuple[list[Shot], list[Shot]]:
        """The frames, and the pictures."""
        with self._encoding:
            self.encode_waiting(since)
            return list(self._frames.shots), list(self._pictures.shots)

    def _encode_frame(self, t: float, small: Image) -> None:
        if self._last_kept and t - self._last_kept[0] < LEAST_FRAME_GAP_S:
            return
        tiny = _halved(_halved(small))
        if self._last_kept:
            kept_at, kept = self._last_kept
            unchanged = kept.shape == tiny.shape and cv2.norm(kept, tiny, cv2.NORM_INF) < CHANGE
            if unchanged and t - kept_at < UNCHANGED_FRAME_EVERY_S:
                return
        self._last_kept = t, tiny
        self._frames.add(Shot(t, cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, FRAME_QUALITY))[1].tobytes()))


def _worth(seen: Observation) -> float:
    """A picture of dice that have just come is what a throw was judged by. One of a hand says least."""
    if seen.travel >= ROLL_DIE_WIDTHS[0]:
        return WORTH_AFTER_ROLL
    return WORTH_WITH_HAND if seen.covered else 1.0


def _halved(picture: Image) -> Image:
    return cv2.resize(picture, [max(1, side // 2) for side in picture.shape[::-1]])
