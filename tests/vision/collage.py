"""Footage made another way than the simulator's: dice cut from real photographs, slid about under a flat hand.

It offers the moves of `Scene`, and shares none of its drawing, geometry or physics. Places are in die widths.
"""

import cmath
import math
import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tests.vision.marks import PUBLIC_PHOTOS
from vision.calibration.tray import Calibration
from vision.frame import Frame
from vision.recordings.photos import load_photo
from vision.recordings.recording import Recording

SOURCES = ("seanwieser", "its-dax", "iffakashif")
CUT_PX, CUT_DICE = 96, 2.0
VIEW, TRAY, HOLD = 22 + 16.5j, (3 + 3j, 19 + 13.5j), 8 + 6.6j
APART = 1.55


@cache
def cutouts(source):
    """For each value, dice that lie alone, as ratios to the ground about them; and that ground's colour."""
    found, grounds = defaultdict(list), []
    for photo in Recording(PUBLIC_PHOTOS).photos():
        if photo.path.parent.name == source and photo.tier == "table" and min(len(found[v]) for v in range(1, 7)) < 3:
            picture, side = load_photo(photo.path), round(photo.die_px * CUT_DICE)
            for x, y, value in photo.dice:
                if sum(math.hypot(x - u, y - v) < 2 * photo.die_px for u, v, _ in photo.dice) == 1:
                    cut = cv2.getRectSubPix(picture, (side, side), (x, y))
                    cut = cv2.resize(cut, (CUT_PX, CUT_PX), interpolation=cv2.INTER_AREA).astype(np.float32) + 8
                    grounds.append(np.median(np.vstack([cut[0], cut[-1], cut[:, 0], cut[:, -1]]), axis=0))
                    found[value].append(cut / grounds[-1])
    return found, np.median(grounds, axis=0)


@dataclass(eq=False)
class Die:
    value: int
    at: complex
    look: int = 0
    turn: float = 0
    kept: bool = False
    smear: complex = 0


