"""Small labelled pictures for training: dice in every kind of trouble, rendered by MuJoCo.

Lengths are in die widths. The camera looks straight down, and the picture is the part of its view that has the dice.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Image, Point
from vision.sim import camera, clutter
from vision.sim.backgrounds import random_background
from vision.sim.camera import DIE_PX, SIDE_PX, random_vector
from vision.sim.dice import VALUES, box_around, pose, streak
from vision.sim.physical import SETS, dice_model, mujoco, paint
from vision.sim.style import Style, random_colour

# A top face is clear, or hidden, when this share of it shows. Between the two either answer will do.
CLEAR_SHARE, HIDDEN_SHARE = 0.95, 0.82
POOR_CAMERA_SHARE = 0.72
LEAST_SHOWN = 0.55
"""A die that shows less of its top is neither a die nor no die, and training leaves it out."""
LEAST_SPREAD = 8
"""A face whose grey levels vary less than this is left out too, or the networks would learn to see dice in nothing."""

# A die is flat, or leans, within these angles in radians. Any other is left out.
FLAT, LEANING = 0.06, (0.31, 0.76)
STEEPEST_VIEW_OF_A_LEAN = 0.55
"""From further to the side, nobody could say which face of a leaning die is its top."""

MOST_DICE, SETTLING_STEPS = 18, 160
LARGEST_DIE = 1.3  # the model is built at its largest, and each scene makes dice and walls smaller
HALF_VIEW, HALF_FLOOR = SIDE_PX / DIE_PX / 2, 7
FLOOR_PX = 2 * HALF_FLOOR * DIE_PX
WORLD = f"""<light directional="true"/><light directional="true" castshadow="false"/><camera/>
  <geom type="plane" size="{HALF_FLOOR} {HALF_FLOOR} 1" material="paint{SETS}"/>
  {'<body mocap="true"><geom type="box" size="1 14 2"/></body>' * 2}"""
WALLS = slice(-2, None)  # among the model's shapes
SETTINGS = f"""<statistic extent="12" center="0 0 0"/><option timestep="0.01" gravity="0 0 -40"/>
  <default><geom friction="2"/></default>
  <visual><global offwidth="{SIDE_PX}" offheight="{SIDE_PX}"/><map znear="0.5" zfar="9"/>
  <quality shadowsize="512" offsamples="4" numquads="1"/></visual>"""


class Mix(NamedTuple):
    """How often each thing happens in a kind of scene.

    In a `slanted` one the camera looks from the side, and in a `heaped` one the dice fall on each other. `mixed` scenes
    have dice of several sets, and `messy` ones any background, clutter and mostly a poor camera. `gaming` is the share
    of sets that are gaming dice, and `coarse` that of pictures with few pixels.
    """

    slanted: float
    heaped: float
    mixed: float
    messy: float
    gaming: float
    coarse: float


ANYWHERE = Mix(slanted=0.4, heaped=0.25, mixed=0.5, messy=1, gaming=0.3, coarse=0.14)
GAMING_DICE = Mix(slanted=0.65, heaped=0.05, mixed=0.9, messy=0.15, gaming=0.9, coarse=0.75)
COCKED_IN_A_TRAY = Mix(slanted=0.06, heaped=0.9, mixed=0.2, messy=0.08, gaming=0.1, coarse=0.03)
MIXES = (ANYWHERE,) * 4 + (GAMING_DICE,) * 2 + (COCKED_IN_A_TRAY,) * 3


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


class _Eye(NamedTuple):
    """A camera that stands `aside` along y. Being tipped towards the dice would `squash` the picture that way."""

    aside: float
    height: float
    squash: float

    def pixel(self, point: Sequence[float] | Image) -> Image:
        x, y, z = point
        scale = (self.height - 1) / (self.height - z)
        in_view = np.array([x * scale, (self.aside + (y - self.aside) * scale) * self.squash])
        return np.asarray((in_view + HALF_VIEW) * DIE_PX - 0.5)


def random_scenes(rng: Generator, mixes: Iterable[Mix], backgrounds: Sequence[Image] = ()) -> Iterator[LabelledScene]:
    """One of each mix. `backgrounds` are real pictures without dice, used now and then in place of a made-up floor."""
    model = dice_model(MOST_DICE, LARGEST_DIE, [FLOOR_PX], WORLD, SETTINGS)
    screen = mujoco.GLContext(SIDE_PX, SIDE_PX)
    screen.make_current()
    context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
    for mix in mixes:
        yield _scene(rng, mix, backgrounds, model, context)
    context.free()
    screen.free()


def _scene(rng: Generator, mix: Mix, backgrounds: Sequence[Image], model: Any, context: Any) -> LabelledScene:
    messy, mixed, slanted = rng.random(3) < (mix.messy, mix.mixed, mix.slanted)
    height, slope = rng.uniform(14, 45), rng.uniform(0.15, 1.1) if slanted else rng.uniform(0, 0.42)
    eye = _Eye(slope * height, height, (1 + slope**2) ** (-rng.uniform(0, 0.5) * slanted))
    floor, decoys = _floor(rng, backgrounds, messy=messy)
    styles, sets = [_style(rng, mix) for _ in range(SETS)], rng.integers(SETS if mixed else 1, size=MOST_DICE)
    least, most = (1, 1) if not mixed else (0.82, 1.18) if rng.random() < 0.7 else (0.52, LARGEST_DIE)
    sizes = rng.uniform(least, most, 4 if rng.random() < 0.15 else MOST_DICE)
    logos = [styles[each].logo for each in sets]
    paint(model, styles, sets, [floor[::-1]])
    _light(rng, model)
    data = _drop(rng, model, sizes, logos, heaped=rng.random() < mix.heaped)
    picture, heights = _render(model, data, context, eye, sizes)
    # A finger or a thing may cover part of a die.
    for centre in data.xpos[1:][rng.random(model.nbody - 1) < 0.03]:
        angle, thing = rng.uniform(0, math.tau), (clutter.fingers, clutter.gadget, clutter.cap)[rng.integers(4) % 3]
        at = eye.pixel(centre + np.array([math.cos(angle), math.sin(angle), 1]) * rng.uniform(0.4, 1))
        heights[clutter.lay(rng, picture, thing, at, DIE_PX, angle + rng.normal(0, 0.6))] = math.inf
    dice = [_label(eye, heights, *die) for die in zip(data.xpos[1:], data.xmat[1:], sizes, logos, strict=False)]
    dice = [die for die in dice if min(die.x, die.y) > -DIE_PX and max(die.x, die.y) < SIDE_PX + DIE_PX]
    return _photographed(rng, LabelledScene(picture, dice, [tuple(eye.pixel((*at, 0))) for at in decoys]), mix, messy)


def _photographed(rng: Generator, scene: LabelledScene, mix: Mix, messy: bool) -> LabelledScene:
    """As some camera would give it. Now and then the first die still moves."""
    picture, dice = scene.picture, scene.dice
    if dice and rng.random() < 0.15 and (box := box_around(picture, np.array([(dice[0].x, dice[0].y)]), 0.6 * DIE_PX)):
        picture[box] = cv2.filter2D(picture[box], -1, streak(random_vector(rng, DIE_PX * rng.uniform(0.25, 0.5))))
        dice[0] = replace(dice[0], unclear=1)
    poorly = messy and rng.random() < POOR_CAMERA_SHARE
    picture = (camera.photograph_poorly if poorly else camera.photograph_well)(rng, picture)
    if (coarse := rng.random() < mix.coarse) or rng.random() < 0.3:
        picture = camera.through_jpeg(rng, picture, rng.uniform(0.52, 0.9) if coarse else 1)
    dice = [die if _shows(picture, die) else replace(die, shown=0) for die in dice]
    return LabelledScene(picture, dice, scene.decoys)


def _style(rng: Generator, mix: Mix) -> Style:
    style = Style.gaming(rng) if rng.random() < mix.gaming else Style.random(rng)
    return replace(style, logo=int(rng.choice([1, 6]))) if rng.random() < 0.17 else style


def _floor(rng: Generator, backgrounds: Sequence[Image], *, messy: bool) -> tuple[Image, Image]:
    """Its picture, and the places of the clutter on it."""
    if messy and backgrounds and rng.random() < 0.22:
        floor = cv2.resize(backgrounds[rng.choice(len(backgrounds))], camera.SIZE, interpolation=cv2.INTER_AREA)
    else:
        floor = random_background(rng, camera.SIZE, DIE_PX, plain=not messy)
    floor = floor.astype(np.float32)
    if rng.random() < 0.06:
        # Black cloth under an exposure that suits white dice: only faint blotches and lint show.
        floor *= rng.uniform(0.02, 0.15)
    places = rng.uniform(20, SIDE_PX - 20, (rng.choice([0, 1, 3, 7], p=[0.3, 0.25, 0.3, 0.15]) * messy, 2))
    for at in places:
        thing = clutter.THINGS[rng.integers(len(clutter.THINGS))]
        clutter.lay(rng, floor, thing, at, DIE_PX * rng.uniform(0.8, 1.2), rng.uniform(0, math.tau))
    margin = ((FLOOR_PX - SIDE_PX) // 2,) * 2
    return np.pad(floor, (margin, margin, (0, 0)), "reflect"), places / DIE_PX - HALF_VIEW


def _light(rng: Generator, model: Any) -> None:
    """One lamp casts shadows. A second one and the room's light soften them. Together they light the floor fully."""
    *lamps, room = rng.dirichlet((2, 0.7, 2))
    for lamp, strength in enumerate(lamps):
        towards = np.array([*random_vector(rng, rng.uniform(0, 1.2)), 1])
        model.light_pos[lamp], model.light_dir[lamp] = 25 * towards, -towards / np.linalg.norm(towards)
        model.light_diffuse[lamp], model.light_specular[lamp] = strength * np.linalg.norm(towards), rng.uniform(0, 0.5)
    headlight = model.vis.headlight
    headlight.ambient[:], headlight.diffuse[:], headlight.specular[:] = 0.7 * room, 0.3 * room, 0


