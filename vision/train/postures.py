"""Trains the posture network to tell dice that lean, or lie on another, from flat ones."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from vision.frame import Image
from vision.reader import model
from vision.sim.layouts import STEEPEST_VIEW_OF_A_LEAN
from vision.sim.scenes import Label, Scene
from vision.train.augment import random_axes, recolour
from vision.train.descent import descend, run
from vision.train.networks import load

BATCH = 128
SHARES = {"stacked": 0.27, "leaning": 0.18, "flat": 0.43, "photographed": 0.12}
"""Of a batch. The dice in photographs are all taken to lie flat."""
MOSTLY_SHOWN = 0.8
FOUND_FROM = (0.5, 0.8)
"""The reader finds a neighbour once this much of its top shows: sometimes sooner, and sometimes later."""


class _Site(NamedTuple):
    """`others` has a row for each other die: x and y from this one in its widths, and how much of it shows."""

    halved: Image
    die: Label
    others: Image


def train_posture(
    rng: Generator,
    network: nn.Sequential,
    drawn: Sequence[Scene],
    real: Sequence[Scene],
    steps: int,
    rate: float,
    start: bytes | None,
) -> None:
    """`start` is an exported network to go on from."""
    groups: dict[str, list[_Site]] = {name: [] for name in SHARES}
    for scene in drawn:
        for site in _sites(scene):
            groups["stacked" if site.die.stacked else "leaning" if site.die.leaning else "flat"].append(site)
    groups["photographed"] = [site for scene in real for site in _sites(scene)]

    def batch() -> tuple[Image, torch.Tensor]:
        sites = [
            group[index]
            for name, group in groups.items()
            if group
            for index in rng.integers(len(group), size=round(BATCH * SHARES[name]))
        ]
        return _inputs(rng, sites), torch.tensor([(float(s.die.leaning), float(s.die.stacked)) for s in sites])

    def loss() -> torch.Tensor:
        inputs, wanted = batch()
        return nn.functional.binary_cross_entropy_with_logits(run(network, inputs), wanted)

    if start:
        load(network, start, torch.from_numpy(batch()[0]).permute(0, 3, 1, 2))
    descend(network, loss, steps, rate, "posture")


def _sites(scene: Scene) -> list[_Site]:
    """From far to the side, a die on another looks like one in front of it, so those are left out."""
    halved = model.halve(scene.picture)
    dice = np.array([(die.x, die.y, die.shown) for die in scene.dice])
    return [
        _Site(halved, die, (np.delete(dice, at, 0) - (die.x, die.y, 0)) / (die.die_px, die.die_px, 1))
        for at, die in enumerate(scene.dice)
        if die.shown >= MOSTLY_SHOWN and not (die.stacked and math.hypot(*die.tilt) > STEEPEST_VIEW_OF_A_LEAN)
    ]


def _inputs(rng: Generator, sites: list[_Site]) -> Image:
    count = len(sites)
    views = random_axes(rng, count, most_stretch=0.08) * np.exp(rng.normal(0, 0.06, (count, 1, 1)))
    crops, neighbours = [], []
    for (halved, die, others), view, back, shift, least_shown in zip(
        sites,
        views,
        np.linalg.inv(views),
        rng.normal(0, 0.035, (count, 2)),
        rng.uniform(*FOUND_FROM, count),
        strict=True,
    ):
        x, y = (shift * die.die_px + (die.x, die.y) - 0.5) / 2
        crops.append(model.cut(halved, x, y, view * die.die_px / model.WIDE_DIE_PX / 2, model.WIDE_PX))
        neighbours.append(others[others[:, 2] >= least_shown, :2] @ back.T)
    return model.surroundings(recolour(rng, crops), neighbours)
