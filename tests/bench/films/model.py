"""A scene as a MuJoCo model: the dice of `vision.sim.physical`, with a tray, lamps and a camera."""

import cv2
import numpy as np

from tests.bench.films.scenes import Scene
from vision.sim.physical import SETS, dice_model, paint
from vision.sim.style import Pips, Style

STEP_S, PLY = 0.0005, 0.009
SURFACE_PX = 512
FLOOR, TABLE, WALL = (f"paint{SETS + at}" for at in range(3))


def _grain(rng, colour, stretch, depth):
    size = (SURFACE_PX, SURFACE_PX)
    coarse = cv2.resize(rng.normal(0, 1, (48, 48 // stretch)), size, interpolation=cv2.INTER_CUBIC)
    return np.array(colour) * (1 + depth * coarse + 0.03 * rng.normal(0, 1, size))[..., None]


def _text(numbers):
    return " ".join(f"{number:.6g}" for number in np.ravel(numbers))


def _frame(length, width, height):
    """The centres and half sizes of four boards round a floor."""
    x, y, h, p = length / 2, width / 2, height / 2, PLY / 2
    sides = [((0, way * (y + p), h), (x + PLY, p, h)) for way in (1, -1)]
    return sides + [((way * (x + p), 0, h), (p, y, h)) for way in (1, -1)]


def build_model(s: Scene, rng, count=6, *, clutter=True):
    (x, y), p = np.array(s.tray) / 2, PLY / 2
    boards = _frame(*s.tray, s.wall) + (_frame(*s.lip) if s.lip else [])
    if s.fence:
        boards += [
            ((-x + 0.0545, y - 0.06 - p, 0.009), (0.0545, p, 0.009)),
            ((-x + 0.1 + p, y - 0.03, 0.009), (p, 0.03, 0.009)),
        ]
    tilt, clutter = np.radians(s.tilt_deg), clutter and rng.random() < 0.3
    lamps = "".join(
        f'<light pos="{_text(at)}" dir="{_text(-np.array(at))}" directional="true" specular=".3 .3 .3" '
        f'castshadow="{str(not i).lower()}" diffuse="{_text([s.shade * 1.5 / len(s.lamps) ** 0.5] * 3)}"/>'
        for i, at in enumerate(s.lamps)
    )
    walls = "".join(
        f'<geom type="box" pos="{_text(at)}" size="{_text(size)}" material="{WALL}" solref="0.005 0.2"/>'
        for at, size in boards
    )
    spare_die_and_glass = f"""<geom type="mesh" mesh="die0" pos="{-x - 0.06} -0.05 {s.die / 2}" euler="0 0 25"
      contype="0" conaffinity="0"/>
      <geom type="cylinder" size=".03 .04" pos="{-x - 0.11} 0.09 0.04" rgba=".8 .6 .2 1"/>"""
    world = f"""{lamps}{walls}{spare_die_and_glass * clutter}
      <camera name="eye" pos="0 {-s.height * np.sin(tilt)} {s.height * np.cos(tilt)}"
        euler="{s.tilt_deg} 0 {rng.uniform(-2, 2)}" fovy="{s.fovy_deg}"/>
      <geom type="plane" size=".6 .6 1" material="{TABLE}"/>
      <geom type="plane" size="{x} {y} 1" pos="0 0 0.0003" material="{FLOOR}" contype="0" conaffinity="0"/>"""
    settings = f"""<option timestep="{STEP_S}" integrator="implicitfast"/><statistic extent="0.5" center="0 0 0"/>
      <default><geom friction="0.45" solref="0.005 {rng.uniform(0.14, 0.22)}"/></default>
      <visual><global offwidth="{s.size[0]}" offheight="{s.size[1]}"/><map znear="0.1" shadowclip="0.9"/>
        <quality shadowsize="1024" offsamples="0" numslices="12" numstacks="6" numquads="1"/>
        <headlight ambient="{_text([0.78 - s.shade] * 3)}" diffuse=".12 .12 .12" specular="0 0 0"/></visual>"""
    model = dice_model(count, s.die, [SURFACE_PX] * 3, world, settings)
    pip_radius = rng.uniform(0.16, 0.22)
    shape = {"edge_radius": rng.uniform(0.2, 0.4), "ball_radius": 1.8}
    styles = [Style(body, (Pips(pips, pip_radius),) * 6, **shape) for body, pips in (s.dice * SETS)[:SETS]]
    wall = (200, 170, 120) if s.fence else np.array(s.floor) * 0.6 + 70
    surfaces = [_grain(rng, s.floor, 1, 0.02), _grain(rng, s.table, 12, 0.07), _grain(rng, wall, 12, 0.04)]
    paint(model, styles, np.arange(count + clutter) % SETS, surfaces)
    return model
