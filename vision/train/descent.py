"""The training loop. Hidden layers step along orthogonalised momentum (the Muon method), the rest by Adam."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import nn
from tqdm import trange

from vision.frame import Image

MOMENTUM = 0.9
DECAY = 0.03
WARM_UP_STEPS = 50
_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


class Course(NamedTuple):
    """How long and how fast a network learns. `start` is an exported network to go on from."""

    steps: int
    rate: float
    start: bytes | None


def run(network: nn.Sequential, batch: Image) -> torch.Tensor:
    """Takes pictures as (count, height, width, channels). Works in bfloat16 where the processor is quicker at that."""
    with torch.autocast("cpu", enabled=_BFLOAT16):
        outputs: torch.Tensor = network(torch.from_numpy(batch).permute(0, 3, 1, 2))
    return outputs.float()


def descend(network: nn.Sequential, loss: Callable[[], torch.Tensor], course: Course, name: str) -> None:
    """Minimises `loss`, which draws a new batch on each call. The rate falls in a straight line to nothing."""
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    hidden = [weight for weight in network.parameters() if weight.ndim > 1][:-1]
    momenta = [torch.zeros_like(weight) for weight in hidden]
    adam = torch.optim.Adam([p for p in network.parameters() if all(p is not weight for weight in hidden)])
    mean = 0.0
    for step in (progress := trange(course.steps, desc=name, mininterval=10)):
        now = course.rate * min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / course.steps)
        network.zero_grad()
        value = loss()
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
    network.eval()


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz steps, with the method's published coefficients, bring every singular value near 1."""
    matrix = matrix / (torch.linalg.norm(matrix) + 1e-9)
    for _ in range(4):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix
