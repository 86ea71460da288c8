"""The demo's footage, with the other trays, lights and moves that tests and benchmarks need."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.sim import clutter, footage
from vision.sim.backgrounds import wood
from vision.sim.stage import Shot, Stage
from vision.sim.style import random_colour

# The advised build: a 300 x 220 mm tray, 16 mm dice, and a lens 520 mm above that sees 41 dice across.
HALF_TRAY, ROUND_TRAY, DICE_ACROSS = 9.4 + 6.9j, 7.8, 41.0
SLOW_HAND_SPEED = 10.0
FELTS = [(70, 115, 35), (45, 40, 135), (125, 70, 35), (50, 50, 50), (150, 175, 190)]
DICE = [
    ((235, 238, 240), (25, 25, 25)),
    ((200, 228, 238), (30, 25, 25)),
    ((40, 35, 195), (240, 240, 240)),
    ((35, 32, 30), (235, 235, 235)),
    ((60, 205, 235), (25, 25, 25)),
]


@dataclass(frozen=True, slots=True)
class DisturbedShot(Shot):
    """With someone's `shadow`, light that falls off by `slope` across the picture, and the camera's `shake`."""

    shadow: complex | None
    slope: float
    shake: complex


class VariedStage(Stage):
    """A `plain` one has the demo's colours and no clutter, and is seen from a little nearer than is advised."""

    def __init__(self, rng, size, *, plain, hold, small):
        self._plain = plain
        self.round = not (plain or small) and rng.random() < 0.3
        if not small:
            self.half_tray, self.dice_across = HALF_TRAY, DICE_ACROSS - 6 * plain
            self.hold_at = cmath.rect(4.9, -2.4) if self.round else complex(-6.0, -4.0)
        if not plain:
            cloth, dice = int(rng.integers(len(FELTS))), int(rng.integers(len(DICE)))
            if math.dist(FELTS[cloth], DICE[dice][0]) < 100:
                dice = 0 if cloth < 4 else 3
            self.cloth, self.dice_colours = FELTS[cloth], DICE[dice]
        super().__init__(rng, size, hold=hold)

    def beyond(self, at):
        return (abs(at) - ROUND_TRAY, at / (abs(at) or 1)) if self.round else super().beyond(at)

    def _outline(self, margin, scale):
        if not self.round:
            return super()._outline(margin, scale)
        return tuple(self._pixel(cmath.rect(ROUND_TRAY + margin, step * math.tau / 48) * scale) for step in range(48))

    def _draw_table(self, rng, size):
        if self._plain:
            return super()._draw_table(rng, size)
        self.shadow_darkness = rng.uniform(0.15, 0.45)
        die_px = self.die_px / 2
        table = wood(rng, size, die_px, random_colour(rng, (0.1, 0.5), (0.35, 0.85))).astype(np.float32)
        for thing in (clutter.coin, clutter.cap, clutter.gadget):
            at = complex(rng.choice([-1, 1]) * rng.uniform(16.5, 19), rng.uniform(-9, 9))
            clutter.lay(rng, table, thing, np.array(self._pixel(at)) / 2, die_px, rng.uniform(0, 6))
        return table

    def _noise(self, rng, shape):
        return super()._noise(rng, shape) * (1 if self._plain else rng.uniform(1, 3))

    def _soft_light(self, shot):
        if not (shot.hand or shot.shadow is not None or shot.slope):
            return None
        light = self._hard_light(shot)
        if shot.shadow is not None:
            at = 2 * (shot.shadow + self.half_view)
            cv2.circle(light, (round(at.real), round(at.imag)), 14, (255 * (1 - self.shadow_darkness),), -1)
        return (cv2.blur(light, (4, 4)) * np.linspace(1 - shot.slope, 1, light.shape[1])).astype(np.uint8)

    def _compose(self, picture, shot, die_px, *, small):
        picture = super()._compose(picture, shot, die_px, small=small)
        if abs(shake := shot.shake * die_px) <= 0.05:
            return picture
        centre = complex(*picture.shape[1::-1]) / 2 - shake - (0.5 + 0.5j)
        return cv2.getRectSubPix(picture, picture.shape[1::-1], (centre.real, centre.imag))