def _drop(rng: Generator, model: Any, sizes: Image, logos: list[int], *, heaped: bool) -> Any:
    """Lets dice of these sizes fall and settle, perhaps by a wall or in a corner. The others lie far off."""
    data, facing = mujoco.MjData(model), rng.uniform(0, math.tau)
    data.mocap_pos[:, 2], poses = -9, data.qpos.reshape(MOST_DICE, 7)
    poses[:, :3] = [(20 + 2 * at, 0, 0.7) for at in range(MOST_DICE)]
    walls, reach = rng.choice([0, 0, 1, 2]), rng.uniform(1.5, 3)
    for at in range(walls):
        model.geom_size[WALLS][at] = thickness, _, height = rng.uniform(0.2, 0.5), 2 * HALF_FLOOR, rng.uniform(0.4, 1.3)
        data.mocap_pos[at] = pose(1, facing + at * math.pi / 2) @ (reach + thickness, 0, height)
        mujoco.mju_axisAngle2Quat(data.mocap_quat[at], [0, 0, 1], facing + at * math.pi / 2)
    model.geom_rgba[WALLS, :3] = np.array(random_colour(rng, (0, 0.7))) / 255
    # Some dice start right by a wall, and in a heap one may start above another, or tipped.
    spread, walled = rng.uniform(1.5, 3.2), np.arange(2) < walls
    corner, limits = walled * (reach + 0.5 - spread), np.where(walled, reach - 0.6, np.inf)
    for at, size in enumerate(sizes):
        place = pose(1, facing)[:2, :2] @ np.minimum(rng.uniform(-spread, spread, 2) + corner, limits)
        below = poses[np.linalg.norm(poses[:, :2] - place, axis=1) < 1.05, 2]
        if len(below) <= (1 if heaped else 0):
            value = logos[at] if logos[at] and rng.random() < 0.3 else int(rng.integers(1, 7))
            turn = facing if rng.random() < 0.4 else rng.uniform(0, math.tau)
            lean = rng.uniform(-0.8, 0.8) if heaped and not below.size and rng.random() < 0.5 else 0
            poses[at, :3], model.geom_size[2 + 2 * at] = (*place, 0.7 + 1.2 * len(below)), size / 2
            mujoco.mju_mat2Quat(poses[at, 3:], pose(value, turn, lean, turn).ravel())
    mujoco.mj_step(model, data, SETTLING_STEPS)
    return data


