"""One HTML file that shows checked pictures with what was read in them, the wrong ones first."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from vision.frame import to_jpeg
from vision.recordings.annotation import GREEN, ORANGE, RED, Note, annotated
from vision.recordings.checking import CheckedPhoto
from vision.recordings.photos import load_photo
from zonk_table.base.disk import explained
from zonk_table.base.files import write_atomically

# The longer side of a picture on the sheet. Those read right and surely are smaller, which keeps the file small.
SIDE_PX, SMALL_SIDE_PX = 900, 480
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Zonk Table: check of the reader</title>
<style>
body { font: 16px/1.4 system-ui, sans-serif; margin: 1rem; }
section { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, 30rem), 1fr)); }
section.small { grid-template-columns: repeat(auto-fill, minmax(min(100%, 18rem), 1fr)); }
figure { margin: 0; overflow-wrap: anywhere; }
img { display: block; max-width: 100%; }
</style>
<h1>Check of the reader</h1>
<p>Green is a die that was read surely, and orange with a ? is an unsure one. Red is a label that was not met.</p>
"""


def write_sheet(path: Path, outcomes: Sequence[CheckedPhoto], summary: Iterable[str]) -> None:
    """The pictures are inside the file, so it can be sent as it is."""
    paragraphs = (f"<p>{escape(line)}</p>\n" for line in summary)
    with explained(f"write {path}", path.parent):
        write_atomically(path, "".join([_HEAD, *paragraphs, *_sections(outcomes)]).encode(errors="replace"))


def _sections(outcomes: Sequence[CheckedPhoto]) -> Iterator[str]:
    groups: dict[str, list[CheckedPhoto]] = {"Wrong": [], "Right, but not sure": [], "Right": []}
    for outcome in outcomes:
        title = "Wrong" if not outcome.right else "Right" if outcome.reading.sure else "Right, but not sure"
        groups[title].append(outcome)
    for title, group in groups.items():
        if group:
            small = title == "Right"
            yield f'<h2>{title} ({len(group)})</h2>\n<section class="{"small" * small}">\n'
            yield from (_figure(outcome, SMALL_SIDE_PX if small else SIDE_PX) for outcome in group)
            yield "</section>\n"


def _figure(outcome: CheckedPhoto, side_px: int) -> str:
    photo, reading = outcome.photo, outcome.reading
    image = load_photo(photo.path)
    notes = [Note(d.x, d.y, f"{d.value}{'?' * (not d.sure)}", GREEN if d.sure else ORANGE) for d in reading.dice]
    notes += [Note(x, y, "?", ORANGE) for x, y in reading.doubts]
    notes += [Note(x, y, f"expected {value}", RED, below=True) for x, y, value in outcome.missed if photo.placed]
    picture = annotated(image, notes, photo.die_px or reading.die_px, min(1, side_px / max(image.shape)))
    jpeg = base64.b64encode(to_jpeg(picture, 80)).decode()
    caption = f"<b>{escape(str(photo.path))}</b><br>{outcome.describe()}"
    return f'<figure><img alt="" src="data:image/jpeg;base64,{jpeg}"><figcaption>{caption}</figcaption></figure>\n'
