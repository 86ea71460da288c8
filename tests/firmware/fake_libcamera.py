"""Just enough of libcamera for the real picamera2 to run on. It proves our use of the API, not timing or optics."""

import mmap
import os
import queue
import sys
import threading
import time
from collections import namedtuple
from contextlib import nullcontext
from dataclasses import dataclass
from enum import Enum
from types import ModuleType, SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np

UNUSED = ["av", "kms", "pykms", "pidng", "pidng.camdefs", "pidng.core", "piexif", "prctl", "simplejpeg", "videodev2"]

# Each mode's size, and the part of the sensor that it sees.
IMX708 = {(1536, 864): (768, 432, 3072, 1728), (2304, 1296): (0, 0, 4608, 2592), (4608, 2592): (0, 0, 4608, 2592)}
IMX219 = {
    (640, 480): (1000, 752, 1280, 960),
    (1640, 1232): (0, 0, 3280, 2464),
    (1920, 1080): (680, 692, 1920, 1080),
    (3280, 2464): (0, 0, 3280, 2464),
}
STRIDE_BYTES = 384  # more padding than any Pi adds, so that every stream has some

Id = namedtuple("Id", "name type", defaults=[None])


@dataclass
class Size:
    width: int
    height: int


@dataclass
class Rectangle:
    x: int
    y: int
    width: int
    height: int


@dataclass(unsafe_hash=True)
class Transform:
    hflip: int = 0
    vflip: int = 0
    transpose: int = 0

    def __str__(self):
        return "transform"


class ColorSpace:
    YcbcrEncoding = SimpleNamespace(Null=None)
    Range = SimpleNamespace(Full="full")
    Sycc = Smpte170m = Rec709 = Raw = classmethod(lambda cls: cls())
    primaries = transferFunction = ycbcrEncoding = range = None

    def __init__(self, like=None):
        pass

    def __str__(self):
        return "colour space"


class Ids:
    draft = MagicMock()
    AfModeEnum = AfTriggerEnum = AfStateEnum = MagicMock()

    def __getattr__(self, name):
        return Id(name)


class Part:
    """Hashable, unlike a SimpleNamespace."""

    def __init__(self, **fields):
        self.__dict__.update(fields)


class Configuration(list):
    Status = Enum("Status", "Valid Adjusted Invalid")
    sensor_config = None
    at = list.__getitem__

    def validate(self):
        for stream in self:
            depth, rows = {"RGB888": (3, 1), "YUV420": (1, 1.5)}.get(stream.pixel_format, (4, 1))
            stream.stride = (stream.size.width * depth // STRIDE_BYTES + 1) * STRIDE_BYTES
            stream.frame_size = int(stream.stride * stream.size.height * rows)
        return self.Status.Valid


class Request:
    Status = Enum("Status", "Complete Cancelled")

    def __init__(self, cookie):
        self.cookie, self.buffers, self.controls, self.metadata = cookie, {}, {}, {}
        self.status = self.Status.Complete
        self.add_buffer, self.set_control, self.reuse = (
            self.buffers.__setitem__,
            self.controls.__setitem__,
            self.controls.clear,
        )


class Allocator:
    """Plain memory, in place of the kernel's DMA heap."""

    def __init__(self):
        self._buffers = {}

    def allocate(self, configuration, use_case):
        done = SimpleNamespace(status="success")
        self._buffers = {
            each.stream: [
                Part(memory=np.frombuffer(mmap.mmap(-1, each.frame_size), np.uint8), config=each, metadata=done)
                for _ in range(each.buffer_count)
            ]
            for each in configuration
        }

    def buffers(self, stream):
        return self._buffers[stream]

    def sync(self, allocator, buffer, write):
        return nullcontext(buffer.memory)

    acquire = release = close = lambda *_: None


class Camera:
    """`busy` and `dead` are its faults; `picture` (BGR, of any size) is what it sees.

    With `shutter` set to a semaphore, it takes one frame for each release.
    """

    def __init__(self, manager, modes=IMX708, focus=True, id="/base/soc/i2c0mux/i2c@1/imx@1a"):
        self.id, self.properties = id, {Id("Model"): "imx", Id("ColorFilterArrangement"): 0}
        self.busy = self.dead = self.acquired = False
        self.picture, self.shutter = np.uint8([[(200, 100, 50)]]), None
        self.painting_s = 0.0  # processor time that a real camera would not take
        self.sharpest_at, self.best_exposure_us = 2.1, 20_000  # what its automatic modes would arrive at
        self.applied = {}
        self.mode = max(modes)
        self._manager, self._modes, self._focus = manager, modes, focus

    @property
    def controls(self):
        names = "ExposureTime AnalogueGain AwbEnable ColourGains AeFlickerMode AeFlickerPeriod FrameDurationLimits"
        names += " NoiseReductionMode" + " AfMode AfTrigger LensPosition" * self._focus
        crop = Rectangle(*self._modes[self.mode])
        limits = {Id(name): SimpleNamespace(min=1, max=10**6, default=1) for name in names.split()}
        return limits | {Id("ScalerCrop", "rectangle"): SimpleNamespace(min=crop, max=crop, default=crop)}

    def acquire(self):
        if self.busy or self.acquired:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        self.acquired = True

    def release(self):
        self.acquired = False

    def generate_configuration(self, roles):
        formats = SimpleNamespace(pixel_formats=["SRGGB10_CSI2P"], sizes=lambda _: [Size(*m) for m in self._modes])
        return Configuration(Part(formats=formats, stream=Part()) for _ in roles)

    def configure(self, configuration):
        self.mode = configuration.sensor_config.output_size.to_tuple()

    create_request = Request

    def start(self, controls):
        self.applied = {id.name: value for id, value in controls.items()}
        self._queued = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._expose, daemon=True)
        self._thread.start()

    def queue_request(self, request):
        self._queued.put(request)

    def stop(self):
        self._queued.put(None)
        self._thread.join()

    def _expose(self):
        while request := self._queued.get():
            if self.dead:
                continue
            if self.shutter:
                self.shutter.acquire()
            else:
                time.sleep(0.01)
            self.applied |= {id.name: value for id, value in request.controls.items()}
            began, picture = time.thread_time(), self.picture
            for buffer in request.buffers.values():
                _paint(buffer.memory, buffer.config, picture)
            self.painting_s += time.thread_time() - began
            metadata = {
                "ExposureTime": self.applied.get("ExposureTime"),
                "AnalogueGain": 2.5,
                "ColourGains": (1.8, 1.6),
            }
            if not self.applied.get("ExposureTimeMode"):
                metadata["ExposureTime"] = self.best_exposure_us
            if self._focus and self.applied.get("AfMode"):
                metadata |= {"AfState": 2, "LensPosition": self.sharpest_at}
            request.metadata = {Id(name): value for name, value in metadata.items()}
            self._manager.complete(request)


