"""Draws dice as rounded cubes, by casting one ray a pixel. x runs right, y down, z up towards the camera."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import cv2
import numpy as np

from vision.frame import Image
from vision.sim.logos import LOGO_PX, logo
from vision.sim.style import Style

Vector = tuple[float, float]

# The value on the faces -x, +x, -y, +y, -z, +z of an unturned cube.
_VALUES = np.array([4, 3, 5, 2, 6, 1])
_CORNERS = np.array(list(product((-1, 1), repeat=3)), float)
_GRIDS = ["000010000", "100000001", "100010001", "101000101", "101010101", "101101101", "010000010"]
HAS_PIP = np.array([[cell == "1" for cell in grid] for grid in _GRIDS], np.float32)
_VEINS = cv2.GaussianBlur(np.random.default_rng(0).standard_normal((256, 256), np.float32), (0, 0), 2) * 7
_MARCH_STEPS = 5


def spin(axis: Sequence[float], angle: float) -> Image:
    """The rotation by `angle` radians about `axis`. Multiply from the left to tumble a pose."""
    return np.asarray(cv2.Rodrigues(np.array(axis, float) * angle / math.hypot(*axis))[0])


def pose(value: int, turn: float = 0, lean: float = 0, towards: float = 0) -> Image:
    """A die showing `value`, turned on the table, then tipped by `lean` in the direction `towards` (radians)."""
    face = int(np.flatnonzero(value == _VALUES)[0])
    upright = np.roll(np.eye(3), 2 - face // 2, axis=0)
    if face % 2 == 0:
        upright[1:] *= -1
    return np.asarray(spin((-math.sin(towards), math.cos(towards), 0), lean) @ spin((0, 0, 1), turn) @ upright)


@dataclass(frozen=True, slots=True)
class Light:
    """`shadow` is where a die's top casts its shadow and `softness` its blur, both in die widths.

    `halo` is the slope at which glossy edges and pips mirror a ring of lamps, and `veil` how much flat faces mirror.
    """

    shadow: Vector = (0.2, 0.15)
    softness: float = 0.1
    darkness: float = 0.45
    ambient: float = 0.55
    halo: float = 0
    veil: float = 0


@dataclass(frozen=True, slots=True)
class Cube:
    """A die in a picture. `x, y` is the centre of its top face, were it lying flat; `die_px` is its edge.

    `view` is how far its top is displaced from its foot, in die widths: under a camera that looks straight down, its
    offset from the camera's axis over the camera's height. `slant`, 0-1, is the share of that which comes from tipping
    the camera, and so foreshortens it. `lift` raises it by die widths, and `smear` is its motion in pixels.
    """

    x: float
    y: float
    die_px: float
    rotation: Image
    style: Style = field(default_factory=Style)
    view: Vector = (0, 0)
    slant: float = 0
    lift: float = 0
    smear: Vector = (0, 0)

    @property
    def value(self) -> int:
        axis = int(np.abs(self.rotation[2]).argmax())
        return int(_VALUES[2 * axis + int(self.rotation[2, axis] > 0)])

    @property
    def projection(self) -> Image:
        """From the table's space, in half die widths, to pixels."""
        (x, y), half = self.view, self.die_px / 2
        square = x * x + y * y + 1e-9
        squash = self.slant * (1 - (1 + square) ** -0.5)
        k, rise = half * squash / square, half * (1 - squash)
        return np.array([[half - k * x * x, -k * x * y, rise * x], [-k * x * y, half - k * y * y, rise * y]])

    @property
    def centre(self) -> Image:
        return np.asarray(np.array([self.x, self.y]) - self.projection[:, 2])

    @property
    def tilt(self) -> Image:
        """From the centre of the bottom face to that of the top face, as seen, in die widths."""
        axis = int(np.abs(self.rotation[2]).argmax())
        return np.asarray(self.projection @ self.rotation[:, axis] * np.sign(self.rotation[2, axis]) * 2 / self.die_px)

    @property
    def top(self) -> Image:
        """The centre of the face that points most nearly up."""
        return np.asarray(self.centre + self.tilt * self.die_px / 2)


