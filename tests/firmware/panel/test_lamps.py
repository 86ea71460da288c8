"""The lamps as a function of real views."""

import pytest

from firmware.panel import lamps
from firmware.panel.pins import LAMPS
from zonk_table.view.faults import Fault
from zonk_table.view.table import View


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
    view = View(lobby=tuple(seats))
    assert watch(view)[0] == {f"seat{seat + 1}" for seat in seats} | {"bank"}
    counted = "".join(
        "#" if "zonk" in lamps.lit(view, tick / 20 + 0.01) else " " for tick in range(10 * len(seats) + 30)
    )
    assert len(counted.split()) == len(seats)


def test_a_storage_fault_flutters_every_lamp(game):
    game.start().table.fault(Fault.STORAGE, "The disk is full.")
    assert watch(game.view) == (set(), set(LAMPS))


def test_bank_blinks_for_an_offer(game):
    assert watch(game.start().offer(1, 2, 2, 4, 5, 6).view) == ({"seat1"}, {"bank"})


def test_zonk_alone_flutters_when_it_would_end_the_game(game):
    assert watch(game.start().press("bank", 5.5).view) == (set(), {"zonk"})
