"""Trains the finder to peak on top faces."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from vision.frame import Image
from vision.reader.model import FINDER_DIE_PX, FINDER_STRIDE, cut, even_out, halve
from vision.sim.scenes import DIE_PX, LEAST_SHOWN, Scene
from vision.train.augment import random_axes, recolour
from vision.train.descent import descend, run

BATCH = 48
TILE_PX = 48
REAL_SHARE = 0.12
PEAK_WIDTH = 0.22
"""In die widths."""
_CELLS = np.arange(0, TILE_PX, FINDER_STRIDE) - (TILE_PX - 1) / 2


def train_finder(
    rng: Generator, network: nn.Sequential, drawn: Sequence[Scene], real: Sequence[Scene], steps: int, rate: float
) -> None:
    def loss() -> torch.Tensor:
        pools = [real if real and rng.random() < REAL_SHARE else drawn for _ in range(BATCH)]
        scenes = [pool[int(rng.integers(len(pool)))] for pool in pools]
        tiles, peaks, weights = zip(*map(_tile, [rng] * BATCH, scenes, random_axes(rng, BATCH)), strict=True)
        outputs = run(network, np.stack([even_out(tile) for tile in recolour(rng, list(tiles))]))
        heat = nn.functional.pixel_shuffle(outputs, 2)[:, 0]
        wanted, weight = (torch.from_numpy(np.array(maps, np.float32)) for maps in (peaks, weights))
        return nn.functional.binary_cross_entropy_with_logits(heat, wanted, weight)

    descend(network, loss, steps, rate, "finder")


def _tile(rng: Generator, scene: Scene, axes: Image) -> tuple[Image, Image, Image]:
    """A tile, its wanted map, and each cell's weight: none where a die is nearly covered."""
    step = DIE_PX / FINDER_DIE_PX * np.exp(rng.uniform(-0.33, 0.33))
    size = np.array(scene.picture.shape[1::-1])
    centre = size / 2 + rng.uniform(-1, 1, 2) * np.maximum(size / 2 - 0.4 * TILE_PX * step, 0)
    x, y = (centre - 0.5) / 2
    tile = cut(halve(scene.picture), x, y, axes * step / 2, TILE_PX)
    dice = np.array([(d.x, d.y, d.die_px, d.shown) for d in scene.dice]).reshape(-1, 4)
    places = (dice[:, :2] - centre) @ np.linalg.inv(axes * step).T
    across, down = (np.exp(-0.5 * ((_CELLS - at[:, None]) * step / dice[:, 2:3] / PEAK_WIDTH) ** 2) for at in places.T)
    peaks = down[:, :, None] * across[:, None]
    shown = dice[:, 3] >= LEAST_SHOWN
    wanted = peaks[shown].max(0, initial=0)
    return tile, wanted, (1 + 2 * wanted) * (peaks[~shown].max(0, initial=0) <= wanted + 0.05)
