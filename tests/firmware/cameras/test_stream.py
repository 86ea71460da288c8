"""A phone as the camera: the real OpenCV and FFmpeg, against servers on loopback."""

import threading
from contextlib import closing

import pytest

from firmware.cameras import source, stream
from firmware.cameras.names import public_name
from firmware.cameras.source import CameraSource
from tests.firmware.cameras.phone_servers import SHADE, SIZE, Mjpeg, Rtsp, phone


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.delenv("http_proxy", raising=False)


@pytest.mark.parametrize("protocol", [Mjpeg, Rtsp])
def test_a_phone_gives_frames_and_is_found_again_after_its_app_was_closed(protocol, monkeypatch, capfd):
    monkeypatch.setattr(source, "RETRY_S", (0,))
    monkeypatch.setattr(stream, "SILENCE_S", 1.0)
    faults = []
    with phone(protocol) as server:

        def on_fault(text):
            faults.append(text)
            server.sending.set()

        with closing(CameraSource(server.address).frames(threading.Event(), on_fault)) as frames:
            frame = next(frames)
            assert (frame.size, frame.full().mean()) == (SIZE, pytest.approx(SHADE, abs=3))
            faults.clear()
            server.sending.clear()
            assert any(faults for _ in frames), "a frame comes after the fault"
    assert faults[0].startswith(f"The camera at {protocol.scheme}://127.0.0.1:{server.server_address[1]} sends no")
    assert "s3cret" not in str(capfd.readouterr())


@pytest.mark.parametrize("protocol", [Mjpeg, Rtsp])
def test_a_wrong_password_is_a_failure_that_does_not_repeat_it(protocol, zonk, tmp_path):
    with phone(protocol) as server:
        status, out, err = zonk("calibrate", "--data", tmp_path, "--camera", server.address.replace("s3cret", "s4cret"))
    assert (status, "check the password" in err, "s4cret" in out + err) == (1, True, False)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("http://ada:s3cret@phone.local:8080/video", "http://phone.local:8080"),
        ("rtsp://ada:s3@cret@[fe80::1]:554/live", "rtsp://[fe80::1]:554"),
        ("http://10.0.0.5/video.cgi?user=ada&pwd=s3cret", "http://10.0.0.5"),
        ("rtsp://10.0.0.5/user=ada_password=s3cret", "rtsp://10.0.0.5"),
        ("rtsp://ada:12/34@phone/live", "a hidden address"),
        ("http://phone/video?pwd=s3@cret", "a hidden address"),
        ("http:/ada:s3cret@phone", "a hidden address"),
        ("ada:s3cret@phone/video", "a hidden address"),
        ("usb:1", "usb:1"),
        (r"C:\clips\me@home.mp4", r"C:\clips\me@home.mp4"),
    ],
)
def test_only_the_host_of_an_address_is_ever_shown(name, shown):
    assert public_name(name) == shown
