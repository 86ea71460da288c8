"""The display on luma's dummy device. Its text is read back from the dots."""

import cv2
import numpy as np
import pytest

from firmware.host.hotspot import Hotspot
from firmware.panel import display, font, lamps, screens
from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.referee.observation import Activity
from zonk_table.table.inputs import CameraSpeed
from zonk_table.view.faults import CameraFault, Fault
from zonk_table.view.table import View

luma = pytest.importorskip("luma.core.device")
URL = "http://192.168.100.123:8080"


def shown(view, address=URL, now=0, hotspot=None):
    device = luma.dummy(mode="1")
    display.Display(device).show(view, address, now, hotspot)
    return np.array(device.image.convert("L"))


def says(dots, words, scale=1):
    text = font.render(words).convert("L")
    wanted = np.array(text.crop(text.getbbox())).repeat(scale, 0).repeat(scale, 1)
    return cv2.matchTemplate(dots, wanted, cv2.TM_SQDIFF).min() < 255**2 / 2


def scanned(dots):
    code = np.pad(dots[:, :64].repeat(5, 0).repeat(5, 1), 20, constant_values=255)
    return cv2.QRCodeDetector().detectAndDecode(code)[0]


@pytest.mark.parametrize("url", [URL, "http://10.42.0.1"])
def test_an_idle_table_shows_a_qr_code_that_scans(url):
    assert scanned(shown(View(), url)) == url


def test_holding_zonk_asks_before_switching_off_and_a_stuck_button_is_named(game):
    game.start().table.edge(Button.ZONK, True, game.now)
    game.now += 6
    game.table.tick()
    assert says(shown(game.view), "Power off?", scale=2) and lamps.lit(game.view, 0) == {"bank"}
    game.now += 6
    game.table.tick()
    assert says(shown(game.view, now=screens.PAGE_S), "ZONK is stuck down")


def test_a_hotspot_that_is_up_shows_how_to_join_it_and_then_the_address():
    hotspot = Hotspot("Zonk Table", "kqzvmhtrwbep", True, "")
    joining = shown(View(), hotspot=hotspot)
    assert scanned(joining) == "WIFI:T:WPA;S:Zonk Table;P:kqzvmhtrwbep;;"
    assert all(says(joining, words) for words in ("Zonk Table", "kqzvmh", "trwbep"))
    assert scanned(shown(View(), now=6, hotspot=hotspot)) == URL


def test_a_hotspot_that_is_down_keeps_its_password_and_says_why_if_there_is_no_network():
    hotspot = Hotspot("Zonk Table", "kqzvmhtrwbep", False, "Wi-Fi is switched off.")
    assert scanned(shown(View(), hotspot=hotspot)) == URL
    assert says(shown(View(), "http://127.0.0.1", hotspot=hotspot), "switched off")


def test_the_hotspot_shows_in_mid_game_only_while_nobody_plays(game):
    device, hotspot = luma.dummy(mode="1"), Hotspot("Zonk Table", "kqzvmhtrwbep", True, "")
    oled = display.Display(device)

    def invites(now):
        oled.show(game.view, URL, now, hotspot)
        return says(np.array(device.image.convert("L")), "Join Wi-Fi")

    game.start()
    assert [invites(now) for now in (0, 18, 36)] == [False, False, True]
    game.roll(1, 2, 3, 3, 4, 6)
    assert not invites(37)


def test_an_idle_table_spells_out_its_address_or_says_that_it_has_none():
    assert all(says(shown(View()), part) for part in ("192.168.", "100.123", ":8080"))
    assert says(shown(View(), "http://127.0.0.1"), "No network")


