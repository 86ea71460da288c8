"""Seeded footage of play. Each move of a `Scene` yields its frames, and happens only as they are taken."""

import cmath
import math
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from vision.frame import Frame
from vision.sim.stage import CUP_BEHIND_FINGERS, Hand, Shot, Sprite, Stage
from vision.sim.style import Colour, random_colour

Frames = Iterator[Frame]

EXPOSURE_S = 1 / 80
PHYSICS_S = 1 / 120
# In die widths and seconds.
FRICTION = 26.0
USUAL_HALF_TRAY = 9.4  # Throws are measured for a tray this long, and scaled to others.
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

    `thrown` is what the last throw shows in the tray, and `rested_at` when its last die stopped. It `tipped` a
    kept die if it knocked one onto another face.
    """

    headings = (-1.2, -0.5)  # The hand points away from the hold corner.
    hand_speed, flicker = 42.0, 0.0

    def __init__(self, rng: np.random.Generator, stage: Stage, fps: float = 15, dice: int = 6) -> None:
        self._rng, self._stage, self._fps, self._dice = rng, stage, fps, dice
        self._scale = stage.half_tray.real / USUAL_HALF_TRAY
        self.calibration = stage.calibration
        self.t = self.rested_at = 0.0
        self.thrown: tuple[int, ...] = ()
        self.tipped = False
        self._pieces: list[Piece] = []
        self._hand: Hand | None = None

    @property
    def kept(self) -> tuple[int, ...]:
        """What the dice that are set aside show."""
        return tuple(piece.value for piece in self._pieces if piece.kept)

    def wait(self, seconds: float) -> Frames:
        for _ in range(round(seconds * self._fps)):
            yield self._tick()

    def throw(
        self, dice: int | Sequence[int], *, out: bool = False, gentle: bool = False, again: bool = False
    ) -> Frames:
        """Picks up the leftover dice, or all if those are too few, and throws these values or so many random ones.

        The last die may go `out` onto the table. A `gentle` throw rolls two to four die widths from the fingertips.
        To throw a die `again` leaves the others lying, and picks up only one that is cocked or out.
        """
        values = yield from self._take_for_throw(dice, again=again)
        rng, facing = self._rng, self._enter().facing
        release = -facing * rng.uniform(3.5, 5) * self._scale + self._scatter(0.8)
        if gentle:
            release = self._clear_spot() - 2.5 * facing
        yield from self._reach(release - 2 * facing, open=0.2)
        yield from self._reach(release)
        for value in values:
            heading = facing * cmath.rect(1, rng.uniform(-0.55, 0.55))
            at = self._free(release - facing * rng.uniform(0, 1) + self._scatter(0.5), apart=1.0)
            pace = rng.uniform(10, 15) if gentle else rng.uniform(15, 32) * math.sqrt(self._scale)
            self._pieces.append(Piece(value, at, self._stage.tumbling[0], speed=heading * pace, lands_on=value))
        if out:
            self._fling(self._pieces[-1], self._on_the_table(self._pieces[-1].at))
        yield from self._finish_throw(self._pieces[-len(values) :])

    def cup(self, dice: int | Sequence[int], *, again: bool = False) -> Frames:
        """Takes up dice as `throw` does, slams a cup down over them and lifts it off. No die is seen to roll."""
        values = yield from self._take_for_throw(dice, again=again)
        yield from self._leave()
        self._hand = hand = replace(self._enter(), cup=True)
        spot = self._clear_spot()
        yield from self._reach(spot + CUP_BEHIND_FINGERS * hand.facing, open=0.1)
        self._heap(values, spot, 0.6)
        self.thrown, self.rested_at = tuple(sorted(values)), self.t
        yield from self.wait(0.6)
        yield from self._leave(open=0.1)

    def keep(self, faces: Sequence[int]) -> Frames:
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
            yield from self._pick_up(chosen)
            yield from self._put_down(chosen, shown, self._stage.hold_at - TUCKED_IN)
        yield from self._leave()

    def gather(self) -> Frames:
        yield from self._pick_up(list(self._pieces))
        yield from self._leave()

    def _take_for_throw(self, dice: int | Sequence[int], *, again: bool) -> Generator[Frame, None, list[int]]:
        self.tipped = False
        values: list[int] = self._rng.integers(1, 7, dice).tolist() if isinstance(dice, int) else list(dice)
        loose = [p for p in self._pieces if not p.kept and (not again or p.cocked or p.flying)]
        enough = self._dice - len(self._pieces) + len(loose) >= len(values)
        yield from self._pick_up(loose if enough else list(self._pieces))
        return values

    def _fling(self, piece: Piece, goal: complex) -> None:
        way = goal - piece.at
        piece.flying, piece.speed = True, way / abs(way) * math.sqrt(2 * FRICTION * abs(way))

    def _finish_throw(self, pieces: list[Piece]) -> Frames:
        yield from self._leave()
        while any(piece.lands_on or piece.speed for piece in self._pieces):
            yield self._tick()
        self.thrown = tuple(sorted(piece.value for piece in pieces if not piece.flying))

    def _heap(self, values: list[int], spot: complex, spread: float) -> None:
        for value in values:
            at = self._free(spot + self._scatter(spread))
            self._pieces.append(Piece(value, at, self._face(value, at)))

    def _put_down(self, pieces: list[Piece], faces: list[int], spot: complex, *, inside: bool = True) -> Frames:
        for piece, face in zip(pieces, faces, strict=True):
            piece.at, piece.value = self._free(spot, inside=inside), face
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
            facing = cmath.rect(1, self._rng.uniform(*self.headings))
            self._hand = Hand(self._out_of_view(0, facing), facing, self._skin(), random_colour(self._rng))
        return self._hand

    def _skin(self) -> Colour:
        return 129, 159.1, 215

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
        start, steps = hand.at, max(2, round((0.08 + abs(goal - hand.at) / self.hand_speed) * self._fps))
        for step in range(1, steps + 1):
            at = start + (goal - start) * (1 - math.cos(math.pi * step / steps)) / 2
            smear = (at - hand.at) * self._fps * EXPOSURE_S
            self._hand = hand = replace(hand, at=at, open=(hand.open + open) / 2, smear=smear)
            yield self._tick()
        self._hand = replace(hand, smear=0)

    def _tick(self) -> Frame:
        steps = math.ceil(1 / self._fps / PHYSICS_S)
        for _ in range(steps):
            self.t += 1 / self._fps / steps
            if any(piece.speed or piece.lands_on for piece in self._pieces):
                self._roll(1 / self._fps / steps)
        return self._stage.frame(self._shot())

    def _shot(self) -> Shot:
        dice = tuple((piece.sprite, piece.at, piece.speed * EXPOSURE_S) for piece in self._pieces)
        gain = 1 + self.flicker * self._rng.uniform(-1, 1)
        return Shot(self.t, dice, self._hand, gain, int(self._rng.integers(4096)))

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

    def _on_the_table(self, start: complex) -> complex:
        """A free place beyond the farther end of the tray."""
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
