"""A challenge that the table was not sure of, while the players go on throwing."""

import pytest

from zonk_table.base.errors import RefusedError


@pytest.fixture(autouse=True)
def unsure_hold(table):
    table.start()
    table.see_throw(5, 2, 3, 4, 6, 6)
    table.see_held(5, 1, sure=False)


def challenge(table):
    return table.act("challenge", player=1)["question"]


@pytest.mark.parametrize(("option", "sheet"), [("guilty", ["Z"]), ("innocent", [150])])
def test_the_next_players_throw_counts_and_the_challenge_stays(table, option, sheet):
    table.bank()
    question = challenge(table)
    table.see_throw(1, 1, 2, 3, 4, 6)
    table.see_held(1, 1)
    table.restart()
    assert (table.game["question"], table.game["verdict"]["told_points"], table.points) == (question, 150, 200)
    table.answer(option)
    assert (table.sheet("Ada"), table.current, table.points, table.game["challengeable"]) == (sheet, "Bo", 200, 1)
    table.act("correct", throw=table.game["throw"]["id"], dice=[1, 5, 2, 3, 4, 6])
    assert (table.sheet("Ada"), table.points, table.game["question"]) == (sheet, 150, None)


@pytest.mark.parametrize(
    ("dice", "option", "reasons", "points"),
    [
        ((1, 2, 3, 4), "guilty", ["cheating"], 0),
        ((1, 2, 3, 4), "innocent", [], 250),
        ((2, 2, 3, 4), "guilty", ["cheating"], 0),
        ((2, 2, 3, 4), "innocent", ["no_score"], 0),
    ],
)
def test_the_suspect_cannot_throw_the_challenge_away(table, dice, option, reasons, points):
    question = challenge(table)
    assert table.see_throw(*dice)["question"]["id"] == question["id"]
    table.answer(option)
    assert (table.player("Ada")["reasons"], table.points, table.sheet("Bo")) == (reasons, points, [])


def test_a_die_turned_while_the_players_decide_can_be_challenged_later(table):
    challenge(table)
    table.see_throw(5, 2, 3, 4)
    table.see_held(1)
    table.answer("innocent")
    assert table.act("challenge", player=1)["verdict"]["guilty"] is True


def test_all_the_dice_thrown_before_a_guilty_verdict_count_for_the_next_player(table):
    question = challenge(table)
    assert table.see_throw(1, 2, 3, 3, 4, 6)["question"]["id"] == question["id"]
    table.answer("guilty")
    assert (table.sheet("Ada"), table.current, table.points) == (["Z"], "Bo", 100)


def test_nothing_else_makes_the_challenge_go_away(table):
    challenge(table)
    before = table.game
    assert table.see_held(5, 2) == before
    throw = before["throw"]["id"]
    for action in (
        {"kind": "hold", "dice": [5]},
        {"kind": "bank"},
        {"kind": "correct", "throw": throw, "dice": [5]},
        {"kind": "foul", "player": 1, "reason": "out_of_turn", "throw": throw},
        {"kind": "leave", "player": 0},
    ):
        with pytest.raises(RefusedError, match="first"):
            table.act(**action)
    assert table.game["question"] == before["question"]
