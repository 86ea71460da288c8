"""The networks, and their export in the few ONNX operators that every OpenCV runs."""

from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval, fuse_linear_bn_eval

from vision.reader import rings
from vision.reader.model import CROP_PX, OUTPUTS
from zonk_table.base.files import replacing


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> list[nn.Module]:
    return _normed(nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False))


def _normed(convolution: nn.Conv2d) -> list[nn.Module]:
    return [convolution, nn.BatchNorm2d(convolution.out_channels), nn.ReLU(inplace=True)]


def finder() -> nn.Sequential:
    """A picture to a map, folded as model.unfold expects, that peaks on the centres of top faces."""
    head = nn.Conv2d(16, 4, 1)
    assert head.bias is not None
    nn.init.constant_(head.bias, -3)
    return nn.Sequential(
        *_layer(3, 16, stride=2),
        *_layer(16, 32, stride=2),
        *_layer(32, 16),
        *_layer(16, 16),
        *_layer(16, 16),
        head,
    )


def classifier() -> nn.Sequential:
    """A crop to the outputs that vision.reader.model lists."""
    return nn.Sequential(
        *_layer(3, 16, kernel=4, stride=2),
        *_layer(16, 32),
        *_layer(32, 48, stride=2),
        *_layer(48, 48),
        *_layer(48, 64, stride=2),
        *_layer(64, 64),
        *_layer(64, 64),
        nn.Flatten(),
        nn.Linear(64 * (CROP_PX // 8) ** 2, 128, bias=False),
        nn.BatchNorm1d(128),
        nn.ReLU(inplace=True),
        nn.Linear(128, OUTPUTS),
    )


def posture() -> nn.Sequential:
    """The rings round a die to the outputs that vision.reader.rings lists. The rings overlap, so need no padding."""
    return nn.Sequential(
        *_normed(nn.Conv2d(rings.CHANNELS, 16, 4, stride=2, padding=(1, 0), bias=False)),
        *_normed(nn.Conv2d(16, 24, 3, padding=(1, 0), bias=False)),
        *_normed(nn.Conv2d(24, 32, 4, stride=2, padding=(1, 0), bias=False)),
        *_normed(nn.Conv2d(32, 64, (rings.RINGS // 4, 3), bias=False)),
        *_normed(nn.Conv2d(64, 64, (1, 5), bias=False)),
        nn.Conv2d(64, rings.OUTPUT_SHAPE[0], 1),
    )


@torch.no_grad()
def load(network: nn.Sequential, weights: bytes, samples: torch.Tensor) -> None:
    """Undoes `export`, so that training can go on. The batch norms are rebuilt from their statistics on `samples`."""
    stored = [
        torch.tensor(numpy_helper.to_array(tensor)) for tensor in onnx.load_from_string(weights).graph.initializer
    ]
    pairs = zip(stored[::2], stored[1::2], strict=True)
    layers = list(network.eval())
    for layer, norm in zip(layers, [*layers[1:], None], strict=True):
        if isinstance(layer, nn.Conv2d | nn.Linear):
            weight, bias = next(pairs)
            if isinstance(norm, nn.BatchNorm1d | nn.BatchNorm2d):
                # Rows of length 1, so that the rate of learning means the same in every layer.
                lengths = weight.flatten(1).norm(dim=1) + 1e-9
                layer.weight.copy_(weight / lengths.reshape(-1, *[1] * (weight.ndim - 1)))
                norm.running_var, norm.running_mean = torch.var_mean(layer(samples).transpose(0, 1).flatten(1), 1)
                norm.weight.copy_(lengths * (norm.running_var + norm.eps).sqrt())
                norm.bias.copy_(bias + lengths * norm.running_mean)
            else:
                layer.load_state_dict({"weight": weight, "bias": bias})
        samples = layer(samples)


def export(network: nn.Sequential, path: Path) -> None:
    """Writes the network with each batch norm folded into the layer before it."""
    layers: list[Any] = []
    for layer in network.eval():
        if isinstance(layer, nn.BatchNorm2d):
            layers.append(fuse_conv_bn_eval(layers.pop(), layer))
        elif isinstance(layer, nn.BatchNorm1d):
            layers.append(fuse_linear_bn_eval(layers.pop(), layer))
        else:
            layers.append(layer)
    sample = torch.zeros(
        1, *((rings.CHANNELS, *rings.INPUT_SHAPE[:2]) if path.stem == "posture" else (3, CROP_PX, CROP_PX))
    )
    free = {"input": {2: "height", 3: "width"}} if path.stem == "finder" else None
    with replacing(path) as draft:
        torch.onnx.export(
            nn.Sequential(*layers),
            (sample,),
            draft,
            input_names=["input"],
            dynamic_axes=free,
            opset_version=13,
            dynamo=False,
        )
