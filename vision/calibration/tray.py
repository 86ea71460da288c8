"""Where the tray lies in the picture, how large a die is, and the file that remembers both."""

import base64
import difflib
import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np

from vision.frame import Image
from zonk_table.errors import MalformedError, StorageError
from zonk_table.referee.observation import Zone
from zonk_table.textfiles import read_text

Point = tuple[float, float]
Polygon = tuple[Point, ...]

VERSION = 1
KEYS = ("version", "image_size", "die_px", "tray", "hold", "picture")
MAX_SIDE_PX = 20_000
MAX_CORNERS = 2_000
MIN_DIE_PX = 4
SHAPE_TOLERANCE = 0.01
CORNER_SLACK = 0.1  # of the picture: a corner that the camera just misses may still be given

# A top face is nearer the lens than a low wall, so it can seem to overhang it: by up to 0.22 dice for a wall
# half a die high in the corner of a 102 degree lens. The rest allows for an outline drawn with a finger.
OVERHANG_DICE = 0.35


@dataclass(frozen=True, slots=True)
class Calibration:
    """`tray` follows the top edge of the wall. `picture` is a small grey JPEG of the view it was made for."""

    image_size: tuple[int, int]
    die_px: float
    tray: Polygon
    hold: Polygon | None = None
    picture: bytes | None = field(default=None, compare=False, repr=False)

    @classmethod
    def load(cls, path: Path | str) -> Self:
        text = read_text(Path(path))
        try:
            return cls.parse(json.loads(text))
        except MalformedError as error:
            raise MalformedError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise MalformedError(f"The calibration {path} is not valid JSON: {error}.") from error

    @classmethod
    def parse(cls, data: object) -> Self:
        if not isinstance(data, dict):
            raise MalformedError("A calibration is a JSON object with image_size, die_px and tray.")
        version = data.get("version", VERSION)
        if type(version) is not int or version < 1:
            raise MalformedError("The calibration's version must be a whole number from 1.")
        if version > VERSION:
            raise MalformedError("The calibration was made by a newer Zonk Table; upgrade, or calibrate again.")
        for key in data:
            if key not in KEYS and (meant := difflib.get_close_matches(str(key).lower(), KEYS, 1, 0.7)):
                raise MalformedError(f"The calibration has an unknown key {key!r}; did you mean {meant[0]!r}?")
        for key in ("image_size", "die_px", "tray"):
            if key not in data:
                raise MalformedError(f"The calibration has no {key}.")
        sides = _pair(data["image_size"])
        if sides is None or not all(side.is_integer() and 1 <= side <= MAX_SIDE_PX for side in sides):
            raise MalformedError("The calibration's image_size must be [width, height], in whole pixels.")
        size = int(sides[0]), int(sides[1])
        die_px = _number(data["die_px"])
        if die_px is None or not MIN_DIE_PX <= die_px <= min(size) / 2:
            raise MalformedError(
                f"The calibration's die_px must be a number from {MIN_DIE_PX} to half the picture's shorter side."
            )
        tray = _polygon("tray", data["tray"], size, die_px)
        hold = None if data.get("hold") in (None, []) else _polygon("hold", data["hold"], size, die_px)
        return cls(size, die_px, tray, hold, _picture(data.get("picture")))

    def to_json(self) -> dict[str, Any]:
        """The geometry, without the picture."""
        outlines = {"tray": self.tray, "hold": self.hold} if self.hold else {"tray": self.tray}
        return {
            "version": VERSION,
            "image_size": list(self.image_size),
            "die_px": self.die_px,
            **{name: [[float(x), float(y)] for x, y in corners] for name, corners in outlines.items()},
        }

    def save(self, path: Path | str) -> None:
        """Replace the file in one step, so that a power cut leaves the old calibration or the new."""
        data = self.to_json()
        if self.picture:
            data["picture"] = base64.b64encode(self.picture).decode()
        lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())
        draft = Path(f"{path}.new")
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("w", encoding="utf-8") as file:
                file.write(f"{{\n{lines}\n}}\n")
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        except OSError as error:
            raise StorageError(f"The calibration could not be saved as {path} ({error.strerror}).") from error

    def fitted(self, size: tuple[int, int]) -> Self:
        """The same calibration for a larger or smaller picture of the same view."""
        (width, height), (old_width, old_height) = size, self.image_size
        if (width, height) == (old_width, old_height):
            return self
        across, down = width / old_width, height / old_height
        if abs(across / down - 1) > SHAPE_TOLERANCE:
            raise MalformedError(
                f"The calibration was made for a {old_width}x{old_height} picture, "
                f"which is another shape than {width}x{height}; calibrate again."
            )
        return replace(
            self,
            image_size=(width, height),
            die_px=self.die_px * across,
            tray=tuple((x * across, y * down) for x, y in self.tray),
            hold=tuple((x * across, y * down) for x, y in self.hold) if self.hold else None,
        )

    def shifted(self, dx: float, dy: float, turn_rad: float = 0.0) -> Self:
        """Turned about `centre`, then moved. What ran off the picture's edge still does."""
        middle_x, middle_y = self.centre
        cos, sin = float(np.cos(turn_rad)), float(np.sin(turn_rad))
        width, height = self.image_size

        def moved(x: float, y: float) -> Point:
            new_x = middle_x + (x - middle_x) * cos - (y - middle_y) * sin + dx
            new_y = middle_y + (x - middle_x) * sin + (y - middle_y) * cos + dy
            return new_x if 1 < x < width - 2 else x, new_y if 1 < y < height - 2 else y

        return replace(
            self,
            tray=tuple(moved(x, y) for x, y in self.tray),
            hold=tuple(moved(x, y) for x, y in self.hold) if self.hold else None,
        )

    @property
    def centre(self) -> Point:
        xs, ys = zip(*self.tray, strict=True)
        return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2

    def zone(self, x: float, y: float) -> Zone:
        """Where a die lies whose top face is centred at x, y."""
        in_tray = _depth(self.tray, x, y)
        in_hold = _depth(self.hold, x, y) if self.hold else -np.inf
        if max(in_tray, in_hold) < -OVERHANG_DICE * self.die_px:
            return Zone.OUTSIDE
        return Zone.HOLD if in_hold >= min(in_tray, 0) else Zone.TRAY


