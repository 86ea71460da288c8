"""A Pi camera, a webcam, a camera on the network or a video file, each as a stream of frames."""

from typing import Any

from firmware.cameras.names import is_video

__all__ = ["frames", "is_video"]


def frames(spec: str, stop: Any, on_fault: Any, *, mains_hz: int = 50) -> Any:
    from firmware.cameras.source import CameraSource

    return CameraSource(spec, mains_hz=mains_hz).frames(stop, on_fault)
