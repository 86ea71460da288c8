"""Faces that show an emblem in place of pips, and the memory of what players said that each stands for."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Annotated, Literal, Self

import cv2
import msgspec
import numpy as np
from msgspec import Meta

from vision.frame import Image
from zonk_table.base.errors import MalformedError
from zonk_table.base.files import write_atomically

FACE_PX = 32
"""A face is kept as a grey square of this side, one die wide."""
ALIKE = 0.83
"""The correlation from which two faces are taken to show the same emblem."""
MOST_LESSONS = 24

_RADII = np.linspace(0.06, 0.38, 9)[:, None] * FACE_PX
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
# The reader's place and size for a die are a little off, so a face is compared at several: x, y and scale.
_NUDGES = np.array(list(product((-1.3, 0, 1.3), (-1.3, 0, 1.3), (0.92, 1, 1.08))))


@dataclass(frozen=True)
class Logo:
    pixels: Annotated[bytes, Meta(min_length=FACE_PX**2, max_length=FACE_PX**2)]

    @classmethod
    def of(cls, face: Image) -> Self:
        """The grey is taken along the face's main difference of colour, so that red on green shows too."""
        middle = face[FACE_PX // 5 : -FACE_PX // 5, FACE_PX // 5 : -FACE_PX // 5].reshape(-1, 3)
        grey = (face - middle.mean(0)) @ np.linalg.eigh(np.cov(middle.T))[1][:, -1]
        return cls(np.clip(128 + grey * 40 / (middle.std(0).max() * 1.7 + 1), 0, 255).astype(np.uint8).tobytes())

    def likeness(self, other: "Logo") -> float:
        """The best correlation, 0-1, over all turns. Light on dark matches dark on light."""
        spectra = (self._rings * other._rings[len(_NUDGES) // 2].conj()).sum(1)
        return float(np.abs(np.fft.irfft(spectra)).max())

    @cached_property
    def _rings(self) -> Image:
        """For each nudge, the spectra of rings about the centre. Turning a face only shifts their phases."""
        face = np.frombuffer(self.pixels, np.uint8).reshape(FACE_PX, FACE_PX).astype(np.float32)
        dx, dy, scale = _NUDGES.T[..., None, None]
        x, y = (
            (FACE_PX / 2 - 0.5 + nudge + scale * _RADII * wave(_ANGLES)).astype(np.float32).reshape(-1, _ANGLES.size)
            for nudge, wave in ((dx, np.cos), (dy, np.sin))
        )
        rings = cv2.remap(cv2.GaussianBlur(face, (0, 0), 0.9), x, y, cv2.INTER_LINEAR)
        rings = rings.reshape(len(_NUDGES), len(_RADII), -1)
        # Every emblem is more or less a blot in the middle, so what each ring has all round counts for half.
        rings = (rings - rings.mean((1, 2), keepdims=True) / 2 - rings.mean(2, keepdims=True) / 2) * np.sqrt(_RADII)
        return np.fft.rfft(rings / (np.linalg.norm(rings, axis=(1, 2), keepdims=True) + 1e-6))


@dataclass(frozen=True, slots=True)
class Lesson:
    """A player said that this logo, in the stored picture with this number, stands for `value`."""

    picture: int
    value: Annotated[int, Meta(ge=1, le=6)]
    logo: Logo


@dataclass(frozen=True, slots=True)
class _Stored:
    version: Literal[1]
    lessons: tuple[Lesson, ...]


class LogoMemory:
    """Lessons, oldest first. A newer one about the same emblem overrules an older. It is never changed in place."""

    def __init__(self, lessons: tuple[Lesson, ...] = ()) -> None:
        self.lessons = lessons[-MOST_LESSONS:]
        self._in_force = [
            old
            for at, old in enumerate(self.lessons)
            if not any(new.value != old.value and new.logo.likeness(old.logo) >= ALIKE for new in self.lessons[at:])
        ]

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls(msgspec.json.decode(path.read_bytes(), type=_Stored).lessons)
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except OSError as error:
            raise MalformedError(f"{path} cannot be read ({error.strerror}).") from error
        except msgspec.DecodeError as error:
            raise MalformedError(f"{path} is damaged.") from error

    def save(self, path: Path) -> None:
        write_atomically(path, msgspec.json.encode(_Stored(1, self.lessons)))

    def value_of(self, logo: Logo) -> int | None:
        likeness, value = max(((logo.likeness(old.logo), old.value) for old in self._in_force), default=(0, 0))
        return value if likeness >= ALIKE else None
