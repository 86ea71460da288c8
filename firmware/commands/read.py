"""`zonk read`: the dice in photos, folders of them, and videos."""

import json
import os
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import click

from firmware.cameras.video import VIDEO_ENDINGS, require_whole, video_frames
from firmware.commands.options import PATH, data_folder_options
from firmware.progress import complain, say, with_progress
from vision.calibration.tray import Calibration
from vision.frame import Frame, Point, from_jpeg, to_jpeg
from vision.reader.reading import LEAST_DIE_PX, Read
from vision.reader.table_reader import TableReader
from vision.recordings.annotation import GREEN, ORANGE, Note, annotated
from vision.recordings.photos import PHOTO_ENDINGS, files_in, is_animated_gif, load_photo, read_photo, upright_size
from vision.recordings.recording import USUAL_DIE_PX, PhotoLabel, Recording
from vision.soundness import Soundness
from vision.watcher import rests
from zonk_table.base.disk import explained
from zonk_table.base.errors import ZonkError
from zonk_table.referee.observation import SeenDie, Zone


@dataclass(frozen=True, slots=True)
class FileReading:
    """A photo, or one rest in a video at footage time `t`, which brings its picture as a `jpeg`."""

    jpeg: Callable[[], bytes] | None
    die_px: float | None
    dice: Sequence[SeenDie]
    sure: bool
    doubts: Sequence[Point] = ()
    t: float | None = None


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each photo, and each rest in a video.")
@click.option("--die-px", type=float, metavar="N", help="A die's edge in pixels. Found if not given, which is slower.")
@click.option("--calibration", type=PATH, metavar="FILE", help="Gives zones and the dice's size.")
@click.option(
    "--annotate",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write pictures with each die's value and zone there.",
)
@click.option("--labels", is_flag=True, help="Draft labels.json in the folder, to correct and then `zonk check`.")
@data_folder_options
def read(
    paths: tuple[Path, ...],
    as_json: bool,
    die_px: float | None,
    calibration: Path | None,
    annotate: Path | None,
    labels: bool,
    data: Path,
) -> None:
    """Read the dice in photos, folders of them, and videos. A ? marks a die that is not sure."""
    if die_px is not None and not LEAST_DIE_PX <= die_px <= 10_000:
        raise click.BadParameter(f"a die's edge must be {LEAST_DIE_PX} to 10000 pixels.", param_hint="--die-px")
    recording = _recording_to_draft(paths) if labels else None
    tray = Calibration.load(calibration) if calibration else None
    reader = TableReader(data)
    failed, photos = False, {}
    for file in with_progress([file for path in paths for file in _files(path, annotate)], "file"):
        try:
            for result in _results(file, reader.read, tray, die_px):
                say(_json_line(file, result) if as_json else _text_line(file, result))
                if result.t is None:
                    photos[file] = result
                if annotate:
                    _save_annotated(result, annotate, file)
        except (ZonkError, MemoryError) as error:
            failed = True
            cause = str(error) if isinstance(error, ZonkError) else "there is not enough memory to read it."
            complain(cause if str(file) in cause else f"{file}: {cause}")
    if recording:
        _draft(recording, photos)
    if failed:
        raise SystemExit(1)


def _recording_to_draft(paths: Sequence[Path]) -> Recording:
    if len(paths) != 1 or not os.path.isdir(paths[0]):  # noqa: PTH112
        raise click.UsageError("--labels takes one folder of photos.")
    recording = Recording(paths[0])
    if os.path.lexists(path := recording.labels_path):
        raise ZonkError(f"{path} already exists, and is never overwritten; move it away to draft a new one.")
    return recording


def _draft(recording: Recording, photos: dict[Path, FileReading]) -> None:
    if not photos:
        raise ZonkError(f"{recording.folder} has no photo that could be read, so no labels were drafted.")
    usual = statistics.median([photo.die_px for photo in photos.values() if photo.die_px] or [USUAL_DIE_PX])
    labels = {}
    for file, photo in photos.items():
        dice = [(die.x, die.y, die.value) for die in photo.dice]
        sure = photo.sure and all(die.sure for die in photo.dice)
        labels[file.relative_to(recording.folder).as_posix()] = PhotoLabel.of_reading(photo.die_px or usual, dice, sure)
    recording.draft(labels)
    unsure = sum(not label.sure for label in labels.values())
    complain(
        f"Drafted {recording.labels_path} for {len(labels)} photos, {unsure} of them not sure. "
        'Correct any wrong "dice" in it, set "checked" to true where they are right, then run `zonk check`.'
    )


