"""Reads the dice in a picture, and says when it is not sure. Safe to call from several threads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Protocol

import numpy as np

from vision.frame import Image, Point
from vision.reader import model
from vision.reader.classifier import SAME_DIE, VIEWS, Candidate, distinct, look
from vision.reader.finder import Rectangle, hot_spots
from vision.reader.logos import FACE_PX, Logo
from vision.reader.posture import lie_flat
from vision.reader.pyramid import TO_BGR, Pyramid
from vision.reader.sizing import FAINT, find_size
from zonk_table.base.errors import MalformedError

LEAST_DIE_PX = 8
MOST_CANDIDATES = 150
WARM = 0.5
"""The heat at which the finder takes a place for a die rather than not."""

# Chances, as the classifier gives them.
WORTH_A_LOOK, WORTH_MORE_LOOKS = 0.012, 0.04
"""Times the finder's heat: after the first look, and after later ones."""
RIVAL = 0.005
MIGHT_BE_A_DIE, MIGHT_BE_A_DIE_WITH_FACE = 0.3, FAINT
"""Times the finder's heat. An unusual die still shows the same value at every look, which clutter seldom does."""
LIKELY, IS_A_DIE, IS_A_DIE_UNREAD = 0.55, 0.82, 0.97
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
"""Mostly the finder's heat. The classifier counts for little here: keys and caps carry emblems too, so it doubts
everything that has one."""
CLASSIFIER_WEIGHT_WITH_LOGO = 0.3
TROUBLE_WEIGHT = 0.3
"""How much the chances of an unclear face and of a logo count against a value being READABLE."""
LOGO_CHANCES = {1: (0.5, 0.025, 0.025, 0.025, 0.025, 0.4), 6: (0.4, 0.025, 0.025, 0.025, 0.025, 0.5)}
"""By the reader's guess. Makers put their logos on the 1 or on the 6."""

EDGE = 0.5
"""A die whose centre is closer than this to the picture's edge, in die widths, may be cut."""
NEIGHBOURHOOD = 1.5
"""Dice are also sought this far round a box, in die widths, as a neighbour bears on whether a die lies flat."""
USUAL_GROWTH = (0.62, 1.45)
SMALL = 0.7
"""These are a die's size over the size given."""


@dataclass(frozen=True, slots=True)
class Die:
    """`x, y` is the centre of the top face. `flat` is False for a die that leans or lies on another.
    `rivals` are the other values that an unsure die might show. `chances` has the chance of each face, from 1 to 6,
    given that this is a die. `logo` is set when the face shows an emblem in place of pips.
    `presence` is the chance that it is a die at all. Few dice have less than 0.99, and few other things have more."""

    value: int
    x: float
    y: float
    sure: bool
    flat: bool = True
    rivals: tuple[int, ...] = ()
    chances: tuple[float, ...] = ()
    logo: Logo | None = field(default=None, compare=False, repr=False)
    presence: float = 1.0


@dataclass(frozen=True, slots=True)
class Reading:
    """`doubts` are places of things that might be dice. `die_px` is None when it was not given and no die was seen."""

    dice: tuple[Die, ...]
    sure: bool
    die_px: float | None
    doubts: tuple[Point, ...] = ()


class Read(Protocol):
    """`read_dice`, or anything that is called as it is."""

    def __call__(self, image: Image, die_px: float | None, /, *, within: Sequence[Rectangle] | None = None) -> Reading:
        """See `read_dice`."""


def read_dice(
    image: Image,
    die_px: float | None = None,
    *,
    within: Sequence[Rectangle] | None = None,
    networks: model.Networks = model.SHIPPED,
) -> Reading:
    """Reads a BGR uint8 picture. `die_px` is a die's edge in pixels; None searches the picture for it, which is slower.

    `within` has boxes of x0, y0, x1, y1. Only what has its centre in one is reported, and only those parts of the
    picture are read. A lean is judged partly by comparing dice, so it is noticed best when the boxes hold several.
    """
    _check(image, die_px, within)
    pyramid = Pyramid(image)
    size = die_px or find_size(networks, pyramid)
    if size is None:
        return Reading((), sure=True, die_px=None)

    def is_wanted(place: Candidate) -> bool:
        return within is None or any(x0 <= place.x < x1 and y0 <= place.y < y1 for x0, y0, x1, y1 in within)

    reach = NEIGHBOURHOOD * size
    areas = None if within is None else [(x0 - reach, y0 - reach, x1 + reach, y1 + reach) for x0, y0, x1, y1 in within]
    places = _search(networks, pyramid, size, areas)
    found = sorted(filter(_is_die, places), key=lambda place: (place.x, place.y))
    postures = zip(found, lie_flat(networks.posture, pyramid, found), strict=True)
    dice = tuple(_judge(pyramid, place, flat=flat) for place, flat in postures if is_wanted(place))
    doubts = tuple((place.x, place.y) for place in places if is_wanted(place) and not _is_die(place))
    return Reading(dice, all(die.sure for die in dice) and not doubts, size if dice else die_px, doubts)


