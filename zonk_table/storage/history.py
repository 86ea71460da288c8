"""What phones and scripts see of past games, and how they rename a player or delete a game."""

import math

import msgspec

from zonk_table.base.errors import MissingError, RefusedError
from zonk_table.game.log import Game, Step
from zonk_table.storage.database import Database
from zonk_table.storage.games import GameResult, PlayerResult, read_result, read_steps, replayed, totals_with
from zonk_table.storage.rows import DeletedRow, GameRow, RenameRow, StoredGame, TotalRow
from zonk_table.storage.store import Store

MOST_PLAYERS_LISTED = 100
_READING = "read the history"


class ListedGame(msgspec.Struct, frozen=True):
    """Only a game that `counts` is in the standings. Of a `damaged` one, no more than this is known."""

    id: int
    started: str
    players: tuple[PlayerResult, ...]
    winner: int | None
    counts: bool
    finished: bool
    closed: bool
    damaged: bool


class Standing(msgspec.Struct, frozen=True):
    name: str
    games: int
    wins: int
    best_turn: int
    zonk_rate: float
    average: float


class LoggedGame(msgspec.Struct, frozen=True):
    started: str
    steps: list[Step]
    game: Game


class GameHistory:
    """Reading is safe from any thread. `rename` and `delete` change what the Table shows: see Table.edit_history."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def games(self, before: int | None = None, limit: int = 20) -> list[ListedGame]:
        """Newest first. A `limit` of -1 gives them all."""
        page = "WHERE id < ? ORDER BY id DESC LIMIT ?", before or math.inf, limit
        return self._store.use(_READING, lambda db: [self._listed(db, row) for row in list(db.rows(GameRow, *page))])

    def standings(self) -> list[Standing]:
        """The players who played most recently, newest first."""

        def recent(database: Database) -> list[TotalRow]:
            rows = list(database.rows(TotalRow, "ORDER BY last_game DESC, key LIMIT ?", MOST_PLAYERS_LISTED))
            # A win is stored when its game closes, as a challenge may yet overturn it, but it shows at once.
            if (game := self._in_play) and game.state.winner is not None:
                rows += totals_with(database, game.id, GameResult.of(game), self._store.index)
            return sorted({row.key: row for row in rows}.values(), key=lambda row: (-row.last_game, row.key))

        return [
            Standing(row.name, row.games, row.wins, row.best_turn, row.zonks / turns, row.points / turns)
            for row in self._store.use(_READING, recent)[:MOST_PLAYERS_LISTED]
            for turns in [max(row.turns, 1)]
        ]

    def names(self) -> list[str]:
        """Who might play next: those in the newest game, and then the others."""
        latest, person = self._store.latest, self._store.index.person
        playing = [player.name for player in latest.state.players] if latest else []
        return playing + [row.name for row in self.standings() if person(row.name) not in map(person, playing)]

    def game(self, game_id: int) -> LoggedGame:
        row, steps = self._stored(game_id)
        if not (game := replayed(steps, self._store.index)):
            cause = "a fault in this program stops it" if steps else "damage left only its result"
            raise MissingError(f"That game cannot be opened: {cause}.", "game_damaged")
        return LoggedGame(row.started, read_steps(steps, self._store.index), game)

    def rename(self, old: str, new: str, game_id: int | None, version: int) -> None:
        """In one game, or with None in all. If someone is called `new` already, the two become one player."""
        games = self.games(limit=-1) if game_id is None else self.games(self._stored(game_id).row.id + 1, limit=1)
        person = self._store.index.person
        line_ups = [{person(player.name) for player in game.players} for game in games]
        if not any(person(old) in people for people in line_ups):
            where = "has played here" if game_id is None else "played in that game"
            raise MissingError(f"Nobody called {old} {where}.", "no_such_player")
        if person(old) != person(new) and any({person(old), person(new)} <= people for people in line_ups):
            sentence = f"{old} and {new} have played in the same game, so they cannot become one player."
            raise RefusedError(sentence, "name_taken")
        rename = RenameRow(version, old, new, game_id)
        self._store.edit("rename the player", version, lambda database: database.put(rename))

    def delete(self, game_id: int, version: int) -> None:
        def remove(database: Database) -> None:
            database.run("DELETE FROM steps WHERE game = ?", game_id)
            database.run("DELETE FROM games WHERE id = ?", game_id)
            database.put(DeletedRow(game_id))

        steps = self._stored(game_id).steps
        if self._in_play and self._in_play.id == game_id:
            raise RefusedError("That game is still open; only a closed game can be deleted.", "game_open")
        self._store.edit("delete the game", version, remove)
        self._store.pictures.remove(step.id for step in steps)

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
        summary = GameResult.of(game) if game else read_result(database, row, self._store.index)
        result = summary.players, summary.winner, summary.counts
        finished, damaged = summary.winner is not None, not (summary.players and row.steps)
        return ListedGame(row.id, row.started, *result, finished=finished, closed=not game, damaged=damaged)
