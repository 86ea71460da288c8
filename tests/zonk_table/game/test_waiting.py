"""Players who overlook a question and play on."""

import pytest

from tests.zonk_table.story import NOTHING
from zonk_table.base.errors import RefusedError
from zonk_table.game.expectation import expectation
from zonk_table.game.findings import Doubt, Throw

HUNDRED, FIFTY = (1, 2, 3, 3, 4, 6), (5, 2, 3, 3, 4, 6)


@pytest.fixture(autouse=True)
def started(table):
    table.start("Ada", "Bo", "Cy")


def sheets(table):
    return [player["rounds"] for player in table.game["players"]]


@pytest.mark.parametrize("earlier", [False, True])
def test_a_die_that_flew_out_is_a_zonk_once_the_next_player_throws(table, earlier):
    if earlier:
        table.see_throw(*HUNDRED)
    table.see_doubt(Doubt.MISSING, HUNDRED[: table.due - 1], left_tray=True)
    assert table.see_throw(*FIFTY)["question"] is None
    assert (table.player("Ada")["reasons"], table.current, table.points) == (["out_of_tray"], "Bo", 50)


@pytest.mark.parametrize(("option", "ada"), [("out_of_tray", "Z"), ("count", 150), ("in_hand", 150)])
def test_everything_waits_in_order_and_goes_to_whoever_threw(table, option, ada):
    table.see_throw(*HUNDRED)
    question = table.see_doubt(Doubt.MISSING, (5, 2, 3, 4))
    table.see_throw(*FIFTY)
    table.see_held(1)
    table.see_throw(1, 2, 3, 3, 4)
    table.see_throw(*NOTHING)
    table.restart()
    assert (table.game["question"]["id"], table.game["question"]["queued"]) == (question["id"], 3)
    assert sheets(table) == [[], [], []]
    assert table.answer(option)["question"] is None
    assert sheets(table) == [[ada], [200], ["Z"]]
    assert table.act("undo")["question"]["queued"] == 3


def test_a_first_throw_that_lacks_a_die_is_not_replaced_by_the_next_players(table):
    question = table.see_doubt(Doubt.MISSING, NOTHING[:5])
    game = table.see_throw(*FIFTY)
    assert (game["question"]["id"], game["announcements"]) == (
        question["id"],
        [{"type": "queued", "dice": sorted(FIFTY)}],
    )
    table.answer(game["question"]["likely"])
    assert (table.sheet("Ada"), table.current, table.points) == (["Z"], "Bo", 50)


def test_a_doubt_that_has_waited_is_asked_in_its_turn_with_the_rest_behind_it(table):
    table.see_doubt(Doubt.MISSING, HUNDRED[:5])
    table.see_doubt(Doubt.UNREADABLE, FIFTY[:5], (1,))
    table.see_throw(1, 2, 3, 4)
    question = table.answer("out_of_tray")["question"]
    assert (question["kind"], question["player"], question["queued"]) == ("unreadable", 1, 1)
    table.answer("count")
    assert (table.current, table.points) == ("Bo", 250)


def test_a_bank_that_was_passed_behind_a_question_can_still_be_challenged(table):
    table.see_doubt(Doubt.UNREADABLE, HUNDRED[:5], (2,))
    table.see_held(1, 1)
    table.see_throw(*FIFTY)
    table.see_throw(1, 2, 3, 3, 4)
    table.answer("count")
    assert table.sheet("Ada") == [200]
    table.act("challenge", player=1)
    table.answer("guilty")
    assert (table.sheet("Ada"), table.points) == (["Z"], 150)


def test_dice_set_aside_from_a_throw_that_does_not_count_are_no_cheat(table):
    table.see_throw(*FIFTY)
    table.see_doubt(Doubt.PLACED, (1, 1, 3, 3, 4))
    table.see_held(1, 1)
    table.answer("throw_again")
    assert table.points == 50


def test_one_die_completes_the_throw_only_while_no_other_throw_waits(table):
    table.see_doubt(Doubt.MISSING, HUNDRED[:5])
    table.see_throw(*FIFTY)
    assert table.see_throw(1)["question"]["queued"] == 2


@pytest.mark.parametrize("action", [{"kind": "bank"}, {"kind": "roll", "dice": list(FIFTY)}])
def test_nobody_banks_or_types_a_throw_past_the_waiting_ones(table, action):
    table.see_doubt(Doubt.MISSING, HUNDRED[:5])
    table.see_throw(*FIFTY)
    with pytest.raises(RefusedError, match="answered first"):
        table.act(**action)


@pytest.mark.parametrize(
    "action",
    [{"kind": "foul", "player": 0, "reason": "out_of_tray"}, {"kind": "leave", "player": 0}, {"kind": "challenge"}],
)
def test_whatever_ends_the_turn_lets_the_waiting_throws_through(table, action):
    table.see_throw(*FIFTY)
    table.see_held(1)
    table.see_doubt(Doubt.MISSING, (2, 2, 3, 4))
    table.see_throw(*HUNDRED)
    table.act(**action)
    assert (table.current, table.points, table.game["question"]) == ("Bo", 100, None)


def test_the_referee_is_told_of_the_newest_throw(table):
    table.see_doubt(Doubt.MISSING, (1, 1, 2, 3, 4))
    expected = expectation(table.store.latest.state)
    assert (expected.counts, set(expected.plausible)) == ((1, 6), {1, 4, 6})
    table.see_throw(*FIFTY)
    expected = expectation(table.store.latest.state)
    assert (expected.last_throw, expected.kept, expected.waiting, expected.plausible) == (FIFTY, (5,), (), (5, 6))


@pytest.mark.parametrize(("held", "unkept"), [((), 5), ((1,), 5), ((5,), 1)])
def test_too_few_kept(table, held, unkept):
    table.see_throw(1, 5, 2, 3, 4, 6)
    table.see_held(*held)
    question = table.see_throw(2, 2, 3, 4, 6)["question"]
    assert question["text"] == f"The {unkept} had to be kept too. Throw four dice again."
    assert (question["kind"], question["unkept"], question["options"]) == ("too_few_kept", [unkept], ["throw_again"])
    table.see(Throw((1, 2, 3, 4)))
    assert (table.points, table.game["question"]) == (250, None)


def test_correcting_the_throw_before_lets_the_one_in_doubt_count(table):
    throw = table.see_throw(1, 5, 2, 3, 4, 6)["throw"]
    table.see_throw(1, 2, 3, 4, 6)
    table.act("correct", throw=throw["id"], dice=[1, 3, 2, 3, 4, 6])
    assert (table.points, table.due, table.game["question"]) == (200, 4, None)
