"""What phones and scripts see of past games, and how they rename a player or delete a game."""

from dataclasses import dataclass
from pathlib import Path

from zonk_table.base.errors import RefusedError, StorageError, ZonkError
from zonk_table.game.log import Game, Step
from zonk_table.game.names import name_key
from zonk_table.storage.database import DamagedError, Database
from zonk_table.storage.disk import explained
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.games import Result, Summary, add_to_totals, read_steps, read_summary, replayed
from zonk_table.storage.rows import DeletedRow, GameRow, RenameRow, StoredGame, TotalRow
from zonk_table.storage.sources import live_source
from zonk_table.storage.store import Store

MOST_PLAYERS_LISTED = 100
_READING = "read the history"


class MissingError(ZonkError):
    """There is no such game or player."""


@dataclass(frozen=True, slots=True)
class ListedGame:
    """A game that does not `count` had no throw. Of a `damaged` one, no more than this is known."""

    id: int
    started: str
    players: tuple[Result, ...]
    winner: int | None
    finished: bool
    closed: bool
    counts: bool
    damaged: bool


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    games: int
    wins: int
    best_turn: int
    zonk_rate: float
    average: float


@dataclass(frozen=True, slots=True)
class LoggedGame:
    id: int
    started: str
    steps: list[Step]
    game: Game


class History:
    """Reading is safe from any thread. `rename` and `delete` change what the Table shows: see Table.edit_history."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def games(self, before: int | None = None, limit: int = 20) -> list[ListedGame]:
        """Newest first."""

        def page(database: Database) -> list[ListedGame]:
            below = min(before or self._store.next_game_id, self._store.next_game_id)
            rows = list(database.rows(GameRow, "WHERE id < ? ORDER BY id DESC LIMIT ?", below, limit))
            return [self._listed(database, row) for row in rows]

        return self._store.use(_READING, page)

    def standings(self) -> list[Standing]:
        """The players who played most recently, newest first."""

        def recent(database: Database) -> list[TotalRow]:
            rows = list(database.rows(TotalRow, "ORDER BY last_game DESC, key LIMIT ?", MOST_PLAYERS_LISTED))
            latest = self._store.latest
            # A win is stored when its game closes, as a challenge may yet overturn it, but it shows at once.
            if not latest or latest.state.closed or latest.state.winner is None:
                return rows
            for player in latest.state.players:
                rows += database.rows(TotalRow, "WHERE key = ?", name_key(player.name))
            totals = {row.key: row for row in rows}
            add_to_totals(totals, latest.id, Summary.of(latest, latest.last.id))
            return sorted(totals.values(), key=lambda row: (-row.last_game, row.key))[:MOST_PLAYERS_LISTED]

        return [
            Standing(row.name, row.games, row.wins, row.best_turn, row.zonks / turns, row.points / turns)
            for row in self._store.use(_READING, recent)
            for turns in [max(row.turns, 1)]
        ]

    def names(self) -> list[str]:
        """Who might play next: those in the newest game, and then the others."""
        latest = self._store.latest
        playing = [player.name for player in latest.state.players] if latest else []
        keys = set(map(name_key, playing))
        return playing + [row.name for row in self.standings() if name_key(row.name) not in keys]

    def game(self, game_id: int) -> LoggedGame:
        stored = self._store.use(_READING, lambda database: self._stored(database, game_id))
        if not (logged := _logged(stored, self._store.renames)):
            cause = "a fault in this program stops it" if stored.steps else "damage left only its result"
            raise MissingError(f"Game {game_id} cannot be opened: {cause}.", "game_damaged")
        return logged

    def rename(self, old: str, new: str, game_id: int | None, version: int) -> None:
        """In one game, or with None in all. If someone is called `new` already, the two become one player."""

        def keys_by_game(database: Database) -> dict[int, set[str]]:
            rows = database.rows(GameRow) if game_id is None else [self._stored(database, game_id).row]
            games = [self._listed(database, row) for row in list(rows) if row]
            return {game.id: {name_key(player.name) for player in game.players} for game in games}

        played = {game: keys for game, keys in self._store.use(_READING, keys_by_game).items() if name_key(old) in keys}
        if not played:
            where = "has played here" if game_id is None else f"played in game {game_id}"
            raise MissingError(f"Nobody called {old} {where}.", "no_such_player")
        together = [game for game, keys in played.items() if name_key(new) in keys - {name_key(old)}]
        if together:
            sentence = f"{old} and {new} are two players in game {max(together)}, so they cannot become one."
            raise RefusedError(sentence, "name_taken")
        self._store.rename(RenameRow(version, old, new, game_id))

    def delete(self, game_id: int, version: int) -> None:
        self._store.use(_READING, lambda database: self._stored(database, game_id))
        latest = self._store.latest
        if latest and latest.id == game_id and not latest.state.closed:
            raise RefusedError(f"Game {game_id} is still open; only a closed game can be deleted.", "game_open")
        self._store.delete(game_id, version)

    def _stored(self, database: Database, game_id: int) -> StoredGame:
        if not 0 < game_id < self._store.next_game_id or list(database.rows(DeletedRow, "WHERE game = ?", game_id)):
            raise MissingError(f"There is no game {game_id}.", "no_such_game")
        if not (stored := database.game(game_id)):
            raise DamagedError
        return stored

    def _listed(self, database: Database, row: GameRow) -> ListedGame:
        latest, renames = self._store.latest, self._store.renames
        in_play = latest if latest and latest.id == row.id and not latest.state.closed else None
        summary = read_summary(row, renames)
        # A past game has no summary if its end was lost, or if it could not be resumed.
        if not summary and (game := in_play or replayed(self._stored(database, row.id), renames)):
            summary = Summary.of(game, game.last.id)
        damaged = not (summary and row.steps)
        summary = summary or Summary((), None, counts=False)
        return ListedGame(
            row.id,
            row.started,
            summary.players,
            summary.winner,
            finished=summary.winner is not None,
            closed=not in_play,
            counts=summary.counts,
            damaged=damaged,
        )


def recent_games(data: Path, count: int) -> list[LoggedGame]:
    """A data folder's last games that can be read, newest first. It changes nothing, so a table may be running."""
    path, games = DataFolder(data).database, list[LoggedGame]()
    with explained(f"read the games in {data}", data), live_source(path) as source:
        for game_id in range(source.last_game(), 0, -1):
            stored = source.game(game_id)
            if stored.is_whole and (logged := _logged(stored, source.renames)):
                games.append(logged)
            if len(games) == count:
                break
        if source.damaged and not games and path.exists():
            raise StorageError(f"{path} is damaged; `zonk run` repairs it.")
    return games


def _logged(stored: StoredGame, renames: list[RenameRow]) -> LoggedGame | None:
    game = replayed(stored, renames)
    return LoggedGame(game.id, stored.row.started, read_steps(stored, renames), game) if game and stored.row else None