class Collage:
    tipped = False

    def __init__(self, seed, size=None, *, fps=15, hold=True):
        self.random = chance = random.Random(seed)
        self.size = size or (960, 720)
        self.die_px = self.size[0] / VIEW.real
        self.t = self.rested_at = 0.0
        self.thrown, self.fps, self.dice, self.hand = (), fps, [], None
        self.gain, self.shake, self.shade = 1.0, 0j, None
        self.cutouts, colour = cutouts(SOURCES[seed % len(SOURCES)])
        self.skin = chance.choice([(120, 150, 205), (60, 85, 130), (150, 175, 225), (150, 90, 40)])
        self.palm, self.pace = chance.uniform(1.4, 2.3), chance.uniform(0.25, 0.5)
        self.bare, self.slides = chance.random() < 0.25, chance.random() < 0.5
        noise = np.random.default_rng(seed).normal(0, 2.5, (self.size[1] + 32, self.size[0] + 32, 3))
        self.noise = (noise + 16).clip(0, 32).astype(np.uint8)
        self.ground = np.full((*self.size[::-1], 3), colour, np.uint8)
        cv2.rectangle(
            self.ground, self.pixel(TRAY[0] - 0.2 - 0.2j), self.pixel(TRAY[1] + 0.2 + 0.2j), (40, 70, 110), 14
        )
        self.calibration = Calibration(
            self.size, self.die_px, self.box(*TRAY), self.box(TRAY[0], HOLD) if hold else None
        )

    def wait(self, seconds):
        for _ in range(round(seconds * self.fps)):
            yield self.tick()

    def throw(self, dice, *, out=None, cocked=False, spin_s=0, dribble_s=0, aim=None, linger=None):
        chance = self.random
        values = [chance.randint(1, 6) for _ in range(dice)] if isinstance(dice, int) else dice
        loose = [die for die in self.dice if not die.kept]
        yield from self.take(loose if 6 - len(self.dice) + len(loose) >= len(values) else list(self.dice))
        start = complex(chance.uniform(9, 15), VIEW.imag + 1 if self.bare else 12.5)
        yield from self.leave() if self.bare else self.reach(start + 1j)
        flights = []
        for number, value in enumerate(values):
            near = (TRAY[0] + HOLD) / 2 if aim and not number else complex(chance.uniform(7, 18), chance.uniform(4, 10))
            goal, last = self.free(near, [flight[1] for flight in flights]), number == len(values) - 1
            if out and last:
                goal = complex(chance.choice([1.3, 20.7]), chance.uniform(4, 9)) if out == "table" else 11 - 3j
            began = self.t + number * dribble_s
            flights.append(
                (Die(value, start, chance.randrange(9)), goal, value, began, chance.uniform(0.45, 0.9), spin_s * last)
            )
        self.rested_at = max(began + rolls_s + spins_s for *_, began, rolls_s, spins_s in flights)
        released, hand = self.t + dribble_s * len(values), self.hand
        while self.t < self.rested_at or self.hand:
            now = self.t + 1 / self.fps
            for die, goal, value, began, rolls_s, spins_s in flights:
                if now >= began:
                    self.dice += [die] * (die not in self.dice)
                    at = goal + (start - goal) * max(0, 1 - (now - began) / rolls_s) ** 2
                    die.at, die.smear, die.value = at, (at - die.at) / 3, value
                    if now < began + rolls_s + spins_s:
                        die.value, die.turn = chance.randint(1, 6), die.turn + 500 / self.fps
            if hand:
                away = max(0, now - released - (2.3 if linger else 0.1)) * 22
                over = (flights[0][1] - hand) * min(1, max(0, now - released - 0.5) * 4) * (linger == "over")
                self.hand = hand + over + away * 1j if (hand + over).imag + away < VIEW.imag + 4 else None
            yield self.tick()
        for die, *_ in flights:
            die.smear = 0
        self.thrown = tuple(sorted(values[: -1 if out else None]))

    def hold(self, values, *, turn=None, to="corner", sweep=False):
        for value in values:
            die = next(die for die in self.dice if die.value == value and not die.kept)
            die.kept = True
            if to != "stay":
                grip = (self.palm + 0.3) * 1j * self.slides
                yield from self.reach(die.at + grip)
                if turn and turn[0] == value:
                    die.value, turn = turn[1], None
                goal = self.free(TRAY[0] + 1 + 1j) if to == "corner" else self.free(1.3 + 11j, inside=False)
                yield from self.reach(goal + grip, die)
        if not sweep:
            yield from self.leave()

    def gather(self, *, put_down=False):
        yield from self.take(list(self.dice))
        for _ in range(6 * put_down):
            at = self.free(13 + 9j)
            yield from self.reach(at, seconds=0.15 if self.hand else None)
            self.dice.append(Die(self.random.randint(1, 6), at))
        yield from self.leave()

    def nudge(self):
        for die in [die for die in self.dice if not die.kept]:
            yield from self.reach(die.at + (self.palm + 0.5) * 1j)
            goal = self.free(die.at + cmath.rect(self.random.uniform(0.5, 2), self.random.uniform(0, 6)), but=die)
            yield from self.reach(self.hand + goal - die.at, die)
        yield from self.leave()

    def bump(self):
        for self.shake in (0.15 + 0.1j, -0.1, 0.05j, 0j):
            yield self.tick()

    def shadow(self):
        for shade in (*np.linspace(-8, 30, self.fps), None):
            self.shade = shade
            yield self.tick()

    def relight(self):
        self.gain = 0.65 if self.gain == 1 else 1.0
        yield self.tick()

    def hover(self, seconds):
        yield from self.reach(self.dice[-1].at if self.dice else VIEW / 2)
        yield from self.wait(seconds)
        yield from self.leave()

    def take(self, dice):
        for die in dice:
            if die.at.imag > 0:
                yield from self.reach(die.at, seconds=0.2 if self.hand else None)
            self.dice.remove(die)

    def reach(self, goal, carried=None, seconds=None):
        start = self.hand or complex(goal.real, VIEW.imag + 4)
        steps = max(2, round((seconds or self.pace) * self.fps))
        for step in range(1, steps + 1):
            self.hand = start + (goal - start) * step / steps
            if carried:
                carried.at += (goal - start) / steps
            yield self.tick()

    def leave(self):
        if self.hand:
            yield from self.reach(complex(self.hand.real, VIEW.imag + 4))
        self.hand = None

    def free(self, near, others=(), *, inside=True, but=None):
        taken = [*others, *(die.at for die in self.dice if die is not but)]
        for step in range(3000):
            at = near + cmath.rect(0.2 * math.sqrt(step), 2.4 * step)
            low, high = at - TRAY[0], TRAY[1] - at
            fits = min(low.real, low.imag, high.real, high.imag) > 0.9 if inside else 0.9 < at.real < 1.7
            if fits and all(abs(at - other) > APART for other in taken):
                return at
        raise AssertionError("the tray is full")

    def pixel(self, at):
        return round(at.real * self.die_px), round(at.imag * self.die_px)

    def box(self, low, high):
        return tuple(map(self.pixel, (low, complex(high.real, low.imag), high, complex(low.real, high.imag))))

    def tick(self):
        self.t += 1 / self.fps
        picture = self.ground.copy()
        for die in self.dice:
            self.paste(picture, die)
        if self.shade is not None:
            light = cv2.circle(np.full((33, 44, 3), 255, np.uint8), (round(2 * self.shade), 16), 12, (165,) * 3, -1)
            picture = cv2.multiply(picture, cv2.resize(cv2.blur(light, (5, 5)), self.size), scale=1 / 255)
        if self.hand:
            palm = round(self.palm * self.die_px)
            cv2.line(picture, self.pixel(self.hand + 1j), self.pixel(self.hand + 4 + 25j), self.skin, round(1.4 * palm))
            cv2.circle(picture, self.pixel(self.hand), palm, self.skin, -1, cv2.LINE_AA)
        if self.shake:
            picture = np.roll(picture, self.pixel(self.shake), (1, 0))
        noise = self.noise[self.random.randrange(32) :, self.random.randrange(32) :][: self.size[1], : self.size[0]]
        return Frame.of(self.t, cv2.addWeighted(picture, self.gain, noise, 1, -16))

    def paste(self, picture, die):
        side = round(CUT_DICE * self.die_px)
        left, top = self.pixel(die.at - CUT_DICE / 2 * (1 + 1j))
        if min(left, top) < 0 or (patch := picture[top : top + side, left : left + side]).shape[:2] != (side, side):
            return
        cuts = self.cutouts[die.value]
        matrix = cv2.getRotationMatrix2D((CUT_PX / 2, CUT_PX / 2), die.turn, side / CUT_PX)
        matrix[:, 2] += (side - CUT_PX) / 2
        cut = cv2.warpAffine(cuts[die.look % len(cuts)], matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
        cut = cv2.blur(cut, [1 + abs(length) for length in self.pixel(die.smear)]) * self.ground[0, 0]
        share = np.clip((0.9 - np.hypot(*np.mgrid[:side, :side] - side / 2) / self.die_px) * 6, 0, 1)[..., None]
        patch[:] = np.clip(patch + (cut - patch) * share, 0, 255)
