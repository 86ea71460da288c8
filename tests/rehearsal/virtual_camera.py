"""Gives libcamera's virtual camera what a Pi's has and it lacks. In the rehearsal, picamera2 imports this last."""

import cv2
import libcamera
from picamera2 import Picamera2
from picamera2.request import Helpers

WIDTH, HEIGHT = 1280, 720

# It has no sensor to ask.
MODE = {"format": "SRGGB10", "size": (WIDTH, HEIGHT), "bit_depth": 10, "crop_limits": (0, 0, WIDTH, HEIGHT)}
Picamera2._get_raw_modes = lambda camera: [MODE]
Picamera2.sensor_modes = [MODE]


def with_planes_apart(planes, make=libcamera.FrameBuffer):
    """It aborts unless each plane is given apart: two for the large picture's NV12, three for the small YUV420."""
    [first] = planes  # picamera2 knows the buffer by this plane's file descriptor
    whole = first.length
    first.length = whole * 2 // 3
    colours = [make.Plane() for _ in range(1 if first.length == WIDTH * HEIGHT else 2)]
    length = whole // 3 // len(colours)
    for number, plane in enumerate(colours):
        plane.fd, plane.offset, plane.length = first.fd, first.length + number * length, length
    return make([first, *colours])


with_planes_apart.Plane = libcamera.FrameBuffer.Plane
libcamera.FrameBuffer = with_planes_apart


def as_bgr(helpers, buffer, config, shape=Helpers._make_array_shared):
    """Asked for RGB888, it gives NV12."""
    picture = shape(helpers, buffer, config)
    return cv2.cvtColor(picture, cv2.COLOR_YUV2BGR_NV12) if config["format"] == "NV12" else picture


Helpers._make_array_shared = as_bgr


def with_every_buffer(camera, config, configure=Picamera2.configure_):
    """It grants four buffers however many are asked for, and the table holds more than that."""
    configure(camera, config)
    for stream in camera.libcamera_config:
        stream.buffer_count = config["buffer_count"]
    camera.allocator.allocate(camera.libcamera_config, None)


Picamera2.configure_ = with_every_buffer
