"""Finds the cameras that are plugged in, by trying each."""

import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from firmware.cameras.camera import CameraError
from firmware.cameras.pi import import_picamera2, ribbon_cameras
from firmware.cameras.source import open_camera
from firmware.cameras.usb import lasting_name

DEVICES = Path("/sys/class/video4linux")
WEBCAM_NUMBERS = range(10)  # where the system does not list them


@dataclass(frozen=True, slots=True)
class FoundCamera:
    """`name` is the value for --camera."""

    name: str
    model: str
    size: tuple[int, int]


def find_cameras() -> Iterator[FoundCamera]:
    for name, model in (_pi_camera() | _webcams()).items():
        with suppress(CameraError), closing(open_camera(name)) as camera:
            if frame := camera.read():
                yield FoundCamera(lasting_name(name), model, frame.size)


def _pi_camera() -> dict[str, str]:
    try:
        sensors = ribbon_cameras(import_picamera2().Picamera2)
    except CameraError:
        return {}
    return {"picamera": f"Pi camera {sensors[min(sensors)]}"} if sensors else {}


def _webcams() -> dict[str, str]:
    if sys.platform != "linux" or not DEVICES.is_dir():
        return {f"usb:{number}": "Webcam" for number in WEBCAM_NUMBERS}
    # A Pi lists some twenty codecs and image processors here too. They sit on its own bus, and webcams do not.
    devices = [each for each in DEVICES.glob("video*") if (each / "device/subsystem").resolve().name != "platform"]
    devices.sort(key=lambda device: int(device.name.removeprefix("video")))
    return {device.name.replace("video", "usb:"): (device / "name").read_text().strip() for device in devices}
