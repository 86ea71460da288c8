"""A webcam, through OpenCV."""

import re
import sys
import threading
from pathlib import Path

import cv2

from firmware.cameras.camera import READ_S, CameraError
from firmware.cameras.capture import CaptureThread
from firmware.cameras.usb_lock import UsbLock
from firmware.cameras.video import silence_opencv
from vision.frame import Frame, Image

WANTED_SIZE = (1920, 1080)
WANTED_FPS = 30
# Linux links each webcam here under its make and serial number, whichever number it was given this time.
BY_ID = Path("/dev/v4l/by-id")


def number_of(name: str) -> int | None:
    """The number that `usb:N` or a device's path stands for now. None when the path leads to no webcam."""
    found = re.fullmatch(r"usb:([0-9]+)", name) or re.fullmatch(r"video([0-9]+)", Path(name).resolve().name)
    return int(found[1]) if found else None


def lasting_name(name: str) -> str:
    """A name that still means this webcam after it is plugged in again, where the system has one."""
    if (number := number_of(name)) is None or Path(name).is_symlink():
        return name
    return next((str(link) for link in sorted(BY_ID.glob("*")) if number_of(str(link)) == number), name)


class UsbCamera(CaptureThread):
    def __init__(self, name: str) -> None:
        silence_opencv()
        if (number := number_of(name)) is None:
            raise CameraError(f"The webcam {name} is not plugged in; plug it in, or choose another in the settings.")
        capture = cv2.VideoCapture(number, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        if not capture.isOpened():
            capture.release()
            permission = "allow the terminal to use the camera, " if sys.platform == "darwin" else ""
            raise CameraError(
                f"The webcam {name} cannot be opened; plug it in, {permission}close other programs that use it, "
                "or choose another in the settings."
            )
        # Uncompressed, USB 2 carries only five such frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
        capture.set(cv2.CAP_PROP_FPS, WANTED_FPS)
        self._lock = UsbLock(capture)
        self._refocus_wanted = threading.Event()
        silence = f"The webcam {name} sends no pictures; check its cable, and that no other program uses it."
        super().__init__(capture, silence, READ_S)

    def refocus(self) -> Frame:
        self._refocus_wanted.set()
        while self._refocus_wanted.is_set() or not self._lock.settled:
            self.read()
        return self.read()

    def _on_picture(self, t: float, picture: Image) -> None:
        if self._refocus_wanted.is_set():
            self._lock.release()
            self._refocus_wanted.clear()
        self._lock.see(t, picture)

    def _on_close(self) -> None:
        self._lock.release()  # a webcam keeps its controls, and the next video call would be out of focus
        super()._on_close()
