"""Whatever would end the turn waits for a throw that is under way, whoever asks for it."""

import pytest

from zonk_table.base.errors import RefusedError
from zonk_table.game.findings import Doubt, DoubtfulThrow
from zonk_table.referee.observation import Activity
from zonk_table.table.gate import LONGEST_WAIT_S
from zonk_table.table.inputs import CameraChanged
from zonk_table.view.faults import Fault

SCORES, NO_SCORE = (5, 2, 3), (2, 3, 4)


@pytest.fixture
def rolling(table):
    """Ada has 1,000, and her other three dice are rolling."""
    table.start()
    table.see_throw(1, 1, 1, 2, 3, 4)
    table.table.activity(Activity.ROLLING)
    return table


def land(table, *dice):
    table.see_throw(*dice)
    table.table.activity(Activity.STILL)


def refusal(reply):
    return reply.exception(timeout=0).code


def test_a_phones_bank_waits_and_takes_the_throw_with_it(rolling):
    reply = rolling.submit("bank", version=rolling.game["version"])
    rolling.wait(2)
    assert (reply.done(), rolling.sheet("Ada"), rolling.view.status.code) == (False, [], "waiting")
    land(rolling, *SCORES)
    assert reply.result(timeout=0).game.players[0].rounds == (1050,)


@pytest.mark.parametrize(
    "action",
    [{"kind": "bank"}, {"kind": "count"}, {"kind": "undo"}, {"kind": "foul", "player": 0, "reason": "out_of_tray"}],
    ids=lambda action: action["kind"],
)
def test_a_request_that_the_throw_has_overtaken_is_refused(rolling, action):
    reply = rolling.submit(**action)
    land(rolling, *NO_SCORE)
    assert (refusal(reply), rolling.sheet("Ada"), rolling.sheet("Bo")) == ("throw_first", ["Z"], [])
    assert rolling.player("Ada")["owes"] is None


@pytest.mark.parametrize("buttons", [["bank"], ["zonk"], ["bank", "cheat"], ["bank", "zonk"], ["cheat", "bank"]])
def test_no_run_of_presses_saves_a_turn_from_its_throw(rolling, buttons):
    rolling.press(*buttons)
    assert rolling.sheet("Ada") == []
    land(rolling, *NO_SCORE)
    assert (rolling.player("Ada")["reasons"], rolling.sheet("Bo")) == (["no_score"], [])


def test_waiting_moves_keep_their_order(rolling):
    rolling.act("pad", points=100)
    rolling.press("bank", "cheat", "seat2")
    land(rolling, *SCORES)
    assert (rolling.player("Ada")["reasons"], rolling.game["verdict"]["told_points"]) == (["cheating"], 1150)


def test_two_banks_that_wait_together_bank_once(rolling):
    first, second = rolling.submit("bank"), rolling.submit("bank")
    rolling.press("bank")
    land(rolling, *SCORES)
    assert (first.exception(), refusal(second)) == (None, "throw_first")
    assert (rolling.sheet("Ada"), rolling.sheet("Bo")) == ([1050], [])


@pytest.mark.parametrize("by_button", [True, False])
def test_with_a_die_covered_the_wait_ends_in_a_question(rolling, by_button):
    rolling.referee.pending = [DoubtfulThrow(Doubt.MISSING, (2, 3))]
    rolling.table.activity(Activity.HAND)
    reply = rolling.tap("bank") if by_button else rolling.submit("bank")
    rolling.wait(LONGEST_WAIT_S - 0.5)
    assert rolling.game["question"] is None
    rolling.wait(1)
    assert (rolling.game["question"]["kind"], rolling.sheet("Ada")) == ("missing", [])
    assert (rolling.view.refusal.code if by_button else refusal(reply)) == "question_open"


def test_dice_that_never_rest_are_no_reason_to_bank(rolling):
    reply = rolling.submit("bank")
    rolling.wait(LONGEST_WAIT_S + 0.5)
    assert (refusal(reply), rolling.sheet("Ada")) == ("dice_moving", [])


def test_a_pause_does_not_lose_the_throw(rolling):
    reply = rolling.submit("pause")
    land(rolling, *NO_SCORE)
    assert (reply.result(timeout=0).game.paused, rolling.sheet("Ada")) == (True, ["Z"])


def test_a_passing_camera_fault_loses_neither_the_throw_nor_what_waits(rolling):
    reply, baseline = rolling.submit("bank"), rolling.table.baseline
    rolling.table.fault(Fault.CAMERA, "The picture is black.")
    rolling.wait(1)
    rolling.table.fault(Fault.CAMERA, None)
    land(rolling, *NO_SCORE)
    assert (refusal(reply), rolling.sheet("Ada"), rolling.table.baseline) == ("throw_first", ["Z"], baseline)


def test_a_lasting_camera_fault_holds_moves_up_once_and_no_more(rolling):
    rolling.table.fault(Fault.CAMERA, "The camera is unplugged.")
    assert rolling.view.status is None
    reply = rolling.submit("bank")
    rolling.wait(LONGEST_WAIT_S + 0.2)
    assert reply.result(timeout=0).game.players[0].rounds == (1000,)
    rolling.table.fault(Fault.CAMERA, "The camera is busy.")
    assert rolling.act("foul", player=1, reason="absent")["players"][1]["rounds"] == ["Z"]


def test_a_new_calibration_refuses_what_waits(rolling):
    reply = rolling.submit("bank")
    rolling.table.take(CameraChanged(rolling.now))
    assert (refusal(reply), rolling.points) == ("stale", 1000)


