"""What a simulated die is made of: its colours, its pips and the shape of its corners."""

import colorsys
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator

Colour = tuple[float, float, float]
"""Blue, green and red, each 0-255."""
Limits = tuple[float, float]

LEAST_PIP_CONTRAST = 60
LARGEST_PIP = 0.6
"""The radius, in half die widths. Dice of any colour may have one large pip for their 1."""
# The ranges of a body's hue, saturation and value, and the odds of black, white, gold and bright pips on it.
_BODIES = {
    "white": ((0.08, 0.2), (0, 0.5), (0.7, 1), (0.85, 0, 0.03, 0.12)),
    "coloured": ((0, 1), (0.35, 1), (0.25, 1), (0.22, 0.48, 0.15, 0.15)),
    "dark": ((0, 1), (0, 0.6), (0.04, 0.35), (0, 0.5, 0.15, 0.35)),
    "wooden": ((0.05, 0.12), (0.25, 0.7), (0.4, 0.95), (0.7, 0.2, 0.1, 0)),
    "gaming": ((0, 1), (0, 1), (0.03, 1), (0.08, 0.36, 0.38, 0.18)),
}


@dataclass(frozen=True, slots=True)
class Pips:
    """One face's pips. Lengths are in half die widths; `across` and `along` are the grid's steps."""

    colour: Colour = (25, 25, 25)
    radius: float = 0.19
    across: float = 0.5
    along: float = 0.5


@dataclass(frozen=True, slots=True)
class Style:
    """The default is an ordinary white die. Lengths are in half die widths, the other numbers 0-1.

    `vein_edge` is how abruptly the body's colour turns into the vein's, and `streaky` veins are thin lines and not
    patches. `logo` is the value of the face that carries one, or 0, and `seed` chooses the emblem and the veins.
    """

    body: Colour = (235, 238, 240)
    faces: tuple[Pips, ...] = (Pips(),) * 6
    straight_two: bool = False
    edge_radius: float = 0.18
    ball_radius: float = 1.55
    gloss: float = 0.3
    recess: float = 0.4
    sheen: float = 0.0
    glint: float = 0.0
    ring_of_lamps: bool = False
    rim: float = 0.0
    vein: Colour = (0, 0, 0)
    marbling: float = 0.0
    vein_scale: tuple[float, float] = (6, 6)
    translucency: float = 0.0
    vein_edge: float = 0.5
    streaky: bool = False
    logo: int = 0
    seed: int = 0

    @classmethod
    def plain(cls, body: Colour, pips: Colour) -> Self:
        return cls(body, (Pips(pips),) * 6)

    @classmethod
    def random(cls, rng: Generator) -> Self:
        kind = rng.choice(["white", "asian", "coloured", "dark", "wooden"], p=[0.26, 0.09, 0.41, 0.19, 0.05])
        asian = kind == "asian"
        body, pips = _colours(rng, "white" if asian else kind)
        fancy = kind in ("coloured", "dark")
        marbled = kind == "wooden" or rng.random() < (0.3 if fancy else 0.06)
        other = np.array(random_colour(rng) if rng.random() < 0.4 and fancy else body) * rng.uniform(0.4, 1.5)
        vein = _colour(other + rng.uniform(0, 50) * fancy)
        grain = rng.uniform(2, 10) if rng.random() < 0.8 else rng.uniform(10, 40)
        return cls(
            body=body,
            faces=_faces(rng, pips, asian=asian, light=min(body) > 140),
            straight_two=rng.random() < (0.7 if asian else 0.04),
            edge_radius=rng.uniform(0.03, 0.2) if rng.random() < 0.45 else rng.uniform(0.15, 0.5),
            ball_radius=rng.uniform(1.33, 1.55) if rng.random() < 0.55 else 1.8,
            gloss=rng.uniform(0, 1) ** 1.5,
            recess=rng.uniform(0, 1),
            sheen=rng.uniform(0, 1) ** 2,
            glint=rng.uniform(0.2, 1) if rng.random() < 0.5 else 0,
            ring_of_lamps=rng.random() < 0.3,
            rim=rng.uniform(-0.6, 0.5) if rng.random() < 0.3 else 0,
            vein=vein,
            marbling=rng.uniform(0.3, 1) if marbled and _distance(vein, pips) > LEAST_PIP_CONTRAST else 0,
            vein_scale=(rng.uniform(8, 25), 1) if kind == "wooden" else (grain, grain * rng.uniform(0.4, 1)),
            translucency=rng.uniform(0.3, 1) if fancy and rng.random() < 0.3 else 0,
            seed=int(rng.integers(2**31)),
        )

    @classmethod
    def gaming(cls, rng: Generator) -> Self:
        """Glossy dice with round corners: two-tone, pearly, speckled or clear, and often with gold pips."""
        kind = rng.choice(["two-tone", "pearly", "speckled", "clear"], p=[0.4, 0.2, 0.12, 0.28])
        body, pips = _colours(rng, "gaming")
        vein = pips
        while _distance(vein, pips) < LEAST_PIP_CONTRAST / 1.3:
            shade_of_body = _colour(np.array(body) * rng.uniform(0.4, 1.4) + rng.uniform(0, 70))
            vein = shade_of_body if kind in ("pearly", "clear") else random_colour(rng, value=(0.03, 1))
        grain = rng.uniform(*{"two-tone": (1.2, 5), "speckled": (18, 50)}.get(kind, (3, 14)))
        return replace(
            cls.random(rng),
            body=body,
            faces=_faces(rng, pips, asian=False, light=False),
            straight_two=False,
            ball_radius=rng.uniform(1.33, 1.5) if rng.random() < 0.8 else 1.8,
            gloss=rng.uniform(0.3, 1),
            vein=vein,
            marbling=rng.uniform(0.6, 1),
            vein_scale=(grain, grain * rng.uniform(0.35, 1)),
            vein_edge=rng.uniform(0.6, 3) if kind in ("two-tone", "speckled") else 0.5,
            streaky=kind != "speckled" and rng.random() < 0.3,
            translucency=rng.uniform(0.6, 1.4) if kind == "clear" else 0,
        )


