"""What a camera, good or poor, does to a rendered picture."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Image, Point
from vision.sim.backgrounds import noise
from vision.sim.dice import streak

SIDE_PX, DIE_PX = 224, 32
SIZE = (SIDE_PX, SIDE_PX)


def random_vector(rng: Generator, length: float) -> Point:
    angle = rng.uniform(0, math.tau)
    return length * math.cos(angle), length * math.sin(angle)


def photograph_well(rng: Generator, picture: Image) -> Image:
    """A good camera over a lit tray, which adds only a little blur and noise, but may burn white faces out."""
    picture = cv2.GaussianBlur(picture * rng.triangular(0.65, 0.9, 1.45), (0, 0), rng.uniform(0.3, 0.8))
    return np.clip(picture + noise(rng, SIZE, 1)[..., None] * rng.uniform(0, 2), 0, 255).astype(np.uint8)


def photograph_poorly(rng: Generator, picture: Image) -> Image:
    """Uneven light, cast shadows, glare, exposure, blur, noise and sharpening."""
    gain = 1 + noise(rng, SIZE, 150) * rng.uniform(0, 0.15)
    if rng.random() < 0.25:
        edge = noise(rng, SIZE, rng.uniform(50, 160)) * math.exp(rng.uniform(0.5, 3.5))
        gain *= 1 - rng.uniform(0.2, 0.7) * np.clip(edge, 0, 1)
    exposure = rng.uniform(0.75, 1.2) if rng.random() < 0.6 else math.exp(rng.uniform(-1.4, 0.5))
    picture = picture * cv2.merge([gain * (exposure * math.exp(rng.normal(0, 0.08))) for _ in range(3)])
    if rng.random() < 0.2:
        glare = np.clip(noise(rng, SIZE, rng.uniform(25, 100)) - 0.3, 0, 1.3) ** 2
        picture += cv2.merge([glare * (rng.uniform(15, 80) * exposure)] * 3)
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 0.8) if rng.random() < 0.7 else rng.uniform(0.8, 1.8))
    if rng.random() < 0.1:
        picture = cv2.filter2D(picture, -1, streak(random_vector(rng, rng.uniform(2, 4.5))))
    strength = rng.uniform(0, 2.8) ** 2 * min(1, exposure + 0.3)
    grain = noise(rng, SIZE, rng.uniform(1, 1.8)) * strength
    picture += np.dstack([grain + noise(rng, SIZE, 3) * (strength * 0.4) for _ in range(3)])
    if rng.random() < 0.3:
        picture += rng.uniform(0.3, 1.5) * (picture - cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2)))
    return np.clip(picture, 0, 255).astype(np.uint8)


def through_jpeg(rng: Generator, picture: Image, scale: float) -> Image:
    """The picture after it was stored with `scale` times as many pixels each way."""
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    packed = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 96))])[1]
    return cv2.resize(np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR)), SIZE, interpolation=cv2.INTER_CUBIC)
