"""What depends on which phone asks, and on where people sit."""

import pytest

from zonk_table.base.errors import RefusedError
from zonk_table.game.actions import parse_start
from zonk_table.table.inputs import PhoneSeat

REMATCH = parse_start({"players": ["Ada", "Bo"]})


@pytest.fixture
def won(table):
    table.start(target=100)
    table.bank(1, 2, 3, 3, 4, 6)
    return table


@pytest.mark.parametrize("phone", [PhoneSeat(0), PhoneSeat(given_up=True), PhoneSeat(1, given_up=True)])
def test_the_winners_phone_cannot_cut_the_time_for_challenges_short(won, phone):
    assert won.game["timer"] == {"kind": "close", "deadline": won.now + 30}
    won.wait(29)
    with pytest.raises(RefusedError, match="time to challenge"):
        won.act("close", phone=phone)
    with pytest.raises(RefusedError, match="time to challenge"):
        won.table.start(REMATCH, phone=phone)
    won.wait(1.1)
    assert won.table.start(REMATCH, phone=phone).game.id == 2


@pytest.mark.parametrize("phone", [PhoneSeat(1), PhoneSeat(), None], ids=["rival", "shared phone", "script"])
def test_others_can(won, phone):
    assert won.act("close", phone=phone)["closed"]


def test_no_button_cuts_it_short(won):
    won.tap("bank", 5.5)
    assert won.view.refusal.code == "challenge_time"
    won.press("zonk", "bank")
    assert (won.game["id"], won.game["closed"], won.view.refusal.id) == (1, False, 3)


def test_a_pad_goes_with_the_phone_that_made_it(table):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    table.act("pad", points=500, phone=PhoneSeat(0))
    before = table.act("pause")
    table.table.drop_pad(1)
    assert (table.table.pad_of(0), table.table.pad_of(1)) == (500, 0)
    table.table.drop_pad(0)
    assert table.game == before
    table.act("resume")
    assert table.bank()["players"][0]["rounds"] == [100]


@pytest.mark.parametrize("move", [lambda table: table.act("pause"), lambda table: table.zonk()])
def test_undo_brings_back_no_pad_whose_seat_was_given_up(table, move):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    table.act("pad", points=500, phone=PhoneSeat(0))
    move(table)
    table.table.drop_pad(0)
    table.act("undo")
    assert table.bank()["players"][0]["rounds"] == [100]


def test_a_player_alone_is_paused_after_one_absence_and_need_not_wait_for_challenges(table):
    table.start("Ada", target=100, turn_seconds=10)
    table.wait(35)
    assert (table.sheet("Ada"), table.game["paused"]) == (["Z"], True)
    table.act("resume")
    table.bank(1, 2, 3, 3, 4, 6)
    assert table.act("close", phone=PhoneSeat(0))["closed"]


def seats(game):
    return [player["seat"] for player in game["players"]]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Seat 2", "Seat 5"], [1, 4]),
        (["seat 5", "Seat 2"], [4, 1]),
        (["Ada", "Bo"], [1, 4]),
        (["Seat 5", "Ada"], [4, 1]),
        (["Seat 2", "Ada", "Seat 5", "Bo"], [1, 2, 4, 5]),
        (["Ada", "Bo", "Cy"], [0, 1, 2]),
    ],
)
def test_people_stay_at_their_seat_buttons_in_the_next_game(table, names, expected):
    table.press("seat2", "seat5", "bank")
    assert seats(table.start(*names)) == expected


def test_names_typed_after_seats_were_pressed_get_those_seats(table):
    table.start("Ada", "Bo")
    table.tap("bank", 5.5)
    table.press("zonk", "seat2", "seat4", "seat6")
    assert seats(table.start("Cy", "Bo", "Ada")) == [3, 1, 5]
