"""The large pictures of a camera's latest frames. Each is 9 MB at 2304x1296, so only a few can be held."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from vision.frame import Frame, Image, PictureGone

# The newest two are held, for a watcher that keeps up. One that lags, by up to half a second at 30 frames a second,
# finds the picture of every third frame.
NEWEST, EVERY, OLDEST = 2, 3, 17
MOST_HELD = NEWEST + (OLDEST - NEWEST) // EVERY


class RecentPictures:
    """For the camera's thread. The frames that it gives out are for any thread."""

    def __init__(self) -> None:
        self._held: dict[int, _HeldPicture] = {}
        self._count, self.most = 0, MOST_HELD

    def hold(self, frame: Frame, release: Callable[[], None] = lambda: None) -> Frame:
        """The frame, with a picture that lasts only a moment. `frame.full` is never called after `release`."""
        self._count += 1
        held = self._held[self._count] = _HeldPicture(frame.full, release)
        for number in list(self._held):
            if self._count - number >= (NEWEST if number % EVERY else OLDEST):
                self._held.pop(number).release()
        if len(self._held) > self.most:
            self._held.pop(min(self._held)).release()
        return replace(frame, full=held.take)

    def release_all(self) -> None:
        """Every picture is gone after this, even if the camera refuses one of its buffers."""
        with ExitStack() as stack:
            while self._held:
                stack.callback(self._held.popitem()[1].release)


class _HeldPicture:
    def __init__(self, copy: Callable[[], Image], release: Callable[[], None]) -> None:
        self._copy: Callable[[], Image] | None = copy
        self._release = release
        self._taken: Image | None = None
        self._lock = threading.Lock()  # the camera must not get its buffer back in the middle of a copy

    def take(self) -> Image:
        with self._lock:
            if self._taken is None:
                if self._copy is None:
                    raise PictureGone
                self._taken = self._copy()
            return self._taken

    def release(self) -> None:
        with self._lock:
            self._copy = None
        self._release()
