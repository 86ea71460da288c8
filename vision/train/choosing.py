"""Chooses the examples of each batch, so that time goes to what is still hard."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

import numpy as np
import torch
from numpy.random import Generator

from vision.frame import Image

EASY_WEIGHT, MOST_LOSS = 0.12, 0.6
"""An example's odds are this weight plus its recent loss, up to a limit, as some examples can never be learnt."""
BATCHES_A_DRAW = 100

Group = TypeVar("Group", bound=Hashable)


class Chooser:
    """`groups` has each example's group, and `shares` each group's share of a batch."""

    def __init__(self, rng: Generator, groups: Sequence[Group], shares: Mapping[Group, float], batch: int) -> None:
        self._rng, self._batch = rng, batch
        self._groups = [(np.flatnonzero([own == group for own in groups]), share) for group, share in shares.items()]
        self._losses = np.full(len(groups), MOST_LOSS / 2)
        self._waiting: list[Image] = []

    def choose(self) -> Image:
        """The numbers of the next batch's examples."""
        if not self._waiting:
            odds = EASY_WEIGHT + self._losses
            for members, share in self._groups:
                odds[members] *= share / max(odds[members].sum(), 1e-9)
            self._waiting.extend(self._rng.choice(len(odds), (BATCHES_A_DRAW, self._batch), p=odds / odds.sum()))
        return self._waiting.pop()

    def note(self, chosen: Image, losses: torch.Tensor) -> None:
        self._losses[chosen] = 0.4 * self._losses[chosen] + 0.6 * losses.detach().clamp(max=MOST_LOSS).numpy()
