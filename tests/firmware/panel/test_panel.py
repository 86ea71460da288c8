"""The panel on gpiozero's mock pins."""

import sys
from contextlib import closing

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware.panel import tunes
from firmware.panel.chip import PanelError, pi_factory
from firmware.panel.gpio import Panel
from firmware.panel.pins import BUTTONS, DEFAULT_PINS
from tests.zonk_table.story import Story
from zonk_table.view.sounds import Cue
from zonk_table.view.table import View


@pytest.fixture
def board():
    with closing(MockFactory(pin_class=MockPWMPin)) as factory:
        yield factory


def test_every_button_reports_both_edges_with_their_time(board):
    edges = []
    with Panel(DEFAULT_PINS, lambda *edge: edges.append(edge), pin_factory=board, clock=lambda: len(edges)):
        for button in BUTTONS:
            board.pin(DEFAULT_PINS[f"{button}_button"]).drive_low()
            board.pin(DEFAULT_PINS[f"{button}_button"]).drive_high()
    assert edges == [(button, down, 2 * n + (not down)) for n, button in enumerate(BUTTONS) for down in (True, False)]


def test_a_button_that_is_down_from_the_start_is_stuck_and_no_hold(board, tmp_path, monkeypatch):
    pin, table = board.pin(DEFAULT_PINS["undo_button"]), Story(tmp_path)
    monkeypatch.setattr(pin, "_set_pull", lambda _: None)  # a mock pin's pull-up would undo the short
    with table.store, Panel(DEFAULT_PINS, table.table.edge, pin_factory=board, clock=lambda: table.now) as panel:
        table.start()
        table.wait(3)
        assert (panel.down_at_start, table.view.stuck, table.game["paused"]) == (["undo"], ("undo",), False)
        pin.drive_high()
        assert table.game["faults"] == []


def test_an_error_in_a_press_does_not_reach_the_gpio_thread(board, caplog):
    with Panel(DEFAULT_PINS, lambda *_: 1 / 0, pin_factory=board):
        board.pin(DEFAULT_PINS["bank_button"]).drive_low()
    assert "The bank button failed" in caplog.text


def test_the_pins_show_the_view_and_the_light_is_steady(board, game):
    with Panel(DEFAULT_PINS, print, pin_factory=board) as panel:
        panel.show(game.start().roll(1, 2, 3, 4, 6, 6).view, 0)
        high = {part for part, pin in DEFAULT_PINS.items() if "button" not in part and board.pin(pin).state}
        assert high - {"buzzer"} == {"seat1_lamp", "bank_lamp", "light"}
        assert board.pin(DEFAULT_PINS["light"]).frequency is None


@pytest.mark.parametrize("tune", tunes.TUNES)
def test_a_cue_plays_its_own_tune_once(board, tune):
    buzzer, heard = board.pin(DEFAULT_PINS["buzzer"]), []
    with Panel(DEFAULT_PINS, print, pin_factory=board) as panel:
        for beat in range(30):
            panel.show(View(cue=Cue(7, tune)), 50 + beat * tunes.BEAT_S)
            heard.append(buzzer.frequency if buzzer.state else None)
        panel.show(View(cue=Cue(8, tune)), 60)
        assert buzzer.state == 0.5
    played = [name for name, beats in tunes.TUNES.items() if heard == [*beats, *[None] * (30 - len(beats))]]
    assert played == [tune]


def test_parts_may_be_left_unwired(board, game):
    with Panel({"bank_button": 5, "bank_lamp": 17}, print, pin_factory=board) as panel:
        panel.show(game.start().roll(1, 2, 3, 4, 6, 6).view, 0)
        assert {info.name: pin.state for info, pin in board.pins.items()} == {"GPIO5": True, "GPIO17": True}


def test_a_pin_that_is_taken_is_named_and_the_others_are_let_go(board):
    with LED(26, pin_factory=board), pytest.raises(PanelError, match=r"cheat_button \(GPIO 26, header pin 37\)"):
        Panel(DEFAULT_PINS, print, pin_factory=board)
    Panel(DEFAULT_PINS, print, pin_factory=board).close()


def test_without_lgpio_there_is_no_stand_in(monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with pytest.raises(PanelError, match="set gpio to none"):
        pi_factory()
