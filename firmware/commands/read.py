"""`zonk read`: the dice in photos, folders of them, and videos."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import click
import cv2
import numpy as np
from tqdm import tqdm

from firmware.cameras.video import video_frames
from vision.calibration.tray import Calibration
from vision.frame import Image
from vision.reader.reading import LEAST_DIE_PX, read_dice
from vision.recordings.photos import load_photo
from zonk_table.errors import ZonkError
from zonk_table.referee.observation import SeenDie, Zone

PHOTOS = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".ppm", ".pgm"}
UNREADABLE_PHOTOS = {".heic", ".heif", ".avif"}
VIDEOS = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mjpeg", ".mjpg", ".h264", ".mpg", ".mpeg"}
GREEN, ORANGE, BLACK = (80, 230, 80), (0, 170, 255), (0, 0, 0)


@dataclass(frozen=True, slots=True)
class Result:
    """A photo, or one rest in a video at footage time `t`."""

    picture: Image
    die_px: float
    dice: Sequence[SeenDie]
    sure: bool
    doubts: Sequence[tuple[float, float]] = ()
    t: float | None = None


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each photo, and each rest in a video.")
@click.option("--die-px", type=float, metavar="N", help="A die's edge in pixels. Found if not given, which is slower.")
@click.option("--calibration", type=click.Path(path_type=Path), metavar="FILE", help="Gives zones and the dice's size.")
@click.option(
    "--annotate",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write pictures with each die's value and zone there.",
)
def read(
    paths: tuple[Path, ...], as_json: bool, die_px: float | None, calibration: Path | None, annotate: Path | None
) -> None:
    """Read the dice in photos, folders of them, and videos. A ? marks a die that is not sure."""
    if die_px is not None and not LEAST_DIE_PX <= die_px <= 10_000:
        raise click.BadParameter(f"a die's edge must be {LEAST_DIE_PX} to 10000 pixels.", param_hint="--die-px")
    tray = Calibration.load(calibration) if calibration else None
    files = [file for path in paths for file in _files(path, annotate)]
    failed = False
    for file in tqdm(files, unit="file", disable=len(files) < 2, mininterval=0.1 if sys.stderr.isatty() else 5):
        try:
            for result in _results(file, tray, die_px):
                with tqdm.external_write_mode(file=sys.stdout) if sys.stdout.isatty() else nullcontext():
                    click.echo(_json_line(file, result) if as_json else _text_line(file, result))
                if annotate:
                    _save(_annotated(result), annotate, file, result.t)
        except ZonkError as error:
            failed = True
            tqdm.write(_printable(str(error) if str(file) in str(error) else f"{file}: {error}"), file=sys.stderr)
    if failed:
        raise SystemExit(1)


def _files(path: Path, annotate: Path | None) -> list[Path]:
    """A folder gives its photos and videos at any depth, without hidden ones and earlier annotations."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [path]
    written = annotate.resolve() if annotate else None
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in PHOTOS | UNREADABLE_PHOTOS | VIDEOS
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not (file.parent.resolve() == written and ".read" in file.name)
        and not file.is_dir()
    ]
    return found or [path]


def _results(file: Path, tray: Calibration | None, die_px: float | None) -> Iterator[Result]:
    if os.path.isdir(file):  # noqa: PTH112
        raise ZonkError(f"{file}: the folder holds no photos or videos.")
    if file.suffix.lower() in VIDEOS:
        yield from _rests(file, tray, die_px)
        return
    picture = load_photo(file)
    if tray:
        tray = tray.fitted((picture.shape[1], picture.shape[0]))
    reading = read_dice(picture, die_px or (tray.die_px if tray else None))

    def zone(x: float, y: float) -> Zone:
        return tray.zone(x, y) if tray else Zone.TRAY

    dice = [SeenDie(number, d.value, d.x, d.y, zone(d.x, d.y), d.sure) for number, d in enumerate(reading.dice)]
    doubts = [doubt for doubt in reading.doubts if zone(*doubt) != Zone.OUTSIDE]
    sure = not doubts and all(die.sure or die.zone == Zone.OUTSIDE for die in dice)
    yield Result(picture, reading.die_px or max(picture.shape) / 20, dice, sure, doubts)


def _rests(file: Path, tray: Calibration | None, die_px: float | None) -> Iterator[Result]:
    from vision.watcher import rests

    seen = False
    for rest in rests(video_frames(file), tray, die_px):
        seen = True
        picture = np.asarray(cv2.imdecode(np.frombuffer(rest.jpeg, np.uint8), cv2.IMREAD_COLOR))
        yield Result(picture, rest.die_px, rest.dice, rest.sure, t=rest.t)
    if not seen:
        tqdm.write(_printable(f"{file}: no dice came to rest."), file=sys.stderr)


def _json_line(file: Path, result: Result) -> str:
    dice = [
        {"value": die.value, "x": round(die.x, 1), "y": round(die.y, 1), "zone": die.zone.value, "sure": die.sure}
        for die in result.dice
    ]
    when = {} if result.t is None else {"t": round(result.t, 3)}
    return json.dumps({"path": str(file), **when, "sure": result.sure, "dice": dice})


def _text_line(file: Path, result: Result) -> str:
    groups = []
    for zone in Zone:
        if faces := " ".join(sorted(_face(die) for die in result.dice if die.zone == zone)):
            groups.append(faces if zone == Zone.TRAY else f"{zone}: {faces}")
    when = "" if result.t is None else f" at {result.t:.2f} s"
    return _printable(f"{file}{when}: {'; '.join(groups) or 'no dice'}{'' if result.sure else ' (not sure)'}")


def _face(die: SeenDie) -> str:
    return f"{die.value}{'' if die.sure else '?'}"


def _printable(line: str) -> str:
    """File names may hold line breaks, terminal codes and bytes that are not text."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)


def _annotated(result: Result) -> Image:
    picture, size = result.picture, result.die_px
    marks = [(die.x, die.y, f"{_face(die)} {die.zone}", GREEN if die.sure else ORANGE) for die in result.dice]
    marks += [(x, y, "?", ORANGE) for x, y in result.doubts]
    scale, pen = max(0.4, size / 90), max(1, round(size / 40))
    for x, y, _, colour in marks:
        cv2.circle(picture, (round(x), round(y)), round(size * 0.6), colour, pen, cv2.LINE_AA)
    for x, y, text, colour in marks:
        (width, height), drop = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, pen)
        left = max(0, min(round(x - width / 2), picture.shape[1] - width))
        base = max(height, round(y - size * 0.6) - drop)
        cv2.rectangle(picture, (left, base - height), (left + width, base + drop), BLACK, -1)
        cv2.putText(picture, text, (left, base), cv2.FONT_HERSHEY_SIMPLEX, scale, colour, pen, cv2.LINE_AA)
    return picture


def _save(picture: Image, folder: Path, source: Path, t: float | None) -> None:
    """Never replaces a file: photos from different folders often share a name."""
    stem = source.stem if t is None else f"{source.stem}-{t:.2f}s"
    names = (folder / f"{stem}.read{f'-{number}' if number > 1 else ''}.jpg" for number in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        next(name for name in names if not name.exists()).write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
    except OSError as error:
        raise ZonkError(f"{source}: cannot write its annotated picture in {folder} ({error.strerror}).") from error
