"""Cheap changes that make one scene many."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Image

_GAMMAS = [(255 * np.linspace(0, 1, 256) ** gamma).round().astype(np.uint8) for gamma in np.geomspace(0.55, 1.7, 16)]


def random_axes(rng: Generator, count: int, most_stretch: float = 0.27) -> Image:
    """2x2 matrices that turn, mirror and sometimes stretch, and keep areas."""
    stretch = np.exp(rng.uniform(0, most_stretch, count) * (rng.random(count) < 0.25))
    scales = np.stack([stretch * rng.choice([-1, 1], count), 1 / stretch], 1)
    return np.asarray(_turns(rng, count) * scales[:, None] @ _turns(rng, count))


def _turns(rng: Generator, count: int) -> Image:
    angle = rng.uniform(0, 2 * np.pi, count)
    return np.stack([np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)], 1).reshape(-1, 2, 2)


def recolour(rng: Generator, pictures: list[Image]) -> Image:
    """Shuffles channels, and changes saturation, white balance, exposure and tone."""
    count = len(pictures)
    orders = np.where(rng.random((count, 1)) < 0.4, rng.random((count, 3)).argsort(1), np.arange(3))
    saturation = (rng.uniform(0.6, 1.3, count) * (rng.random(count) > 0.02))[:, None, None]
    gains = np.exp(rng.normal(0, 0.06, (count, 3, 1)) + rng.uniform(-0.35, 0.25, (count, 1, 1)))
    mixes = (np.eye(3)[orders] * saturation + (1 - saturation) / 3) * gains
    gammas = rng.integers(len(_GAMMAS), size=count)
    return np.stack([cv2.LUT(cv2.transform(p, m), _GAMMAS[g]) for p, m, g in zip(pictures, mixes, gammas, strict=True)])
