"""Past games over HTTP: who counts, renaming, merging and deleting."""

import pytest

from tests.zonk_table.storage.damage import sql
from web.app import create_app
from zonk_table.storage.backups import back_up
from zonk_table.storage.history import GameHistory
from zonk_table.storage.store import Store
from zonk_table.table.table import Table


class Evening:
    """A table that is played and asked by HTTP, and can be restarted."""

    def __init__(self, folder, pairing):
        self.folder, self.pairing = folder, pairing
        self.open()

    def open(self):
        self.store = Store(self.folder)
        self.client = create_app(Table(self.store), self.pairing).test_client()
        self.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.pairing.script_token()}"

    def restart(self):
        self.store.close()
        self.open()

    def send(self, method, path, body=None, status=200):
        answer = self.client.open(f"/api/{path}", method=method, json=body)
        assert answer.status_code == status, answer.text
        return answer.json

    def get(self, path, status=200):
        return self.send("GET", path, status=status)

    def start(self, *players, first=0):
        return self.send("POST", "games", {"players": players, "first": first}, 201)

    def act(self, kind, **fields):
        return self.send("POST", "game/actions", {"type": kind, **fields})

    def win(self, *players, close=True):
        """The first player wins."""
        self.start(*players)
        self.act("roll", dice=[1, 2, 3, 3, 4, 6])
        self.act("bank")
        game = self.act("amend", player=0, round=0, points=10_000)
        return self.act("close") if close else game

    def rename(self, old, new, status=200, **more):
        return self.send("POST", "players/rename", {"from": old, "to": new, **more}, status)

    def delete(self, game, status=200):
        return self.send("DELETE", f"games/{game}", status=status)

    def standings(self):
        """Each player's games and wins."""
        return {row["name"]: (row["games"], row["wins"]) for row in self.get("standings")}

    def names(self):
        """By game, the players as the list has them, which must be as the export has them."""
        listed = {game["id"]: names_in(game) for game in self.get("games")}
        assert listed == {game: names_in(self.get(f"games/{game}")) for game in listed}
        return listed


def names_in(game):
    return [player["name"] for player in game["players"]]


@pytest.fixture
def evening(tmp_path, pairing):
    played = Evening(tmp_path / "games", pairing)
    yield played
    played.store.close()


def test_an_old_game_has_its_sheet_rules_throws_and_reveal(evening):
    evening.start("Ada", "Bo")
    evening.act("roll", dice=[1, 2, 3, 3, 4, 6])
    evening.act("pad", points=50)
    evening.act("bank")
    in_play = evening.get("games/1")
    assert (in_play["reveal"], in_play["turns"], evening.get("games")[0]["closed"]) == (None, None, False)
    evening.start("Cy", "Di")
    old = evening.get("games/1")
    assert (old["players"][0]["rounds"], old["rules"]["dice"], old["reveal"][0]["true_points"]) == ([150], 6, 100)
    assert "[1, 2, 3, 3, 4, 6]" in str(old["turns"])


def test_a_game_with_no_throw_counts_for_nobody(evening):
    evening.start("Ada", "Bo")
    assert evening.act("leave", player=1)["winner"] == 0
    assert evening.standings() == {}
    evening.start("Ada", "Bo", first=None)
    evening.act("roll", dice=[6])
    evening.act("roll", dice=[1])
    evening.act("roll", dice=[1, 2, 3, 3, 4, 6])
    evening.act("undo")
    evening.start("Ada", "Bo")
    evening.act("roll", dice=[2, 2, 3, 3, 4, 6])
    evening.start("Ada", "Bo")
    assert [game["counts"] for game in evening.get("games")] == [False, True, False, False]
    assert evening.standings() == {"Ada": (1, 0), "Bo": (1, 0)}


def test_practice_is_in_the_history_and_outside_the_standings(evening):
    evening.win("Ada", "Bo")
    evening.win("Ada", close=False)
    assert evening.standings() == {"Ada": (1, 1), "Bo": (1, 0)}
    evening.act("close")
    assert evening.standings() == {"Ada": (1, 1), "Bo": (1, 0)}
    assert [(names_in(game), game["counts"]) for game in evening.get("games")] == [
        (["Ada"], False),
        (["Ada", "Bo"], True),
    ]


def test_a_win_counts_at_once_and_once_unless_it_is_undone(evening):
    evening.win("Ada", "Bo")
    evening.win("Ada", "Cy", close=False)
    won = evening.get("standings")
    assert evening.standings() == {"Ada": (2, 2), "Bo": (1, 0), "Cy": (1, 0)}
    evening.act("undo")
    assert evening.standings() == {"Ada": (1, 1), "Bo": (1, 0)}
    evening.act("amend", player=0, round=0, points=10_000)
    evening.act("close")
    assert sorted(evening.get("standings"), key=str) == sorted(won, key=str)


def test_spellings_that_look_alike_are_one_player(evening):
    for name in ("Ann O'Neil", "ann  O\u2019Neil", "Ann\u00a0O\u02bcNeil\u200b"):
        evening.win(name, "Bo")
    assert sorted(evening.standings().values()) == [(3, 0), (3, 3)]


def test_a_rename_merges_in_history_and_in_play_and_outlives_undo_and_restart(evening):
    evening.win("Kari", "Bo")
    evening.win("Krai", "Bo")
    evening.start("Bo", "Krai")
    before = evening.act("roll", dice=[1, 2, 3, 3, 4, 6])
    evening.rename("krai", " Kari ")
    after = evening.get("game")
    assert (names_in(after), after["turn"], after["version"]) == (["Bo", "Kari"], before["turn"], before["version"] + 1)
    assert names_in(evening.act("undo")) == ["Bo", "Kari"]
    for _ in range(2):
        assert evening.names() == {3: ["Bo", "Kari"], 2: ["Kari", "Bo"], 1: ["Kari", "Bo"]}
        assert evening.standings() == {"Kari": (2, 2), "Bo": (2, 0)}
        evening.restart()