def draw_dice(picture: Image, cubes: Sequence[Cube], light: Light | None = None) -> None:
    """Draws the dice and their shadows onto a BGR picture (0-255, uint8 or float32), the farthest first."""
    light = light or Light()
    for cube in cubes:
        draw_shadow(picture, cube, light)
    for cube in sorted(cubes, key=nearness):
        draw_die(picture, cube, light)


def nearness(cube: Cube) -> tuple[float, float]:
    return cube.lift, -(cube.x * cube.view[0] + cube.y * cube.view[1]) * cube.slant - math.hypot(*cube.view)


def draw_shadow(picture: Image, cube: Cube, light: Light) -> None:
    corners = _CORNERS @ cube.rotation.T * (1 - 0.25 * cube.style.edge_radius)
    floor = corners[:, 2].min() - 2 * cube.lift
    corners[:, :2] += np.outer(corners[:, 2] - floor, light.shadow)
    corners[:, 2] = floor
    outline = corners @ cube.projection.T + cube.centre
    blur = max(0.6, light.softness * cube.die_px)
    if (box := _box(picture, outline, 2.5 * blur)) is None:
        return
    patch = picture[box]
    mask = np.zeros(patch.shape[:2], np.uint8)
    hull = cv2.convexHull(((outline - (box[1].start, box[0].start)) * 16).astype(np.int32))
    cv2.fillConvexPoly(mask, hull, (255,), cv2.LINE_AA, 4)
    shade = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), blur) * (light.darkness / 255)
    passed = np.array(cube.style.body, np.float32) * (cube.style.translucency / 300)
    patch[:] = patch * (1 - cv2.merge([shade * share for share in 1 - passed]))


def draw_die(picture: Image, cube: Cube, light: Light, owners: Image | None = None, owner: int = 0) -> int:
    """Draws one die. In `owners` its top face becomes `owner` and the rest of it 0. Gives that face's area."""
    projection, centre = cube.projection @ cube.rotation, cube.centre
    smear = math.hypot(*cube.smear)
    if (box := _box(picture, _CORNERS @ projection.T + centre, 1 + smear / 2)) is None:
        return 0
    patch = picture[box]
    shape = patch.shape[:2]
    pixels = np.mgrid[box][::-1].reshape(2, -1).astype(np.float32) - centre.astype(np.float32)[:, None]
    ray = (np.array([*cube.view, -1]) @ cube.rotation / math.hypot(*cube.view, 1)).astype(np.float32)
    pixel = 2 / cube.die_px
    unproject = cv2.invert(projection, flags=cv2.DECOMP_SVD)[1]
    points, gap = _cast(unproject.astype(np.float32) @ pixels, ray, cube.style, pixel)
    alpha = np.clip(1 - gap / pixel, 0, 1)
    hit = np.flatnonzero(alpha)
    colours, values = _shade(points.take(hit, 1), ray, cube, light, pixel)
    sprite = np.zeros((4, alpha.size), np.float32)
    sprite[:3, hit], sprite[3] = colours * alpha[hit], alpha
    planes = list(sprite.reshape(4, *shape))
    if smear >= 1:
        planes = [cv2.filter2D(plane, -1, streak(cube.smear), borderType=cv2.BORDER_CONSTANT) for plane in planes]
    patch[:] = np.clip(patch * cv2.merge([1 - planes[3]] * 3) + cv2.merge(planes[:3]), 0, 255)
    if owners is not None:
        rows, columns = np.unravel_index(hit, shape)
        owners[box][rows, columns] = np.where(values == cube.value, owner, 0)
    return int((values == cube.value).sum())


def streak(motion: Vector) -> Image:
    """The blur kernel of a straight move, in pixels."""
    half = math.ceil(max(map(abs, motion)) / 2)
    kernel = np.zeros((2 * half + 1, 2 * half + 1), np.float32)
    steps = np.linspace(-0.5, 0.5, 8 * half + 1)
    np.add.at(kernel, tuple(np.rint(half + steps * length).astype(int) for length in motion[::-1]), 1 / steps.size)
    return kernel


