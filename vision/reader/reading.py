"""Reads the dice in a picture, and says when it is not sure. Safe to call from several threads."""

from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real

import cv2
import numpy as np

from vision.frame import Image
from vision.reader import model
from vision.reader.classifier import SAME_DIE, VIEWS, Candidate, distinct, look
from vision.reader.finder import Pyramid, hot_spots
from vision.reader.logos import FACE_PX, Logo
from vision.reader.posture import lie_flat
from vision.reader.sizing import find_size
from zonk_table.base.errors import MalformedError

Point = tuple[float, float]

LEAST_DIE_PX = 8
MOST_CANDIDATES = 150
WARM = 0.5
"""The heat at which the finder takes a place for a die rather than not."""

# Chances, as the classifier gives them.
WORTH_A_LOOK, WORTH_MORE_LOOKS = 0.012, 0.04
"""Times the finder's heat: after the first look, and after later ones."""
RIVAL = 0.005
MIGHT_BE_A_DIE, CONVINCED = 0.15, 0.75
IS_A_DIE, SURELY_A_DIE, IS_A_DIE_UNREAD = 0.55, 0.65, 0.97
READABLE = 0.45
SURE = 0.9
"""Of a value, given that it is a die."""
PLAIN_AT_ONCE, PLAIN = 0.995, 0.98
"""A first look, or the later ones, that are this sure need no more."""
NO_TROUBLE_AT_ONCE, NO_TROUBLE = 0.1, 0.3
"""They must also put the chance of an unclear face, and of a logo, below this."""
UNCLEAR = 0.5
LOGO = 0.75
IS_A_DIE_WITH_LOGO = 0.92
"""The finder's heat, with a little for the classifier's word: keys and caps carry emblems too, so it doubts any."""
LOGO_CHANCES = {1: (0.5, 0.025, 0.025, 0.025, 0.025, 0.4), 6: (0.4, 0.025, 0.025, 0.025, 0.025, 0.5)}
"""By the reader's guess. Makers put their logos on the 1 or on the 6."""

EDGE = 0.5
"""A die whose centre is closer than this to the picture's edge, in die widths, may be cut."""
USUAL_GROWTH = (0.62, 1.45)
SMALL = 0.7
"""These are a die's size over the size given."""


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
    size = die_px or find_size(networks, pyramid)
    if size is None:
        return Reading((), sure=True, die_px=None)
    places = _search(networks, pyramid, size)
    found = sorted(filter(_is_die, places), key=lambda place: (place.x, place.y))
    postures = lie_flat(networks.posture, pyramid, found)
    dice = tuple(_judge(pyramid, place, flat=flat) for place, flat in zip(found, postures, strict=True))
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


def _search(networks: model.Networks, pyramid: Pyramid, die_px: float) -> list[Candidate]:
    """The finder misses dice that are much smaller than it expects. So if one such is seen, it looks for more."""

    def candidates(size: float) -> list[Candidate]:
        spots = hot_spots(networks.finder, pyramid, size)[:MOST_CANDIDATES]
        return [Candidate(x, y, size, heat) for x, y, heat in spots.tolist()]

    places = _examined(networks.classifier, pyramid, candidates(die_px))
    if any(place.growth < SMALL and place.mean[place.value] >= SURE for place in places):
        dice = list(filter(_is_die, places))
        new = [new for new in candidates(SMALL * die_px) if all(new.apart(die) > SAME_DIE for die in dice)]
        places = distinct(places + _examined(networks.classifier, pyramid, new))
    return places


def _examined(network: model.Network, pyramid: Pyramid, places: list[Candidate]) -> list[Candidate]:
    """Those that might be dice. Each is looked at until it is plain what it is, or the views run out."""
    look(network, pyramid, places, VIEWS[:1])
    places = distinct(place for place in places if place.presence * place.heat >= WORTH_A_LOOK)
    for views in (VIEWS[1:2], VIEWS[2:4], VIEWS[4:]):
        look(network, pyramid, [place for place in places if not _is_plain(place)], views)
    return distinct(filter(_might_be_die, places))


def _is_plain(place: Candidate) -> bool:
    mean, first = place.mean, place.looks[0]
    trouble = max(mean[model.UNCLEAR], mean[model.LOGO])
    if len(place.looks) == 1:
        return bool(mean[place.value] > PLAIN_AT_ONCE and max(mean[model.FLAGS]) < NO_TROUBLE_AT_ONCE)
    agreed = mean[place.value] > PLAIN and first[place.value] > IS_A_DIE
    hopeless = place.presence * place.heat < WORTH_MORE_LOOKS and place.presence < IS_A_DIE / 2
    return bool(hopeless or (agreed and trouble < NO_TROUBLE))


def _might_be_die(place: Candidate) -> bool:
    """Either the classifier is convinced, or both networks lean that way."""
    likely = place.presence >= CONVINCED or place.presence * place.heat >= MIGHT_BE_A_DIE
    # Looks that find no die's edges close in on any speck.
    speck = place.growth < USUAL_GROWTH[0] and place.heat < WARM
    return (likely and not speck) or _is_die(place)


def _is_die(place: Candidate) -> bool:
    """Clutter that passes for a die seldom shows one value clearly, and may be far too large or small."""
    mean = place.mean
    if not USUAL_GROWTH[0] < place.growth < USUAL_GROWTH[1] and mean[place.value] < SURE:
        return False
    if mean[model.LOGO] >= LOGO:
        return bool(place.heat + 0.3 * (place.presence - mean[model.UNCLEAR]) >= IS_A_DIE_WITH_LOGO)
    readable = mean[place.value] - 0.3 * mean[model.FLAGS].sum() >= READABLE
    return place.presence >= (IS_A_DIE if readable else IS_A_DIE_UNREAD)


def _judge(pyramid: Pyramid, place: Candidate, *, flat: bool) -> Die:
    mean, value = place.mean, place.value
    margin = min(place.x, place.y, pyramid.width - place.x, pyramid.height - place.y)
    clear = bool(mean[model.UNCLEAR] < UNCLEAR and margin > EDGE * place.die_px)
    if mean[model.LOGO] >= LOGO:
        # A logo that is partly hidden must be neither learnt nor recognised.
        logo = Logo.of(pyramid.cut(place.x, place.y, VIEWS[0], place.die_px / FACE_PX, FACE_PX)) if clear else None
        value, rival = (1, 6) if mean[1] > mean[6] else (6, 1)
        return Die(value, place.x, place.y, False, flat, (rival,), LOGO_CHANCES[value], logo)
    faces = mean[model.CLASSES][1:]
    chances = tuple((faces / faces.sum()).tolist())
    if flat and clear and chances[value - 1] >= SURE and place.presence >= SURELY_A_DIE:
        return Die(value, place.x, place.y, sure=True, chances=chances)
    rivals = tuple(other for other in range(1, 7) if other != value and (mean[other] >= RIVAL or not (flat and clear)))
    return Die(value, place.x, place.y, sure=False, flat=flat, rivals=rivals, chances=chances)
