"""Passing the dice banks, and a throw can be given to the next player."""

import pytest

from tests.zonk_table.story import NOTHING
from zonk_table.base.errors import RefusedError
from zonk_table.game.findings import Doubt, DoubtfulThrow, Throw
from zonk_table.view.sounds import Sound

HUNDRED, FIFTY, HOT = (1, 2, 3, 3, 4, 6), (5, 2, 3, 3, 4, 6), (1, 1, 1, 5, 5, 5)


def sheets(table):
    return [player["rounds"] for player in table.game["players"]]


@pytest.fixture
def ada(table):
    """Ada has 100 and may bank."""
    table.start("Ada", "Bo", "Cy")
    table.see_throw(*HUNDRED)
    return table


def test_all_the_dice_bank_the_turn_and_one_undo_takes_back_both(ada):
    game = ada.see_throw(*FIFTY)
    assert game["announcements"] == [
        {"type": "bank", "player": 0, "points": 100, "passed": True},
        {"type": "throw", "player": 1, "dice": sorted(FIFTY)},
    ]
    assert (game["last_event"]["type"], ada.view.cue.sound, ada.points) == ("bank", Sound.BANK, 50)
    ada.restart()
    ada.act("undo")
    assert (sheets(ada), ada.current, ada.points, ada.due) == ([[], [], []], "Ada", 100, 5)


@pytest.mark.parametrize(
    ("found", "bo", "kind"),
    [
        (Throw(NOTHING), ["Z"], None),
        (Throw(HUNDRED[:5], out=True), ["Z"], None),
        (Throw(HUNDRED[:4], out=True, count=6), ["Z"], None),
        (DoubtfulThrow(Doubt.MISSING, HUNDRED[:5], count=6), [], "missing"),
        (DoubtfulThrow(Doubt.COCKED, HUNDRED[:5], (2,)), [], "cocked"),
        (DoubtfulThrow(Doubt.UNREADABLE, HUNDRED[:5], (2,), count=6), [], "unreadable"),
    ],
)
def test_a_zonk_or_a_question_about_all_the_dice_is_the_next_players(ada, found, bo, kind):
    question = ada.see(found)["question"]
    assert sheets(ada) == [[100], bo, []]
    assert (question and (question["kind"], question["player"])) == (kind and (kind, 1))


@pytest.mark.parametrize(("option", "sheet", "points"), [("throw_again", [], 100), ("bank_and_pass", [100], 50)])
def test_dice_that_may_have_been_put_down_bank_nothing_until_the_players_say_so(ada, option, sheet, points):
    question = ada.see_doubt(Doubt.PLACED, FIFTY, count=6)
    assert (ada.sheet("Ada"), question["likely"], question["bank"]) == ([], "throw_again", "throw_again")
    assert ada.answer(option)["question"] is None
    assert (ada.sheet("Ada"), ada.points) == (sheet, points)


def test_a_typed_throw_of_all_the_dice_is_refused(ada):
    with pytest.raises(RefusedError, match="needs five dice"):
        ada.throw(*FIFTY)


@pytest.mark.parametrize("hot_dice", ["must_throw", "may_bank"])
def test_after_hot_dice_all_the_dice_are_the_same_players(table, hot_dice):
    table.start(hot_dice=hot_dice)
    table.see_throw(*HOT)
    table.see_throw(*FIFTY)
    assert (table.current, table.points) == ("Ada", 1550)


@pytest.mark.parametrize(
    ("option", "sheet", "current", "points", "owes"),
    [
        ("out_of_turn", [], "Ada", 100, "out_of_turn"),
        ("throw_again", [], "Ada", 100, None),
        ("zonk_and_pass", ["Z"], "Bo", 50, None),
    ],
)
def test_a_player_who_may_not_bank_is_asked(table, option, sheet, current, points, owes):
    table.start(on_board=500)
    table.see_throw(*HUNDRED)
    assert "bank_and_pass" not in table.see_throw(*FIFTY)["question"]["options"]
    table.answer(option)
    assert (table.sheet("Ada"), table.current, table.points) == (sheet, current, points)
    assert table.player("Bo")["owes"] == owes