def _box(picture: Image, points: Image, margin: float) -> tuple[slice, slice] | None:
    left, top = np.maximum(points.min(0) - margin, 0).astype(int).tolist()
    right, bottom = np.minimum(points.max(0) + margin + 2, picture.shape[1::-1]).astype(int).tolist()
    return (slice(top, bottom), slice(left, right)) if left < right and top < bottom else None


def _length(vectors: Image) -> Any:
    return np.sqrt(np.einsum("ij,ij->j", vectors, vectors)) + np.float32(1e-6)


def _cast(starts: Image, ray: Image, style: Style, pixel: float) -> tuple[Image, Image]:
    """Where each ray meets the die, and by how much it misses. Marching starts at the bounding cube."""
    slope = np.where(np.abs(ray) < 1e-4, np.float32(1e-4), ray)[:, None]
    entry = ((-np.sign(slope) * (1 + pixel) - starts) / slope).max(0)
    points = starts + ray[:, None] * np.minimum(entry, 2)
    least = np.full(entry.shape, 9, np.float32)
    for _ in range(_MARCH_STEPS):
        gap = _length(np.maximum(np.abs(points) - (1 - style.edge_radius), 0)) - style.edge_radius
        gap = np.maximum(gap, _length(points) - style.ball_radius)
        points += ray[:, None] * (gap * (gap < least) * 1.2)
        least = np.minimum(least, gap)
    return points, least


def _shade(points: Image, ray: Image, cube: Cube, light: Light, pixel: float) -> tuple[Image, Image]:
    """The colour at each point of the surface, and the value of the face that it belongs to."""
    style = cube.style
    normals = points - np.clip(points, style.edge_radius - 1, 1 - style.edge_radius)
    radius = _length(points)
    on_ball = np.clip((radius - style.ball_radius) / 0.08 + 1, 0, 1)
    normals = normals / _length(normals) * (1 - on_ball) + points * (on_ball / radius)
    lamp = np.array([-light.shadow[0], -light.shadow[1], 1]) @ cube.rotation
    lamp = (lamp / np.linalg.norm(lamp)).astype(np.float32)
    mirror = (lamp - ray) / np.linalg.norm(lamp - ray)

    values, ink, offsets, reach = _pips(points, style, pixel)
    colours = _body(points, ray, cube, pixel)
    colours *= 1 + style.rim * np.clip(1 - np.abs(reach - 1.1) * 4, 0, 1)
    colours += (np.array([face.colour for face in style.faces], np.float32).T.take(values - 1, 1) - colours) * ink
    normals -= offsets * (ink * style.recess)
    normals /= _length(normals)

    up = cube.rotation[2].astype(np.float32)
    lit = light.ambient * (0.75 + 0.25 * (up @ normals)) + (1 - light.ambient) * np.maximum(lamp @ normals, 0) / (
        lamp @ up
    )
    shine = np.exp((mirror @ normals - 1) * (15 + 60 * style.recess)) * style.gloss * (110 - 60 * on_ball)
    if light.halo:
        bent = normals + (points - normals * (points * normals).sum(0)) * (style.dish * (1 - ink))
        bent /= _length(bent)
        slope = np.sqrt(np.maximum(1 - (mirror @ bent) ** 2, 0))
        lamps = np.clip(0.6 + np.sin(bent.T @ (9 * cube.rotation[0].astype(np.float32)) + 40 * light.halo), 0, 1)
        shine += (
            np.exp(-(((slope - light.halo - 0.1) / (0.09 - 0.05 * min(2 * style.dish, 1))) ** 2))
            * lamps
            * (style.gloss**0.5 * 230)
        )
    if light.veil:
        sweep = np.clip(0.7 + 0.6 * (points.T @ cube.rotation[1].astype(np.float32)), 0, 1)
        shine += np.clip((up @ normals - 0.97) * 40, 0, 1) * sweep * (light.veil * style.gloss**0.5 * 300)
    if style.glint:
        ink = ink * (values != style.logo)
        spot = np.maximum(
            1 - _length(offsets + 0.6 * (lamp - up * (lamp @ up))[:, None]) * (3.2 - 1.2 * style.recess), 0
        )
        shine += np.minimum(spot * 2, 1) * ink * style.glint * 200
    return colours * np.minimum(lit, 1.25) + shine, values


