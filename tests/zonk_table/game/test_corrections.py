import pytest

from zonk_table.base.errors import RefusedError
from zonk_table.game.findings import Doubt


def correct(table, *dice):
    return table.act("correct", throw=table.game["throw"]["id"], dice=list(dice))


def take_back(table, player):
    return table.act("foul", player=player, reason="out_of_turn", throw=table.game["throw"]["id"])


def sheets(table):
    return [player["rounds"] for player in table.game["players"]]


def guilty(table):
    return table.act("challenge", player=1)["verdict"]["guilty"]


def test_correcting_a_die_takes_back_its_zonk(table):
    table.start()
    throw = table.zonk()["throw"]["id"]
    game = correct(table, 2, 2, 2, 3, 4, 6)
    assert (table.sheet("Ada"), table.current, table.points) == ([], "Ada", 200)
    assert (game["last_event"]["type"], game["throw"]["id"]) == ("correct", throw)
    table.act("undo")
    assert table.sheet("Ada") == ["Z"]


def test_correcting_a_banked_throw_banks_again(table):
    table.start()
    table.bank(1, 2, 3, 3, 4, 6)
    correct(table, 1, 5, 3, 3, 4, 6)
    assert (table.sheet("Ada"), table.current) == ([150], "Bo")


def test_correcting_a_banked_throw_keeps_every_later_zonk(table):
    table.start("Ada", "Bo", "Cy")
    table.act("foul", player=2, reason="out_of_turn")
    table.bank(1, 2, 3, 3, 4, 6)
    for player in (1, 0, 1):
        table.act("foul", player=player, reason="absent")
    table.act("amend", player=1, round=0, points=300)
    before = table.game["players"][2]["reasons"]
    for die, points in ((5, 150), (1, 200)):
        correct(table, 1, die, 3, 3, 4, 6)
        assert (sheets(table), table.current) == ([[points, "Z"], [300, "Z"], ["Z"]], "Cy")
    assert table.player("Cy")["reasons"] == before == ["out_of_turn"]


def test_a_later_zonk_is_owed_when_the_corrected_turn_goes_on(table):
    table.start("Ada", "Bo", "Cy")
    table.zonk()
    table.act("foul", player=1, reason="absent")
    correct(table, 2, 2, 2, 3, 4, 6)
    assert (sheets(table), table.player("Bo")["owes"]) == ([[], [], []], "absent")
    table.bank()
    assert (sheets(table), table.current) == ([[200], ["Z"], []], "Cy")


def test_a_correction_does_not_lift_a_called_foul(table):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    table.act("foul", player=0, reason="out_of_tray")
    correct(table, 1, 5, 3, 3, 4, 6)
    assert (table.player("Ada")["reasons"], table.current) == (["out_of_tray"], "Bo")


@pytest.mark.parametrize("banked", [False, True])
def test_neither_a_correction_nor_a_take_back_lifts_a_guilty_verdict(table, banked):
    table.start()
    table.throw(5, 2, 3, 3, 4, 6)
    table.hold(1)
    if banked:
        table.bank()
    assert guilty(table) and table.game["stray"] is None
    with pytest.raises(RefusedError, match="found guilty"):
        correct(table, 1, 2, 3, 3, 4, 6)
    with pytest.raises(RefusedError, match="cannot be taken back"):
        take_back(table, 1)
    assert table.player("Ada")["reasons"] == ["cheating"]


@pytest.mark.parametrize("banked", [False, True])
@pytest.mark.parametrize("dice", [(1, 5), (6, 6, 4, 3, 2, 5)], ids=["as held", "as thrown"])
def test_a_correction_that_changes_nothing_clears_no_cheat(table, dice, banked):
    table.start()
    table.throw(5, 2, 3, 4, 6, 6)
    before = table.hold(1, 5)
    if banked:
        before = table.bank()
    assert correct(table, *dice) == before
    assert guilty(table)


def test_saving_a_padded_entry_unchanged_clears_no_cheat(table):
    table.start()
    table.throw(5, 2, 3, 4, 6, 6)
    table.act("pad", points=100)
    before = table.bank()
    assert table.act("amend", player=0, round=0, points=150) == before
    assert guilty(table)


def test_a_die_of_an_out_of_tray_throw_is_corrected_and_the_zonk_stays(table):
    table.start()
    table.see_throw(1, 1, 1, 2, 3, out=True)
    assert correct(table, 1, 1, 1, 2, 4)["throw"]["dice"] == [1, 1, 1, 2, 4]
    assert (table.player("Ada")["reasons"], table.current) == (["out_of_tray"], "Bo")


