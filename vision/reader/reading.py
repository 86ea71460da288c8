"""Reads the dice in a picture, and says when it is not sure. Safe to call from several threads."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from numbers import Real

import cv2
import numpy as np

from vision.frame import Image
from vision.reader import model
from vision.reader.classifier import VIEWS, Candidate, look
from vision.reader.finder import Pyramid, hot_spots
from vision.reader.logos import Logo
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
    given that this is a die. `logo` is set when the face shows an emblem in place of pips."""

    value: int
    x: float
    y: float
    sure: bool
    flat: bool = True
    rivals: tuple[int, ...] = ()
    chances: tuple[float, ...] = ()
    logo: Logo | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Reading:
    """`doubts` are places of things that might be dice. `die_px` is None when it was not given and no die was seen."""

    dice: tuple[Die, ...]
    sure: bool
    die_px: float | None
    doubts: tuple[Point, ...] = ()


Read = Callable[[Image, float | None], Reading]
"""`read_dice`, or anything that is called as it is."""


def read_dice(image: Image, die_px: float | None = None, *, networks: model.Networks = model.SHIPPED) -> Reading:
    """Reads a BGR uint8 picture. `die_px` is a die's edge in pixels; None searches for it, which is slower."""
    pyramid = _pyramid(image, die_px)
    size = die_px or _find_size(networks, pyramid)
    if size is None:
        return Reading((), sure=True, die_px=None)
    places = [
        Candidate(x, y, size, heat)
        for x, y, heat in hot_spots(networks.finder, pyramid, size)[:MOST_CANDIDATES].tolist()
    ]
    look(networks.classifier, pyramid, places, VIEWS[:1])
    places = _distinct(place for place in places if place.presence >= WORTH_A_LOOK)
    _examine(networks, pyramid, places)
    places = _distinct(filter(_might_be_die, places))
    found = sorted((place for place in places if _is_die(place)), key=lambda s: (s.x, s.y))
    dice = tuple(_judge(pyramid, place, found) for place in found)
    doubts = tuple((place.x, place.y) for place in places if not _is_die(place))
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


def _distinct(places: Iterable[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for place in sorted(places, key=lambda place: -place.presence):
        if all(place.apart(other) > SAME_DIE for other in kept):
            kept.append(place)
    return kept


def _examine(networks: model.Networks, pyramid: Pyramid, places: list[Candidate]) -> None:
    look(networks.classifier, pyramid, places, VIEWS[1:2])
    look(networks.classifier, pyramid, [place for place in places if not _is_plain(place)], VIEWS[2:4])
    look(networks.classifier, pyramid, [place for place in places if not _is_plain(place)], VIEWS[4:])


def _is_plain(place: Candidate) -> bool:
    mean, first = place.mean, place.looks[0]
    agreed = mean[place.value] > PLAIN and first[place.value] > IS_A_DIE
    return bool(mean[0] > PLAIN or (agreed and mean[[model.UNCLEAR, model.LEANING]].max() < PLAINLY_FLAT))


def _might_be_die(place: Candidate) -> bool:
    """A finder that is convinced gets the benefit of the doubt."""
    return place.presence >= MIGHT_BE_A_DIE * (0.5 if place.heat >= HOT else 1)


def _is_die(place: Candidate) -> bool:
    """Clutter that passes for a die seldom shows one value clearly, and may be far too large."""
    mean = place.mean
    if place.growth > OVERSIZED and mean[place.value] < SURE:
        return False
    return bool(mean[place.value] - 0.3 * mean[model.UNCLEAR] >= IS_A_DIE or place.presence >= IS_A_DIE_UNREAD)


def _is_flat(pyramid: Pyramid, place: Candidate, found: list[Candidate]) -> bool:
    """Perspective tilts every die, so a tilt counts where the other dice, or a camera overhead, do not explain it.

    A die that seems cocked and has no tilt lies on another.
    """
    others = [other for other in found if other is not place]
    cocked = place.mean[model.LEANING]
    limit = MIGHT_BE_COCKED if np.linalg.norm(place.mean[model.TILT]) < NO_TILT else COCKED
    if cocked >= limit or any(SAME_DIE < place.apart(other) < OVERLAPPING for other in others):
        return False
    if cocked < PLAINLY_FLAT:
        return True
    size = np.array([pyramid.width, pyramid.height])
    places = (np.array([(die.x, die.y) for die in [place, *others]]) - size / 2) / size.max()
    tilts = np.array([die.mean[model.TILT] for die in [place, *others]]) - PERSPECTIVES[:, None, None] * places
    slant = np.median(tilts[:, 1:], axis=1) if others else 0
    return bool(np.linalg.norm(tilts[:, 0] - slant, axis=1).min() + cocked < ODD_TILT + MIGHT_BE_COCKED)


def _judge(pyramid: Pyramid, place: Candidate, found: list[Candidate]) -> Die:
    mean, value = place.mean, place.value
    flat = _is_flat(pyramid, place, found)
    margin = min(place.x, place.y, pyramid.width - place.x, pyramid.height - place.y)
    clear = mean[model.UNCLEAR] < UNCLEAR and margin > EDGE * place.die_px
    faces = mean[model.CLASSES][1:]
    chances = tuple((faces / faces.sum()).tolist())
    if flat and clear and mean[value] >= SURE * place.presence and place.presence >= SURELY_A_DIE:
        return Die(value, place.x, place.y, sure=True, chances=chances)
    rivals = tuple(other for other in range(1, 7) if other != value and (mean[other] >= RIVAL or not (flat and clear)))
    return Die(value, place.x, place.y, sure=False, flat=flat, rivals=rivals, chances=chances)


def _find_size(networks: model.Networks, pyramid: Pyramid) -> float | None:
    """Tries sizes from large to small, and takes the one that the most convincing dice agree on."""
    size = min(pyramid.width, pyramid.height) / 2
    smallest = max(model.FINDER_DIE_PX, max(pyramid.width, pyramid.height) * SMALLEST_SHARE)
    places = []
    while size >= smallest:
        places += [
            Candidate(x, y, size, heat)
            for x, y, heat in hot_spots(networks.finder, pyramid, size)[:CANDIDATES_A_SIZE].tolist()
        ]
        size /= SIZE_STEP
    look(networks.classifier, pyramid, places, VIEWS[:1])
    places = [place for place in places if place.presence >= MIGHT_BE_A_DIE]
    look(networks.classifier, pyramid, places, VIEWS[1:3])
    places = _distinct(place for place in places if place.presence >= IS_A_DIE)
    if not places:
        return None
    sizes = np.log([place.die_px for place in places])
    # Many things pass for a one, not least a single pip.
    votes = np.array(
        [s.mean[s.value] ** 4 * (1 - s.mean[model.UNCLEAR]) * (0.4 if s.value == 1 else 1) for s in places]
    )
    support = (np.abs(sizes[:, None] - sizes) < 0.3) * (votes + 1e-6)
    return max(LEAST_DIE_PX, math.exp(np.average(sizes, weights=support[support.sum(1).argmax()])))
