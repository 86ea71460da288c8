"""How often the reader doubts a cocked die in a whole tray that MuJoCo has rendered.

python -m tests.bench.films.cocked [--pictures 200] [--seed N]

Each picture has six dice in one of the filmed trays. The first is posed; the physics does not run.
"""

import argparse
import math
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np

from tests.bench.films.model import build_model
from tests.bench.films.scenes import SCENES
from vision import read_dice
from vision.sim.dice import pose
from vision.sim.physical import mujoco

POSES = ("flat, against a wall", "flat, against a die", "leaning on a wall", "leaning on a die", "stacked")
PICTURES_A_MODEL = 5
LEANS_DEG = (20, 42)


def _unit(angle):
    return np.array([math.cos(angle), math.sin(angle)])


def _arrange(rng, how, half_tray):
    """Each die's centre, in die widths, and its rotation."""
    while True:
        places = rng.uniform(-1, 1, (6, 2)) * (half_tray - 2.2)
        if all(math.dist(one, other) > 2.7 for at, one in enumerate(places) for other in places[:at]):
            break
    turns, heights = rng.uniform(0, math.tau, 6), np.full(6, 0.5)
    lean = math.radians(rng.uniform(*LEANS_DEG)) * rng.choice([-1, 1]) * how.startswith("leaning")
    # Rounded edges take a little off a leaning die's reach.
    heights[0] = reach = 0.5 + 0.44 * (math.cos(lean) + abs(math.sin(lean)) - 1)
    if how.endswith("wall"):
        side = rng.integers(4)
        turns[0] = side * math.pi / 2
        places[0, side % 2] = (half_tray[side % 2] - reach) * (1 if side < 2 else -1)
    elif how == "stacked":
        places[0], heights[0] = places[1] + _unit(rng.uniform(0, math.tau)) * rng.uniform(0.05, 0.45), 1.5
    else:
        turns[0] = turns[1]
        aside = _unit(turns[1] + math.pi / 2) * rng.uniform(-0.3, 0.3)
        places[0] = places[1] + _unit(turns[1]) * (0.5 + reach) + aside
    rotations = [pose(rng.integers(1, 7), turn, lean * (not at), turn) for at, turn in enumerate(turns)]
    return np.column_stack([places, heights]), rotations


def pictures(count, seed):
    """For each pose, `count` times: its name, a picture and the dice's size in it."""
    for number in range(math.ceil(count / PICTURES_A_MODEL)):
        rng, scene = np.random.default_rng([seed, number]), replace(SCENES[number % len(SCENES)], fence=False)
        model = build_model(scene, rng)
        data, (width, height) = mujoco.MjData(model), scene.size
        focal_px = height / 2 / math.tan(math.radians(model.cam_fovy[0] / 2))
        with mujoco.Renderer(model, height, width) as renderer:
            for how in POSES * min(PICTURES_A_MODEL, count - number * PICTURES_A_MODEL):
                centres, rotations = _arrange(rng, how, np.array(scene.tray) / 2 / scene.die)
                for joint, centre, rotation in zip(data.qpos.reshape(6, 7), centres, rotations, strict=True):
                    joint[:3] = centre * scene.die
                    mujoco.mju_mat2Quat(joint[3:], rotation.ravel())
                mujoco.mj_forward(model, data)
                renderer.update_scene(data, "eye")
                picture = cv2.GaussianBlur(cv2.cvtColor(renderer.render(), cv2.COLOR_RGB2BGR), (0, 0), 0.8)
                grain = rng.standard_normal((height, width, 1), np.float32) * scene.noise
                die_px = focal_px * scene.die / (scene.height - scene.die)
                yield how, np.clip(picture + grain, 0, 255).astype(np.uint8), die_px


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pictures", type=int, default=200, help="of each pose")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    made = pictures(options.pictures, options.seed)
    unsure = Counter(how for how, picture, die_px in made if not read_dice(picture, die_px).sure)
    for how in POSES:
        print(f"{how:22} {unsure[how]:4} of {options.pictures} pictures unsure")
