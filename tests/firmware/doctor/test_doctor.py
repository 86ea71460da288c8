"""`zonk doctor` and `zonk calibrate`, alone and beside a running table, and the computer's own services."""

import socket
import subprocess
from functools import partial

import cv2
import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware.demo.board import Board
from firmware.doctor import panel as doctor_panel
from firmware.host import system
from firmware.panel.pins import BUTTONS, DEFAULT_PINS
from tests.firmware.commands.test_run import command, running
from tests.vision.footage import Scene
from vision.calibration.tray import Calibration
from zonk_table.base.errors import ZonkError


@pytest.fixture(scope="module")
def picture():
    scene = Scene(2)
    *_, frame = *scene.throw(6), *scene.wait(0.2)
    return frame.full()


@pytest.fixture
def camera(tmp_path):
    def showing(picture):
        video = cv2.VideoWriter(str(tmp_path / "tray.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 15, picture.shape[1::-1])
        video.write(picture)
        video.release()
        return tmp_path / "tray.avi"

    return showing


@pytest.fixture
def doctor(zonk, tmp_path):
    def run(*flags):
        status, out, err = zonk("doctor", "--data", tmp_path, *flags)
        lines = {line.split()[1].rstrip(":"): line for line in out.splitlines()}
        assert (status, err) == (any(line.startswith("FAIL ") for line in lines.values()), "")
        return lines

    return run


def failed(lines):
    return [name for name, line in lines.items() if line.startswith("FAIL")]


def test_a_calibrated_table_passes_until_something_is_wrong(zonk, doctor, camera, picture, tmp_path):
    assert doctor("--camera", camera(picture))["calibration"].startswith("WARN")
    assert zonk("calibrate", "--data", tmp_path, "--camera", camera(picture))[0] == 0
    lines = doctor("--camera", camera(picture))
    assert all(lines[name].startswith("OK") for name in ("camera", "calibration", "focus", "light", "reader"))
    assert failed(doctor("--camera", camera(cv2.GaussianBlur(picture, (0, 0), 2.2)))) == ["focus"]
    assert "light" in failed(doctor("--camera", camera(picture // 10)))
    assert failed(doctor("--camera", camera(cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)))) == ["calibration"]
    assert failed(doctor("--camera", camera(cv2.copyMakeBorder(picture, 0, 0, 150, 0, 1)[:, :1280]))) == ["calibration"]


@pytest.mark.parametrize(("fps", "status"), [(5, "WARN"), (10, "OK"), (30, "OK")])
def test_the_frame_rate_is_measured_and_a_low_one_is_warned_of(doctor, tmp_path, fps, status):
    video = cv2.VideoWriter(str(tmp_path / "slow.avi"), cv2.VideoWriter.fourcc(*"MJPG"), fps, (160, 120))
    for _ in range(fps):
        video.write(np.full((120, 160, 3), 120, np.uint8))
    video.release()
    line = doctor("--camera", tmp_path / "slow.avi")["camera"]
    assert line.startswith(f"{status} camera: Pictures of 160x120, at {fps} frames a second")


def test_damaged_button_rules_are_a_warning(doctor, tmp_path):
    (tmp_path / "button-rules.json").write_text('{"target": "far"}')
    assert doctor("--camera", "none")["settings"].startswith("WARN")


def test_each_broken_thing_fails_alone_with_its_remedy(doctor, tmp_path):
    (tmp_path / "games.db").write_text("no database" * 99)
    (tmp_path / "calibration.json").write_text("{")
    lines = doctor("--camera", tmp_path / "absent.mp4")
    assert failed(lines) == ["camera", "calibration", "storage"]
    assert "zonk calibrate" in lines["calibration"] and "backup" in lines["storage"]


@pytest.mark.parametrize(("flags", "status"), [("0x0", "OK"), ("0x50005", "FAIL"), ("0x50000", "WARN"), ("", "WARN")])
def test_undervoltage_is_read_from_the_pi(doctor, monkeypatch, flags, status):
    monkeypatch.setattr(system, "is_pi", lambda: True)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], 0, f"throttled={flags}\n"))
    assert doctor("--camera", "none", "--gpio", "none")["power"].startswith(status)


def test_a_shorted_button_is_named(doctor, monkeypatch):
    board = MockFactory(pin_class=MockPWMPin)
    monkeypatch.setattr(board.pin(DEFAULT_PINS["cheat_button"]), "_set_pull", lambda _: None)  # so it stays low
    monkeypatch.setattr("firmware.panel.chip.pi_factory", lambda: board)
    assert doctor("--camera", "none", "--gpio", "pi")["gpio"].startswith("FAIL gpio: The CHEAT button is stuck down")


def test_calibrating_an_empty_picture_saves_nothing(zonk, camera, picture, tmp_path):
    status, _, err = zonk("calibrate", "--data", tmp_path, "--camera", camera(picture * 0 + 90))
    assert (status, "No dice" in err, (tmp_path / "calibration.json").exists()) == (1, True, False)


def test_the_commands_work_through_the_table_that_holds_the_camera(zonk, doctor, camera, picture, tmp_path):
    with running(command(tmp_path, camera=camera(picture))) as (_, url):
        assert any(doctor()["camera"].startswith("OK") for _ in range(50))
        assert zonk("calibrate", "--data", tmp_path)[1].startswith(f"Saved at {url}")
        assert doctor()["calibration"].startswith("OK")
        assert len(zonk("token", "--data", tmp_path)[1]) == 49
        assert f"{url}/#pair=" in zonk("pair", "--data", tmp_path)[1]
    # The reader measures a die with what shows of its sides, which makes it up to a sixth larger.
    assert Calibration.load(tmp_path / "calibration.json").die_px == pytest.approx(36.6, rel=0.1)


def test_the_panel_test_finds_a_dead_lamp_swapped_buttons_and_a_dead_button(monkeypatch):
    monkeypatch.setattr(doctor_panel, "PRESS_S", 0.01)
    monkeypatch.setattr(doctor_panel, "TONE_S", 0)
    board, wired = Board(), dict(zip(BUTTONS, BUTTONS, strict=True)) | {"bank": "zonk", "zonk": "bank", "undo": None}

    def look(question):
        return "lamp" not in question or (question.split()[2] == board.lit()[0].upper() != "SEAT3")

    def press(request):
        if button := wired[request.split()[1].rstrip(".").lower()]:
            board.down(button)
            board.up(button)

    findings = list(doctor_panel.try_panel(DEFAULT_PINS, board.factory, look, press))
    assert {finding.name for finding in findings} == set(DEFAULT_PINS)
    faults = {finding.name: finding.text for finding in findings if finding.status == "FAIL"}
    assert list(faults) == ["seat3_lamp", "bank_button", "zonk_button", "undo_button"]
    assert "swap the wires" in faults["bank_button"] and "header pin 36" in faults["undo_button"]


def test_systemd_hears_that_the_table_lives(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        system.notify("WATCHDOG=1")
        assert systemd.recv(99) == b"WATCHDOG=1"


def test_a_refused_shutdown_is_named(monkeypatch):
    refusal = partial(subprocess.CompletedProcess, returncode=1, stderr="Access denied.\nSee the log.")
    monkeypatch.setattr(subprocess, "run", lambda command, **_: refusal(command))
    with pytest.raises(ZonkError, match=r"could not be shut down \(Access denied\)"):
        system.power_off()
