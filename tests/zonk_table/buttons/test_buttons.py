import pytest

from tests.zonk_table.story import NOTHING, Story
from zonk_table.buttons.gestures import STUCK_S
from zonk_table.buttons.names import Button
from zonk_table.game.findings import Doubt
from zonk_table.game.rules import PRESETS
from zonk_table.table.listener import Listener


def test_seats_join_and_bank_starts(table):
    table.press("seat5", "seat2", "seat3", "seat3")
    assert table.view.lobby == (1, 4)
    table.press("bank")
    assert [(p["name"], p["seat"]) for p in table.game["players"]] == [("Seat 2", 1), ("Seat 5", 4)]
    assert (table.game["phase"], table.view.lobby) == ("roll_off", ())


def test_bank_and_zonk_alone_start_a_game(tmp_path):
    table = Story(tmp_path, seat_buttons=False)
    with table.store:
        table.press("zonk", "zonk", "bank")
        for die in (1, 6, 2):
            table.see_throw(die)
        table.wait(1)
        table.tap("zonk")
        assert [player["rounds"] for player in table.game["players"]] == [[], ["Z"], []]


def test_no_new_game_starts_before_a_win_is_closed(table):
    table.start(dice=5)
    table.write(10_000)
    table.press("bank")
    assert table.game["id"] == 1
    table.wait(30)
    table.press("bank")
    assert (table.game["id"], table.current, table.game["rules"]["dice"]) == (2, "Ada", 5)


def test_a_bouncing_or_double_press_acts_once(table):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    table.throw(1, 2, 3, 3, 4)
    for gap in (0, 0, 0.1):
        table.wait(gap)
        table.tap("undo")
    assert table.points == 100


@pytest.mark.parametrize("seconds", [0, 9, 600])
def test_zonk_after_the_table_called_it_spares_the_next_player_however_late(table, seconds):
    table.start()
    table.see_throw(*NOTHING)
    table.restart()
    table.now += seconds
    table.press("zonk")
    assert (table.sheet("Ada"), table.sheet("Bo")) == (["Z"], [])


def test_zonk_with_a_seat_calls_absence_after_a_z_and_zonk_alone_after_a_bank(table):
    table.start()
    table.see_throw(*NOTHING)
    table.wait(16)
    table.press("zonk", "seat2")
    table.bank(1, 2, 3, 3, 4, 6)
    table.press("zonk")
    assert table.player("Bo")["reasons"] == ["absent", "absent"]


def test_a_rematch_takes_the_rules_that_were_chosen_for_the_buttons(tmp_path):
    table = Story(tmp_path, chosen_rules=lambda: PRESETS["farkle"])
    with table.store:
        table.start(dice=5)
        table.tap("bank", 5.5)
        table.press("zonk", "bank")
        assert (table.current, table.view.game.rules) == ("Ada", PRESETS["farkle"])


@pytest.mark.parametrize("buttons", [["seat3"], ["zonk"] * 6])
def test_one_player_can_practise_and_have_a_rematch(table, buttons):
    table.press(*buttons, "bank")
    table.tap("bank", 5.5)
    table.press("zonk", "bank")
    assert (table.game["id"], len(table.game["players"]), table.game["phase"]) == (2, 1, "playing")


def test_zonk_and_the_seat_that_the_table_just_zonked_is_the_same_call(table):
    table.start()
    table.see_throw(*NOTHING)
    table.press("zonk", "seat1")
    assert (table.sheet("Ada"), table.player("Ada")["owes"]) == (["Z"], None)


def test_zonk_waits_a_moment_for_a_seat(table):
    table.start()
    table.see_throw(1, 2, 3, 3, 4, 6)
    table.tap("zonk")
    table.wait(1)
    assert (table.view.naming, table.sheet("Ada")) == ("zonk", [])
    table.wait(1.1)
    assert (table.view.naming, table.player("Ada")["reasons"]) == (None, ["out_of_tray"])


