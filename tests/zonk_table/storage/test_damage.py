"""Whatever happens to games.db, all that can be read is kept, and the players are told what was not."""

import os
import random
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
from msgspec.structs import replace

from tests.zonk_table.storage.damage import (
    PAGE_BYTES,
    PowerCut,
    as_after_a_kill,
    cut_power_at,
    everything,
    flip_after,
    garble_page_with,
    ids,
    overwrite,
    sql,
    three_games,
    win,
)
from zonk_table.base.errors import MissingError, StorageError
from zonk_table.game import log
from zonk_table.storage import folder as folder_module
from zonk_table.storage.backups import back_up
from zonk_table.storage.history import GameHistory
from zonk_table.storage.store import Store

RUINS = {
    "header": lambda path: overwrite(path, 0, b"\xa5" * 9000),
    "pages": lambda path: overwrite(path, 4096, b"\xa5" * 30_000),
    "cut off": lambda path: os.truncate(path, 6000),
    "emptied": lambda path: os.truncate(path, 0),
}


@pytest.fixture
def database(table):
    return table.folder / "games.db"


@pytest.fixture
def large(monkeypatch):
    """Any file is too large to be checked at the start."""
    monkeypatch.setattr(folder_module, "CHECK_AT_START_BYTES", 0)


@pytest.mark.parametrize("ruin", RUINS)
def test_a_ruined_file_is_kept_and_the_newest_good_backup_used(table, database, ruin):
    table.start()
    for _ in range(3):
        table.zonk()
        back_up(table.store)
    seen = table.zonk()["version"]
    table.store.close()
    RUINS["header"](table.store.folder.backups()[0])
    RUINS[ruin](database)
    ruined = database.read_bytes()
    table.open()
    assert (table.folder / "damaged-1.db").read_bytes() == ruined
    assert (table.sheet("Ada"), table.sheet("Bo")) == (["Z"], ["Z"])
    assert table.game["faults"][0]["text"] == (
        "The saved games were damaged, and are kept as damaged-1.db. "
        "1 game was recovered; anything after the last backup may be lost."
    )
    assert table.game["version"] > seen
    table.restart()
    assert table.game["faults"] == []


@pytest.mark.parametrize(
    "place", [b"tablerena", b"CREATE TABLE rena", b"CREATE TABLE totals (key TEXT PRIMARY KEY, na"]
)
def test_a_garbled_table_is_damage_and_costs_the_other_tables_nothing(table, database, place):
    three_games(table, backed_up=0)
    before = everything(table.store)
    table.store.close()
    flip_after(database, place)
    table.open()
    assert (everything(table.store), "3 games were recovered" in table.store.notice) == (before, True)


def test_a_missing_file_is_not_a_new_table(table, database):
    three_games(table)
    before = everything(table.store)
    table.store.close()
    database.unlink()
    table.open()
    assert everything(table.store) == before
    assert table.store.notice.startswith("The saved games were missing. 3 games were recovered")


def test_a_ruined_file_without_a_backup_says_so(table, database):
    win(table)
    table.store.close()
    RUINS["header"](database)
    table.open()
    assert table.store.notice.endswith("0 games were recovered; with no good backup, more may be lost.")
    assert table.start()["id"] == 1


def test_no_move_needs_the_write_ahead_log(table, tmp_path_factory):
    three_games(table, backed_up=0)
    table.start()
    table.zonk()
    copy = as_after_a_kill(table, tmp_path_factory.mktemp("killed") / "data")
    os.truncate(copy / "games.db-wal", 0)
    with Store(copy) as store:
        assert (everything(store), store.notice) == (everything(table.store), None)


def test_a_file_that_is_behind_its_backup_is_damaged(table, tmp_path_factory):
    three_games(table)
    older = (table.folder / "games.db").read_bytes()
    table.start()
    table.zonk()
    back_up(table.store)
    copy = as_after_a_kill(table, tmp_path_factory.mktemp("killed") / "data")
    (copy / "games.db").write_bytes(older)
    os.truncate(copy / "games.db-wal", 0)
    with Store(copy) as store:
        assert everything(store) == everything(table.store)
        assert "4 games were recovered" in store.notice


@pytest.mark.parametrize(
    "place", [b'"Banked",{"player":0,"points":', b'["Banke', b'"score":', b'"best_tur'], ids=bytes.decode
)
@pytest.mark.parametrize("found", ["at the start", "by a reader", "by a backup"])
def test_a_flipped_bit_is_mended_and_reaches_no_backup(table, database, place, found, request):
    three_games(table)
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    before = everything(table.store)
    table.store.close()
    flip_after(database, place)
    if found != "at the start":
        request.getfixturevalue("large")
    table.open()
    assert (table.store.notice is None) == (found != "at the start")
    if found == "by a backup":
        back_up(table.store)
        assert table.store.notice
    assert everything(table.store) == before
    assert table.store.notice.endswith("4 games were recovered; nothing was lost.")
    back_up(table.store)
    table.store.close()
    shutil.copy(table.store.folder.backups()[0], database)
    for backup in table.store.folder.backups():
        backup.unlink()
    table.open()
    assert everything(table.store) == before


