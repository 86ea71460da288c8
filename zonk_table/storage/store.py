"""The running table's games on disk. A read or write that meets damage repairs the file, and then goes ahead."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path
from threading import RLock
from typing import TypeVar

from zonk_table.base.disk import explained, require_room
from zonk_table.base.errors import DamagedError
from zonk_table.base.files import remove_drafts, remove_scratch, replacing
from zonk_table.game import log
from zonk_table.game.log import Game, Step
from zonk_table.storage.database import Database
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.formats import reading
from zonk_table.storage.games import GameResult, recount, replayed, totals_with
from zonk_table.storage.index import Index
from zonk_table.storage.pictures import Pictures
from zonk_table.storage.rebuild import backed_up_version, rebuild
from zonk_table.storage.rows import TABLES, GameRow, StepRow, StoredGame

# The newest games stay in memory, so that a repair has their moves even if no backup has yet.
GAMES_REMEMBERED = 20
# Each commit is synced to a write-ahead log, so that others can read meanwhile. It is then copied into games.db, so
# that no move rests on the log alone, and the log stays small enough for a nearly full disk.
_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "wal_autocheckpoint = 1", "journal_size_limit = 262144")

T = TypeVar("T")
_logger = logging.getLogger(__name__)


class Store(AbstractContextManager["Store"]):
    """Safe to call from several threads, but only one Store may have a folder open.

    `latest` is the newest game and `latest_steps` its log, both in memory. `version` is the newest that anyone may
    have seen before this start. `notice` tells of a repair, or of a game that cannot be resumed.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = DataFolder(folder)
        self.pictures = Pictures(self.folder.pictures)
        self.index = Index()
        self.latest: Game | None = None
        self.latest_steps: tuple[StepRow, ...] = ()
        self.notice: str | None = None
        self._lock = RLock()
        self._remembered: dict[int, StoredGame] = {}
        self._database: Database | None = None
        with explained(f"open the games in {folder}", folder), ExitStack() as on_failure:
            on_failure.callback(self.close)
            folder.mkdir(parents=True, exist_ok=True)
            remove_scratch(folder)  # of a backup or restore that was killed
            remove_drafts(self.folder.backup_folder, "games-*.db")
            self.pictures.make_room()
            if not self._open():
                self._load(self._replace_file(None))
            on_failure.pop_all()
        shown = self.index.shown
        self.version, self.notice = shown.version + shown.shows_unsaved, self.notice or shown.notice
        self.index = self.index._replace(shown=shown._replace(notice=None))
        if self.latest_steps and not self.latest:
            self.notice = "A fault in this program stops the last game from being shown; it is still saved."

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._database:
                self._database.close()

    def write(self, version: int, *, shows_unsaved: bool, games: list[tuple[Game, Step]]) -> None:
        """Adds each step to the game that it led to, all or nothing, and notes the `version` that will show them.

        `shows_unsaved` says that the view holds something which a restart would lose, such as a fault or a timer.
        """

        def add_steps(database: Database) -> None:
            shown = self.index.shown
            stored = {game_id: rows for game_id, rows in self._remembered.items() if self.index.has(game_id)}
            with database.transaction():
                for game, step in games:
                    if game.id not in stored:
                        stored[game.id] = StoredGame(GameRow.begun(game.id), ())
                        shown = shown._replace(last_game=game.id, notice=None)
                    stored[game.id] = self._add_step(database, stored[game.id], game, step)
                shown = shown._replace(version=max(version, shown.version), shows_unsaved=int(shows_unsaved))
                database.put(shown)
            if shown.last_game != self.index.shown.last_game:
                self.notice = None
            self.index = self.index._replace(shown=shown)
            self._remembered = dict(sorted(stored.items())[-GAMES_REMEMBERED:])
            if games:
                self.latest, self.latest_steps = game, stored[game.id].steps

        self.use("save the game", add_steps)

    def edit(self, purpose: str, version: int, change: Callable[[Database], None]) -> None:
        """Makes a `change` to past games, which `version` will show, and counts the standings again."""

        def change_and_recount(database: Database) -> None:
            with database.transaction():
                change(database)
                database.put(self.index.shown._replace(version=version, shows_unsaved=1))
                recount(database)
            self._load(database)

        self.use(purpose, change_and_recount)

    def use(self, purpose: str, work: Callable[[Database], T]) -> T:
        """Does `work` under the lock, a second time if the file needed repair. `purpose` words any error."""
        with self._lock, explained(purpose, self.folder.path):
            with suppress(DamagedError):
                if self._database:
                    return work(self._database)
            return work(self.repair())

    def repair(self) -> Database:
        with self._lock:
            database = self._replace_file(self.index)
            _logger.warning("%s", self.notice)
            with database.transaction():  # the table may stop before anyone has seen the notice
                database.put(self.index.shown._replace(notice=self.notice))
            self.index = database.index()
            return database

    def _add_step(self, database: Database, before: StoredGame, game: Game, step: Step) -> StoredGame:
        row = before.row._replace(steps=before.row.steps + 1)
        if game.state.closed:
            row = row._replace(summary=(result := GameResult.of(game, step.id)).encode())
            database.put(*totals_with(database, game.id, result, self.index))
        database.put(row, added := StepRow(game.id, row.steps, step.id, step.source.value, log.encode(step.events)))
        return StoredGame(row, (*before.steps, added))

    def _open(self) -> bool:
        """False if games.db is missing, damaged or of an older format."""
        with suppress(DamagedError):
            with reading(self.folder.database) as database:
                database.index(backed_up_version(self.folder))
                if database.tables is not TABLES:
                    return False
                if self.folder.is_small():
                    database.check()
            self._load(self._connect())
            return True
        return False

    def _connect(self) -> Database:
        self._database = database = Database(self.folder.database)
        for pragma in _PRAGMAS:
            database.run(f"PRAGMA {pragma}")
        return database

    def _load(self, database: Database) -> None:
        self.index = database.index()
        if newest := next(filter(self.index.has, range(self.index.shown.last_game, 0, -1)), None):
            self._remembered[newest] = database.game(newest)
        self.latest_steps = self._remembered[newest].steps if newest else ()
        self.latest = replayed(self.latest_steps, self.index)

    def _replace_file(self, known: Index | None) -> Database:
        """Puts a new games.db in place. The old one is set aside if it was damaged, and else kept as a backup."""
        folder, aside = self.folder, self.folder.unused("damaged-{}.db")
        require_room(folder.path, folder.games_bytes())
        if not folder.is_small():
            _logger.warning("Rebuilding %s, which is large; this can take minutes.", folder.database)
        # The new file is first saved as a backup, so that a repair which is cut short can start again from it.
        with replacing(new := folder.next_backup()) as draft:
            _, losses = rebuild(folder, draft, known, self._remembered)
        self.close()
        self._database = None
        what = f"damaged, and are kept as {aside.name}" if folder.database.exists() else "missing"
        folder.keep_database(aside if losses else folder.next_backup())
        new.replace(folder.database)
        self.notice = losses and f"The saved games were {what}. {losses}"
        return self._connect()