def _files(path: Path, annotate: Path | None) -> list[Path]:
    """A folder gives its photos and videos, without earlier annotations."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [path]
    written = annotate.resolve() if annotate else None
    found = files_in(path, PHOTO_ENDINGS | VIDEO_ENDINGS)
    return [file for file in found if not (".read" in file.name and file.parent.resolve() == written)] or [path]


def _results(file: Path, read: Read, tray: Calibration | None, die_px: float | None) -> Iterator[FileReading]:
    if os.path.isdir(file):  # noqa: PTH112
        raise ZonkError(f"{file}: the folder holds no photos or videos.")
    if file.suffix.lower() in VIDEO_ENDINGS or is_animated_gif(file):
        yield from _rests(file, read, tray, die_px)
    else:
        yield _photo(file, read, tray, die_px)


def _photo(file: Path, read: Read, tray: Calibration | None, die_px: float | None) -> FileReading:
    tray = tray.fitted(upright_size(file)) if tray else None
    reading = read_photo(file, read, die_px or (tray.die_px if tray else None))

    def zone(x: float, y: float) -> Zone:
        return tray.zone(x, y) if tray else Zone.TRAY

    dice = [SeenDie(n, die.value, die.x, die.y, zone(die.x, die.y), die.sure) for n, die in enumerate(reading.dice)]
    doubts = [doubt for doubt in reading.doubts if zone(*doubt) != Zone.OUTSIDE]
    sure = not doubts and all(die.sure or die.zone == Zone.OUTSIDE for die in dice)
    return FileReading(None, reading.die_px, dice, sure, doubts)


def _rests(file: Path, read: Read, tray: Calibration | None, die_px: float | None) -> Iterator[FileReading]:
    any_rest, seen_s = False, 0.0

    def frames() -> Iterator[Frame]:
        nonlocal seen_s
        soundness = Soundness(tray)
        for frame in video_frames(file):
            seen_s, before = frame.t, soundness.fault
            yield from soundness.check(frame)
            if soundness.fault not in (None, before):
                complain(f"{file} at {seen_s:.1f} s: {soundness.fault}")
        yield from soundness.finish()

    for rest in rests(frames(), tray, die_px, read=read):
        any_rest = True
        yield FileReading(rest.picture, rest.die_px, rest.dice, rest.sure, t=rest.t)
    require_whole(file, seen_s)
    if not any_rest:
        complain(f"{file}: no dice came to rest.")


def _json_line(file: Path, result: FileReading) -> str:
    dice = [
        {"value": die.value, "x": round(die.x, 1), "y": round(die.y, 1), "zone": die.zone.value, "sure": die.sure}
        for die in result.dice
    ]
    when = {} if result.t is None else {"t": round(result.t, 3)}
    return json.dumps({"path": str(file), **when, "sure": result.sure, "dice": dice})


def _text_line(file: Path, result: FileReading) -> str:
    groups = []
    for zone in Zone:
        if faces := " ".join(sorted(_face(die) for die in result.dice if die.zone == zone)):
            groups.append(faces if zone == Zone.TRAY else f"{zone}: {faces}")
    when = "" if result.t is None else f" at {result.t:.2f} s"
    return f"{file}{when}: {'; '.join(groups) or 'no dice'}{'' if result.sure else ' (not sure)'}"


def _face(die: SeenDie) -> str:
    return f"{die.value}{'' if die.sure else '?'}"


def _save_annotated(result: FileReading, folder: Path, source: Path) -> None:
    """Never replaces a file: photos from different folders often share a name."""
    notes = [Note(die.x, die.y, f"{_face(die)} {die.zone}", GREEN if die.sure else ORANGE) for die in result.dice]
    notes += [Note(x, y, "?", ORANGE) for x, y in result.doubts]
    picture = from_jpeg(result.jpeg()) if result.jpeg else load_photo(source)
    stem = source.stem if result.t is None else f"{source.stem}-{result.t:.2f}s"
    names = (folder / f"{stem}.read{f'-{number}' if number > 1 else ''}.jpg" for number in count(1))
    with explained(f"write the annotated picture of {source} in {folder}", folder):
        folder.mkdir(parents=True, exist_ok=True)
        next(name for name in names if not name.exists()).write_bytes(to_jpeg(annotated(picture, notes, result.die_px)))
