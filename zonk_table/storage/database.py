"""One SQLite file of games. Every row is checked as it is read."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from zonk_table.base.errors import DamagedError
from zonk_table.storage import rows as r
from zonk_table.storage.index import Index

R = TypeVar("R", r.ShownRow, r.GameRow, r.StepRow, r.RenameRow, r.LookalikeRow, r.DeletedRow, r.TotalRow)

BUSY_WAIT_S = 1.0
_GARBLED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# A bad sector, or a write-ahead log that was cut short. Other errors of input and output come from a full disk.
_UNREADABLE = (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_SHORT_READ)


class Database:
    """Its methods raise DamagedError for damage, and sqlite3.Error for a failing disk or a mistake in our SQL."""

    tables = r.TABLES

    def __init__(self, path: Path, access: str = "mode=rw") -> None:
        uri = f"{path.absolute().as_uri()}?{access}"
        self._sqlite = sqlite3.connect(uri, BUSY_WAIT_S, isolation_level=None, check_same_thread=False, uri=True)
        # Garbled text then fails its own row's checksum, and not the whole query.
        self._sqlite.text_factory = partial(str, encoding="utf-8", errors="replace")

    def close(self) -> None:
        self._sqlite.close()

    def run(self, statement: str, *values: object) -> list[Any]:
        with _damage_raised():
            return self._sqlite.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with _damage_raised(), self._sqlite:
            self.run("BEGIN")
            yield

    def put(self, *rows: r.Row) -> None:
        """Writes each row in place of any with the same key."""
        for row in rows:
            if isinstance(row, r.ShownRow):
                self.run("DELETE FROM shown")
            self.run(f"REPLACE INTO {self._name(type(row))} VALUES ({'?, ' * len(row)}?)", *row, _checksum(row))

    def rows(self, kind: type[R], clause: str = "", *values: object) -> Iterator[R]:
        if kind in self.tables:  # an older format lacks some
            with _damage_raised():
                for columns in self._sqlite.execute(f"SELECT * FROM {self._name(kind)} {clause}", values):
                    yield kind(*self._checked(kind, columns))

    def index(self, least_version: int = 0) -> Index:
        """A file that has not come as far as `least_version` has lost moves, or is an old copy, which is damage too."""
        # A query would fail on a garbled table just as on a mistake of ours, so that is looked for first.
        found = {sql for (sql,) in self.run("SELECT sql FROM sqlite_master")}
        if not found >= {f"CREATE TABLE {table}" for table in self.tables.values()}:
            raise DamagedError
        if len(shown := list(self.rows(r.ShownRow))) != 1 or shown[0].version < least_version:
            raise DamagedError
        renames = tuple(self.rows(r.RenameRow, "ORDER BY version"))
        return Index(shown[0], renames, frozenset(self.rows(r.LookalikeRow)), frozenset(self.rows(r.DeletedRow)))

    def game(self, game_id: int) -> r.StoredGame:
        """A game that the index says is there."""
        row = next(self.rows(r.GameRow, "WHERE id = ?", game_id), None)
        steps = tuple(self.rows(r.StepRow, "WHERE game = ? ORDER BY seq", game_id))
        if not row or [step.seq for step in steps] != list(range(1, row.steps + 1)):
            raise DamagedError
        return r.StoredGame(row, steps)

    def checked_games(self) -> Iterator[r.StoredGame]:
        """Every game, oldest first. On the way, all the rest of the file is checked."""
        index = self.index()
        if self.run("PRAGMA quick_check(1)") != [("ok",)]:
            raise DamagedError
        list(self.rows(r.TotalRow))
        return map(self.game, index.game_ids())

    def check(self) -> None:
        for _ in self.checked_games():
            pass

    def _name(self, kind: type[r.Row]) -> str:
        return self.tables[kind].partition(" ")[0]

    def _checked(self, kind: type[r.Row], columns: tuple[Any, ...]) -> tuple[Any, ...]:
        if len(columns) != len(kind._fields) + 1 or _checksum(columns[:-1]) != columns[-1]:
            raise DamagedError
        return columns[:-1]


def _checksum(columns: tuple[object, ...]) -> int:
    """Every row ends in this, as SQLite checks the structure of its pages and not what they hold."""
    return zlib.crc32("\n".join(map(str, columns)).encode())


@contextmanager
def _damage_raised() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0)
        # A garbled header can give the last of these, for which SQLite has no code of its own.
        if code & 0xFF in _GARBLED or code in _UNREADABLE or str(error) == "unsupported file format":
            raise DamagedError from error
        raise
    except UnicodeDecodeError as error:  # SQLite's message quoted a garbled table
        raise DamagedError from error
