"""The backups that a running table makes of its own games."""

import time
from collections.abc import Callable
from threading import Event

from zonk_table.base.errors import StorageError
from zonk_table.base.files import remove_drafts, replacing
from zonk_table.storage.database import DamagedError, existing
from zonk_table.storage.disk import explained, require_room
from zonk_table.storage.store import Store
from zonk_table.view.faults import Fault

LOOK_EVERY_S = 1.0
BACKUP_EVERY_S = 300.0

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
    with existing(folder.database) as database, database.transaction():
        database.check()
        if database.shown().version < saved:
            raise DamagedError
        remove_drafts(folder.backup_folder, "games-*.db")
        require_room(folder.path, folder.database.stat().st_size)
        with replacing(folder.next_backup()) as draft:
            database.copy_to(draft)
    folder.thin_backups()


class BackupSchedule:
    """A backup at start and stop, when a game begins or closes, after a history edit, and now and then in play."""

    def __init__(self, store: Store, on_fault: OnFault, clock: Callable[[], float] = time.monotonic) -> None:
        self._store = store
        self._on_fault = on_fault
        self._clock = clock
        self._notice = store.notice
        self._checkpointed = store.saved_version
        self._version: int | None = None
        self._games: object = None
        self._made_at = 0.0

    def tick(self, *, stopping: bool = False) -> None:
        store = self._store
        with store.lock:
            version, latest = store.saved_version, store.latest
            games = (latest and (latest.id, latest.state.closed), store.history_edits)
        if version != self._checkpointed:
            self._checkpointed = version
            store.checkpoint()
        due = games != self._games or self._clock() - self._made_at >= BACKUP_EVERY_S
        if stopping:
            due = store.is_small  # a large file would hold up the stop
        if due and version != self._version and store.next_game_id > 1:
            self._games, self._made_at = games, self._clock()
            try:
                back_up(store)
                self._version = version
                self._on_fault(Fault.BACKUP_FAILED, None)
            except StorageError as error:
                self._on_fault(Fault.BACKUP_FAILED, str(error))
        if store.notice != self._notice:
            self._notice = store.notice
            self._on_fault(Fault.RESTORED, store.notice)


def keep_backups(store: Store, stop: Event, on_fault: OnFault) -> None:
    """Runs in a thread of its own until `stop` is set."""
    schedule = BackupSchedule(store, on_fault)
    while not stop.wait(LOOK_EVERY_S):
        schedule.tick()
    schedule.tick(stopping=True)
