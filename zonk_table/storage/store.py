"""The running table's games on disk. A read or write that meets damage repairs the file, and then goes ahead."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Self, TypeVar

from zonk_table.base.errors import StorageError
from zonk_table.base.files import replacing
from zonk_table.game import log
from zonk_table.game.log import Game, Step
from zonk_table.storage.database import DamagedError, Database, Index
from zonk_table.storage.disk import explained, require_room
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.formats import reading
from zonk_table.storage.games import Summary, recount, replayed, totals_with
from zonk_table.storage.pictures import Pictures
from zonk_table.storage.rebuild import backed_up_version, copy_games, repair_games, write_games
from zonk_table.storage.renames import Renames
from zonk_table.storage.rows import TABLES, DeletedRow, GameRow, RenameRow, StepRow, StoredGame

# The newest games stay in memory, so that a repair has their moves even if no backup has yet.
GAMES_REMEMBERED = 20

T = TypeVar("T")
_logger = logging.getLogger(__name__)


class Store:
    """Safe to call from several threads, but only one Store may have a folder open.

    `latest` is the newest game and `latest_rows` its rows, both in memory. `version` is the newest that anyone may have
    seen before this start. `notice` tells of a repair, or of a game that cannot be resumed. Hold `lock` to see several
    of these at one moment.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = DataFolder(folder)
        self.pictures = Pictures(self.folder.pictures)
        self.lock = RLock()
        self.notice: str | None = None
        self.latest: Game | None = None
        self.index, self.latest_rows = Index(), StoredGame()
        self._remembered: dict[int, StoredGame] = {}
        self._database: Database | None = None
        with explained(f"open the games in {folder}", folder):
            folder.mkdir(parents=True, exist_ok=True)
            self.folder.remove_leftovers()
            self.pictures.make_room()
            try:
                self._open()
            except DamagedError:
                self._repair(None)
                self._open()
        shown = self.index.shown
        self.version, self.notice = shown.version + shown.shows_unsaved, self.notice or shown.notice
        self.index = self.index._replace(shown=shown._replace(notice=None))
        if self.latest_rows.steps and not self.latest:
            self.notice = "A fault in this program stops the last game from being shown; it is still saved."

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.lock:
            if self._database:
                self._database.close()

    @property
    def next_game_id(self) -> int:
        return self.index.shown.last_game + 1

    @property
    def saved_version(self) -> int:
        return self.index.shown.version

    @property
    def renames(self) -> Renames:
        return self.index.renames

    def write(self, version: int, *, shows_unsaved: bool, games: list[tuple[Game, Step]]) -> None:
        """Adds each step to the game that it led to, all or nothing, and notes the `version` that will show them.

        `shows_unsaved` says that the view holds something which a restart would lose, such as a fault or a timer.
        """

        def add_steps(database: Database) -> None:
            shown = self.index.shown._replace(
                version=max(version, self.saved_version), shows_unsaved=int(shows_unsaved)
            )
            (row, steps), written = self.latest_rows, {}
            with database.transaction():
                for game, step in games:
                    if not row or row.id != game.id:
                        row, steps = GameRow(game.id, datetime.now(UTC).isoformat(timespec="seconds"), None, 0), ()
                        shown = shown._replace(last_game=game.id, notice=None)
                    row = row._replace(steps=row.steps + 1)
                    steps += (StepRow(game.id, row.steps, step.id, step.source.value, log.encode(step.events)),)
                    if game.state.closed:
                        row = row._replace(summary=(summary := Summary.of(game, step.id)).encode())
                        database.put(*totals_with(database, game.id, summary, self.renames))
                    database.put(row, steps[-1])
                    written[game.id] = StoredGame(row, steps)
                database.put(shown)
            if shown.last_game != self.index.shown.last_game:
                self.notice = None
            self.index, self.latest_rows = self.index._replace(shown=shown), StoredGame(row, steps)
            self._remembered = dict(sorted((self._remembered | written).items())[-GAMES_REMEMBERED:])
            self.latest = games[-1][0] if games else self.latest

        try:
            self.use("save the game", add_steps)
        except StorageError:
            self.pictures.make_room()
            raise
        if any(game.state.closed for game, _ in games):
            self.checkpoint()

    def rename(self, rename: RenameRow) -> None:
        self._change_history("rename the player", rename.version, lambda database: database.put(rename))

    def delete(self, game_id: int, version: int) -> None:
        def remove(database: Database) -> None:
            database.run("DELETE FROM steps WHERE game = ?", game_id)
            database.run("DELETE FROM games WHERE id = ?", game_id)
            database.put(DeletedRow(game_id))

        steps = self.use("delete the game", lambda database: database.game(game_id).steps)
        self._change_history("delete the game", version, remove)
        self.pictures.remove(step.id for step in steps)

    def checkpoint(self) -> None:
        """Brings games.db itself up to date, so that no game rests on the write-ahead log alone."""
        with suppress(StorageError):  # the log still has everything
            self.use("save the game", lambda database: database.run("PRAGMA wal_checkpoint(PASSIVE)"))

    def use(self, purpose: str, work: Callable[[Database], T]) -> T:
        """Does `work` under the lock, a second time if the file needed repair. `purpose` words any error."""
        with self.lock, explained(purpose, self.folder.path):
            with suppress(DamagedError):
                if self._database:
                    return work(self._database)
            return work(self.repair())

    def repair(self) -> Database:
        with self.lock:
            self._repair(self.index)
            _logger.warning("%s", self.notice)
            with (database := self._connect()).transaction():
                database.put(self.index.shown._replace(notice=self.notice))
            self.index = database.index()
            return database

    def _open(self) -> None:
        """Makes or upgrades the file, if need be, and loads it."""
        folder = self.folder
        if not folder.has_games:
            with replacing(folder.database) as draft:
                write_games(draft, Index(), ())
        with reading(folder.database) as database:
            if database.index().shown.version < backed_up_version(folder):
                raise DamagedError
            if (up_to_date := database.tables is TABLES) and folder.is_small:
                database.check()
        if not up_to_date:
            self._prepare_to_rebuild()
            with replacing(folder.database) as draft:
                copy_games(folder.database, draft)
                folder.keep_database(folder.next_backup())
        self._load_latest(self._connect())

    def _connect(self) -> Database:
        with ExitStack() as on_failure:
            database = on_failure.enter_context(closing(Database(self.folder.database)))
            database.prepare_for_play()
            self._database, self.index = database, database.index()
            on_failure.pop_all()
        return database

    def _load_latest(self, database: Database) -> None:
        newest = next(filter(self.index.has, range(self.next_game_id, 0, -1)), None)
        self.latest_rows = database.game(newest) if newest else StoredGame()
        self.latest = replayed(self.latest_rows, self.renames)
        self._remembered |= {newest: self.latest_rows} if newest else {}

    def _change_history(self, purpose: str, version: int, change: Callable[[Database], None]) -> None:
        def change_and_recount(database: Database) -> None:
            with database.transaction():
                change(database)
                database.put(self.index.shown._replace(version=version, shows_unsaved=1))
                recount(database, (index := database.index()).renames)
            self.index = index

        with self.lock:
            self.use(purpose, change_and_recount)
            self.use(purpose, self._load_latest)
        self.checkpoint()

    def _prepare_to_rebuild(self) -> None:
        require_room(self.folder.path, self.folder.games_bytes())
        if not self.folder.is_small:
            _logger.warning("Rebuilding %s, which is large; this can take minutes.", self.folder.database)

    def _repair(self, known: Index | None) -> None:
        """Sets games.db aside, and puts a repaired file in its place."""
        folder, aside = self.folder, self.folder.unused("damaged-{}.db")
        self._prepare_to_rebuild()
        what = f"damaged, and are kept as {aside.name}" if folder.database.exists() else "missing"
        # The new file is first saved as a backup, so that a repair which is cut short can start again from it.
        with replacing(repaired := folder.next_backup()) as draft:
            _, losses = repair_games(folder, draft, known, self._remembered)
        self.close()
        self._database = None
        folder.keep_database(aside)
        repaired.replace(folder.database)
        self.notice = f"The saved games were {what}. {losses}"
