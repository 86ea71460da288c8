"""Where the dice of a training scene lie: loose, touching, against a wall, leaning or stacked."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from vision.frame import Image
from vision.sim.dice import Cube, pose
from vision.sim.style import Style

SIDE_PX = 224
DIE_PX = 32
LEANS = (0.31, 0.78)
"""In radians: 18 to 45 degrees."""
STEEPEST_VIEW_OF_A_LEAN = 0.55
"""From further to the side, nobody could say which face of a leaning die is its top."""

Wall = tuple[Image, float]
"""The unit vector into the tray, and the distance of the wall's foot along it."""


class Mix(NamedTuple):
    """How often each thing happens in a kind of scene.

    `cameras` are overhead, close with a wide lens, and slanted. `stacked` and `leaning` are shares of the dice that
    touch another. `mixed` scenes have dice of several sets, and `messy` ones any background, clutter and mostly a poor
    camera. `gaming` is the share of sets that are gaming dice, and `coarse` that of pictures with few pixels. In a
    `glossy` scene, all dice are polished, have slightly hollow faces, and mirror the lamps around them.
    """

    cameras: tuple[float, float, float]
    stacked: float
    leaning: float
    mixed: float
    messy: float
    gaming: float
    coarse: float
    glossy: bool = False


ANYWHERE = Mix((0.55, 0.15, 0.3), stacked=0.2, leaning=0.16, mixed=0.5, messy=1, gaming=0.3, coarse=0.14)
GAMING_DICE = Mix((0.3, 0.1, 0.6), stacked=0.04, leaning=0.04, mixed=0.9, messy=0.15, gaming=0.9, coarse=0.75)
GLOSSY_DICE = Mix((0.7, 0.15, 0.15), 0.03, 0.03, mixed=0.9, messy=0.5, gaming=0.15, coarse=0.05, glossy=True)
COCKED_IN_A_TRAY = Mix((0.92, 0.04, 0.04), stacked=0.5, leaning=0.4, mixed=0.2, messy=0.08, gaming=0.1, coarse=0.03)


@dataclass(frozen=True)
class Spot:
    """A die on the table, in pixels and radians. It is tipped by `lean` in the direction `towards`."""

    at: Image
    size: float
    turn: float
    lean: float = 0
    towards: float = 0
    stacked: bool = False

    @cached_property
    def _edges(self) -> list[list[float]]:
        """The directions of its three edges, seen from above."""
        edges: list[list[float]] = pose(1, self.turn, self.lean, self.towards)[:2].T.tolist()
        return edges

    def reach(self, direction: float) -> float:
        """How far it extends from its centre. Rounded corners take a little off."""
        along = sum(abs(x * math.cos(direction) + y * math.sin(direction)) for x, y in self._edges)
        return self.size / 2 * (1 + 0.85 * (along - 1))


def random_vector(rng: Generator, length: float) -> tuple[float, float]:
    x, y = (length * _unit(rng.uniform(0, math.tau))).tolist()
    return x, y


def _unit(angle: float) -> Image:
    return np.array([math.cos(angle), math.sin(angle)])


def random_walls(rng: Generator) -> list[Wall]:
    """One wall, or a corner."""
    angle = rng.uniform(0, math.tau)
    inwards = [_unit(angle + turn * math.pi / 2) for turn in range(rng.integers(1, 3))]
    return [(inward, float(inward.sum()) * SIDE_PX / 2 - rng.uniform(1, 2.6) * DIE_PX) for inward in inwards]


def arrange(rng: Generator, walls: list[Wall], mix: Mix) -> list[tuple[Cube, Spot]]:
    camera = rng.choice(["overhead", "wide", "slanted"], p=mix.cameras)
    offsets = {"overhead": (0, 0.42), "wide": (0.35, 0.8), "slanted": (0.15, 1.1)}[camera]
    view = random_vector(rng, rng.uniform(*offsets))
    slant = rng.uniform(0.6, 1) if camera == "slanted" else 0
    spread = rng.uniform(0, 0.09 if camera == "wide" else 0.05) / DIE_PX
    floor = Cube(0, 0, DIE_PX, pose(1), view=view, slant=slant).projection[:, :2] * 2 / DIE_PX
    mixed, style = rng.random() < mix.mixed, _style(rng, mix)
    dice = []
    for spot in random_spots(rng, walls, mix, mixed=mixed, may_lean=math.hypot(*view) < STEEPEST_VIEW_OF_A_LEAN):
        offset = spot.at - SIDE_PX / 2
        own_view = np.array(view) + offset * spread
        lift = spot.stacked + abs(spot.lean) / 3
        x, y = floor @ (offset + own_view * spot.size * lift) + SIDE_PX / 2
        style = _style(rng, mix) if mixed else style
        value = style.logo if style.logo and rng.random() < 0.3 else int(rng.integers(1, 7))
        rotation = pose(value, spot.turn, spot.lean, spot.towards)
        own_style = replace(style, logo_seed=int(rng.integers(2**31)))
        cube = Cube(x, y, spot.size, rotation, own_style, (own_view[0], own_view[1]), slant, lift)
        if rng.random() < 0.02:
            cube = replace(cube, smear=random_vector(rng, spot.size * rng.uniform(0.25, 0.5)))
        dice.append((cube, spot))
    return dice


