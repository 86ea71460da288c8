"""Paints the six faces of a die. Both simulators wrap these round their cubes. Lengths are in half die widths."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Image
from vision.sim.backgrounds import blend, noise
from vision.sim.logos import FACE_PX, logo
from vision.sim.style import Style

# Which cells of a three by three grid hold a pip.
_PIPS = {1: (4,), 2: (0, 8), 3: (0, 4, 8), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
_STRAIGHT_TWO = (1, 7)
_STEPS = (np.arange(FACE_PX) + 0.5) * 2 / FACE_PX - 1
_PLACES = _STEPS + 1j * _STEPS[:, None]


@lru_cache(maxsize=16)
def faces(style: Style) -> Image:
    """Six BGR squares, for the values 1 to 6."""
    rng = np.random.default_rng(style.seed)
    return np.array([_face(rng, style, value) + _sheen(rng, style) for value in _PIPS], np.float32).clip(0, 255)


def _face(rng: Generator, style: Style, value: int) -> Image:
    body, colour = _body(rng, style, value), np.array(style.faces[value - 1].colour)
    if value == style.logo:
        return np.asarray(body + (colour - body) * logo(style.seed)[..., None])
    offsets = _from_nearest_pip(style, value) * np.exp(1j * rng.uniform(0, 2 * np.pi))
    reach = np.abs(offsets)
    ink = np.clip((1 - reach) * style.faces[value - 1].radius * FACE_PX / 2 + 0.5, 0, 1)
    body = body * (1 + style.rim * np.clip(1 - np.abs(reach - 1.1) * 4, 0, 1))[..., None]
    # A hollow pip is brighter on one side, and a glossy one mirrors a lamp or a ring of them.
    lamp = np.abs(offsets - 0.3) * (3.2 - 1.2 * style.recess)
    glint = np.clip(2 - 2 * (np.abs(lamp - 1.3) * 3 if style.ring_of_lamps else lamp), 0, 1) * style.glint * 200
    pip = colour * (1 + 0.3 * style.recess * offsets.real[..., None]) + glint[..., None]
    return np.asarray(body + (pip - body) * ink[..., None])


def _sheen(rng: Generator, style: Style) -> Image:
    """A glossy die mirrors the room, mostly along parts of its edges. That is what sets a dark die off from a cloth."""
    outward = np.abs(_PLACES) * 0.25 + np.maximum(np.abs(_PLACES.real), np.abs(_PLACES.imag)) * 0.75
    edge = np.exp(-(((outward - 1 + style.edge_radius / 3) / 0.07) ** 2))
    room = np.clip(0.4 + 0.5 * noise(rng, (FACE_PX, FACE_PX), FACE_PX / 2), 0, 1)
    return np.asarray(style.sheen * (edge + 0.15) * room * 200)[..., None]


def _from_nearest_pip(style: Style, value: int) -> Image:
    """Each pixel's offset as a complex number, in that pip's radii."""
    pips, cells = style.faces[value - 1], _STRAIGHT_TWO if value == 2 and style.straight_two else _PIPS[value]
    centres = [complex((cell % 3 - 1) * pips.across, (cell // 3 - 1) * pips.along) for cell in cells]
    offsets = np.array([_PLACES - centre for centre in centres])
    return np.asarray(np.take_along_axis(offsets, np.abs(offsets).argmin(0)[None], 0)[0] / pips.radius)


def _body(rng: Generator, style: Style, value: int) -> Image:
    across, along = (3 * FACE_PX / scale for scale in style.vein_scale)
    veins = noise(rng, (FACE_PX, FACE_PX), across, along / across)
    share = np.clip(0.4 + style.vein_edge * (0.7 - 2 * np.abs(veins) if style.streaky else veins), 0, 1)
    body = blend(style.body, style.vein, share * style.marbling)
    if not style.translucency:
        return body
    # The far face's pips show faintly, displaced by refraction, and inner reflections darken the edges.
    far = np.roll(np.abs(_from_nearest_pip(style, 7 - value)) < 1, rng.integers(-8, 9, 2), (0, 1))
    ghost = cv2.blur(far.astype(np.float32), (5, 5))[..., None] * 0.28 * style.translucency
    edge = np.clip((np.abs(_PLACES + complex(*rng.normal(0, 0.15, 2))) - 0.6) * 2, 0, 1)
    body = body * (1 + style.translucency * (0.15 + 0.07 * veins - 0.5 * edge))[..., None]
    return np.asarray(body + (np.array(style.faces[1].colour) - body) * ghost)
