"""The training loop. Hidden layers step along orthogonalised momentum (the Muon method), the rest by Adam."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from tqdm import trange

from vision.frame import Image
from vision.reader.model import SHIPPED
from vision.sim.scenes import LabelledScene
from vision.train import networks

MOMENTUM = 0.9
DECAY = 0.03
WARM_UP_STEPS = 50
_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()

Batch = tuple[Image, *tuple[Image, ...]]
"""A network's inputs, and then whatever its loss needs beside the outputs."""


class Course(NamedTuple):
    """What the networks learn from, and how fast. `steps` is by the name of a function in `networks`."""

    rng: Generator
    rendered: Sequence[LabelledScene]
    real: Sequence[LabelledScene]
    steps: dict[str, int]
    rate: float
    from_scratch: bool


def run(network: nn.Sequential, batch: Image) -> torch.Tensor:
    """Takes pictures as (count, height, width, channels). Works in bfloat16 where the processor is quicker at that."""
    with torch.autocast("cpu", enabled=_BFLOAT16):
        outputs: torch.Tensor = network(torch.from_numpy(batch).permute(0, 3, 1, 2))
    return outputs.float()


def descend(name: str, course: Course, batch: Callable[[], Batch], loss: Callable[..., torch.Tensor]) -> nn.Sequential:
    """Trains the network of this name. The rate falls in a straight line to nothing."""
    network: nn.Sequential = getattr(networks, name)()
    steps = course.steps[name]
    if not course.from_scratch:
        samples = torch.from_numpy(np.concatenate([batch()[0] for _ in range(4)])).permute(0, 3, 1, 2)
        networks.load(network, getattr(SHIPPED, name).file.read_bytes(), samples)
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    hidden = [weight for weight in network.parameters() if weight.ndim > 1][:-1]
    momenta = [torch.zeros_like(weight) for weight in hidden]
    adam = torch.optim.Adam([p for p in network.parameters() if all(p is not weight for weight in hidden)])
    mean = 0.0
    for step in (progress := trange(steps, desc=name, mininterval=10)):
        now = course.rate * min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / steps)
        network.zero_grad()
        inputs, *wanted = batch()
        value = loss(run(network, inputs), *map(torch.from_numpy, wanted))
        value.backward()  # type: ignore[no-untyped-call]
        adam.param_groups[0]["lr"] = now / 3
        adam.step()
        with torch.no_grad():
            for weight, momentum in zip(hidden, momenta, strict=True):
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 1 - MOMENTUM)
                direction = _orthogonalised(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
                weight.mul_(1 - now * DECAY).sub_(direction.view(weight.shape), alpha=now)
        mean += (value.item() - mean) / min(step + 1, 200)
        progress.set_postfix(loss=f"{mean:.4f}", refresh=False)
    return network.eval()


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz steps, with the method's published coefficients, bring every singular value near 1."""
    matrix = matrix / (torch.linalg.norm(matrix) + 1e-9)
    for _ in range(4):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix
