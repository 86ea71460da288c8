"""The database file: opening it, its version, its backups, and what happens when it is damaged."""

import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from zonk_table.errors import StorageError

FORMAT = 1
BACKUPS = 3
# Checking reads the whole file, so a larger one is checked with its backup, while the table already plays.
CHECK_AT_START_BYTES = 8_000_000

_SCHEMA = f"""
BEGIN;
CREATE TABLE games (id INTEGER PRIMARY KEY, started TEXT NOT NULL, summary TEXT);
CREATE TABLE steps (
    game INTEGER NOT NULL, seq INTEGER NOT NULL, id INTEGER NOT NULL, source TEXT NOT NULL, events TEXT NOT NULL,
    PRIMARY KEY (game, seq)
) WITHOUT ROWID;
CREATE TABLE totals (
    key TEXT PRIMARY KEY, name TEXT NOT NULL, last_game INTEGER NOT NULL, games INTEGER NOT NULL, wins INTEGER NOT NULL,
    turns INTEGER NOT NULL, zonks INTEGER NOT NULL, points INTEGER NOT NULL, best_turn INTEGER NOT NULL
);
CREATE INDEX recent_players ON totals (last_game);
CREATE TABLE shown (version INTEGER NOT NULL, passing INTEGER NOT NULL);
INSERT INTO shown VALUES (0, 0);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class DamagedError(Exception):
    """The file is not a whole database of ours."""


def is_damage(error: sqlite3.Error) -> bool:
    """A full, read-only or busy disk is not damage, and must not cost anyone their games."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "games.db"
        self._backups = folder / "backups"
        self._partial = self._backups / "partial.tmp"
        self._damage_mark = folder / "games.db.is-damaged"

    @property
    def is_small(self) -> bool:
        return self.path.stat().st_size <= CHECK_AT_START_BYTES

    def connect(self) -> sqlite3.Connection:
        emptied = self.path.exists() and not self.path.stat().st_size and self._newest_first()
        if emptied or self._damage_mark.exists():
            raise DamagedError
        connection = sqlite3.connect(self.path, check_same_thread=False, timeout=1)
        try:
            (found,) = connection.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise StorageError(f"{self.path} was made by a newer Zonk Table; upgrade this one to open it.")
            if self.is_small and not _is_whole(connection):
                raise DamagedError
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            if not found:
                connection.executescript(_SCHEMA)
        except BaseException:
            connection.close()
            raise
        return connection

    def recover(self, attempt: int) -> tuple[Path, bool]:
        """Sets the damaged file aside and puts the newest backup not yet tried in its place.

        Returns where the file went, and whether there was such a backup.
        """
        backup = next(iter(self._newest_first()[attempt:]), None)
        copy = backup and shutil.copyfile(backup, self._partial)  # first, as a full disk must move nothing
        aside = next(path for n in count(1) if not (path := self.path.with_name(f"damaged-{n}.db")).exists())
        for ending in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(f"{self.path}{ending}").rename(f"{aside}{ending}")
        if copy:
            copy.rename(self.path)
        self._damage_mark.unlink(missing_ok=True)
        return aside, bool(backup)

    def back_up(self) -> None:
        """Safe from any thread while the table plays. A damaged database never replaces a good backup."""
        older, partial = self._newest_first(), self._partial
        try:
            self._backups.mkdir(exist_ok=True)
            partial.unlink(missing_ok=True)
            with closing(sqlite3.connect(self.path)) as source, closing(sqlite3.connect(partial)) as copy:
                if not _is_whole(source):
                    self._damage_mark.touch()
                    raise StorageError("The saved games are damaged; restart the table to use the newest backup.")
                source.backup(copy)
            partial.rename(self._backups / f"games-{int(older[0].stem[6:]) + 1 if older else 1:08}.db")
            for backup in older[BACKUPS - 1 :]:
                backup.unlink()
        except (sqlite3.Error, OSError) as error:
            with suppress(OSError):
                partial.unlink()
            raise StorageError(f"The games could not be backed up: {error}.") from error

    def _newest_first(self) -> list[Path]:
        return sorted(self._backups.glob(f"games-{'[0-9]' * 8}.db"), reverse=True)


def _is_whole(connection: sqlite3.Connection) -> bool:
    try:
        return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.Error as error:
        if is_damage(error):
            return False
        raise
