"""A folder of labelled pictures, for tests, scoring and training. docs/vision.md gives the format."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta

from zonk_table.base.disk import explained
from zonk_table.base.errors import MalformedError
from zonk_table.base.files import write_atomically
from zonk_table.base.parsing import parse

LABELS = "labels.json"
USUAL_DIE_PX = 60.0
"""For a label, when there was no die to measure."""
BOX_CENTRE = "box-centre"
"""The tag of a label whose places are the middles of whole dice, and not of their top faces."""

LabelledDie = tuple[float, float, int]
"""x, y and value of one die."""
_Pixels = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Value = Annotated[float, Meta(ge=1, le=6, multiple_of=1, description="a die's value, from 1 to 6")]
_Spots = Annotated[
    tuple[Annotated[tuple[_Pixels, _Pixels, _Value], Meta(description="[x, y, value]")], ...],
    Meta(description="a list of [x, y, value]"),
]


@dataclass(frozen=True, slots=True)
class LabelledPhoto:
    """A picture with the truth about it, as far as anyone has said.

    Unless it is `placed`, only the values of `dice` count. It is not `trusted` when they are only an unsure reading.
    With `only_read`, they are a reading that nobody has corrected or checked, so the reader is bound to agree.
    With `boxed`, places are the middles of whole dice. With `partial`, the picture may show other dice too.
    """

    path: Path
    die_px: float | None
    dice: tuple[LabelledDie, ...]
    tier: str = "table"
    placed: bool = True
    trusted: bool = True
    boxed: bool = False
    partial: bool = False
    only_read: bool = False


class PhotoLabel(msgspec.Struct, frozen=True, kw_only=True):
    """One entry of labels.json."""

    version: Annotated[Literal[1], Meta(description="1, the only one that this program reads")] = 1
    tier: str = "table"
    die_px: Annotated[float, Meta(gt=0, lt=1e6, description="a die's edge in pixels")]
    dice: _Spots
    placed: bool = True
    read: _Spots | None = None
    sure: bool = True
    corrected: tuple[int, ...] | None = None
    checked: bool = False
    partial: bool | msgspec.UnsetType = msgspec.UNSET
    tags: tuple[str, ...] | msgspec.UnsetType = msgspec.UNSET

    @classmethod
    def of_reading(
        cls, die_px: float, dice: Iterable[LabelledDie], sure: bool, corrected: Sequence[int] | None = None
    ) -> Self:
        """`corrected` is the value of every die in the picture, as a player gave them."""
        read = tuple((round(float(x), 1), round(float(y), 1), int(value)) for x, y, value in dice)
        truth, placed = (read, True) if corrected is None else _corrected(read, corrected)
        given = None if corrected is None else tuple(map(int, corrected))
        return cls(die_px=float(die_px), dice=truth, placed=placed, read=read, sure=sure, corrected=given)

    def photo(self, path: Path) -> LabelledPhoto:
        only_read = self.dice == self.read and self.corrected is None and not self.checked
        return LabelledPhoto(
            path,
            self.die_px,
            tuple((x, y, int(value)) for x, y, value in self.dice),
            self.tier,
            self.placed,
            trusted=self.sure or not only_read,
            boxed=BOX_CENTRE in (self.tags or ()),
            partial=self.partial is True,
            only_read=only_read,
        )


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder)
        self.labels_path = self.folder / LABELS

    def photos(self) -> list[LabelledPhoto]:
        return [self._parsed(name, entry).photo(self.folder / name) for name, entry in self._entries().items()]

    def add(self, pictures: Iterable[tuple[str, bytes, PhotoLabel]]) -> list[PhotoLabel]:
        """Stores JPEGs by name. The same name replaces, but a label that its owner has edited stays."""
        added = []
        with explained(f"record in {self.folder}", self.folder):
            entries = self._entries() if self.labels_path.exists() else {}
            for name, jpeg, label in pictures:
                path = self._inside(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(jpeg)
                old = self._parsed(name, entries[name]) if name in entries else label
                edited = old.checked or old.dice != label.dice
                if not edited or (old.read, old.corrected) != (label.read, label.corrected):
                    entries[name] = msgspec.to_builtins(label)
                added.append(label)
            if added:
                write_atomically(self.labels_path, _encoded(entries))
        return added

    def draft(self, labels: Mapping[str, PhotoLabel]) -> None:
        """Labels the pictures that the folder already has. It never replaces a labels.json."""
        with explained(f"write {self.labels_path}", self.folder), self.labels_path.open("xb") as file:
            file.write(_encoded({name: msgspec.to_builtins(label) for name, label in labels.items()}))

    def _entries(self) -> dict[str, Any]:
        """As they are in the file, so that keys of the owner's own survive a rewrite."""
        path = self.labels_path
        try:
            entries = json.loads(path.read_bytes())
        except OSError as error:
            raise MalformedError(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise MalformedError(f"{path} is not JSON: {error}.") from error
        if not isinstance(entries, dict):
            raise MalformedError(f"{path} must be an object with a label for each picture's name.")
        return entries

    def _parsed(self, name: str, entry: object) -> PhotoLabel:
        self._inside(name)
        try:
            return parse(entry, PhotoLabel, subject="The label")
        except MalformedError as error:
            raise MalformedError(f"{name!r} in {self.labels_path}: {error}") from None

    def _inside(self, name: str) -> Path:
        if Path(name).anchor or ".." in Path(name).parts:
            raise MalformedError(f"{name!r} in {self.labels_path} lies outside the folder.")
        return self.folder / name


def _encoded(entries: Mapping[str, object]) -> bytes:
    """One picture a line, which is easy to edit. A name that is not valid text is written with JSON's escapes."""
    lines = ",\n".join(json.dumps({name: entry}, ensure_ascii=False)[1:-1] for name, entry in entries.items())
    return f"{{\n{lines}\n}}\n".encode(errors="backslashreplace")


def _corrected(read: tuple[LabelledDie, ...], values: Sequence[int]) -> tuple[tuple[LabelledDie, ...], bool]:
    """Players give values, not places. The places follow only when it is plain which dice were misread, and as what."""
    spare, misread = [int(value) for value in values], []
    for spot in read:
        if spot[2] in spare:
            spare.remove(spot[2])
        else:
            misread.append(spot)
    wrong = {spot[2] for spot in misread}
    if len(read) != len(values) or len(set(spare)) > 1 or sum(spot[2] in wrong for spot in read) != len(misread):
        return tuple((0, 0, int(value)) for value in values), False
    return tuple((x, y, spare[0] if value in wrong else value) for x, y, value in read), True
