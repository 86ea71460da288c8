"""Trains the finder to peak on top faces."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from vision.frame import Image
from vision.reader.model import FINDER_DIE_PX, FINDER_STRIDE, cut, even_out, halve
from vision.sim.layouts import DIE_PX
from vision.sim.scenes import LEAST_SHOWN, LabelledScene
from vision.train.augment import random_axes, recolour
from vision.train.descent import Course, descend, run
from vision.train.networks import load

BATCH = 48
TILE_PX = 48
REAL_SHARE = 0.2
PEAK_WIDTH = 0.22
"""In die widths."""
_CELLS = np.arange(0, TILE_PX, FINDER_STRIDE) - (TILE_PX - 1) / 2


def train_finder(
    rng: Generator,
    network: nn.Sequential,
    drawn: Sequence[LabelledScene],
    real: Sequence[LabelledScene],
    course: Course,
) -> None:
    # A photograph with many dice has more to teach.
    odds = np.array([2.0 + len(scene.dice) for scene in real])

    def batch() -> tuple[Image, torch.Tensor, torch.Tensor]:
        count = int(rng.binomial(BATCH, REAL_SHARE)) if real else 0
        scenes = [drawn[index] for index in rng.integers(len(drawn), size=BATCH - count)]
        scenes += [real[index] for index in rng.choice(len(real), count, p=odds / odds.sum())] if count else []
        tiles, peaks, weights = zip(*map(_tile, [rng] * BATCH, scenes, random_axes(rng, BATCH)), strict=True)
        wanted, weight = (torch.from_numpy(np.array(maps, np.float32)) for maps in (peaks, weights))
        return np.stack([even_out(tile) for tile in recolour(rng, list(tiles))]), wanted, weight

    def loss() -> torch.Tensor:
        tiles, wanted, weight = batch()
        heat = nn.functional.pixel_shuffle(run(network, tiles), 2)[:, 0]
        return nn.functional.binary_cross_entropy_with_logits(heat, wanted, weight)

    if course.start:
        load(network, course.start, torch.from_numpy(batch()[0]).permute(0, 3, 1, 2))
    descend(network, loss, course, "finder")


def _tile(rng: Generator, scene: LabelledScene, axes: Image) -> tuple[Image, Image, Image]:
    """A tile, its wanted map, and each cell's weight: none where a die is nearly covered."""
    step = DIE_PX / FINDER_DIE_PX * np.exp(rng.uniform(-0.33, 0.45))
    size = np.array(scene.picture.shape[1::-1])
    centre = size / 2 + rng.uniform(-1, 1, 2) * np.maximum(size / 2 - 0.4 * TILE_PX * step, 0)
    x, y = (centre - 0.5) / 2
    tile = cut(halve(scene.picture), x, y, axes * step / 2, (TILE_PX, TILE_PX))
    dice = np.array([(d.x, d.y, d.die_px, d.shown) for d in scene.dice]).reshape(-1, 4)
    places = (dice[:, :2] - centre) @ np.linalg.inv(axes * step).T
    # A small die's peak must still be wide enough to reach the nearest cell.
    widths = PEAK_WIDTH * np.maximum(dice[:, 2:3] / step, 0.85 * FINDER_DIE_PX)
    across, down = (np.exp(-0.5 * ((_CELLS - at[:, None]) / widths) ** 2) for at in places.T)
    peaks = down[:, :, None] * across[:, None]
    shown = dice[:, 3] >= LEAST_SHOWN
    wanted = peaks[shown].max(0, initial=0)
    return tile, wanted, (1 + 2 * wanted) * (peaks[~shown].max(0, initial=0) <= wanted + 0.05)
