"""Reads the dice in a picture, and says when it is not sure. Safe to call from several threads."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

import cv2
import numpy as np

from vision.frame import Image
from vision.reader import model
from vision.reader.classifier import VIEWS, Suspect, look
from vision.reader.finder import Pyramid, candidates
from zonk_table.errors import MalformedError

Point = tuple[float, float]

LEAST_DIE_PX = 8
MOST_CANDIDATES = 150
HOT = 0.75

# Chances, as the classifier gives them.
WORTH_A_LOOK = 0.02
RIVAL = 0.005
MIGHT_BE_A_DIE = 0.2
IS_A_DIE, SURELY_A_DIE, IS_A_DIE_UNREAD = 0.5, 0.7, 0.97
SURE = 0.9
"""Of a value, given that it is a die."""
PLAIN = 0.98
"""Two looks this sure need no more."""
UNCLEAR = 0.5
COCKED, MIGHT_BE_COCKED = 0.8, 0.5
PLAINLY_FLAT = 0.4

# Distances, in die widths.
SAME_DIE = 0.45
OVERLAPPING = 0.7
EDGE = 0.6
OVERSIZED = 1.45
NO_TILT, ODD_TILT = 0.25, 0.42

PERSPECTIVES = np.linspace(0, 1.2, 7)
"""How much more a flat die may seem to tilt at one end of the picture than at the other, by the lens's angle."""

# The search for the dice's size: from half of the picture's short side down to this share of its long side.
SMALLEST_SHARE = 1 / 70
SIZE_STEP = 1.6
CANDIDATES_A_SIZE = 8


@dataclass(frozen=True, slots=True)
class Die:
    """`x, y` is the centre of the top face. `flat` is False for a die that leans or lies on another.
    `rivals` are the other values that an unsure die might show. `chances` has the chance of each face, from 1 to 6,
    given that this is a die."""

    value: int
    x: float
    y: float
    sure: bool
    flat: bool = True
    rivals: tuple[int, ...] = ()
    chances: tuple[float, ...] = ()


@dataclass(frozen=True, slots=True)
class Reading:
    """`doubts` are places of things that might be dice. `die_px` is None when it was not given and no die was seen."""

    dice: tuple[Die, ...]
    sure: bool
    die_px: float | None
    doubts: tuple[Point, ...] = ()


def read_dice(image: Image, die_px: float | None = None) -> Reading:
    """Reads a BGR uint8 picture. `die_px` is a die's edge in pixels; None searches for it, which is slower."""
    pyramid = _pyramid(image, die_px)
    size = die_px or _find_size(pyramid)
    if size is None:
        return Reading((), sure=True, die_px=None)
    suspects = [Suspect(x, y, size, heat) for x, y, heat in candidates(pyramid, size)[:MOST_CANDIDATES].tolist()]
    look(pyramid, suspects, VIEWS[:1])
    suspects = _distinct(suspect for suspect in suspects if suspect.presence >= WORTH_A_LOOK)
    _examine(pyramid, suspects)
    suspects = _distinct(filter(_might_be_die, suspects))
    found = sorted((suspect for suspect in suspects if _is_die(suspect)), key=lambda s: (s.x, s.y))
    dice = tuple(_judge(pyramid, suspect, found) for suspect in found)
    doubts = tuple((suspect.x, suspect.y) for suspect in suspects if not _is_die(suspect))
    return Reading(dice, all(die.sure for die in dice) and not doubts, size if dice else die_px, doubts)


def _pyramid(image: Image, die_px: float | None) -> Pyramid:
    if not isinstance(image, np.ndarray) or image.dtype != np.uint8 or image.ndim not in (2, 3) or not image.size:
        raise MalformedError("The picture must be a BGR array of uint8, such as cv2.imread gives.")
    if die_px is not None and not (isinstance(die_px, Real) and LEAST_DIE_PX <= die_px < 1e6):
        raise MalformedError(f"A die's size must be a number of pixels, at least {LEAST_DIE_PX}, not {die_px!r}.")
    channels = 1 if image.ndim == 2 else image.shape[2]
    if channels not in (1, 3, 4):
        raise MalformedError(f"The picture must be grey, BGR or BGRA, and this one has {channels} channels.")
    if channels != 3:
        image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR if channels == 1 else cv2.COLOR_BGRA2BGR)
    return Pyramid(np.ascontiguousarray(image))


def _distinct(suspects: Iterable[Suspect]) -> list[Suspect]:
    kept: list[Suspect] = []
    for suspect in sorted(suspects, key=lambda suspect: -suspect.presence):
        if all(suspect.apart(other) > SAME_DIE for other in kept):
            kept.append(suspect)
    return kept