class Scene(footage.Scene):
    """Unless it is `plain`, the seed also chooses the tray, the colours, the clutter, the flicker and the wobble.

    A `small` tray is the demo's.
    """

    def __init__(self, seed=0, size=(1280, 720), *, fps=15, dice=6, plain=True, hold=True, small=False):
        rng = np.random.default_rng(seed)
        super().__init__(rng, VariedStage(rng, size, plain=plain, hold=hold, small=small), fps, dice)
        self._plain = plain
        if not small:
            self.headings = (-2.2, -0.9) if plain else (0, math.tau)
        self._shadow, self._gain, self._slope, self._shake = None, 1.0, 0.0, 0j
        self.flicker, self._wobble = (0.0, 0.0) if plain else (rng.uniform(0, 0.04), rng.uniform(0, 0.05))
        self._spare = [] if plain or rng.random() < 0.5 else [(self._face(6, 15 + 9.5j), 15 + 9.5j, 0j)]

    def throw(
        self,
        dice,
        *,
        out=None,
        cocked=False,
        spin_s=0.0,
        dribble_s=0.0,
        aim=None,
        linger=None,
        again=False,
        gentle=False,
        in_sight=False,
    ):
        """The last die goes `out`, onto the "table" or "away" out of view, or lands `cocked`, or spins for `spin_s`.

        With `dribble_s` they leave the hand that far apart. The first may `aim` at the "hold" corner. A hand may
        `linger` for two seconds "over" the dice or at the "rim". A `gentle` throw rolls a die width or two under the
        hand, which then draws back slowly. If it is `in_sight`, it is the demo's gentle throw.
        """
        rng, stage, hidden = self._rng, self._stage, gentle and not in_sight
        values = yield from self._take_for_throw(dice, again=again)
        facing, pieces = self._enter().facing, []
        release = -facing * rng.uniform(3.5, 5) * self._scale + self._scatter(0.8)
        if gentle:
            release = self._clear_spot() + (2 if hidden else -2.5) * facing
        yield from self._reach(release - 2 * facing, open=0.2)
        for _ in range(0 if self._plain else rng.integers(3)):
            yield from self._reach(release - 2 * facing + self._scatter(1.5), open=0.2)
        yield from self._reach(release)
        for value in values:
            heading = facing * cmath.rect(1, rng.uniform(-0.55, 0.55))
            at = self._free(release - facing * (rng.uniform(0, 1) + 3 * hidden) + self._scatter(0.5), apart=1.0)
            if aim and not pieces:
                heading = (stage.hold_at - at) / abs(stage.hold_at - at)
            pace = rng.uniform(5, 10) + 5 * in_sight if gentle else rng.uniform(15, 32) * math.sqrt(self._scale)
            piece = footage.Piece(value, at, stage.tumbling[0], speed=heading * pace, lands_on=value)
            pieces.append(piece)
            if len(pieces) == len(values):
                piece.spin_s, piece.cocked = spin_s, cocked
                if out:
                    self._fling(piece, self._away(piece.at) if out == "away" else self._on_the_table(piece.at))
            self._pieces.append(piece)
            yield from self.wait(dribble_s)
        if linger:
            yield from self.wait(0.3)
            yield from self._reach(pieces[0].at + 4 * facing if linger == "over" else -facing * 7.5)
            yield from self.wait(2)
        if hidden:
            yield from self.wait(0.2)
            self.hand_speed = SLOW_HAND_SPEED
        yield from self._finish_throw(pieces)
        self.hand_speed = footage.Scene.hand_speed

    def hold(self, dice, *, turn=None, to="corner", sweep=False):
        """Sets aside the dice that show these values; `turn=(2, 1)` turns a 2 among them into a 1 on the way.

        They go `to` the hold corner or the table, or stay where they fell. In a `sweep` the hand goes straight on.
        """
        chosen = []
        for value in dice:
            chosen.append(next(p for p in self._pieces if p.value == value and not p.kept and p not in chosen))
            chosen[-1].kept = True
        faces = [piece.value for piece in chosen]
        if turn and turn[0] in faces:
            faces[faces.index(turn[0])] = turn[1]
        if to != "stay":
            yield from self._pick_up(chosen)
            spot = self._stage.hold_at if to == "corner" else complex(-13.5 * self._scale, self._rng.uniform(-4, 4))
            yield from self._put_down(chosen, faces, spot, inside=to == "corner")
            if not sweep:
                yield from self._leave()

    def gather(self, *, put_down=False):
        """Takes up all the dice, and perhaps puts them down in a heap for the next player."""
        if put_down:
            yield from self._pick_up(list(self._pieces))
            spot = self._scatter(2.5) + 1
            yield from self._reach(spot + 3.5 * self._enter().facing, open=0.4)
            self._heap(self._rng.integers(1, 7, self._dice).tolist(), spot, 0.5)
            yield from self.wait(0.2)
            yield from self._leave()
        else:
            yield from super().gather()

    def nudge(self):
        """Pushes each leftover die a little with the fingertips; it slides on after them."""
        for piece in [piece for piece in self._pieces if not piece.kept]:
            facing = self._enter().facing
            yield from self._reach(piece.at - 1.4 * facing)
            piece.speed = facing * self._rng.uniform(5, 10)
            yield from self._reach(piece.at - 0.8 * facing)
        yield from self._leave()
        yield from self.wait(0.3)

    def bump(self):
        """The picture shakes and every die slips."""
        push = cmath.rect(1, self._rng.uniform(0, math.tau))
        for piece in self._pieces:
            piece.at += push * self._rng.uniform(0, 0.25)
        for strength in (0.3, -0.2, 0.1, -0.05, 0):
            self._shake = push * strength
            yield self._tick()

    def shadow(self):
        """Someone leans past the lamp."""
        way = cmath.rect(28, self._rng.uniform(0, math.tau))
        for share in np.linspace(-1, 1, round(1.5 * self._fps)).tolist():
            self._shadow = way * share
            yield self._tick()
        self._shadow = None

    def relight(self):
        """A lamp on one side of the room is switched, and the camera finds its exposure again."""
        self._slope = 0 if self._slope else self._rng.uniform(0.2, 0.4)
        for gain in np.linspace(0.6 if self._slope else 1.4, self._rng.uniform(0.85, 1.15), round(self._fps * 0.7)):
            self._gain = float(gain)
            yield self._tick()

    def hover(self, seconds):
        """Holds a hand still over the dice."""
        yield from self._reach((self._pieces[-1].at if self._pieces else 0) + 4 * self._enter().facing)
        yield from self.wait(seconds)
        yield from self._leave()

    def _away(self, start):
        return complex(start.real, math.copysign(self._stage.half_view.imag + footage.OFF_PICTURE, -start.imag))

    def _skin(self):
        if self._plain:
            return super()._skin()
        red = self._rng.uniform(70, 240)
        return (0.6 * red, 0.74 * red, red) if self._rng.random() < 0.8 else random_colour(self._rng)

    def _shot(self):
        shot = super()._shot()
        shake = self._shake + self._wobble * complex(math.sin(7 * self.t), math.sin(11 * self.t))
        dice, gain = (*self._spare, *shot.dice), self._gain * shot.gain
        return DisturbedShot(shot.t, dice, shot.hand, gain, shot.grain, self._shadow, self._slope, shake)
