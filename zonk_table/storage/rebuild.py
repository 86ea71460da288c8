"""A new file of games in today's format: a copy of a sound file, or the repair of a damaged one.

Repair has one rule. Start from the newest sound backup, and add the moves after it that are still known: those in the
damaged file whose checksums hold, and those that the running table has in memory.
"""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from zonk_table.game.names import name_key
from zonk_table.storage import rows as r
from zonk_table.storage.database import DamagedError, Database, Index, NewerFormatError, R
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.formats import Format1Database, reading
from zonk_table.storage.games import Summary, read_summary, recount, replayed
from zonk_table.storage.renames import NO_RENAMES, Renames

# Phones may have seen versions that no file remembers, and a version must never come twice.
VERSIONS_SKIPPED = 1_000_000


@dataclass
class Losses:
    """What a repair could not bring back. With `maybe_more`, there is no telling what came after the backup."""

    games: int = 0
    logs: int = 0
    moves: int = 0
    maybe_more: bool = False

    def in_words(self, recovered: int, had_backup: bool) -> str:
        unknown = (
            "anything after the last backup may be lost" if had_backup else "with no good backup, more may be lost"
        )
        phrases = {
            f"{_counted(self.games, 'game')} lost": self.games,
            f"{_counted(self.logs, 'game')} left with only a result": self.logs,
            f"{_counted(self.moves, 'move')} lost from the end of a game": self.moves,
            unknown: self.maybe_more,
        }
        losses = [phrase for phrase, applies in phrases.items() if applies] or ["nothing was lost"]
        return f"{_counted(recovered, 'game')} recovered; {'; '.join(losses)}."


def write_games(target: Path, index: Index, games: Iterable[r.StoredGame]) -> int:
    """Fills `target` anew, and says with how many games. Every other id up to the last is noted as deleted."""
    target.write_bytes(b"")
    missing, lookalikes = set(range(1, index.shown.last_game + 1)), set(index.renames.lookalikes)
    with closing(Database(target)) as database:
        database.run("PRAGMA journal_mode = OFF")
        with database.transaction():
            database.run(f"PRAGMA user_version = {r.FORMAT}")
            for table in r.TABLES.values():
                database.run(f"CREATE TABLE {table}")
            for row, steps in games:
                if row:
                    database.put(row, *steps)
                    missing.remove(row.id)
                    keys = [name_key(player.name) for player in read_summary(database, row, NO_RENAMES).players]
                    lookalikes |= {r.LookalikeRow(key) for key in keys if keys.count(key) > 1}
            database.put(index.shown, *index.renames.rows, *lookalikes, *map(r.DeletedRow, missing))
            recount(database, replace(index.renames, lookalikes=frozenset(lookalikes)))
    return index.shown.last_game - len(missing)


def copy_games(source: Path, target: Path, least_version: int = 0) -> int:
    """Raises DamagedError unless all of `source` is sound, and it has come as far as `least_version`."""
    with reading(source) as database:
        if (index := database.index()).shown.version < least_version:
            raise DamagedError
        return write_games(target, index, database.checked_games())


def backed_up_version(folder: DataFolder) -> int:
    """A games.db that is behind this has lost its write-ahead log, or is an old copy."""
    for path in folder.backups():
        with suppress(DamagedError, NewerFormatError, sqlite3.Error), reading(path) as backup:
            return backup.index().shown.version
    return 0


def repair_games(
    folder: DataFolder, target: Path, known: Index | None = None, known_games: Mapping[int, r.StoredGame] | None = None
) -> tuple[int, str]:
    """Gives how many games it recovered, and a sentence on what was lost. A running table says what it knows."""
    losses, path = Losses(), _newest_sound_backup(folder)
    with reading(folder.database) as damaged, reading(path) if path else nullcontext() as backup:
        damaged.tolerate_damage()
        backed_up = backup.index() if backup else Index()
        index = known or _recovered_index(backed_up, damaged, backed_up_version(folder), losses)

        def recovered(game_id: int) -> r.StoredGame:
            if known_games and game_id in known_games:
                return known_games[game_id]
            start = backup.game(game_id) if backup and backed_up.has(game_id) else r.StoredGame()
            return _recovered_game(game_id, start, damaged, index, losses)

        count = write_games(target, index, map(recovered, index.game_ids()))
    return count, losses.in_words(count, had_backup=bool(path))


