"""Whether dice lie flat, or are cocked: leaning on something, or lying on another die."""

from collections.abc import Sequence

import numpy as np

from vision.frame import Image
from vision.reader import model
from vision.reader.classifier import VIEWS, Candidate
from vision.reader.finder import Pyramid

# Chances, as the posture network gives them.
PLAINLY_FLAT = 0.25
"""Below this, one look is enough."""
STACKED = 0.6

# In die widths.
OVERLAPPING = 0.7
"""Two top faces whose centres are closer than this cannot both be on the tray's floor."""
LEANING = 0.53
CLOSE_WEIGHT, WIDE_WEIGHT = 0.2, 0.35
"""A die leans when its odd tilt reaches LEANING, with these shares of the two networks' belief in a lean added."""
CLOSE_CALL = 0.1
"""This near to LEANING, a die gets more looks."""

PERSPECTIVES = np.linspace(0, 1.4, 15)
"""How much more a flat die may seem to tilt at one end of the picture than at the other, by the lens's angle."""


def lie_flat(network: model.Network, pyramid: Pyramid, dice: Sequence[Candidate]) -> list[bool]:
    if not dice:
        return []
    # What the classifier and the other dice say of a lean. The posture network's word is added to it.
    tilted = odd_tilts(pyramid, dice) + CLOSE_WEIGHT * np.array([die.mean[model.LEANING] for die in dice])
    postures = _postures(network, pyramid, dice, dice, VIEWS[:1])
    for at, die in enumerate(dice):
        if postures[at, 1] >= PLAINLY_FLAT or abs(tilted[at] + WIDE_WEIGHT * postures[at, 0] - LEANING) < CLOSE_CALL:
            postures[at] = _postures(network, pyramid, [die], dice, VIEWS[1:5])[0]
    overlaps = [any(other is not die and die.apart(other) < OVERLAPPING for other in dice) for die in dice]
    cocked = (tilted + WIDE_WEIGHT * postures[:, 0] >= LEANING) | (postures[:, 1] >= STACKED) | overlaps
    return [not each for each in cocked]


def _postures(
    network: model.Network, pyramid: Pyramid, some: Sequence[Candidate], dice: Sequence[Candidate], views: list[Image]
) -> Image:
    """For some of the dice, the chances that each leans and that it lies on another, over several views."""
    crops, neighbours, inverses = [], [], np.linalg.inv(views)
    for die in some:
        others = np.array([(other.x - die.x, other.y - die.y) for other in dice if other is not die]).reshape(-1, 2)
        crops += [pyramid.cut(die.x, die.y, view, die.die_px / model.WIDE_DIE_PX, model.WIDE_PX) for view in views]
        neighbours += [others / die.die_px @ inverse.T for inverse in inverses]
    logits = network.in_pairs(model.surroundings(np.array(crops), neighbours))
    return np.asarray(0.5 + 0.5 * np.tanh(logits.reshape(len(some), len(views), -1).mean(1) / 2))


def odd_tilts(pyramid: Pyramid, dice: Sequence[Candidate]) -> Image:
    """Each die's tilt beyond what the others lead one to expect, as perspective and a slanted camera tilt them all."""
    size, count = np.array([pyramid.width, pyramid.height]), len(dice)
    places = (np.array([(die.x, die.y) for die in dice]) - size / 2) / size.max()
    # The axes are the perspective, the die, the other dice, and x and y.
    tilts = np.array([die.mean[model.TILT] for die in dice]) - PERSPECTIVES[:, None, None] * places
    others = tilts[:, (np.arange(count)[:, None] + np.arange(1, count)) % count]
    slants = np.median(others, axis=2) if count > 1 else np.zeros_like(tilts)
    misfits = np.linalg.norm(others - slants[:, :, None], axis=3).sum(2)
    return np.asarray((np.linalg.norm(tilts - slants, axis=2) + misfits - misfits.min(0)).min(0))