def random_colour(
    rng: Generator, saturation: Limits = (0, 1), value: Limits = (0.1, 1), hue: Limits = (0, 1)
) -> Colour:
    return _hsv(rng.uniform(*hue), rng.uniform(*saturation), rng.uniform(*value))


def _hsv(hue: float, saturation: float, value: float) -> Colour:
    return _colour(255 * np.array(colorsys.hsv_to_rgb(hue, saturation, value)[::-1]))


def _colour(values: np.typing.NDArray[np.float64]) -> Colour:
    blue, green, red = np.clip(values, 0, 255).tolist()
    return blue, green, red


def _distance(one: Colour, other: Colour) -> float:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def _colours(rng: Generator, kind: str) -> tuple[Colour, Colour]:
    """A body, and pips that show on it."""
    hue, saturation, value, pip_odds = _BODIES[kind]
    paleness = 2 if kind == "white" else 1
    while True:
        black, white = random_colour(rng, (0, 0.4), (0.02, 0.28)), random_colour(rng, (0, 0.15), (0.65, 1))
        gold, bright = random_colour(rng, (0.4, 1), (0.5, 1), hue=(0.09, 0.17)), random_colour(rng, (0.5, 1), (0.3, 1))
        body = _hsv(rng.uniform(*hue), rng.uniform(*saturation) ** paleness, rng.uniform(*value))
        pips = (black, white, gold, bright)[rng.choice(4, p=pip_odds)]
        if _distance(body, pips) > LEAST_PIP_CONTRAST:
            return body, pips


def _faces(rng: Generator, colour: Colour, *, asian: bool, light: bool) -> tuple[Pips, ...]:
    step = rng.uniform(0.38, 0.62)
    radius = min(rng.uniform(0.125, 0.255), 0.5 * step, 0.86 - step)
    red = _hsv(rng.uniform(0.96, 1.02) % 1, rng.uniform(0.6, 1), rng.uniform(0.55, 0.95))
    colours = [colour] * 6
    radii, across, along = [radius] * 6, [step] * 6, [step] * 6
    if asian:
        colours = [colour if rng.random() < 0.5 else _hsv(0.62, rng.uniform(0.6, 1), rng.uniform(0.3, 0.7))] * 6
        colours[0], colours[3] = red, red if rng.random() < 0.85 else colour
        radii[0] = rng.uniform(0.28, LARGEST_PIP)
        radii[1] = radius * rng.uniform(1, 1.3)
        radii[3] = rng.uniform(radius, 0.27)
        across[3] = along[3] = radii[3] * rng.uniform(1.1, 1.7)
        across[1] = along[1] = max(rng.uniform(0.3, 0.48), 1.15 * radii[1])
        across[5] = radius * rng.uniform(1.15, 1.9)
    elif rng.random() < 0.4:
        radii[0] = rng.uniform(radius, LARGEST_PIP)
        across[5] = step * rng.uniform(0.72, 1)
        along[5] = min(step * rng.uniform(1, 1.15), 0.86 - radius)
        across[1] = along[1] = step * rng.uniform(0.7, 1)
        across[3] = along[3] = step * rng.uniform(0.8, 1)
        if light and rng.random() < 0.2:
            colours[0] = red
    return tuple(map(Pips, colours, radii, across, along))
