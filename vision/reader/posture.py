"""Whether dice lie flat, or are cocked: leaning on something, or lying on another die."""

from collections.abc import Sequence

import numpy as np

from vision.frame import Image
from vision.reader import model
from vision.reader.classifier import VIEWS, Candidate
from vision.reader.finder import Pyramid

# Chances, as the posture network gives them.
PLAINLY_FLAT = 0.1
"""Below this, one look is enough."""
STACKED = 0.4

# In die widths.
OVERLAPPING = 0.7
"""Two top faces whose centres are closer than this cannot both be on the tray's floor."""
USUAL_ODD_TILT = 0.1
LEANING = 0.47
CLOSE_WEIGHT, WIDE_WEIGHT = 0.2, 0.35
"""A die leans when its odd tilt reaches LEANING, with these shares of the two networks' belief in a lean added."""

PERSPECTIVES = np.linspace(0, 1.4, 15)
"""How much more a flat die may seem to tilt at one end of the picture than at the other, by the lens's angle."""


def lie_flat(network: model.Network, pyramid: Pyramid, dice: Sequence[Candidate]) -> list[bool]:
    flat = []
    for die, odd_tilt in zip(dice, odd_tilts(pyramid, dice), strict=True):
        leaning, stacked = _postures(network, pyramid, die, dice, VIEWS[:1])
        if max(stacked, odd_tilt - USUAL_ODD_TILT) >= PLAINLY_FLAT:
            leaning, stacked = _postures(network, pyramid, die, dice, VIEWS[1:7])
        overlaps = any(other is not die and die.apart(other) < OVERLAPPING for other in dice)
        leans = odd_tilt + CLOSE_WEIGHT * die.mean[model.LEANING] + WIDE_WEIGHT * leaning >= LEANING
        flat.append(not (leans or stacked >= STACKED or overlaps))
    return flat


def _postures(
    network: model.Network, pyramid: Pyramid, die: Candidate, dice: Sequence[Candidate], views: Sequence[Image]
) -> Image:
    """The chances that a die leans, and that it lies on another, over several views."""
    others = np.array([(other.x - die.x, other.y - die.y) for other in dice if other is not die]).reshape(-1, 2)
    crops = [pyramid.cut(die.x, die.y, view, die.die_px / model.WIDE_DIE_PX, model.WIDE_PX) for view in views]
    inputs = model.surroundings(np.array(crops), [others / die.die_px @ np.linalg.inv(view).T for view in views])
    return np.asarray(0.5 + 0.5 * np.tanh(np.mean([network(crop[None])[0] for crop in inputs], axis=0) / 2))


def odd_tilts(pyramid: Pyramid, dice: Sequence[Candidate]) -> Image:
    """Each die's tilt beyond what the others lead one to expect, as perspective and a slanted camera tilt them all."""
    size = np.array([pyramid.width, pyramid.height])
    places = (np.array([(die.x, die.y) for die in dice]).reshape(-1, 2) - size / 2) / size.max()
    tilts = np.array([die.mean[model.TILT] for die in dice]).reshape(-1, 2) - PERSPECTIVES[:, None, None] * places
    odd = np.empty(len(dice))
    for at in range(len(dice)):
        others = np.delete(tilts, at, axis=1)
        slants = np.median(others, axis=1) if others.size else np.zeros((len(PERSPECTIVES), 2))
        misfits = np.linalg.norm(others - slants[:, None], axis=2).sum(1)
        odd[at] = (np.linalg.norm(tilts[:, at] - slants, axis=1) + misfits - misfits.min()).min()
    return odd