def _examine(pyramid: Pyramid, suspects: list[Suspect]) -> None:
    look(pyramid, suspects, VIEWS[1:2])
    look(pyramid, [suspect for suspect in suspects if not _is_plain(suspect)], VIEWS[2:4])
    look(pyramid, [suspect for suspect in suspects if not _is_plain(suspect)], VIEWS[4:])


def _is_plain(suspect: Suspect) -> bool:
    mean, first = suspect.mean, suspect.looks[0]
    agreed = mean[suspect.value] > PLAIN and first[suspect.value] > IS_A_DIE
    return bool(mean[0] > PLAIN or (agreed and mean[[model.UNCLEAR, model.COCKED]].max() < PLAINLY_FLAT))


def _might_be_die(suspect: Suspect) -> bool:
    """A finder that is convinced gets the benefit of the doubt."""
    return suspect.presence >= MIGHT_BE_A_DIE * (0.5 if suspect.heat >= HOT else 1)


def _is_die(suspect: Suspect) -> bool:
    """Clutter that passes for a die seldom shows one value clearly, and may be far too large."""
    mean = suspect.mean
    if suspect.growth > OVERSIZED and mean[suspect.value] < SURE:
        return False
    return bool(mean[suspect.value] - 0.3 * mean[model.UNCLEAR] >= IS_A_DIE or suspect.presence >= IS_A_DIE_UNREAD)


def _is_flat(pyramid: Pyramid, suspect: Suspect, found: list[Suspect]) -> bool:
    """Perspective tilts every die, so a tilt counts where the other dice, or a camera overhead, do not explain it.

    A die that seems cocked and has no tilt lies on another.
    """
    others = [other for other in found if other is not suspect]
    cocked = suspect.mean[model.COCKED]
    limit = MIGHT_BE_COCKED if np.linalg.norm(suspect.mean[model.TILT]) < NO_TILT else COCKED
    if cocked >= limit or any(SAME_DIE < suspect.apart(other) < OVERLAPPING for other in others):
        return False
    if cocked < PLAINLY_FLAT:
        return True
    size = np.array([pyramid.width, pyramid.height])
    places = (np.array([(die.x, die.y) for die in [suspect, *others]]) - size / 2) / size.max()
    tilts = np.array([die.mean[model.TILT] for die in [suspect, *others]]) - PERSPECTIVES[:, None, None] * places
    slant = np.median(tilts[:, 1:], axis=1) if others else 0
    return bool(np.linalg.norm(tilts[:, 0] - slant, axis=1).min() + cocked < ODD_TILT + MIGHT_BE_COCKED)


def _judge(pyramid: Pyramid, suspect: Suspect, found: list[Suspect]) -> Die:
    mean, value = suspect.mean, suspect.value
    flat = _is_flat(pyramid, suspect, found)
    margin = min(suspect.x, suspect.y, pyramid.width - suspect.x, pyramid.height - suspect.y)
    clear = mean[model.UNCLEAR] < UNCLEAR and margin > EDGE * suspect.die_px
    faces = mean[model.CLASSES][1:]
    chances = tuple((faces / faces.sum()).tolist())
    if flat and clear and mean[value] >= SURE * suspect.presence and suspect.presence >= SURELY_A_DIE:
        return Die(value, suspect.x, suspect.y, sure=True, chances=chances)
    rivals = tuple(other for other in range(1, 7) if other != value and (mean[other] >= RIVAL or not (flat and clear)))
    return Die(value, suspect.x, suspect.y, sure=False, flat=flat, rivals=rivals, chances=chances)


def _find_size(pyramid: Pyramid) -> float | None:
    """Tries sizes from large to small, and takes the one that the most convincing dice agree on."""
    size = min(pyramid.width, pyramid.height) / 2
    smallest = max(model.FINDER_DIE_PX, max(pyramid.width, pyramid.height) * SMALLEST_SHARE)
    suspects = []
    while size >= smallest:
        suspects += [Suspect(x, y, size, heat) for x, y, heat in candidates(pyramid, size)[:CANDIDATES_A_SIZE].tolist()]
        size /= SIZE_STEP
    look(pyramid, suspects, VIEWS[:1])
    suspects = [suspect for suspect in suspects if suspect.presence >= MIGHT_BE_A_DIE]
    look(pyramid, suspects, VIEWS[1:3])
    suspects = _distinct(suspect for suspect in suspects if suspect.presence >= IS_A_DIE)
    if not suspects:
        return None
    sizes = np.log([suspect.die_px for suspect in suspects])
    # Many things pass for a one, not least a single pip.
    votes = np.array(
        [s.mean[s.value] ** 4 * (1 - s.mean[model.UNCLEAR]) * (0.4 if s.value == 1 else 1) for s in suspects]
    )
    support = (np.abs(sizes[:, None] - sizes) < 0.3) * (votes + 1e-6)
    return max(LEAST_DIE_PX, math.exp(np.average(sizes, weights=support[support.sum(1).argmax()])))
