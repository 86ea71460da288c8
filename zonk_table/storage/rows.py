"""The format of games.db: its tables, and a typed row for each.

SQLite checks the structure of its pages and not what they hold, so every row ends in a checksum of its other columns.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

# Stored as the file's user_version. It rises, once in a release, when the release before could not read the file.
FORMAT = 2


class StepRow(NamedTuple):
    """One step of a game's log. `seq` counts from 1 in each game. A row never changes once it is written."""

    game: int
    seq: int
    id: int
    source: str
    events: str


class GameRow(NamedTuple):
    """`summary` is JSON, written when the game closes. `steps` is how many the game has: 0 if damage took them."""

    id: int
    started: str
    summary: str | None
    steps: int


class RenameRow(NamedTuple):
    """Applies to the names written before `version`, in one `game` or, with None, in all."""

    version: int
    old: str
    new: str
    game: int | None


class DeletedRow(NamedTuple):
    """An id with no game. It is remembered so that no repair brings the game back from a backup."""

    game: int


class TotalRow(NamedTuple):
    """One player's sums over closed games. They can be worked out again from the summaries."""

    key: str
    name: str
    last_game: int
    games: int
    wins: int
    turns: int
    zonks: int
    points: int
    best_turn: int


class ShownRow(NamedTuple):
    """The one row of its table.

    `version` is the newest that phones may have seen. `passing` is 1 if that view held something which a restart
    loses, such as a timer. `last_game` is the highest id ever given. `notice` tells the next start about a repair.
    """

    version: int = 0
    passing: int = 0
    last_game: int = 0
    notice: str | None = None


Row = StepRow | GameRow | RenameRow | DeletedRow | TotalRow | ShownRow


class SqlTable(NamedTuple):
    name: str
    definition: str


TABLES: dict[type[Row], SqlTable] = {
    ShownRow: SqlTable("shown", "(version INTEGER, passing INTEGER, last_game INTEGER, notice TEXT, checksum INTEGER)"),
    GameRow: SqlTable("games", "(id INTEGER PRIMARY KEY, started TEXT, summary TEXT, steps INTEGER, checksum INTEGER)"),
    StepRow: SqlTable(
        "steps",
        "(game INTEGER, seq INTEGER, id INTEGER, source TEXT, events TEXT, checksum INTEGER, PRIMARY KEY (game, seq))"
        " WITHOUT ROWID",
    ),
    RenameRow: SqlTable("renames", "(version INTEGER PRIMARY KEY, old TEXT, new TEXT, game INTEGER, checksum INTEGER)"),
    DeletedRow: SqlTable("deleted", "(game INTEGER PRIMARY KEY, checksum INTEGER)"),
    TotalRow: SqlTable(
        "totals",
        "(key TEXT PRIMARY KEY, name TEXT, last_game INTEGER, games INTEGER, wins INTEGER, turns INTEGER,"
        " zonks INTEGER, points INTEGER, best_turn INTEGER, checksum INTEGER) WITHOUT ROWID",
    ),
}
SCHEMA = [f"CREATE TABLE {table.name} {table.definition}" for table in TABLES.values()]


def checksum(columns: Iterable[object]) -> int:
    return zlib.crc32("\n".join(map(str, columns)).encode())


@dataclass(frozen=True, slots=True)
class StoredGame:
    """What one file holds of a game. In a damaged file, the `row` or any of the `steps` may be missing.

    Format 1 has no checksums, so there a game is `doubtful` when its log does not lead to its summary.
    `likely_started` is the date in a damaged row, if that still is a date.
    """

    row: GameRow | None
    steps: tuple[StepRow, ...]
    doubtful: bool = False
    likely_started: str | None = None

    @property
    def is_whole(self) -> bool:
        return self.row is not None and [step.seq for step in self.steps] == list(range(1, self.row.steps + 1))
