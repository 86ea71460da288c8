"""The pictures behind throws: opaque JPEG bytes by id, with what was read in them."""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from zonk_table.view.notices import Json

MOST_BYTES = 200_000_000


class Pictures:
    """Ids only rise, so the lowest is the oldest and goes first. A picture is never worth refusing a move for."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder = folder
        self._most_bytes = most_bytes

    def put(self, picture_id: int, jpeg: bytes, reading: Json | None = None) -> None:
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            self._sizes[picture_id] = len(jpeg)
            while len(self._sizes) > 1 and sum(self._sizes.values()) > self._most_bytes:
                self._remove(oldest := min(self._sizes))
                del self._sizes[oldest]
            self._remove(picture_id)
            self._path(picture_id, "jpg").write_bytes(jpeg)
            if reading:
                self._path(picture_id, "json").write_text(json.dumps(reading))

    def get(self, picture_id: int) -> bytes | None:
        with suppress(OSError):
            return self._path(picture_id, "jpg").read_bytes()
        return None

    def reading(self, picture_id: int) -> Json | None:
        with suppress(OSError, ValueError):
            return dict(json.loads(self._path(picture_id, "json").read_text()))
        return None

    @cached_property
    def _sizes(self) -> dict[int, int]:
        return {int(path.stem): path.stat().st_size for path in self._folder.glob("*.jpg") if path.stem.isdecimal()}

    def _remove(self, picture_id: int) -> None:
        for ending in ("jpg", "json"):
            self._path(picture_id, ending).unlink(missing_ok=True)

    def _path(self, picture_id: int, ending: str) -> Path:
        return self._folder / f"{picture_id}.{ending}"
