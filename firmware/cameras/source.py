"""The table's camera as an endless supply of frames: it is opened again whenever it fails."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from firmware.cameras.camera import Adjustable, Camera, CameraError
from firmware.cameras.crashes import CrashCount
from firmware.cameras.names import CameraKind, kind_of, public_name
from firmware.cameras.pi import PiCamera
from firmware.cameras.stream import StreamCamera
from firmware.cameras.usb import UsbCamera, lasting_name
from firmware.cameras.video import VideoCamera
from vision.frame import Frame

RETRY_S = (0.5, 1, 2, 4, 8, 15)
RECOVERED_FRAMES = 900  # a loose ribbon gives some frames each time, and should not pass for a working camera
REFOCUS_S = 10.0
HANDOVER_S = 0.5  # frames reach calibration through a queue, and it must not find the old, blurred one there


def open_camera(name: str, *, mains_hz: int = 50) -> Camera:
    """`name` is a value of the `camera` setting."""
    match kind_of(name):
        case CameraKind.NONE:
            raise CameraError("The settings say that there is no camera; name one there.")
        case CameraKind.PI:
            return PiCamera(mains_hz=mains_hz)
        case CameraKind.WEBCAM:
            return UsbCamera(name)
        case CameraKind.STREAM:
            return StreamCamera(name)
        case CameraKind.VIDEO:
            return VideoCamera(Path(name))


class CameraSource:
    """One thread takes the `frames`. `refocus` and `reopen_stream` are for any thread."""

    def __init__(self, name: str, *, mains_hz: int = 50, data: Path | None = None) -> None:
        self._crashes = CrashCount(data if kind_of(name) is CameraKind.PI else None)
        self._name, self._mains_hz = name, mains_hz
        self._kind = kind_of(name)
        self._opened_first: Camera | None = None
        self._is_open = self._reopen = False
        self._refocus_requests: queue.SimpleQueue[threading.Event] = queue.SimpleQueue()

    @property
    def can_refocus(self) -> bool:
        return self._kind in (CameraKind.PI, CameraKind.WEBCAM)

    def open_first(self) -> None:
        """Call this on the main thread: only from there can macOS ask for permission to use a webcam."""
        if self._kind is CameraKind.WEBCAM:
            with suppress(Exception):  # `frames` tries again, and reports the failure
                self._opened_first = self._open()

    def frames(self, stop: threading.Event, on_fault: Callable[[str], None]) -> Iterator[Frame]:
        """Frames until `stop` is set or a video ends. `on_fault` hears the cause of every failed try."""
        failures = 0
        while not stop.is_set():
            try:
                with self._crashes.counting(), closing(self._open()) as camera:
                    for count, frame in enumerate(self._read(camera, stop), 1):
                        if count == RECOVERED_FRAMES:
                            failures = 0
                            self._crashes.forget()
                        yield frame
                        if self._reopen:
                            break
                    else:
                        return
                continue
            except CameraError as error:
                cause = str(error)
            except Exception as error:  # camera drivers raise what they like, and the game must go on
                detail = str(error).replace(self._name, public_name(self._name))
                cause = f"The camera failed ({detail.rstrip('.') or type(error).__name__}); check its cable."
            finally:
                self._is_open = self._reopen = False
                self._answer_refocus_requests()
            on_fault(cause)
            stop.wait(RETRY_S[min(failures, len(RETRY_S) - 1)])
            failures += 1

    def reopen_stream(self) -> None:
        """OpenCV keeps a stream at the size that it began with, so only a new start shows its true shape."""
        self._reopen = self._is_open and self._kind is CameraKind.STREAM

    def refocus(self) -> bool:
        """Returns when focus and exposure have been set again, and frames that show it have been taken.

        The blurred frames in between are left out. False if the camera is down or cannot be adjusted.
        """
        if not (self.can_refocus and self._is_open):
            return False
        self._refocus_requests.put(done := threading.Event())
        return done.wait(REFOCUS_S) and self._is_open

    def _open(self) -> Camera:
        camera, self._opened_first = self._opened_first, None
        camera = camera or open_camera(self._name, mains_hz=self._mains_hz)
        if self._kind is CameraKind.WEBCAM:
            self._name = lasting_name(self._name)
        return camera

    def _read(self, camera: Camera, stop: threading.Event) -> Iterator[Frame]:
        self._is_open = True
        answer_at: float | None = None
        while not stop.is_set() and (frame := camera.read()):
            yield frame
            if answer_at is not None:
                if frame.t >= answer_at:
                    answer_at = None
                    self._answer_refocus_requests()
            elif not self._refocus_requests.empty() and isinstance(camera, Adjustable):
                yield (sharp := camera.refocus())
                answer_at = sharp.t + HANDOVER_S

    def _answer_refocus_requests(self) -> None:
        while not self._refocus_requests.empty():
            self._refocus_requests.get().set()
