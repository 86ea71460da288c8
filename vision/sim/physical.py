"""The MuJoCo model of dice. Training scenes pose its dice, and the benchmarks' films let them roll."""

import os
import sys
from itertools import product
from typing import Any

import cv2
import numpy as np

from vision.frame import Image
from vision.sim.dice import HAS_PIP
from vision.sim.style import Style

# MuJoCo chooses its renderer when it is imported, so others import it from here. OSMesa needs no screen.
if sys.platform == "linux":
    os.environ.setdefault("MUJOCO_GL", "osmesa")
    os.environ.setdefault("LP_NUM_THREADS", "0")
import mujoco as mujoco

ROUNDINGS = (0.03, 0.07, 0.11, 0.15, 0.19, 0.23)
SETS, FACE_PX = 3, 64
# In the order of a cube texture's faces.
NORMALS = {3: (1, 0, 0), 4: (-1, 0, 0), 2: (0, 1, 0), 5: (0, -1, 0), 1: (0, 0, 1), 6: (0, 0, -1)}


def dice_model(count: int, edge: float, surfaces_px: list[int], world: str, settings: str) -> Any:
    """Free dice, and after them the bodies of `world`. A die collides as a box, and is shown as a rounded mesh.

    The materials paint0, paint1 and so on are for the SETS of dice, and then for flat surfaces of these sizes.
    """
    ways = np.array([way for way in product((0, 0.45, 1), repeat=3) if max(way) == 1])
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    signs = np.array(list(product((-1, 1), repeat=3)))[:, None]
    corners = [edge * (signs * (0.5 - rounding + rounding * ways)).ravel() for rounding in ROUNDINGS]
    meshes = [f'<mesh name="die{at}" vertex="{" ".join(map(str, each))}"/>' for at, each in enumerate(corners)]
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


def paint(model: Any, styles: list[Style], surfaces: list[Image]) -> None:
    """Fills the textures. A renderer that exists already must upload them again."""
    for at, picture in enumerate([*map(_faces, styles), *surfaces]):
        model.tex_data[model.tex_adr[at] :][: picture.size] = np.clip(picture, 0, 255).ravel()


def dress(model: Any, rounding: int, sets: Image) -> None:
    """Gives all dice one of the ROUNDINGS, and each the paint of its set."""
    shown = model.geom_type == mujoco.mjtGeom.mjGEOM_MESH
    model.geom_dataid[shown], model.geom_matid[shown] = rounding, sets


def _faces(style: Style) -> Image:
    faces = np.full((6, FACE_PX, FACE_PX, 3), style.body, np.uint8)
    for face, value in zip(faces, NORMALS, strict=True):
        pips = style.faces[value - 1]
        for row, column in np.argwhere(HAS_PIP[value - 1].reshape(3, 3)) - 1:
            # In sixteenths of a pixel.
            x, y, radius = np.rint(8 * FACE_PX * np.array([column * pips.across, row * pips.along, pips.radius]))
            middle = 8 * FACE_PX - 8
            cv2.circle(face, (middle + int(x), middle + int(y)), int(radius), pips.colour, -1, cv2.LINE_AA, 4)
    return faces