@pytest.mark.parametrize(("dice", "sheet", "points"), [(SCORES, [], 1050), (NO_SCORE, ["Z"], 0)])
def test_undo_while_the_dice_roll_takes_back_nothing(rolling, dice, sheet, points):
    rolling.press("undo", "undo")
    assert (rolling.points, rolling.view.status.code) == (1000, "waiting")
    land(rolling, *dice)
    assert (rolling.sheet("Ada"), rolling.points, rolling.view.refusal.code) == (sheet, points, "throw_first")


@pytest.mark.parametrize("pad", [0, 100])
def test_an_undo_that_no_throw_overtook_goes_through_whatever_was_padded_meanwhile(rolling, pad):
    reply = rolling.submit("undo")
    rolling.act("pad", points=pad)
    rolling.table.activity(Activity.STILL)
    assert reply.result(timeout=0).game.turn.points == 0


def test_a_correction_does_not_lose_the_throw(rolling):
    reply = rolling.submit("correct", throw=rolling.game["throw"]["id"], dice=[1, 1, 1, 2, 3, 6])
    land(rolling, *NO_SCORE)
    assert (refusal(reply), rolling.sheet("Ada")) == ("not_last_throw", ["Z"])


def test_undo_takes_back_a_press_that_waits(rolling):
    rolling.press("bank", "undo")
    land(rolling, *SCORES)
    assert (rolling.sheet("Ada"), rolling.points) == ([], 1050)


def test_a_bank_that_still_waits_when_the_next_player_throws(rolling):
    rolling.press("bank")
    rolling.see_doubt(Doubt.TOO_MANY, (5, 2, 3, 3, 4, 6))
    rolling.table.activity(Activity.STILL)
    assert (rolling.sheet("Ada"), rolling.current, rolling.points) == ([1000], "Bo", 50)


@pytest.mark.parametrize("by_button", [True, False])
@pytest.mark.parametrize(("dice", "sheet"), [((5, 2, 3, 3, 4, 6), []), ((2, 2, 3, 3, 4, 6), ["Z"])])
def test_a_bank_while_the_next_players_dice_roll_banks_once_and_is_not_refused(rolling, by_button, dice, sheet):
    reply = rolling.tap("bank") if by_button else rolling.submit("bank")
    land(rolling, *dice)
    assert (rolling.sheet("Ada"), rolling.sheet("Bo"), rolling.view.refusal) == ([1000], sheet, None)
    assert by_button or reply.exception(timeout=0) is None


def test_bank_pressed_just_after_the_table_has_banked_leaves_the_next_players_throw(rolling):
    land(rolling, 5, 2, 3, 3, 4, 6)
    assert rolling.view.cue.sound == "bank"
    rolling.wait(1.5)
    rolling.tap("bank")
    assert (rolling.sheet("Bo"), rolling.view.refusal, rolling.view.status.text) == ([], None, "Already banked")
    rolling.wait(0.5)
    rolling.tap("bank")
    assert rolling.sheet("Bo") == [50]


@pytest.mark.parametrize("first", [lambda table: table.wait(3), lambda table: table.see_held(5)])
def test_the_next_player_banks_with_one_press_after_a_moment_or_a_hold(rolling, first):
    land(rolling, 5, 2, 3, 3, 4, 6)
    first(rolling)
    rolling.tap("bank")
    assert rolling.sheet("Bo") == [50]


@pytest.mark.parametrize(
    "challenge", [lambda table: table.submit("challenge", player=1), lambda table: table.tap("cheat")]
)
def test_a_bank_by_passing_is_challenged_before_the_throw_that_would_end_the_chance(rolling, challenge):
    rolling.act("pad", points=100)
    land(rolling, 5, 2, 3, 3, 4, 6)
    rolling.table.activity(Activity.ROLLING)
    challenge(rolling)
    land(rolling, 1, 2, 3, 3, 4)
    assert (rolling.player("Ada")["reasons"], rolling.points) == (["cheating"], 150)


def test_what_cannot_end_the_turn_does_not_wait(rolling):
    rolling.act("foul", player=1, reason="out_of_turn")
    rolling.act("pad", points=50)
    with pytest.raises(RefusedError, match="moved on"):
        rolling.act("bank", version=1)


def test_a_banked_turn_is_challenged_before_the_next_throw_lands(table):
    table.start()
    table.bank(1, 2, 3, 3, 4, 6)
    table.table.activity(Activity.ROLLING)
    assert table.act("challenge", player=1)["verdict"]["player"] == 0


def test_cheat_pressed_just_before_the_next_throw_is_for_the_banked_turn(table):
    table.start()
    table.bank(1, 2, 3, 3, 4, 6)
    table.tap("cheat")
    table.see_throw(5, 2, 3, 3, 4, 6)
    table.wait(3)
    assert (table.game["challengeable"], table.points, table.view.refusal) == (1, 50, None)


def test_a_call_of_absent_falls_when_the_player_was_throwing(table):
    table.start()
    table.table.activity(Activity.ROLLING)
    reply = table.submit("foul", player=0, reason="absent")
    land(table, 1, 2, 3, 3, 4, 6)
    assert (refusal(reply), table.points) == ("throw_first", 100)


def test_the_turn_timer_waits_for_the_last_die(table):
    table.start(turn_seconds=10)
    table.wait(9.5)
    table.table.activity(Activity.ROLLING)
    table.wait(3 * LONGEST_WAIT_S)
    land(table, 1, 2, 3, 3, 4, 6)
    table.wait(1)
    assert (table.current, table.points, table.sheet("Ada")) == ("Ada", 100, [])


def test_the_turn_timer_asks_about_a_throw_that_is_never_whole(table):
    table.start(turn_seconds=10)
    table.referee.pending = [DoubtfulThrow(Doubt.MISSING, (1, 2, 3, 3, 4))]
    table.wait(11 + LONGEST_WAIT_S)
    assert (table.game["question"]["kind"], table.sheet("Ada")) == ("missing", [])
