"""From stored rows to a replayed game, and from a game to its summary and the players' totals."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import msgspec

from zonk_table.game import events as e
from zonk_table.game import log
from zonk_table.game.log import Game, Source, Step
from zonk_table.game.names import name_key
from zonk_table.storage.rows import GameRow, RenameRow, StoredGame, TotalRow
from zonk_table.view.game import game_view

_logger = logging.getLogger(__name__)
_key = lru_cache(maxsize=4096)(name_key)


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
    """A game `counts` in the standings if it had a throw. The names are as they were at `version`."""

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
        return cls(tuple(results), state.winner, state.has_throw, version)

    @classmethod
    def decode(cls, text: str) -> "Summary":
        return msgspec.json.decode(text, type=cls)

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


def read_steps(stored: StoredGame, renames: Sequence[RenameRow] = ()) -> list[Step]:
    """The log, with its players under their present names."""
    steps = []
    for row in stored.steps:
        events = list(log.decode(row.events))
        for at, event in enumerate(events):
            if isinstance(event, e.Started):
                names = tuple(_present_name(name, row.game, row.id, renames) for name in event.names)
                events[at] = replace(event, names=names)
            elif isinstance(event, e.Joined):
                events[at] = replace(event, name=_present_name(event.name, row.game, row.id, renames))
        steps.append(Step(row.id, Source(row.source), tuple(events)))
    return steps


def replayed(stored: StoredGame, renames: Sequence[RenameRow] = ()) -> Game | None:
    """None if the game has no log, or a log that this program fails on.

    Such a failure is a fault in the program and not on the disk, so the rows must stay as they are.
    """
    if not stored.steps:
        return None
    game_id = stored.steps[0].game
    try:
        game = log.replay(game_id, read_steps(stored, renames))
        game_view(game)  # a game that cannot be shown would stop the table from starting
    except Exception:
        _logger.exception("Game %d could not be replayed.", game_id)
        return None
    return game


def read_summary(row: GameRow, renames: Sequence[RenameRow]) -> Summary | None:
    """A closed game's summary, with its players under their present names."""
    if row.summary is None:
        return None
    summary = Summary.decode(row.summary)
    if renames:
        players = (replace(p, name=_present_name(p.name, row.id, summary.version, renames)) for p in summary.players)
        return replace(summary, players=tuple(players))
    return summary


def add_to_totals(totals: dict[str, TotalRow], game_id: int, summary: Summary) -> None:
    """Games must be added oldest first. `totals` goes by each name's key."""
    for number, result in enumerate(summary.players if summary.counts else ()):
        key = _key(result.name)
        before = totals.get(key) or TotalRow(key, result.name, 0, 0, 0, 0, 0, 0, 0)
        totals[key] = TotalRow(
            key,
            result.name,
            game_id,
            # An old game may hold two names that now are one person's.
            before.games + (before.last_game != game_id),
            before.wins + (summary.winner == number),
            before.turns + result.turns,
            before.zonks + result.zonks,
            before.points + result.points,
            max(before.best_turn, result.best_turn),
        )


def totals_of(rows: Iterable[GameRow], renames: Sequence[RenameRow]) -> list[TotalRow]:
    totals: dict[str, TotalRow] = {}
    for row in rows:
        if summary := read_summary(row, renames):
            add_to_totals(totals, row.id, summary)
    return list(totals.values())


def _present_name(name: str, game_id: int, written_at: int, renames: Sequence[RenameRow]) -> str:
    for rename in renames:
        applies = written_at < rename.version and rename.game in (None, game_id)
        # Other spellings of the new name take it too, or the standings might go on showing one of them.
        if applies and _key(name) in (_key(rename.old), _key(rename.new)):
            name = rename.new
    return name
