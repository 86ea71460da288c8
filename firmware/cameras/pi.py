"""A Raspberry Pi camera module, through picamera2."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import cv2

from firmware.cameras.camera import FIRST_FRAME_S, READ_S, CameraError
from firmware.cameras.pi_lock import PiLock
from firmware.cameras.pictures import MOST_HELD, RecentPictures
from vision.frame import SMALL_PX, Frame, Image

LEAST_WIDTH_PX = 1600
MOST_PIXELS = 2304 * 1296
FRAME_US = 33_333
BUFFERS = MOST_HELD + 4  # the camera stalls without a few to fill

# What picamera2's first error says, and what that means. It raises the same RuntimeError for nearly everything.
_CAUSES = {
    "busy": "The Pi camera is busy; stop the other program that uses it.",
    "permission denied": "The table is not allowed to use the Pi camera; run the installer again.",
    "dmaheap": "The system offers no memory for the Pi camera's pictures; update Raspberry Pi OS, and restart.",
    "allocate": "There is too little memory for the Pi camera's pictures; close other programs, or restart the Pi.",
}


def import_picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        import picamera2
    except ImportError as error:
        raise CameraError(
            f"The Pi camera's software is missing ({error}); run the installer on a Pi, or else choose a webcam."
        ) from error
    except Exception as error:  # ValueError, when pip has put another NumPy in front of the system's
        raise CameraError(f"The Pi camera's software is broken ({error}); run the installer again.") from error
    return picamera2


class PiCamera:
    def __init__(self, *, mains_hz: int = 50, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = PiLock(mains_hz)
        self._timeout_s = FIRST_FRAME_S
        self._pictures = RecentPictures()
        picamera = import_picamera2().Picamera2
        if not (ribbons := ribbon_cameras(picamera)):
            raise CameraError("No Pi camera was found; switch off and reseat both ends of its ribbon, or use a webcam.")
        self._camera = picamera.__new__(picamera)  # made in two steps, so that a failed start can be cleared up
        try:
            self._camera.__init__(min(ribbons))
            self._configure()
            self._set({"FrameDurationLimits": (FRAME_US, FRAME_US)} | self._lock.release_all())
            self._camera.start()
        except Exception as error:
            self.close()
            raise CameraError(_cause_of(error)) from error

    def _configure(self) -> None:
        from libcamera import ColorSpace

        mode = _whole_view(self._camera.sensor_modes)
        width, height = mode["size"]
        shrink = min(1, (MOST_PIXELS / (width * height)) ** 0.5)
        self._camera.configure(
            self._camera.create_video_configuration(
                # RGB888 is libcamera's name for OpenCV's B, G, R; a Pi 4 gives the small stream in YUV only.
                main={"size": (_even(width * shrink), _even(height * shrink)), "format": "RGB888"},
                lores={"size": (SMALL_PX, _even(SMALL_PX * height / width)), "format": "YUV420"},
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                colour_space=ColorSpace.Sycc(),  # levels from 0 to 255, as in the large picture
                buffer_count=BUFFERS,
            )
        )
        # libcamera may grant fewer buffers than were asked for, and holding them all would stall it.
        self._pictures.most = max(1, self._camera.libcamera_config.at(0).buffer_count - 2)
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
        t, self._timeout_s = self._clock(), READ_S
        planes, (width, height) = request.make_array("lores"), self._small_size
        grey = planes[:height, :width].copy()
        self._set(self._lock.see(t, grey, {} if self._lock.locked else request.get_metadata()))
        # The large picture stays in the camera's buffer, and is copied only if it is asked for.
        frame = Frame(t, self._size, grey, partial(_in_colour, planes, grey), partial(request.make_array, "main"))
        return self._pictures.hold(frame, request.release)

    def refocus(self) -> Frame:
        self._set(self._lock.release_all())
        while not self._lock.settled:
            self.read()
        return self.read()

    def close(self) -> None:
        """picamera2's own close gives up half way after a failure, and the next try would find the camera busy."""
        camera = self._camera
        with suppress(Exception):
            self._pictures.release_all()
        with suppress(Exception):
            camera.cancel_all_and_flush()  # a capture that timed out is still queued, and would hang the stop
            camera.close()
        if getattr(camera, "is_open", False):
            camera.is_open = False
            with suppress(RuntimeError):
                camera.camera.release()
        if hasattr(camera, "notifymeread") and not camera.notifymeread.closed:  # or retries would use up every file
            camera.notifymeread.close()
            os.close(camera.notifyme_w)


def ribbon_cameras(picamera: Any) -> dict[int, str]:
    """The sensor's name for each camera number. libcamera lists webcams too, and those are left out."""
    return {n: info["Model"] for n, info in enumerate(picamera.global_camera_info()) if "/usb" not in info["Id"]}


def _cause_of(error: BaseException) -> str:
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    unknown = f"The Pi camera would not start ({str(error).rstrip('.')}); switch off, and reseat its ribbon."
    return next((cause for words, cause in _CAUSES.items() if words in str(error).lower()), unknown)


def _in_colour(planes: Image, grey: Image) -> Image:
    """YUV420 is the grey picture, then blue and red at half its size, which is a thumb's. Rows may be padded."""
    height, width = grey.shape
    blue, red = planes[height:].reshape(2, height // 2, -1)[..., : width // 2]
    half = cv2.resize(grey, (width // 2, height // 2))
    return cv2.cvtColor(cv2.merge([half, red, blue]), cv2.COLOR_YCrCb2BGR)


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
