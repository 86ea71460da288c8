"""Unpacking a zip that may be damaged, huge, or not one of ours."""

import errno
import zlib
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from zonk_table.base.disk import explained, require_room
from zonk_table.base.errors import ZonkError

MOST_MEMBERS = 10_000


def unpack(path: Path, folder: Path, most_bytes: int) -> None:
    """Puts every file of the zip into `folder`, or raises a ZonkError that says why not."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise ZonkError(f"Cannot read {path}: {error.strerror}.") from error
    damaged = ZonkError(f"{path} is damaged, or is not a zip file.")
    with file, explained(f"unpack {path}", folder):
        try:
            with ZipFile(file) as archive:
                members = [member for member in archive.infolist() if not member.filename.endswith("/")]
                _check(path, members, most_bytes)
                require_room(folder, sum(member.file_size for member in members))
                archive.extractall(folder, members)
        except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, FileExistsError) as error:
            raise damaged from error
        except OSError as error:
            if error.errno == errno.EINVAL:  # a garbled offset points before the start of the file
                raise damaged from error
            raise


def _check(path: Path, members: list[ZipInfo], most_bytes: int) -> None:
    # zipfile gives no more of a member than its stated size, so the stated sizes can be trusted.
    if sum(member.file_size for member in members) > most_bytes:
        raise ZonkError(f"{path} is too large: it unpacks to more than {most_bytes // 1_000_000:,} MB.")
    if len(members) > MOST_MEMBERS:
        raise ZonkError(f"{path} is too large: it holds more than {MOST_MEMBERS:,} files.")
    for member in members:
        name = PureWindowsPath(member.filename)  # it knows both kinds of slash, and drives
        if name.anchor or ".." in name.parts:
            raise ZonkError(f"{path} names a path outside itself: {member.filename!r}.")
        # Other methods are unpacked without a limit on memory.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ZonkError(f"{path} is damaged, or is compressed in a way that Zonk Table never uses.")