def _render(model: Any, data: Any, context: Any, eye: _Eye, sizes: Image) -> tuple[Image, Image]:
    """The picture, and how high above the floor each of its pixels lies."""
    model.cam_pos[0] = 0, eye.aside, eye.height
    mujoco.mj_forward(model, data)
    for texture in range(model.ntex):
        mujoco.mjr_uploadTexture(model, context, texture)
    world, view = mujoco.MjvScene(model, 2 * MOST_DICE), mujoco.MjvCamera()
    view.type, view.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0
    mujoco.mjv_updateScene(model, data, mujoco.MjvOption(), None, view, mujoco.mjtCatBit.mjCAT_ALL, world)
    for shape, size in zip(world.geoms[1:], sizes, strict=False):  # the floor comes first
        shape.mat *= size / LARGEST_DIE
    for lens in world.camera:
        scale, reach = lens.frustum_near / (eye.height - 1), HALF_VIEW / eye.squash
        lens.frustum_center, lens.frustum_width = 0, HALF_VIEW * scale
        lens.frustum_bottom, lens.frustum_top = (-reach - eye.aside) * scale, (reach - eye.aside) * scale
    picture, depth = np.empty((*camera.SIZE, 3), np.uint8), np.empty(camera.SIZE, np.float32)
    mujoco.mjr_render(area := mujoco.MjrRect(0, 0, SIDE_PX, SIDE_PX), world, context)
    mujoco.mjr_readPixels(picture, depth, area, context)
    near, far = lens.frustum_near, lens.frustum_far
    return picture.astype(np.float32), eye.height - near * far / (far - depth * (far - near))


