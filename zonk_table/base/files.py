"""Writing a file so that a power cut leaves the old contents or the new, and never a mixture."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

_SCRATCH_PREFIX, _SCRATCH_LOCK = "zonk-scratch-", "in-use.lock"


@contextmanager
def replacing(path: Path, *, mode: int = 0o666, within: Path | None = None) -> Iterator[Path]:
    """Gives an empty draft to fill, which then takes the place of `path`. After an error, `path` is as it was.

    The draft lies beside `path`, or `within` a folder on the same disk.
    """
    # Each draft has a name of its own, so that two writers cannot fill the same one.
    draft = (within or path.parent) / f"{path.name}.{secrets.token_hex(4)}.new"
    draft.touch(mode, exist_ok=False)
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_atomically(path: Path, content: bytes, *, mode: int = 0o666) -> None:
    with replacing(path, mode=mode) as draft:
        draft.write_bytes(content)


def remove_drafts(folder: Path, pattern: str) -> None:
    """Removes what a killed process left of the files that match `pattern`. Nobody may be writing them now."""
    for draft in folder.glob(f"{pattern}.*.new"):
        with suppress(OSError):
            draft.unlink()


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder that goes when the block ends. If the process is killed, the next one made in `parent` removes it."""
    remove_scratch(parent)
    with TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=parent) as name, FileLock(Path(name, _SCRATCH_LOCK)):
        yield Path(name)


def remove_scratch(parent: Path) -> None:
    """Removes the scratch folders of processes that have ended. The others still hold their locks."""
    for folder in parent.glob(f"{_SCRATCH_PREFIX}*"):
        with suppress(OSError):  # which a lock's timeout is too
            with FileLock(folder / _SCRATCH_LOCK, timeout=0):
                pass
            shutil.rmtree(folder)
