"""Trains the posture network to tell dice that lean, or lie on another, from flat ones."""

import math
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn import functional

from vision.frame import Image
from vision.reader import rings
from vision.sim.scenes import STEEPEST_VIEW_OF_A_LEAN, Label, LabelledScene
from vision.train.batches import Chooser, random_axes, recolour
from vision.train.descent import Batch, Course, descend

BATCH = 64
SHARES = {"stacked": 0.24, "leaning": 0.18, "flat": 0.48, "photographed": 0.1}
"""Of a batch. The dice in photographs are all taken to lie flat."""
MOSTLY_SHOWN = 0.8
FOUND_FROM = (0.5, 0.8)
"""The reader finds a neighbour once this much of its top shows: sometimes sooner, and sometimes later."""
WITNESSES = (0, 1, 1, 2, 3, 4, 5, 5, 5, 12)
"""How many other dice a picture is taken to have."""
_STRIDE = rings.COLUMNS_A_TURN // rings.DIRECTIONS
_DIRECTIONS = torch.from_numpy(rings.unit_vectors(np.arange(rings.DIRECTIONS) * _STRIDE + (_STRIDE - 1) / 2))


class _Site(NamedTuple):
    """`others` has a row for each other die: x and y from this one in its widths, and how much of it shows."""

    picture: Image
    die: Label
    others: Image


def train_posture(course: Course) -> nn.Sequential:
    sites = [
        (site, "stacked" if site.die.stacked else "leaning" if site.die.leaning else "flat")
        for scene in course.rendered
        for site in _sites(scene)
    ]
    sites += [(site, "photographed") for scene in course.real for site in _sites(scene)]
    chooser = Chooser(course.rng, sites, SHARES, BATCH)

    def loss(outputs: torch.Tensor, cocked: torch.Tensor, tilts: torch.Tensor) -> torch.Tensor:
        outputs = outputs[:, :, 0]
        log_odds = outputs[:, : rings.TILT].logsumexp(2) - math.log(rings.DIRECTIONS)
        losses = functional.binary_cross_entropy_with_logits(log_odds, cocked, reduction="none").sum(1)
        # Only false alarms get more time, as many a cocked die shows no sign of it.
        chooser.note(losses * (1 - cocked.amax(1)))
        # The tilt is not used in reading, but learning it teaches the network a die's shape.
        seen = outputs[:, rings.TILT] @ _DIRECTIONS / 4
        errors = functional.smooth_l1_loss(seen, tilts.nan_to_num(), reduction="none", beta=0.03) * ~tilts.isnan()
        return (losses + errors.sum(1)).mean()

    return descend("posture", course, lambda: _batch(course.rng, chooser.choose()), loss)


def _sites(scene: LabelledScene) -> list[_Site]:
    """From far to the side, a die on another looks like one in front of it, so those are left out."""
    dice = np.array([(die.x, die.y, die.shown) for die in scene.dice])
    return [
        _Site(scene.picture, die, (np.delete(dice, at, 0) - (die.x, die.y, 0)) / (die.die_px, die.die_px, 1))
        for at, die in enumerate(scene.dice)
        if die.shown >= MOSTLY_SHOWN and not (die.stacked and math.hypot(*die.tilt) > STEEPEST_VIEW_OF_A_LEAN)
    ]


def _batch(rng: Generator, sites: list[_Site]) -> Batch:
    """The inputs, whether each die leans and is stacked, and its tilt, which is NaN if it is not known."""
    count = len(sites)
    views = random_axes(rng, count, most_stretch=0.05) * np.exp(rng.normal(0, 0.055, (count, 1, 1)))
    witnesses = rng.choice(WITNESSES, count)
    # The reader's own idea of a flat die's tilt is often too small, and is rougher when there are few other dice.
    shares = rng.uniform(np.where(witnesses, 0.65, 0), 1.1)
    errors = rng.standard_t(3, (count, 2)) * (0.03 + 0.07 / (1 + witnesses[:, None]))
    shifts, least_shown = rng.normal(0, 0.035, (count, 2)), rng.uniform(*FOUND_FROM, count)
    cuts, contexts, tilts = [], [], []
    for at, ((picture, die, others), back) in enumerate(zip(sites, np.linalg.inv(views), strict=True)):
        x, y = shifts[at] * die.die_px + (die.x, die.y)
        cuts.append(rings.unroll(picture, x, y, views[at] * die.die_px))
        neighbours = others[others[:, 2] >= least_shown[at], :2] @ back.T
        contexts.append(rings.Context(neighbours, shares[at] * (back @ die.flat_tilt) + errors[at], witnesses[at]))
        tilts.append(back @ die.tilt)
    cocked = np.array([(site.die.leaning, site.die.stacked) for site in sites], np.float32)
    return rings.inputs(recolour(rng, cuts), contexts), cocked, np.array(tilts, np.float32)
