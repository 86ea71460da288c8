"""The format of games.db: its tables, and a typed row for each."""

from datetime import UTC, datetime
from typing import NamedTuple

# Stored as the file's user_version. It rises, once in a release, when the release before could not read the file.
FORMAT = 3


class StepRow(NamedTuple):
    """One step of a game's log. `seq` counts from 1 in each game. A row never changes once it is written."""

    game: int
    seq: int
    id: int
    source: str
    events: str


class GameRow(NamedTuple):
    """`summary` is its result as JSON, written when it closes. `steps` is how many it has: 0 if damage took them."""

    id: int
    started: str
    summary: str | None
    steps: int

    @classmethod
    def begun(cls, game_id: int) -> "GameRow":
        return cls(game_id, datetime.now(UTC).isoformat(timespec="seconds"), None, 0)


class RenameRow(NamedTuple):
    """Applies to the names written before `version`, in one `game` or, with None, in all."""

    version: int
    old: str
    new: str
    game: int | None


class LookalikeRow(NamedTuple):
    """The `name_key` of two names that sat in one game, as release 0.1.0 allowed of "Mary Ann" and "MaryAnn"."""

    key: str


class DeletedRow(NamedTuple):
    """An id with no game. It is remembered so that no repair brings the game back from a backup."""

    game: int


class TotalRow(NamedTuple):
    """One player's sums over closed games. They can be worked out again from the summaries."""

    key: str
    name: str
    last_game: int = 0
    games: int = 0
    wins: int = 0
    turns: int = 0
    zonks: int = 0
    points: int = 0
    best_turn: int = 0


class ShownRow(NamedTuple):
    """The one row of its table.

    `version` is the newest that phones may have seen. `shows_unsaved` (stored as "passing") is 1 if that view held
    something which a restart loses, such as a timer. `last_game` is the highest id ever given. `notice` tells the next
    start about a repair.
    """

    version: int = 0
    shows_unsaved: int = 0
    last_game: int = 0
    notice: str | None = None


Row = StepRow | GameRow | RenameRow | LookalikeRow | DeletedRow | TotalRow | ShownRow

# Each table's name and then its columns, to the letter as SQLite stores them.
TABLES: dict[type[Row], str] = {
    ShownRow: "shown (version INTEGER, passing INTEGER, last_game INTEGER, notice TEXT, checksum INTEGER)",
    GameRow: "games (id INTEGER PRIMARY KEY, started TEXT, summary TEXT, steps INTEGER, checksum INTEGER)",
    StepRow: "steps (game INTEGER, seq INTEGER, id INTEGER, source TEXT, events TEXT, checksum INTEGER,"
    " PRIMARY KEY (game, seq)) WITHOUT ROWID",
    RenameRow: "renames (version INTEGER PRIMARY KEY, old TEXT, new TEXT, game INTEGER, checksum INTEGER)",
    LookalikeRow: "lookalikes (key TEXT PRIMARY KEY, checksum INTEGER) WITHOUT ROWID",
    DeletedRow: "deleted (game INTEGER PRIMARY KEY, checksum INTEGER)",
    TotalRow: "totals (key TEXT PRIMARY KEY, name TEXT, last_game INTEGER, games INTEGER, wins INTEGER, turns INTEGER,"
    " zonks INTEGER, points INTEGER, best_turn INTEGER, checksum INTEGER) WITHOUT ROWID",
}


class StoredGame(NamedTuple):
    row: GameRow
    steps: tuple[StepRow, ...]
