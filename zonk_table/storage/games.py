"""From stored rows to a replayed game, and from a game to its summary and the players' totals."""

import logging
from dataclasses import dataclass, replace

import msgspec

from zonk_table.game import events as e
from zonk_table.game import log
from zonk_table.game.log import Game, Source, Step
from zonk_table.storage.database import Database
from zonk_table.storage.renames import NO_RENAMES, Renames
from zonk_table.storage.rows import GameRow, StoredGame, TotalRow
from zonk_table.view.game import game_view

_logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Result:
    """How one player did in one game."""

    name: str
    score: int
    turns: int
    zonks: int
    points: int
    best_turn: int


@dataclass(frozen=True, slots=True)
class Summary:
    """A game `counts` in the standings if it had a throw and was not practice. Names are as they were at `version`."""

    players: tuple[Result, ...]
    winner: int | None
    counts: bool = True
    version: int = 0

    @classmethod
    def of(cls, game: Game, version: int) -> "Summary":
        state, results = game.state, []
        for number, player in enumerate(state.players):
            turns = [entry.points for entry in state.entries(number)]
            best = max(turns, default=0)
            results.append(Result(player.name, state.score(number), len(turns), turns.count(0), sum(turns), best))
        return cls(tuple(results), state.winner, state.has_throw and len(results) > 1, version)

    @classmethod
    def decode(cls, text: str) -> "Summary":
        return msgspec.json.decode(text, type=cls)

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


def read_steps(stored: StoredGame, renames: Renames) -> list[Step]:
    """The log, with its players under their present names."""
    steps = []
    for row in stored.steps:
        events = list(log.decode(row.events))
        for at, event in enumerate(events):
            if isinstance(event, e.Started):
                events[at] = replace(event, names=tuple(renames.present_name(n, row.game, row.id) for n in event.names))
            elif isinstance(event, e.Joined):
                events[at] = replace(event, name=renames.present_name(event.name, row.game, row.id))
        steps.append(Step(row.id, Source(row.source), tuple(events)))
    return steps


def replayed(stored: StoredGame, renames: Renames = NO_RENAMES) -> Game | None:
    """None if the game has no log, or one that this program fails on. That is not damage, so its rows must stay."""
    if not stored.steps:
        return None
    try:
        game = log.replay(stored.steps[0].game, read_steps(stored, renames))
        game_view(game)  # a game that cannot be shown would stop the table from starting
    except Exception:
        _logger.exception("Game %d could not be replayed.", stored.steps[0].game)
        return None
    return game


def read_summary(database: Database, row: GameRow, renames: Renames) -> Summary:
    """With its players under their present names. Only a closed game has one stored, so any other is replayed."""
    if row.summary is None:
        game = replayed(database.game(row.id), renames)
        return Summary.of(game, game.last.id) if game else Summary((), None, counts=False)
    summary = Summary.decode(row.summary)
    players = (replace(each, name=renames.present_name(each.name, row.id, summary.version)) for each in summary.players)
    return replace(summary, players=tuple(players))


def totals_with(database: Database, game_id: int, summary: Summary, renames: Renames) -> list[TotalRow]:
    """The totals of a game's players, with that game added. Games must be added oldest first."""
    totals = []
    for number, result in enumerate(summary.players if summary.counts else ()):
        key = renames.person(result.name)
        before = next(database.rows(TotalRow, "WHERE key = ?", key), TotalRow(key, result.name))
        counts = before.games + 1, before.wins + (summary.winner == number)
        sums = before.turns + result.turns, before.zonks + result.zonks, before.points + result.points
        totals.append(TotalRow(key, result.name, game_id, *counts, *sums, max(before.best_turn, result.best_turn)))
    return totals


def recount(database: Database, renames: Renames) -> None:
    database.run("DELETE FROM totals")
    for row in database.rows(GameRow, "WHERE summary NOT NULL ORDER BY id"):
        database.put(*totals_with(database, row.id, read_summary(database, row, renames), renames))
