"""Hands frames from the camera's thread to the watcher's, so that capture never waits for a read or for the disk."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from firmware.cameras.camera import LEAST_FPS
from vision.frame import Frame

# A watcher that is this far behind gets fewer frames, since their large pictures would be gone before it came to them.
BEHIND_S = 0.3
CATCH_UP_GAP_S = 1.05 / LEAST_FPS
LONGEST_QUEUE_S = 3.0
# How long the camera's thread may be silent. A refocus takes up to 10 s, and tries are up to 15 s apart.
HUNG_AFTER_FRAME_S, HUNG_ON_OPENING_S, HUNG_AFTER_FAILURE_S = 15.0, 20.0, 40.0
# How long the watcher's thread may leave frames lying. A first read on a Pi 4 takes several seconds.
HUNG_WATCHER_S = 30.0
STOP_CHECK_S = 0.1


@dataclass(frozen=True, slots=True)
class CameraFailed:
    cause: str


@dataclass(frozen=True, slots=True)
class FootageEnded:
    pass


Captured = Frame | CameraFailed | FootageEnded


class Capture:
    """A queue of every frame. A watcher that falls behind skips some, and one that is hopelessly behind starts anew."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._queue: deque[Captured] = deque()
        self._changed = threading.Condition()
        self._camera_due = self._watcher_due = math.inf
        self._newest_t = -math.inf

    @property
    def hung(self) -> bool:
        """Whether either thread has been silent for too long."""
        return self._clock() > min(self._camera_due, self._watcher_due)

    def fill(self, frames: Iterable[Frame]) -> None:
        """Runs on the camera's thread, until the frames end."""
        self._camera_due = self._clock() + HUNG_ON_OPENING_S
        for frame in frames:
            self._put(frame, HUNG_AFTER_FRAME_S)
        self._put(FootageEnded(), math.inf)

    def report_failure(self, cause: str) -> None:
        """The camera's thread calls this at every try that fails. The next frame shows that it has recovered."""
        self._put(CameraFailed(cause), HUNG_AFTER_FAILURE_S)

    def drain(self, stop: threading.Event) -> Iterator[Captured]:
        """Runs on the watcher's thread."""
        given_t = -math.inf
        while not stop.is_set():
            with self._changed:
                if not self._changed.wait_for(lambda: self._queue, STOP_CHECK_S):
                    continue
                item, self._watcher_due = self._queue.popleft(), math.inf
                if isinstance(item, Frame):
                    if self._can_skip(item, given_t):
                        continue
                    given_t = item.t
            yield item

    def _can_skip(self, frame: Frame, given_t: float) -> bool:
        following = self._queue[0] if self._queue and self._newest_t - frame.t > BEHIND_S else None
        return isinstance(following, Frame) and following.t - given_t <= CATCH_UP_GAP_S

    def _put(self, item: Captured, silence_s: float) -> None:
        with self._changed:
            now = self._clock()
            self._camera_due, self._watcher_due = now + silence_s, min(self._watcher_due, now + HUNG_WATCHER_S)
            if isinstance(item, Frame):
                self._newest_t = item.t
                oldest = next((each for each in self._queue if isinstance(each, Frame)), item)
                if item.t - oldest.t > LONGEST_QUEUE_S:
                    self._queue = deque(each for each in self._queue if not isinstance(each, Frame))
            self._queue.append(item)
            self._changed.notify()
