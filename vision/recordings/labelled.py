"""Opens a folder of labelled pictures, whichever format it has. Checking and training both begin here."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from vision.recordings.photos import PHOTO_ENDINGS, files_in
from vision.recordings.recording import LABELS, Photo, Recording
from vision.recordings.yolo import YoloFolder, boxes_file
from zonk_table.base.errors import MalformedError, ZonkError


class NoLabelsError(MalformedError):
    """The folder has no labels of any kind."""


@dataclass(frozen=True, slots=True)
class Labelled:
    """`problems` are sentences about pictures that had to be left out. `unlabelled` pictures have no file of boxes."""

    photos: list[Photo] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    unlabelled: list[Path] = field(default_factory=list)


def open_labelled(folder: Path) -> Labelled:
    """A recording, a folder of recordings, or a YOLO export."""
    try:
        if not folder.is_dir():
            raise MalformedError(f"{folder} is not a folder." if folder.exists() else f"There is no folder {folder}.")
        if os.path.lexists(folder / LABELS):
            return Labelled(Recording(folder).photos())
        if (labelled := _open_yolo(folder)).photos or labelled.problems:
            return labelled
        if recordings := [Recording(path.parent) for path in files_in(folder, {".json"}) if path.name == LABELS]:
            return Labelled([photo for recording in recordings for photo in recording.photos()])
    except OSError as error:
        raise MalformedError(f"Cannot read {folder}: {error.strerror}.") from error
    raise NoLabelsError(
        f"{folder} has no labels: neither a {LABELS} nor YOLO text files. "
        f"`zonk read {folder} --labels` drafts them for you to correct."
    )


def _open_yolo(folder: Path) -> Labelled:
    labelled, yolo = Labelled(), YoloFolder(folder)
    for picture in files_in(folder, PHOTO_ENDINGS):
        if not (boxes := boxes_file(picture)):
            labelled.unlabelled.append(picture)
            continue
        values = yolo.class_values(boxes)
        try:
            labelled.photos.append(yolo.photo(picture, boxes, values))
        except ZonkError as error:
            labelled.problems.append(str(error))
    return labelled