def _corners(polygon: Polygon) -> Image:
    return np.array(polygon, np.float32)


def _depth(polygon: Polygon, x: float, y: float) -> float:
    return float(cv2.pointPolygonTest(_corners(polygon), (float(x), float(y)), True))


def _number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e9:
        return None
    return float(value)


def _pair(value: object) -> Point | None:
    if not isinstance(value, list | tuple) or len(value) != 2:
        return None
    x, y = _number(value[0]), _number(value[1])
    return None if x is None or y is None else (x, y)


def _polygon(name: str, value: object, size: tuple[int, int], die_px: float) -> Polygon:
    if not isinstance(value, list | tuple) or not 3 <= len(value) <= MAX_CORNERS:
        raise MalformedError(f"The calibration's {name} must be a list of 3 to {MAX_CORNERS:,} corners.")
    corners = []
    for number, item in enumerate(value, 1):
        if (corner := _pair(item)) is None:
            raise MalformedError(f"Corner {number} of the calibration's {name} must be two numbers, [x, y].")
        if any(abs(at / side - 0.5) > 0.5 + CORNER_SLACK for at, side in zip(corner, size, strict=True)):
            raise MalformedError(
                f"Corner {number} of the calibration's {name} lies outside the {size[0]}x{size[1]} picture."
            )
        corners.append(corner)
    polygon = tuple(corners)
    if _crosses_itself(polygon):
        raise MalformedError(f"The calibration's {name} crosses itself; give its corners in order around it.")
    if cv2.contourArea(_corners(polygon)) < die_px**2:
        raise MalformedError(f"The calibration's {name} is too small to hold a die.")
    return polygon


def _crosses_itself(polygon: Polygon) -> bool:
    starts = np.array([complex(x, y) for x, y in polygon])
    ends = np.roll(starts, -1)

    def straddles(start: Any, end: Any, one: Any, other: Any) -> Any:
        along = np.conj(end - start)
        return (along * (one - start)).imag * (along * (other - start)).imag < -1e-3

    return any(
        (straddles(start, end, starts, ends) & straddles(starts, ends, start, end)).any()
        for start, end in zip(starts, ends, strict=True)
    )


def _picture(value: object) -> bytes | None:
    if value is None:
        return None
    try:
        if isinstance(value, str):
            return base64.b64decode(value, validate=True)
    except ValueError:
        pass
    raise MalformedError("The calibration's picture is damaged; delete that key, or calibrate again.")
