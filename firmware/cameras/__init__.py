"""A Pi camera, a webcam or a video file, each as a stream of frames."""

import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from firmware.cameras.camera import Camera, CameraError
from firmware.cameras.pi import PiCamera
from firmware.cameras.usb import UsbCamera
from firmware.cameras.video import VideoCamera
from vision.frame import Frame

__all__ = ["Camera", "CameraError", "frames", "is_video", "open_camera"]

RETRY_S = (0.5, 1, 2, 4, 8, 15)
RECOVERED_FRAMES = 100  # a loose ribbon gives a few frames each time, and should not reset the back-off

log = logging.getLogger(__name__)


def is_video(spec: str) -> bool:
    return not re.fullmatch(r"picamera|none|usb:[0-9]+", spec)


def open_camera(spec: str, *, mains_hz: int = 50) -> Camera:
    """`spec` is picamera, usb:N or the path of a video."""
    if spec == "picamera":
        return PiCamera(mains_hz=mains_hz)
    if usb := re.fullmatch(r"usb:([0-9]+)", spec):
        return UsbCamera(int(usb[1]))
    return VideoCamera(Path(spec))


def frames(
    spec: str, stop: threading.Event, on_fault: Callable[[str | None], None], *, mains_hz: int = 50
) -> Iterator[Frame]:
    """Frames until `stop` is set or a video ends, reopening the camera whenever it fails.

    `on_fault` hears each new cause of failure, and None just before the first frame that follows.
    """
    fault = None
    failures = 0
    while not stop.is_set():
        try:
            with closing(open_camera(spec, mains_hz=mains_hz)) as camera:
                count = 0
                while not stop.is_set() and (frame := camera.read()):
                    if fault:
                        on_fault(fault := None)
                    if (count := count + 1) == RECOVERED_FRAMES:
                        failures = 0
                    yield frame
                return
        except CameraError as error:
            cause = str(error)
        except Exception as error:  # camera drivers raise what they like, and the game must go on
            log.debug("The camera failed", exc_info=True)
            cause = f"The camera failed ({type(error).__name__}: {error})."
        if cause != fault:
            on_fault(fault := cause)
        stop.wait(RETRY_S[min(failures, len(RETRY_S) - 1)])
        failures += 1
