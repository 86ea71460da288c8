"""Renders the dice, paints the hand over them, and writes each frame to a video with blur, noise and wobble."""

import subprocess
from pathlib import Path

import cv2
import numpy as np

from tests.bench.films import hand
from tests.bench.films.model import build_model
from tests.bench.films.physics import SAMPLE_S, parked
from tests.bench.films.scenes import Scene
from vision.sim.physical import mujoco

ENCODER = "ffmpeg -v error -y -f rawvideo -pix_fmt yuv420p -s {}x{} -r {} -i - -threads 1 -preset ultrafast -crf 22"
SHADOW_S = 1.4
WOBBLE_S = 0.6


class Camera:
    """A die lies still, follows a track that the physics has made, or is carried. The hand pushes nothing."""

    def __init__(self, scene: Scene, rng, path: Path, dice: int):
        self.scene, self.rng = scene, rng
        self.model = build_model(scene, rng, dice)
        self.data = mujoco.MjData(self.model)
        self.poses = self.data.qpos.reshape(dice, 7)
        self.poses[:, :3] = [parked(die) for die in range(dice)]
        mujoco.mj_forward(self.model, self.data)
        self.renderer = mujoco.Renderer(self.model, scene.size[1], scene.size[0])
        self.tracks = {}  # for each rolling die, when it began and its poses
        self.carried = {}  # for each die in the hand, whether it shows between the fingers
        self.curl, self.cup = 0.8, False
        self.frames, self.shaken_s, self.shadow_s, self.light = 0, -np.inf, -np.inf, 1.0
        self._level, self._gain, self._shown, self._last = 0.0, 1.0, None, None
        self._tray, self._drawn = np.zeros((*scene.size[::-1], 3), "u1"), self.poses.copy()
        self._grain = rng.normal(128, 0.7 * scene.noise, 2 * scene.size[0] * scene.size[1]).astype("u1")
        self._film = subprocess.Popen([*ENCODER.format(*scene.size, scene.fps).split(), path], stdin=subprocess.PIPE)

    @property
    def t(self):
        return self.frames / self.scene.fps

    def seat(self, degrees, skin, sleeve):
        """The hand is now that of the player who faces this way."""
        self.facing = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])
        half_view = np.array(self.scene.size) / 2 * self.scene.height / self.scene.focal_px
        self.away = -self.facing * ((half_view / np.abs(self.facing[:2])).min() + 0.11) + (0, 0, 0.07)
        self.tip, self._colours = self.away.copy(), (skin, sleeve)

    def project(self, points):
        local = (np.array(points, float) - self.data.cam_xpos[0]) @ self.data.cam_xmat[0].reshape(3, 3)
        return (np.array(self.scene.size) / 2 + self.scene.focal_px * local[:, :2] / -local[:, 2:] * (1, -1)).round(1)

    def close(self):
        self._film.stdin.close()
        self.renderer.close()
        if self._film.wait():
            raise RuntimeError("ffmpeg could not write the film.")

    def frame(self, tip=None):
        """One frame, in which the hand goes on to `tip`. Whatever is fast is blurred over the exposure."""
        scene, start = self.scene, self.tip
        tip = start if tip is None else tip
        self._move(self.t - scene.exposure_s)
        before = self.poses[list(self.tracks), :3]
        self._move(self.t)
        travel = np.abs(self.poses[list(self.tracks), :3] - before).max(initial=0) / scene.die
        hand_travel = np.abs(tip - start).max() * scene.exposure_s * scene.fps / scene.die
        looks = int(max(min(1 + 5 * travel, 5 if scene.exposure_s > 0.04 else 3), min(1 + 2 * hand_travel, 2)))
        for look in range(looks):
            early_s = scene.exposure_s * (looks - 1 - look) / looks
            self.tip = tip + (start - tip) * early_s * scene.fps
            self._move(self.t - early_s)
            shown = (self.poses.tobytes(), self.tip.tobytes())
            if looks == 1 and shown == self._shown:
                break
            picture = self._look()
            total = cv2.addWeighted(total, look / (look + 1), picture, 1 / (look + 1), 0) if look else picture  # noqa: F821
        else:
            self._last, self._shown = cv2.GaussianBlur(total, (3, 3), 0.8), shown if looks == 1 else None
        self.tracks = {
            die: (began, track) for die, (began, track) in self.tracks.items() if self.t < began + len(track) * SAMPLE_S
        }
        self._record(self._disturbed(self._last))

    def _move(self, t):
        for die, (began, track) in self.tracks.items():
            if t >= began:
                self.poses[die] = track[min(len(track) - 1, int((t - began) / SAMPLE_S))]
        for die, shows in self.carried.items():
            self.poses[die, :3] = self.tip if shows else parked(die)

    def _look(self):
        self._render_dice()
        picture = self._tray.copy()
        if np.abs(self.tip - self.away).max() > 1e-6:
            limbs = hand.limbs_of(self.tip, self.facing, self.curl, *self._colours, cup=self.cup)
            hand.paint(picture, limbs, self.scene, self.project)
        return picture

    def _render_dice(self):
        """Software rendering costs by the pixel, so only the part that can have changed is drawn again."""
        width, height = self.scene.size
        moved = np.abs(self.poses - self._drawn).max(1) > 2e-5
        places = np.vstack([self.poses[moved, :3], self._drawn[moved, :3]])
        x0, y0, x1, y1 = self._bounds(places) if self.frames else (0, 0, width, height)
        self._drawn[moved] = self.poses[moved]
        if x1 <= x0 or y1 <= y0:
            return
        mujoco.mj_kinematics(self.model, self.data)
        self.renderer.update_scene(self.data, "eye")
        for eye in self.renderer.scene.camera:
            pixel = 2 * eye.frustum_top / height
            eye.frustum_center, eye.frustum_width = (x0 + x1 - width) / 2 * pixel, (x1 - x0) / 2 * pixel
            eye.frustum_top, eye.frustum_bottom = (height / 2 - y0) * pixel, (height / 2 - y1) * pixel
        area, part = mujoco.MjrRect(0, 0, x1 - x0, y1 - y0), np.empty((y1 - y0, x1 - x0, 3), "u1")
        mujoco.mjr_render(area, self.renderer.scene, self.renderer._mjr_context)
        mujoco.mjr_readPixels(part, None, area, self.renderer._mjr_context)
        self._tray[y0:y1, x0:x1] = part[::-1]

    def _bounds(self, places):
        """The box in the picture that holds dice at these places, and their shadows."""
        scene, lamp = self.scene, np.array(self.scene.lamps[0])
        places = np.vstack([places, places - lamp * places[:, 2:] / lamp[2]])
        centres, radii = self.project(places), 1.2 * scene.die * scene.focal_px / (scene.height - places[:, 2:]) + 4
        seen = ((centres + radii > 0) & (centres - radii < scene.size)).all(1)
        if not seen.any():
            return 0, 0, 0, 0
        corners = [(centres - radii)[seen].min(0), (centres + radii)[seen].max(0)]
        return np.clip(corners, 0, scene.size).astype(int).ravel().tolist()

    def _disturbed(self, picture):
        width, height = size = self.scene.size
        if 0 < (passed := (self.t - self.shadow_s) / SHADOW_S) < 1:  # Someone walks between the lamp and the tray.
            across = np.add.outer(np.linspace(-0.15, 0.15, height // 8), np.linspace(0, 1, width // 8))
            cover = np.clip(4 - np.abs(across - (2 * passed - 0.5)) * 14, 0, 1)
            light = cv2.resize(np.dstack([255 - 120 * cover] * 3).astype("u1"), size)
            picture = cv2.multiply(picture, light, scale=1 / 255)
        if 0 < (since_s := self.t - self.shaken_s) < WOBBLE_S:  # The camera's arm rings when the dice land.
            shift = 1.5 * np.sin(55 * since_s) * (1 - since_s / WOBBLE_S)
            sideways = np.float32([[1, 0, shift], [0, 1, shift / 2]])
            picture = cv2.warpAffine(picture, sideways, size, borderMode=cv2.BORDER_REPLICATE)
        return picture if self.light == 1 else cv2.convertScaleAbs(picture, alpha=self.light)

    def _record(self, picture):
        """Adds the sensor's automatic gain, flicker and noise."""
        scene, brightness = self.scene, picture[::16, ::16].mean()
        self._level = self._level or brightness
        self._gain += (self._level / brightness - self._gain) / scene.fps / 0.4 * scene.auto_exposure
        gain = self._gain + self.rng.normal(0, 0.002 * scene.noise)
        planes = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)
        luma = planes[: scene.size[1]]
        grain = self._grain[self.rng.integers(luma.size) :][: luma.size].reshape(luma.shape)
        cv2.addWeighted(luma, gain, grain, 1, -127.5 + 16 * (1 - gain), luma)
        self._film.stdin.write(planes.data)
        self.frames += 1
