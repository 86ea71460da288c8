"""Training scenes from a second renderer, so that the networks do not lean on the habits of the first.

MuJoCo draws true perspective, and the shadows that dice and walls cast on each other. Lengths are in die widths.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from vision.frame import Image
from vision.sim.backgrounds import random_background
from vision.sim.dice import pose
from vision.sim.layouts import COCKED_IN_A_TRAY, DIE_PX, SIDE_PX, Spot, Wall, random_spots, random_vector, random_walls
from vision.sim.physical import ROUNDINGS, SETS, dice_model, dress, mujoco, paint
from vision.sim.scenes import Label, LabelledScene, photographed, unclear_at
from vision.sim.style import Style, random_colour

MOST_DICE, FLOOR_PX = 30, 256
MIDDLE = SIDE_PX / DIE_PX / 2
OUT_OF_SIGHT = (0, 0, -9)
WORLD = f"""<light directional="true"/><light directional="true" castshadow="false"/><camera/>
  <geom type="plane" size="{MIDDLE + 1} {MIDDLE + 1} 1" material="paint{SETS}"/>
  {'<body mocap="true"><geom type="box" size="1 1 1"/></body>' * 2}"""
WALLS = slice(-2, None)  # among the model's shapes
SETTINGS = f"""<statistic extent="12" center="0 0 0"/><option><flag contact="disable"/></option>
  <visual><global offwidth="{SIDE_PX}" offheight="{SIDE_PX}"/><map znear="0.5" zfar="9"/>
  <quality shadowsize="512" offsamples="0" numquads="1"/></visual>"""


def mujoco_scenes(rng: Generator, count: int) -> Iterator[LabelledScene]:
    model = dice_model(MOST_DICE, 1, [FLOOR_PX], WORLD, SETTINGS)
    data, world = mujoco.MjData(model), mujoco.MjvScene(model, 2 * MOST_DICE)
    screen = mujoco.GLContext(SIDE_PX, SIDE_PX)
    screen.make_current()
    context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
    for _ in range(count):
        walls = random_walls(rng) if rng.random() < 0.6 else []
        spots = random_spots(rng, walls, COCKED_IN_A_TRAY, mixed=False, may_lean=True)
        values = rng.integers(1, 7, len(spots)).tolist()
        height = rng.uniform(18, 45)
        eye = np.array([*random_vector(rng, height * rng.uniform(0, 0.42)), height])
        _paint(rng, model, context)
        _light(rng, model)
        _place(rng, model, data, walls, spots, values, eye)
        picture = _render(model, data, world, context, eye)
        labels = [_label(model, data, at, spot, values[at], eye) for at, spot in enumerate(spots)]
        yield photographed(rng, LabelledScene(picture, labels), COCKED_IN_A_TRAY, messy=rng.random() < 0.25)
    context.free()
    screen.free()


def _paint(rng: Generator, model: Any, context: Any) -> None:
    styles = [Style.random(rng) for _ in range(SETS)]
    paint(model, styles, [random_background(rng, (FLOOR_PX, FLOOR_PX), DIE_PX, plain=True)])
    for texture in range(model.ntex):
        mujoco.mjr_uploadTexture(model, context, texture)
    dress(model, int(rng.integers(len(ROUNDINGS))), rng.integers(SETS if rng.random() < 0.3 else 1, size=MOST_DICE))
    model.mat_specular[:SETS], model.mat_shininess[:SETS] = rng.uniform(0, 0.7), rng.uniform(0.3, 1)
    model.geom_rgba[WALLS, :3] = np.array(random_colour(rng, (0, 0.7))) / 255


def _light(rng: Generator, model: Any) -> None:
    """One lamp casts shadows. A second one may soften them, and so may the light from the camera."""
    for lamp, strength in enumerate((rng.uniform(0.1, 0.9), rng.uniform(0, 0.4) * rng.integers(2))):
        towards = np.array([*random_vector(rng, rng.uniform(0, 0.9)), 1])
        model.light_pos[lamp], model.light_dir[lamp] = 25 * towards, -towards / np.linalg.norm(towards)
        model.light_diffuse[lamp], model.light_specular[lamp] = strength, rng.uniform(0, 0.4)
    headlight = model.vis.headlight
    headlight.ambient[:], headlight.diffuse[:], headlight.specular[:] = rng.uniform(0.15, 0.6), rng.uniform(0, 0.25), 0


def _place(
    rng: Generator, model: Any, data: Any, walls: list[Wall], spots: list[Spot], values: list[int], eye: Image
) -> None:
    poses = data.qpos.reshape(MOST_DICE, 7)
    poses[:, :3] = data.mocap_pos[:] = OUT_OF_SIGHT
    for at, (spot, value) in enumerate(zip(spots, values, strict=True)):
        rotation = pose(value, spot.turn, spot.lean, spot.towards)
        above_floor = 0.5 + spot.stacked + 0.42 * (np.abs(rotation[2]).sum() - 1)
        poses[at, :3] = *(spot.at / DIE_PX - MIDDLE), above_floor
        mujoco.mju_mat2Quat(poses[at, 3:], rotation.ravel())
    half_thickness, half_height = rng.uniform(0.1, 0.5), rng.uniform(0.4, 1.3)
    for at, (inward, foot) in enumerate(walls):
        model.geom_size[WALLS][at] = half_thickness, 2 * MIDDLE, half_height
        data.mocap_pos[at] = *(inward * (foot / DIE_PX - half_thickness - MIDDLE * inward.sum())), half_height
        mujoco.mju_axisAngle2Quat(data.mocap_quat[at], [0, 0, 1], math.atan2(inward[1], inward[0]))
    model.geom_rbound[WALLS] = 3 * MIDDLE
    model.cam_pos[0] = eye
    mujoco.mj_forward(model, data)


def _render(model: Any, data: Any, world: Any, context: Any, eye: Image) -> Image:
    """The camera looks straight down, and this is the part of its picture that has the dice."""
    camera = mujoco.MjvCamera()
    camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0
    mujoco.mjv_updateScene(model, data, mujoco.MjvOption(), None, camera, mujoco.mjtCatBit.mjCAT_ALL, world)
    for lens in world.camera:
        near = lens.frustum_near / (eye[2] - 1)
        lens.frustum_center, lens.frustum_width = -eye[0] * near, MIDDLE * near
        lens.frustum_bottom, lens.frustum_top = (-MIDDLE - eye[1]) * near, (MIDDLE - eye[1]) * near
    area, picture = mujoco.MjrRect(0, 0, SIDE_PX, SIDE_PX), np.empty((SIDE_PX, SIDE_PX, 3), np.uint8)
    mujoco.mjr_render(area, world, context)
    mujoco.mjr_readPixels(picture, None, area, context)
    return picture.astype(np.float32)


def _label(model: Any, data: Any, at: int, spot: Spot, value: int, eye: Image) -> Label:
    def pixel(point: Image) -> Image:
        on_tops = eye[:2] + (point[:2] - eye[:2]) * (eye[2] - 1) / (eye[2] - point[2])
        return np.asarray((on_tops + MIDDLE) * DIE_PX - 0.5)

    def shows(point: Image) -> bool:
        hit = np.zeros(1, np.int32)
        mujoco.mj_ray(model, data, eye, point - eye, mujoco.MjvOption().geomgroup, 1, -1, hit)
        return bool(model.geom_bodyid[hit[0]] == at + 1 and np.abs(pixel(point) - SIDE_PX / 2).max() < SIDE_PX / 2)

    centre, (across, along, up) = data.xpos[at + 1], pose(1, spot.turn, spot.lean, spot.towards).T / 2
    die_px = DIE_PX * (eye[2] - 1) / (eye[2] - centre[2] - 0.5)
    points = [centre + up + u * across + v * along for u, v in product((-0.7, -0.25, 0.25, 0.7), repeat=2)]
    shown = sum(map(shows, points)) / len(points)
    tilt, flat_tilt = (tuple((pixel(centre + way) - pixel(centre - way)) / die_px) for way in (up, np.eye(3)[2] / 2))
    x, y = pixel(centre + up)
    leaning = bool(spot.lean)
    return Label(x, y, die_px, value, unclear_at(shown), leaning, spot.stacked, 0, tilt, shown, flat_tilt=flat_tilt)
