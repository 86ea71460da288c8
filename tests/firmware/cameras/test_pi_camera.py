"""The Pi camera adapter, on the real picamera2 over a fake libcamera."""

import importlib.util
import itertools
import os
import sys
import threading
from contextlib import closing, suppress
from unittest.mock import patch

import numpy as np
import pytest

from firmware.cameras import pi, source
from firmware.cameras.camera import CameraError
from firmware.cameras.pi_lock import USUAL_DIOPTRES, PiLock
from tests.firmware import fake_libcamera
from vision.frame import PictureGone

pytestmark = pytest.mark.filterwarnings("ignore:setDaemon:DeprecationWarning")  # picamera2's own


@pytest.fixture(scope="module")
def libcamera():
    if sys.platform != "linux" or not importlib.util.find_spec("picamera2"):
        pytest.skip("needs Linux and `pip install --no-deps picamera2`")
    with pytest.MonkeyPatch.context() as patches:
        manager = fake_libcamera.install(patches)
        patches.setattr("picamera2.picamera2.DmaAllocator", fake_libcamera.Allocator)
        yield manager
    for name in [name for name in sys.modules if name.partition(".")[0] == "picamera2"]:
        del sys.modules[name]


@pytest.fixture
def plug(libcamera):
    libcamera.cameras.clear()
    return libcamera.plug


def read_until(camera, done):
    for _ in range(200):
        frame = camera.read()
        if done(frame):
            return frame
    pytest.fail("it never happened")


