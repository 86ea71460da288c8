import pytest

from zonk_table.base.errors import RefusedError
from zonk_table.game.findings import Doubt


def types(notices):
    return [notice["type"] for notice in notices]


def test_a_bank_that_brings_an_owed_zonk_is_announced_and_undone_as_both(table):
    table.start("Ada", "Bo", "Cy")
    table.act("foul", player=1, reason="out_of_turn")
    both = [{"type": "bank", "player": 0, "points": 100}, {"type": "zonk", "player": 1, "reason": "out_of_turn"}]
    assert table.bank(1, 2, 3, 3, 4, 6)["announcements"] == both
    assert table.act("undo")["last_event"]["undid"] == both
    table.restart()
    assert table.game["last_event"]["undid"] == both
    assert types(table.act("undo")["last_event"]["undid"]) == ["throw"]


def test_the_move_to_the_second_target_is_announced_once(table):
    table.start()
    table.write(9950)
    table.zonk()
    game = table.bank(1, 2, 3, 3, 4, 6)
    assert (game["last_event"]["type"], game["announcements"][-1]) == ("bank", {"type": "target", "target": 13_000})
    table.write(13_000)
    assert types(table.game["announcements"]) == ["amend"]


def test_a_tie_for_who_starts_is_announced(table):
    assert types(table.start("Ada", "Bo", "Cy", first=None)["announcements"]) == ["start"]
    table.throw(6)
    table.throw(2)
    assert table.throw(6)["announcements"][-1] == {"type": "tie", "players": [0, 2]}


@pytest.mark.parametrize(
    ("preset", "thrown", "held", "banks"),
    [
        ("farkle", (1, 1, 1, 2, 3, 4), (1,), 1000),
        ("farkle", (1, 5, 5, 2, 3, 4), (1,), None),
        ("farkle", (1, 2, 3, 4, 5, 6), (5,), 1500),
        ("zilch", (1, 1, 1, 5, 5, 5), (5,), 1100),
    ],
)
def test_the_bank_label_is_what_a_bank_writes(table, preset, thrown, held, banks):
    table.start(preset=preset)
    table.throw(*thrown)
    turn = table.hold(*held)["turn"]
    assert (turn["can_bank"], turn["bank_points"]) == (banks is not None, banks)
    if banks:
        assert table.bank()["players"][0]["rounds"] == [banks]
    else:
        with pytest.raises(RefusedError, match="500 points"):
            table.bank()


def test_the_bank_label_counts_dice_that_wait_for_another(table):
    table.start()
    table.see_doubt(Doubt.MISSING, (1, 1, 2, 3, 4))
    assert table.answer("in_hand")["turn"]["bank_points"] == 200


def test_the_choices_stay_listed_after_a_hold_unless_they_could_show_a_cheat(table):
    for cheating, keeps, thrown in (("referee", [[1, 5], [1], [5]], [1, 2, 3, 4, 4, 5]), ("witness", [], None)):
        table.start(keeping="choose", cheating=cheating)
        assert table.throw(1, 5, 2, 3, 4, 4)["turn"]["keeps"][0] == {"dice": [1, 5], "points": 150, "dice_to_roll": 4}
        game = table.hold(1)
        assert ([keep["dice"] for keep in game["turn"]["keeps"]], game["throw"]["thrown"]) == (keeps, thrown)


def test_everyone_sees_the_challenges_left(table):
    table.start()
    for challenger in (1, None):
        table.throw(*(1, 2, 3, 3, 4, 6)[: table.due])
        game = table.act("challenge", player=challenger)
    assert ([player["challenges"] for player in game["players"]], game["table_challenges"]) == ([2, 1], 1)


def test_a_closed_game_lists_its_throws_and_a_cheat_in_a_turn_that_zonked(table):
    table.start()
    table.throw(5, 2, 3, 4, 6, 6)
    table.hold(1, 5)
    table.throw(2, 3, 4, 6)
    table.write(10_000)
    assert (table.game["turns"], table.game["reveal"]) == (None, None)
    game = table.act("close")
    assert game["turns"][0] == {
        "player": 0,
        "round": 0,
        "points": "Z",
        "reason": "no_score",
        "throws": [
            {"dice": [2, 3, 4, 5, 6, 6], "held": [1, 5], "points": 150, "out": False},
            {"dice": [2, 3, 4, 6], "held": [], "points": 0, "out": False},
        ],
    }
    assert game["reveal"] == [
        {
            "player": 0,
            "round": 0,
            "caught": False,
            "zonked": True,
            "true_points": 50,
            "told_points": 150,
            "turned": True,
        }
    ]
