"""Lets dice go, and follows them until they rest. A roll is simulated whole before it is filmed."""

import numpy as np

from tests.bench.films.model import PLY, STEP_S
from tests.bench.films.scenes import SPEEDS, Scene
from vision.sim.dice import pose as upright
from vision.sim.physical import mujoco

NORMALS = {value: upright(value)[2].round() for value in range(1, 7)}
SAMPLE_S = 0.004
LONGEST_ROLL_S = 1.6


def parked(die):
    """Where a die that is hidden in a hand is kept, far out of view."""
    return 2 + die, 0, 0.02


def any_turn(rng):
    turn = rng.normal(0, 1, 4)
    return turn / np.linalg.norm(turn)


def face_of(pose):
    turned = np.zeros(9)
    mujoco.mju_quat2Mat(turned, pose[3:])
    return max(NORMALS, key=lambda face: turned[6:] @ NORMALS[face])


def show_face(track, face):
    """Turns the die inside its own cube, all along its track, so that the same roll ends on this face."""
    wanted, top = np.array(NORMALS[face], float), np.array(NORMALS[face_of(track[-1])], float)
    axis = np.cross(wanted, top) if wanted @ top == 0 else np.roll(top, 1)
    turn = np.zeros(4)
    mujoco.mju_axisAngle2Quat(turn, axis, np.arccos(wanted @ top))
    for pose in track:
        mujoco.mju_mulQuat(pose[3:], pose[3:].copy(), turn)


def past_wall(scene: Scene, places):
    """How far outside the tray's floor each place is. It is negative inside."""
    return (np.abs(places[..., :2]) - np.array(scene.tray) / 2).max(-1)


def lie_flat(scene: Scene, places):
    past = past_wall(scene, places)
    in_wall = (past > -0.45 * scene.die) & (past < PLY + 0.45 * scene.die)
    return places[:, 2].max() < 0.52 * scene.die and not in_wall.any()


def let_go(scene: Scene, rng, count, at, facing, force):
    """The poses and speeds of dice that leave a hand. If they are "spilt" or "flung", the first one misses the tray."""
    side, speed = np.cross((0, 0, 1), facing), rng.uniform(*SPEEDS.get(force, SPEEDS["usual"]))
    poses, speeds = np.zeros((count, 7)), np.zeros((count, 6))
    for slot in range(count):
        offset = (side * (slot % 3 - 1) * 1.63 - facing * (slot // 3) * 1.75) * scene.die
        poses[slot] = *(at + offset + (0, 0, 0.02 * (force == "hard"))), *any_turn(rng)
        speeds[slot] = *(facing * speed + offset * 4 + rng.normal(0, 0.08, 3)), *(side * 20 + rng.normal(0, 14, 3))
    if force == "spilt":  # It comes down just past an end wall.
        flight_s = 0.2
        beyond = (scene.tray[0] / 2 + PLY + 0.015) * np.sign(poses[0, 0]), poses[0, 1] / 2, scene.wall
        speeds[0, :3] = (beyond - poses[0, :3]) / flight_s + (0, 0, 9.81 * flight_s / 2)
    elif force == "flung":
        speeds[0, :3] = facing * rng.uniform(1.1, 1.6) + side * rng.normal(0, 0.4) + (0, 0, rng.uniform(0.6, 1.0))
    return poses, speeds


def roll(model, poses, speeds):
    """Every die's pose at each SAMPLE_S, until those that are near the tray rest.

    Now and then a simulated die rocks on for ever, as no real one does. That gives None.
    """
    data = mujoco.MjData(model)
    data.qpos[:], data.qvel[:] = poses.ravel(), speeds.ravel()
    poses, speeds = data.qpos.reshape(-1, 7), data.qvel.reshape(-1, 6)
    samples, moving_until = [poses.copy()], 1
    while len(samples) < moving_until + 0.08 / SAMPLE_S:
        mujoco.mj_step(model, data, round(SAMPLE_S / STEP_S))
        samples.append(poses.copy())
        near = np.abs(speeds[np.abs(poses[:, :2]).max(1) < 0.6])
        if near[:, :3].max(initial=0) > 0.004 or near[:, 3:].max(initial=0) > 0.5:
            moving_until = len(samples)
        if len(samples) * SAMPLE_S > LONGEST_ROLL_S:
            return None
    return np.array(samples[: moving_until + 1])
