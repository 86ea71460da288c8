"""Seeded footage of play. Each move of a `Scene` yields its frames, and happens only as they are taken."""

import cmath
import math
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from vision.frame import Frame
from vision.sim.stage import CUP_BEHIND_FINGERS, HALF_TRAY, Hand, Shot, Sprite, Stage
from vision.sim.style import random_colour

Frames = Iterator[Frame]

EXPOSURE_S = 1 / 80
PHYSICS_S = 1 / 120
# In die widths and seconds.
HAND_SPEED = 42.0
SLOW_HAND_SPEED = 10.0
FRICTION = 26.0
APART = 1.3
OFF_PICTURE = 4.0
TUCKED_IN = 0.9 + 0.8j  # from the middle of the hold corner towards the walls, to leave room for six dice


@dataclass(eq=False, slots=True)
class Piece:
    """A die on the table. It `lands_on` a value when it stops; a `flying` one passes over walls and dice."""

    value: int
    at: complex
    sprite: Sprite
    kept: bool = False
    speed: complex = 0
    lands_on: int | None = None
    spin_s: float = 0.0
    flying: bool = False
    cocked: bool = False
    rolled: float = 0.0


class Scene:
    """A table, its dice and one hand at a time. The dice start in the hand.

    Unless it is `plain`, the seed also chooses the tray, the colours, the clutter, the flicker and the wobble.
    `thrown` is what the last throw shows in the tray, and `rested_at` when its last die stopped. It `tipped` a
    kept die if it knocked one onto another face. A `small` tray fills the picture.
    """

    def __init__(
        self,
        seed: int = 0,
        size: tuple[int, int] = (1280, 720),
        *,
        fps: float = 15,
        dice: int = 6,
        plain: bool = True,
        hold: bool = True,
        small: bool = False,
    ) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._stage = Stage(rng, size, plain=plain, hold=hold, small=small)
        self._scale = self._stage.half_tray.real / HALF_TRAY.real
        self.calibration = self._stage.calibration
        self.t = self.rested_at = 0.0
        self.thrown: tuple[int, ...] = ()
        self.tipped = False
        self._fps, self._dice, self._plain = fps, dice, plain
        # In a small tray a player throws away from the hold corner.
        self._headings = (-1.2, -0.5) if small else (-2.2, -0.9) if plain else (0, math.tau)
        self._pieces: list[Piece] = []
        self._hand: Hand | None = None
        self._hand_speed = HAND_SPEED
        self._shadow: complex | None = None
        self._gain, self._slope, self._shake = 1.0, 0.0, 0j
        self._flicker, self._wobble = (0.0, 0.0) if plain else (rng.uniform(0, 0.04), rng.uniform(0, 0.05))
        self._spare = [] if plain or rng.random() < 0.5 else [(self._face(6, 15 + 9.5j), 15 + 9.5j, 0j)]

    @property
    def kept(self) -> tuple[int, ...]:
        """What the dice that are set aside show."""
        return tuple(piece.value for piece in self._pieces if piece.kept)

    def wait(self, seconds: float) -> Frames:
        for _ in range(round(seconds * self._fps)):
            yield self._tick()

    def throw(
        self,
        dice: int | Sequence[int],
        *,
        out: Literal["table", "away"] | None = None,
        cocked: bool = False,
        spin_s: float = 0.0,
        dribble_s: float = 0.0,
        aim: Literal["hold"] | None = None,
        linger: Literal["over", "rim"] | None = None,
        again: bool = False,
        gentle: bool = False,
        in_sight: bool = False,
    ) -> Frames:
        """Picks up the leftover dice, or all if those are too few, and throws these values or so many random ones.

        The last die goes `out`, onto the table or away out of view, or lands `cocked`, or spins for `spin_s`. With
        `dribble_s` they leave the hand that far apart. A `linger`ing hand stays for two seconds. To throw a die
        `again` leaves the others lying, and picks up only one that is cocked or out. A `gentle` throw rolls a die
        width or two under the hand, which then draws back slowly. If it is `in_sight`, it rolls two to four
        widths from the fingertips, and the hand leaves as usual.
        """
        rng, stage = self._rng, self._stage
        values = yield from self._take_for_throw(dice, again=again)
        facing = self._enter().facing
        release = -facing * rng.uniform(3.5, 5) * self._scale + self._scatter(0.8)
        if gentle:
            release = self._clear_spot() + (-2.5 if in_sight else 2) * facing
        yield from self._reach(release - 2 * facing, open=0.2)
        for _ in range(0 if self._plain else rng.integers(3)):
            yield from self._reach(release - 2 * facing + self._scatter(1.5), open=0.2)
        yield from self._reach(release)
        pieces = []
        for number, value in enumerate(values):
            heading = facing * cmath.rect(1, rng.uniform(-0.55, 0.55))
            at = self._free(
                release - facing * (rng.uniform(0, 1) + 3 * (gentle and not in_sight)) + self._scatter(0.5), apart=1.0
            )
            if aim and not number:
                heading = (stage.hold_at - at) / abs(stage.hold_at - at)
            pace = rng.uniform(5, 10) + 5 * in_sight if gentle else rng.uniform(15, 32) * math.sqrt(self._scale)
            piece = Piece(value, at, stage.tumbling[0], speed=heading * pace, lands_on=value)
            if number == len(values) - 1:
                piece.spin_s, piece.cocked = spin_s, cocked
                if out:
                    way = self._outside(at, away=out == "away") - at
                    piece.flying, piece.speed = True, way / abs(way) * math.sqrt(2 * FRICTION * abs(way))
            pieces.append(piece)
            self._pieces.append(piece)
            yield from self.wait(dribble_s)
        if linger:
            yield from self.wait(0.3)
            yield from self._reach(pieces[0].at + 4 * facing if linger == "over" else -facing * 7.5)
            yield from self.wait(2)
        if gentle and not in_sight:
            yield from self.wait(0.2)
            self._hand_speed = SLOW_HAND_SPEED
        yield from self._leave()
        self._hand_speed = HAND_SPEED
        while any(piece.lands_on or piece.speed for piece in self._pieces):
            yield self._tick()
        self.thrown = tuple(sorted(piece.value for piece in pieces if not piece.flying))

    def cup(self, dice: int | Sequence[int], *, again: bool = False) -> Frames:
        """Takes up dice as `throw` does, slams a cup down over them and lifts it off. No die is seen to roll."""
        values = yield from self._take_for_throw(dice, again=again)
        yield from self._leave()
        self._hand = hand = replace(self._enter(), cup=True)
        spot = self._clear_spot()
        yield from self._reach(spot + CUP_BEHIND_FINGERS * hand.facing, open=0.1)
        for value in values:
            at = self._free(spot + self._scatter(0.6))
            self._pieces.append(Piece(value, at, self._face(value, at)))
        self.thrown, self.rested_at = tuple(sorted(values)), self.t
        yield from self.wait(0.6)
        yield from self._leave(open=0.1)

    def hold(
        self,
        dice: Sequence[int],
        *,
        turn: tuple[int, int] | None = None,
        to: Literal["corner", "stay", "table"] = "corner",
        sweep: bool = False,
    ) -> Frames:
        """Sets aside the dice that show these values; `turn=(2, 1)` turns a 2 among them into a 1 on the way.

        They go `to` the hold corner or the table, or stay where they fell. In a `sweep` the hand goes straight on.
        """
        chosen: list[Piece] = []
        for value in dice:
            chosen.append(next(p for p in self._pieces if p.value == value and not p.kept and p not in chosen))
            chosen[-1].kept = True
        faces = [piece.value for piece in chosen]
        if turn and turn[0] in faces:
            faces[faces.index(turn[0])] = turn[1]
        if to != "stay":
            yield from self._set_aside(chosen, faces, self._stage.hold_at if to == "corner" else None)
            if not sweep:
                yield from self._leave()

    def keep(self, faces: Sequence[int], *, sweep: bool = False) -> Frames:
        """Makes the kept dice show just these faces, wherever the dice lie now. It turns a die if it must."""
        lacking = Counter(faces)
        for piece in self._pieces:
            piece.kept = piece.kept and lacking[piece.value] > 0
            lacking[piece.value] -= piece.kept
        chosen, shown = [], []
        # Dice that already show a wanted face go first, so that none of them is turned.
        for face in sorted(lacking.elements(), key=lambda face: all(p.kept or p.value != face for p in self._pieces)):
            if loose := [piece for piece in self._pieces if not piece.kept]:
                chosen.append(min(loose, key=lambda piece: (piece.value != face, lacking[piece.value])))
                chosen[-1].kept, chosen[-1].flying, chosen[-1].cocked = True, False, False
                shown.append(face)
        if chosen:
            yield from self._set_aside(chosen, shown, self._stage.hold_at - TUCKED_IN)
        if not sweep:
            yield from self._leave()

    def gather(self, *, put_down: bool = False) -> Frames:
        """Takes up all the dice, and perhaps puts them down in a heap for the next player."""
        yield from self._pick_up(list(self._pieces))
        if put_down:
            spot = self._scatter(2.5) + 1
            yield from self._reach(spot + 3.5 * self._enter().facing, open=0.4)
            for value in self._rng.integers(1, 7, self._dice).tolist():
                at = self._free(spot + self._scatter(0.5))
                self._pieces.append(Piece(value, at, self._face(value, at)))
            yield from self.wait(0.2)
        yield from self._leave()

    def nudge(self) -> Frames:
        """Pushes each leftover die a little with the fingertips; it slides on after them."""
        for piece in [piece for piece in self._pieces if not piece.kept]:
            facing = self._enter().facing
            yield from self._reach(piece.at - 1.4 * facing)
            piece.speed = facing * self._rng.uniform(5, 10)
            yield from self._reach(piece.at - 0.8 * facing)
        yield from self._leave()
        yield from self.wait(0.3)

    def bump(self) -> Frames:
        """The picture shakes and every die slips."""
        push = cmath.rect(1, self._rng.uniform(0, math.tau))
        for piece in self._pieces:
            piece.at += push * self._rng.uniform(0, 0.25)
        for strength in (0.3, -0.2, 0.1, -0.05, 0):
            self._shake = push * strength
            yield self._tick()

    def shadow(self) -> Frames:
        """Someone leans past the lamp."""
        way = cmath.rect(28, self._rng.uniform(0, math.tau))
        for share in np.linspace(-1, 1, round(1.5 * self._fps)).tolist():
            self._shadow = way * share
            yield self._tick()
        self._shadow = None

    def relight(self) -> Frames:
        """A lamp on one side of the room is switched, and the camera finds its exposure again."""
        self._slope = 0 if self._slope else self._rng.uniform(0.2, 0.4)
        for gain in np.linspace(0.6 if self._slope else 1.4, self._rng.uniform(0.85, 1.15), round(self._fps * 0.7)):
            self._gain = float(gain)
            yield self._tick()

    def hover(self, seconds: float) -> Frames:
        """Holds a hand still over the dice."""
        yield from self._reach((self._pieces[-1].at if self._pieces else 0) + 4 * self._enter().facing)
        yield from self.wait(seconds)
        yield from self._leave()

    def _take_for_throw(self, dice: int | Sequence[int], *, again: bool) -> Generator[Frame, None, list[int]]:
        self.tipped = False
        values: list[int] = self._rng.integers(1, 7, dice).tolist() if isinstance(dice, int) else list(dice)
        loose = [p for p in self._pieces if not p.kept and (not again or p.cocked or p.flying)]
        enough = self._dice - len(self._pieces) + len(loose) >= len(values)
        yield from self._pick_up(loose if enough else list(self._pieces))
        return values

    def _set_aside(self, pieces: list[Piece], faces: list[int], corner: complex | None) -> Frames:
        """Carries dice to a place in the hold corner, or else to the table, and puts them down with these faces."""
        yield from self._pick_up(pieces)
        spot = corner or complex(-13.5 * self._scale, self._rng.uniform(-4, 4))
        for piece, face in zip(pieces, faces, strict=True):
            piece.at, piece.value = self._free(spot, inside=corner is not None), face
            piece.sprite = self._face(piece.value, piece.at)
            yield from self._reach(piece.at + self._enter().facing * 1.5, open=0.6)
            self._pieces.append(piece)
        yield from self.wait(0.1)

    def _clear_spot(self) -> complex:
        """A place across the tray from the hold corner, with room for a cup."""
        return 2.6 + 0.4j + self._scatter(1.2)

    def _pick_up(self, pieces: list[Piece]) -> Frames:
        while pieces:
            hand = self._enter()
            piece = min(pieces, key=lambda piece: abs(piece.at - hand.at))
            if abs(piece.at.imag) < self._stage.half_view.imag:
                yield from self._reach(piece.at + 2.5 * hand.facing, open=0.7)
            for taken in [other for other in pieces if abs(other.at - piece.at) < 2]:
                pieces = [other for other in pieces if other is not taken]
                self._pieces.remove(taken)

    def _enter(self) -> Hand:
        if not self._hand:
            rng = self._rng
            facing = cmath.rect(1, rng.uniform(*self._headings))
            red = 215 if self._plain else rng.uniform(70, 240)
            skin = (0.6 * red, 0.74 * red, red) if self._plain or rng.random() < 0.8 else random_colour(rng)
            self._hand = Hand(self._out_of_view(0, facing), facing, skin, random_colour(rng))
        return self._hand

    def _leave(self, open: float = 1.0) -> Frames:
        if self._hand:
            yield from self._reach(self._out_of_view(self._hand.at, self._hand.facing), open)
            self._hand = None

    def _out_of_view(self, at: complex, facing: complex) -> complex:
        half = self._stage.half_view
        while abs(at.real) < half.real + OFF_PICTURE and abs(at.imag) < half.imag + OFF_PICTURE:
            at -= facing
        return at

    def _reach(self, goal: complex, open: float = 1.0) -> Frames:
        hand = self._enter()
        start, steps = hand.at, max(2, round((0.08 + abs(goal - hand.at) / self._hand_speed) * self._fps))
        for step in range(1, steps + 1):
            at = start + (goal - start) * (1 - math.cos(math.pi * step / steps)) / 2
            smear = (at - hand.at) * self._fps * EXPOSURE_S
            self._hand = hand = replace(hand, at=at, open=(hand.open + open) / 2, smear=smear)
            yield self._tick()
        self._hand = replace(hand, smear=0)

    def _tick(self) -> Frame:
        rng = self._rng
        steps = math.ceil(1 / self._fps / PHYSICS_S)
        for _ in range(steps):
            self.t += 1 / self._fps / steps
            if any(piece.speed or piece.lands_on for piece in self._pieces):
                self._roll(1 / self._fps / steps)
        dice = (*self._spare, *((piece.sprite, piece.at, piece.speed * EXPOSURE_S) for piece in self._pieces))
        gain = self._gain * (1 + self._flicker * rng.uniform(-1, 1))
        shake = self._shake + self._wobble * complex(math.sin(7 * self.t), math.sin(11 * self.t))
        shot = Shot(self.t, dice, self._hand, self._shadow, gain, self._slope, shake, int(rng.integers(4096)))
        return self._stage.frame(shot)

    def _roll(self, seconds: float) -> None:
        stage = self._stage
        for one, other in combinations([piece for piece in self._pieces if not piece.flying], 2):
            if (one.speed or other.speed) and 0 < (gap := abs(other.at - one.at)) < APART:
                self._collide(one, other, (other.at - one.at) / gap, APART - gap)
        for piece in self._pieces:
            if not (piece.speed or piece.lands_on):
                continue
            pace = abs(piece.speed)
            piece.at += piece.speed * seconds
            piece.speed *= max(0.0, 1 - FRICTION * seconds / (pace or 1))
            for _ in range(2):
                depth, normal = stage.beyond(piece.at)
                if not piece.flying and -0.65 < depth < 2:
                    piece.at -= normal * (depth + 0.65)
                    piece.speed -= normal * 1.55 * max(0.0, (piece.speed / normal).real)
            if piece.lands_on is None:
                continue
            piece.spin_s -= seconds * (not piece.speed)
            piece.rolled += (pace + 14) * seconds
            piece.sprite = stage.tumbling[(int(piece.rolled * 2) + 3 * piece.value) % len(stage.tumbling)]
            if not piece.speed and piece.spin_s <= 0:
                piece.value, piece.lands_on, self.rested_at = piece.lands_on, None, self.t
                piece.sprite = self._face(piece.value, piece.at, 0.65 * piece.cocked)

    def _collide(self, one: Piece, other: Piece, normal: complex, overlap: float) -> None:
        closing = max(0.0, ((one.speed - other.speed) / normal).real)
        for piece, way in ((one, -normal), (other, normal)):
            piece.at += way * overlap / 2
            piece.speed += way * (0.65 * closing + 0.01)
            if closing > 8 and piece.lands_on is None and not piece.cocked:
                tips = piece.kept and self._rng.random() < 0.5
                piece.lands_on = int(self._rng.integers(1, 7)) if tips else piece.value
                self.tipped |= piece.lands_on != piece.value

    def _outside(self, start: complex, *, away: bool) -> complex:
        if away:
            return complex(start.real, math.copysign(self._stage.half_view.imag + OFF_PICTURE, -start.imag))
        across = min(self._rng.uniform(12, 14.5), self._stage.half_view.real - 1)
        goal = complex(math.copysign(across, -start.real), self._rng.uniform(-6, 6) * self._scale)
        return self._free(goal, inside=False)

    def _free(self, near: complex, *, inside: bool = True, apart: float = APART) -> complex:
        """The first place on a spiral from `near` where a die has room."""
        for step in range(2000):
            at = near + cmath.rect(0.22 * math.sqrt(step), 2.4 * step)
            depth = self._stage.beyond(at)[0]
            if (depth < -0.7 if inside else depth > 2) and all(abs(at - p.at) >= apart for p in self._pieces):
                break
        return at

    def _face(self, value: int, at: complex, lean: float = 0) -> Sprite:
        return self._stage.sprite(value, at, self._rng.uniform(0, math.tau), lean, self._rng.uniform(0, math.tau))

    def _scatter(self, reach: float) -> complex:
        return complex(*self._rng.uniform(-reach, reach, 2))
