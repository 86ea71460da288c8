"""Surfaces that dice lie on, as float32 BGR pictures, 0-255. Patterns are sized in die widths."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Image
from vision.sim.style import Colour, random_colour

Size = tuple[int, int]


def noise(rng: Generator, size: Size, grain_px: float, stretch: float = 1) -> Image:
    """Smooth noise of about unit strength, `stretch` times longer than it is high."""
    cells = (int(size[1] / max(grain_px, 1)) + 2, int(size[0] / max(grain_px * stretch, 1)) + 2)
    return cv2.resize(rng.standard_normal(cells, np.float32), size, interpolation=cv2.INTER_CUBIC)


def blend(one: Colour, other: Colour, share: Image) -> Image:
    share = share.astype(np.float32)
    return cv2.merge([a + (b - a) * share for a, b in zip(one, other, strict=True)])


def felt(rng: Generator, size: Size, die_px: float, colour: Colour) -> Image:
    """Anything of one colour, from paper to carpet."""
    rough = rng.uniform(0, 0.55) ** 2.5 * noise(rng, size, die_px * rng.uniform(0.02, 0.15))
    return blend(colour, (0, 0, 0), rough + rng.uniform(0, 0.05) * noise(rng, size, die_px * rng.uniform(0.4, 3)))


def wood(rng: Generator, size: Size, die_px: float, colour: Colour) -> Image:
    rings = np.sin(noise(rng, size, die_px * 2, 5) * rng.uniform(2, 12)) * rng.uniform(0, 0.15)
    fibres = noise(rng, size, die_px * rng.uniform(0.03, 0.15), rng.uniform(4, 30)) * rng.uniform(0.02, 0.14)
    knots = np.maximum(noise(rng, size, die_px * rng.uniform(0.1, 0.6), 2) - 2, 0) * rng.uniform(0, 1)
    return blend(colour, (0, 0, 20), rings + fibres + knots)


def woven(rng: Generator, size: Size, die_px: float, colour: Colour) -> Image:
    """Weaves, stripes, checks and tiles."""
    u, v = _grid(rng, size, die_px * math.exp(rng.uniform(-2, 1)))
    sharp, level = rng.uniform(1, 8), rng.uniform(0, 0.9) * rng.integers(2)
    a, b = (np.clip((np.sin(2 * np.pi * w) - level) * sharp, -1, 1) for w in (u, v))
    share = (a, a * b, (a + b) / 2, np.maximum(a, b))[rng.integers(4)] / 2 + 0.5
    return blend(colour, random_colour(rng), share * rng.uniform(0.2, 1) + 0.05 * noise(rng, size, 1.5))


def dotted(rng: Generator, size: Size, die_px: float, colour: Colour) -> Image:
    """Polka dots and pegboard, often as large and as close as pips."""
    step = die_px * math.exp(rng.uniform(-1.5, 0.4))
    u, v = _grid(rng, size, step)
    u += 0.5 * np.floor(v) * rng.integers(2)
    reach = cv2.magnitude(u - np.floor(u) - 0.5, v - np.floor(v) - 0.5)
    dots = (20.0,) * 3 if sum(colour) > 380 else (235.0,) * 3
    share = np.clip((rng.uniform(0.1, 0.38) - reach) * step + 0.5, 0, 1)
    return blend(colour, dots if rng.random() < 0.7 else random_colour(rng), share)


def blotched(rng: Generator, size: Size, die_px: float, colour: Colour) -> Image:
    """Prints, granite and marble."""
    picture = felt(rng, size, die_px, colour)
    for _ in range(rng.integers(1, 4)):
        field = noise(rng, size, die_px * math.exp(rng.uniform(-2.3, 0.7)))
        field = field - rng.uniform(0, 1.6) if rng.random() < 0.7 else rng.uniform(0.05, 0.3) - np.abs(field)
        share = np.clip(field * rng.uniform(1, 12), 0, rng.uniform(0.3, 1))
        picture = cv2.blendLinear(picture, np.full_like(picture, random_colour(rng)), 1 - share, share)
    return picture


def random_background(rng: Generator, size: Size, die_px: float, *, plain: bool = False) -> Image:
    """A `plain` one is felt or wood, as the floor of a tray is."""
    kinds: list[Callable[[Generator, Size, float, Colour], Image]] = [felt, wood, woven, dotted, blotched]
    kind = kinds[rng.choice(5, p=[0.8, 0.2, 0, 0, 0] if plain else [0.5, 0.17, 0.11, 0.09, 0.13])]
    saturation, value = ((0, 0.15), (0.55, 1)) if rng.random() < 0.35 else ((0, 0.9), (0.05, 0.9))
    colour = random_colour(rng, saturation, value)
    if kind is wood and rng.random() < 0.7:
        red = rng.uniform(80, 230)
        green = red * rng.uniform(0.5, 0.9)
        colour = (green * rng.uniform(0.2, 0.85), green, red)
    return kind(rng, size, die_px, colour)


def _grid(rng: Generator, size: Size, step_px: float) -> tuple[Image, Image]:
    x, y = np.arange(size[0], dtype=np.float32)[None], np.arange(size[1], dtype=np.float32)[:, None]
    angle = rng.uniform(0, math.pi)
    cos, sin = math.cos(angle) / step_px, math.sin(angle) / step_px
    return x * cos + y * sin, y * cos - x * sin + noise(rng, size, 80) * rng.uniform(0, 0.1)