def _pips(points: Image, style: Style, pixel: float) -> tuple[Image, Image, Image, Image]:
    """For each point: its face's value, its ink, and its offset and distance from the nearest pip, in pip radii."""
    count = points.shape[1]
    size = np.abs(points)
    axis = np.where(size[2] >= np.maximum(size[0], size[1]), 2, size[1] > size[0])
    own, first, second = ((axis + step) % 3 * count + np.arange(count) for step in range(3))
    values = _VALUES[2 * axis + (points.take(own) > 0)]
    table = np.array([(face.radius, face.across, face.along) for face in style.faces], np.float32)
    radius, across, along = table.T.take(values - 1, 1)
    grid = np.where(values == 2, 6, values - 1) if style.straight_two else values - 1
    u, v = points.take(first), points.take(second)
    # Pips may be wider than their cell of the grid, so the nearest is chosen by each layout's own rule.
    column, row = np.sign(u), np.sign(v)
    row = np.where(values == 6, np.clip(np.rint(v / along), -1, 1), row)
    diagonal = (grid == 1) | (grid == 2)
    column, row = np.where(diagonal, np.sign(u + v), column), np.where(diagonal, np.sign(u + v), row)
    middle = (values % 2 == 1) & (u * column + v * row < across)
    column, row = column * (~middle & (grid != 6)), row * ~middle
    offsets = np.zeros_like(points)
    offsets.put(first, (u - column * across) / radius)
    offsets.put(second, (v - row * along) / radius)
    reach = _length(offsets)
    ink = np.clip((1 - reach) * radius / pixel + 0.5, 0, 1) * HAS_PIP[grid, (row * 3 + column + 4).astype(int)]
    if style.logo:
        on = values == style.logo
        rows, columns = (np.clip((at[on] + 1) * LOGO_PX / 2, 0, LOGO_PX - 1).astype(int) for at in (v, u))
        ink[on], offsets[:, on], reach[on] = logo(style.logo_seed)[rows, columns], 0, np.inf
    return values, ink, offsets, reach


def _body(points: Image, ray: Image, cube: Cube, pixel: float) -> Image:
    style = cube.style
    body = np.array(style.body, np.float32)[:, None]
    colours = np.repeat(body, points.shape[1], 1)
    if style.marbling or style.translucency:
        origin = 60 + (cube.rotation[0, :2] * 997) % 130
        u = (points[0] + 0.7 * points[2]) * style.vein_scale[0] + origin[0]
        v = (points[1] - 0.6 * points[2]) * style.vein_scale[1] + origin[1]
        veins = _VEINS[v.astype(int) % 256, u.astype(int) % 256]
        pattern = 0.7 - 2 * np.abs(veins) if style.streaky else veins
        share = np.clip(0.4 + style.vein_edge * pattern, 0, 1) * style.marbling
        colours += (np.array(style.vein, np.float32)[:, None] - body) * share
    if style.translucency:
        # The far faces' pips show faintly, displaced by refraction; edges and inner reflections darken the rest.
        bent = 0.6 * ray - 0.4 * cube.rotation[2].astype(np.float32)
        slope = np.where(np.abs(bent) < 1e-4, np.float32(1e-4), bent)[:, None]
        far = points + slope * ((np.sign(slope) - points) / slope).min(0)
        ghost = _pips(far * 1.1, style, 3 * pixel)[1] * (0.28 * style.translucency)
        edge = np.clip((_length(far) - 1.15) * 3, 0, 1)
        colours *= 1 + style.translucency * (0.15 + 0.07 * veins - 0.5 * edge)
        colours += ((np.array(style.faces[1].colour, np.float32)[:, None] * 0.7 + body * 0.3) - colours) * ghost
    return colours
