"""The Table screen in Chromium, on the whole program: mock pins, a stand-in camera, and no real power switch."""

import threading
import time
from types import SimpleNamespace
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from firmware.backup_zip import restore_backup
from firmware.button_rules import ButtonRules
from firmware.cameras import source
from firmware.cameras.source import CameraSource
from firmware.demo.board import Board
from firmware.host import hotspot, service
from firmware.runtime.program import Program
from firmware.settings import Settings
from tests.vision.drawn import throw
from tests.web.static.taps import control, double_tap, tap, toast
from vision.frame import Frame
from zonk_table.base.errors import ZonkError
from zonk_table.game.actions import parse_action, parse_start
from zonk_table.storage.store import Store


class SlowCamera:
    """Five frames a second, by its own clock."""

    def __init__(self):
        self.picture, self.t, self.refocused = throw()[0], 0, 0

    def read(self):
        time.sleep(0.1)
        self.t += 0.2
        return Frame.of(self.t, self.picture)

    def refocus(self):
        self.refocused += 1
        return self.read()

    def close(self):
        pass


@pytest.fixture
def rig(tmp_path, serve, monkeypatch):
    settings = Settings(data=tmp_path, host="127.0.0.1", hosts=("table.test",), gpio="pi")
    rig = SimpleNamespace(board=Board(), camera=SlowCamera(), settings=settings, power=[], power_fault=None)
    monkeypatch.setattr(source, "open_camera", lambda *_, **__: rig.camera)

    def power_off():
        if rig.power_fault:
            raise ZonkError(rig.power_fault)
        rig.power.append("off")

    def main_loop():
        while not program.threads.stop.wait(0.02):
            program.tick()

    parts = {"camera": CameraSource("picamera"), "pin_factory": lambda: rig.board.factory, "power_off": power_off}
    with service.claimed(tmp_path), Store(tmp_path) as store, Program(settings, store, **parts) as program:
        rig.table, rig.pairing, rig.app = program.table, program.pairing, program.create_app()
        rig.table.start(parse_start({"players": ["Ada", "Bo"], "first": 0}))
        rig.server = serve(rig.app)
        service.announce(tmp_path, "127.0.0.1", rig.server.port)
        program.start_camera()
        (loop := threading.Thread(target=main_loop)).start()
        yield rig
        program.threads.stop.set()
        loop.join()


@pytest.fixture
def pairing(rig):
    """Phones pair with the whole program's own table."""
    return rig.pairing


@pytest.fixture
def page(phone, rig):
    page = phone(rig.server)
    tap(page, "Menu", "Table")
    return page


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def press(rig, button):
    rig.board.down(button)
    time.sleep(0.1)
    rig.board.up(button)


def test_only_a_paired_phone_gets_any_of_it(rig):
    stranger = rig.app.test_client()
    routes = [rule for rule in rig.app.url_map.iter_rules() if rule.rule.startswith("/ui/table")]
    answers = [stranger.open(rule.rule, method=min(rule.methods - {"OPTIONS"}), json={}) for rule in routes]
    assert [answer.status_code for answer in answers] == [401] * 9


def test_the_self_test_puts_what_is_wrong_first_with_its_remedy_and_the_camera_refocuses(page, rig):
    expect(page.locator("dialog")).to_contain_text("Zonk Table, version 0.")
    tap(page, "Refocus")
    toast(page).to_have_text("Focus and exposure are set.")
    assert rig.camera.refocused == 1
    tap(page, "Self-test")
    lines = page.locator("dialog li")
    expect(lines.nth(0)).to_contain_text("at 5 frames a second. Below 10")
    expect(lines.nth(1)).to_contain_text("Calibration")
    expect(lines.filter(has_text="Sharp, on 6 dice").get_by_role("img")).to_have_accessible_name("Fine")
    expect(page.locator("dialog")).not_to_contain_text("table.check")


def test_the_wifi_card_is_printed_alone_and_its_codes_scan(phone, rig, tmp_path, monkeypatch):
    monkeypatch.setattr(hotspot, "STATUS_FILE", tmp_path / "status")
    hotspot.STATUS_FILE.write_text("Zonk Table\npass;word\n\n\n")
    page = phone(rig.server, device_scale_factor=2)
    tap(page, "Menu", "Table", "Wi-Fi card")
    expect(page.locator(".wifi-card")).to_contain_text("Password: pass;word")
    page.emulate_media(media="print")
    assert page.locator("body").inner_text() == page.locator(".wifi-card").inner_text()
    codes = [cv2.imdecode(np.frombuffer(code.screenshot(), np.uint8), 0) for code in page.locator(".qr").all()]
    texts = [cv2.QRCodeDetector().detectAndDecode(code)[0] for code in codes]
    assert texts == [r"WIFI:T:WPA;S:Zonk Table;P:pass\;word;;", "http://10.42.0.1:8080"]


def test_lamps_and_buttons_are_tried_in_mid_game_and_play_again_afterwards(page, rig):
    rig.table.act(parse_action({"type": "roll", "dice": [1, 2, 3, 3, 4, 6]}))
    tap(page, "Lamps and buttons", "Seat 3 pin 18")
    until(lambda: rig.board.lit() == ["seat3"])
    press(rig, "bank")
    expect(page.locator("dialog li", has_text="BANK")).to_contain_text("1 press")
    assert rig.table.view.game.current == 0
    tap(page, "Back")
    until(lambda: rig.board.lit() == ["bank", "seat1"])
    press(rig, "bank")
    until(lambda: rig.table.view.game.current == 1)


def test_the_buttons_rules_are_kept_and_can_be_given_back_to_the_settings(page, rig):
    tap(page, "Button rules", "Farkle", "Save")
    expect(page.locator("dialog")).to_contain_text("Games started from the buttons: Farkle.")
    assert ButtonRules(rig.settings).current().preset == "farkle"
    tap(page, "Button rules", "Use the settings file\N{RIGHT SINGLE QUOTATION MARK}s rules")
    expect(page.locator("dialog")).to_contain_text("Games started from the buttons: Zonk.")
    assert ButtonRules(rig.settings).chosen is None


def test_the_backup_downloads_and_restores(page, tmp_path):
    with page.expect_download() as download:
        tap(page, "Download backup")
    download.value.save_as(saved := tmp_path / "phone" / download.value.suggested_filename)
    with ZipFile(saved) as archive:
        assert not any("pairing" in name for name in archive.namelist())
    assert restore_backup(saved, saved.parent, saved.parent / "calibration.json")[0] == 1


def test_shutting_down_asks_first_and_says_when_it_is_refused(page, rig):
    double_tap(page, control(page, "Shut down"))
    expect(page.locator("dialog")).to_contain_text("This switches off")
    rig.power_fault = "The computer could not be shut down (Access denied)."
    tap(page, "Shut down")
    toast(page).to_contain_text("Access denied")
    assert rig.power == []
    rig.power_fault = None
    tap(page, "Shut down")
    expect(page.locator("dialog")).to_contain_text("Shutting down.")
    assert rig.power == ["off"]
