"""Trains the finder to peak on top faces."""

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from vision.frame import Image
from vision.reader.model import FINDER_DIE_PX, FINDER_STRIDE, cut, even_out, halve
from vision.sim.camera import DIE_PX
from vision.sim.scenes import LEAST_SHOWN, LabelledScene
from vision.train.batches import random_axes, recolour
from vision.train.descent import Batch, Course, descend

BATCH = 48
TILE_PX = 48
REAL_SHARE = 0.2
PEAK_WIDTH = 0.22
"""In die widths."""
_CELLS = np.arange(0, TILE_PX, FINDER_STRIDE) - (TILE_PX - 1) / 2


def train_finder(course: Course) -> nn.Sequential:
    rng, rendered, real = course.rng, course.rendered, course.real
    # A photograph with many dice has more to teach.
    odds = np.array([2.0 + len(scene.dice) for scene in real])

    def batch() -> Batch:
        count = int(rng.binomial(BATCH, REAL_SHARE)) if real else 0
        scenes = [rendered[index] for index in rng.integers(len(rendered), size=BATCH - count)]
        scenes += [real[index] for index in rng.choice(len(real), count, p=odds / odds.sum())] if count else []
        tiles, peaks, weights = zip(*map(_tile, [rng] * BATCH, scenes, random_axes(rng, BATCH)), strict=True)
        inputs = np.stack([even_out(tile) for tile in recolour(rng, list(tiles))])
        return inputs, np.array(peaks, np.float32), np.array(weights, np.float32)

    def loss(outputs: torch.Tensor, wanted: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        heat = nn.functional.pixel_shuffle(outputs, 2)[:, 0]
        return nn.functional.binary_cross_entropy_with_logits(heat, wanted, weight)

    return descend("finder", course, batch, loss)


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
