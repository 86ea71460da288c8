"""The large pictures of a camera's latest frames. Each is 9 MB at 2304x1296, so only a few can be held."""

import threading
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from vision.frame import Frame, Image, PictureGone

# The newest two are held, for a watcher that keeps up. One that lags, by up to half a second at 30 frames a second,
# finds the picture of every third frame.
NEWEST, EVERY, OLDEST = 2, 3, 17
MOST_HELD = NEWEST + (OLDEST - NEWEST) // EVERY


class RecentPictures:
    """For the camera's thread. The frames that it gives out are for any thread."""

    def __init__(self) -> None:
        self._releases: dict[int, Callable[[], None]] = {}
        self._count, self.most = 0, MOST_HELD

    def hold(self, frame: Frame, release: Callable[[], None] = lambda: None) -> Frame:
        """The frame, with a picture that lasts only a moment. `frame.full` is never called after `release`."""
        self._count += 1
        held = _HeldPicture(frame.full)
        # A weak reference, so that a picture in ordinary memory is freed as soon as the watcher is done with it.
        self._releases[self._count] = partial(_release, weakref.ref(held), release)
        for number in list(self._releases):
            if self._count - number >= (NEWEST if number % EVERY else OLDEST):
                self._releases.pop(number)()
        if len(self._releases) > self.most:
            self._releases.pop(min(self._releases))()
        return replace(frame, full=held.take)

    def release_all(self) -> None:
        """Every picture is gone after this, even if the camera refuses one of its buffers."""
        with ExitStack() as stack:
            while self._releases:
                stack.callback(self._releases.popitem()[1])


class _HeldPicture:
    def __init__(self, copy: Callable[[], Image]) -> None:
        self._copy: Callable[[], Image] | None = copy
        self._taken: Image | None = None
        self._lock = threading.Lock()  # the camera must not get its buffer back in the middle of a copy

    def take(self) -> Image:
        with self._lock:
            if self._taken is None:
                if self._copy is None:
                    raise PictureGone
                self._taken = self._copy()
            return self._taken

    def drop(self) -> None:
        with self._lock:
            self._copy = None


def _release(reference: weakref.ref[_HeldPicture], release: Callable[[], None]) -> None:
    if held := reference():
        held.drop()
    release()
