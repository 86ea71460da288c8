"""Whether dice lie flat, or are cocked: leaning on something, or lying on another die."""

from collections.abc import Sequence

import numpy as np

from vision.frame import Image
from vision.reader import model, rings
from vision.reader.classifier import VIEWS, Candidate
from vision.reader.pyramid import Pyramid

# Chances, as the posture network gives them.
LOOKS = ((0, VIEWS[:1]), (0.15, VIEWS[1:3]), (0.6, VIEWS[3:]))
"""A die gets each set of views while its chance of being cocked is at least this, and they may overrule a doubt."""
COCKED = 0.7

OVERLAPPING = 0.7
"""Two top faces whose centres are closer than this, in die widths, cannot both be on the tray's floor."""

# Perspective tilts a flat die by its distance from the picture's middle, and a slanted camera tilts all dice alike.
USUAL_CAMERA = np.array([0.6, 0, 0])
"""The tilt that perspective adds over the picture's length, and the slant in x and in y."""
CAMERA_SPREAD = np.array([0.5, 0.25, 0.25])
TILT_ERROR = 0.1
REFITS = 3


def lie_flat(network: model.Network, pyramid: Pyramid, dice: Sequence[Candidate]) -> list[bool]:
    overlaps = [any(other is not die and die.apart(other) < OVERLAPPING for other in dice) for die in dice]
    chances = chances_cocked(network, pyramid, dice)
    return [not (overlap or max(cocked) >= COCKED) for overlap, cocked in zip(overlaps, chances, strict=True)]


def chances_cocked(network: model.Network, pyramid: Pyramid, dice: Sequence[Candidate]) -> Image:
    """For each die, the chances that it leans and that it lies on another."""
    if not dice:
        return np.empty((0, 2))
    places = np.array([(die.x, die.y) for die in dice])
    size = np.array([pyramid.width, pyramid.height])
    expected = flat_tilts((places - size / 2) / size.max(), np.array([die.mean[model.TILT] for die in dice]))

    chances = np.zeros((len(dice), 2))
    for at, die in enumerate(dice):
        neighbours, log_odds = (np.delete(places, at, 0) - places[at]) / die.die_px, []
        for least, views in LOOKS:
            if chances[at].max() < least:
                break
            cuts = [pyramid.rings(die.x, die.y, view, die.die_px) for view in views]
            backs = np.linalg.inv(views)
            contexts = [rings.Context(neighbours @ back.T, back @ expected[at], len(dice) - 1) for back in backs]
            signs = network.one_by_one(rings.inputs(cuts, contexts))[:, : rings.TILT, 0]
            log_odds += list(np.logaddexp.reduce(signs, 2) - np.log(rings.DIRECTIONS))
            chances[at] = model.sigmoid(np.mean(log_odds, 0))
    return chances


def flat_tilts(places: Image, tilts: Image) -> Image:
    """The tilt that each die would seem to have if it lay flat, going by the other dice.

    `places` are from the picture's middle, in its length. The camera is fitted by least squares, again and again, with
    less weight each time on the dice that do not fit.
    """
    terms = np.concatenate([places[:, :, None], np.broadcast_to(np.eye(2), (len(places), 2, 2))], 2)
    squares, products = terms.transpose(0, 2, 1) @ terms, (terms * tilts[:, :, None]).sum(1)
    prior, weights = (TILT_ERROR / CAMERA_SPREAD) ** 2, np.ones(len(places))
    for _ in range(REFITS):
        left, right = squares * weights[:, None, None], products * weights[:, None]
        # One fit for each die, which leaves that die out.
        cameras = np.linalg.solve(
            np.diag(prior) + left.sum(0) - left, (prior * USUAL_CAMERA + right.sum(0) - right)[..., None]
        )
        expected = (terms @ cameras)[..., 0]
        weights = 1 / (1 + (np.linalg.norm(tilts - expected, axis=1) / (2 * TILT_ERROR)) ** 2)
    return np.asarray(expected)
