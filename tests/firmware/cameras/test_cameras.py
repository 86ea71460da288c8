import queue
import threading
from contextlib import closing

import cv2
import numpy as np
import pytest

from firmware import cameras
from firmware.cameras import CameraError, usb
from firmware.cameras.video import VideoCamera, video_frames
from vision.frame import Frame


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Two seconds at ten frames a second; frame n has brightness 10 n."""
    path = tmp_path_factory.mktemp("clips") / "fade.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (800, 600))
    for number in range(20):
        writer.write(np.full((600, 800, 3), 10 * number, np.uint8))
    writer.release()
    return path


def number_of(frame):
    return round(frame.full().mean() / 10)


class Clock:
    now = 100.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def test_a_video_gives_every_frame_on_its_own_clock_and_each_stays_valid(clip):
    frames = list(video_frames(clip))
    assert [frame.t for frame in frames] == pytest.approx([number / 10 for number in range(20)])
    assert [number_of(frame) for frame in frames] == list(range(20))
    assert (frames[0].size, frames[0].small.shape) == ((800, 600), (480, 640))


@pytest.mark.parametrize(("read_s", "numbers"), [(0, list(range(20))), (0.52, [0, 5, 10, 15])])
def test_a_video_camera_waits_for_a_quick_reader_and_drops_frames_for_a_slow_one(clip, read_s, numbers):
    clock, seen = Clock(), []
    with closing(VideoCamera(clip, clock=clock, sleep=clock.sleep)) as camera:
        while frame := camera.read():
            assert -1e-9 <= clock.now - frame.t < 0.1
            seen.append(number_of(frame))
            clock.sleep(read_s)
    assert seen == numbers


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "No such file"),
        ("empty.mp4", b"", "not a video"),
        ("torn.mp4", b"\0\0\0\x18ftypmp42" + bytes(500), "not a video"),
        ("notes.txt", b"FFmpeg would play this as a film.\n" * 200, "not a video"),
    ],
)
def test_what_is_no_video_is_refused_in_one_sentence(tmp_path, capfd, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CameraError, match=cause):
        next(video_frames(tmp_path / name))
    assert "OpenCV" not in capfd.readouterr().err


class Webcam:
    def __init__(self, plugged=True):
        self.pictures, self.released = queue.SimpleQueue(), threading.Event()
        self.isOpened, self.release = lambda: plugged, self.released.set

    def set(self, *_):
        pass

    def read(self):
        try:
            shade = self.pictures.get(timeout=0.01)
        except queue.Empty:
            return False, None
        if isinstance(shade, threading.Event):
            return shade.set(), None
        return True, np.full((48, 64, 3), shade, np.uint8)


def test_a_webcam_gives_its_newest_frame_and_times_out_when_it_stops(monkeypatch):
    webcam, drained = Webcam(), threading.Event()
    monkeypatch.setattr(cv2, "VideoCapture", lambda index, _: {2: webcam}[index])
    monkeypatch.setattr(usb, "READ_S", 0.05)
    with closing(cameras.open_camera("usb:2")) as camera:
        for item in (10, 20, 30, drained):
            webcam.pictures.put(item)
        assert drained.wait(5)
        assert number_of(camera.read()) == 3
        with pytest.raises(CameraError, match="usb:2 sends no pictures"):
            camera.read()
    assert webcam.released.wait(5)


def test_a_missing_webcam_is_named(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: Webcam(plugged=False))
    with pytest.raises(CameraError, match="usb:0 cannot be opened"):
        cameras.open_camera("usb:0")


def test_reopening_backs_off_tells_each_cause_once_and_survives_any_error(monkeypatch):
    frame = Frame.of(0, np.zeros((8, 8, 3), np.uint8))
    script = [CameraError("Busy."), CameraError("Busy."), KeyError("driver"), frame, CameraError("Gone."), frame, None]
    closed, waits, faults = [], [], []

    class Scripted:
        def read(self):
            if isinstance(step := script.pop(0), Exception):
                raise step
            return step

        def close(self):
            closed.append(self)

    stop = threading.Event()
    stop.wait = waits.append
    monkeypatch.setattr(cameras, "open_camera", lambda *_, **__: Scripted())
    assert len(list(cameras.frames("usb:0", stop, faults.append))) == 2
    assert faults == ["Busy.", "The camera failed (KeyError: 'driver').", None, "Gone.", None]
    assert waits == [0.5, 1, 2, 4]
    assert len(closed) == 5


def test_stopping_ends_the_frames(clip):
    stop = threading.Event()
    frames = cameras.frames(str(clip), stop, pytest.fail)
    next(frames)
    stop.set()
    assert list(frames) == []