def test_zonk_and_a_seat_takes_back_that_players_stray_throw(table):
    table.start()
    table.see_throw(1, 2, 3, 3, 4, 6)
    table.see_throw(2, 2, 3, 3, 4)
    table.press("zonk", "seat2")
    assert (table.current, table.points, table.player("Bo")["owes"]) == ("Ada", 100, "out_of_turn")


def test_zonk_and_the_seat_of_one_who_snatched_the_dice_takes_back_the_bank_too(table):
    table.start()
    table.see_throw(1, 2, 3, 3, 4, 6)
    table.see_throw(5, 2, 3, 3, 4, 6)
    table.press("zonk", "seat2")
    assert (table.current, table.points, table.sheet("Ada"), table.player("Bo")["owes"]) == (
        "Ada",
        100,
        [],
        "out_of_turn",
    )


def test_bank_from_one_who_has_played_on_answers_no_question_until_it_is_pressed_again(table):
    table.start()
    table.see_doubt(Doubt.MISSING, (1, 2, 3, 3, 4))
    table.see_throw(5, 2, 3, 3, 4, 6)
    table.press("bank")
    assert (table.view.refusal.code, table.game["question"]["queued"]) == ("throws_wait", 1)
    table.press("bank")
    assert table.game["question"] is None


def test_cheat_and_a_seat_names_the_challenger(table):
    table.start()
    table.see_throw(1, 2, 3, 3, 4, 6)
    table.press("cheat", "seat2")
    assert (table.game["verdict"]["challenger"], table.player("Bo")["challenges"]) == (1, 1)


def test_brisk_taps_count_players_but_take_a_seat_once(table):
    for _ in range(4):
        table.tap("zonk")
        table.wait(0.1)
    assert len(table.view.lobby) == 5
    table.tap("seat6")
    table.tap("seat6")
    assert len(table.view.lobby) == 6


def test_a_pulse_too_short_for_a_finger_is_no_press(table):
    before = table.start()
    table.table.edge(Button.ZONK, True, table.now)
    table.table.edge(Button.ZONK, False, table.now + 0.03)
    table.wait(3)
    assert (table.game, table.view.naming) == (before, None)


def test_leaning_on_bank_ends_no_game(table):
    table.start()
    before = table.throw(1, 2, 3, 3, 4, 6)
    table.tap("bank", 8)
    table.tap("bank", 5.5)
    assert (table.game, table.view.ending) == (before, True)
    table.wait(6)
    table.press("zonk")
    assert (table.game["closed"], table.sheet("Ada")) == (False, ["Z"])


class Commands(Listener):
    def __init__(self):
        self.given = []

    def pairing_approved(self):
        self.given.append("pair")

    def shutdown_asked(self):
        self.given.append("off")


def test_holding_bank_and_zonk_pairs_and_does_nothing_else(tmp_path):
    table = Story(tmp_path, listeners=[commands := Commands()])
    with table.store:
        table.start()
        before = table.throw(1, 2, 3, 3, 4, 6)
        table.table.edge(Button.BANK, True, table.now)
        table.tap("zonk", 8)
        table.table.edge(Button.BANK, False, table.now)
        table.wait(3)
        assert (commands.given, table.game) == (["pair"], before)


def test_switching_off_must_be_confirmed_only_during_a_game(tmp_path):
    table = Story(tmp_path, listeners=[commands := Commands()])
    with table.store:
        table.tap("zonk", 6)
        assert commands.given == ["off"]
        table.start()
        table.throw(1, 2, 3, 3, 4, 6)
        table.tap("zonk", 6)
        assert (table.view.to_json()["switching_off"], table.view.cue.sound) == (True, "prompt")
        table.wait(6)
        table.tap("bank")
        assert (commands.given, table.sheet("Ada")) == (["off"], [100])
        table.tap("zonk", 6)
        table.tap("bank")
        assert (commands.given, table.sheet("Bo")) == (["off", "off"], [])


