"""Games on disk: the append-only log, and the summaries that history reads."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from zonk_table.errors import StorageError
from zonk_table.game import log
from zonk_table.game.actions import name_key
from zonk_table.game.log import Game, Source, Step
from zonk_table.game.state import State
from zonk_table.storage.database import BACKUPS, DamagedError, Database, is_damage
from zonk_table.storage.pictures import Pictures
from zonk_table.view.notices import Json

MOST_PLAYERS_LISTED = 100
# Phones may have seen versions that a backup never did.
_VERSIONS_SKIPPED_ON_RECOVERY = 1_000_000
_LARGEST_ID = 2**63 - 1

_ADD_TO_TOTALS = """
INSERT INTO totals VALUES (:key, :name, :game, 1, :won, :turns, :zonks, :points, :best_turn)
ON CONFLICT (key) DO UPDATE SET name = :name, last_game = :game, games = games + 1, wins = wins + :won,
    turns = turns + :turns, zonks = zonks + :zonks, points = points + :points, best_turn = max(best_turn, :best_turn)
"""


class Store:
    """Not thread-safe: the Table takes turns for it. Only `database.back_up` may run beside the rest.

    On opening, `latest` is the newest game, `version` the newest that anyone may have seen, and `notice` says
    whether a damaged database had to be replaced. Without `repair`, damage is an error instead.
    """

    def __init__(self, folder: Path, *, repair: bool = True) -> None:
        self.database = Database(folder)
        self.pictures = Pictures(folder / "pictures")
        self.notice: str | None = None
        with self._guarded(f"open the games in {folder}"):
            folder.mkdir(parents=True, exist_ok=True)
            damaged: list[Path] = []
            while not self._open():
                if not repair or len(damaged) > BACKUPS:
                    raise StorageError(f"{self.database.path} is damaged; `zonk run` sets it aside and uses a backup.")
                aside, restored = self.database.recover(len(damaged))
                damaged.append(aside)
                outcome = "the newest good backup is in use" if restored else "there was no good backup"
                self.notice = f"The saved games were damaged and are set aside as {damaged[0].name}; {outcome}."
        self.version: int = self.version + (_VERSIONS_SKIPPED_ON_RECOVERY if self.notice else 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def write(self, version: int, *, passing: bool, games: list[tuple[Game, Step]]) -> None:
        """Adds each step to the game that it led to, all or nothing, and notes the `version` that will show them.

        `passing` says that the view holds something which a restart would lose, such as a fault or a timer.
        """
        with self._guarded("save the game"), self._db as db:
            db.execute("UPDATE shown SET version = ?, passing = ?", (version, passing))
            for game, step in games:
                started = datetime.now(UTC).isoformat(timespec="seconds")
                db.execute("INSERT OR IGNORE INTO games (id, started) VALUES (?, ?)", (game.id, started))
                db.execute(
                    "INSERT INTO steps VALUES (?, (SELECT ifnull(max(seq), 0) + 1 FROM steps WHERE game = ?), ?, ?, ?)",
                    (game.id, game.id, step.id, step.source, log.encode(step.events)),
                )
                if game.state.closed:
                    self._summarise(game)

    def steps(self, game_id: int) -> list[Step]:
        with self._guarded("read the game"):
            return self._steps(game_id) if 0 < game_id <= _LARGEST_ID else []

    def history(self, before: int | None, limit: int, current: Game | None) -> list[Json]:
        below = _LARGEST_ID if before is None else max(0, min(before, _LARGEST_ID))
        with self._guarded("read the history"):
            rows = self._db.execute("SELECT * FROM games WHERE id < ? ORDER BY id DESC LIMIT ?", (below, limit))
            return [
                {"id": game_id, "started": started} | (json.loads(kept) if kept else _summary(current.state))
                for game_id, started, kept in rows
                if current
            ]

    def standings(self) -> list[Json]:
        """Totals over closed games, for the players who played most recently, newest first."""
        with self._guarded("read the history"):
            rows = self._db.execute(
                "SELECT name, games, wins, best_turn, 1.0 * zonks / max(turns, 1), 1.0 * points / max(turns, 1)"
                " FROM totals ORDER BY last_game DESC LIMIT ?",
                (MOST_PLAYERS_LISTED,),
            )
            columns = ("name", "games", "wins", "best_turn", "zonk_rate", "average")
            return [dict(zip(columns, row, strict=True)) for row in rows]

    def _open(self) -> bool:
        db = None
        try:
            db = self._db = self.database.connect()
            ((self.version, passing),) = db.execute("SELECT version, passing FROM shown")
            self.version += passing
            (newest,) = db.execute("SELECT max(id) FROM games").fetchone()
            self.latest = log.replay(newest, self._steps(newest)) if newest else None
        except (sqlite3.Error, DamagedError, ValueError, LookupError, TypeError) as error:
            if db:
                db.close()
            if isinstance(error, sqlite3.Error) and not is_damage(error):
                raise
            return False
        return True

    def _steps(self, game_id: int) -> list[Step]:
        rows = self._db.execute("SELECT id, source, events FROM steps WHERE game = ? ORDER BY seq", (game_id,))
        return [Step(step_id, Source(source), log.decode(events)) for step_id, source, events in rows]

    def _summarise(self, game: Game) -> None:
        summary = _summary(game.state)
        self._db.execute("UPDATE games SET summary = ? WHERE id = ?", (json.dumps(summary), game.id))
        for number, player in enumerate(summary["players"]):
            facts = {"key": name_key(player["name"]), "game": game.id, "won": summary["winner"] == number}
            self._db.execute(_ADD_TO_TOTALS, player | facts)

    @contextmanager
    def _guarded(self, purpose: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StorageError(f"Could not {purpose}: {cause}.", "storage") from error


def _summary(state: State) -> Json:
    players = []
    for number, player in enumerate(state.players):
        turns = [entry.points for entry in state.entries(number)]
        players.append(
            {
                "name": player.name,
                "score": state.score(number),
                "turns": len(turns),
                "zonks": turns.count(0),
                "points": sum(turns),
                "best_turn": max(turns, default=0),
            }
        )
    return {"players": players, "winner": state.standing.winner, "finished": state.standing.winner is not None}