def _label(eye: _Eye, heights: Image, centre: Image, rotation: Image, size: float, logo: int) -> Label:
    def shows(point: Image) -> bool:
        x, y = eye.pixel(point).round().astype(int)
        return bool(0 <= x < SIDE_PX and 0 <= y < SIDE_PX and heights[y, x] < point[2] + 0.1)

    def tilt(up: Image) -> Point:
        return tuple((eye.pixel(centre + up) - eye.pixel(centre - up)) / die_px)

    axes = rotation.reshape(3, 3).T * size / 2
    order = np.abs(axes[:, 2]).argsort()
    across, along, up = axes[order] * np.copysign(1, axes[order, 2:])
    value, lean = int(VALUES[2 * order[2] + (axes[order[2], 2] < 0)]), math.acos(min(1, 2 * up[2] / size))
    die_px = DIE_PX * size * (eye.height - 1) / (eye.height - centre[2] - size / 2)
    points = [centre + up + u * across + v * along for u, v in product((-0.7, -0.25, 0.25, 0.7), repeat=2)]
    leaning = LEANING[0] < lean < LEANING[1] and eye.aside < STEEPEST_VIEW_OF_A_LEAN * eye.height
    shown = sum(map(shows, points)) / len(points) if leaning or lean < FLAT else 0
    unclear = 1 if shown < HIDDEN_SHARE else 0 if shown > CLEAR_SHARE else math.nan
    x, y = eye.pixel(centre + up)
    label = Label(x, y, die_px, value, unclear, lean >= FLAT, centre[2] > 1.1 * size, value == logo, tilt(up), shown)
    return replace(label, flat_tilt=tilt(np.array([0, 0, size / 2])))


def _shows(picture: Image, die: Label) -> bool:
    side = round(0.7 * die.die_px)
    face = cv2.blur(cv2.getRectSubPix(picture, (side, side), (die.x, die.y)), (3, 3))
    return bool(cv2.meanStdDev(face)[1].max() >= LEAST_SPREAD)
