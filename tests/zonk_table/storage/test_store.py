import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from firmware.panel.lamps import lit
from firmware.panel.pins import LAMPS
from tests.zonk_table.story import Story
from zonk_table.errors import RefusedError, StorageError
from zonk_table.storage import database
from zonk_table.storage.pictures import Pictures
from zonk_table.storage.store import Store

ROOT = Path(__file__).parents[3]


def test_a_restart_resumes_mid_turn_and_can_still_undo(table):
    table.start()
    table.bank(1, 2, 3, 3, 4, 6)
    before = table.throw(5, 2, 3, 3, 4, 6)
    table.restart()
    assert table.game == before
    assert table.act("undo")["version"] > before["version"]
    assert table.points == 0


def test_a_fault_that_a_restart_clears_raises_the_version(table):
    table.start()
    table.table.fault("camera", "No camera.")
    version = table.game["version"]
    table.restart()
    assert (table.game["faults"], table.game["version"]) == ([], version + 1)


def test_history_keeps_replaced_games_and_counts_zonked_turns(table):
    table.start()
    table.bank(1, 2, 3, 3, 4, 6)
    table.start("ada", "Cy")
    table.zonk()
    table.write(10_000)
    table.act("close")
    assert [(game["id"], game["winner"], game["finished"]) for game in table.table.history()] == [
        (2, 1, True),
        (1, None, False),
    ]
    ada = {"name": "ada", "games": 2, "wins": 0, "best_turn": 100, "zonk_rate": 0.5, "average": 50}
    assert ada in table.table.standings()
    assert table.table.names() == ["ada", "Cy", "Bo"]
    assert table.table.export(3) is None


@contextmanager
def full_disk(_):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@contextmanager
def read_only_disk(store):
    store._db.execute("PRAGMA query_only = ON")
    yield
    store._db.execute("PRAGMA query_only = OFF")


@pytest.mark.parametrize("failure", [full_disk, read_only_disk])
def test_a_failed_disk_refuses_the_action_says_so_and_recovers(table, failure):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    with failure(table.store):
        with pytest.raises(StorageError, match="Could not save"):
            table.bank()
        table.see_throw(1, 1, 1, 2, 3, jpeg=b"picture")
        table.press("bank")
        failed = table.table.view
    assert (failed.game["turn"]["points"], [fault["name"] for fault in failed.game["faults"]]) == (100, ["storage"])
    assert lit(failed, 0) == set(LAMPS)
    table.wait(4)
    assert table.game["faults"] == []
    table.bank()
    table.restart()
    assert table.sheet("Ada") == [100]


def garble(path, at):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(b"\xa5" * 9000)


DAMAGE = {
    "header": lambda path: garble(path, 0),
    "pages": lambda path: garble(path, 8192),
    "cut off": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "emptied": lambda path: path.write_bytes(b""),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_set_aside_and_the_newest_good_backup_used(table, damage):
    table.start()
    for _ in range(3):
        table.zonk()
        table.store.database.back_up()
    seen = table.zonk()["version"]
    table.store.close()
    garble(max((table.folder / "backups").iterdir()), 0)
    DAMAGE[damage](table.folder / "games.db")
    damaged = (table.folder / "games.db").read_bytes()
    table.open()
    assert (table.folder / "damaged-1.db").read_bytes() == damaged
    assert (table.sheet("Ada"), table.sheet("Bo")) == (["Z"], ["Z"])
    assert "damaged-1.db" in table.game["faults"][0]["text"]
    assert table.game["version"] > seen


def test_damage_found_while_playing_spares_the_backups(table, monkeypatch):
    table.start()
    table.store.database.back_up()
    monkeypatch.setattr(database, "CHECK_AT_START_BYTES", 0)
    table.store.close()
    with closing(sqlite3.connect(table.folder / "games.db")) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'recent_players'").fetchone()
    with (table.folder / "games.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 100)
    table.open()
    with pytest.raises(StorageError, match="restart"):
        table.store.database.back_up()
    table.restart()
    assert (table.game["id"], table.game["faults"][0]["name"]) == (1, "backup")


def test_a_newer_database_is_refused_untouched(tmp_path):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "games.db")) as db:
        db.execute(f"PRAGMA user_version = {database.FORMAT + 1}")
    before = (tmp_path / "games.db").read_bytes()
    with pytest.raises(StorageError, match="newer"):
        Store(tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"games.db": before}


def test_a_database_of_format_1_opens_whole(tmp_path):
    shutil.copy(Path(__file__).with_name("format-1.db"), tmp_path / "games.db")
    table = Story(tmp_path)
    with table.store:
        first = table.table.export(1)
        assert table.store.notice is None
        assert [player["rounds"] for player in first["players"]] == [["Z", 150, "Z"], ["Z", "Z"], [200, 9800], ["Z"]]
        assert (first["winner"], [trick["caught"] for trick in first["reveal"]]) == (2, [True, False])
        assert (table.game["preset"], table.current, table.points, table.due) == ("farkle", "Åse", 1000, 3)
        assert table.table.standings()[0]["games"] == 1


def test_pictures_go_oldest_first(tmp_path):
    for number in (8, 9, 10):
        Pictures(tmp_path, most_bytes=25).put(number, bytes(10), {"dice": []})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["10.jpg", "10.json", "9.jpg", "9.json"]


def test_a_button_the_camera_and_two_phones_at_once_bank_once(table):
    table.start()
    for turn in range(1, 16):
        table.throw(1, 2, 3, 3, 4, 6)
        table.now += 10
        together = threading.Barrier(4)

        def race(move, together=together):
            together.wait()
            with suppress(RefusedError):
                move()

        moves = (table.bank, table.bank, lambda: table.tap("bank", 0), lambda: table.see_held(1))
        threads = [threading.Thread(target=race, args=[move]) for move in moves]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert table.sheet("Ada") + table.sheet("Bo") == [100] * turn
    before = table.game
    table.restart()
    assert table.game == before


def test_two_hundred_kills_lose_nothing_acknowledged(tmp_path):
    command = [sys.executable, "-m", "tests.zonk_table.storage.kills", str(tmp_path), "200"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.stdout == "200 kills survived\n", result.stderr
