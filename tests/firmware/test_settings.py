import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware.panel.pins import DEFAULT_PINS
from firmware.settings import Settings, load_settings
from zonk_table.base.errors import MalformedError

EXAMPLE = Path(__file__).parents[2] / "hardware/settings.toml"
KEYS = ["version", "data", "host", "port", "hosts", "camera", "mains_hz", "gpio", "rules", "display", "pins"]


def load(folder, text, **flags):
    (folder / "settings.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(folder / "settings.toml", **flags)


def test_the_examples_commented_lines_are_the_defaults_on_a_pi(tmp_path):
    text = re.sub(r"(?m)^# (\w+ = )", r"\1", EXAMPLE.read_text())
    on_pi = Settings(data=Path("/var/lib/zonk-table"), port=80, camera="picamera", gpio="pi")
    assert replace(load(tmp_path, text), source=None) == on_pi
    assert all(f"\n{part} = " in text for part in DEFAULT_PINS)


def test_a_file_of_the_first_version_opens_whole():
    path = Path(__file__).with_name("settings-1.toml")
    pins = {part: pin for part, pin in DEFAULT_PINS.items() if part != "buzzer"} | {"bank_button": 19}
    assert load_settings(path) == Settings(
        *(Path("/srv/zonk"), "127.0.0.1", 8000, ("zonk.lan",), "usb:1", 60, path.with_name("tray.json")),
        *("none", str(path.with_name("house.toml")), True, "sh1106", pins, path),
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_works(tmp_path, encoding):
    settings = load(tmp_path, "port = 81\r\ndata = 'blåbær'\r\n".encode(encoding))
    assert (settings.port, settings.data) == (81, tmp_path / "blåbær")


@pytest.mark.parametrize("camera", ["/dev/v4l/by-id/usb-Cam-video-index0", "http://a:b@phone:8080/video", "rtsp://p/h"])
def test_a_device_or_an_address_is_not_taken_for_a_file(tmp_path, camera):
    settings = load(tmp_path, f"camera = '{camera}'")
    assert settings.camera == camera
    assert camera not in repr(settings)


def test_flags_override_the_file(tmp_path):
    settings = load(tmp_path, "port = 81\ngpio = 'pi'", port=82, gpio=None)
    assert (settings.port, settings.gpio) == (82, "pi")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("camra = 'none'", "'camra'; did you mean camera"),
        ("camera = 'usb0'", "camera must be"),
        ("camera = 'rtmp://phone/live'", "camera must be"),
        ("camera = '192.168.1.20:8080/video'", "an http:// or rtsp:// address"),
        ('data = "C:\\table"', "data must be the path of a folder, in single quotes"),
        ("calibration = 3", "calibration must be the path of a file"),
        ("hosts = ['zonk.lan:80']", "without a port"),
        ("rules = 'farkel'", "rules must be one of zonk, farkle"),
        ("dice_cup = 'yes'", "dice_cup must be true or false"),
        ("source = 'x'", "no setting 'source'"),
        ("port = '80'", "port must be"),
        ("port = 80\nport = 81\n", "line 2"),
        ("version = 2", "version 1 only"),
        ("buzzer = 4", "belongs under \\[pins]"),
        ("[pins]\nport = 80", "belongs above"),
        ("[pins]\nbank_buton = 5", "did you mean bank_button"),
        ("[pins]\nbank_button = 29", "bank_button must be a GPIO number"),
        ("[pins]\nbank_button = 19\nzonk_lamp = 19", "GPIO 19 is used twice, by bank_button and zonk_lamp"),
        ("[pins]\nbank_button = 6", "move zonk_button"),
        ("display = true\n[pins]\nbuzzer = 2", "by buzzer and the display"),
    ],
)
def test_a_slip_is_refused_by_name(tmp_path, text, cause):
    with pytest.raises(MalformedError, match=cause):
        load(tmp_path, text)


VALUES = st.sampled_from(["1", "-1", "true", "[]", "[[1]]", "{}", "{light=[]}", "nan", "''", "'~x/'", "1979-05-27"])


@given(st.dictionaries(st.sampled_from(KEYS), VALUES | st.text().map(repr), max_size=2), st.binary(max_size=3))
def test_any_file_is_taken_or_refused(tmp_path, values, tail):
    text = "".join(f"{key} = {value}\n" for key, value in values.items()).encode(errors="replace")
    for content in (text, text + tail):
        with suppress(MalformedError):
            assert 0 <= load(tmp_path, content).port <= 65535
