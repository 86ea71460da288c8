"""The backups that a running table makes of its own games."""

import time
from collections.abc import Callable
from threading import Event

from zonk_table.base.errors import StorageError
from zonk_table.base.files import replacing
from zonk_table.storage.database import DamagedError
from zonk_table.storage.disk import explained, require_room
from zonk_table.storage.formats import reading
from zonk_table.storage.store import Store
from zonk_table.view.faults import Fault

LOOK_EVERY_S = 1.0
BACKUP_EVERY_S = 300.0
RETRY_AFTER_S = 3.0

OnFault = Callable[[Fault, str | None], object]


def back_up(store: Store) -> None:
    """Play goes on meanwhile. Damage is repaired first, so that it never reaches a backup."""
    with explained("back up the games", store.folder.path):
        try:
            _check_and_copy(store)
        except DamagedError:
            store.repair()
            _check_and_copy(store)


def _check_and_copy(store: Store) -> None:
    folder, saved = store.folder, store.saved_version
    # The slow check comes last, so that trying again on a disk that is still full costs little.
    require_room(folder.path, folder.games_bytes())
    with replacing(folder.next_backup()) as draft, reading(folder.database) as database:
        if database.index().shown.version < saved:
            raise DamagedError
        database.check()
        database.copy_to(draft)
    folder.thin_backups()


class BackupSchedule:
    """A backup at start and stop, when a game begins or closes, after a history edit, and now and then in play."""

    def __init__(self, store: Store, on_fault: OnFault, clock: Callable[[], float] = time.monotonic) -> None:
        self._store, self._on_fault, self._clock = store, on_fault, clock
        self._notice = store.notice
        self._backed_up_version: int | None = None
        self._games: object = None
        self._due_at = 0.0

    def tick(self, *, stopping: bool = False) -> None:
        store = self._store
        with store.lock:
            version, latest = store.saved_version, store.latest
            games = (latest and (latest.id, latest.state.closed), store.renames, store.index.deleted)
        if version != self._backed_up_version and store.next_game_id > 1:
            store.checkpoint()
            # A large file would hold up the stop.
            if store.folder.is_small if stopping else (games != self._games or self._clock() >= self._due_at):
                self._games = games
                self._back_up(version)
        if store.notice != self._notice:
            self._notice = store.notice
            self._on_fault(Fault.RESTORED, store.notice)

    def _back_up(self, version: int) -> None:
        try:
            back_up(self._store)
        except StorageError as error:
            self._due_at = self._clock() + RETRY_AFTER_S
            self._on_fault(Fault.BACKUP_FAILED, str(error))
        else:
            self._backed_up_version, self._due_at = version, self._clock() + BACKUP_EVERY_S
            self._on_fault(Fault.BACKUP_FAILED, None)


def keep_backups(store: Store, stop: Event, on_fault: OnFault) -> None:
    """Runs in a thread of its own until `stop` is set."""
    schedule = BackupSchedule(store, on_fault)
    while not stop.wait(LOOK_EVERY_S):
        schedule.tick()
    schedule.tick(stopping=True)
