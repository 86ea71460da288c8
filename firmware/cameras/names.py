"""What the `camera` setting can name. OpenCV is not imported here, as settings must load without it."""

import re
from enum import Enum, auto

STREAM_SCHEMES = ("http", "https", "rtsp")


class Kind(Enum):
    NONE = auto()
    PI = auto()
    WEBCAM = auto()
    STREAM = auto()
    VIDEO = auto()


def kind_of(name: str) -> Kind:
    if name == "none":
        return Kind.NONE
    if name == "picamera":
        return Kind.PI
    if re.fullmatch(r"usb:[0-9]{1,2}|/dev/video[0-9]+|/dev/v4l/.+", name):
        return Kind.WEBCAM
    # A mistyped address counts too, so that its password is never shown as the name of a missing video.
    if re.search(r"://|^(https?|rtsp):|^[^/\\]+:[^/\\]*@|^[0-9.]+:[0-9]+(/|$)", name, re.IGNORECASE):
        return Kind.STREAM
    return Kind.VIDEO


def is_video(name: str) -> bool:
    return kind_of(name) is Kind.VIDEO


def public_name(name: str) -> str:
    """The name for logs, faults and reports. An address keeps only its host, as any other part can hold a password."""
    if kind_of(name) is not Kind.STREAM:
        return name
    parts = re.fullmatch(r"(\w+://)(?:[^/?#]*@)?((?:[\w.-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]+)?)(?:[/?#][^@]*)?", name)
    return parts[1] + parts[2] if parts else "a hidden address"
