"""The running table's games on disk. A read or write that meets damage repairs the file, and then goes ahead."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Self, TypeVar

from zonk_table.base.errors import StorageError
from zonk_table.base.files import remove_drafts, replacing
from zonk_table.game import log
from zonk_table.game.log import Game, Step
from zonk_table.game.names import name_key
from zonk_table.storage.database import DamagedError, Database, existing
from zonk_table.storage.disk import explained, require_room
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.games import Summary, add_to_totals, replayed, totals_of
from zonk_table.storage.pictures import Pictures
from zonk_table.storage.rows import FORMAT, DeletedRow, GameRow, RenameRow, ShownRow, StepRow, StoredGame, TotalRow
from zonk_table.storage.salvage import salvage, sources_in
from zonk_table.storage.sources import SalvageSource, backup_source

# Checking reads the whole file, so a larger one is checked with its first backup, while the table already plays.
CHECK_AT_START_BYTES = 8_000_000

T = TypeVar("T")
_logger = logging.getLogger(__name__)


class Store:
    """Safe to call from several threads, but only one Store may have a folder open.

    `latest` is the newest game, and `version` the newest that anyone may have seen before this start. `notice` tells
    of a repair, or of a game that cannot be resumed. Hold `lock` to see several of these at one moment.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = DataFolder(folder)
        self.pictures = Pictures(self.folder.pictures)
        self.lock = RLock()
        self.notice: str | None = None
        self.latest: Game | None = None
        self.renames: list[RenameRow] = []
        self.history_edits = 0
        self._shown = ShownRow()
        # The rows of the newest game.
        self._row: GameRow | None = None
        self._steps: list[StepRow] = []
        self._database: Database | None = None
        with explained(f"open the games in {folder}", folder):
            folder.mkdir(parents=True, exist_ok=True)
            remove_drafts(folder, "games.db")
            self.pictures.make_room()
            if not (self.folder.database.exists() or self.folder.backups() or self.folder.damage_mark.exists()):
                self._rebuild(SalvageSource(ShownRow()))
            if not self._open():
                self._rebuild()
                if not self._open():
                    raise DamagedError
        self.version = self._shown.version + self._shown.passing
        self.notice = self.notice or self._shown.notice
        self._shown = self._shown._replace(notice=None)
        if self._steps and not self.latest:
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
        return self._shown.last_game + 1

    @property
    def latest_rows(self) -> StoredGame:
        """The rows of the newest game, from memory."""
        return StoredGame(self._row, tuple(self._steps))

    @property
    def saved_version(self) -> int:
        return self._shown.version

    @property
    def is_small(self) -> bool:
        return self.folder.games_bytes() <= CHECK_AT_START_BYTES

    def write(self, version: int, *, passing: bool, games: list[tuple[Game, Step]]) -> None:
        """Adds each step to the game that it led to, all or nothing, and notes the `version` that will show them.

        `passing` says that the view holds something which a restart would lose, such as a fault or a timer.
        """

        def add_steps(database: Database) -> None:
            shown, row = self._shown._replace(version=max(version, self.saved_version), passing=int(passing)), self._row
            steps: list[StepRow] = []
            with database.transaction():
                for game, step in games:
                    if not row or row.id != game.id:
                        row, steps = GameRow(game.id, datetime.now(UTC).isoformat(timespec="seconds"), None, 0), []
                        shown = shown._replace(last_game=game.id, notice=None)
                    row = row._replace(steps=row.steps + 1)
                    steps.append(StepRow(game.id, row.steps, step.id, step.source.value, log.encode(step.events)))
                    if game.state.closed:
                        row = row._replace(summary=(summary := Summary.of(game, step.id)).encode())
                        _count(database, game.id, summary)
                    database.put(row)
                    database.put(steps[-1])
                database.put(shown)
            if shown.last_game != self._shown.last_game:
                self._steps, self.notice = [], None
            self._shown, self._row = shown, row
            self._steps += steps
            self.latest = games[-1][0] if games else self.latest

        new_id = self.next_game_id
        try:
            self.use("save the game", add_steps)
        except StorageError:
            self.pictures.make_room()
            raise
        if any(game.state.closed or game.id >= new_id for game, _ in games):
            self.checkpoint()

    def rename(self, rename: RenameRow) -> None:
        self._change_history("rename the player", rename.version, lambda database: database.put(rename))

    def delete(self, game_id: int, version: int) -> None:
        pictures: list[int] = []

        def remove(database: Database) -> None:
            pictures.extend(step.id for step in database.rows(StepRow, "WHERE game = ?", game_id))
            database.run("DELETE FROM steps WHERE game = ?", game_id)
            database.run("DELETE FROM games WHERE id = ?", game_id)
            database.put(DeletedRow(game_id))

        self._change_history("delete the game", version, remove)
        self.pictures.remove(pictures)

    def checkpoint(self) -> None:
        """Brings games.db itself up to date, so that no game rests on the write-ahead log alone."""
        with suppress(StorageError):  # the log still has everything
            self.use("save the game", Database.checkpoint)

    def use(self, purpose: str, work: Callable[[Database], T]) -> T:
        """Does `work` under the lock, a second time if the file needed repair. `purpose` words any error."""
        with self.lock, explained(purpose, self.folder.path):
            with suppress(DamagedError):
                if self._database:
                    return work(self._database)
            return work(self.repair())

    def repair(self) -> Database:
        """The game in play is in memory, so none of it is lost, whatever has happened to the file."""
        with self.lock:
            in_play = {self._row.id: self.latest_rows} if self._row else {}
            # If this process ends first, the next start must not skip the repair.
            self.folder.damage_mark.touch()
            self._rebuild(SalvageSource(self._shown, self.renames, games=in_play, damaged=True))
            _logger.warning("%s", self.notice)
            self._shown = self._shown._replace(notice=self.notice)
            database = self._connect()
            with database.transaction():
                database.put(self._shown)
            return database

    def _open(self) -> bool:
        """False if the file must be rebuilt first, because it is damaged or of an older format."""
        with suppress(DamagedError), existing(self.folder.database) as database:
            if database.format() != FORMAT or self.folder.damage_mark.exists():
                return False
            # A file that is behind its own backup has lost its write-ahead log, or is an old copy.
            if database.shown().version < self._version_of_newest_backup():
                return False
            if self.is_small:
                database.check()
            self._load(database)
            self._connect()
            return True
        return False

    def _connect(self) -> Database:
        database = Database(self.folder.database)
        try:
            database.prepare_for_play()
        except (sqlite3.Error, DamagedError):
            database.close()
            raise
        self._database = database
        return database

    def _load(self, database: Database) -> None:
        shown, renames = database.shown(), list(database.rows(RenameRow, "ORDER BY version"))
        deleted = {row.game for row in database.rows(DeletedRow)}
        newest = next((game_id for game_id in range(shown.last_game, 0, -1) if game_id not in deleted), None)
        stored = database.game(newest) if newest else StoredGame(None, ())
        if not stored:
            raise DamagedError
        self._shown, self.renames, self._row, self._steps = shown, renames, stored.row, list(stored.steps)
        self.latest = replayed(stored, renames)

    def _change_history(self, purpose: str, version: int, change: Callable[[Database], None]) -> None:
        def change_and_recount(database: Database) -> None:
            with database.transaction():
                change(database)
                renames = list(database.rows(RenameRow, "ORDER BY version"))
                database.run("DELETE FROM totals")
                database.put(*totals_of(database.rows(GameRow, "ORDER BY id"), renames))
                database.put(self._shown._replace(version=version, passing=1))

        with self.lock:
            self.use(purpose, change_and_recount)
            self._shown = self._shown._replace(version=version, passing=1)
            self.use(purpose, self._load)
            self.history_edits += 1
        self.checkpoint()

    def _version_of_newest_backup(self) -> int:
        for path in self.folder.backups():
            with backup_source(path) as backup:
                if backup.shown:
                    return backup.shown.version
        return 0

    def _rebuild(self, *known: SalvageSource) -> None:
        """Puts a whole file of today's format in the place of games.db, which is kept."""
        folder, existed = self.folder, self.folder.database.exists()
        if needed := folder.games_bytes():
            require_room(folder.path, needed)
        if not self.is_small:
            _logger.warning("Rebuilding %s, which is large; this can take minutes.", folder.database)
        with replacing(folder.database) as draft:
            with sources_in(folder) as sources:
                outcome = salvage([*known, *sources], draft)
            self.close()
            self._database = None
            damaged = outcome.damaged or folder.damage_mark.exists()
            aside = folder.next_backup() if existed and not damaged else folder.unused("damaged-{}.db")
            folder.keep_database(aside)
        folder.damage_mark.unlink(missing_ok=True)
        if damaged:
            what = f"damaged, and are kept as {aside.name}" if existed else "missing"
            self.notice = f"The saved games were {what}. {outcome.in_words()}"


def _count(database: Database, game_id: int, summary: Summary) -> None:
    keys = [name_key(player.name) for player in summary.players]
    totals = {row.key: row for key in keys for row in database.rows(TotalRow, "WHERE key = ?", key)}
    add_to_totals(totals, game_id, summary)
    database.put(*totals.values())
