"""Free space, and plain words for a disk that fails."""

import errno
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from zonk_table.base.errors import DamagedError, StorageError

# Copies leave this much for play itself: about 30 games.
RESERVE_BYTES = 1_000_000
# As much as SQLite needs to open a database: its shared-memory file.
_TRIAL_BYTES = 32_768

_FULL = "the disk is full; free some space"
_CAUSES = {errno.ENOSPC: _FULL, errno.EDQUOT: _FULL, errno.EFBIG: _FULL, errno.EROFS: "the disk is read-only"}


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def require_room(folder: Path, needed_bytes: int) -> None:
    if needed_bytes + RESERVE_BYTES > free_bytes(folder):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def explained(purpose: str, folder: Path) -> Iterator[None]:
    """Turns a failure of the disk under `folder` into "Could not {purpose}: {cause}."."""
    try:
        yield
    except (sqlite3.Error, OSError, DamagedError) as error:
        raise StorageError(f"Could not {purpose}: {_cause(error, folder)}.", "storage") from error


def _cause(error: Exception, folder: Path) -> str:
    if isinstance(error, DamagedError):
        return "the disk does not keep what is written to it"
    if isinstance(error, OSError):
        return _CAUSES.get(error.errno or 0) or error.strerror or str(error)
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
        return _FULL
    # SQLite says only "disk I/O error" or "unable to open", so a write of our own finds out why.
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(bytes(_TRIAL_BYTES))
    except OSError as refusal:
        return _cause(refusal, folder)
    return str(error)
