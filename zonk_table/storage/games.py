"""From stored rows to a replayed game, and from a game to its summary and the players' totals."""

import logging
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from zonk_table.game import events as e
from zonk_table.game import log
from zonk_table.game.log import Game, Source, Step
from zonk_table.storage.database import Database
from zonk_table.storage.index import Index
from zonk_table.storage.rows import GameRow, StepRow, TotalRow
from zonk_table.view.game import game_view

_logger = logging.getLogger(__name__)


class PlayerResult(msgspec.Struct, frozen=True):
    name: str
    score: int
    turns: int
    zonks: int
    points: int
    best_turn: int


class GameResult(msgspec.Struct, frozen=True):
    """A game `counts` in the standings if it had a throw and was not practice. Names are as they were at `version`."""

    players: tuple[PlayerResult, ...]
    winner: int | None
    counts: bool = True
    version: int = 0

    @classmethod
    def of(cls, game: Game, version: int = 0) -> "GameResult":
        state, players = game.state, []
        for number, player in enumerate(state.players):
            turns = [entry.points for entry in state.entries(number)]
            best = max(turns, default=0)
            players.append(PlayerResult(player.name, state.score(number), len(turns), turns.count(0), sum(turns), best))
        return cls(tuple(players), state.winner, state.has_throw and len(players) > 1, version)

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


decode_result = msgspec.json.Decoder(GameResult).decode


def read_steps(rows: Sequence[StepRow], index: Index) -> list[Step]:
    """The log, with its players under their present names."""
    steps = []
    for row in rows:
        events = list(log.decode(row.events))
        for at, event in enumerate(events):
            if isinstance(event, e.Started):
                events[at] = replace(event, names=tuple(index.present_name(n, row.game, row.id) for n in event.names))
            elif isinstance(event, e.Joined):
                events[at] = replace(event, name=index.present_name(event.name, row.game, row.id))
        steps.append(Step(row.id, Source(row.source), tuple(events)))
    return steps


def replayed(rows: Sequence[StepRow], index: Index) -> Game | None:
    """None if the game has no log, or one that this program fails on. That is not damage, so its rows must stay."""
    if not rows:
        return None
    try:
        game = log.replay(rows[0].game, read_steps(rows, index))
        game_view(game)  # a game that cannot be shown would stop the table from starting
    except Exception:
        _logger.exception("Game %d could not be replayed.", rows[0].game)
        return None
    return game


def read_result(database: Database, row: GameRow, index: Index) -> GameResult:
    """With its players under their present names. Only a closed game has one stored, so any other is replayed."""
    if row.summary is None:
        game = replayed(database.game(row.id).steps, index)
        return GameResult.of(game) if game else GameResult((), None, counts=False)
    result = decode_result(row.summary)
    players = (replace(each, name=index.present_name(each.name, row.id, result.version)) for each in result.players)
    return replace(result, players=tuple(players))


def totals_with(database: Database, game_id: int, result: GameResult, index: Index) -> Iterator[TotalRow]:
    """The totals of a game's players, with that game added. Games must be added oldest first."""
    for number, player in enumerate(result.players if result.counts else ()):
        key = index.person(player.name)
        before = next(database.rows(TotalRow, "WHERE key = ?", key), TotalRow(key, player.name))
        counts = before.games + 1, before.wins + (result.winner == number)
        sums = before.turns + player.turns, before.zonks + player.zonks, before.points + player.points
        yield TotalRow(key, player.name, game_id, *counts, *sums, max(before.best_turn, player.best_turn))


def recount(database: Database) -> None:
    index = database.index()
    database.run("DELETE FROM totals")
    for row in database.rows(GameRow, "WHERE summary NOT NULL ORDER BY id"):
        database.put(*totals_with(database, row.id, read_result(database, row, index), index))
