"""`zonk backup` and `zonk restore`."""

import json
import random
import zipfile

import pytest

from firmware import backup_zip
from firmware.cli import main
from firmware.host import service
from tests.promises.program import Program
from tests.zonk_table.storage.damage import (
    PowerCut,
    cut_power_at,
    everything,
    files_in,
    flip_after,
    ids,
    overwrite,
    released,
    sql,
    three_games,
    win,
)
from tests.zonk_table.story import Story
from zonk_table.base.errors import ZonkError
from zonk_table.storage.history import GameHistory
from zonk_table.storage.store import Store


@pytest.fixture
def zonk(capsys):
    def run(*words, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert stopped.value.code == status, err
        assert not status or (out, err.count("\n")) == ("", 1)
        return out + err

    return run


@pytest.fixture
def table(tmp_path):
    story = Story(tmp_path / "data")
    three_games(story)
    (story.folder / "calibration.json").write_text("first calibration")
    (story.folder / "button-rules.json").write_text('"zilch"')
    yield story
    story.store.close()


@pytest.fixture
def backup(table, zonk, tmp_path):
    zonk("backup", tmp_path / "b.zip", "--data", table.folder)
    return tmp_path / "b.zip"


def members(path):
    with zipfile.ZipFile(path) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def repack(path, changes):
    contents = members(path) | changes
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in contents.items():
            if content is not None:
                packed.writestr(name, content)


def change_games(path, change):
    (games := path.with_name("unpacked.db")).write_bytes(members(path)["games.db"])
    change(games)
    repack(path, {"games.db": games.read_bytes()})


def test_a_running_table_is_moved_to_another_computer_without_its_keys(tmp_path, zonk):
    data, other, backup = released("zonk", tmp_path / "data"), tmp_path / "other", tmp_path / "b.zip"
    with Program().serving(data) as table:
        table.roll(1, 2, 3, 4)
        assert zonk("backup", backup, "--data", data) == f"Saved 5 games and the calibration in {backup}\n"
        assert "stop it" in zonk("restore", backup, "--data", data, status=1)
        before = table.everything_stored()
    keys = json.loads((data / "pairing.json").read_text())
    for secret in (keys["token"], keys["invite_key"], keys["phones"][0]["digest"]):
        assert secret.encode() not in b"".join(members(backup).values())
    assert zonk("restore", backup, "--data", other) == f"Restored 5 games and the calibration to {other}\n"
    assert (other / "calibration.json").read_bytes() == (data / "calibration.json").read_bytes()
    with Program().serving(other) as table:
        after = table.everything_stored()
    assert after["/api/game"].pop("version") > before["/api/game"].pop("version")
    assert after == before


def test_a_restore_keeps_what_it_replaces_and_no_repair_brings_that_back(table, backup, zonk):
    backed_up = everything(table.store)
    win(table, "Cy", "Di")
    replaced, version = everything(table.store), table.game["version"]
    table.store.close()
    (table.folder / "calibration.json").write_text("second calibration")
    (table.folder / "button-rules.json").unlink()
    kept = table.folder / "replaced-1"
    assert f"kept in {kept}" in zonk("restore", backup, "--data", table.folder)
    assert (table.folder / "button-rules.json").read_text() == '"zilch"'
    calibrations = [(folder / "calibration.json").read_text() for folder in (table.folder, kept)]
    assert calibrations == ["first calibration", "second calibration"]
    table.open()
    assert (everything(table.store), table.game["faults"]) == (backed_up, [])
    assert table.game["version"] > version
    assert table.start()["id"] == 5
    table.store.repair()
    assert ids(table.store) == [5, 3, 2, 1]
    table.store.close()
    zonk("restore", kept / "games.db", "--data", table.folder)
    table.open()
    assert everything(table.store) == replaced


@pytest.mark.parametrize("step", range(7))
def test_a_restore_that_is_cut_short_leaves_the_old_games_or_the_new(table, backup, monkeypatch, step):
    win(table, "Cy", "Di")
    table.store.close()
    with monkeypatch.context() as patch, pytest.raises(PowerCut):
        cut_power_at(patch, step)
        backup_zip.restore_backup(backup, table.folder, table.folder / "calibration.json")
    table.open()
    assert (ids(table.store), table.store.notice) == ([3, 2, 1] if step >= 5 else [4, 3, 2, 1], None)


def kill_while_it_writes_games(*words):
    """Runs the command in a process that ends, with no tidying up, as it begins to fill a new file of games."""
    dying = "import os, sys; from firmware.cli import main; from zonk_table.storage.database import Database; "
    dying += "Database.put = lambda *_: os._exit(9); main(sys.argv[1:])"
    Program().python("-c", dying, *words, status=9)


def test_the_next_backup_removes_what_a_killed_one_left(table, zonk, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    kill_while_it_writes_games("backup", stick / "monday.zip", "--data", table.folder)
    assert list(stick.iterdir())
    zonk("backup", stick / "tuesday.zip", "--data", table.folder)
    assert [path.name for path in stick.iterdir()] == ["tuesday.zip"]


@pytest.mark.parametrize("then", ["start", "restore"])
def test_the_next_start_or_restore_removes_what_a_killed_restore_left(table, backup, zonk, then):
    def names():
        return {path.name for path in table.folder.iterdir()} - {"lock", "replaced-1"}

    table.store.close()
    before = names()
    kill_while_it_writes_games("restore", backup, "--data", table.folder)
    assert names() > before
    if then == "start":
        Store(table.folder).close()
    else:
        zonk("restore", backup, "--data", table.folder)
    assert names() <= before


def test_one_of_the_tables_own_backups_brings_back_a_deleted_game(table, zonk):
    table.table.edit_history(lambda version: GameHistory(table.store).delete(2, version))
    table.store.close()
    zonk("restore", table.store.folder.backups()[0], "--data", table.folder)
    table.open()
    assert (ids(table.store), table.store.notice) == ([3, 2, 1], None)
    assert (table.folder / "calibration.json").read_text() == "first calibration"


@pytest.mark.parametrize("format_byte", [18, 63])
def test_a_file_that_damage_made_look_newer_is_put_right_by_a_restore(table, zonk, format_byte):
    table.store.close()
    overwrite(table.folder / "games.db", format_byte, b"\x12")
    zonk("restore", table.store.folder.backups()[0], "--data", table.folder)
    table.open()
    assert table.start()["id"] == 4


def test_a_released_folder_is_backed_up_untouched(tmp_path, zonk):
    data = released("zilch", tmp_path / "data")
    before = files_in(data)
    assert "Saved 2 games in" in zonk("backup", tmp_path / "b.zip", "--data", data)
    assert files_in(data) == before


def test_damage_stays_out_of_a_backup(table, zonk, tmp_path):
    before = everything(table.store)
    table.store.close()
    flip_after(table.folder / "games.db", b'"points":')
    assert "damaged. 3 games were recovered" in zonk("backup", tmp_path / "b.zip", "--data", table.folder)
    zonk("restore", tmp_path / "b.zip", "--data", tmp_path / "other")
    with Store(tmp_path / "other") as store:
        assert everything(store) == before


SPOILED = {
    "is not a zip": lambda path: path.write_text("Dear diary"),
    "is damaged, or": lambda path: path.write_bytes(path.read_bytes()[:-200]),
    "No such file": lambda path: path.unlink(),
    "not a backup": lambda path: repack(path, {"backup.json": None}),
    "damaged, in backup.json": lambda path: repack(path, {"backup.json": "[]"}),
    "damaged, in games.db": lambda path: repack(path, {"games.db": None}),
    "damaged, in calibration.json": lambda path: repack(path, {"calibration.json": "{}"}),
    "damaged, in the games": lambda path: change_games(path, lambda games: flip_after(games, b'"points":')),
    "in the games; nothing": lambda path: repack(path, {"games.db": b""}),
    "newer Zonk Table": lambda path: repack(path, {"backup.json": '{"format": 2}'}),
    "upgrade this one": lambda path: change_games(path, lambda games: sql(games, "PRAGMA user_version = 99")),
    "more than 1 MB": lambda path: repack(path, {"games.db": bytes(1_000_001)}),
    "outside itself": lambda path: repack(path, {"../pairing.json": "{}"}),
}


@pytest.mark.parametrize("cause", SPOILED)
def test_a_bad_backup_is_refused_by_its_cause_and_changes_nothing(table, backup, zonk, cause, monkeypatch):
    monkeypatch.setattr(backup_zip, "MOST_BYTES", 1_000_000)
    table.store.close()
    SPOILED[cause](backup)
    before = files_in(table.folder)
    assert cause in zonk("restore", backup, "--data", table.folder, status=1)
    assert files_in(table.folder) == before
    assert not list(table.folder.glob("replaced*"))


def test_a_flipped_bit_in_the_zip_is_refused_or_harmless(table, backup, tmp_path):
    content, rng, refused = backup.read_bytes(), random.Random(1), 0
    for at in [*rng.sample(range(len(content)), 30), *range(len(content) - 250, len(content), 3)]:
        backup.write_bytes(content[:at] + bytes([content[at] ^ 1 << rng.randrange(7)]) + content[at + 1 :])
        (other := tmp_path / f"other-{at}").mkdir(exist_ok=True)
        try:
            backup_zip.restore_backup(backup, other, other / "calibration.json")
        except ZonkError:
            refused += 1
        else:
            with Store(other) as store:
                assert everything(store) == everything(table.store)
    assert refused > 30


def test_a_backup_that_cannot_be_made_says_why(table, zonk, tmp_path):
    assert "no games" in zonk("backup", tmp_path / "b.zip", "--data", tmp_path / "elsewhere", status=1)
    assert "No such file" in zonk("backup", tmp_path / "absent/b.zip", "--data", table.folder, status=1)
    assert ".zip" in zonk("backup", table.folder / "games.db", "--data", table.folder, status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_a_table_that_is_still_starting_is_not_restored_over(table, backup, zonk):
    with service.claimed(table.folder):
        assert "stop it" in zonk("restore", backup, "--data", table.folder, status=1)