def _check(image: Image, die_px: float | None, within: Sequence[Rectangle] | None) -> None:
    if not isinstance(image, np.ndarray) or image.dtype != np.uint8 or image.ndim not in (2, 3) or not image.size:
        raise MalformedError("The picture must be a BGR array of uint8, such as cv2.imread gives.")
    if die_px is not None and not (isinstance(die_px, Real) and LEAST_DIE_PX <= die_px < 1e6):
        raise MalformedError(f"A die's size must be a number of pixels, at least {LEAST_DIE_PX}, not {die_px!r}.")
    if image.ndim == 3 and image.shape[2] not in (3, *TO_BGR):
        raise MalformedError(f"The picture must be grey, BGR or BGRA, and this one has {image.shape[2]} channels.")
    for box in () if within is None else within:
        if np.shape(box) != (4,) or not (box[0] <= box[2] and box[1] <= box[3]):
            raise MalformedError(f"A box must be x0, y0, x1, y1, from its top left to its bottom right, not {box!r}.")


def _search(
    networks: model.Networks, pyramid: Pyramid, die_px: float, areas: Sequence[Rectangle] | None
) -> list[Candidate]:
    """The finder misses dice that are much smaller than it expects. So if one such is seen, it looks for more."""
    spots = hot_spots(networks.finder, pyramid, die_px, areas)[:MOST_CANDIDATES]
    places = _examined(networks.classifier, pyramid, spots)
    if any(place.growth < SMALL and place.mean[place.value] >= SURE for place in places):
        dice = list(filter(_is_die, places))
        spots = hot_spots(networks.finder, pyramid, SMALL * die_px, areas)[:MOST_CANDIDATES]
        new = [new for new in spots if all(new.apart(die) > SAME_DIE for die in dice)]
        places = distinct(places + _examined(networks.classifier, pyramid, new))
    return places


def _examined(network: model.Network, pyramid: Pyramid, places: list[Candidate]) -> list[Candidate]:
    """Those that might be dice. Each is looked at until it is plain what it is, or the views run out."""
    look(network, pyramid, places, VIEWS[:1])
    places = distinct(place for place in places if place.presence * place.heat >= WORTH_A_LOOK)
    for views in (VIEWS[1:2], VIEWS[2:4], VIEWS[4:]):
        look(network, pyramid, [place for place in places if not _is_plain(place)], views)
    again = [Candidate(place.x, place.y, place.given_px, place.heat) for place in places if _has_outgrown(place)]
    look(network, pyramid, again, VIEWS)
    return distinct(filter(_might_be_die, places + again))


def _has_outgrown(place: Candidate) -> bool:
    """Looks that take a rim or a shadow for a die's edge lose the die, so it is tried again at the size given."""
    return place.growth > USUAL_GROWTH[1] and place.looks[0][place.value] >= READABLE and not _is_die(place)


def _is_plain(place: Candidate) -> bool:
    mean, first = place.mean, place.looks[0]
    trouble = max(mean[model.UNCLEAR], mean[model.LOGO])
    if len(place.looks) == 1:
        return bool(mean[place.value] > PLAIN_AT_ONCE and max(mean[model.FLAGS]) < NO_TROUBLE_AT_ONCE)
    agreed = mean[place.value] > PLAIN and first[place.value] > LIKELY
    hopeless = place.presence * place.heat < WORTH_MORE_LOOKS and place.presence < LIKELY / 2
    return bool(hopeless or (agreed and trouble < NO_TROUBLE))


def _might_be_die(place: Candidate) -> bool:
    """Either the classifier is convinced, or both networks lean that way."""
    least = MIGHT_BE_A_DIE_WITH_FACE if place.mean[place.value] >= SURE * place.presence else MIGHT_BE_A_DIE
    likely = place.presence >= IS_A_DIE or place.presence * place.heat >= least
    # Looks that find no die's edges close in on any speck.
    speck = place.growth < USUAL_GROWTH[0] and place.heat < WARM
    return (likely and not speck) or _is_die(place)


def _is_die(place: Candidate) -> bool:
    """Clutter that passes for a die seldom shows one value clearly, and may be far too large or small."""
    mean = place.mean
    if not USUAL_GROWTH[0] < place.growth < USUAL_GROWTH[1] and mean[place.value] < SURE:
        return False
    if mean[model.LOGO] >= LOGO:
        clear_die = place.presence - mean[model.UNCLEAR]
        return bool(place.heat + CLASSIFIER_WEIGHT_WITH_LOGO * clear_die >= IS_A_DIE_WITH_LOGO)
    readable = mean[place.value] - TROUBLE_WEIGHT * mean[model.FLAGS].sum() >= READABLE
    return place.presence >= (IS_A_DIE if readable else IS_A_DIE_UNREAD)


def _judge(pyramid: Pyramid, place: Candidate, *, flat: bool) -> Die:
    mean, value = place.mean, place.value
    margin = min(place.x, place.y, pyramid.width - place.x, pyramid.height - place.y)
    clear = bool(mean[model.UNCLEAR] < UNCLEAR and margin > EDGE * place.die_px)
    if mean[model.LOGO] >= LOGO:
        # A logo that is partly hidden must be neither learnt nor recognised.
        logo = Logo.of(pyramid.cut(place.x, place.y, VIEWS[0], place.die_px / FACE_PX, FACE_PX)) if clear else None
        value, rival = (1, 6) if mean[1] > mean[6] else (6, 1)
        return Die(value, place.x, place.y, False, flat, (rival,), LOGO_CHANCES[value], logo, place.presence)
    faces = mean[model.CLASSES][1:]
    chances = tuple((faces / faces.sum()).tolist())
    sure = flat and clear and chances[value - 1] >= SURE
    rivals = tuple(other for other in range(1, 7) if other != value and (mean[other] >= RIVAL or not (flat and clear)))
    return Die(value, place.x, place.y, sure, flat, () if sure else rivals, chances, presence=place.presence)
