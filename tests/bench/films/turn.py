"""One player's turn, move by move, and the truth about it."""

import json
from collections import Counter

import numpy as np

from tests.bench.films.camera import Camera
from tests.bench.films.model import NORMALS, PLY, STEP_S, mujoco
from tests.bench.films.scenes import SPEEDS


def scoring(dice):
    points, faces = 0, set()
    for face, count in Counter(dice).items():
        if count >= 3 or face in (1, 5):
            faces.add(face)
            points += (
                (1000 if face == 1 else 100 * face) + 100 * (count - 3)
                if count >= 3
                else count * (100 if face == 1 else 50)
            )
    return points, faces


class Turn(Camera):
    def wait(self, seconds):
        for _ in range(round(seconds * self.s.fps)):
            self._frame()

    def reach(self, goal, curl=0.8):
        start, goal, curled = self.tip, np.array(goal, float), self.curl
        distance = np.linalg.norm(goal - start)
        frames = max(2, round((0.12 + 0.9 * distance) * self.s.pace * self.s.fps))
        for u in np.arange(1, frames + 1) / frames:
            eased = u**3 * (10 - 15 * u + 6 * u * u)
            self.curl = curled + (curl - curled) * eased
            self._frame(start + (goal - start) * eased + (0, 0, min(0.04, distance / 3) * np.sin(np.pi * eased)))

    def withdraw(self):
        self.reach(self.away)

    def pick(self, die, *, palmed):
        self.reach(self.poses[die, :3], 0.9)
        self.carried[die] = None if palmed else np.zeros(3)
        self.last = None
        self.wait(0.07 * self.s.pace)

    def put(self, die, at):
        self.reach((*at, self.s.die / 2), 0.9)
        del self.carried[die]
        self.poses[die, :3], self.last = (*at, self.s.die / 2), None
        self.wait(0.07 * self.s.pace)

    def gather(self, dice):
        dice = [die for die in dice if die not in self.carried]
        while dice:
            die = min(dice, key=lambda d: np.linalg.norm(self.poses[d, :3] - self.tip))
            dice.remove(die)
            if np.abs(self.poses[die, :2]).max() < 0.3:
                self.pick(die, palmed=True)
            self.carried[die] = None

    def face(self, die):
        turned = np.zeros(9)
        mujoco.mju_quat2Mat(turned, self.poses[die, 3:])
        return max((float(turned[6:] @ normal), value) for value, normal in NORMALS.items())

    def is_out(self, die):
        return bool((np.abs(self.poses[die, :2]) > self.half).any())

    def _let_go(self, dice, force):
        side = np.cross((0, 0, 1), self.facing)
        speed = self.rng.uniform(*SPEEDS[force])
        for slot, die in enumerate(dice):
            offset = side * (slot % 3 - 1) * 0.026 - self.facing * (slot // 3) * 0.028
            turn = self.rng.normal(0, 1, 4)
            self.poses[die] = *(self.tip + offset + (0, 0, 0.02 * (force == "hard"))), *(turn / np.linalg.norm(turn))
            self.speeds[die] = (
                *(self.facing * speed + offset * 4 + self.rng.normal(0, 0.08, 3)),
                *(side * 20 + self.rng.normal(0, 14, 3)),
            )
        if force == "spilt":  # one die leaves the hand badly, and comes down just past an end wall, in view
            die, flight_s = dice[0], 0.2
            beyond = (self.half[0] + PLY + 0.015) * np.sign(self.poses[die, 0]), self.poses[die, 1] / 2, self.s.wall
            self.speeds[die, :3] = (beyond - self.poses[die, :3]) / flight_s + (0, 0, 9.81 * flight_s / 2)

    def _lands_well(self, force):
        trial = mujoco.MjData(self.model)
        trial.qpos[:], trial.qvel[:] = self.data.qpos, self.data.qvel
        mujoco.mj_step(self.model, trial, round(1.6 / STEP_S))
        places = trial.qpos.reshape(6, 7)[:, :3]
        past_wall = (np.abs(places[:, :2]) - self.half).max(1)
        in_wall = (past_wall > -0.45 * self.s.die) & (past_wall < PLY + 0.45 * self.s.die)
        rolls_away = force == "spilt" and past_wall.max() > 0.11
        return places[:, 2].max() < 0.52 * self.s.die and not in_wall.any() and not rolls_away

    def throw(self, dice):
        self.cup = self.s.throw == "cup"
        release = -self.facing * np.append(self.half, 0) * self.rng.uniform(0.3, 0.6) + (
            0,
            0,
            self.s.wall + self.rng.uniform(0.015, 0.04),
        )
        self.reach(release, 1.15)
        if self.rng.random() < 0.4:
            self.habits.add("shake")
            for i in range(round(0.5 * self.s.fps)):
                self._frame(release + self.facing * 0.02 * np.sin(i * 35 / self.s.fps))
        force, lying = str(self.rng.choice(list(SPEEDS), p=self.s.forces)), [die for die in range(6) if die not in dice]
        for die in dice:
            del self.carried[die]
        self._let_go(dice, force)
        for _ in range(20):
            if self._lands_well(force):
                break
            self._let_go(dice, force)
        before, thrown_at, rest_at = [(self.face(die)[1], self.poses[die, :2].copy()) for die in lying], self.t, self.t
        self.shaken_s = self.t + 0.1 if self.rng.random() < 0.3 else -1.0
        linger = self.rng.random() < 0.3
        goal, start = (self.away + 0.45 * (release - self.away) if linger else self.away), self.tip
        frames = round(self.rng.uniform(*self.s.hand_leaves_s) * self.s.fps)
        for i in range(1, 4 * self.s.fps):
            u = min(1, i / frames)
            self.curl = max(0.25, self.curl - 0.3)
            self._frame(start + (goal - start) * u * u * (3 - 2 * u))
            if np.abs(self.speeds[:, :3]).max() > 0.004 or np.abs(self.speeds[:, 3:]).max() > 0.5:
                rest_at = self.t
            elif u == 1 and self.t - rest_at > 0.15:
                break
        self.speeds[:] = 0
        self.habits |= {"linger"} if linger else set()
        out = [die for die in dice if self.is_out(die)]
        places = self.project(self.poses[:, :3] + (0, 0, self.s.die / 2))
        self.throws.append(
            {
                "force": force,
                "thrown_s": round(thrown_at, 3),
                "rest_s": round(rest_at, 3),
                "dice": sorted(self.face(die)[1] for die in dice if die not in out),
                "out": len(out),
                "out_in_view": any(self._in_view(die, places[die]) for die in out),
                "knocked": sum(
                    bool(np.linalg.norm(self.poses[d, :2] - at) > self.s.die / 2)
                    for d, (_, at) in zip(lying, before, strict=False)
                ),
                "tipped": sum(self.face(d)[1] != face for d, (face, _) in zip(lying, before, strict=False)),
                "flat": bool(self.poses[dice, 2].max() < 0.52 * self.s.die),
                "places": [[*places[die].tolist(), self.face(die)[1]] for die in dice],
            }
        )
        self.wait(max(0, self.rng.uniform(0.6, 1.4) * self.s.pace - (self.t - rest_at)))
        self.cup = False
        return self.throws[-1]

    def _in_view(self, die, place):
        past_wall = (np.abs(self.poses[die, :2]) - self.half - PLY).max() > self.s.die
        return bool(past_wall and (place > 40).all() and (place < np.array(self.s.size) - 40).all())

    def spot(self, number):
        x, y = self.half
        wobble = self.rng.normal(0, 0.0008, 2)
        if self.s.keep == "outside":
            return np.array([x + 0.045, 0.07 - 0.026 * number]) + wobble
        if self.s.keep == "side":
            return np.array([-x + 0.016 + 0.025 * number, y - 0.016]) + wobble
        return np.array([-x + 0.017 + 0.028 * (number % 3), y - 0.015 - 0.028 * (number // 3)]) + wobble

    def _is_free(self, die, at):
        return all(np.linalg.norm(self.poses[other, :2] - at) > 1.42 * self.s.die for other in range(6) if other != die)

    def set_aside(self, kept):
        palmed = self.rng.random() < 0.5
        for die in kept if palmed else ():
            self.pick(die, palmed=True)
        for die in kept:
            if not palmed:
                self.pick(die, palmed=False)
            free = next((at for at in map(self.spot, range(6)) if self._is_free(die, at)), self.poses[die, :2].copy())
            self.put(die, free if np.abs(free).max() < 1 else self.spot(5))

    def turn_to_a_one(self, die):
        """The cheat that the rules allow: a leftover die joins the held ones, showing a 1."""
        self.habits.add("turned")
        self.pick(die, palmed=True)
        self.poses[die, 3:] = 1, 0, 0, 0
        self.put(die, next(at for at in map(self.spot, range(6)) if self._is_free(die, at)))

    def fidget(self, leftover):
        die, habit = self.rng.choice(leftover), self.rng.choice(["point", "slide", "", "", "", ""])
        self.habits.add(str(habit))
        if habit == "point":
            self.reach(self.poses[die, :3] + (0, 0, 0.04), 0.3)
            self.wait(self.rng.uniform(0.4, 1.0))
        elif habit == "slide":
            goal = self.poses[die, :2] * 0.5
            if self._is_free(die, goal) and not (self.s.fence and goal[0] < -0.02 and goal[1] > 0.03):
                self.pick(die, palmed=False)
                self.put(die, goal)
        if habit:
            self.withdraw()
            self.wait(0.5)

    def put_down_for_the_next(self):
        self.habits.add("put down")
        self.reach(
            (self.half[0] * self.rng.uniform(0.2, 0.5), self.half[1] * self.rng.uniform(-0.4, 0), self.s.die), 0.9
        )
        self.carried = {}
        for die in range(6):
            turn = self.rng.normal(0, 1, 4)
            at = self.tip + np.array([die % 3 - 1, die // 3 - 0.5, -0.06]) * 1.6 * self.s.die
            self.poses[die], self.speeds[die] = (*at, *(turn / np.linalg.norm(turn))), (0, 0, -0.01, 0, 0, 0)
        self.wait(0.25)

    def play(self):
        if self.rng.random() < 0.5:
            for die, cell in enumerate(self.rng.permutation(12)[:6]):
                self.poses[die, :3] = (cell % 4 - 1.2) * 0.05, (cell // 4 - 1.4) * 0.045, self.s.die / 2
                turn = self.rng.normal(0, 1, 4)
                self.poses[die, 3:] = turn / np.linalg.norm(turn)
            self.poses[:, 2] += self.s.die / 2
            mujoco.mj_step(self.model, self.data, round(2 / STEP_S))
            self.speeds[:] = 0
        self.wait(0.8)
        in_play, points = list(range(6)), 0
        while True:
            self.gather(in_play)
            if self.rng.random() < 0.6 or self.s.throw == "cup":
                self.withdraw()
                self.wait(self.rng.uniform(0.1, 0.6))
            throw = self.throw(in_play)
            gained, faces = scoring(throw["dice"])
            if throw["out"] or not gained:
                entry = "Z"
                break
            points += gained
            kept = [die for die in in_play if self.face(die)[1] in faces]
            in_play = [die for die in in_play if die not in kept]
            if not in_play:
                in_play = list(range(6))
                continue
            self.fidget(in_play)
            if points >= 600 or len(self.throws) >= 4 or (len(in_play) <= 2 and self.rng.random() < 0.5):
                self.withdraw()
                self.presses.append(f"{self.t:.2f} bank")
                self.wait(0.3)
                entry = points
                break
            if self.s.keep != "lying":
                shown = [self.face(die)[1] for die in kept]
                self.set_aside(kept)
                room = sum(self._is_free(-1, self.spot(number)) for number in range(6))
                if self.s.keep == "corner" and len(in_play) > 1 and room > 1 and self.rng.random() < 0.12:
                    self.turn_to_a_one(in_play.pop())
                    points += scoring([*shown, 1])[0] - gained
                if self.rng.random() < 0.4:
                    self.withdraw()
                    self.wait(self.rng.uniform(0.3, 0.9))
        self.wait(self.rng.uniform(0.2, 1.5))
        self.gather(range(6))
        if self.rng.random() < 0.2:
            self.put_down_for_the_next()
        self.withdraw()
        self.wait(2)
        return entry

    def save(self):
        entry = self.play()
        self.film.stdin.close()
        self.film.wait()
        self.renderer.close()
        (x, y), top = self.half + PLY / 2, self.s.wall
        ends = self.project([(0, 0, self.s.die), (self.s.die, 0, self.s.die)])
        calibration = {
            "image_size": self.s.size,
            "die_px": round(float(np.linalg.norm(ends[1] - ends[0])), 1),
            "tray": self.project([(-x, y, top), (x, y, top), (x, -y, top), (-x, -y, top)]).tolist(),
        }
        if self.s.keep == "corner":
            calibration["hold"] = self.project(
                [(-x, y, top), (-x + 0.109, y, top), (-x + 0.109, y - 0.069, 0.018), (-x, y - 0.069, top)]
            ).tolist()
        self.path.with_suffix(".cal.json").write_text(json.dumps(calibration))
        self.path.with_suffix(".presses").write_text("".join(f"{press}\n" for press in self.presses))
        truth = {"scene": self.s.name, "entry": entry, "habits": sorted(self.habits - {""}), "throws": self.throws}
        self.path.with_suffix(".truth.json").write_text(json.dumps(truth))
