"""Opens a folder of labelled pictures, whichever format it has. Checking and training both begin here."""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PureWindowsPath

from vision.recordings import yolo
from vision.recordings.photos import PHOTO_ENDINGS, files_in
from vision.recordings.recording import LABELS, LabelledPhoto, Recording
from zonk_table.base.errors import MalformedError, ZonkError
from zonk_table.base.textfiles import read_text

TYPED_LABELS = "labels.txt"
# A name may have spaces and digits in it, so it is known by its ending. Quotes and commas come from spreadsheets.
_LINE = re.compile(rf"""["'\u201c]?(.+(?:{"|".join(map(re.escape, PHOTO_ENDINGS))}))\b(.*)""", re.IGNORECASE)
_SEPARATORS = re.compile(r"""[\s,;:|"'\u201c\u201d]+""")


class NoLabelsError(MalformedError):
    """The folder has no labels of any kind."""


@dataclass(frozen=True, slots=True)
class Labelled:
    """`problems` are sentences about pictures that had to be left out. No label names the `unlabelled` pictures."""

    photos: list[LabelledPhoto] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    unlabelled: list[Path] = field(default_factory=list)


def open_labelled(folder: Path, *, with_places: bool = False) -> Labelled:
    """A folder with labels.txt, which will not do `with_places`; a recording; a YOLO export; or several recordings."""
    try:
        if not folder.is_dir():
            raise MalformedError(f"{folder} is not a folder." if folder.exists() else f"There is no folder {folder}.")
        is_typed = not with_places and os.path.lexists(folder / TYPED_LABELS)
        # Some YOLO exports have a labels.txt too, which names no picture.
        if is_typed and _LINE.search(read_text(folder / TYPED_LABELS)):
            return _open_typed(folder)
        if os.path.lexists(folder / LABELS):
            return Labelled(Recording(folder).photos())
        if (labelled := _open_yolo(folder)).photos or labelled.problems:
            return labelled
        if recordings := [Recording(path.parent) for path in files_in(folder, {".json"}) if path.name == LABELS]:
            return Labelled([photo for recording in recordings for photo in recording.photos()])
        if is_typed:
            return _open_typed(folder)
    except OSError as error:
        raise MalformedError(f"Cannot read {folder}: {error.strerror}.") from error
    typed = "" if with_places else f"a {TYPED_LABELS} with lines such as 'a.jpg 1 2 2 5', "
    raise NoLabelsError(
        f"{folder} has no labels. It needs {typed}a {LABELS} or YOLO text files. "
        f"`zonk read {folder} --labels` drafts them for you to correct."
    )


def _open_typed(folder: Path) -> Labelled:
    """Each line has a picture's name, and then its dice."""
    pictures = {_plain(bytes(path.relative_to(folder))): path for path in files_in(folder, PHOTO_ENDINGS)}
    unlisted, photos, problems = dict(pictures), [], []
    for number, line in enumerate(map(str.strip, read_text(folder / TYPED_LABELS).split("\n")), 1):
        where, match = f"{folder / TYPED_LABELS}, line {number}", _LINE.match(line)
        name, values = (
            (_plain(match[1].encode()), _SEPARATORS.sub(" ", match[2].partition("#")[0]).split()) if match else ("", [])
        )
        if not _SEPARATORS.sub("", line) or (line.startswith("#") and name not in pictures):
            continue
        path = unlisted.pop(name, None)
        if not match or not set(values) <= set("123456"):
            problems.append(f"{where}: expected a file's name and dice from 1 to 6, as in 'a.jpg 1 2 5', not {line!r}.")
        elif not path:
            problems.append(f"{where}: {name} {'is listed twice' if name in pictures else 'is not in the folder'}.")
        else:
            photos.append(LabelledPhoto(path, None, tuple((0, 0, int(value)) for value in values), placed=False))
    return Labelled(photos, problems, list(unlisted.values()))


def _plain(name: bytes) -> str:
    """The same for a path as Windows, a Mac and Linux write it, in any locale."""
    return unicodedata.normalize("NFC", PureWindowsPath(name.decode(errors="replace")).as_posix())


def _open_yolo(folder: Path) -> Labelled:
    labelled, class_values = Labelled(), cache(yolo.class_values)
    for picture in files_in(folder, PHOTO_ENDINGS):
        if not (boxes := yolo.boxes_file(picture)):
            labelled.unlabelled.append(picture)
            continue
        values = class_values(yolo.names_file(folder, boxes))
        try:
            labelled.photos.append(yolo.boxed_photo(picture, boxes, values))
        except ZonkError as error:
            labelled.problems.append(str(error))
    return labelled
