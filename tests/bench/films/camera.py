"""Draws the hand, steps the physics and writes each frame to a video, with blur, noise and wobble."""

import subprocess
from pathlib import Path

import cv2
import numpy as np

from tests.bench.films.model import STEP_S, build_model, mujoco
from tests.bench.films.scenes import Scene


class Camera:
    """The hand is drawn, and moves dice only by carrying them; all else is simulated."""

    def __init__(self, scene: Scene, seed: int, path: Path):
        self.s, self.path, self.rng = scene, path, (rng := np.random.default_rng(seed))
        self.model = build_model(scene, rng)
        self.data = mujoco.MjData(self.model)
        self.poses, self.speeds = self.data.qpos.reshape(6, 7), self.data.qvel.reshape(6, 6)
        self.half = np.array(scene.tray) / 2
        self.renderer = mujoco.Renderer(self.model, scene.size[1], scene.size[0])
        seat = rng.choice([0, 90, 180, 270]) + rng.uniform(-30, 30)
        self.facing = np.array([np.cos(np.radians(seat)), np.sin(np.radians(seat)), 0])
        self.away = -self.facing * (0.31 + 0.17 * abs(self.facing[0])) + (0, 0, 0.07)
        self.tip, self.curl, self.carried, self.cup = self.away.copy(), 0.8, {}, False
        self.skin = np.array(
            [(0.93, 0.72, 0.6), (0.8, 0.58, 0.44), (0.55, 0.36, 0.25), (0.33, 0.21, 0.15)][rng.integers(4)]
        )
        self.sleeve = rng.uniform(0.05, 0.8, 3)
        self.frames, self.presses, self.throws, self.habits, self.last = 0, [], [], set(), None
        self.level, self.gain, self.shaken_s = 0.0, 1.0, -1.0
        self.canvas, self.drawn_poses, self.drawn_limbs = np.zeros((*scene.size[::-1], 3), "u1"), self.poses.copy(), []
        self.grain = [rng.normal(128, scene.noise, (*scene.size[::-1], 3)).astype("u1") for _ in range(4)]
        self.film = subprocess.Popen(
            [
                "ffmpeg",
                "-v",
                "error",
                "-y",
                "-f",
                "rawvideo",
                "-pix_fmt",
                "rgb24",
                "-s",
                "{}x{}".format(*scene.size),
                "-r",
                str(scene.fps),
                "-i",
                "-",
                "-threads",
                "1",
                "-preset",
                "ultrafast",
                "-crf",
                "21",
                "-pix_fmt",
                "yuv420p",
                str(path),
            ],
            stdin=subprocess.PIPE,
        )

    def _limb(self, start, end, radius, colour, kind=mujoco.mjtGeom.mjGEOM_CAPSULE):
        scene = self.renderer.scene
        geom = scene.geoms[scene.ngeom]
        mujoco.mjv_initGeom(geom, kind, np.zeros(3), np.zeros(3), np.eye(3).ravel(), np.float32([*colour, 1]))
        mujoco.mjv_connector(geom, kind, radius, start, end)
        geom.category, geom.specular = mujoco.mjtCatBit.mjCAT_DYNAMIC, 0.05
        scene.ngeom += 1
        self.limbs += [(*at, radius) for at in np.linspace(start, end, 12 if radius > 0.03 else 3)]

    def _draw_hand(self):
        ahead, up = self.facing, np.array([0, 0, 1.0])
        side = np.cross(up, ahead)
        knuckles = self.tip - 0.04 * ahead + 0.052 * up
        wrist = knuckles - 0.08 * ahead + 0.012 * up
        for finger, length in enumerate((0.95, 1.0, 0.95, 0.78)):
            joint = knuckles + side * (0.008 - 0.02 * finger)
            self._limb(wrist - side * 0.01 * finger, joint, 0.014, self.skin)
            for part, bone in enumerate((0.04, 0.025, 0.02)):
                bend = (self.curl + 0.1 * finger * self.curl) * (0.55 + 0.6 * part)
                following = joint + length * bone * (np.cos(bend) * ahead - np.sin(bend) * up)
                self._limb(joint, following, 0.009 - 0.0006 * part, self.skin)
                joint = following
        thumb = wrist + 0.045 * ahead + 0.038 * side - 0.025 * up
        self._limb(wrist, thumb, 0.015, self.skin)
        self._limb(thumb, self.tip - 0.014 * ahead + side * (0.045 - 0.035 * self.curl) + 0.004 * up, 0.0095, self.skin)
        wrist = wrist - 0.015 * side
        cuff = wrist - 0.09 * ahead + 0.02 * up - 0.02 * side
        self._limb(wrist, cuff, 0.026, self.skin)
        self._limb(
            cuff, cuff - 0.3 * ahead + 0.05 * up - 0.08 * side, 0.038, self.sleeve, mujoco.mjtGeom.mjGEOM_CYLINDER
        )
        if self.cup:
            self._limb(
                self.tip + 0.02 * ahead + 0.012 * up,
                self.tip - 0.06 * ahead + 0.04 * up,
                0.034,
                (0.25, 0.14, 0.08),
                mujoco.mjtGeom.mjGEOM_CYLINDER,
            )

    def _render(self):
        """Software rendering costs by the pixel, so only the part that can have changed is drawn again."""
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_camlight(self.model, self.data)
        self.renderer.update_scene(self.data, "eye")
        self.limbs, (width, height) = [], self.s.size
        if not np.allclose(self.tip, self.away):
            self._draw_hand()
        moved = np.abs(self.poses - self.drawn_poses).max(1) > 1e-6
        balls = (
            [(*at[:3], self.s.die) for at in (*self.poses[moved], *self.drawn_poses[moved])]
            + self.limbs
            + self.drawn_limbs
        )
        self.drawn_poses, self.drawn_limbs = self.poses.copy(), self.limbs
        x0, y0, x1, y1 = self._bounds(np.array(balls).reshape(-1, 4)) if self.frames else (0, 0, width, height)
        if x1 > x0 and y1 > y0:
            for eye in self.renderer.scene.camera:
                pixel = 2 * eye.frustum_top / height
                eye.frustum_center, eye.frustum_width = (x0 + x1 - width) / 2 * pixel, (x1 - x0) / 2 * pixel
                eye.frustum_top, eye.frustum_bottom = (height / 2 - y0) * pixel, (height / 2 - y1) * pixel
            area, part = mujoco.MjrRect(0, 0, x1 - x0, y1 - y0), np.empty((y1 - y0, x1 - x0, 3), "u1")
            mujoco.mjr_render(area, self.renderer.scene, self.renderer._mjr_context)
            mujoco.mjr_readPixels(part, None, area, self.renderer._mjr_context)
            self.canvas[y0:y1, x0:x1] = part[::-1]
        return self.canvas.copy()

    def _bounds(self, balls):
        lamp = np.array(self.s.lamps[0])
        shadows = np.column_stack([balls[:, :3] - lamp * balls[:, 2:3] / lamp[2], balls[:, 3]])
        balls = np.vstack([balls, shadows])
        centres = self.project(balls[:, :3])
        radii = (balls[:, 3] * 1.7 * self.s.size[1] / (self.s.height - balls[:, 2]) + 8)[:, None]
        seen = ((centres + radii > 0) & (centres - radii < self.s.size)).all(1)
        if not seen.any():
            return 0, 0, 0, 0
        return (
            np.clip([(centres - radii)[seen].min(0), (centres + radii)[seen].max(0)], 0, self.s.size)
            .astype(int)
            .ravel()
            .tolist()
        )

    def _advance(self, seconds):
        for die, offset in self.carried.items():
            self.poses[die, :3] = (2 + die, 0, 0.02) if offset is None else self.tip + offset
            self.speeds[die] = 0
        if np.abs(self.speeds).max() > 1e-3:
            mujoco.mj_step(self.model, self.data, max(1, round(seconds / STEP_S)))

    def _frame(self, tip=None):
        """One frame, in which the hand goes on to `tip`. Fast dice are blurred over the exposure."""
        start, period = self.tip, 1 / self.s.fps
        tip = start if tip is None else tip
        seen = np.abs(self.poses[:, :2]).max(1) < 0.4
        blur = np.linalg.norm(self.speeds[seen, :3], axis=1).max(initial=0) * self.s.exposure_s / self.s.die
        looks = int(np.clip(1 + blur * 5, 1, 7 if self.s.exposure_s > 0.04 else 3))
        before, pictures = (self.poses[seen].copy(), self.tip.copy()), []
        for look in range(looks):
            seconds = self.s.exposure_s / looks if look else period - self.s.exposure_s * (looks - 1) / looks
            self.tip = tip + (start - tip) * (looks - 1 - look) * self.s.exposure_s / looks / period
            self._advance(seconds)
            if self.last is None or not (
                np.allclose(before[0], self.poses[seen], atol=2e-5) and np.allclose(before[1], self.tip)
            ):
                pictures.append(self._render())
        if pictures:
            total = pictures[0]
            for count, picture in enumerate(pictures[1:], 2):
                total = cv2.addWeighted(total, 1 - 1 / count, picture, 1 / count, 0)
            self.last = cv2.GaussianBlur(total, (0, 0), 0.8)
        brightness = self.last[::16, ::16].mean()
        self.level = self.level or brightness
        self.gain += (self.level / brightness - self.gain) * period / 0.4 * self.s.auto_exposure
        picture, since_s = self.last, self.t - self.shaken_s
        if 0 < since_s < 0.6:  # the camera's arm rings when the dice land
            shift = 1.5 * np.sin(55 * since_s) * (1 - since_s / 0.6)
            picture = cv2.warpAffine(
                picture, np.float32([[1, 0, shift], [0, 1, shift / 2]]), self.s.size, borderMode=cv2.BORDER_REPLICATE
            )
        flicker = self.gain + self.rng.normal(0, 0.002 * self.s.noise)
        self.film.stdin.write(cv2.addWeighted(picture, flicker, self.grain[self.rng.integers(4)], 1, -127.5).data)
        self.frames += 1

    def project(self, points):
        mujoco.mj_camlight(self.model, self.data)
        local = (np.array(points, float) - self.data.cam_xpos[0]) @ self.data.cam_xmat[0].reshape(3, 3)
        focal = self.s.size[1] / 2 / np.tan(np.radians(20.5))
        return (np.array(self.s.size) / 2 + focal * local[:, :2] / -local[:, 2:] * (1, -1)).round(1)

    @property
    def t(self):
        return self.frames / self.s.fps
