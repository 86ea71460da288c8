"""What can still be read from a file of games that may be damaged, or of an older format."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from zonk_table.game import log
from zonk_table.storage.database import DamagedError, Database, NewerFormatError, R, existing, is_intact
from zonk_table.storage.games import Summary, replayed
from zonk_table.storage.rows import FORMAT, TABLES, DeletedRow, GameRow, RenameRow, ShownRow, StepRow, StoredGame

# The search for a game's steps ends after this many in a row that cannot be read: about twenty pages.
MOST_STEPS_SKIPPED = 500
# Replaying is the only way to check a game of format 1, and replaying thousands would hold up the start.
FORMAT_1_GAMES_REPLAYED = 300
# A higher id in a file of format 1 is a garbled one.
FORMAT_1_HIGHEST_ID = 1_000_000


@dataclass
class SalvageSource:
    """Rows that are known to be good. `damaged` turns true when reading meets any that are not."""

    shown: ShownRow | None = None
    renames: list[RenameRow] = field(default_factory=list)
    deleted: list[DeletedRow] = field(default_factory=list)
    games: dict[int, StoredGame] = field(default_factory=dict)
    damaged: bool = False

    def last_game(self) -> int:
        return self.shown.last_game if self.shown else 0

    def game(self, game_id: int) -> StoredGame:
        return self.games.get(game_id, StoredGame(None, ()))

    def check(self) -> None:
        """Also looks for damage where no game lies."""


class _FileSource(SalvageSource):
    def __init__(self, database: Database) -> None:
        super().__init__()
        self._database = database
        self._read_small_tables()
        self.damaged |= self.shown is None

    def last_game(self) -> int:
        return self.shown.last_game if self.shown else self._highest_id()

    def game(self, game_id: int) -> StoredGame:
        row = next(iter(self._rows(GameRow, "WHERE id = ?", game_id)), None)
        steps = tuple(self._steps(game_id))
        game = self._game(row, steps) if row else StoredGame(None, steps, likely_started=self._likely_started(game_id))
        self.damaged |= bool(game.row or game.steps) and not game.is_whole
        return game

    def check(self) -> None:
        try:
            self._check_file()
        except DamagedError:
            self.damaged = True

    def _check_file(self) -> None:
        self._database.check()

    def _read_small_tables(self) -> None:
        self.shown = next(iter(self._rows(ShownRow)), None)
        self.renames, self.deleted = self._rows(RenameRow), self._rows(DeletedRow)

    def _highest_id(self) -> int:
        games, steps = (
            self._rows(GameRow, "ORDER BY id DESC LIMIT 2"),
            self._rows(StepRow, "ORDER BY game DESC LIMIT 2"),
        )
        return max([row.id for row in games] + [row.game for row in steps], default=0)

    def _steps(self, game_id: int) -> list[StepRow]:
        found, complete = self._database.readable("SELECT * FROM steps WHERE game = ? ORDER BY seq", game_id)
        if not complete:
            # A damaged page ends a scan, but the steps beyond it can be looked up one by one.
            self.damaged, found, last_found = True, [], 0
            for seq in count(1):
                step, complete = self._database.readable("SELECT * FROM steps WHERE game = ? AND seq = ?", game_id, seq)
                found, last_found = found + step, seq if step else last_found
                if (complete and not step) or seq - last_found > MOST_STEPS_SKIPPED:
                    break
        return self._good(StepRow, found)

    def _rows(self, kind: type[R], clause: str = "", *values: object) -> list[R]:
        found, complete = self._database.readable(f"SELECT * FROM {TABLES[kind].name} {clause}", *values)
        self.damaged |= not complete
        return self._good(kind, found)

    def _good(self, kind: type[R], found: list[Any]) -> list[R]:
        rows = [row for columns in found if (row := self._row(kind, columns))]
        self.damaged |= len(rows) < len(found)
        return rows

    def _row(self, kind: type[R], columns: Any) -> R | None:
        return kind._make(columns[:-1]) if is_intact(kind, columns) else None

    def _game(self, row: GameRow, steps: tuple[StepRow, ...]) -> StoredGame:
        return StoredGame(row, steps)

    def _likely_started(self, game_id: int) -> str | None:
        found, _ = self._database.readable("SELECT started FROM games WHERE id = ?", game_id)
        with suppress(LookupError, TypeError, ValueError):
            return datetime.fromisoformat(found[0][0]).isoformat()
        return None


class _Format1Source(_FileSource):
    """The first release's file, as rows of today's format. It has no checksums, so a row is good if it makes sense."""

    def _check_file(self) -> None:
        self._database.check_pages()

    def _read_small_tables(self) -> None:
        shown = self._rows(ShownRow)
        self.shown = shown[0]._replace(last_game=self._highest_id()) if shown else None

    def _row(self, kind: type[R], columns: Any) -> R | None:
        with suppress(ValueError, TypeError):
            match columns:
                case (int(), 0 | 1) if kind is ShownRow:
                    return kind._make((*columns, 0, None))
                case (int(game), str(started), summary) if kind is GameRow and game <= FORMAT_1_HIGHEST_ID:
                    datetime.fromisoformat(started)
                    return kind._make((game, started, summary, 0))
                case (int(game), int(), int(), source, str(events)) if kind is StepRow and game <= FORMAT_1_HIGHEST_ID:
                    if log.Source(source) and log.decode(events):
                        return kind._make(columns)
        return None

    def _game(self, row: GameRow, steps: tuple[StepRow, ...]) -> StoredGame:
        """Adds what format 1 did not store: how many steps the game has, and whether it counts."""
        row = row._replace(steps=max((step.seq for step in steps), default=0))
        if row.summary is None:
            return StoredGame(row, steps)
        try:
            summary = Summary.decode(row.summary)
        except (ValueError, TypeError):
            self.damaged = True
            return StoredGame(row._replace(summary=None), steps)
        if not (steps and '["Closed"' in steps[-1].events):
            row = row._replace(steps=row.steps + 1)  # at least the closing step is missing
        game, doubtful = StoredGame(row, steps), False
        recent = row.id > self.last_game() - FORMAT_1_GAMES_REPLAYED
        # An older game in which anyone scored is taken to count. The others are short, and quick to replay.
        if game.is_whole and (recent or not any(player.points for player in summary.players)):
            again = replayed(game)
            doubtful = not again or replace(Summary.of(again, 0), counts=True) != summary
            summary = replace(summary, counts=not again or again.state.has_throw)
        return StoredGame(row._replace(summary=summary.encode()), steps, doubtful)


@contextmanager
def live_source(path: Path) -> Iterator[SalvageSource]:
    """One moment of a games.db that a table may be writing to. A missing or empty file is a damaged source."""
    with ExitStack() as stack:
        source = SalvageSource(damaged=True)
        with suppress(DamagedError):
            try:
                source = _source(stack.enter_context(existing(path)))
            except sqlite3.OperationalError:
                # A full or read-only disk has no room for SQLite's own files. A stopped table's file needs none.
                wal = Path(f"{path}-wal")
                if wal.exists() and wal.stat().st_size:
                    raise
                source = _source(stack.enter_context(Database(path, "immutable=1")))
        yield source


@contextmanager
def backup_source(path: Path) -> Iterator[SalvageSource]:
    """A backup that cannot be opened is an empty source, so that the others can be tried."""
    with ExitStack() as stack:
        source = SalvageSource(damaged=True)
        with suppress(sqlite3.Error, NewerFormatError):
            source = _source(stack.enter_context(Database(path, "immutable=1")))
        yield source


def _source(database: Database) -> SalvageSource:
    try:
        # Without this, SQLite refuses a whole file for a missing end or one garbled table.
        database.run("PRAGMA writable_schema = ON")
        database.run("BEGIN")
        stated = database.format()
        has_checksums = any(column[1] == "checksum" for column in database.run("PRAGMA table_info(steps)"))
    except DamagedError:
        return SalvageSource(damaged=True)
    source = _FileSource(database) if has_checksums else _Format1Source(database)
    source.damaged |= stated != (FORMAT if has_checksums else 1)
    return source