@pytest.mark.parametrize(
    ("modes", "focus", "size", "small"),
    [(fake_libcamera.IMX708, True, (2304, 1296), (360, 640)), (fake_libcamera.IMX219, False, (1640, 1232), (480, 640))],
)
def test_frames_show_the_whole_sensor_in_bgr_without_padding(plug, modes, focus, size, small):
    sensor = plug(modes=modes, focus=focus)
    with closing(source.open_camera("picamera")) as camera:
        frame = camera.read()
        frame.full()
    assert sensor.mode == frame.size == size
    assert frame.full().shape == (size[1], size[0], 3)
    assert (frame.full()[::50] == (200, 100, 50)).all()
    assert frame.small.shape == small
    assert (frame.small == 96).all()
    assert frame.thumb.shape == (small[0] // 2, small[1] // 2, 3)
    assert np.abs(frame.thumb - np.array([200, 100, 50])).max() <= 1
    assert not sensor.acquired


def numbered_frames(camera, sensor, count):
    """Each shows a grey of its own."""
    for number in range(count):
        sensor.picture = np.full((1, 1, 3), 100 + number, np.uint8)
        sensor.shutter.release()
        yield camera.read()


def picture_of(frame):
    with suppress(PictureGone):
        return frame.full()


@pytest.mark.parametrize("lag", [0, 1, 2, 8, 16, 17])
def test_a_late_look_gets_its_own_picture_or_none_and_never_stalls_the_camera(plug, lag):
    sensor, frames, found = plug(), [], []
    sensor.shutter = threading.Semaphore(0)
    with closing(pi.PiCamera()) as camera:
        for frame in numbered_frames(camera, sensor, lag + 9):
            frames.append(frame)
            if len(frames) > lag and picture_of(late := frames[-1 - lag]) is not None:
                found.append((len(frames) - 1 - lag, late))
        sensor.shutter.release(pi.BUFFERS * 9)
    assert len(found) == (9 if lag < 2 else 3 if lag < 17 else 0)
    assert all(frame.full()[0, 0, 0] == frame.small[0, 0] == 100 + at for at, frame in found)


def test_a_camera_that_grants_few_buffers_is_not_starved(plug, monkeypatch):
    plug()
    validate = fake_libcamera.Configuration.validate

    def grant_four(streams):
        for stream in streams:
            stream.buffer_count = 4
        return validate(streams)

    monkeypatch.setattr(fake_libcamera.Configuration, "validate", grant_four)
    with closing(pi.PiCamera()) as camera:
        assert all(camera.read().full().any() for _ in range(30))


def test_no_large_picture_is_copied_unasked_or_read_from_a_closed_camera(plug, monkeypatch):
    from picamera2.request import CompletedRequest

    plug()
    copied, copy = [], CompletedRequest.make_array
    monkeypatch.setattr(CompletedRequest, "make_array", lambda self, name: copied.append(name) or copy(self, name))
    with closing(pi.PiCamera()) as camera:
        frames = [camera.read() for _ in range(4)]
    assert [picture_of(frame) for frame in frames] == [None] * 4
    assert copied == ["lores"] * 4


@pytest.mark.parametrize(
    ("part", "error", "said"),
    [
        ("Camera.acquire", RuntimeError("Failed to acquire camera: Device or resource busy"), "is busy"),
        ("Camera.acquire", RuntimeError("Failed to acquire camera: No such device"), "No such device"),
        ("Camera.generate_configuration", RuntimeError("No tuning file"), "No tuning file"),
        ("Picamera2.create_still_configuration", RuntimeError("Bad format"), "Bad format"),
        ("Allocator.__init__", RuntimeError("Could not open any dmaHeap device"), "offers no memory"),
        ("Allocator.__init__", PermissionError(13, "Permission denied"), "not allowed"),
        ("Allocator.allocate", OSError(12, "Cannot allocate memory"), "too little memory"),
        ("Camera.configure", RuntimeError("Failed to configure camera: Invalid argument"), "Invalid argument"),
        ("Camera.start", RuntimeError("Failed to start camera: Remote I/O error"), "Remote I/O error"),
    ],
)
def test_a_failed_start_names_its_own_cause_and_leaves_the_camera_free(plug, part, error, said):
    sensor, (owner, method) = plug(), part.split(".")
    owner = getattr(fake_libcamera, owner, None) or pi.import_picamera2().Picamera2
    with patch.object(owner, method, side_effect=error), pytest.raises(CameraError, match=said):
        pi.PiCamera()
    assert not sensor.acquired
    with closing(pi.PiCamera()) as camera:
        assert camera.read().size == (2304, 1296)


def test_the_picture_is_locked_and_redone_when_the_light_changes(plug):
    sensor = plug()
    with closing(pi.PiCamera(mains_hz=60, clock=itertools.count(step=0.5).__next__)) as camera:
        assert sensor.applied["AeFlickerPeriod"] == 8333
        read_until(camera, lambda _: sensor.applied["AwbEnable"] is False)
        wanted = {"ExposureTime": 20_000, "AnalogueGain": 2.5, "ColourGains": (1.8, 1.6), "LensPosition": 2.1}
        assert sensor.applied.items() >= (wanted | {"AfMode": 0, "ExposureTimeMode": 1}).items()
        sensor.picture = sensor.picture // 3
        read_until(camera, lambda _: sensor.applied["AwbEnable"] is True)
        assert sensor.applied["ExposureTimeMode"] == sensor.applied["AnalogueGainMode"] == sensor.applied["AfMode"] == 0
        read_until(camera, lambda _: sensor.applied["AwbEnable"] is False)


def test_a_camera_that_focused_before_it_was_mounted_focuses_and_exposes_again_on_request(plug):
    sensor = plug()
    with closing(pi.PiCamera(clock=itertools.count(step=0.1).__next__)) as camera:
        read_until(camera, lambda _: sensor.applied.get("LensPosition") == 2.1)
        sensor.sharpest_at, sensor.best_exposure_us = 1.8, 9_000
        camera.refocus()
        read_until(camera, lambda _: sensor.applied["AfMode"] == 0)
        assert sensor.applied.items() >= {"LensPosition": 1.8, "ExposureTime": 9_000}.items()


def test_the_pi_camera_is_listed(plug, zonk, monkeypatch):
    monkeypatch.setattr("firmware.commands.cameras._webcams", dict)
    plug()
    assert zonk("cameras")[1] == "picamera  Pi camera imx, 2304x1296\n"


def test_a_webcam_is_not_taken_for_the_pi_camera(plug):
    plug(id="/base/scb/pcie@7d500000/usb@0,0-1.1:1.0-046d:082d")
    with pytest.raises(CameraError, match=r"No Pi camera was found.*ribbon"):
        pi.PiCamera()


def test_retrying_a_busy_camera_leaks_no_files(plug):
    sensor = plug()
    sensor.busy = True
    before = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    for _ in range(20):
        with pytest.raises(CameraError, match="busy"):
            pi.PiCamera()
    assert len(os.listdir("/proc/self/fd")) < before + 10  # noqa: PTH208
    sensor.busy = False
    with closing(pi.PiCamera()) as camera:
        assert camera.read().size == (2304, 1296)


def test_frames_that_stop_are_a_fault_and_the_camera_is_reopened(plug, monkeypatch):
    monkeypatch.setattr(pi, "READ_S", 0.3)
    monkeypatch.setattr(source, "RETRY_S", (0,))
    sensor, faults = plug(), []

    def on_fault(text):
        faults.append(text)
        sensor.dead = False

    with closing(source.CameraSource("picamera").frames(threading.Event(), on_fault)) as frames:
        next(frames)
        sensor.dead = True
        assert any(faults for _ in itertools.islice(frames, 20))
    assert "sends no pictures" in faults[0]
    assert not sensor.acquired


def test_without_picamera2_the_remedy_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="run the installer"):
        pi.PiCamera()


def controls_over(lock, start_s, seconds, small, **metadata):
    seen = (lock.see(start_s + tick / 10, small, metadata) for tick in range(round(seconds * 10)))
    return [controls for controls in seen if controls]


def test_an_arm_or_a_passing_shadow_does_not_unlock_the_exposure():
    lock, table = PiLock(50), np.full((360, 640), 120, np.uint8)
    assert len(controls_over(lock, 0, 3, table, ExposureTime=10_000)) == 1
    arm = table.copy()
    arm[:, :250] = 10
    assert controls_over(lock, 3, 20, arm) == []
    assert controls_over(lock, 23, 2, table // 3) == []
    assert controls_over(lock, 25, 5, table) == []


def test_a_focus_that_fails_falls_back_to_the_advised_height_and_is_tried_again():
    lock, table = PiLock(50), np.full((360, 640), 120, np.uint8)
    assert controls_over(lock, 0, 4, table, AfState=1, LensPosition=9.0) == []
    assert controls_over(lock, 4, 1, table, AfState=3, LensPosition=9.0)[0]["LensPosition"] == USUAL_DIOPTRES
    assert controls_over(lock, 5, 1, table) == []
    assert "AfTrigger" in controls_over(lock, 6, 4, table // 3)[0]