@pytest.mark.parametrize(("stuck", "other", "sheet"), [("bank", "zonk", ["Z"]), ("zonk", "bank", [100])])
def test_a_stuck_button_is_named_until_it_comes_free_and_the_others_work(tmp_path, stuck, other, sheet):
    table = Story(tmp_path, listeners=[commands := Commands()])
    with table.store:
        table.start()
        table.throw(1, 2, 3, 3, 4, 6)
        table.table.edge(Button(stuck), True, table.now)
        table.wait(STUCK_S + 0.1)
        assert f"The {stuck.upper()} button is stuck" in table.game["faults"][0]["text"]
        table.tap(other, 1.5)
        table.wait(3)
        before = table.game["players"]
        assert (table.sheet("Ada"), table.game["closed"], commands.given) == (sheet, False, [])
        table.table.edge(Button(stuck), False, table.now)
        table.wait(3)
        assert (table.game["faults"], table.view.stuck, table.game["players"]) == ([], (), before)


@pytest.mark.parametrize(("stuck", "playing"), [("undo", True), ("seat2", True), ("seat5", True), ("zonk", False)])
def test_a_button_that_sticks_does_not_do_what_its_hold_would(tmp_path, stuck, playing):
    table = Story(tmp_path, listeners=[commands := Commands()])
    with table.store:
        if playing:
            table.start()
        before = table.view.game
        table.table.edge(Button(stuck), True, table.now)
        table.wait(5.5)
        assert (table.view.status.text, table.view.cue.sound) == ("Let go of the button", "prompt")
        table.wait(STUCK_S)
        assert (table.view.stuck, table.view.status) == ((stuck,), None)
        table.table.edge(Button(stuck), False, table.now)
        table.wait(3)
        assert (table.view.game, commands.given) == (before, [])


def test_long_holds_pause_mark_away_join_and_end(table):
    table.start()
    table.tap("undo", 2.5)
    assert table.game["paused"]
    table.press("bank")
    table.tap("seat2", 2.5)
    table.tap("seat4", 2.5)
    assert (table.game["paused"], table.player("Bo")["away"], table.player("Seat 4")["seat"]) == (False, True, 3)
    table.tap("bank", 5.5)
    table.tap("zonk")
    assert (table.game["id"], table.game["closed"], table.game["winner"]) == (1, True, None)


def test_each_moment_has_its_own_sound(table):
    heard = []
    for move in (
        table.start,
        lambda: table.throw(1, 1, 1, 2, 3, 4),
        lambda: table.throw(5, 5, 5),
        lambda: table.press("bank"),
        table.zonk,
        lambda: table.see_doubt(Doubt.MISSING, (1, 1, 2, 3, 4)),
        lambda: table.bank(1, 2, 3, 3, 4, 6),
        lambda: table.write(10_000),
    ):
        move()
        heard.append(table.view.cue.sound)
    assert heard == ["turn", "throw", "hot_dice", "refused", "zonk", "question", "bank", "win"]


@pytest.mark.parametrize("button", ["bank", "zonk", "undo", "cheat", "seat1"])
@pytest.mark.parametrize(
    ("reach", "bank", "zonk"),
    [
        (lambda table: None, "bank", "zonk"),
        (lambda table: table.see_doubt(Doubt.MISSING, (1, 2, 3, 4)), "answer", "zonk"),
        (lambda table: table.act("pause"), "resume", None),
        (lambda table: table.press("bank"), None, None),
    ],
    ids=["playing", "a question", "paused", "won"],
)
def test_what_each_button_does_in_each_state_of_a_game(table, reach, bank, zonk, button):
    table.start(target=100)
    table.throw(1, 2, 3, 3, 4, 6)
    reach(table)
    table.wait(2)
    before = table.game["last_event"]
    table.press(button)
    made = None if (event := table.game["last_event"]) == before else event["type"]
    assert made == {"bank": bank, "zonk": zonk, "undo": "undo", "cheat": "verdict", "seat1": None}[button]
