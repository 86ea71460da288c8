"""A new file of games in today's format: a copy of a sound file, or the repair of a damaged one.

Repair has one rule. Start from the newest sound backup, and add the moves after it that are still known: those in the
damaged file whose checksums hold, and those that the running table has in memory.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing, nullcontext, suppress
from pathlib import Path

from zonk_table.base.errors import DamagedError, NewerFormatError
from zonk_table.game.names import name_key
from zonk_table.storage import rows as r
from zonk_table.storage.database import Database, R
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.formats import TOLERATE_DAMAGE, Format1Database, reading
from zonk_table.storage.games import GameResult, read_result, recount, replayed
from zonk_table.storage.index import Index

# Phones may have seen versions that no file remembers, and a version must never come twice.
VERSIONS_SKIPPED = 1_000_000


def rebuild(
    folder: DataFolder, target: Path, known: Index | None = None, known_games: Mapping[int, r.StoredGame] | None = None
) -> tuple[int, str | None]:
    """Gives the number of games, and a sentence on what was lost if they needed repair.

    A running table that has met damage hands in the index and the games that are `known` to it.
    """
    least_version = backed_up_version(folder)
    if not known:
        if not folder.has_games():
            return write_games(target, Index(), ()), None
        with suppress(DamagedError), reading(folder.database) as database:
            return write_games(target, database.index(least_version), database.checked_games()), None
    path = next((path for path in folder.backups() if shown_in(path, if_sound=True).version), None)
    with reading(folder.database) as damaged, reading(path) if path else nullcontext() as backup:
        salvage = _Salvage(backup, damaged)
        index = known or salvage.index(least_version)
        games = ((known_games or {}).get(game_id) or salvage.game(game_id, index) for game_id in index.game_ids())
        count = write_games(target, index, filter(None, games))
    return count, f"{_counted(count, 'game')} recovered; {salvage.losses()}."


def write_games(target: Path, index: Index, games: Iterable[r.StoredGame]) -> int:
    """Fills `target` anew, and says with how many games. Every other id up to the last is noted as deleted."""
    target.write_bytes(b"")
    missing = set(range(1, index.shown.last_game + 1))
    with closing(Database(target)) as database:
        database.run("PRAGMA journal_mode = OFF")
        with database.transaction():
            database.run(f"PRAGMA user_version = {r.FORMAT}")
            for table in r.TABLES.values():
                database.run(f"CREATE TABLE {table}")
            for row, steps in games:
                database.put(row, *steps)
                missing.remove(row.id)
                keys = [name_key(player.name) for player in read_result(database, row, Index()).players]
                database.put(*(r.LookalikeRow(key) for key in keys if keys.count(key) > 1))
            database.put(index.shown, *index.renames, *index.lookalikes, *map(r.DeletedRow, missing))
            recount(database)
    return index.shown.last_game - len(missing)


def shown_in(path: Path, *, if_sound: bool = False) -> r.ShownRow:
    """How far a file has come: nowhere, if it cannot be read. `if_sound` has all of it checked first."""
    with suppress(DamagedError, NewerFormatError, sqlite3.Error), reading(path) as database:
        if if_sound:
            database.check()
        return database.index().shown
    return r.ShownRow()


def backed_up_version(folder: DataFolder) -> int:
    return next((shown.version for shown in map(shown_in, folder.backups()) if shown.version), 0)


class _Salvage:
    """Adds what a damaged file still holds to what a backup has, and counts what is lost."""

    def __init__(self, backup: Database | None, damaged: Database) -> None:
        self._backup, self._backed_up, self._damaged = backup, backup.index() if backup else Index(), damaged
        self._lost: Counter[tuple[str, str]] = Counter()
        self._maybe_more = False  # there is no telling what came after the backup
        damaged.run(TOLERATE_DAMAGE)

    def losses(self) -> str:
        losses = [f"{_counted(count, noun)} {fate}" for (noun, fate), count in self._lost.items() if count]
        what = "anything after the last backup" if self._backup else "with no good backup, more"
        return "; ".join([*losses, f"{what} may be lost"] if self._maybe_more else losses) or "nothing was lost"

    def index(self, least_version: int) -> Index:
        # Only an index that is whole, has checksums and is behind no backup tells all that there was.
        old, self._maybe_more = self._backed_up, True
        with suppress(DamagedError, sqlite3.OperationalError):
            self._damaged.index(least_version)
            self._maybe_more = isinstance(self._damaged, Format1Database)
        shown = [old.shown, *self._rows(r.ShownRow)]
        version = max(least_version, *(row.version for row in shown)) + VERSIONS_SKIPPED
        last_game = max([row.last_game for row in shown] + [row.id for row in self._rows(r.GameRow)])
        renames = tuple(sorted({*old.renames, *self._rows(r.RenameRow)}, key=lambda row: row.version))
        deleted = old.deleted.union(self._rows(r.DeletedRow))
        return Index(r.ShownRow(version, 0, last_game), renames, old.lookalikes, deleted)

    def game(self, game_id: int, index: Index) -> r.StoredGame | None:
        old = self._backup.game(game_id) if self._backup and self._backed_up.has(game_id) else None
        row = next(iter(self._rows(r.GameRow, "WHERE id = ?", game_id)), None)
        if row and old and row.started != old.row.started:
            old = None  # release 0.1.0 gave an id again after damage, so this is another game
        if old and old.row.summary:
            return old  # a closed game never changes
        steps = old.steps if old else ()
        for step in self._rows(r.StepRow, "WHERE game = ? AND seq > ? ORDER BY seq", game_id, len(steps)):
            if step.seq == len(steps) + 1:
                steps += (step,)
        if row and row.summary:
            whole = len(steps) >= row.steps
            self._lost["game", "left with only a result"] += not whole
            return r.StoredGame(row, steps) if whole else r.StoredGame(row._replace(steps=0), ())
        if not steps:
            self._lost["game", "lost"] += 1
            return None
        self._lost["move", "lost from the end of a game"] += max(0, row.steps - len(steps)) if row else 0
        self._maybe_more |= not row or game_id < index.shown.last_game  # every game but the last was closed
        game = replayed(steps, index)
        summary = GameResult.of(game, index.shown.version).encode() if game and game.state.closed else None
        row = row or (old.row if old else r.GameRow.begun(game_id))
        return r.StoredGame(row._replace(summary=summary, steps=len(steps)), steps)

    def _rows(self, kind: type[R], clause: str = "", *values: object) -> list[R]:
        """The damaged file's rows before the first that is spoilt, or none if the table itself is garbled."""
        found: list[R] = []
        try:
            found.extend(self._damaged.rows(kind, clause, *values))
        except (DamagedError, sqlite3.OperationalError) as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR:
                raise  # a full or busy disk, which is no reason to give rows up
        return found


def _counted(count: int, noun: str) -> str:
    return f"1 {noun} was" if count == 1 else f"{count:,} {noun}s were"