def test_play_shows_the_player_the_dice_the_turn_and_the_total(game):
    game.start("Åse", "Bo").roll(1, 1, 1, 2, 3, 4).act("bank").roll(2, 2, 3, 3, 4, 6)
    assert says(shown(game.view), "ZONK: nothing scores")
    dots = shown(game.roll(1, 2, 3, 4, 5, 6).view)
    assert all(says(dots, words) for words in ("Åse", "1000", "throw 4"))
    assert says(dots, "150", scale=2)
    assert not says(dots, "Bo")
    faces = [dots[15:30, 21 * place + 2 : 21 * place + 17] for place in range(6)]
    assert [bool(face[0, 7]) for face in faces] == [True, False, False, False, True, False]
    assert [int((face != face[0, 7]).sum()) // 9 for face in faces] == [1, 2, 3, 4, 5, 6]


def test_a_question_shows_what_each_button_answers(game):
    dots = shown(game.start().doubt(1, 2, 3, 4, 6).view)
    assert all(says(dots, words) for words in ("I can see only", "BANK: in the hand", "ZONK: out of tray"))


def test_a_bank_by_passing_and_a_waiting_throw_are_told(game):
    passed = game.start("Ada", "Bo").roll(1, 2, 3, 3, 4, 6).throw(5, 2, 3, 3, 4, 6).view
    assert says(shown(passed), "Ada banked 100") and says(shown(passed, now=3), "Banked by passing")
    dots = shown(game.doubt(2, 3, 4, 6).throw(5, 2, 3, 3, 4, 6).view)
    assert says(dots, "Throws are waiting.") and says(dots, "Bo: I can see")


def test_a_name_that_the_font_lacks_becomes_the_seat(game):
    assert says(shown(game.start("李雷", "Bo").view), "Seat 1")


@pytest.mark.parametrize("name", ["O\u2019Neil", "Łukasz", "Ярослав", "Šárka", "Ελένη"])
def test_european_names_keep_every_letter(game, name):
    assert font.printable(name) == name
    assert says(shown(game.start(name, "Bo").view), name)


def test_an_offer_says_what_bank_does(game):
    assert says(shown(game.start().offer(1, 2, 2, 4, 5, 6).view), "BANK: count them")


def test_the_status_line_takes_the_last_row(game):
    game.start().table.take(CameraSpeed(game.now, 8))
    assert says(shown(game.view, now=screens.PAGE_S), "Camera is slow: 8 fps")
    game.table.activity(Activity.HAND)
    assert says(shown(game.view, now=2 * screens.PAGE_S), "Hand over the tray")


def test_a_refused_press_and_a_held_bank_are_explained(game):
    assert says(shown(game.start().press("bank").view), "There is nothing to")
    assert says(shown(game.press("bank", 5.5).view), "Press ZONK to end it")


@pytest.mark.parametrize("fault", [fault for fault in Fault if fault is not Fault.STORAGE])
def test_every_fault_has_plain_words_that_fit_during_play(game, fault):
    game.start().table.fault(fault, "The details.")
    assert says(shown(game.view, now=screens.PAGE_S), screens.FAULT_LINES[fault])


@pytest.mark.parametrize("text", [text for text in CameraFault if text in screens.FAULT_LINES])
def test_a_picture_that_is_wrong_has_its_own_remedy_during_play(game, text):
    game.start().table.fault(Fault.CAMERA, text)
    assert says(shown(game.view, now=screens.PAGE_S), screens.FAULT_LINES[text])


def test_a_long_fault_turns_its_pages():
    view = View(faults={Fault.STORAGE: "The disk is full. " + "And so on. " * 12 + "Make room."})
    assert says(shown(view), "The disk is full.")
    assert says(shown(view, now=screens.PAGE_S), "room.")


def test_a_win_shows_the_standings(game):
    dots = shown(game.start(rules={"target": 100}).roll(1, 2, 3, 4, 6, 6).act("bank").view, now=game.now + 10)
    assert all(says(dots, words) for words in ("Ada", "WINS 100", "Bo", "20 s"))


class Bus:
    """What luma's driver needs of I2C."""

    def __init__(self, **_):
        self.pictures, self.loose = 0, False

    def command(self, *_):
        if self.loose:
            raise OSError(121, "Remote I/O error")

    def data(self, _):
        self.pictures += 1

    def cleanup(self):
        pass


@pytest.mark.filterwarnings("ignore:Image.Image.getdata:DeprecationWarning")  # luma's own
@pytest.mark.parametrize("chip", ["ssd1306", "ssd1309", "sh1106"])
def test_the_real_driver_is_sent_only_changes_and_a_loose_wire_is_named(monkeypatch, chip):
    bus = Bus()
    monkeypatch.setattr("luma.core.interface.serial.i2c", lambda **_: bus)
    screen = display.open_display(chip)
    screen.show(View(), URL)
    sent = bus.pictures
    screen.show(View(version=1), URL, now=60)
    assert bus.pictures == sent > 0
    bus.loose = True
    with pytest.raises(ZonkError, match="four wires"):
        screen.show(View(), None)
    screen.close()
    with pytest.raises(ZonkError, match="four wires"):
        display.open_display(chip)
