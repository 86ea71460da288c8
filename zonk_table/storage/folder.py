"""What lies where in the data folder, and which backups are kept."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from zonk_table.base.files import replacing

NEWEST_BACKUPS_KEPT = 3
# Checking reads the whole file, so a larger one is checked with its first backup, while the table already plays.
CHECK_AT_START_BYTES = 8_000_000
_BACKUP_NAME = f"games-{'[0-9]' * 8}.db"


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database, self.pictures, self.backup_folder = path / "games.db", path / "pictures", path / "backups"

    def has_games(self) -> bool:
        return self.database.exists() or bool(self.backups())

    def games_bytes(self) -> int:
        """About how large a whole copy of the games is, even if games.db has lost them."""
        return max((path.stat().st_size for path in (self.database, *self.backups()[:1]) if path.exists()), default=0)

    def is_small(self) -> bool:
        return self.games_bytes() <= CHECK_AT_START_BYTES

    def backups(self) -> list[Path]:
        """Newest first. They go by number, because a Pi's wall clock jumps."""
        return sorted(self.backup_folder.glob(_BACKUP_NAME), reverse=True)

    def next_backup(self) -> Path:
        self.backup_folder.mkdir(exist_ok=True)
        taken = self.backup_folder.glob(f"{_BACKUP_NAME}*")  # drafts too, as another thread may be writing one
        return self.backup_folder / f"games-{max(map(_number, taken), default=0) + 1:08}.db"

    def thin_backups(self) -> None:
        backups = self.backups()
        for backup in backups[NEWEST_BACKUPS_KEPT:]:
            # A number that divides by 2, 4, 8... stays for 4, 8, 16... backups, so the gaps double with age.
            number = _number(backup)
            if _number(backups[0]) - number >= 2 * (number & -number):
                backup.unlink()

    def unused(self, pattern: str) -> Path:
        """The first free name of the kind "damaged-{}.db"."""
        return next(path for number in count(1) if not (path := self.path / pattern.format(number)).exists())

    def keep_database(self, target: Path) -> None:
        """Keeps games.db as `target` before it is replaced. It stays in place too, in case the power goes first."""
        if self.database.exists():
            try:
                target.hardlink_to(self.database)
            except OSError:  # FAT has no links
                with replacing(target) as draft:
                    shutil.copyfile(self.database, draft)
        # SQLite's own two files would spoil the next database of that name.
        for ending in ("-wal", "-shm"):
            with suppress(FileNotFoundError):
                Path(f"{self.database}{ending}").replace(f"{target}{ending}")


def _number(backup: Path) -> int:
    return int(backup.name.partition(".")[0].removeprefix("games-"))