def _style(rng: Generator, mix: Mix) -> Style:
    style = Style.gaming(rng) if rng.random() < mix.gaming else Style.random(rng)
    if mix.glossy:
        style = replace(style, gloss=rng.uniform(0.15, 1), edge_radius=rng.uniform(0.15, 0.5), dish=rng.uniform(0, 1.1))
    return replace(style, logo=int(rng.choice([1, 6]))) if rng.random() < 0.17 else style


def random_spots(rng: Generator, walls: list[Wall], mix: Mix, *, mixed: bool, may_lean: bool) -> list[Spot]:
    huddle = rng.choice([0.25, 0.55, 0.9])
    sizes = (1, 1) if not mixed else (0.82, 1.18) if rng.random() < 0.7 else (0.52, 1.3)
    spots: list[Spot] = []
    for _ in range(rng.choice([4, 16, 30], p=[0.15, 0.45, 0.4])):
        spot = Spot(rng.uniform(12, SIDE_PX - 12, 2), DIE_PX * rng.uniform(*sizes), rng.uniform(0, math.tau))
        flat = [other for other in spots if not (other.stacked or other.lean)]
        if walls and rng.random() < 0.45:
            inward, foot = walls[rng.integers(len(walls))]
            spot = _against(rng, spot, math.atan2(inward[1], inward[0]), leans=may_lean and rng.random() < 0.45)
            spot = replace(spot, at=spot.at + inward * (foot - spot.at @ inward + spot.reach(spot.towards) + 0.1))
        elif flat and rng.random() < huddle:
            other = flat[rng.integers(len(flat))]
            if rng.random() < mix.stacked:
                spot = _on_top(rng, spot, other)
            else:
                spot = _beside(rng, spot, other, leans=may_lean and rng.random() < mix.leaning)
        inside = np.abs(spot.at - SIDE_PX / 2).max() < SIDE_PX / 2 - 4
        in_wall = any(spot.at @ inward - foot < spot.size / 2 for inward, foot in walls)
        if inside and not in_wall and not any(_collide(spot, other) for other in spots):
            spots.append(spot)
    return spots


def _against(rng: Generator, spot: Spot, away: float, *, leans: bool) -> Spot:
    """Turns and tips a die that touches something. It leans on an edge, or now and then on a corner."""
    square = rng.random() < (0.8 if leans else 0.5)
    turn = away + rng.normal(0, 0.07) if square else spot.turn
    return replace(spot, turn=turn, lean=leans * rng.uniform(*LEANS) * rng.choice([-1, 1]), towards=away)


def _beside(rng: Generator, spot: Spot, other: Spot, *, leans: bool) -> Spot:
    away = other.turn + rng.integers(4) * math.pi / 2
    spot = _against(rng, spot, away, leans=leans)
    gap = rng.uniform(-0.08, 0.02) if leans else rng.uniform(0, 0.35) ** 2
    aside = spot.size * rng.normal(0, 0.12 if leans or rng.random() < 0.5 else 0.35)
    apart = other.size / 2 + spot.reach(away) + spot.size * gap
    return replace(spot, at=other.at + apart * _unit(away) + aside * _unit(away + math.pi / 2))


def _on_top(rng: Generator, spot: Spot, other: Spot) -> Spot:
    """Being nearer to the camera, the upper die looks a little larger."""
    at = other.at + random_vector(rng, other.size * rng.uniform(0.02, 0.52))
    return replace(spot, at=at, size=other.size * rng.uniform(1.01, 1.07), stacked=True)


def _collide(one: Spot, other: Spot) -> bool:
    between = one.at - other.at
    if one.stacked != other.stacked or math.hypot(*between) > 0.71 * (one.size + other.size):
        return False
    sides = [spot.turn + quarter for spot in (one, other) for quarter in (0, math.pi / 2)]
    slack = 0.1 * one.size if one.lean else 0.5
    return all(abs(between @ _unit(side)) < one.reach(side) + other.reach(side) - slack for side in sides)
