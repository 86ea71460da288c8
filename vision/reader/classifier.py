"""The second stage: what lies at a place, judged from turned and rescaled crops of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from vision.frame import Image
from vision.reader import model
from vision.reader.finder import Pyramid

BATCH = 2
"""Always the same, since cv2.dnn plans its work anew for each new shape."""
LARGEST_STEP_PX = 1.85
"""Crops are cut from a halved picture rather than skip more pixels than this."""
SIZE_RANGE = (0.55, 1.7)
"""How far a die's size may be from the size given."""


def _view(degrees: float, zoom: float, mirror: int) -> Image:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos * mirror / zoom, -sin / zoom], [sin * mirror / zoom, cos / zoom]])


VIEWS = [
    _view(*view)
    for view in (
        *((0, 1, 1), (135, 1, -1), (250, 1.06, 1)),
        *((70, 0.92, -1), (205, 0.95, 1), (290, 1.1, -1), (30, 1.03, 1), (180, 0.97, -1), (100, 1, 1)),
    )
]


@dataclass(slots=True)
class Candidate:
    """A place under examination. Each look moves it onto the die, if there is one, and adds a row to `looks`.

    `mean` is the outputs as chances, and in the picture's directions. It leaves out the first, off-centre look.
    """

    x: float
    y: float
    given_px: float
    heat: float
    growth: float = 1
    looks: list[Image] = field(default_factory=list)
    mean: Image = field(init=False)

    @property
    def die_px(self) -> float:
        return self.given_px * self.growth

    @property
    def presence(self) -> float:
        return 1 - float(self.mean[0])

    @property
    def value(self) -> int:
        return int(self.mean[model.CLASSES][1:].argmax()) + 1

    def apart(self, other: "Candidate") -> float:
        """In die widths."""
        return 2 * math.hypot(self.x - other.x, self.y - other.y) / (self.die_px + other.die_px)


def look(network: model.Network, pyramid: Pyramid, places: Sequence[Candidate], views: Sequence[Image]) -> None:
    if not places:
        return
    crops = []
    for place in places:
        step = place.die_px / model.CROP_DIE_PX
        level, shrunk = pyramid.level(2 * step / LARGEST_STEP_PX)
        x, y = (place.x + 0.5) / shrunk - 0.5, (place.y + 0.5) / shrunk - 0.5
        crops += [model.cut(level, x, y, view * step / shrunk) for view in views]
    outputs = _classify(network, crops).reshape(len(places), len(views), -1)
    axes = np.array(views)
    for vector in (model.SHIFT, model.TILT):
        outputs[..., vector] = (axes @ outputs[..., vector, None])[..., 0]
    outputs[..., model.SIZE] += np.log(np.abs(np.linalg.det(axes))) / 2
    for place, rows in zip(places, outputs, strict=True):
        place.looks.extend(rows)
        place.mean = _mean(place.looks[1:] or place.looks)
        mean = _mean(rows)
        dx, dy = (mean[model.SHIFT] * place.die_px).tolist()
        place.x, place.y = place.x + dx, place.y + dy
        place.growth = min(max(place.growth * math.exp(mean[model.SIZE]), SIZE_RANGE[0]), SIZE_RANGE[1])


def _mean(rows: Sequence[Image] | Image) -> Image:
    return sum(rows[1:], rows[0]) / len(rows)


def _classify(network: model.Network, crops: list[Image]) -> Image:
    padded = crops + crops[-1:] * (-len(crops) % BATCH)
    batches = (model.standardise(np.array(padded[start : start + BATCH])) for start in range(0, len(padded), BATCH))
    outputs = np.concatenate([network(batch) for batch in batches])[: len(crops)].astype(float)
    odds = np.exp(outputs[:, model.CLASSES] - outputs[:, model.CLASSES].max(1, keepdims=True))
    outputs[:, model.CLASSES] = odds / odds.sum(1, keepdims=True)
    outputs = np.pad(outputs, ((0, 0), (0, model.OUTPUTS - outputs.shape[1])), constant_values=-30)
    outputs[:, model.FLAGS] = 0.5 + 0.5 * np.tanh(outputs[:, model.FLAGS] / 2)
    return outputs
