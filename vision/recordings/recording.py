"""A folder of labelled pictures, for tests, scoring and training. docs/vision.md gives the format."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zonk_table.errors import MalformedError, StorageError

VERSION = 1
LABELS = "labels.json"

Spot = tuple[float, float, int]
"""x, y and value of one die."""


@dataclass(frozen=True, slots=True)
class Photo:
    """`dice` is the truth as far as anyone has said. `placed` is False when a correction's values could not be tied
    to places in the picture; then only the values count."""

    path: Path
    die_px: float
    dice: tuple[Spot, ...]
    tier: str = "table"
    placed: bool = True
    trusted: bool = True
    boxed: bool = False


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder)

    def add(
        self,
        name: str,
        jpeg: bytes,
        die_px: float,
        dice: Sequence[Spot],
        sure: bool,
        corrected: Sequence[int] | None = None,
    ) -> Path:
        """Stores a picture with its reading. `corrected` is every die in it, by a player. The same name replaces."""
        name = name if name.lower().endswith((".jpg", ".jpeg")) else f"{name}.jpg"
        labels = self._labels() if (self.folder / LABELS).exists() else {}
        read = [[round(float(x), 1), round(float(y), 1), int(value)] for x, y, value in dice]
        truth, placed = (read, True) if corrected is None else _correct(read, corrected)
        labels[name] = {
            "version": VERSION,
            "tier": "table",
            "die_px": float(die_px),
            "dice": truth,
            "placed": placed,
            "read": read,
            "sure": bool(sure),
            "corrected": None if corrected is None else [int(value) for value in corrected],
        }
        photo = self._photo(name, labels[name])
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(label)}" for key, label in labels.items())
        try:
            photo.path.parent.mkdir(parents=True, exist_ok=True)
            photo.path.write_bytes(jpeg)
            draft = self.folder / f"{LABELS}.new"
            draft.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
            draft.replace(self.folder / LABELS)
        except OSError as error:
            raise StorageError(f"Cannot record in {self.folder}: {error.strerror}.") from error
        return photo.path

    def photos(self) -> list[Photo]:
        return [self._photo(name, label) for name, label in self._labels().items()]

    def _labels(self) -> dict[str, Any]:
        path = self.folder / LABELS
        try:
            labels = json.loads(path.read_bytes())
        except OSError as error:
            raise MalformedError(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise MalformedError(f"{path} is not JSON: {error}.") from error
        if not isinstance(labels, dict):
            raise MalformedError(f"{path} must be an object with a label for each picture's name.")
        return labels

    def _photo(self, name: str, label: Any) -> Photo:
        where = f"{name!r} in {self.folder / LABELS}"
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise MalformedError(f"{where} lies outside the folder.")
        if not isinstance(label, dict):
            raise MalformedError(f"{where} must be an object with die_px and dice.")
        if label.get("version", VERSION) != VERSION:
            raise MalformedError(f"{where} has version {label['version']!r}, and this program reads {VERSION}.")
        if not _is_number(label.get("die_px")) or label["die_px"] <= 0:
            raise MalformedError(f"{where} needs die_px, a die's edge in pixels.")
        dice = label.get("dice")
        if not isinstance(dice, list) or not all(map(_is_spot, dice)):
            raise MalformedError(f"{where} needs dice, a list of [x, y, value] with values from 1 to 6.")
        return Photo(
            self.folder / name,
            label["die_px"],
            tuple((x, y, int(value)) for x, y, value in dice),
            tier=str(label.get("tier", "table")),
            placed=bool(label.get("placed", True)),
            trusted=bool(label.get("sure", True)) or label.get("corrected") is not None,
        )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e9 and math.isfinite(value)


def _is_spot(spot: object) -> bool:
    return isinstance(spot, list) and len(spot) == 3 and all(map(_is_number, spot)) and spot[2] in range(1, 7)


def _correct(read: list[list[Any]], values: Sequence[int]) -> tuple[list[list[Any]], bool]:
    """Players give values, not places. The places follow only when it is plain which dice were misread, and as what."""
    spare, misread = [int(value) for value in values], []
    for spot in read:
        if spot[2] in spare:
            spare.remove(spot[2])
        else:
            misread.append(spot)
    wrong = {spot[2] for spot in misread}
    if len(read) != len(values) or len(set(spare)) > 1 or sum(spot[2] in wrong for spot in read) != len(misread):
        return [[0, 0, int(value)] for value in values], False
    return [[x, y, spare[0] if value in wrong else value] for x, y, value in read], True
