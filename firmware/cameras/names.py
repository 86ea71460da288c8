"""What the `camera` setting can name. OpenCV is not imported here, as settings must load without it."""

import re
from enum import Enum, auto

STREAM_SCHEMES = ("http", "https", "rtsp")


class CameraKind(Enum):
    NONE = auto()
    PI = auto()
    WEBCAM = auto()
    STREAM = auto()
    VIDEO = auto()


def kind_of(name: str) -> CameraKind:
    if name == "none":
        return CameraKind.NONE
    if name == "picamera":
        return CameraKind.PI
    if re.fullmatch(r"usb:[0-9]{1,2}|/dev/video[0-9]+|/dev/v4l/.+", name):
        return CameraKind.WEBCAM
    # A mistyped address counts too, so that its password is never shown as the name of a missing video.
    if re.search(r"://|^(https?|rtsp):|^[^/\\]+:[^/\\]*@|^[0-9.]+:[0-9]+(/|$)", name, re.IGNORECASE):
        return CameraKind.STREAM
    return CameraKind.VIDEO


def is_video(name: str) -> bool:
    return kind_of(name) is CameraKind.VIDEO


def public_name(name: str) -> str:
    """The name for logs, faults and reports. An address keeps only its host, as any other part can hold a password."""
    if kind_of(name) is not CameraKind.STREAM:
        return name
    parts = re.fullmatch(r"(\w+://)(?:[^/?#]*@)?((?:[\w.-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]+)?)(?:[/?#][^@]*)?", name)
    return parts[1] + parts[2] if parts else "a hidden address"
