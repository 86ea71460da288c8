"""The webcam adapter, over a stand-in for OpenCV's capture and for the folders in which Linux lists webcams."""

import queue
import threading
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from firmware.cameras import source, usb, usb_lock
from firmware.cameras.camera import CameraError
from firmware.cameras.source import CameraSource, open_camera
from firmware.cameras.usb_lock import COLOUR, EXPOSURE, FOCUS, UsbLock
from firmware.commands import cameras

SCENE = np.kron(np.random.default_rng(0).integers(40, 160, (12, 16, 1)), np.ones((4, 4, 3))).astype(np.uint8)


class Webcam:
    """Its picture is right while each control is automatic, or is set to the `best` value.

    It does not have the controls in `lacks`, and reports a stale value for those in `misreports`.
    """

    def __init__(self, shade=None, lacks=(), misreports=()):
        self.best = {FOCUS: 30, EXPOSURE: 200, COLOUR: 4000}
        self.values = {control.value: 100 for control in self.best} | {each.mode: each.manual for each in self.best}
        self.plugged, self.shade, self.opened_on, self.released = True, shade, None, threading.Event()
        self._lacks, self._misreports = [control.mode for control in lacks], misreports

    def isOpened(self):
        return self.plugged

    def release(self):
        self.released.set()

    def is_automatic(self, control):
        return self.values[control.mode] == control.automatic or control.mode in self._lacks

    def set(self, key, value):
        self.values[key] = value
        return key not in self._lacks

    def get(self, key):
        control = next(each for each in self.best if each.value == key)
        return self.values[key] if control in self._misreports else self.in_use(control)

    def in_use(self, control):
        return self.best[control] if self.is_automatic(control) else self.values[control.value]

    def picture(self):
        picture = SCENE * (self.in_use(EXPOSURE) / self.best[EXPOSURE])
        picture[..., 2] *= self.in_use(COLOUR) / self.best[COLOUR]
        blurred = self.in_use(FOCUS) != self.best[FOCUS]
        return (cv2.GaussianBlur(picture, (0, 0), 2) if blurred else picture).clip(0, 255).astype(np.uint8)

    def read(self):
        time.sleep(0.002)
        return self.plugged, self.picture() if self.shade is None else np.full_like(SCENE, self.shade)


@pytest.fixture
def plug(tmp_path, monkeypatch):
    """Plugs a webcam in under a number. With a `serial`, Linux links it under that too."""
    webcams = {}

    def capture(number, _):
        webcam = webcams.get(number) or Webcam()
        webcam.plugged &= number in webcams
        webcam.opened_on = threading.current_thread()
        return webcam

    def plug_in(number, webcam, serial=None, bus="usb"):
        webcams[number] = webcam
        (listed := tmp_path / f"sys/video{number}/device").mkdir(parents=True, exist_ok=True)
        (listed.parent / "name").write_text(f"Camera {number}\n")
        (listed / "subsystem").unlink(missing_ok=True)
        (listed / "subsystem").symlink_to(tmp_path / bus)
        if serial:
            (link := tmp_path / "by-id" / serial).unlink(missing_ok=True)
            link.symlink_to(tmp_path / f"video{number}")
        return webcam

    (tmp_path / "by-id").mkdir()
    monkeypatch.setattr(cv2, "VideoCapture", capture)
    monkeypatch.setattr(usb, "BY_ID", tmp_path / "by-id")
    monkeypatch.setattr(cameras, "DEVICES", tmp_path / "sys")
    monkeypatch.setattr(cameras, "_pi_camera", dict)
    kind_of = source.kind_of
    monkeypatch.setattr(source, "kind_of", lambda name: kind_of(name.replace(str(tmp_path), "/dev/v4l")))
    return plug_in


def watch(lock, webcam, start_s, seconds):
    for tick in range(round(seconds * 10)):
        lock.see(start_s + tick / 10, webcam.picture())


def locked(webcam):
    (lock := UsbLock(webcam)).release()
    watch(lock, webcam, 0, 8)
    assert lock.settled
    return lock


