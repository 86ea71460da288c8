"""Small labelled pictures for training: dice in every kind of trouble, through a poor camera."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Image
from vision.sim import clutter
from vision.sim.backgrounds import felt, noise, random_background
from vision.sim.dice import Cube, Light, draw_die, draw_shadow, nearness, pose, streak
from vision.sim.layouts import ANYWHERE, DIE_PX, SIDE_PX, Mix, Spot, Wall, arrange, random_vector, random_walls
from vision.sim.style import random_colour

SIZE = (SIDE_PX, SIDE_PX)
# A top face is clear, or hidden, when this share of it shows. Between the two either answer will do.
CLEAR_SHARE, HIDDEN_SHARE = 0.95, 0.82
POOR_CAMERA_SHARE = 0.72
LEAST_SHOWN = 0.55
"""A die that shows less of its top is neither a die nor no die, and training leaves it out."""
LEAST_SPREAD = 5
"""A face whose grey levels vary less than this is left out too, or the networks would learn to see dice in nothing."""


@dataclass(frozen=True, slots=True)
class Label:
    """One die. `unclear` (hidden, cut or smeared), `leaning`, `stacked` and `logo` are 0 or 1.

    NaN means not known, or arguable. `exact` is False when the place and size are only estimates. `flat_tilt`
    is the tilt that it would seem to have if it lay flat.
    """

    x: float
    y: float
    die_px: float
    value: int
    unclear: float = 0
    leaning: float = 0
    stacked: float = 0
    logo: float = 0
    tilt: tuple[float, float] = (math.nan, math.nan)
    shown: float = 1
    exact: bool = True
    flat_tilt: tuple[float, float] = (0, 0)


@dataclass(frozen=True, slots=True)
class LabelledScene:
    """`decoys` are places that may look like a die."""

    picture: Image
    dice: list[Label]
    decoys: list[tuple[float, float]] = field(default_factory=list)


def random_scene(rng: Generator, backgrounds: Sequence[Image] = (), mix: Mix = ANYWHERE) -> LabelledScene:
    """`backgrounds` are real pictures without dice, used now and then in place of a drawn background."""
    messy = rng.random() < mix.messy
    if messy and backgrounds and rng.random() < 0.22:
        background = backgrounds[int(rng.integers(len(backgrounds)))]
        picture = cv2.resize(background, SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    else:
        picture = random_background(rng, SIZE, DIE_PX, plain=not messy)
    if rng.random() < 0.06:
        # Black cloth under an exposure that suits white dice: only faint blotches and lint show.
        picture *= rng.uniform(0.02, 0.15)
    light = Light(
        shadow=random_vector(rng, rng.uniform(0, 0.6) if rng.random() < 0.7 else rng.uniform(0.5, 1.6)),
        softness=math.exp(rng.uniform(-3.8, -1.3)),
        darkness=rng.uniform(0.1, 0.9),
        ambient=rng.uniform(0.15, 0.9),
        halo=rng.uniform(0.08, 0.7) if mix.glossy or rng.random() < 0.4 else 0,
        veil=rng.uniform(0, 0.55) ** 2 if rng.random() < 0.25 else 0,
    )
    decoys = []
    for _ in range(rng.choice([0, 1, 3, 7], p=[0.3, 0.25, 0.3, 0.15]) * messy):
        at = rng.uniform(20, SIDE_PX - 20, 2)
        thing = clutter.THINGS[rng.integers(len(clutter.THINGS))]
        clutter.lay(rng, picture, thing, at, DIE_PX * rng.uniform(0.8, 1.2), light, rng.uniform(0, math.tau))
        decoys.append((at[0], at[1]))
    walls = _walls(rng, picture) if rng.random() < 0.45 else []
    placed = sorted(arrange(rng, walls, mix), key=lambda die: nearness(die[0]))
    labels = _draw(rng, picture, placed, light)
    return photographed(rng, LabelledScene(picture, labels, decoys), mix, messy=messy)


def photographed(rng: Generator, scene: LabelledScene, mix: Mix, *, messy: bool) -> LabelledScene:
    """A scene whose picture is of float32, as some camera would give it."""
    camera = _photograph_poorly if messy and rng.random() < POOR_CAMERA_SHARE else _photograph_well
    picture = camera(rng, scene.picture)
    if (coarse := rng.random() < mix.coarse) or rng.random() < 0.3:
        picture = _through_jpeg(rng, picture, rng.uniform(0.52, 0.9) if coarse else 1)
    return LabelledScene(
        picture, [die if _shows(picture, die) else replace(die, shown=0) for die in scene.dice], scene.decoys
    )


def _shows(picture: Image, die: Label) -> bool:
    side = round(0.7 * die.die_px)
    face = cv2.blur(cv2.getRectSubPix(picture, (side, side), (die.x, die.y)), (3, 3))
    return bool(cv2.meanStdDev(face)[1].max() >= LEAST_SPREAD)


def _walls(rng: Generator, picture: Image) -> list[Wall]:
    """Draws a wall or a corner: its inner side, its rim and the table beyond."""
    y, x = np.mgrid[:SIDE_PX, :SIDE_PX].astype(np.float32)
    walls = random_walls(rng)
    depths = [x * float(inward[0]) + y * float(inward[1]) - foot for inward, foot in walls]
    depth = np.minimum(depths[0], depths[-1])
    colour = random_colour(rng, (0, 0.7)) if rng.random() < 0.6 else tuple(cv2.mean(picture)[:3])
    side, rim = rng.uniform(0.05, 0.9) * DIE_PX, rng.uniform(0.15, 0.9) * DIE_PX
    wall = felt(rng, SIZE, DIE_PX, (colour[0], colour[1], colour[2]))
    facing = np.where(depths[0] <= depths[-1], *rng.uniform(0.4, 1.1, 2).astype(np.float32))
    wall *= cv2.merge([np.where(depth > -side, facing, np.float32(rng.uniform(0.8, 1.3)))] * 3)
    picture *= cv2.merge([1 - rng.uniform(0, 0.6) * np.exp(-np.abs(depth) / (DIE_PX * rng.uniform(0.05, 0.6)))] * 3)
    for layer, start in ((wall, 0), (random_background(rng, SIZE, DIE_PX), side + rim)):
        share = np.clip(0.5 - depth - start, 0, 1)
        picture[:] = cv2.blendLinear(picture, layer, 1 - share, share)
    return walls


def _draw(rng: Generator, picture: Image, placed: list[tuple[Cube, Spot]], light: Light) -> list[Label]:
    """Draws the dice, sometimes covers part of one, and labels what still shows."""
    owners = np.zeros(SIZE, np.uint8)
    contact = Light((0, 0), rng.uniform(0.04, 0.12), rng.uniform(0.2, 0.8))
    has_contact_shadow = rng.random() < 0.6
    cubes = [cube for cube, _ in placed]
    for cube in cubes:
        draw_shadow(picture, cube, light)
        if has_contact_shadow:
            draw_shadow(picture, cube, contact)
    areas = []
    for number, cube in enumerate(cubes, 1):
        if cube.lift > 0.9 and rng.random() < 0.6:
            draw_shadow(picture, replace(cube, lift=0), light)
        areas.append(draw_die(picture, cube, light, owners, number))
    for cube in cubes:
        if rng.random() < 0.04:
            angle = rng.uniform(0, math.tau)
            at = cube.top + np.array([math.cos(angle), math.sin(angle)]) * DIE_PX * rng.uniform(0.4, 1)
            thing = (clutter.fingers, clutter.fingers, clutter.gadget, clutter.cap)[rng.integers(4)]
            owners[clutter.lay(rng, picture, thing, at, DIE_PX, light, angle + rng.normal(0, 0.6))] = 0
    showing = np.bincount(owners.ravel(), minlength=len(placed) + 1)[1:]
    labels = []
    for (cube, spot), area, seen in zip(placed, areas, showing, strict=True):
        x, y = cube.top
        inside = math.prod(min(max(min(at, SIDE_PX - at) / cube.die_px + 0.5, 0), 1) for at in (x, y))
        shown = seen / max(area, 1) * inside
        unclear = 1 if any(cube.smear) else unclear_at(shown)
        leaning, logo = bool(spot.lean), cube.value == cube.style.logo
        label = Label(x, y, cube.die_px, cube.value, unclear, leaning, spot.stacked, logo, tuple(cube.tilt), shown)
        labels.append(replace(label, flat_tilt=tuple(replace(cube, rotation=pose(1)).tilt)))
    return labels


def unclear_at(shown: float) -> float:
    return 1 if shown < HIDDEN_SHARE else 0 if shown > CLEAR_SHARE else math.nan


def _photograph_well(rng: Generator, picture: Image) -> Image:
    """A good camera over a lit tray, which adds only a little blur and noise, but may burn white faces out."""
    picture = cv2.GaussianBlur(picture * rng.triangular(0.65, 0.9, 1.45), (0, 0), rng.uniform(0.3, 0.8))
    return np.clip(picture + noise(rng, SIZE, 1)[..., None] * rng.uniform(0, 2), 0, 255).astype(np.uint8)


def _photograph_poorly(rng: Generator, picture: Image) -> Image:
    """Uneven light, cast shadows, glare, exposure, blur, noise and sharpening."""
    gain = 1 + noise(rng, SIZE, 150) * rng.uniform(0, 0.15)
    if rng.random() < 0.25:
        edge = noise(rng, SIZE, rng.uniform(50, 160)) * math.exp(rng.uniform(0.5, 3.5))
        gain *= 1 - rng.uniform(0.2, 0.7) * np.clip(edge, 0, 1)
    exposure = rng.uniform(0.75, 1.2) if rng.random() < 0.6 else math.exp(rng.uniform(-1.4, 0.5))
    picture = picture * cv2.merge([gain * (exposure * math.exp(rng.normal(0, 0.08))) for _ in range(3)])
    if rng.random() < 0.2:
        glare = np.clip(noise(rng, SIZE, rng.uniform(25, 100)) - 0.3, 0, 1.3) ** 2
        picture += cv2.merge([glare * (rng.uniform(15, 80) * exposure)] * 3)
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 0.8) if rng.random() < 0.7 else rng.uniform(0.8, 1.8))
    if rng.random() < 0.1:
        picture = cv2.filter2D(picture, -1, streak(random_vector(rng, rng.uniform(2, 4.5))))
    strength = rng.uniform(0, 2.8) ** 2 * min(1, exposure + 0.3)
    grain = noise(rng, SIZE, rng.uniform(1, 1.8)) * strength
    picture += np.dstack([grain + noise(rng, SIZE, 3) * (strength * 0.4) for _ in range(3)])
    if rng.random() < 0.3:
        picture += rng.uniform(0.3, 1.5) * (picture - cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2)))
    return np.clip(picture, 0, 255).astype(np.uint8)


def _through_jpeg(rng: Generator, picture: Image, scale: float) -> Image:
    """The picture after it was stored with `scale` times as many pixels each way."""
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    packed = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 96))])[1]
    return cv2.resize(np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR)), SIZE, interpolation=cv2.INTER_CUBIC)
