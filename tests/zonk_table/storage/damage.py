"""Games to damage, and ways to damage them."""

import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from zonk_table.storage.backups import back_up
from zonk_table.storage.history import GameHistory

RELEASED = Path(__file__).parents[2] / "promises/releases/0.1.0"
PAGE_BYTES = 4096


def win(table, *names):
    """The first player wins, and the game closes."""
    table.start(*names)
    table.bank(1, 2, 3, 3, 4, 6)
    table.zonk()
    table.write(9900)
    table.act("close")


def three_games(table, backed_up=3):
    for number in (1, 2, 3):
        win(table, "Ada", f"Guest {number}")
        if number <= backed_up:
            back_up(table.store)


def everything(store):
    history = GameHistory(store)
    games = history.games(limit=100)
    return games, history.standings(), [history.game(game.id).steps for game in games if not game.damaged]


def ids(store):
    return [game.id for game in GameHistory(store).games(limit=100)]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "lock"}


def released(preset, folder):
    return shutil.copytree(RELEASED / preset, folder)


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def overwrite(path, at, content):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(content)


def flip_after(path, text):
    """Flips the lowest bit of the byte after `text`, wherever that stands: 100 points become 000."""
    content = path.read_bytes()
    places = [at + len(text) for at in range(len(content)) if content.startswith(text, at)]
    assert places
    for at in places:
        overwrite(path, at, bytes([content[at] ^ 1]))


def garble_page_with(path, text):
    at = path.read_bytes().rindex(text)
    overwrite(path, at - at % PAGE_BYTES, b"\xa5" * PAGE_BYTES)


class PowerCut(BaseException):
    """Nothing in the program catches it."""


def cut_power_at(monkeypatch, step):
    """Ends the work before its `step`th change, counting from 0, to the names in a folder."""
    steps = count()

    def counted(change):
        def change_unless_cut(*arguments, **options):
            if next(steps) == step:
                raise PowerCut
            return change(*arguments, **options)

        return change_unless_cut

    for name in ("rename", "replace", "hardlink_to"):
        monkeypatch.setattr(Path, name, counted(getattr(Path, name)))


def as_after_a_kill(table, folder):
    """A copy of the data folder in which nothing has been closed."""
    shutil.copytree(table.folder, folder, ignore=shutil.ignore_patterns("*-shm"))
    assert (folder / "games.db-wal").stat().st_size
    return folder
