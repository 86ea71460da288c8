"""A whole new file of games, from all that a damaged or older one and its backups still hold."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count, takewhile
from pathlib import Path

from zonk_table.storage.database import Database
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.games import Summary, replayed, totals_of
from zonk_table.storage.rows import DeletedRow, GameRow, RenameRow, ShownRow, StoredGame
from zonk_table.storage.sources import SalvageSource, backup_source, live_source

# Phones may have seen versions that no file remembers, and a version must never come twice.
VERSIONS_SKIPPED = 1_000_000
MOST_IDS_NAMED = 5


@dataclass
class Salvaged:
    """What came of a salvage. With `end_unknown`, there is no telling how much was played after the newest backup."""

    damaged: bool = False
    end_unknown: bool = False
    games: int = 0
    lost: list[int] = field(default_factory=list)
    only_result: list[int] = field(default_factory=list)
    moves_lost: dict[int, int] = field(default_factory=dict)

    def in_words(self) -> str:
        losses = [f"{_games(self.lost)} could not be recovered"] if self.lost else []
        if self.only_result:
            losses.append(f"of {_games(self.only_result)} only the result is left")
        for game, moves in list(self.moves_lost.items())[:MOST_IDS_NAMED]:
            losses.append(f"game {game} lost its last {'move' if moves == 1 else f'{moves} moves'}")
        if self.end_unknown:
            losses.append(
                "anything played after the last backup may be lost" if self.games else "there was no good backup"
            )
        kept = {0: "No games were", 1: "1 game was"}.get(self.games, f"{self.games:,} games were")
        return f"{kept} recovered; {'; '.join(losses or ['nothing was lost'])}."


@contextmanager
def sources_in(folder: DataFolder) -> Iterator[list[SalvageSource]]:
    """games.db and then its backups, newest first."""
    with ExitStack() as stack:
        live = stack.enter_context(live_source(folder.database))
        yield [live, *(stack.enter_context(backup_source(path)) for path in folder.backups())]


def salvage(sources: Sequence[SalvageSource], target: Path) -> Salvaged:
    """Fills the empty file `target`. The first of the `sources` is the newest, and the rest fill its gaps."""
    newest, outcome = sources[0], Salvaged()
    newest.check()
    version = max((source.shown.version for source in sources if source.shown), default=0)
    shown = newest.shown if newest.shown and newest.shown.version == version else None
    outcome.end_unknown = shown is None
    last_game = shown.last_game if shown else max(source.last_game() for source in sources)
    renames = sorted({rename.version: rename for source in sources for rename in source.renames}.values())
    deleted = {row.game for source in sources for row in source.deleted}
    with Database(target) as database:
        database.run("PRAGMA journal_mode = OFF")
        with database.transaction():
            database.create_tables()
            for game_id in range(1, last_game + 1):
                game = None if game_id in deleted else _best_copy(game_id, sources, renames, outcome)
                if game and game.row:
                    database.put(game.row)
                    database.put(*game.steps)
                    outcome.games += 1
                    version = version if shown else max([version, *(step.id for step in game.steps)])
                else:
                    database.put(DeletedRow(game_id))
            outcome.damaged |= newest.damaged or outcome.end_unknown
            version += VERSIONS_SKIPPED if outcome.damaged else 0
            database.put(ShownRow(version, shown.passing if shown else 0, last_game))
            database.put(*renames)
            database.put(*totals_of(database.rows(GameRow, "ORDER BY id"), renames))
    return outcome


def _best_copy(
    game_id: int, sources: Sequence[SalvageSource], renames: Sequence[RenameRow], outcome: Salvaged
) -> StoredGame | None:
    copies: list[StoredGame] = []
    best = None
    for copy in (source.game(game_id) for source in sources):
        if all(_is_same_game(copy, newer) for newer in copies):
            copies.append(copy)
            if _is_settled(copy):
                best = copy
                break
    best = best or _pieced_together(game_id, copies, renames, outcome)
    outcome.damaged |= best is not None and (best.row, best.steps) != (copies[0].row, copies[0].steps)
    return best


def _is_same_game(one: StoredGame, other: StoredGame) -> bool:
    """The first release played on from wherever damage left it, so its backups may hold another game by the same id."""
    if one.row and other.row and one.row.started != other.row.started:
        return False
    ids = {step.seq: step.id for step in other.steps}
    return all(ids.get(step.seq, step.id) == step.id for step in one.steps)


def _is_settled(game: StoredGame) -> bool:
    """A closed game never changes, so one good copy of it is all there is."""
    return bool(game.is_whole and game.row and game.row.summary and game.steps and not game.doubtful)


def _pieced_together(
    game_id: int, copies: list[StoredGame], renames: Sequence[RenameRow], outcome: Salvaged
) -> StoredGame | None:
    """A log only grows, so each step may come from any copy. It is good as far as the first step that none has."""
    # Where copies of format 1 differ, the oldest was made before the damage.
    found = {step.seq: step for copy in copies for step in copy.steps}
    steps = tuple(found[seq] for seq in takewhile(found.__contains__, count(1)))
    rows = [copy.row for copy in copies if copy.row]
    played = max([*found, *(row.steps for row in rows)], default=0)
    dates = [row.started for row in rows] + [copy.likely_started for copy in copies if copy.likely_started]
    started = dates[0] if dates else datetime.now(UTC).isoformat(timespec="seconds")
    summary = next((row.summary for row in rows if row.summary), None)
    if summary and (len(steps) < played or not steps):
        if all(row.steps for row in rows):  # else an earlier repair has said so
            outcome.only_result.append(game_id)
        return StoredGame(GameRow(game_id, started, summary, 0), ())
    if not steps:
        outcome.lost.append(game_id)
        return None
    if len(steps) < played:
        outcome.moves_lost[game_id] = played - len(steps)
    if not summary:
        game = replayed(StoredGame(None, steps), [rename for rename in renames if rename.version < steps[-1].id])
        summary = Summary.of(game, steps[-1].id).encode() if game and game.state.closed else None
    return StoredGame(GameRow(game_id, started, summary, len(steps)), steps)


def _games(ids: list[int]) -> str:
    named = [*map(str, ids[:MOST_IDS_NAMED]), *([f"{len(ids) - MOST_IDS_NAMED:,} more"] * (len(ids) > MOST_IDS_NAMED))]
    return f"games {', '.join(named[:-1])} and {named[-1]}" if len(named) > 1 else f"game {named[0]}"
