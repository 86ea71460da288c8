"""Dice that lie in the tray without having been seen to roll."""

import pytest

from tests.zonk_table.story import Story
from zonk_table.base.errors import RefusedError
from zonk_table.game.findings import SetAside, Throw
from zonk_table.referee.observation import Activity, Observation
from zonk_table.table.inputs import CameraChanged

CUP = (1, 2, 2, 4, 5, 6)


@pytest.fixture
def offered(table):
    table.start()
    table.see(offer=CUP)
    return table


def test_an_offer_is_shown_and_scores_nothing(table):
    before = table.start()
    game = table.see(offer=CUP)
    assert (game["offer"], game["throw"], game["question"]) == ({"dice": list(CUP)}, None, None)
    assert game["version"] > before["version"]
    assert table.view.status.text == "Six dice put down, not counted"


@pytest.mark.parametrize("count", [lambda table: table.act("count"), lambda table: table.press("bank")])
def test_one_tap_counts_it(offered, count):
    count(offered)
    assert (offered.points, offered.game["offer"], offered.sheet("Ada")) == (150, None, [])
    assert offered.act("undo")["turn"]["points"] == 0


def test_a_counted_offer_is_not_a_typed_throw(offered):
    assert not offered.act("count")["throw"]["typed"]
    assert offered.throw(1, 2, 3, 4)["throw"]["typed"]


def test_bank_pressed_while_the_cup_is_lifted_counts_once(table):
    table.start()
    table.table.activity(Activity.ROLLING)
    table.press("bank", "bank")
    table.see(offer=CUP)
    table.table.activity(Activity.STILL)
    assert (table.points, table.sheet("Ada")) == (150, [])


def test_bank_counts_hot_dice_but_banks_when_it_can(table):
    table.start()
    table.see_throw(1, 1, 1, 5, 5, 5)
    table.see(offer=CUP)
    table.press("bank")
    assert table.points == 1650
    table.see(offer=(2, 3, 4, 6))
    table.press("bank")
    assert (table.sheet("Ada"), table.game["offer"]) == ([1650], None)


def test_all_the_dice_put_down_in_mid_turn_bank_nothing_and_can_be_counted_after_the_bank(table):
    table.start()
    table.see_throw(1, 2, 3, 3, 4, 6)
    table.see(offer=CUP)
    with pytest.raises(RefusedError, match="Bank first"):
        table.act("count")
    table.press("bank")
    assert (table.sheet("Ada"), table.game["offer"], table.points) == ([100], {"dice": list(CUP)}, 0)
    table.press("bank")
    assert (table.current, table.points) == ("Bo", 150)


def test_a_cup_table_counts_the_next_players_dice_only_after_the_bank(tmp_path):
    table = Story(tmp_path, dice_cup=True)
    with table.store:
        table.start()
        table.see_throw(1, 2, 3, 3, 4, 6)
        table.see(offer=CUP)
        assert table.sheet("Ada") == []
        table.press("bank")
        assert (table.sheet("Ada"), table.current, table.points) == ([100], "Bo", 150)


def test_each_throw_of_one_ruling_is_a_step_of_its_own(table):
    table.start()
    table.see(Throw(CUP), SetAside((1, 5)), Throw((1, 2, 3, 4)))
    assert (table.points, table.act("undo")["turn"]["points"]) == (250, 150)


def test_only_the_button_counts_in_place_of_banking(offered):
    with pytest.raises(RefusedError, match="nothing to bank"):
        offered.bank()


def test_nothing_can_be_counted_without_dice_or_while_paused(offered):
    offered.act("pause")
    with pytest.raises(RefusedError, match="paused"):
        offered.act("count")
    offered.act("resume")
    with pytest.raises(RefusedError, match="cannot be the throw"):
        offered.act("count")


def test_an_offer_makes_only_a_count_stale(table):
    seen = table.start()["version"]
    table.see(offer=CUP)
    with pytest.raises(RefusedError, match="moved on"):
        table.act("count", version=seen)
    assert table.act("roll", dice=[1, 2, 3, 3, 4, 6], version=seen)["turn"]["points"] == 100


def test_the_next_ruling_replaces_it(offered):
    assert offered.see()["offer"] is None
    offered.see(offer=CUP)
    assert (offered.see_throw(5, 2, 3, 3, 4, 6)["offer"], offered.points) == (None, 50)


def test_a_cup_table_counts_by_itself(tmp_path):
    table = Story(tmp_path, dice_cup=True)
    with table.store:
        table.start()
        game = table.see(offer=CUP)
        assert (table.points, game["offer"], game["last_event"]["source"]) == (150, None, "camera")


def test_the_turn_timer_leaves_time_to_count_but_does_not_stop(table):
    table.start(turn_seconds=10)
    table.wait(9)
    table.see(offer=CUP)
    table.wait(4)
    assert table.sheet("Ada") == []
    table.wait(2)
    assert table.sheet("Ada") == ["Z"]


NEW_BASELINES = {
    "pause": lambda table: (table.act("pause"), table.act("resume")),
    "undo": lambda table: (table.act("away", player=1), table.act("undo")),
    "correction": lambda table: table.act("correct", throw=table.game["throw"]["id"], dice=[1, 2, 2, 3, 4, 6]),
    "calibration": lambda table: table.table.take(CameraChanged(table.now)),
}


@pytest.mark.parametrize("cause", NEW_BASELINES)
def test_a_new_baseline_ends_the_offer_and_what_was_seen_before_it(table, cause):
    table.start()
    table.see_throw(1, 2, 3, 3, 4, 6)
    table.see(offer=(1, 1, 1, 2, 3))
    baseline = table.table.baseline
    NEW_BASELINES[cause](table)
    table.referee.offer = (1, 1, 1, 2, 3)
    table.table.see(Observation(table.now, ()), baseline)
    assert (table.game["offer"], table.points) == (None, 100)


def test_an_offer_outlasts_a_hand_that_rests_on_the_tray(offered, monkeypatch):
    monkeypatch.setattr(offered.referee, "under_way", lambda activity: activity is Activity.HAND)
    offered.table.activity(Activity.HAND)
    offered.press("bank")
    offered.wait(5)
    assert offered.points == 150
