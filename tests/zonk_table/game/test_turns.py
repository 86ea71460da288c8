import pytest

from zonk_table.base.errors import RefusedError


def test_a_turn_of_two_throws(table):
    table.start()
    assert table.throw(5, 1, 2, 3, 3, 6)["throw"]["scoring"] == [True, False, False, False, True, False]
    assert (table.points, table.due) == (150, 4)
    table.bank(2, 2, 2, 4)
    assert (table.sheet("Ada"), table.current, table.points, table.due) == ([350], "Bo", 0, 6)


def test_a_zonk_loses_the_turn_but_not_the_bank(table):
    table.start()
    table.bank(1, 2, 3, 3, 4, 6)
    table.zonk()
    table.throw(1, 1, 1, 3, 4, 6)
    game = table.zonk()
    assert (table.sheet("Ada"), table.player("Ada")["score"]) == ([100, "Z"], 100)
    assert table.player("Ada")["reasons"] == [None, "no_score"]
    assert game["last_event"]["type"] == "zonk"


def test_hot_dice_must_be_thrown_even_at_the_target(table):
    table.start()
    table.write(8500)
    table.zonk()
    assert table.throw(1, 1, 1, 5, 5, 5)["turn"]["can_bank"] is False
    with pytest.raises(RefusedError, match="Hot dice"):
        table.bank()
    assert (table.points, table.due) == (1500, 6)


def test_tied_players_roll_again_for_the_start(table):
    table.start("Ada", "Bo", "Cy", first=None)
    rollers = []
    for die in (6, 2, 6, 3, 3, 1, 4):
        assert (table.game["phase"], table.due) == ("roll_off", 1)
        rollers.append(table.current)
        table.throw(die)
    assert rollers == ["Ada", "Bo", "Cy", "Ada", "Cy", "Ada", "Cy"]
    assert (table.game["phase"], table.current) == ("playing", "Cy")


def test_exactly_ten_thousand_wins_and_can_be_undone(table):
    table.start()
    table.write(9900)
    table.zonk()
    game = table.bank(1, 2, 3, 3, 4, 6)
    assert (game["phase"], game["winner"]) == ("over", 0)
    game = table.act("undo")
    assert (game["phase"], game["winner"], table.points) == ("playing", None, 100)


def test_passing_ten_thousand_moves_the_target_for_everyone(table):
    table.start()
    table.write(9950)
    table.write(9900)
    assert table.throw(1, 2, 3, 3, 4, 6)["odds"]["passes_target"]
    assert table.bank()["target"] == 13_000
    assert table.bank(1, 2, 3, 3, 4, 6)["winner"] is None
    table.write(3000)
    assert table.game["winner"] == 0


def test_one_bank_can_pass_both_targets(table):
    table.start()
    table.write(13_050)
    assert (table.game["winner"], table.game["target"]) == (0, 13_000)


def test_a_won_game_closes_by_itself(table):
    table.start()
    table.write(10_000)
    table.wait(29)
    assert not table.game["closed"]
    table.wait(2)
    assert table.game["closed"]
    with pytest.raises(RefusedError):
        table.act("undo")


def test_a_last_round_gives_everyone_else_one_turn(table):
    table.start("Ada", "Bo", "Cy", end="last_round", target=1000)
    table.zonk()
    assert table.bank(1, 1, 1, 2, 3, 4)["last_round"]
    table.bank(1, 1, 1, 1, 3, 4)
    assert table.game["winner"] is None
    assert table.bank(1, 1, 1, 1, 3, 4)["winner"] == 2  # of two equals, the one who got there first


def test_getting_on_the_board_and_the_least_bank(table):
    table.start(on_board=500, least_bank=200)
    assert not table.throw(4, 4, 4, 2, 3, 6)["turn"]["can_bank"]
    with pytest.raises(RefusedError, match="500"):
        table.bank()
    table.bank(1, 2, 3)
    table.zonk()
    assert not table.throw(1, 2, 3, 3, 4, 6)["turn"]["can_bank"]
    assert table.throw(1, 2, 3, 3, 4)["turn"]["can_bank"]


def test_every_third_zonk_in_a_row_costs(table):
    table.start(three_zonks=500)
    for _ in range(12):
        table.zonk()
    assert (table.player("Ada")["penalties"], table.player("Ada")["score"]) == ([0, 0, 500, 0, 0, 500], -1000)


def test_choosing_what_to_keep(table):
    table.start(keeping="choose")
    table.throw(1, 5, 5, 2, 3, 4)
    with pytest.raises(RefusedError, match="three dice"):
        table.throw(1, 2, 3, 4, 6)
    table.hold(5)
    assert (table.points, table.due) == (50, 5)
    table.throw(1, 5, 2, 3, 3)
    table.hold(5)
    table.bank()
    assert table.sheet("Ada") == [200]


def test_the_camera_learns_the_choice_from_the_number_thrown(table):
    table.start(keeping="choose")
    table.see_throw(1, 5, 5, 2, 3, 4)
    table.see_throw(2, 2, 2, 3, 4)
    assert table.referee.expected.counts == (3, 4, 5)
    assert (table.points, table.due) == (300, 2)


def test_a_foul_out_of_turn_takes_the_offenders_next_turn_once(table):
    table.start("Ada", "Bo", "Cy")
    table.act("foul", player=1, reason="out_of_turn")
    table.act("foul", player=1, reason="out_of_tray")
    assert table.sheet("Bo") == []
    table.zonk()
    assert (table.sheet("Bo"), table.player("Bo")["reasons"], table.current) == (["Z"], ["out_of_turn"], "Cy")
    table.zonk()
    table.zonk()
    assert table.current == "Bo"


def test_two_calls_of_one_foul_give_one_zonk(table):
    turn = table.start()["turn"]["number"]
    table.act("foul", player=0, reason="absent", turn=turn)
    with pytest.raises(RefusedError, match="Ada has already had that Z"):
        table.act("foul", player=0, reason="absent", turn=turn)
    table.zonk()
    assert (table.sheet("Ada"), table.current) == (["Z"], "Ada")


def test_a_foul_called_in_a_turn_that_has_since_been_banked_is_stale(table):
    turn = table.start()["turn"]["number"]
    table.bank(1, 2, 3, 3, 4, 6)
    with pytest.raises(RefusedError, match="moved on"):
        table.act("foul", player=0, reason="out_of_tray", turn=turn)


def test_the_turn_timer_zonks_and_pauses_a_deserted_table(table):
    table.start("Ada", "Bo", "Cy", turn_seconds=10)
    table.throw(1, 2, 3, 3, 4, 6)
    table.wait(20)
    table.bank()
    table.wait(100)
    assert [table.sheet(name) for name in ("Ada", "Bo", "Cy")] == [[100, "Z"], ["Z"], ["Z"]]
    assert table.game["paused"]


def test_a_stale_version_is_refused(table):
    table.start()
    version = table.throw(1, 2, 3, 3, 4, 6)["version"]
    table.act("undo", version=version)
    with pytest.raises(RefusedError, match="moved on"):
        table.act("undo", version=version)


def test_odds_are_public_and_can_be_turned_off(table):
    table.start()
    assert table.throw(1, 2, 3, 3, 4, 6)["odds"]["advice"] == "throw"
    odds = table.throw(4, 4, 4, 2, 3)["odds"]
    assert (odds["advice"], odds["zonk"], odds["to_target"]) == ("bank", 16 / 36, 9500)
    table.start(target=1000)
    assert table.throw(1, 2, 3, 3, 4, 6)["odds"]["advice"] is None
    assert table.start(odds=False)["odds"] is None
