import pytest

from zonk_table.base.errors import MalformedError, RefusedError


def test_leaving_and_joining(table):
    table.start("Ada", "Bo", "Cy")
    table.throw(1, 2, 3, 3, 4, 6)
    table.act("leave", player=0)
    assert (table.current, table.points) == ("Bo", 0)
    table.act("join", name="Di")
    table.zonk()
    table.zonk()
    assert (table.current, table.player("Di")["score"], table.player("Di")["seat"]) == ("Di", 0, 3)
    table.act("leave", player=1)
    assert table.act("leave", player=3)["winner"] == 2


@pytest.mark.parametrize("first", [0, 1])
def test_a_late_joiners_scores_stand_in_the_rounds_they_were_played(table, first):
    table.start(first=first)
    for _ in range(4):
        table.zonk()
    table.act("join", name="Cy")
    for _ in range(4):
        table.bank(1, 2, 3, 3, 4, 6)
    assert (table.sheet("Cy"), table.player("Cy")["round_numbers"]) == ([100], [2])
    assert table.game["players"][first]["round_numbers"] == [0, 1, 2, 3]


def test_someone_who_left_returns_to_their_score_and_seat(table):
    table.start("Ada", "Bo", "Cy")
    table.bank(1, 2, 3, 3, 4, 6)
    table.act("leave", player=0)
    for _ in range(3):
        table.zonk()
    game = table.act("join", name="ada")
    assert (len(game["players"]), game["last_event"]["returned"], game["last_event"]["player"]) == (3, True, 0)
    table.zonk()
    table.bank(5, 2, 3, 3, 4, 6)
    ada = table.player("Ada")
    assert (ada["left"], ada["seat"], ada["rounds"], ada["round_numbers"]) == (False, 0, [100, 50], [0, 2])


def test_someone_who_left_frees_their_place(table):
    table.start(*"ABCDEF")
    with pytest.raises(RefusedError, match="room for 6"):
        table.act("join", name="G")
    table.act("leave", player=2)
    table.act("join", name="G")
    with pytest.raises(RefusedError, match="room for 6"):
        table.act("join", name="C")
    table.act("leave", player=4)
    table.act("join", name="C")
    assert (table.player("G")["seat"], table.player("C")["seat"]) == (2, 4)


def test_nobody_joins_under_a_name_or_at_a_seat_that_is_taken(table):
    table.start("O'Neil", "Bo")
    with pytest.raises(MalformedError, match="already called"):
        table.act("join", name="o\u2019neil")
    with pytest.raises(RefusedError, match="that seat"):
        table.act("join", name="Cy", seat=1)


def test_away_players_zonk_until_everyone_is_away(table):
    table.start()
    table.act("away", player=1, away=True)
    table.zonk()
    assert (table.player("Bo")["reasons"], table.current) == (["absent"], "Ada")
    assert table.act("away", player=0, away=True)["paused"]
    assert table.see_throw(1, 1, 1, 2, 3, 4)["turn"]["points"] == 0
    assert not table.act("resume")["paused"]


def test_going_away_when_ones_turn_has_come_is_a_zonk_at_once(table):
    table.start()
    table.act("away", player=0)
    assert (table.player("Ada")["reasons"], table.current) == (["absent"], "Bo")
    table.act("undo")
    assert (table.sheet("Ada"), table.player("Ada")["away"]) == ([], False)


def test_going_away_in_a_pause_is_a_zonk_only_when_play_resumes(table):
    table.start()
    table.act("pause")
    table.act("away", player=0)
    assert table.sheet("Ada") == []
    table.act("resume")
    assert (table.sheet("Ada"), table.current) == (["Z"], "Bo")


def test_going_away_in_mid_turn_does_not_lose_it(table):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    table.act("away", player=0)
    table.bank()
    assert table.sheet("Ada") == [100]
