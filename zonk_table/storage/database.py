"""One SQLite file of games. Every row is checked as it is read."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from zonk_table.base.errors import StorageError
from zonk_table.storage.rows import (
    FORMAT,
    SCHEMA,
    TABLES,
    DeletedRow,
    GameRow,
    RenameRow,
    Row,
    ShownRow,
    StepRow,
    StoredGame,
    TotalRow,
    checksum,
)

R = TypeVar("R", ShownRow, GameRow, StepRow, RenameRow, DeletedRow, TotalRow)

# SQLite's own limit is 1,000 pages, or 4 MB, which a nearly full disk does not have. This is about ten moves.
WAL_PAGES = 32
BUSY_WAIT_S = 1.0

# A garbled schema gives SQLITE_ERROR, and a garbled key can collide with a new one.
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
# A bad sector, or a write-ahead log that was cut short. Other errors of input and output come from a full disk.
_UNREADABLE_CODES = (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_SHORT_READ)


class DamagedError(Exception):
    """The file does not hold what was written to it."""


class NewerFormatError(StorageError):
    """The file is left alone, as only a later release can read it."""


class Database:
    """Its methods raise DamagedError for damage, and sqlite3.Error for a full, read-only or busy disk."""

    def __init__(self, path: Path, access: Literal["mode=rw", "immutable=1"] = "mode=rw") -> None:
        self.path = path
        self._sqlite = sqlite3.connect(
            f"{path.absolute().as_uri()}?{access}",
            uri=True,
            check_same_thread=False,
            timeout=BUSY_WAIT_S,
            isolation_level=None,
        )
        # Garbled text then fails its own row's checksum, and not the whole query.
        self._sqlite.text_factory = partial(str, encoding="utf-8", errors="replace")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._sqlite.close()

    def run(self, statement: str, *values: object) -> list[Any]:
        with _damage_raised():
            return self._sqlite.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.run("BEGIN")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._sqlite.rollback()

    def format(self) -> int:
        found: int = self.run("PRAGMA user_version")[0][0]
        if found > FORMAT:
            raise NewerFormatError(f"{self.path} was made by a newer Zonk Table; upgrade this one to open it.")
        return found

    def create_tables(self) -> None:
        for statement in (*SCHEMA, f"PRAGMA user_version = {FORMAT}"):
            self.run(statement)

    def prepare_for_play(self) -> None:
        """Each commit is synced to a write-ahead log that stays small, and others can read meanwhile."""
        self.run("PRAGMA journal_mode = WAL")
        self.run("PRAGMA synchronous = FULL")
        self.run(f"PRAGMA wal_autocheckpoint = {WAL_PAGES}")
        self.run(f"PRAGMA journal_size_limit = {2 * WAL_PAGES * 4096}")

    def checkpoint(self) -> None:
        """Moves the write-ahead log into the file itself, as far as that holds nobody up."""
        self.run("PRAGMA wal_checkpoint(PASSIVE)")

    def put(self, *rows: Row) -> None:
        """Writes rows of one kind, in place of any with the same key."""
        if rows:
            table, places = TABLES[type(rows[0])].name, ", ".join("?" * (len(rows[0]) + 1))
            if isinstance(rows[0], ShownRow):
                self.run("DELETE FROM shown")
            with _damage_raised():
                sealed = ((*row, checksum(row)) for row in rows)
                self._sqlite.executemany(f"REPLACE INTO {table} VALUES ({places})", sealed)

    def rows(self, kind: type[R], clause: str = "", *values: object) -> Iterator[R]:
        with _damage_raised():
            for columns in self._sqlite.execute(f"SELECT * FROM {TABLES[kind].name} {clause}", values):
                if not is_intact(kind, columns):
                    raise DamagedError
                yield kind._make(columns[:-1])

    def shown(self) -> ShownRow:
        if len(found := list(self.rows(ShownRow))) != 1:
            raise DamagedError
        return found[0]

    def game(self, game_id: int) -> StoredGame | None:
        row = next(self.rows(GameRow, "WHERE id = ?", game_id), None)
        game = StoredGame(row, tuple(self.rows(StepRow, "WHERE game = ? ORDER BY seq", game_id)))
        if (row or game.steps) and not game.is_whole:
            raise DamagedError
        return game if row else None

    def check_pages(self) -> None:
        if self.run("PRAGMA quick_check(1)") != [("ok",)]:
            raise DamagedError

    def check(self) -> None:
        """Reads the whole file: its pages, its schema, every row's checksum, and that no game or step is missing."""
        self.check_pages()
        if self.format() != FORMAT or not set(SCHEMA) <= {sql for (sql,) in self.run("SELECT sql FROM sqlite_master")}:
            raise DamagedError
        deleted = {row.game for row in self.rows(DeletedRow)}
        if not all(game_id in deleted or self.game(game_id) for game_id in range(1, self.shown().last_game + 1)):
            raise DamagedError
        list(self.rows(RenameRow))
        list(self.rows(TotalRow))

    def copy_to(self, path: Path) -> None:
        """The copy stands alone, with no write-ahead log beside it."""
        with Database(path) as copy, _damage_raised():
            copy.run("PRAGMA journal_mode = OFF")
            self._sqlite.backup(copy._sqlite)
            copy.run("PRAGMA journal_mode = OFF")

    def readable(self, query: str, *values: object) -> tuple[list[Any], bool]:
        """A query's rows as far as the first damaged page, unchecked, and whether that was all of them."""
        found: list[Any] = []
        with suppress(DamagedError), _damage_raised():
            found.extend(self._sqlite.execute(query, values))
            return found, True
        return found, False


def existing(path: Path) -> Database:
    # SQLite would take an empty file for a new one, and delete the write-ahead log beside it.
    if not (path.is_file() and path.stat().st_size):
        raise DamagedError
    return Database(path)


def is_intact(kind: type[Row], columns: tuple[object, ...]) -> bool:
    return len(columns) == len(kind._fields) + 1 and checksum(columns[:-1]) == columns[-1]


@contextmanager
def _damage_raised() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0)
        if code & 0xFF in _DAMAGE_CODES or code in _UNREADABLE_CODES:
            raise DamagedError from error
        raise
    except UnicodeDecodeError as error:  # SQLite's message quoted a garbled schema
        raise DamagedError from error
