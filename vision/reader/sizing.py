"""Finds the size of the dice in a picture, when nobody has given it."""

import math

import numpy as np

from vision.reader import model
from vision.reader.classifier import SIZE_RANGE, VIEWS, Candidate, distinct, look
from vision.reader.finder import hot_spots
from vision.reader.pyramid import Pyramid

LEAST_FOUND_PX, LEAST_DOUBTED_PX = 12, 20
"""Below the first, the weave of a cloth passes for dice. Below the second, the grain of felt raises doubts."""
SMALLEST_SHARE = 1 / 70
"""The search goes from half of the picture's short side down to this share of its long side."""
SIZE_STEP = 1.6
CANDIDATES_A_SIZE = 8
# Chances that a place is a die: after one look, and after three.
PROMISING, CONVINCING = 0.2, 0.5
FAINT = 0.09
"""Times the finder's heat: the least chance of anything that might be a die."""
SAME_SIZE = 0.3
"""The logarithm of a ratio of sizes."""


def find_size(networks: model.Networks, pyramid: Pyramid) -> float | None:
    """Tries sizes from large to small, and takes the one that the most convincing dice agree on.

    If none is convincing, it takes the size at which something looked most like a die, so that a doubt is not lost.
    """
    size = min(pyramid.width, pyramid.height) / 2
    smallest = max(model.FINDER_DIE_PX, max(pyramid.width, pyramid.height) * SMALLEST_SHARE)
    places = []
    while size >= smallest:
        places += hot_spots(networks.finder, pyramid, size, None)[:CANDIDATES_A_SIZE]
        size /= SIZE_STEP
    look(networks.classifier, pyramid, places, VIEWS[:1])
    promising = [place for place in places if place.presence >= PROMISING]
    look(networks.classifier, pyramid, promising, VIEWS[1:3])
    # A place whose size has reached a limit may well be a die, but has not measured it. Another size will.
    measured = [place for place in promising if SIZE_RANGE[0] < place.growth < SIZE_RANGE[1]]
    dice = distinct(place for place in measured if place.presence >= CONVINCING and place.die_px >= LEAST_FOUND_PX)
    if not dice:
        signs = [
            (place.presence * place.heat, place.given_px) for place in places if place.given_px >= LEAST_DOUBTED_PX
        ]
        chance, size = max(signs, default=(0, 0))
        return size if chance >= FAINT else None
    sizes = np.log([place.die_px for place in dice])
    support = (np.abs(sizes[:, None] - sizes) < SAME_SIZE) * np.array([_vote(place) + 1e-6 for place in dice])
    return math.exp(np.average(sizes, weights=support[support.sum(1).argmax()]))


def _vote(place: Candidate) -> float:
    """Many things pass for a logo, or for a one, not least a single pip."""
    clear = (1 - place.mean[model.UNCLEAR]) * (1 - 0.8 * place.mean[model.LOGO])
    return float(place.mean[place.value] ** 4 * clear * (0.4 if place.value == 1 else 1))
