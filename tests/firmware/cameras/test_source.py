"""The camera as the running table uses it: reopened after a failure, refocused on request, and left off."""

import itertools
import os
import signal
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
    assert faults == ["Busy.", "Busy.", "The camera failed ('driver'); check its cable.", "Gone."]
    assert (waits, camera.closed) == ([0.5, 1, 2, 4], 5)


def test_a_drivers_own_error_shows_no_password(plug):
    address, faults = "rtsp://ada:secret@phone/live", []
    plug([OSError(f"lost {address}"), None])
    stop = threading.Event()
    stop.wait = lambda _: None
    list(CameraSource(address).frames(stop, faults.append))
    assert faults == ["The camera failed (lost rtsp://phone); check its cable."]


def test_a_stream_is_opened_again_on_request_without_a_fault(plug):
    stream, camera = plug(map(frame_at, itertools.count())), CameraSource("http://phone/video")
    frames = camera.frames(threading.Event(), pytest.fail)
    next(frames)
    camera.reopen_stream()
    assert ([next(frames).t for _ in range(3)], stream.closed) == ([1, 2, 3], 1)


def test_stopping_ends_the_frames(plug):
    plug(map(frame_at, itertools.count()))
    stop = threading.Event()
    frames = CameraSource("picamera").frames(stop, pytest.fail)
    next(frames)
    stop.set()
    assert list(frames) == []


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


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_camera_that_ends_the_process_at_every_start_is_left_off_for_one_run(monkeypatch, tmp_path):
    def run():
        """The status of a process that stops at the camera's first fault."""
        if not (child := os.fork()):
            try:
                next(CameraSource("picamera", data=tmp_path).frames(threading.Event(), leave))
            finally:
                os._exit(0)
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

    def leave(fault):
        os._exit(1 if "left off" in fault else 2)

    monkeypatch.setattr(source, "open_camera", lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
    assert [run() for _ in range(4)] == [-signal.SIGKILL, -signal.SIGKILL, 1, -signal.SIGKILL]


def test_a_camera_that_works_or_fails_in_good_order_is_not_counted_as_a_crash(plug, tmp_path):
    plug([CameraError("Busy."), *map(frame_at, range(source.RECOVERED_FRAMES))])
    stop, files = threading.Event(), []
    stop.wait = lambda _: files.extend(tmp_path.iterdir())
    frames = CameraSource("picamera", data=tmp_path).frames(stop, lambda _: None)
    assert len(list(itertools.islice(frames, source.RECOVERED_FRAMES))) == source.RECOVERED_FRAMES
    assert files == list(tmp_path.iterdir()) == []
