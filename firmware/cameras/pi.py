"""A Raspberry Pi camera module, through picamera2."""

import os
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from firmware.cameras.camera import FIRST_FRAME_S, READ_S, CameraError
from firmware.cameras.pi_lock import PiLock
from vision.frame import SMALL_PX, Frame, thumbnail

LEAST_WIDTH_PX = 1600
MOST_PIXELS = 2304 * 1296
FRAME_US = 33_333
BUFFERS = 4

# Video levels run from 16 to 235; the small picture should match a grey copy of the full one.
_FULL_RANGE = ((np.arange(256) - 16) * 255 / 219).round().clip(0, 255).astype(np.uint8)


def import_picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        import picamera2
    except ImportError as error:
        raise CameraError(
            f"picamera2 cannot be loaded ({error}); on a Pi run hardware/install.sh, and elsewhere use --camera usb:0."
        ) from error
    except Exception as error:  # ValueError, when pip has put another NumPy in front of the system's
        raise CameraError(f"picamera2 is broken ({error}); run hardware/install.sh again.") from error
    return picamera2


class PiCamera:
    def __init__(self, *, mains_hz: int = 50, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = PiLock(mains_hz)
        self._timeout_s = FIRST_FRAME_S
        self._camera = _acquire(import_picamera2().Picamera2)
        try:
            self._configure()
            self._set({"FrameDurationLimits": (FRAME_US, FRAME_US)} | self._lock.release_all())
            self._camera.start()
        except Exception as error:
            self.close()
            raise CameraError(f"The Pi camera would not start ({error}).") from error

    def _configure(self) -> None:
        mode = _whole_view(self._camera.sensor_modes)
        width, height = mode["size"]
        shrink = min(1, (MOST_PIXELS / (width * height)) ** 0.5)
        self._camera.configure(
            self._camera.create_video_configuration(
                # RGB888 is libcamera's name for OpenCV's B, G, R; a Pi 4 gives the small stream in YUV only.
                main={"size": (_even(width * shrink), _even(height * shrink)), "format": "RGB888"},
                lores={"size": (SMALL_PX, _even(SMALL_PX * height / width)), "format": "YUV420"},
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                buffer_count=BUFFERS,
            )
        )
        granted = self._camera.camera_configuration()
        self._size, self._small_size = granted["main"]["size"], granted["lores"]["size"]

    def _set(self, controls: dict[str, Any]) -> None:
        if controls:
            offered = self._camera.camera_controls  # a Module 2 has no focus controls
            self._camera.set_controls({name: value for name, value in controls.items() if name in offered})

    def read(self) -> Frame:
        try:
            request = self._camera.capture_request(wait=self._timeout_s)
        except TimeoutError as error:
            raise CameraError(
                "The Pi camera sends no pictures; switch off, reseat both ends of its ribbon, "
                "and check the power supply."
            ) from error
        try:
            t = self._clock()
            # Both are copies: the buffer goes straight back to the camera, and `full` may be called much later.
            planes, picture = request.make_array("lores"), request.make_array("main")
            metadata = request.get_metadata()
        finally:
            request.release()
        self._timeout_s = READ_S
        width, height = self._small_size
        small = cv2.LUT(planes[:height, :width], _FULL_RANGE)
        self._set(self._lock.see(t, small, metadata))
        return Frame(t, self._size, small, thumbnail(picture), lambda: picture)

    def refocus(self) -> Frame:
        self._set(self._lock.release_all())
        while not self._lock.settled:
            self.read()
        return self.read()

    def close(self) -> None:
        self._camera.cancel_all_and_flush()  # a capture that timed out is still queued, and would hang the stop
        self._camera.close()


def ribbon_cameras(picamera: Any) -> dict[int, str]:
    """The sensor's name for each camera number. libcamera lists webcams too, and those are left out."""
    return {n: info["Model"] for n, info in enumerate(picamera.global_camera_info()) if "/usb" not in info["Id"]}


def _acquire(picamera: Any) -> Any:
    if not (ribbons := ribbon_cameras(picamera)):
        raise CameraError(
            "No Pi camera was found; switch off and reseat both ends of its ribbon, or for a webcam use usb:0."
        )
    # Built in two steps, because a failed start leaves a pipe open, and hours of retries would use up every file.
    camera = picamera.__new__(picamera)
    try:
        camera.__init__(min(ribbons))
    except RuntimeError as error:
        if hasattr(camera, "notifymeread") and not camera.is_open:
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        raise CameraError("The Pi camera is busy; stop the other program that uses it.") from error
    return camera


def _whole_view(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """Of the sensor modes that crop least, the smallest with enough detail. Left alone, picamera2 picks a crop."""

    def view(mode: dict[str, Any]) -> int:
        return int(mode["crop_limits"][2] * mode["crop_limits"][3])

    widest = [mode for mode in modes if view(mode) >= 0.95 * max(map(view, modes))]
    enough = min(LEAST_WIDTH_PX, max(mode["size"][0] for mode in widest))
    return min(
        (mode for mode in widest if mode["size"][0] >= enough),
        key=lambda mode: (mode["size"][0], abs(mode["bit_depth"] - 10)),
    )


def _even(length: float) -> int:
    return 2 * round(length / 2)