def test_all_the_dice_with_two_out_are_still_all_the_dice(table):
    table.start(on_board=500)
    table.see_throw(*HUNDRED)
    table.see_throw(*FIFTY[:4], out=True, count=6)
    question = table.answer("zonk_and_pass")["question"]
    assert (question["player"], question["likely"]) == (1, "out_of_tray")


@pytest.mark.parametrize("skipped", [{"kind": "away"}, {"kind": "foul", "reason": "out_of_turn"}])
def test_a_player_who_is_away_or_owes_a_zonk_is_passed_over(ada, skipped):
    ada.act(player=1, **skipped)
    throw = ada.see_throw(*FIFTY)["throw"]
    assert (sheets(ada), ada.current, ada.points) == ([[100], ["Z"], []], "Cy", 50)
    ada.act("foul", player=2, reason="out_of_turn", throw=throw["id"])
    assert (sheets(ada), ada.current) == ([[], [], []], "Ada")
    ada.bank()
    assert sheets(ada) == [[100], ["Z"], ["Z"]]


def test_the_throw_does_not_count_if_the_bank_wins(table):
    table.start(target=100)
    table.see_throw(*HUNDRED)
    game = table.see_throw(*NOTHING)
    assert (game["winner"], sheets(table), game["challengeable"]) == (0, [[100], []], 0)


def test_a_last_round_is_played_by_passing(table):
    table.start(target=100, end="last_round")
    table.see_throw(*HUNDRED)
    assert table.see_throw(*FIFTY)["last_round"]
    assert (table.see_throw(*NOTHING)["winner"], sheets(table)) == (0, [[100], [50]])


def test_one_player_practises_alone(table):
    assert table.start("Ada", first=None, target=200)["phase"] == "playing"
    for dice in (HUNDRED, NOTHING, HUNDRED):
        table.see_throw(*dice)
    assert (table.sheet("Ada"), table.game["winner"], table.game["challengeable"]) == ([100, "Z"], None, None)
    with pytest.raises(RefusedError, match="only player"):
        table.act("leave", player=0)
    assert table.bank()["winner"] == 0


@pytest.mark.parametrize("cheat", ["pad", "turn"])
@pytest.mark.parametrize(("dice", "bo", "points"), [(FIFTY, [], 50), (NOTHING, ["Z"], 0)])
def test_a_cheat_who_passes_the_dice_is_caught_and_the_next_throw_stands(ada, cheat, dice, bo, points):
    ada.act("pad", points=100) if cheat == "pad" else ada.see_held(1, 1)
    assert ada.see_throw(*dice)["challengeable"] == 0
    assert ada.sheet("Ada") == [200]
    ada.restart()
    verdict = ada.act("challenge", player=1)["verdict"]
    assert (verdict["player"], verdict["guilty"], verdict["told_points"]) == (0, True, 200)
    assert (sheets(ada), ada.points) == ([["Z"], bo, []], points)
    ada.act("correct", throw=ada.game["throw"]["id"], dice=list(HUNDRED))
    assert (sheets(ada), ada.points, ada.game["suspects"]) == ([["Z"], [], []], 100, [1])


def test_the_throw_after_that_one_ends_the_time_for_a_challenge(ada):
    ada.see_throw(*FIFTY)
    assert ada.see_held(5)["suspects"] == [0, 1]
    assert ada.see_throw(1, 2, 3, 3, 4)["suspects"] == [1]


@pytest.mark.parametrize(("who", "judged"), [({"player": 0}, 1), ({}, 1), ({"player": 2, "suspect": 0}, 0)])
def test_the_passed_bank_does_not_shield_the_next_player(ada, who, judged):
    ada.see_throw(*FIFTY)
    ada.see_held(1)
    verdict = ada.act("challenge", **who)["verdict"]
    assert (verdict["player"], verdict["guilty"]) == (judged, judged == 1)


