"""The zip of `zonk backup` and `zonk restore`: the games and what the table has been taught, but no keys."""

import shutil
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from zonk_table.base.disk import explained, require_room
from zonk_table.base.errors import DamagedError, NewerFormatError, ZonkError
from zonk_table.base.files import remove_drafts, replacing, scratch_folder
from zonk_table.base.zips import unpack
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.formats import reading
from zonk_table.storage.rebuild import VERSIONS_SKIPPED, rebuild, shown_in, write_games
from zonk_table.storage.rows import ShownRow

FORMAT = 1
# About 27,000 games of 200 moves.
MOST_BYTES = 1_000_000_000
MOST_SMALL_FILE_BYTES = 1_000_000
MANIFEST, GAMES = "backup.json", "games.db"
SMALL_FILES = ("calibration.json", "button-rules.json", "logos.json")


class _Manifest(msgspec.Struct):
    """`sha256` has the digest of each file but games.db, which has checksums of its own."""

    format: int
    sha256: dict[str, str] = {}


def write_backup(data: Path, calibration: Path, target: Path) -> tuple[int, str | None]:
    """Gives the number of games, and what was lost if they are damaged. It changes nothing in `data`."""
    folder = DataFolder(data)
    with explained(f"read {data}", data):
        files = {name: path.read_bytes() for name, path in _small_files(data, calibration).items() if path.exists()}
        if not (folder.has_games() or files):
            raise ZonkError(f"There are no games and no calibration in {data}; name the table's folder with --data.")
    manifest = _Manifest(FORMAT, {name: sha256(content).hexdigest() for name, content in files.items()})
    files[MANIFEST] = msgspec.json.encode(manifest)
    with explained(f"write {target}", target.parent), scratch_folder(target.parent) as scratch:
        count, losses = rebuild(folder, games := scratch / GAMES)
        if games.stat().st_size + sum(map(len, files.values())) > MOST_BYTES:
            raise ZonkError(f"The games take more than {MOST_BYTES // 1_000_000:,} MB, which is too large to restore.")
        with (
            replacing(target, within=scratch) as draft,
            ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as out,
        ):
            for name, content in files.items():
                out.writestr(name, content)
            out.write(games, GAMES)
    return count, losses


def restore_backup(backup: Path, data: Path, calibration: Path) -> tuple[int, bool, Path | None]:
    """Gives the number of games, whether there was a calibration, and the folder that keeps what was replaced.

    `backup` is a zip, or one of the table's own backups. No table may be running.
    """
    folder, places = DataFolder(data), _small_files(data, calibration)
    # The drafts take their places only when this block ends without an error.
    with (
        explained(f"restore {backup}", data),
        scratch_folder(data) as scratch,
        ExitStack() as drafts,
        replacing(folder.database, within=scratch) as draft,
    ):
        try:
            games, files = (backup, {}) if backup.suffix == ".db" else (scratch / GAMES, _unpack(backup, scratch))
            require_room(data, games.stat().st_size)
            count = _copy_games(games, draft, folder)
        except NewerFormatError:
            raise ZonkError(f"{backup} was made by a newer Zonk Table; upgrade this one to restore it.") from None
        except DamagedError as error:
            raise ZonkError(f"{backup} is damaged, in {str(error) or 'the games'}; nothing was restored.") from None
        for name, content in files.items():
            places[name].parent.mkdir(parents=True, exist_ok=True)
            remove_drafts(places[name].parent, places[name].name)
            drafts.enter_context(replacing(places[name])).write_bytes(content)
        kept = _keep_replaced(folder, {name: places[name] for name in files if places[name].exists()})
    return count, "calibration.json" in files, kept


def _small_files(data: Path, calibration: Path) -> dict[str, Path]:
    return {name: data / name for name in SMALL_FILES} | {"calibration.json": calibration}


def _unpack(backup: Path, scratch: Path) -> dict[str, bytes]:
    """Gives the small files. A DamagedError names the file that is at fault."""

    def small_file(name: str) -> bytes:
        with suppress(FileNotFoundError), (scratch / name).open("rb") as file:
            return file.read(MOST_SMALL_FILE_BYTES)
        raise DamagedError(name)

    unpack(backup, scratch, MOST_BYTES)
    if not (scratch / MANIFEST).is_file():
        raise ZonkError(f"{backup} is not a backup that `zonk backup` made.")
    try:
        manifest = msgspec.json.decode(small_file(MANIFEST), type=_Manifest)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise DamagedError(MANIFEST) from None
    if manifest.format > FORMAT:
        raise NewerFormatError(MANIFEST)
    if not (scratch / GAMES).is_file():
        raise DamagedError(GAMES)
    for name, digest in manifest.sha256.items():
        if name not in SMALL_FILES or sha256(small_file(name)).hexdigest() != digest:
            raise DamagedError(name)
    return {name: small_file(name) for name in manifest.sha256}


def _copy_games(source: Path, target: Path, replaced: DataFolder) -> int:
    """Phones and scripts have seen the versions and game ids of what is replaced, so none of them may come again."""
    seen = list(map(shown_in, (source, replaced.database, *replaced.backups())))
    shown = ShownRow(max(row.version for row in seen) + VERSIONS_SKIPPED, 0, max(row.last_game for row in seen))
    with reading(source) as database:
        return write_games(target, database.index()._replace(shown=shown), database.checked_games())


def _keep_replaced(folder: DataFolder, files: dict[str, Path]) -> Path | None:
    if not (files or folder.has_games() or folder.pictures.exists()):
        return None
    (kept := folder.unused("replaced-{}")).mkdir()
    for name, path in files.items():
        shutil.copyfile(path, kept / name)
    folder.keep_database(kept / GAMES)
    # A repair would take the old backups, and the page the old pictures, for those of the restored games.
    for path in filter(Path.exists, (folder.backup_folder, folder.pictures)):
        path.rename(kept / path.name)
    return kept