def test_a_die_of_a_short_throw_is_corrected_while_it_waits(table):
    table.start()
    question = table.see_doubt(Doubt.MISSING, (1, 1, 2, 3, 4))
    game = table.act("correct", throw=question["id"], dice=[1, 1, 1, 3, 4])
    assert (game["question"]["dice"], game["last_event"]["type"]) == ([1, 1, 1, 3, 4], "correct")
    waiting = table.answer("in_hand")["turn"]["waiting_id"]
    table.act("correct", throw=waiting, dice=[1, 1, 1, 3, 5])
    table.see_throw(2)
    assert (table.points, table.due) == (1050, 2)


def test_a_doubtful_throw_counts_once_all_its_dice_are_given(table):
    table.start()
    question = table.see_doubt(Doubt.UNREADABLE, (2, 2, 3, 4, 6), (3,))
    with pytest.raises(RefusedError, match="six dice, not 2"):
        table.act("correct", throw=question["id"], dice=[1, 1])
    game = table.act("correct", throw=question["id"], dice=[2, 2, 3, 4, 6, 5])
    assert (game["question"], table.points) == (None, 50)


def test_a_short_throw_that_was_counted_is_corrected_with_as_many_dice(table):
    table.start()
    table.see_doubt(Doubt.MISSING, (1, 1, 2, 3, 4))
    table.answer("count")
    correct(table, 1, 1, 1, 3, 4)
    assert (table.points, table.due) == (1000, 3)


def test_a_stray_throw_is_taken_back_with_its_zonk(table):
    table.start()
    table.throw(1, 1, 1, 2, 3, 4)
    game = table.zonk()
    assert game["stray"] == {"throw": game["throw"]["id"], "player": 0, "passed": False}
    table.act("join", name="Cy")
    take_back(table, 1)
    assert (table.sheet("Ada"), table.current, table.points, table.due) == ([], "Ada", 1000, 3)
    assert table.game["stray"] is None
    table.bank()
    assert (table.sheet("Bo"), table.current) == (["Z"], "Cy")


def test_a_banked_throw_is_not_stray(table):
    assert table.start()["stray"] is None
    before = table.bank(1, 2, 3, 3, 4, 6)
    with pytest.raises(RefusedError, match="cannot be taken back"):
        take_back(table, 1)
    assert (before["stray"], table.game) == (None, before)


def test_taking_back_a_turns_first_throw_leaves_the_bank_before_it(table):
    table.start("Ada", "Bo", "Cy")
    table.bank(1, 2, 3, 3, 4, 6)
    table.zonk()
    take_back(table, 2)
    assert (sheets(table), table.current, table.player("Cy")["owes"]) == ([[100], [], []], "Bo", "out_of_turn")


def test_any_entry_can_be_amended_and_later_turns_are_left_alone(table):
    table.start("Ada", "Bo", "Cy")
    for _ in range(6):
        table.bank(1, 2, 3, 3, 4, 6)
    table.act("leave", player=2)
    table.throw(5, 2, 3, 3, 4, 6)
    assert table.act("amend", player=1, round=0, points=350)["last_event"]["round"] == 0
    table.act("amend", player=2, round=0, points="Z")
    assert (sheets(table), table.current, table.points) == ([[100, 100], [350, 100], ["Z", 100]], "Ada", 50)
    assert table.player("Bo")["corrected"] == [0]
    for missing in (-1, 2):
        with pytest.raises(RefusedError, match="no such entry"):
            table.act("amend", player=0, round=missing, points=50)


def test_amending_an_early_entry_gives_or_takes_a_win(table):
    table.start()
    for _ in range(4):
        table.bank(1, 2, 3, 3, 4, 6)
    assert table.act("amend", player=0, round=0, points=9900)["winner"] == 0
    game = table.act("amend", player=0, round=0, points=9950)
    assert (game["winner"], game["target"], table.current) == (None, 13_000, "Ada")


def test_amending_an_early_entry_moves_the_penalty_for_three_zonks(table):
    table.start(three_zonks=500)
    for _ in range(8):
        table.zonk()
    table.act("amend", player=0, round=0, points=100)
    assert (table.player("Ada")["penalties"], table.player("Ada")["corrected"]) == ([0, 0, 0, 500], [0])


@pytest.mark.parametrize(("dice", "points", "due"), [([5, 5, 1, 2, 3, 6], 50, 5), ([1, 1, 2, 2, 3, 4], 200, 4)])
def test_a_correction_keeps_the_chosen_dice_if_they_are_still_there(table, dice, points, due):
    table.start(preset="farkle")
    throw = table.throw(5, 5, 1, 2, 3, 4)["throw"]
    table.hold(5)
    table.act("correct", throw=throw["id"], dice=dice)
    assert (table.points, table.due) == (points, due)
