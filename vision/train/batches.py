"""What goes into a batch: the examples that are still hard, with cheap changes that make one scene many."""

from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

import cv2
import numpy as np
import torch
from numpy.random import Generator

from vision.frame import Image

EASY_WEIGHT, MOST_LOSS = 0.12, 0.6
"""An example's odds are this weight plus its recent loss, up to a limit, as some examples can never be learnt."""
BATCHES_A_DRAW = 100
_GAMMAS = [(255 * np.linspace(0, 1, 256) ** gamma).round().astype(np.uint8) for gamma in np.geomspace(0.55, 1.7, 16)]

Example = TypeVar("Example")


class Chooser(Generic[Example]):
    """Each example comes with its group, and `shares` has each group's share of a batch."""

    def __init__(
        self, rng: Generator, examples: Sequence[tuple[Example, str]], shares: Mapping[str, float], batch: int
    ) -> None:
        self._rng, self._batch, self._examples = rng, batch, examples
        groups = np.array([group for _, group in examples])
        self._groups = [(groups == group, share) for group, share in shares.items()]
        self._losses = np.full(len(examples), MOST_LOSS / 2)
        self._waiting: list[Image] = []

    def choose(self) -> list[Example]:
        if not self._waiting:
            odds = EASY_WEIGHT + self._losses
            for members, share in self._groups:
                odds[members] *= share / max(odds[members].sum(), 1e-9)
            self._waiting.extend(self._rng.choice(len(odds), (BATCHES_A_DRAW, self._batch), p=odds / odds.sum()))
        self._chosen = self._waiting.pop()
        return [self._examples[index][0] for index in self._chosen]

    def note(self, losses: torch.Tensor) -> None:
        """Takes the losses of the batch that was chosen last."""
        recent = losses.detach().clamp(max=MOST_LOSS).numpy()
        self._losses[self._chosen] = 0.4 * self._losses[self._chosen] + 0.6 * recent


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
