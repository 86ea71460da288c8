"""A webcam, through OpenCV."""

import sys
import threading
import time

import cv2

from firmware.cameras.camera import FIRST_FRAME_S, READ_S, CameraError
from firmware.cameras.video import silence_opencv
from vision.frame import Frame, Image

WANTED_SIZE = (1920, 1080)


class UsbCamera:
    """A thread drains the device, because its driver queues old frames and can block for ten seconds."""

    def __init__(self, index: int) -> None:
        silence_opencv()
        self._name = f"usb:{index}"
        capture = cv2.VideoCapture(index, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        if not capture.isOpened():
            capture.release()
            raise CameraError(
                f"The webcam {self._name} cannot be opened; plug it in, close other programs that use it, "
                "or try another number."
            )
        # Uncompressed, USB 2 carries only five such frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
        capture.set(cv2.CAP_PROP_FPS, 30)
        self._changed = threading.Condition()
        self._newest: tuple[float, Image] | None = None
        self._running = True
        self._patience_s = FIRST_FRAME_S
        self._thread = threading.Thread(target=self._drain, args=(capture,), name="webcam", daemon=True)
        self._thread.start()

    def _drain(self, capture: cv2.VideoCapture) -> None:
        try:
            while self._running:
                try:
                    delivered, picture = capture.read()
                except cv2.error:
                    delivered = False
                if not delivered:  # one torn frame is common; `read` notices if no more come
                    time.sleep(0.02)
                    continue
                with self._changed:
                    self._newest = time.monotonic(), picture
                    self._changed.notify()
        finally:
            capture.release()

    def read(self) -> Frame:
        with self._changed:
            newest = self._changed.wait_for(lambda: self._newest, self._patience_s)
            self._newest = None
        if newest is None:
            raise CameraError(
                f"The webcam {self._name} sends no pictures; check its cable, and that no other program uses it."
            )
        self._patience_s = READ_S
        return Frame.of(*newest)

    def close(self) -> None:
        self._running = False
        self._thread.join(READ_S)
