import threading

import pytest

from tests.zonk_table.storage.damage import ids, three_games, win
from zonk_table.base import disk
from zonk_table.storage.backups import BACKUP_EVERY_S, BackupSchedule, back_up
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.history import GameHistory
from zonk_table.storage.store import Store
from zonk_table.view.faults import Fault


@pytest.fixture
def faults():
    return {}


@pytest.fixture
def schedule(table, faults):
    return BackupSchedule(table.store, faults.__setitem__, lambda: table.now)


def test_backups_are_thinned_and_the_gaps_double_with_age(tmp_path):
    folder = DataFolder(tmp_path)
    for newest in range(1, 301):
        folder.next_backup().touch()
        folder.thin_backups()
        numbers = [int(path.stem[6:]) for path in folder.backups()]
        assert numbers[-1] <= max(1, newest * 2 / 3)
    assert numbers == [300, 299, 298, 296, 288, 272, 256, 192, 128]


def test_when_backups_are_made(table, schedule):
    def made():
        before = table.store.folder.backups()
        schedule.tick()
        return table.store.folder.backups() != before

    assert not made()
    table.start()
    assert made()
    table.zonk()
    assert not made()
    table.now += BACKUP_EVERY_S
    assert made()
    table.now += BACKUP_EVERY_S
    assert not made()
    table.write(10_000)
    table.act("close")
    assert made()
    table.table.edit_history(lambda version: GameHistory(table.store).rename("Bo", "Bob", None, version))
    assert made()


def test_the_last_moves_are_backed_up_at_the_stop(table, faults):
    table.start()
    back_up(table.store)
    before = table.zonk()["players"]
    (stop := threading.Event()).set()
    BackupSchedule(table.store, faults.__setitem__).run(stop)
    table.store.close()
    (table.folder / "games.db").unlink()
    table.open()
    assert table.game["players"] == before


def test_a_plain_copy_of_the_running_tables_file_holds_the_game(table, tmp_path_factory):
    win(table)
    table.start()
    table.zonk()
    copy = tmp_path_factory.mktemp("copy")
    (copy / "games.db").write_bytes((table.folder / "games.db").read_bytes())
    with Store(copy) as store:
        assert (ids(store), store.latest.state, store.notice) == ([2, 1], table.store.latest.state, None)


def test_a_backup_leaves_the_last_room_to_play_and_its_fault_goes_soon_after_there_is_room(
    table, schedule, faults, monkeypatch
):
    table.start()
    with monkeypatch.context() as nearly_full:
        nearly_full.setattr(disk, "free_bytes", lambda _: disk.RESERVE_BYTES)
        schedule.tick()
    assert faults == {Fault.BACKUP_FAILED: "Could not back up the games: the disk is full; free some space."}
    assert table.store.folder.backups() == []
    table.now += 3
    schedule.tick()
    assert (faults, len(table.store.folder.backups())) == ({Fault.BACKUP_FAILED: None}, 1)


def test_a_repair_during_play_is_shown(table, schedule, faults):
    three_games(table)
    table.store.use("spoil a game", lambda database: database.run("DELETE FROM steps WHERE game = 2"))
    schedule.tick()
    assert faults[Fault.RESTORED].endswith("3 games were recovered; nothing was lost.")


def test_backups_and_reading_go_on_beside_play(table):
    stop, errors = threading.Event(), []

    def again_and_again(work):
        try:
            while not stop.is_set():
                work()
        except Exception as error:
            errors.append(error)

    win(table)
    works = (lambda: back_up(table.store), GameHistory(table.store).games, GameHistory(table.store).standings)
    threads = [threading.Thread(target=again_and_again, args=[work]) for work in works]
    for thread in threads:
        thread.start()
    try:
        three_games(table, backed_up=0)
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    assert (errors, table.store.notice, ids(table.store)) == ([], None, [4, 3, 2, 1])