def test_the_players_decide_on_a_passed_bank_while_play_goes_on(ada):
    ada.see_held(1, 1, sure=False)
    ada.see_throw(*FIFTY)
    assert ada.act("challenge", player=1)["verdict"]["guilty"] is None
    ada.see_throw(1, 2, 3, 3, 4)
    ada.answer("guilty")
    assert (ada.sheet("Ada"), ada.current, ada.points, ada.game["suspects"]) == (["Z"], "Bo", 150, [1])


@pytest.mark.parametrize("names_throw", [True, False])
@pytest.mark.parametrize("dice", [FIFTY, NOTHING])
def test_a_call_of_out_of_turn_takes_back_the_throw_and_the_bank(ada, dice, names_throw):
    ada.act("pad", points=100)
    stray = ada.see_throw(*dice)["stray"]
    assert stray["passed"]
    ada.act("foul", player=1, reason="out_of_turn", throw=stray["throw"] if names_throw else None)
    assert (sheets(ada), ada.current, ada.points, ada.due) == ([[], [], []], "Ada", 200, 5)
    assert ada.player("Bo")["owes"] == "out_of_turn"
    assert ada.act("challenge", player=1)["verdict"]["guilty"]


def test_snatched_dice_in_doubt_give_the_turn_back_too(ada):
    ada.see_doubt(Doubt.COCKED, FIFTY[:5], (2,))
    game = ada.act("foul", player=1, reason="out_of_turn")
    assert (sheets(ada), ada.current, ada.points, game["question"]) == ([[], [], []], "Ada", 100, None)


def test_a_call_of_out_of_turn_does_not_undo_a_guilty_verdict(ada):
    ada.act("pad", points=100)
    throw = ada.see_throw(*FIFTY)["throw"]
    ada.act("challenge", player=1)
    ada.act("foul", player=2, reason="out_of_turn", throw=throw["id"])
    assert (sheets(ada), ada.current, ada.points) == ([["Z"], [], []], "Bo", 0)


@pytest.mark.parametrize(("ended", "entry"), [("bank", 1500), ("zonk", "Z")])
@pytest.mark.parametrize(("dice", "bo", "points"), [(FIFTY, [], 50), (NOTHING, ["Z"], 0)])
def test_the_last_throw_is_given_to_the_next_player(table, ended, entry, dice, bo, points):
    table.start(hot_dice="may_bank")
    table.see_throw(*HOT)
    before = table.see_throw(*dice)
    assert before["give"] == {"throw": before["throw"]["id"], "player": 1, "can_bank": True}
    table.act("give", throw=before["give"]["throw"], ended=ended)
    assert (sheets(table), table.points) == ([[entry], bo], points)
    after = table.act("undo")
    assert (after["players"], after["turn"]) == (before["players"], before["turn"])


def test_a_given_throw_brings_its_turned_die_along(table):
    table.start()
    give = table.see_throw(*FIFTY)["give"]
    table.see_held(1)
    assert not give["can_bank"]
    with pytest.raises(RefusedError, match="nothing to bank"):
        table.act("give", throw=give["throw"], ended="bank")
    table.act("give", throw=give["throw"], ended="zonk")
    assert (table.sheet("Ada"), table.current, table.points) == (["Z"], "Bo", 100)
    assert table.act("challenge", player=0)["verdict"]["guilty"]


def test_a_given_throw_that_lacks_a_die_is_asked_about(ada):
    give = ada.see_throw(*FIFTY[:5])["give"]
    question = ada.act("give", throw=give["throw"], ended="bank")["question"]
    assert (ada.sheet("Ada"), question["kind"], question["player"], ada.game["give"]) == ([100], "missing", 1, None)