def test_without_a_backup_a_summary_comes_from_the_log_and_a_bad_log_leaves_its_result(table, database):
    three_games(table, backed_up=0)
    games, standings, logs = everything(table.store)
    table.store.close()
    sql(database, "UPDATE games SET summary = '{' WHERE id = 1")
    sql(database, "UPDATE steps SET events = replace(events, '100', '150') WHERE game = 2 AND seq = 3")
    table.open()
    assert table.store.notice.endswith(
        "3 games were recovered; 1 game was left with only a result; with no good backup, more may be lost."
    )
    now = everything(table.store)
    games[-1] = replace(games[-1], started=now[0][-1].started)  # its date went with its row
    assert now[0] == [replace(game, damaged=game.id == 2) for game in games]
    assert now[1:] == (standings, [logs[0], logs[2]])
    with pytest.raises(MissingError, match="only its result"):
        GameHistory(table.store).game(2)
    table.restart()
    assert table.store.notice is None


def test_a_game_that_no_file_holds_is_told_of_and_its_id_is_not_given_again(table, database):
    three_games(table, backed_up=1)
    table.store.close()
    sql(database, "DELETE FROM games WHERE id > 1")
    sql(database, "DELETE FROM steps WHERE game > 1")
    table.open()
    assert table.store.notice.endswith("1 game was recovered; 2 games were lost.")
    assert table.start()["id"] == 4


def test_the_game_in_play_goes_on_from_its_last_good_move(table, database):
    table.start()
    for _ in range(6):
        table.zonk()
    table.store.close()
    sql(database, "UPDATE steps SET source = 'timer' WHERE seq = 6")
    table.open()
    assert table.store.notice.endswith("2 moves were lost from the end of a game.")
    assert (table.sheet("Ada"), table.sheet("Bo")) == (["Z", "Z"], ["Z", "Z"])


def test_moves_beyond_a_ruined_page_are_joined_to_those_in_the_backup(table, database):
    table.start()
    for turn in range(80):
        table.zonk() if turn != 4 else table.bank(6, 6, 6, 2, 3, 4)
        if turn == 65:
            back_up(table.store)
    before = everything(table.store)
    table.store.close()
    garble_page_with(database, b"[6,6,6]")
    table.open()
    assert (everything(table.store), table.store.notice[-17:]) == (before, "nothing was lost.")


@pytest.mark.usefixtures("large")
def test_turns_played_around_damage_in_a_large_file_are_kept(table, database):
    win(table, "Ada", "Zebedee")
    for _ in range(3):
        three_games(table)
    table.start()
    table.store.close()
    garble_page_with(database, b'["Ada","Zebedee"]')
    table.open()
    table.bank(1, 2, 3, 3, 4, 6)
    assert table.store.notice is None
    back_up(table.store)
    table.bank(5, 2, 3, 3, 4, 6)
    table.restart()
    assert (table.sheet("Ada"), table.sheet("Bo")) == ([100], [50])
    assert table.game["faults"][0]["text"].endswith("11 games were recovered; nothing was lost.")
    assert GameHistory(table.store).game(1).game.state.winner == 0


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file be removed")
def test_a_file_that_is_removed_during_play_comes_back_with_the_game_in_play(table, database):
    three_games(table)
    table.start()
    table.bank(1, 2, 3, 3, 4, 6)
    database.unlink()
    back_up(table.store)
    table.zonk()
    table.restart()
    assert (ids(table.store), table.sheet("Ada"), table.sheet("Bo")) == ([4, 3, 2, 1], [100], ["Z"])


def test_a_write_ahead_log_that_is_emptied_during_play_loses_nothing(table, database):
    three_games(table)
    table.start()
    table.bank(1, 2, 3, 3, 4, 6)
    os.truncate(f"{database}-wal", 0)
    back_up(table.store)
    table.zonk()
    table.restart()
    assert (ids(table.store), table.sheet("Ada"), table.sheet("Bo")) == ([4, 3, 2, 1], [100], ["Z"])


def ruin_the_first_page_under(table):
    overwrite(table.folder / "games.db", 0, b"\xa5" * PAGE_BYTES)


