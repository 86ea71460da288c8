"""Reads an OpenCV capture on a thread of its own, and keeps only the newest picture.

Webcam drivers and network streams queue old frames, and a read from either can block for many seconds.
"""

import threading
import time

import cv2

from firmware.cameras.camera import FIRST_FRAME_S, READ_S, CameraError
from firmware.cameras.pictures import RecentPictures
from vision.frame import Frame, Image

RETRY_S = 0.02


class CaptureThread:
    """`read` raises `silence` as a CameraError when no picture has come for `timeout_s`."""

    def __init__(self, capture: cv2.VideoCapture, silence: str, timeout_s: float) -> None:
        self._capture, self._silence, self._timeout_s = capture, silence, timeout_s
        self._changed = threading.Condition()
        self._newest: tuple[float, Image] | None = None
        self._pictures = RecentPictures()
        self._running = True
        self._has_delivered = False
        self._thread = threading.Thread(target=self._run, name="camera driver", daemon=True)
        self._thread.start()

    def read(self) -> Frame:
        with self._changed:
            timeout_s = self._timeout_s if self._has_delivered else FIRST_FRAME_S
            newest = self._changed.wait_for(lambda: self._newest, timeout_s)
            self._newest = None
        if newest is None:
            raise CameraError(self._silence)
        self._has_delivered = True
        return self._pictures.hold(Frame.of(*newest))

    def close(self) -> None:
        self._running = False
        self._thread.join(READ_S)

    def _on_picture(self, t: float, picture: Image) -> None:
        """For subclasses. A capture is not thread-safe, so this is the place to change its controls."""

    def _on_close(self) -> None:
        self._capture.release()

    def _run(self) -> None:
        try:
            while self._running:
                try:
                    delivered, picture = self._capture.read()
                except cv2.error:
                    delivered = False
                if not delivered:  # one broken frame is common; `read` notices if no more come
                    time.sleep(RETRY_S)
                    continue
                t = time.monotonic()
                self._on_picture(t, picture)
                with self._changed:
                    self._newest = t, picture
                    self._changed.notify()
        finally:
            self._on_close()
