"""Hands frames from the camera's thread to the watcher's, so that capture never waits for a read or for the disk."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from vision.frame import Frame

# A frame holds its whole picture, 9 MB at 2304x1296. This is one of those, or three at 1280x720.
QUEUE_BYTES = 10_000_000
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
    """A short queue. When the watcher falls behind, the oldest frames are dropped."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._queue: deque[Captured] = deque()
        self._changed = threading.Condition()
        self._camera_due = self._watcher_due = math.inf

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

    def report_failure(self, cause: str | None) -> None:
        """The camera's thread calls this at every try that fails. The next frame shows that it has recovered."""
        if cause:
            self._put(CameraFailed(cause), HUNG_AFTER_FAILURE_S)

    def drain(self, stop: threading.Event) -> Iterator[Captured]:
        """Runs on the watcher's thread."""
        while not stop.is_set():
            with self._changed:
                if not self._changed.wait_for(lambda: self._queue, STOP_CHECK_S):
                    continue
                item, self._watcher_due = self._queue.popleft(), math.inf
            yield item

    def _put(self, item: Captured, silence_s: float) -> None:
        with self._changed:
            now = self._clock()
            self._camera_due, self._watcher_due = now + silence_s, min(self._watcher_due, now + HUNG_WATCHER_S)
            self._queue.append(item)
            if isinstance(item, Frame):
                frames = [at for at, queued in enumerate(self._queue) if isinstance(queued, Frame)]
                if len(frames) > max(1, QUEUE_BYTES // (3 * math.prod(item.size))):
                    del self._queue[frames[0]]
            self._changed.notify()
