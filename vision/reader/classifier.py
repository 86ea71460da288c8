"""The second stage: what lies at a place, judged from turned and rescaled crops of it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from vision.frame import Image
from vision.reader import model
from vision.reader.pyramid import Pyramid

SIZE_RANGE = (0.5, 1.7)
"""How far a die's size may be from the size given."""
SAME_DIE = 0.45
"""Places that are closer than this, in die widths, are one die."""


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
    """A place where a die may lie. Each look moves it onto the die, if there is one, and adds a row to `looks`.

    `heat` is the finder's belief in it, and `growth` its size over the size given. `mean` is the mean of the looks,
    without the first and off-centre one if there are more.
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
        """The chance that it is a die."""
        return 1 - float(self.mean[0])

    @property
    def value(self) -> int:
        return int(self.mean[model.CLASSES][1:].argmax()) + 1

    def apart(self, other: "Candidate") -> float:
        """In die widths."""
        return 2 * math.hypot(self.x - other.x, self.y - other.y) / (self.die_px + other.die_px)


def distinct(places: Iterable[Candidate]) -> list[Candidate]:
    """One for each die: the likeliest."""
    kept: list[Candidate] = []
    for place in sorted(places, key=lambda place: -place.presence):
        if all(place.apart(other) > SAME_DIE for other in kept):
            kept.append(place)
    return kept


def look(network: model.Network, pyramid: Pyramid, places: Sequence[Candidate], views: Sequence[Image]) -> None:
    for place, rows in zip(places, _classify(network, pyramid, places, views), strict=True):
        place.looks.extend(rows)
        place.mean = np.mean(place.looks[1:] or place.looks, 0)
        mean = rows.mean(0)
        dx, dy = (mean[model.SHIFT] * place.die_px).tolist()
        place.x, place.y = place.x + dx, place.y + dy
        place.growth = min(max(place.growth * math.exp(mean[model.SIZE]), SIZE_RANGE[0]), SIZE_RANGE[1])


def _classify(network: model.Network, pyramid: Pyramid, places: Sequence[Candidate], views: Sequence[Image]) -> Image:
    """The outputs for each place and view, as chances and in the picture's directions."""
    if not places:
        return np.empty((0, len(views), model.OUTPUTS))
    crops = []
    for place in places:
        crops += [pyramid.cut(place.x, place.y, view, place.die_px / model.CROP_DIE_PX) for view in views]
    outputs = network.one_by_one(model.standardise(np.array(crops))).astype(float).reshape(len(places), len(views), -1)
    odds = np.exp(outputs[..., model.CLASSES] - outputs[..., model.CLASSES].max(2, keepdims=True))
    outputs[..., model.CLASSES] = odds / odds.sum(2, keepdims=True)
    outputs[..., model.FLAGS] = model.sigmoid(outputs[..., model.FLAGS])
    axes = np.array(views)
    for vector in (model.SHIFT, model.TILT):
        outputs[..., vector] = (axes @ outputs[..., vector, None])[..., 0]
    outputs[..., model.SIZE] += np.log(np.abs(np.linalg.det(axes))) / 2
    return outputs
