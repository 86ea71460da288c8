"""The pictures behind throws: JPEG bytes by id, each with what was read in it."""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from zonk_table.base.disk import free_bytes

MOST_BYTES = 200_000_000
# Pictures leave this much of the disk to the games.
LEAST_FREE_BYTES = 5_000_000


class Pictures:
    """Ids only rise, so the lowest is the oldest and goes first. No failure here raises: the move matters more."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder = folder
        self._most_bytes = most_bytes

    def put(self, picture_id: int, jpeg: bytes, reading: dict[str, Any] | None = None) -> None:
        self.remove([picture_id])
        with suppress(OSError):
            while self._sizes and sum(self._sizes.values()) + len(jpeg) > self._most_bytes:
                self.remove([min(self._sizes)])
            if self.make_room():
                self._folder.mkdir(exist_ok=True)
                self._sizes[picture_id] = len(jpeg)
                self._path(picture_id, "jpg").write_bytes(jpeg)
                if reading:
                    self._path(picture_id, "json").write_text(json.dumps(reading))

    def get(self, picture_id: int) -> bytes | None:
        with suppress(OSError):
            return self._path(picture_id, "jpg").read_bytes()
        return None

    def reading(self, picture_id: int) -> dict[str, Any] | None:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads(self._path(picture_id, "json").read_text()))
        return None

    def make_room(self) -> bool:
        """On a nearly full disk, removes the oldest pictures. Says whether there is room now."""
        with suppress(OSError):
            while (full := free_bytes(self._folder.parent) < LEAST_FREE_BYTES) and self._sizes:
                self.remove([min(self._sizes)])
            return not full
        return False

    def remove(self, picture_ids: Iterable[int]) -> None:
        for picture_id in picture_ids:
            with suppress(OSError):
                self._sizes.pop(picture_id, None)
                for ending in ("jpg", "json"):
                    self._path(picture_id, ending).unlink(missing_ok=True)

    @cached_property
    def _sizes(self) -> dict[int, int]:
        return {int(path.stem): path.stat().st_size for path in self._folder.glob("*.jpg") if path.stem.isdecimal()}

    def _path(self, picture_id: int, ending: str) -> Path:
        return self._folder / f"{picture_id}.{ending}"
