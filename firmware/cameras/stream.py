"""A camera on the network, such as an old phone, that serves MJPEG over HTTP or any video over RTSP."""

import cv2

from firmware.cameras.camera import CameraError
from firmware.cameras.capture import CaptureThread
from firmware.cameras.names import public_name
from firmware.cameras.video import silence_opencv

OPEN_S = 12.0  # FFmpeg reads some twenty frames before it counts a stream as open, and a camera may be slow
SILENCE_S = 3.0  # Wi-Fi stalls for longer than a cable does


class StreamCamera(CaptureThread):
    def __init__(self, address: str) -> None:
        silence_opencv()
        scheme, colon, rest = address.partition(":")
        options = {
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: round(OPEN_S * 1000),
            cv2.CAP_PROP_READ_TIMEOUT_MSEC: round(SILENCE_S * 1000),
            cv2.CAP_PROP_N_THREADS: 1,  # each further decoding thread holds a frame back
        }
        capture = cv2.VideoCapture(
            scheme.lower() + colon + rest, cv2.CAP_FFMPEG, [number for option in options.items() for number in option]
        )
        name = f"The camera at {public_name(address)}"
        if not capture.isOpened():
            capture.release()
            raise CameraError(
                f"{name} cannot be opened; start its app, and check the password and that the address is "
                "the video's own, which often ends in /video."
            )
        super().__init__(capture, f"{name} sends no pictures; check its Wi-Fi, and keep its app open.", SILENCE_S)
