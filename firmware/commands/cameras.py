"""`zonk cameras`: which cameras there are, and what to call them."""

import sys
from contextlib import closing, suppress
from pathlib import Path

import click

from firmware.cameras.camera import CameraError
from firmware.cameras.pi import import_picamera2, ribbon_cameras
from firmware.cameras.source import open_camera
from firmware.cameras.usb import lasting_name

DEVICES = Path("/sys/class/video4linux")
WEBCAM_NUMBERS = range(10)  # where the system does not list them
NONE_FOUND = (
    "No camera opens. Plug one in, and close whatever uses it, such as a running table. "
    "For a phone on the network, give --camera its http:// or rtsp:// address."
)


@click.command()
def cameras() -> None:
    """List the cameras that open.

    Each line starts with the value to give --camera. A camera that another program is using does not open.
    """
    found = False
    for name, model in (_pi_camera() | _webcams()).items():
        with suppress(CameraError), closing(open_camera(name)) as camera:
            if frame := camera.read():
                found, lasting = True, lasting_name(name)
                also = "" if lasting == name else f", just now also {name}"
                click.echo("{}  {}, {}x{}{}".format(lasting, model, *frame.size, also))
    if not found:
        click.echo(NONE_FOUND, err=True)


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