def test_a_game_that_closes_after_the_file_is_ruined_keeps_its_last_moves(table):
    table.start()
    table.bank(1, 2, 3, 3, 5, 6)
    back_up(table.store)
    table.zonk()
    table.bank(6, 6, 6, 1, 5, 2)
    ruin_the_first_page_under(table)
    table.start("Cy", "Di")
    back_up(table.store)
    assert table.store.notice.endswith("2 games were recovered; nothing was lost.")
    table.restart()
    assert [game.players[0].score for game in GameHistory(table.store).games()] == [0, 900]


def test_a_game_that_is_deleted_after_the_file_is_ruined_stays_deleted(table):
    win(table)
    win(table)
    back_up(table.store)
    ruin_the_first_page_under(table)
    table.table.edit_history(lambda version: GameHistory(table.store).delete(1, version))
    back_up(table.store)
    assert table.store.notice.endswith("1 game was recovered; nothing was lost.")
    table.restart()
    assert ids(table.store) == [2]


def test_a_game_whose_end_is_in_no_backup_and_not_in_memory_is_not_called_whole(table):
    table.start()
    table.bank(1, 2, 3, 3, 5, 6)
    back_up(table.store)
    table.zonk()
    table.start()
    table.restart()
    ruin_the_first_page_under(table)
    back_up(table.store)
    assert table.store.notice.endswith("2 games were recovered; anything after the last backup may be lost.")


@pytest.mark.parametrize("mistake", ["SELEC 1", "SELECT * FROM step", "INSERT INTO games (id) VALUES (1)"])
def test_a_mistake_in_our_sql_is_not_damage(table, mistake):
    win(table)
    with pytest.raises(StorageError, match=r"syntax error|no such table|UNIQUE"):
        table.store.use("read", lambda database: database.run(mistake))
    assert (table.store.notice, list(table.folder.glob("damaged*"))) == (None, [])


@pytest.mark.parametrize("step", range(4))
def test_a_repair_that_is_cut_short_is_done_again(table, database, monkeypatch, step):
    three_games(table, backed_up=0)
    before = everything(table.store)
    table.store.close()
    sql(database, "UPDATE totals SET wins = 9")
    with monkeypatch.context() as patch, pytest.raises(PowerCut):
        cut_power_at(patch, step)
        table.open()
    table.open()
    assert everything(table.store) == before
    assert "3 games were recovered" in table.store.notice


def test_a_disk_without_links_keeps_the_damaged_file_too(table, database, monkeypatch):
    win(table)
    table.store.close()
    RUINS["header"](database)
    ruined = database.read_bytes()
    monkeypatch.setattr(Path, "hardlink_to", Mock(side_effect=PermissionError))
    table.open()
    assert (table.folder / "damaged-1.db").read_bytes() == ruined


def test_a_fault_in_replay_is_not_damage(table, database, monkeypatch, caplog):
    three_games(table)
    table.start()
    before = table.bank(1, 2, 3, 3, 4, 6)
    table.store.close()
    content = database.read_bytes()
    with monkeypatch.context() as faulty:
        faulty.setattr(log, "replay", lambda *_: [][0])
        with Store(table.folder) as store:
            assert (store.latest, "fault in this program" in store.notice) == (None, True)
            assert [game.damaged for game in GameHistory(store).games()] == [True, False, False, False]
            assert GameHistory(store).standings()[0].games > 0
    assert "IndexError" in caplog.text
    assert (database.read_bytes(), list(table.folder.glob("damaged*"))) == (content, [])
    table.open()
    assert table.game == before


def test_a_game_that_cannot_be_replayed_does_not_stop_the_next(table, monkeypatch):
    table.start()
    table.bank(1, 2, 3, 3, 4, 6)
    with monkeypatch.context() as faulty:
        faulty.setattr(log, "replay", lambda *_: [][0])
        table.restart()
    assert table.start()["id"] == 2
    assert [game.players[0].score for game in GameHistory(table.store).games()] == [0, 100]


def test_no_flipped_bit_anywhere_changes_or_loses_a_game(table, database, tmp_path_factory):
    """The bytes that give SQLite's format and ours are left out, as a higher number must be taken for a newer one."""
    three_games(table)
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    back_up(table.store)
    before = everything(table.store)
    table.store.close()
    content, rng, repairs = database.read_bytes(), random.Random(1), 0
    used = [at for at, byte in enumerate(content) if (byte or at < 100) and at not in (18, 60, 61, 62, 63)]
    for at in rng.sample(used, 40):
        copy = shutil.copytree(table.folder, tmp_path_factory.mktemp("flipped") / "data")
        overwrite(copy / "games.db", at, bytes([content[at] ^ 1 << rng.randrange(8)]))
        with Store(copy) as store:
            store.write(store.version + 1, shows_unsaved=False, games=[])
            assert everything(store) == before, at
            repairs += bool(store.notice)
        shutil.rmtree(copy)
    assert repairs > 20
