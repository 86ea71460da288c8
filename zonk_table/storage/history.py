"""What phones and scripts see of past games, and how they rename a player or delete a game."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from zonk_table.base.errors import RefusedError, StorageError, ZonkError
from zonk_table.game.log import Game, Step
from zonk_table.storage.database import DamagedError, Database
from zonk_table.storage.disk import explained
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.formats import reading
from zonk_table.storage.games import Result, Summary, read_steps, read_summary, replayed, totals_with
from zonk_table.storage.renames import Renames
from zonk_table.storage.rows import GameRow, RenameRow, StoredGame, TotalRow
from zonk_table.storage.store import Store

MOST_PLAYERS_LISTED = 100
_READING = "read the history"


class MissingError(ZonkError):
    """There is no such game or player."""


@dataclass(frozen=True, slots=True)
class ListedGame:
    """Only a game that `counts` is in the standings. Of a `damaged` one, no more than this is known."""

    id: int
    started: str
    players: tuple[Result, ...]
    winner: int | None
    counts: bool
    finished: bool
    closed: bool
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
        """Newest first. A `limit` of -1 gives them all."""

        def page(database: Database) -> list[ListedGame]:
            below = min(before or self._store.next_game_id, self._store.next_game_id)
            rows = list(database.rows(GameRow, "WHERE id < ? ORDER BY id DESC LIMIT ?", below, limit))
            return [self._listed(database, row) for row in rows]

        return self._store.use(_READING, page)

    def standings(self) -> list[Standing]:
        """The players who played most recently, newest first."""

        def recent(database: Database) -> list[TotalRow]:
            rows = list(database.rows(TotalRow, "ORDER BY last_game DESC, key LIMIT ?", MOST_PLAYERS_LISTED))
            # A win is stored when its game closes, as a challenge may yet overturn it, but it shows at once.
            if (game := self._in_play) and game.state.winner is not None:
                rows += totals_with(database, game.id, Summary.of(game, game.last.id), self._store.renames)
            return sorted({row.key: row for row in rows}.values(), key=lambda row: (-row.last_game, row.key))

        return [
            Standing(row.name, row.games, row.wins, row.best_turn, row.zonks / turns, row.points / turns)
            for row in self._store.use(_READING, recent)[:MOST_PLAYERS_LISTED]
            for turns in [max(row.turns, 1)]
        ]

    def names(self) -> list[str]:
        """Who might play next: those in the newest game, and then the others."""
        latest, person = self._store.latest, self._store.renames.person
        playing = [player.name for player in latest.state.players] if latest else []
        return playing + [row.name for row in self.standings() if person(row.name) not in map(person, playing)]

    def game(self, game_id: int) -> LoggedGame:
        stored = self._stored(game_id)
        if not (logged := _logged(stored, self._store.renames)):
            cause = "a fault in this program stops it" if stored.steps else "damage left only its result"
            raise MissingError(f"That game cannot be opened: {cause}.", "game_damaged")
        return logged

    def rename(self, old: str, new: str, game_id: int | None, version: int) -> None:
        """In one game, or with None in all. If someone is called `new` already, the two become one player."""
        if game_id is not None:
            self._stored(game_id)
        games = self.games(limit=-1) if game_id is None else self.games(before=game_id + 1, limit=1)
        person = self._store.renames.person
        line_ups = [{person(player.name) for player in game.players} for game in games]
        if not any(person(old) in people for people in line_ups):
            where = "has played here" if game_id is None else "played in that game"
            raise MissingError(f"Nobody called {old} {where}.", "no_such_player")
        if person(old) != person(new) and any({person(old), person(new)} <= people for people in line_ups):
            sentence = f"{old} and {new} have played in the same game, so they cannot become one player."
            raise RefusedError(sentence, "name_taken")
        self._store.rename(RenameRow(version, old, new, game_id))

    def delete(self, game_id: int, version: int) -> None:
        self._stored(game_id)
        if self._in_play and self._in_play.id == game_id:
            raise RefusedError("That game is still open; only a closed game can be deleted.", "game_open")
        self._store.delete(game_id, version)

    @property
    def _in_play(self) -> Game | None:
        latest = self._store.latest
        return latest if latest and not latest.state.closed else None

    def _stored(self, game_id: int) -> StoredGame:
        def read(database: Database) -> StoredGame:
            if not self._store.index.has(game_id):
                raise MissingError(f"There is no game {game_id}.", "no_such_game")
            return database.game(game_id)

        return self._store.use(_READING, read)

    def _listed(self, database: Database, row: GameRow) -> ListedGame:
        game = self._in_play if self._in_play and self._in_play.id == row.id else None
        summary = Summary.of(game, game.last.id) if game else read_summary(database, row, self._store.renames)
        result = summary.players, summary.winner, summary.counts
        finished, damaged = summary.winner is not None, not (summary.players and row.steps)
        return ListedGame(row.id, row.started, *result, finished=finished, closed=not game, damaged=damaged)


def recent_games(data: Path, count: int) -> list[LoggedGame]:
    """A data folder's last games that can be opened, newest first. It changes nothing, so a table may be running."""
    if not (path := DataFolder(data).database).exists():
        return []
    with explained(f"read the games in {data}", data), reading(path) as database:
        try:
            renames, rows = database.index().renames, database.rows(GameRow, "ORDER BY id DESC")
            return list(islice(filter(None, (_logged(database.game(row.id), renames) for row in rows)), count))
        except DamagedError:
            raise StorageError(f"{path} is damaged; `zonk run` repairs it.") from None


def _logged(stored: StoredGame, renames: Renames) -> LoggedGame | None:
    game = replayed(stored, renames)
    return LoggedGame(game.id, stored.row.started, read_steps(stored, renames), game) if game and stored.row else None