def is_sound(path: Path) -> bool:
    with suppress(DamagedError), reading(path) as database:
        database.check()
        return True
    return False


def _newest_sound_backup(folder: DataFolder) -> Path | None:
    for path in folder.backups():
        with suppress(NewerFormatError, sqlite3.Error):  # an older backup may still do
            if is_sound(path):
                return path
    return None


def _recovered_index(old: Index, damaged: Database, least_version: int, losses: Losses) -> Index:
    # Only an index that is whole, has checksums and is behind no backup tells all that there was.
    losses.maybe_more = True
    with suppress(DamagedError, sqlite3.OperationalError):
        losses.maybe_more = damaged.index().shown.version < least_version or isinstance(damaged, Format1Database)
    shown = [old.shown, *_readable(damaged, r.ShownRow)]
    version = max(least_version, *(row.version for row in shown)) + VERSIONS_SKIPPED
    last_game = max([row.last_game for row in shown] + [row.id for row in _readable(damaged, r.GameRow)])
    renames = tuple(sorted({*old.renames.rows, *_readable(damaged, r.RenameRow)}, key=lambda row: row.version))
    deleted = old.deleted | {row.game for row in _readable(damaged, r.DeletedRow)}
    return Index(r.ShownRow(version, 0, last_game), Renames(renames, old.renames.lookalikes), deleted)


def _recovered_game(game_id: int, start: r.StoredGame, damaged: Database, index: Index, losses: Losses) -> r.StoredGame:
    """`start` is what the backup has of the game."""
    row = next(iter(_readable(damaged, r.GameRow, "WHERE id = ?", game_id)), None)
    if row and start.row and row.started != start.row.started:
        start = r.StoredGame()  # release 0.1.0 gave an id again after damage, so this is another game
    if start.row and start.row.summary:
        return start  # a closed game never changes
    steps = list(start.steps)
    for step in _readable(damaged, r.StepRow, "WHERE game = ? AND seq > ? ORDER BY seq", game_id, len(steps)):
        if step.seq == len(steps) + 1:
            steps.append(step)
    if row and row.summary and len(steps) < row.steps:
        losses.logs += 1
        return r.StoredGame(row._replace(steps=0))
    if row and row.summary:
        return r.StoredGame(row, tuple(steps))
    if not steps:
        losses.games += 1
        return r.StoredGame()
    losses.moves += max(0, row.steps - len(steps)) if row else 0
    losses.maybe_more |= not row or game_id < index.shown.last_game  # every game but the last was closed
    # Its result, if the log reaches it, has the names as they were then.
    renames = replace(index.renames, rows=tuple(each for each in index.renames.rows if each.version < steps[-1].id))
    game = replayed(r.StoredGame(None, tuple(steps)), renames)
    summary = Summary.of(game, steps[-1].id).encode() if game and game.state.closed else None
    started = dated.started if (dated := row or start.row) else datetime.now(UTC).isoformat(timespec="seconds")
    return r.StoredGame(r.GameRow(game_id, started, summary, len(steps)), tuple(steps))


def _readable(damaged: Database, kind: type[R], clause: str = "", *values: object) -> list[R]:
    """The rows before the first that is damaged, or none if the table itself is garbled."""
    found: list[R] = []
    try:
        found.extend(damaged.rows(kind, clause, *values))
    except (DamagedError, sqlite3.OperationalError) as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR:
            raise  # a full or busy disk, which is no reason to give rows up
    return found


def _counted(count: int, noun: str) -> str:
    return f"1 {noun} was" if count == 1 else f"{count:,} {noun}s were"
