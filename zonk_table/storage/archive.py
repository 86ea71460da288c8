"""The zip of `zonk backup` and `zonk restore`: the games and what the table has been taught, but no keys."""

import hashlib
import shutil
import sqlite3
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from zonk_table.base.errors import ZonkError
from zonk_table.base.files import replacing
from zonk_table.storage.database import Database, NewerFormatError
from zonk_table.storage.disk import explained, require_room
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.rows import DeletedRow, ShownRow
from zonk_table.storage.salvage import VERSIONS_SKIPPED, Salvaged, salvage, sources_in
from zonk_table.storage.sources import SalvageSource, live_source
from zonk_table.storage.zips import unpack

FORMAT = 1
# About 30,000 games of 200 moves.
MOST_BYTES = 1_000_000_000
MOST_MANIFEST_BYTES = 10_000
MANIFEST, GAMES = "backup.json", "games.db"


@dataclass(frozen=True, slots=True)
class _Version:
    """All that a manifest of any format is sure to hold."""

    format: int


@dataclass(frozen=True, slots=True)
class _Manifest(_Version):
    """`sha256` has the digest of each file but games.db, which has checksums of its own."""

    sha256: dict[str, str]


@dataclass(frozen=True, slots=True)
class Restored:
    """`replaced` is the folder that keeps what was there before, if anything was."""

    games: int
    calibration: bool
    replaced: Path | None


def write_backup(data: Path, calibration: Path, target: Path) -> Salvaged:
    """Changes nothing in `data`, so a table may be running. Damaged games are taken from the table's own backups."""
    folder = DataFolder(data)
    with explained(f"read {data}", data):
        files = {name: path.read_bytes() for name, path in _small_files(data, calibration).items() if path.exists()}
        has_games = folder.database.exists() or bool(folder.backups())
    if not (has_games or files):
        raise ZonkError(f"There are no games and no calibration in {data}; name the table's folder with --data.")
    with explained(f"write {target}", target.parent), TemporaryDirectory(dir=target.parent) as scratch:
        (games := Path(scratch) / GAMES).touch()
        with sources_in(folder) as sources:
            outcome = salvage(sources if has_games else [SalvageSource(ShownRow())], games)
        if games.stat().st_size + sum(map(len, files.values())) + MOST_MANIFEST_BYTES > MOST_BYTES:
            raise ZonkError(f"The games take more than {MOST_BYTES // 1_000_000:,} MB, which is too large to restore.")
        manifest = _Manifest(FORMAT, {name: hashlib.sha256(content).hexdigest() for name, content in files.items()})
        with replacing(target) as draft, ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, content in {MANIFEST: msgspec.json.encode(manifest), **files}.items():
                archive.writestr(name, content)
            archive.write(games, GAMES)
    return outcome


def restore_backup(backup: Path, data: Path, calibration: Path) -> Restored:
    """No table may be running. Nothing is changed until all of the backup is known to be good.

    `backup` is a zip, or one of the table's own backups, which hold games only.
    """
    folder, places = DataFolder(data), _small_files(data, calibration)
    with explained(f"restore {backup}", data), ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="restoring-", dir=data)))
        games, files = (backup, {}) if backup.suffix == ".db" else _unpacked(backup, scratch, set(places))
        # The drafts take their places when this block ends without an error.
        for name, content in files.items():
            places[name].parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(replacing(places[name])).write_bytes(content)
        draft = stack.enter_context(replacing(folder.database))
        count = _copy_games(backup, games, draft)
        _continue_numbers(draft, folder)
        kept = _keep_replaced(folder, {name: places[name] for name in files if places[name].exists()})
    return Restored(count, "calibration.json" in files, kept)


def _keep_replaced(folder: DataFolder, files: dict[str, Path]) -> Path | None:
    (kept := folder.unused("replaced-{}")).mkdir()
    for name, path in files.items():
        shutil.copyfile(path, kept / name)
    folder.keep_database(kept / GAMES)
    # A repair would take the old backups, and the page the old pictures, for those of the restored games.
    for path in (folder.backup_folder, folder.pictures, folder.damage_mark):
        with suppress(FileNotFoundError):
            path.rename(kept / path.name)
    if any(kept.iterdir()):
        return kept
    kept.rmdir()
    return None


def _small_files(data: Path, calibration: Path) -> dict[str, Path]:
    return {"calibration.json": calibration} | {name: data / name for name in ("button-rules.json", "logos.json")}


def _unpacked(backup: Path, scratch: Path, known: set[str]) -> tuple[Path, dict[str, bytes]]:
    unpack(backup, scratch, MOST_BYTES)
    if not (scratch / MANIFEST).is_file():
        raise ZonkError(f"{backup} is not a backup that `zonk backup` made.")
    with (scratch / MANIFEST).open("rb") as file:
        text = file.read(MOST_MANIFEST_BYTES)
    try:
        if msgspec.json.decode(text, type=_Version).format > FORMAT:
            raise _newer(backup)
        digests = msgspec.json.decode(text, type=_Manifest).sha256
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise _damaged(backup, MANIFEST) from error
    for name in (GAMES, *digests):
        if name not in (GAMES, *known) or not (scratch / name).is_file():
            raise _damaged(backup, name)
    for name, digest in digests.items():
        with (scratch / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                raise _damaged(backup, name)
    return scratch / GAMES, {name: (scratch / name).read_bytes() for name in digests if name != GAMES}


def _copy_games(backup: Path, games: Path, draft: Path) -> int:
    if (size := games.stat().st_size) > MOST_BYTES:
        raise ZonkError(f"{backup} is too large: it is more than {MOST_BYTES // 1_000_000:,} MB.")
    require_room(draft.parent, size)
    try:
        with live_source(games) as source:
            outcome = salvage([source], draft)
    except NewerFormatError:
        raise _newer(backup) from None
    if outcome.damaged:
        raise _damaged(backup, "the games")
    return outcome.games


def _continue_numbers(draft: Path, folder: DataFolder) -> None:
    """Phones and scripts have seen the versions and game ids of what is replaced, so none of them may come again."""
    version = last_game = 0
    with suppress(NewerFormatError, sqlite3.Error), sources_in(folder) as sources:
        version = max((source.shown.version for source in sources if source.shown), default=0)
        last_game = max(source.last_game() for source in sources)
    with Database(draft) as database, database.transaction():
        shown = database.shown()
        database.put(*map(DeletedRow, range(shown.last_game + 1, last_game + 1)))
        database.put(ShownRow(max(version, shown.version) + VERSIONS_SKIPPED, 0, max(last_game, shown.last_game)))


def _newer(backup: Path) -> ZonkError:
    return ZonkError(f"{backup} was made by a newer Zonk Table; upgrade this one to restore it.")


def _damaged(backup: Path, part: str) -> ZonkError:
    return ZonkError(f"{backup} is damaged, in {part}; nothing was restored.")
