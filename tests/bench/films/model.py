"""A scene as a MuJoCo model: the tray, the dice, the lamps and the camera."""

import os

import cv2
import numpy as np

from tests.bench.films.scenes import Scene

# MuJoCo chooses its renderer when it is imported.
os.environ.setdefault("MUJOCO_GL", "osmesa")
os.environ.setdefault("LP_NUM_THREADS", "0")
import mujoco

STEP_S, PLY = 0.0005, 0.009
NORMALS = {1: (0, 0, 1), 6: (0, 0, -1), 2: (1, 0, 0), 5: (-1, 0, 0), 3: (0, 1, 0), 4: (0, -1, 0)}
PIPS = {1: [4], 2: [0, 8], 3: [0, 4, 8], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8]}


def _png(rgb):
    return cv2.imencode(".png", np.clip(rgb, 0, 255).astype("u1")[..., ::-1])[1].tobytes()


def _grain(rng, colour, stretch, depth):
    coarse = cv2.resize(rng.normal(0, 1, (48, 48 // stretch)), (512, 512), interpolation=cv2.INTER_CUBIC)
    return _png(np.array(colour) * (1 + depth * coarse + 0.03 * rng.normal(0, 1, (512, 512)))[..., None])


def _die_texture(body, pip, radius):
    atlas = np.full((128, 768, 3), body, "u1")
    for value, spots in PIPS.items():
        for spot in spots:
            centre = (128 * (value - 1) + 64 + 33 * (spot % 3 - 1), 64 + 33 * (spot // 3 - 1))
            cv2.circle(atlas, centre, radius, pip, -1, cv2.LINE_AA)
    return _png(atlas)


def _die_mesh(edge, rounding):
    ticks, core = [-1, -1 + rounding / 2, -1 + rounding, 1 - rounding, 1 - rounding / 2, 1], 1 - rounding
    points, normals, uv, faces = [], [], [], []
    for value, normal in NORMALS.items():
        n = np.array(normal, float)
        a = np.roll(np.abs(n), 1)
        first = len(points)
        for v in ticks:
            for u in ticks:
                flat = n + u * a + v * np.cross(n, a)
                out = flat - flat.clip(-core, core)
                out /= np.linalg.norm(out)
                points.append((flat.clip(-core, core) + rounding * out) * edge / 2)
                normals.append(out)
                uv.append(((value - 0.5 + u * 0.49) / 6, 0.5 + v * 0.49))
        for i in (first + 6 * row + column for row in range(5) for column in range(5)):
            faces += [i, i + 1, i + 7, i, i + 7, i + 6]
    return (
        f'<mesh name="die" vertex="{_text(points)}" normal="{_text(normals)}" texcoord="{_text(uv)}" '
        f'face="{_text(faces)}"/>'
    )


def _text(numbers):
    return " ".join(f"{number:.6g}" for number in np.ravel(numbers))


def build_model(s: Scene, rng, count=6):
    (x, y), h, p = np.array(s.tray) / 2, s.wall / 2, PLY / 2
    boards = [((0, k * (y + p), h), (x + PLY, p, h)) for k in (1, -1)] + [
        ((k * (x + p), 0, h), (p, y, h)) for k in (1, -1)
    ]
    if s.fence:
        boards += [
            ((-x + 0.0545, y - 0.06 - p, 0.009), (0.0545, p, 0.009)),
            ((-x + 0.1 + p, y - 0.03, 0.009), (p, 0.03, 0.009)),
        ]
    pip, tilt = int(rng.integers(10, 15)), np.radians(s.tilt_deg)
    assets = {f"die{i}.png": _die_texture(*s.dice[i % len(s.dice)], pip) for i in range(count)}
    assets |= {
        "floor.png": _grain(rng, s.floor, 1, 0.02),
        "table.png": _grain(rng, s.table, 12, 0.07),
        "wall.png": _grain(rng, (200, 170, 120) if s.fence else np.array(s.floor) * 0.6 + 70, 12, 0.04),
    }
    materials = "".join(
        f'<texture name="{n[:-4]}" type="2d" file="{n}"/><material name="{n[:-4]}" texture="{n[:-4]}" '
        f'specular="{0.4 * n.startswith("die")}" shininess="0.8"/>'
        for n in assets
    )
    lamps = "".join(
        f'<light pos="{_text(at)}" dir="{_text(-np.array(at))}" directional="true" specular=".3 .3 .3" '
        f'castshadow="{str(not i).lower()}" '
        f'diffuse="{_text([s.shade * 1.5 / len(s.lamps) ** 0.5] * 3)}"/>'
        for i, at in enumerate(s.lamps)
    )
    dice = "".join(
        f'<body pos="{2 + i} 0 0.02"><freejoint/><geom type="box" size="{_text([s.die / 2] * 3)}" mass="0.005" '
        f'group="3"/>'
        f'<geom type="mesh" mesh="die" material="die{i}" contype="0" conaffinity="0" mass="0"/></body>'
        for i in range(count)
    )
    walls = "".join(
        f'<geom type="box" pos="{_text(at)}" size="{_text(size)}" material="wall" solref="0.005 0.2"/>'
        for at, size in boards
    )
    if rng.random() < 0.3:  # a spare die and a glass beside the tray
        walls += (
            f'<geom type="mesh" mesh="die" material="die0" pos="{-x - 0.06} -0.05 {s.die / 2}" euler="0 0 25" '
            f'contype="0" conaffinity="0"/>'
            f'<geom type="cylinder" size=".03 .04" pos="{-x - 0.11} 0.09 0.04" rgba=".8 .6 .2 1"/>'
        )
    xml = f"""<mujoco><option timestep="{STEP_S}" integrator="implicitfast"/><statistic extent="0.5" center="0 0 0"/>
      <default><geom friction="0.45" solref="0.005 {rng.uniform(0.14, 0.22)}"/></default>
      <visual><global offwidth="{s.size[0]}" offheight="{s.size[1]}"/><quality shadowsize="1024" offsamples="0"
        numslices="12" numstacks="6" numquads="1"/>
        <headlight ambient="{_text([0.78 - s.shade] * 3)}" diffuse=".12 .12 .12" specular="0 0 0"/>
          <map znear="0.1" shadowclip="0.9"/></visual>
      <asset>{materials}{_die_mesh(s.die, rng.uniform(0.18, 0.42))}</asset>
      <worldbody>{lamps}<camera name="eye" pos="0 {-s.height * np.sin(tilt)} {s.height * np.cos(tilt)}"
        euler="{s.tilt_deg} 0 {rng.uniform(-2, 2)}" fovy="{s.fovy_deg}"/>
        <geom type="plane" size=".6 .6 1" material="table"/>
        <geom type="plane" size="{x} {y} 1" pos="0 0 0.0003" material="floor" contype="0" conaffinity="0"/>{walls}{dice}
      </worldbody></mujoco>"""
    return mujoco.MjModel.from_xml_string(xml, assets)
