"""A report as a zip: what lies where in it, and how it is written and opened."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec

from firmware.reports.journal import Journal, PictureRef, decode_journal
from zonk_table.base.errors import ZonkError
from zonk_table.base.zips import unpack
from zonk_table.referee.observation import Observation

# It rises, once in a release, when the release before could not read a new report. Every earlier format still opens.
FORMAT = 2
MOST_UNPACKED_BYTES = 100_000_000
# Parsed JSON takes many times its size in memory. A real journal is well under a megabyte.
MOST_JSON_BYTES = 10_000_000
LABEL, JOURNAL, FRAMES, PICTURES = "report.json", "journal.json", "frames", "pictures"


class ReportLabel(msgspec.Struct, frozen=True):
    """`version` is the program's, and `saved` the time of day. It shows the first `turns` turns of this `game`."""

    format: int
    version: str
    saved: str = ""
    seconds: float = 0.0
    game: int | None = None
    turns: int = 0


@dataclass(frozen=True, slots=True)
class OpenReport:
    version: str
    journal: Journal
    folder: Path

    def picture_of(self, seen: Observation) -> str | None:
        """The name in the report of the picture that was read. A report that had too many lacks some."""
        if not isinstance(seen.picture, PictureRef):
            return None
        name = shot_name(PICTURES, seen.picture.t - self.journal.setup.start.t)
        return name if (self.folder / name).is_file() else None


def shot_name(folder: str, seconds: float) -> str:
    return f"{folder}/{seconds:06.3f}s.jpg" if seconds >= 0 else f"{folder}/00.000s-before.jpg"


def readable_json(value: object) -> bytes:
    return json.dumps(msgspec.to_builtins(value, enc_hook=str), indent=2).encode() + b"\n"


def write_report(label: ReportLabel, files: dict[str, bytes], path: Path) -> None:
    with ZipFile(path, "w") as archive:
        for name, content in {LABEL: readable_json(label), **files}.items():
            archive.writestr(name, content, ZIP_STORED if name.endswith(".jpg") else ZIP_DEFLATED)


def label_of(path: Path) -> ReportLabel | None:
    """None if the file is no report, or is damaged, which can show as many kinds of error."""
    with suppress(Exception), ZipFile(path) as archive, archive.open(LABEL) as file:
        return msgspec.json.decode(file.read(MOST_JSON_BYTES), type=ReportLabel)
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
            label = msgspec.json.decode(_json_text(label_file), type=ReportLabel)
            journal = decode_journal(_json_text(label_file.with_name(JOURNAL))) if label.format <= FORMAT else None
        except Exception as error:
            raise ZonkError(f"{path} is damaged: its record of the play cannot be read.") from error
        if not journal:
            raise ZonkError(
                f"{path} is a report of format {label.format}, and this Zonk Table reads up to format {FORMAT}; "
                f"replay it with version {label.version!r}, which made it."
            )
        yield OpenReport(label.version, journal, label_file.parent)


def _json_text(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_JSON_BYTES)  # a longer one is cut off, and so fails to parse
