"""A report as a zip: what lies where in it, and how it is written and opened."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec

from firmware.reports.footage import Shot
from firmware.reports.play import PictureRef, Play, decode_play, encode_play
from zonk_table.base.errors import ZonkError
from zonk_table.referee.observation import Observation
from zonk_table.storage.zips import unpack

# It rises, once in a release, when a report of the release before could no longer be read. The referee's memory may
# change without it: a replay then starts from the dice as they lay.
FORMAT = 1
MOST_UNPACKED_BYTES = 100_000_000
# Parsed JSON takes many times its size in memory. A real journal is well under a megabyte.
MOST_JSON_BYTES = 10_000_000
LABEL, JOURNAL = "report.json", "journal.json"
FRAMES, PICTURES = "frames", "pictures"


class Label(msgspec.Struct, frozen=True):
    """`version` is the program's, and `saved` the time of day. It shows the first `turns` turns of this `game`."""

    format: int
    version: str
    saved: str
    seconds: float
    game: int | None
    turns: int


class _AnyLabel(msgspec.Struct):
    format: int
    version: str


@dataclass(frozen=True, slots=True)
class Report:
    """`others` are the files that only a person reads, by name."""

    label: Label
    play: Play
    frames: list[Shot]
    pictures: list[Shot]
    others: dict[str, bytes]


@dataclass(frozen=True, slots=True)
class OpenReport:
    version: str
    play: Play
    folder: Path

    def picture_of(self, seen: Observation) -> str | None:
        """The name in the report of the picture that was read. A report that had too many lacks some."""
        if not isinstance(seen.picture, PictureRef):
            return None
        name = _shot_name(PICTURES, seen.picture.t, self.play)
        return name if (self.folder / name).is_file() else None


def write_report(report: Report, path: Path) -> None:
    files = {LABEL: readable_json(report.label), JOURNAL: encode_play(report.play), **report.others}
    for folder, shots in ((FRAMES, report.frames), (PICTURES, report.pictures)):
        files |= {_shot_name(folder, shot.t, report.play): shot.jpeg for shot in shots}
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content, ZIP_STORED if name.endswith(".jpg") else ZIP_DEFLATED)


def readable_json(value: object) -> bytes:
    return json.dumps(msgspec.to_builtins(value, enc_hook=str), indent=2).encode() + b"\n"


def is_report_file(path: Path) -> bool:
    """Whether the file is meant as a report, and not as a video."""
    with suppress(OSError):
        if path.suffix.lower() != ".zip" and path.is_file():
            with path.open("rb") as file:
                return file.read(4) == b"PK\x03\x04"
    return path.suffix.lower() == ".zip"


def label_of(path: Path) -> Label | None:
    """None if the file is no report, or is damaged."""
    unreadable = (OSError, BadZipFile, KeyError, EOFError, RuntimeError, zlib.error, ValueError, msgspec.MsgspecError)
    with suppress(*unreadable), ZipFile(path) as archive, archive.open(LABEL) as file:
        return msgspec.json.decode(file.read(MOST_JSON_BYTES), type=Label)
    return None


@contextmanager
def open_report(path: Path) -> Iterator[OpenReport]:
    """Unpacks it for the length of the block, or raises a ZonkError that says why not."""
    with TemporaryDirectory(prefix="zonk-report-") as name:
        unpack(path, root := Path(name), MOST_UNPACKED_BYTES)
        # A report that was unpacked and zipped again has gained a folder.
        if not (label_file := next(chain(root.glob(LABEL), root.glob(f"*/{LABEL}")), None)):
            raise ZonkError(f"{path} is not a report of Zonk Table: it has no {LABEL}.")
        try:
            label = msgspec.json.decode(_json_text(label_file), type=_AnyLabel)
            if label.format != FORMAT:
                raise ZonkError(
                    f"{path} is a report of format {label.format}, and this Zonk Table reads format {FORMAT}; "
                    f"replay it with version {label.version!r}, which made it."
                )
            play = decode_play(_json_text(label_file.with_name(JOURNAL)))
        except (OSError, ValueError, LookupError, TypeError, RecursionError, msgspec.MsgspecError) as error:
            raise ZonkError(f"{path} is damaged: its record of the play cannot be read.") from error
        yield OpenReport(label.version, play, label_file.parent)


def _json_text(path: Path) -> bytes:
    if path.stat().st_size > MOST_JSON_BYTES:
        raise ValueError(f"{path.name} is too large")
    return path.read_bytes()


def _shot_name(folder: str, t: float, play: Play) -> str:
    """By its time in the report. The one shot from before its beginning shows the tray as it was then."""
    seconds = t - play.checkpoint.t
    return f"{folder}/{seconds:06.3f}s.jpg" if seconds >= 0 else f"{folder}/00.000s-before.jpg"
