"""The MuJoCo model of dice. Training scenes drop its dice, and the benchmarks' films throw them."""

import os
import sys
from itertools import product
from typing import Any

import numpy as np

from vision.frame import Image
from vision.sim.dice import VALUES
from vision.sim.faces import faces
from vision.sim.logos import FACE_PX
from vision.sim.style import Style

# MuJoCo chooses its renderer when it is imported, so others import it from here. OSMesa needs no screen.
if sys.platform == "linux":
    os.environ.setdefault("MUJOCO_GL", "osmesa")
    os.environ.setdefault("LP_NUM_THREADS", "0")

import mujoco as mujoco

SHAPES = np.array(list(product((0.06, 0.15, 0.26, 0.42), (1.36, 1.5, 1.8))))
"""The radii of the edges and of the ball that cuts the corners, as in a Style. A die gets the nearest."""
SETS = 6


def dice_model(count: int, edge: float, surfaces_px: list[int], world: str, settings: str) -> Any:
    """Free dice, and after them the bodies of `world`. A die collides as a box, and is shown as a rounded mesh.

    The materials paint0, paint1 and so on are for the SETS of dice, and then for flat surfaces of these sizes.
    """
    corners = [" ".join(map(str, edge / 2 * _surface(*shape).ravel())) for shape in SHAPES]
    meshes = [f'<mesh name="die{at}" vertex="{each}"/>' for at, each in enumerate(corners)]
    paints = [
        f'<texture name="paint{at}" type="{"cube" if at < SETS else "2d"}" builtin="flat" width="{side}" '
        f'height="{side}"/><material name="paint{at}" texture="paint{at}" specular="0"/>'
        for at, side in enumerate([FACE_PX] * SETS + surfaces_px)
    ]
    die = f"""<body><freejoint/><geom type="mesh" mesh="die0" contype="0" conaffinity="0" mass="0"/>
      <geom type="box" size="{f"{edge / 2} " * 3}" mass="0.005" group="3"/></body>"""
    assets = "".join(meshes + paints)
    return mujoco.MjModel.from_xml_string(
        f"<mujoco>{settings}<asset>{assets}</asset><worldbody>{die * count}{world}</worldbody></mujoco>"
    )


def paint(model: Any, styles: list[Style], sets: Image, surfaces: list[Image]) -> None:
    """There is a style for each of the SETS, and a set for each die. A renderer must then upload the textures."""
    for at, picture in enumerate([*(faces(style)[VALUES - 1] for style in styles), *surfaces]):
        model.tex_data[model.tex_adr[at] :][: picture.size] = np.clip(picture, 0, 255).ravel()
    shapes = np.array([np.abs(SHAPES - (style.edge_radius, style.ball_radius)).sum(1).argmin() for style in styles])
    shown = model.geom_type == mujoco.mjtGeom.mjGEOM_MESH
    model.geom_dataid[shown], model.geom_matid[shown] = shapes[sets], sets
    model.mat_specular[:SETS], model.mat_shininess[:SETS] = [style.gloss for style in styles], 0.8


def _surface(edge_radius: float, ball_radius: float) -> Image:
    """Points all over a die that is two units wide."""
    flat = 1 - edge_radius
    steps = [way * at for way in (-1, 1) for at in (0.4 * flat, flat, 1 - edge_radius / 2, 1)]
    on_cube = np.array([point for point in product(steps, repeat=3) if 1 in map(abs, point)])
    outward = on_cube - (inner := on_cube.clip(-flat, flat))
    points = inner + edge_radius * outward / np.linalg.norm(outward, axis=1, keepdims=True)
    return np.asarray(points * np.minimum(1, ball_radius / np.linalg.norm(points, axis=1, keepdims=True)))
