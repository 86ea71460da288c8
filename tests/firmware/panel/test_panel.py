"""The lamps as a function of real views, and the panel on gpiozero's mock pins."""

import sys
from contextlib import closing

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware.panel import lamps, tunes
from firmware.panel.chip import PanelError, pi_factory
from firmware.panel.gpio import Panel
from firmware.panel.pins import BUTTONS, DEFAULT_PINS, LAMPS
from tests.firmware.games import Game
from zonk_table.storage.store import Store
from zonk_table.view.game import View


@pytest.fixture
def game(tmp_path):
    with Store(tmp_path) as store:
        yield Game(store)


@pytest.fixture
def board():
    with closing(MockFactory(pin_class=MockPWMPin)) as factory:
        yield factory


def watch(view, pairing=False):
    """The lamps that stay lit over six seconds, and those that blink."""
    moments = [lamps.lit(view, tick / 20 + 0.01, pairing) for tick in range(120)]
    steady = set.intersection(*moments)
    return steady, set.union(*moments) - steady


def test_the_lamps_follow_a_turn(game):
    assert watch(game.view) == (set(), {"bank"})
    assert watch(game.start().view) == ({"seat1"}, set())
    assert watch(game.roll(1, 2, 3, 4, 6, 6).view) == ({"seat1", "bank"}, set())
    assert watch(game.roll(2, 3, 4, 6, 6).view) == ({"seat2", "zonk"}, set())
    assert watch(game.act("undo").view) == ({"seat1", "bank"}, set())
    assert watch(game.act("bank").view) == ({"seat2"}, set())
    assert watch(game.roll(1, 1, 1, 5, 5, 5).view) == (set(), {"seat2"})


def test_a_win_blinks_until_the_game_is_closed(game):
    game.start(rules={"target": 100}).roll(1, 2, 3, 4, 6, 6).act("bank")
    assert watch(game.view) == (set(), {"seat1", "bank"})
    assert watch(game.act("close").view) == ({"seat1"}, {"bank"})


def test_a_question_alternates_bank_and_zonk_even_while_a_phone_asks_to_pair(game):
    view = game.start().doubt(1, 2, 3, 4, 6).view
    assert watch(view, pairing=True) == ({"seat1"}, {"bank", "zonk"})
    assert all(len(lamps.lit(view, tick / 20, True)) == 2 for tick in range(60))


def test_a_pairing_request_flashes_both_together_but_leaves_the_game_readable(game):
    view = game.start().roll(1, 2, 3, 4, 6, 6).view
    moments = [lamps.lit(view, tick / 20 + 0.01, pairing=True) for tick in range(60)]
    assert {"seat1", "bank", "zonk"} in moments
    assert moments.count({"seat1", "bank"}) > 40


def test_naming_flutters_the_seats_in_play(game):
    game.start("Ada", "Bo", "Cy").press("zonk")
    assert watch(game.view) == ({"zonk"}, {"seat1", "seat2", "seat3"})


@pytest.mark.parametrize("seats", [[3], [0, 2], [0, 1, 2, 3, 4]])
def test_the_lobby_lights_the_seats_taken_and_counts_them_on_the_zonk_lamp(seats):
    view = View(lobby={"seats": seats})
    assert watch(view)[0] == {f"seat{seat + 1}" for seat in seats} | ({"bank"} if len(seats) > 1 else set())
    counted = "".join(
        "#" if "zonk" in lamps.lit(view, tick / 20 + 0.01) else " " for tick in range(10 * len(seats) + 30)
    )
    assert len(counted.split()) == len(seats)


def test_a_storage_fault_flutters_every_lamp(game):
    game.start().table.fault("storage", "The disk is full.")
    assert watch(game.view) == (set(), set(LAMPS))


def test_every_button_reports_both_edges_with_their_time(board):
    edges = []
    with Panel(DEFAULT_PINS, lambda *edge: edges.append(edge), pin_factory=board, clock=lambda: len(edges)):
        for button in BUTTONS:
            board.pin(DEFAULT_PINS[f"{button}_button"]).drive_low()
            board.pin(DEFAULT_PINS[f"{button}_button"]).drive_high()
    assert edges == [(button, down, 2 * n + (not down)) for n, button in enumerate(BUTTONS) for down in (True, False)]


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
            panel.show(View(cue=(7, tune)), 50 + beat * tunes.BEAT_S)
            heard.append(buzzer.frequency if buzzer.state else None)
        panel.show(View(cue=(8, tune)), 60)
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
    with pytest.raises(PanelError, match="--gpio none"):
        pi_factory()
