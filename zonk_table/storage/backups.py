"""The backups that a running table makes of its own games."""

import time
from collections.abc import Callable
from threading import Event

from zonk_table.base.disk import explained, require_room
from zonk_table.base.errors import DamagedError, StorageError
from zonk_table.base.files import replacing
from zonk_table.storage.formats import reading
from zonk_table.storage.store import Store
from zonk_table.view.faults import Fault

LOOK_EVERY_S = 1.0
BACKUP_EVERY_S = 300.0
RETRY_AFTER_S = 3.0


def back_up(store: Store) -> None:
    """Play goes on meanwhile. Damage is repaired first, so that it never reaches a backup."""
    with explained("back up the games", store.folder.path):
        try:
            _check_and_copy(store)
        except DamagedError:
            store.repair()
            _check_and_copy(store)


def _check_and_copy(store: Store) -> None:
    folder, saved = store.folder, store.index.shown.version
    # The slow check comes last, so that trying again on a disk that is still full costs little.
    require_room(folder.path, folder.games_bytes())
    with replacing(folder.next_backup()) as draft, reading(folder.database) as database:
        database.index(least_version=saved)
        database.check()
        database.run("COMMIT")  # SQLite makes no copy inside a transaction
        database.run("VACUUM INTO ?", str(draft))
    folder.thin_backups()


class BackupSchedule:
    """A backup at start and stop, when a game begins or closes, after a history edit, and now and then in play."""

    def __init__(
        self, store: Store, on_fault: Callable[[Fault, str | None], object], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._store, self._on_fault, self._clock = store, on_fault, clock
        self._notice = store.notice
        self._backed_up_version, self._due_at = 0, 0.0
        self._games: object = None

    def run(self, stop: Event) -> None:
        while not stop.wait(LOOK_EVERY_S):
            self.tick()
        self.tick(stopping=True)

    def tick(self, *, stopping: bool = False) -> None:
        store, index, latest = self._store, self._store.index, self._store.latest
        games = (latest and (latest.id, latest.state.closed), index.renames, index.deleted)
        # A large file would hold up the stop.
        due = store.folder.is_small() if stopping else games != self._games or self._clock() >= self._due_at
        if due and index.shown.last_game and index.shown.version != self._backed_up_version:
            self._games, self._due_at, fault = games, self._clock() + RETRY_AFTER_S, None
            try:
                back_up(store)
                self._backed_up_version, self._due_at = index.shown.version, self._clock() + BACKUP_EVERY_S
            except StorageError as error:
                fault = str(error)
            self._on_fault(Fault.BACKUP_FAILED, fault)
        if store.notice != self._notice:
            self._notice = store.notice
            self._on_fault(Fault.RESTORED, store.notice)