def test_an_old_name_is_free_for_someone_else(evening):
    evening.start("Seat 1", "Seat 2")
    evening.act("join", name="Seat 3")
    evening.act("roll", dice=[2, 2, 3, 3, 4, 6])
    evening.rename("Seat 3", "Cy")
    evening.act("join", name="Seat 3")
    evening.win("Seat 3", "Bo")
    evening.restart()
    assert evening.names() == {2: ["Seat 3", "Bo"], 1: ["Seat 1", "Seat 2", "Cy", "Seat 3"]}
    assert (evening.standings()["Seat 3"], evening.standings()["Cy"]) == ((2, 1), (1, 0))


def test_names_can_be_swapped_recased_and_changed_in_one_game_only(evening):
    evening.win("Seat 1", "Seat 2")
    evening.win("Seat 1", "Seat 2")
    for old, new in (("Seat 1", "x"), ("Seat 2", "seat 1"), ("x", "Seat 2"), ("seat 1", "Seat 1")):
        evening.rename(old, new)
    evening.rename("Seat 2", "Ada", game=1)
    assert evening.names() == {2: ["Seat 2", "Seat 1"], 1: ["Ada", "Seat 1"]}
    assert evening.standings() == {"Ada": (1, 1), "Seat 2": (1, 1), "Seat 1": (2, 0)}


def test_a_phone_keeps_its_seat_through_a_rename(evening, pairing):
    evening.win("Ada", "Bo")
    evening.start("Ada", "Bo")
    phone = pairing.phone(pairing.admit("iPhone"))
    pairing.seat(phone.id, "Ada", 2)
    evening.rename("Ada", "Someone else", game=1)
    evening.rename("ada", "Adah")
    assert pairing.phones[0].seat == "Adah"
    evening.rename("Someone else", "ADAH")
    assert (pairing.phones[0].seat, names_in(evening.get("game"))) == ("ADAH", ["ADAH", "Bo"])


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"from": "Ada", "to": "bo"}, 409, "Ada and bo have played in the same game"),
        ({"from": "Cy", "to": "Di"}, 409, "Cy and Di have played in the same game"),
        ({"from": "Eve", "to": "Eva"}, 404, "Nobody called Eve"),
        ({"from": "Cy", "to": "Sy", "game": 1}, 404, "in that game"),
        ({"from": "Cy", "to": "Sy", "game": 3}, 404, "no game 3"),
        ({"from": "Ada", "to": "\u200b"}, 400, "name"),
        ({"from": "Ada", "to": "A" * 25}, 400, "24"),
        ({"from": "Ada", "to": 5}, 400, "name"),
        ({"from": "Ada"}, 400, "to"),
        ({"from": ["Ada"], "to": "Eva"}, 400, "from"),
        ({"from": "Ada", "to": "Eva", "game": 2**64}, 400, "game"),
        (["Ada", "Eva"], 400, "object"),
    ],
)
def test_a_refused_rename_says_why_and_changes_nothing(evening, body, status, cause):
    evening.win("Ada", "Bo")
    evening.start("Cy", "Di")
    before = evening.get("game"), evening.names()
    assert cause in evening.send("POST", "players/rename", body, status)["error"]
    assert (evening.get("game"), evening.names()) == before


def test_a_deleted_game_leaves_history_and_standings_and_takes_its_pictures(evening):
    evening.win("Ada", "Bo")
    thrown = evening.win("Cy", "Bo")["throw"]["id"]
    evening.store.pictures.put(thrown, b"a picture")
    evening.win("Ada", "Di", close=False)
    assert evening.delete(3, 409)["code"] == "game_open"
    evening.delete(2)
    evening.get("games/2", 404)
    for game in (0, 2, 4):
        evening.delete(game, 404)
    assert (list(evening.names()), evening.store.pictures.get(thrown)) == ([3, 1], None)
    assert evening.standings() == {"Ada": (2, 2), "Bo": (1, 0), "Di": (1, 0)}


def test_deleting_the_newest_games_frees_no_id_and_is_not_damage(evening):
    evening.win("Ada", "Bo")
    version = evening.win("Cy", "Di")["version"]
    back_up(evening.store)
    evening.delete(2)
    assert (evening.get("game")["id"], evening.get("game")["version"]) == (1, version + 1)
    evening.delete(1)
    for _ in range(2):
        evening.get("game", 404)
        assert (evening.get("games"), evening.get("standings"), evening.store.notice) == ([], [], None)
        evening.restart()
    game = evening.start("Ada", "Bo")
    assert (game["id"], game["version"] > version + 2) == (3, True)


def test_a_repair_from_an_older_backup_undoes_no_rename_or_deletion(evening):
    evening.win("Krai", "Bo")
    evening.win("Cy", "Di")
    back_up(evening.store)
    evening.rename("Krai", "Kari")
    evening.delete(2)
    evening.store.close()
    sql(evening.folder / "games.db", "DELETE FROM games")
    evening.open()
    assert (evening.names(), evening.standings()) == ({1: ["Kari", "Bo"]}, {"Kari": (1, 1), "Bo": (1, 0)})
    assert GameHistory(evening.store).names() == ["Kari", "Bo"]


def test_only_the_paired_change_history(stranger):
    assert stranger.post("/api/players/rename", json={"from": "Ada", "to": "Bo"}).status_code == 401
    assert stranger.delete("/api/games/1").status_code == 401