def _paint(memory, config, picture):
    """The padding stays black."""
    width, height = config.size.width, config.size.height
    rows = memory.reshape(-1, config.stride)
    if config.pixel_format == "RGB888":
        rows[:, : 3 * width] = cv2.resize(picture, (width, height)).reshape(height, -1)
    elif config.pixel_format == "YUV420":
        small = cv2.resize(cv2.resize(picture, (2 * width, 2 * height)), (width, height))
        grey, red, blue = cv2.split(cv2.cvtColor(small, cv2.COLOR_BGR2YCrCb))
        rows[:height, :width] = grey
        rows[height:].reshape(2, height // 2, -1)[..., : width // 2] = blue[::2, ::2], red[::2, ::2]


class CameraManager:
    def __init__(self):
        self.cameras = []
        self.event_fd = os.eventfd(0, os.EFD_NONBLOCK)
        self._ready, self._lock = [], threading.Lock()

    def plug(self, **options):
        self.cameras.append(Camera(self, **options))
        return self.cameras[-1]

    def complete(self, request):
        with self._lock:
            self._ready.append(request)
            os.eventfd_write(self.event_fd, 1)

    def get_ready_requests(self):
        with self._lock:
            ready, self._ready = self._ready, []
            if ready:
                os.eventfd_read(self.event_fd)
            return ready


def install(patch):
    """Put the fake where picamera2 will find it, with a pytest MonkeyPatch. Gives the camera manager."""
    manager = CameraManager()
    libcamera = ModuleType("libcamera")
    libcamera.__dict__.update(
        {kind.__name__: kind for kind in (Size, Rectangle, Transform, ColorSpace, Request, Camera)},
        _libcamera=libcamera,
        CameraManager=type("CameraManager", (), {"singleton": staticmethod(lambda: manager)}),
        CameraConfiguration=Configuration,
        SensorConfiguration=Part,
        PixelFormat=str,
        FrameMetadata=SimpleNamespace(Status=SimpleNamespace(Success="success")),
        ControlType=SimpleNamespace(Rectangle="rectangle", Size="size"),
        controls=Ids(),
        **{name: MagicMock() for name in ("Orientation", "StreamRole", "properties")},
    )
    patch.setitem(sys.modules, "libcamera", libcamera)
    for name in UNUSED:
        patch.setitem(sys.modules, name, MagicMock())
    return manager