def test_a_webcam_gives_its_newest_frame_and_times_out_when_it_stops(plug, monkeypatch):
    webcam, shades, drained = plug(2, Webcam()), queue.SimpleQueue(), threading.Event()
    for shade in (10, 20, 30):
        shades.put(shade)
    webcam.read = lambda: (drained.set(), None) if shades.empty() else (True, np.full_like(SCENE, shades.get()))
    monkeypatch.setattr(usb, "READ_S", 0.05)
    with closing(open_camera("usb:2")) as camera:
        assert drained.wait(30)
        assert camera.read().full().mean() == 30
        with pytest.raises(CameraError, match="usb:2 sends no pictures"):
            camera.read()
    assert webcam.released.wait(30)


@pytest.mark.parametrize(("name", "cause"), [("usb:0", "cannot be opened"), ("/dev/v4l/by-id/gone", "is not plugged")])
def test_a_missing_webcam_is_named(plug, name, cause):
    with pytest.raises(CameraError, match=f"{name} {cause}.*choose another"):
        open_camera(name)


def test_a_webcam_is_found_again_when_it_returns_under_another_number(plug, monkeypatch):
    monkeypatch.setattr(usb, "READ_S", 0.2)
    monkeypatch.setattr(source, "RETRY_S", (0,))
    first = plug(2, Webcam(shade=10), "usb-Tray-video-index0")

    def on_fault(text):
        if text and not first.plugged:
            plug(2, Webcam(shade=99), "usb-Other-video-index0")
            plug(4, Webcam(shade=20), "usb-Tray-video-index0")

    with closing(CameraSource("usb:2").frames(threading.Event(), on_fault)) as frames:
        assert next(frames).full().mean() == 10
        first.plugged = False
        assert next(shade for frame in frames if (shade := frame.full().mean()) != 10) == 20


def test_a_webcam_is_first_opened_on_the_thread_that_asks_for_it(plug):
    webcam, camera = plug(0, Webcam()), CameraSource("usb:0")
    camera.open_first()
    frames = camera.frames(threading.Event(), pytest.fail)
    reader = threading.Thread(target=lambda: (next(frames), frames.close()))
    reader.start()
    reader.join()
    assert webcam.opened_on is threading.current_thread()
    CameraSource("usb:7").open_first()


def test_the_controls_are_locked_where_they_settled_and_exposure_is_redone_when_the_light_changes():
    lock = locked(webcam := Webcam())
    assert not any(map(webcam.is_automatic, webcam.best))
    assert (webcam.picture() == SCENE).all()
    webcam.best |= {EXPOSURE: 400, FOCUS: 31}
    watch(lock, webcam, 8, 10)
    assert (webcam.in_use(EXPOSURE), webcam.is_automatic(EXPOSURE), webcam.in_use(FOCUS)) == (400, False, 30)


@pytest.mark.parametrize("control", [FOCUS, EXPOSURE, COLOUR])
@pytest.mark.parametrize("flaw", ["lacks", "misreports"])
def test_a_control_that_cannot_be_locked_stays_automatic_and_the_others_are_locked(control, flaw):
    locked(webcam := Webcam(**{flaw: [control]}))
    assert [each for each in webcam.best if webcam.is_automatic(each)] == [control]
    assert (webcam.picture() == SCENE).all()


def test_a_webcam_refocuses_on_request_and_is_left_automatic_for_other_programs(plug, monkeypatch):
    monkeypatch.setattr(usb_lock, "SETTLE_S", 0.02)
    monkeypatch.setattr(usb_lock, "CONTROL_DELAY_S", 0.02)
    monkeypatch.setattr(usb, "READ_S", 30)
    webcam = plug(0, Webcam())
    with closing(open_camera("usb:0")) as camera:
        camera.refocus()
        webcam.best[FOCUS] = 55
        assert (camera.refocus().full() == SCENE).all()
        assert (webcam.in_use(FOCUS), webcam.is_automatic(FOCUS)) == (55, False)
    assert webcam.released.wait(30)
    assert all(map(webcam.is_automatic, webcam.best))


def test_zonk_cameras_lists_those_that_open_by_their_lasting_name(plug, zonk, tmp_path):
    status, out, err = zonk("cameras")
    assert (status, out, err.startswith("No camera opens")) == (0, "", True)
    plug(0, Webcam())
    plug(1, Webcam()).plugged = False
    plug(10, Webcam(), bus="platform")
    plug(12, Webcam(), "usb-Tray-video-index0")
    assert zonk("cameras")[1].splitlines() == [
        "usb:0  Camera 0, 64x48",
        f"{tmp_path}/by-id/usb-Tray-video-index0  Camera 12, 64x48, just now also usb:12",
    ]
