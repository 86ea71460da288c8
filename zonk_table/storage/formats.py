"""Reading a file of games of any released format, as rows of today's."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from zonk_table.base.errors import DamagedError, NewerFormatError
from zonk_table.game import log
from zonk_table.storage.database import Database
from zonk_table.storage.games import GameResult, decode_result, replayed
from zonk_table.storage.index import Index
from zonk_table.storage.rows import FORMAT, TABLES, GameRow, LookalikeRow, Row, ShownRow, StepRow, StoredGame

# Replaying is the only way to check a game of format 1, and replaying thousands would hold up the start.
FORMAT_1_GAMES_REPLAYED = 300
# A higher id in a file of format 1 is a garbled one.
FORMAT_1_HIGHEST_ID = 1_000_000
_FORMAT_1_TABLES: dict[type[Row], str] = {
    ShownRow: "shown (version INTEGER NOT NULL, passing INTEGER NOT NULL)",
    GameRow: "games (id INTEGER PRIMARY KEY, started TEXT NOT NULL, summary TEXT)",
    StepRow: "steps (\n    game INTEGER NOT NULL, seq INTEGER NOT NULL, id INTEGER NOT NULL, source TEXT NOT NULL,"
    " events TEXT NOT NULL,\n    PRIMARY KEY (game, seq)\n) WITHOUT ROWID",
}
_OLDER_TABLES = {1: _FORMAT_1_TABLES, 2: {kind: table for kind, table in TABLES.items() if kind is not LookalikeRow}}
# Without this, SQLite refuses a whole file for a missing end or one garbled table.
TOLERATE_DAMAGE = "PRAGMA writable_schema = ON"


class Format1Database(Database):
    """It has no checksums, so a row is good if it makes sense, and a game if its log leads to its result."""

    def game(self, game_id: int) -> StoredGame:
        row, steps = stored = super().game(game_id)
        if not row.summary:
            return stored
        summary = decode_result(row.summary)
        # Whether a game counts was not stored. One in which anyone scored does, and the others are quick to replay.
        if game_id > self._last_game() - FORMAT_1_GAMES_REPLAYED or not any(each.points for each in summary.players):
            if not (game := replayed(steps, Index())) or replace(again := GameResult.of(game), counts=True) != summary:
                raise DamagedError
            summary = again
        return StoredGame(row._replace(summary=summary.encode()), steps)

    def _checked(self, kind: type[Row], columns: tuple[Any, ...]) -> tuple[Any, ...]:
        with suppress(ValueError, TypeError):
            match columns:
                case (int(), 0 | 1) if kind is ShownRow and self._last_game() <= FORMAT_1_HIGHEST_ID:
                    return (*columns, self._last_game())
                case (int(game), started, summary) if kind is GameRow and game <= FORMAT_1_HIGHEST_ID:
                    if datetime.fromisoformat(started) and (summary is None or decode_result(summary)):
                        return (*columns, self.run("SELECT count(*) FROM steps WHERE game = ?", game)[0][0])
                case (int(), int(), int(), source, str(events)) if log.Source(source) and log.decode(events):
                    return columns
        raise DamagedError

    def _last_game(self) -> int:
        return self.run("SELECT max(id) FROM games")[0][0] or 0


@contextmanager
def reading(path: Path) -> Iterator[Database]:
    """One moment of a file that a table may be writing to. A missing or empty file reads as a damaged one."""
    # With no write-ahead log, no table is running, and a full or read-only disk need not find room for one.
    access = "mode=rw" if Path(f"{path}-wal").exists() else "immutable=1"
    if not (path.is_file() and path.stat().st_size):
        access = "mode=memory"  # SQLite would take the file for a new one, and delete the log beside it
    found = FORMAT
    with suppress(DamagedError), closing(Database(path, access)) as database:
        database.run(TOLERATE_DAMAGE)
        found = database.run("PRAGMA user_version")[0][0]
    if found > FORMAT:
        raise NewerFormatError(f"{path} was made by a newer Zonk Table; upgrade this one to open it.")
    with closing((Format1Database if found == 1 else Database)(path, access)) as database:
        database.tables = _OLDER_TABLES.get(found, TABLES)
        database.run("BEGIN")
        yield database
