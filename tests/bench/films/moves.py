"""What a hand does with dice, move by move. It knows no rules."""

import numpy as np

from tests.bench.films import physics
from tests.bench.films.camera import Camera
from tests.bench.films.model import PLY
from tests.bench.films.physics import SAMPLE_S, face_of, past_wall
from tests.bench.films.scenes import SPEEDS

TRIES = 300


class Moves(Camera):
    def __init__(self, scene, rng, path, dice):
        super().__init__(scene, rng, path, dice)
        self.half, self.pace, self.habits = np.array(scene.tray) / 2, scene.pace, set()

    def face(self, die):
        return face_of(self.poses[die])

    def wait(self, seconds):
        for _ in range(round(seconds * self.scene.fps)):
            self.frame()

    def reach(self, goal, curl=0.8):
        start, goal, curled = self.tip, np.array(goal, float), self.curl
        distance = np.linalg.norm(goal - start)
        frames = max(2, round((0.12 + 0.9 * distance) * self.pace * self.scene.fps))
        for u in np.arange(1, frames + 1) / frames:
            eased = u**3 * (10 - 15 * u + 6 * u * u)
            self.curl = curled + (curl - curled) * eased
            self.frame(start + (goal - start) * eased + (0, 0, min(0.04, distance / 3) * np.sin(np.pi * eased)))

    def withdraw(self):
        self.reach(self.away)

    def pick(self, die, *, palmed):
        self.reach(self.poses[die, :3], 0.9)
        self.tracks.pop(die, None)
        self.carried[die] = not palmed
        self.wait(0.07 * self.pace)

    def put(self, die, at, face=None):
        self.reach((*at, self.scene.die / 2), 0.9)
        del self.carried[die]
        self.poses[die, :3] = *at, self.scene.die / 2
        if face:
            physics.show_face(self.poses[die : die + 1], face)
        self.wait(0.07 * self.pace)

    def gather(self, dice):
        """Takes the nearest die each time, with those that lie right beside it."""
        while dice := [die for die in dice if die not in self.carried]:
            die = min(dice, key=lambda die: np.linalg.norm(self.poses[die, :3] - self.tip))
            place = self.poses[die, :2].copy()
            beside = [other for other in dice if np.linalg.norm(self.poses[other, :2] - place) < 0.032]
            if np.abs(place).max() < 0.3:
                self.pick(die, palmed=True)
            self.carried |= dict.fromkeys(beside, False)

    def scatter(self, dice):
        """The dice lie in the tray when the film begins."""
        for die, cell in zip(dice, self.rng.permutation(12), strict=False):
            del self.carried[die]
            angle = self.rng.uniform(0, np.pi)
            place = (cell % 4 - 1.2) * 0.05, (cell // 4 - 1.4) * 0.045, self.scene.die / 2
            self.poses[die] = *place, np.cos(angle), 0, 0, np.sin(angle)
            physics.show_face(self.poses[die : die + 1], self.rng.integers(1, 7))

    def _release(self, dice, start, ends_well, *, faces=(), after_s=0.0):
        """Sets the dice rolling from `start()`, tried until `ends_well(poses)`. Gives their last poses, and when."""
        for die in dice:
            self.carried.pop(die, None)
        poses, speeds = self.poses.copy(), np.zeros((len(self.poses), 6))
        for die in self.tracks:
            poses[die, :3] = physics.parked(die)
        for _ in range(TRIES):
            poses[dice], speeds[dice] = start()
            if (samples := physics.roll(self.model, poses, speeds)) is None:
                continue
            near = np.abs(samples[-1, :, :2]).max(1) < 0.6
            if (not near.any() or physics.lie_flat(self.scene, samples[-1, near])) and ends_well(samples[-1]):
                break
        else:
            raise RuntimeError(f"None of {TRIES} rolls ended as the film needs.")
        for die, face in zip(dice, faces, strict=False):
            physics.show_face(samples[:, die], face)
        knocked = near & (np.abs(samples - poses).max((0, 2)) > 5e-4)
        self.tracks |= {die: (self.t + after_s, samples[:, die]) for die in {*dice, *np.flatnonzero(knocked).tolist()}}
        return samples[-1], self.t + after_s + len(samples) * SAMPLE_S

    def wind_up(self):
        self.cup = self.scene.throw == "cup"
        release = -self.facing * np.append(self.half, 0) * self.rng.uniform(0.3, 0.6)
        release[2] = self.scene.wall + self.rng.uniform(0.015, 0.04)
        self.reach(release, 1.15)
        if self.rng.random() < 0.4:
            self.habits.add("shake")
            for i in range(round(0.5 * self.scene.fps)):
                self.frame(release + self.facing * 0.02 * np.sin(i * 35 / self.scene.fps))

    def throw(self, dice, *, faces=(), force=None):
        """Lets the dice go, and gives the truth about the throw. With `faces`, all stay in the tray unless flung."""
        scene, before = self.scene, self.poses.copy()
        shares = np.array(scene.forces) * [force != "spilt" or not faces for force in SPEEDS]
        force = force or str(self.rng.choice(list(SPEEDS), p=shares / shares.sum()))
        lying = [die for die in range(len(before)) if die not in dice and past_wall(scene, before[die]) < 0]

        def ends_well(poses):
            past = past_wall(scene, poses)
            if (past[lying] > 0).any():
                return False
            if force == "flung":
                return not self._in_picture(poses[dice[0]], -40) and (past[dice[1:]] < 0).all()
            return past[dice].max() < (0 if faces else 0.11 if force == "spilt" else np.inf)

        def start():
            return physics.let_go(scene, self.rng, len(dice), self.tip, self.facing, force)

        after, rest_s = self._release(dice, start, ends_well, faces=faces)
        self.shaken_s = self.t + 0.1 if self.rng.random() < 0.3 else -np.inf
        out = [die for die in dice if past_wall(scene, after[die]) > 0]
        places = self.project(after[:, :3] + (0, 0, scene.die / 2))
        clear_of_wall = past_wall(scene, after) > PLY + scene.die
        return {
            "force": force,
            "thrown_s": round(self.t, 3),
            "rest_s": round(rest_s, 3),
            "dice": sorted(face_of(after[die]) for die in dice if die not in out),
            "out": len(out),
            "out_in_view": any(clear_of_wall[die] and self._in_picture(after[die], 40) for die in out),
            "knocked": sum(bool(np.linalg.norm(after[die, :2] - before[die, :2]) > scene.die / 2) for die in lying),
            "tipped": sum(face_of(after[die]) != face_of(before[die]) for die in lying),
            "flat": True,
            "places": [[*places[die].tolist(), face_of(after[die])] for die in dice],
        }

    def follow_through(self, until_s, *, linger):
        """The hand opens and draws back, wholly or halfway, while the dice roll."""
        goal, start = (self.away + 0.45 * (self.tip - self.away) if linger else self.away), self.tip
        self.habits |= {"linger"} if linger else set()
        began, leaves_s = self.t, self.rng.uniform(*self.scene.hand_leaves_s)
        while self.t < until_s:
            u = min(1, (self.t + 1 / self.scene.fps - began) / leaves_s)
            self.curl = max(0.25, self.curl - 9 / self.scene.fps)
            self.frame(start + (goal - start) * u * u * (3 - 2 * u))
        self.cup = False

    def _in_picture(self, pose, margin_px):
        place = self.project([pose[:3]])[0]
        return bool((place > margin_px).all() and (place < np.array(self.scene.size) - margin_px).all())

    def drop(self, dice, height):
        """Opens the hand at this height above the floor, with no throw."""
        size = self.scene.die

        def start():
            centre = *(self.half * self.rng.uniform((0.1, -0.4), (0.5, 0))), height + 0.9 * size
            places = [centre + np.array([slot % 3 - 1, slot // 3 - 0.5, 0]) * 1.75 * size for slot in range(len(dice))]
            return [(*place, *physics.any_turn(self.rng)) for place in places], [(0, 0, -0.01, 0, 0, 0)] * len(dice)

        self.reach((*(self.half * (0.3, -0.2)), height + size), 0.9)
        _, rest_s = self._release(dice, start, lambda poses: (past_wall(self.scene, poses[dice]) < 0).all())
        self.wait(0.25)
        return rest_s

    def roll_beside(self, dice, after_s):
        """Someone else, whose hand is out of view, rolls these dice along the outside of the tray."""
        end = self.rng.choice([-1, 1])
        self.poses[dice, :3] = [physics.parked(die) for die in dice]

        def start():
            at = np.array([-self.half[0] - 0.05, -end * (self.half[1] + 0.07), 0.04])
            poses, speeds = physics.let_go(self.scene, self.rng, len(dice), at, np.array([0, end, 0]), "usual")
            return poses, speeds + (0, 0.25 * end, 0, 0, 0, 0)  # noqa: RUF005

        def ends_well(poses):
            return all(past_wall(self.scene, pose) > 0 and self._in_picture(pose, 15) for pose in poses[dice])

        self._release(dice, start, ends_well, after_s=after_s)

    def is_free(self, at, but=None):
        others = [die for die in range(len(self.poses)) if die != but]
        return np.linalg.norm(self.poses[others, :2] - at, axis=1).min() > 1.42 * self.scene.die

    def free_spots(self, but=None):
        """The places for held dice that no other die is on."""
        (x, y), step = self.half, self.scene.die / 0.016
        if self.scene.keep == "outside":
            spots = [(x + 0.04, 0.07 - 0.026 * step * n) for n in range(6)]
        elif self.scene.keep == "side":
            spots = [(-x + (0.016 + 0.025 * n) * step, y - 0.016 * step) for n in range(6)]
        else:
            spots = [(-x + 0.017 + 0.028 * (n % 3), y - 0.015 - 0.028 * (n // 3)) for n in range(6)]
        return [spot for spot in spots + self.rng.normal(0, 0.0008, (6, 2)) if self.is_free(spot, but)]

    def set_aside(self, kept, face=None):
        """A die for which there is no room goes back to where it lay."""
        lay, palmed = self.poses[:, :2].copy(), self.rng.random() < 0.5
        for die in kept if palmed else ():
            self.pick(die, palmed=True)
        for die in kept:
            if not palmed:
                self.pick(die, palmed=bool(face))
            spots = [] if self.scene.keep == "lying" else self.free_spots(die)
            self.put(die, spots[0] if spots else lay[die], face)

    def fidget(self, leftover):
        die, habit = self.rng.choice(leftover), self.rng.choice(["point", "slide", "", "", "", ""])
        if not habit:
            return
        self.habits.add(str(habit))
        goal = self.poses[die, :2] * 0.5
        if habit == "point":
            self.reach(self.poses[die, :3] + (0, 0, 0.04), 0.3)
            self.wait(self.rng.uniform(0.4, 1.0))
        elif self.is_free(goal, die) and not (self.scene.fence and goal[0] < -0.02 and goal[1] > 0.03):
            self.pick(die, palmed=False)
            self.put(die, goal)
        self.withdraw()
        self.wait(0.5)

    def calibration(self):
        scene, ((x, y), top) = self.scene, (self.half + PLY / 2, self.scene.wall)
        ends = self.project([(0, 0, scene.die), (scene.die, 0, scene.die)])
        calibration = {
            "image_size": scene.size,
            "die_px": round(float(np.linalg.norm(ends[1] - ends[0])), 1),
            "tray": self.project([(-x, y, top), (x, y, top), (x, -y, top), (-x, -y, top)]).tolist(),
        }
        if scene.keep == "corner":
            corner = [(-x, y, top), (-x + 0.109, y, top), (-x + 0.109, y - 0.069, 0.018), (-x, y - 0.069, top)]
            calibration["hold"] = self.project(corner).tolist()
        return calibration
