"""The camera as the running table uses it: reopened after a failure, refocused on request, and timed."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from firmware.cameras import source
from firmware.cameras.camera import CameraError
from firmware.cameras.source import CameraSource
from vision.frame import Frame


def frame_at(t):
    return Frame.of(t, np.zeros((8, 8, 3), np.uint8))


class Scripted:
    """Gives or raises each step in turn."""

    def __init__(self, steps):
        self.steps, self.closed = iter(steps), 0

    def read(self):
        if isinstance(step := next(self.steps), Exception):
            raise step
        return step

    def refocus(self):
        return frame_at(-1)

    def close(self):
        self.closed += 1


@pytest.fixture
def plug(monkeypatch):
    def scripted(steps):
        camera = Scripted(steps)
        monkeypatch.setattr(source, "open_camera", lambda *_, **__: camera)
        return camera

    return scripted


def test_reopening_backs_off_tells_each_failure_and_survives_any_error(plug):
    frame, busy = frame_at(0), CameraError("Busy.")
    camera = plug([busy, busy, KeyError("driver"), frame, CameraError("Gone."), frame, None])
    stop, waits, faults = threading.Event(), [], []
    stop.wait = waits.append
    assert len(list(CameraSource("picamera").frames(stop, faults.append))) == 2
    assert faults == ["Busy.", "Busy.", "The camera failed (KeyError: 'driver').", None, "Gone.", None]
    assert (waits, camera.closed) == ([0.5, 1, 2, 4], 5)


def test_a_drivers_own_error_shows_no_password(plug):
    address, faults = "rtsp://ada:secret@phone/live", []
    plug([OSError(f"lost {address}"), None])
    stop = threading.Event()
    stop.wait = lambda _: None
    list(CameraSource(address).frames(stop, faults.append))
    assert faults == ["The camera failed (OSError: lost rtsp://phone)."]


def test_stopping_ends_the_frames(plug):
    plug(map(frame_at, itertools.count()))
    stop = threading.Event()
    frames = CameraSource("picamera").frames(stop, pytest.fail)
    next(frames)
    stop.set()
    assert list(frames) == []


def test_the_frame_rate_follows_the_camera(plug):
    plug([*(frame_at(n / 30) for n in range(90)), *(frame_at(3 + n / 8) for n in range(90)), None])
    camera = CameraSource("picamera")
    rates = [camera.frame_rate for _ in camera.frames(threading.Event(), pytest.fail)]
    assert (rates[0], rates[89], rates[-1], camera.frame_rate) == (None, pytest.approx(30), pytest.approx(8), None)


def test_a_refocus_returns_only_after_sharp_frames_were_taken(plug):
    plug(map(frame_at, itertools.count()))
    camera = CameraSource("picamera")
    assert not camera.refocus()
    frames = camera.frames(threading.Event(), pytest.fail)
    next(frames)
    with ThreadPoolExecutor() as phone:
        request = phone.submit(camera.refocus)
        next(frame for frame in frames if frame.t == -1)
        next(frames)
        assert not request.done()
        next(frames)
        assert request.result()
