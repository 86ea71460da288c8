"""The first release's games.db is upgraded whole. tests/promises checks the same through HTTP."""

import shutil
from pathlib import Path

import pytest

from firmware.commands.record import _recent_games
from tests.zonk_table.storage.damage import everything, flip_after, ids, released, sql
from tests.zonk_table.story import Story
from zonk_table.game import log
from zonk_table.storage import formats
from zonk_table.storage.history import GameHistory
from zonk_table.storage.rows import FORMAT
from zonk_table.storage.store import Store


@pytest.fixture
def data(tmp_path):
    return released("zonk", tmp_path / "data")


@pytest.fixture
def undamaged(tmp_path):
    with Store(released("zonk", tmp_path / "undamaged")) as store:
        return everything(store)


def test_games_with_every_kind_of_event_open_whole(tmp_path):
    shutil.copy(Path(__file__).with_name("format-1.db"), tmp_path / "games.db")
    table = Story(tmp_path)
    with table.store:
        first = GameHistory(table.store).game(1).game.state
        assert table.store.notice is None
        assert [[entry.points for entry in first.entries(player)] for player in range(4)] == [
            [0, 150, 0],
            [0, 0],
            [200, 9800],
            [0],
        ]
        assert (table.game["preset"], table.current, table.points, table.due) == ("farkle", "Åse", 1000, 3)
        assert (first.winner, GameHistory(table.store).standings()[0].games) == (2, 1)


def test_the_old_file_becomes_the_newest_backup(data):
    old = (data / "games.db").read_bytes()
    with Store(data) as store:
        assert (store.notice, store.folder.backups()[0].read_bytes()) == (None, old)
    assert sql(data / "games.db", "PRAGMA user_version") == [(FORMAT,)]


def test_old_games_that_are_not_replayed_come_out_the_same(data, undamaged, monkeypatch):
    monkeypatch.setattr(formats, "FORMAT_1_GAMES_REPLAYED", 0)
    with Store(data) as store:
        assert everything(store) == undamaged
        assert [game.counts for game in GameHistory(store).games()] == [True, False, True, True, True]


@pytest.mark.parametrize("place", [b'"Banked",{"player":0,"points":1', b'["Starte', b'"score": ', b'"best_tur'])
def test_a_bit_flipped_before_the_upgrade_is_mended(data, undamaged, place):
    flip_after(data / "games.db", place)
    with Store(data) as store:
        assert (everything(store), "5 games were recovered" in store.notice) == (undamaged, True)


def test_a_move_that_reads_well_but_cannot_be_shown_spoils_only_its_own_game(data):
    shutil.rmtree(data / "backups")
    sql(data / "games.db", """UPDATE steps SET events = replace(events, '"player":0', '"player":8') WHERE game = 5""")
    table = Story(data)
    with table.store:
        assert [game.damaged for game in GameHistory(table.store).games()] == [True, False, False, False, False]
        assert table.start()["id"] == 6


def test_a_log_that_was_emptied_before_the_upgrade_is_noticed(data, undamaged):
    (data / "games.db").unlink()
    sql(data / "games.db", "PRAGMA journal_mode = WAL")  # all that the release had in it until its first checkpoint
    assert (data / "games.db").stat().st_size == 4096
    with Store(data) as store:
        assert (everything(store), "5 games were recovered" in store.notice) == (undamaged, True)


def test_a_fault_in_replay_costs_the_upgrade_no_move(data, undamaged, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(log, "replay", lambda *_: [][0])
        Store(data).close()
    with Store(data) as store:
        assert everything(store)[2] == undamaged[2]


def test_a_backup_of_other_games_by_the_same_ids_is_not_mixed_in(data, tmp_path):
    shutil.copy(released("zilch", tmp_path / "other") / "games.db", data / "games.db")
    sql(data / "games.db", "UPDATE shown SET version = 500")
    sql(data / "games.db", "UPDATE games SET started = '2030-01-01T00:00:00+00:00'")
    with Store(data) as store:
        assert (store.notice, ids(store), store.latest.state.rules.preset) == (None, [2, 1], "zilch")


def test_reading_recent_games_upgrades_nothing(data):
    old = (data / "games.db").read_bytes()
    assert [(each.game.id, each.game.state.closed) for each in _recent_games(data, 2)] == [(5, False), (4, True)]
    assert (data / "games.db").read_bytes() == old
