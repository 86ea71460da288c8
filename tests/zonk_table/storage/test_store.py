import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import pytest

from firmware.panel.lamps import lit
from firmware.panel.pins import LAMPS
from tests.zonk_table.storage.damage import files_in, flip_after, win
from zonk_table.base import disk
from zonk_table.base.errors import RefusedError, StorageError
from zonk_table.storage.history import GameHistory, Standing
from zonk_table.storage.rows import FORMAT
from zonk_table.storage.store import Store
from zonk_table.view.faults import Fault

resource = pytest.importorskip("resource", reason="these tests limit file sizes and fork, as only Unix can")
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
    table.table.fault(Fault.CAMERA, "No camera.")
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
    history = GameHistory(table.store)
    assert [(game.id, game.winner, game.finished) for game in history.games()] == [(2, 1, True), (1, None, False)]
    assert Standing("ada", games=2, wins=0, best_turn=100, zonk_rate=0.5, average=50) in history.standings()
    assert history.names() == ["ada", "Cy", "Bo"]


@contextmanager
def disk_of(most_bytes):
    """No file can grow beyond this size."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def full_disk(_):
    return disk_of(1)


@contextmanager
def read_only_disk(store):
    store.use("lock the disk", lambda database: database.run("PRAGMA query_only = ON"))
    yield
    store.use("unlock the disk", lambda database: database.run("PRAGMA query_only = OFF"))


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
    assert (table.points, [fault["name"] for fault in table.game["faults"]]) == (100, ["storage"])
    assert lit(failed, 0) == set(LAMPS)
    table.wait(4)
    assert table.game["faults"] == []
    table.bank()
    table.restart()
    assert table.sheet("Ada") == [100]


def test_a_nearly_full_disk_holds_a_whole_evening(table):
    with disk_of(300_000):
        table.start()
        for _ in range(300):
            table.zonk()
    assert len(table.sheet("Ada")) == 150


@pytest.mark.parametrize("played", [False, True])
def test_a_start_on_a_full_disk_says_so_and_loses_nothing(table, played):
    before = table.start() if played else None
    table.store.close()
    if not played:
        (table.folder / "games.db").unlink()
    with disk_of(1), pytest.raises(StorageError, match="the disk is full"):
        table.open()
    table.open()
    assert (table.game, table.store.notice) == (before, None)


def test_a_repair_that_has_no_room_moves_nothing(table):
    win(table)
    table.store.close()
    flip_after(table.folder / "games.db", b'"score":')
    before = files_in(table.folder)
    with patch.object(disk, "free_bytes", return_value=0), pytest.raises(StorageError, match="full"):
        table.open()
    assert files_in(table.folder) == before


def test_a_newer_database_is_refused_untouched(tmp_path):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "games.db")) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = (tmp_path / "games.db").read_bytes()
    with pytest.raises(StorageError, match="newer"):
        Store(tmp_path)
    assert files_in(tmp_path) == {tmp_path / "games.db": before}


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
