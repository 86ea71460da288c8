"""Where the tray lies in the picture, how large a die is, and the file that remembers both."""

import base64
import difflib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

import cv2
import numpy as np
from msgspec import Meta, Struct

from vision.calibration.shapes import depth
from vision.frame import Point, same_shape
from zonk_table.base.disk import explained
from zonk_table.base.errors import MalformedError
from zonk_table.base.files import write_atomically
from zonk_table.base.parsing import parse
from zonk_table.base.textfiles import read_text
from zonk_table.referee.observation import Zone

Polygon = tuple[Point, ...]

VERSION = 1
MAX_SIDE_PX = 20_000
MAX_CORNERS = 2_000
MIN_DIE_PX = 4
CORNER_SLACK = 0.1  # of the picture: a corner that the camera just misses may still be given

# A top face is nearer the lens than a low wall, so it can seem to overhang it: by up to 0.22 dice for a wall
# half a die high in the corner of a 102 degree lens. The rest allows for an outline drawn with a finger.
OVERHANG_DICE = 0.35

_DIE_PX = f"a number from {MIN_DIE_PX} to half the picture's shorter side"
_Side = Annotated[float, Meta(ge=1, le=MAX_SIDE_PX, multiple_of=1, description="a whole number of pixels")]
_Corners = tuple[Annotated[Point, Meta(description="two numbers, [x, y]")], ...]


class _CalibrationFile(Struct):
    image_size: Annotated[tuple[_Side, _Side], Meta(description="[width, height], in whole pixels")]
    die_px: Annotated[float, Meta(ge=MIN_DIE_PX, description=_DIE_PX)]
    tray: Annotated[_Corners, Meta(description="a list of corners")]
    hold: Annotated[_Corners | None, Meta(description="a list of corners")] = None
    picture: Annotated[bytes | None, Meta(description="a JPEG in base64, or be left out")] = None
    version: Annotated[int, Meta(ge=1)] = VERSION


KEYS = _CalibrationFile.__struct_fields__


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
        if type(version := data.get("version")) is int and version > VERSION:
            raise MalformedError("The calibration was made by a newer Zonk Table; upgrade, or calibrate again.")
        # Other programs may keep keys of their own here, so only a near miss is taken for a mistake.
        for key in data:
            if key not in KEYS and (meant := difflib.get_close_matches(str(key).lower(), KEYS, 1, 0.7)):
                raise MalformedError(f"The calibration has an unknown key {key!r}; did you mean {meant[0]!r}?")
        try:
            file = parse(data, _CalibrationFile)
        except MalformedError as error:
            raise MalformedError(f"The calibration's {error}") from None
        size = int(file.image_size[0]), int(file.image_size[1])
        if file.die_px > min(size) / 2:
            raise MalformedError(f"The calibration's die_px must be {_DIE_PX}.")
        tray = _checked("tray", file.tray, size, file.die_px)
        hold = _checked("hold", file.hold, size, file.die_px) if file.hold else None
        return cls(size, file.die_px, tray, hold, file.picture)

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
        data = self.to_json()
        if self.picture:
            data["picture"] = base64.b64encode(self.picture).decode()
        lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())
        with explained(f"save the calibration as {path}", Path(path).parent):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(Path(path), f"{{\n{lines}\n}}\n".encode())

    def fitted(self, size: tuple[int, int]) -> Self:
        """The same calibration for a larger or smaller picture of the same view."""
        (width, height), (old_width, old_height) = size, self.image_size
        if (width, height) == (old_width, old_height):
            return self
        across, down = width / old_width, height / old_height
        if not same_shape(size, self.image_size):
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
        in_tray = depth(self.tray, (x, y))
        in_hold = depth(self.hold, (x, y)) if self.hold else -np.inf
        if max(in_tray, in_hold) < -OVERHANG_DICE * self.die_px:
            return Zone.OUTSIDE
        return Zone.HOLD if in_hold >= min(in_tray, 0) else Zone.TRAY


def _checked(name: str, polygon: Polygon, size: tuple[int, int], die_px: float) -> Polygon:
    if not 3 <= len(polygon) <= MAX_CORNERS:
        raise MalformedError(f"The calibration's {name} must be a list of 3 to {MAX_CORNERS:,} corners.")
    for number, corner in enumerate(polygon, 1):
        if not all(abs(at / side - 0.5) <= 0.5 + CORNER_SLACK for at, side in zip(corner, size, strict=True)):
            raise MalformedError(
                f"Corner {number} of the calibration's {name} lies outside the {size[0]}x{size[1]} picture."
            )
    if _crosses_itself(polygon):
        raise MalformedError(f"The calibration's {name} crosses itself; give its corners in order around it.")
    if cv2.contourArea(np.array(polygon, np.float32)) < die_px**2:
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
