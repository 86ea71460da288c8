"""Trains the classifier on crops of dice, of places beside them and of whatever fools the finder."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from vision.frame import Image
from vision.reader import model
from vision.reader.finder import peaks
from vision.sim.camera import DIE_PX
from vision.sim.scenes import LEAST_SHOWN, Label, LabelledScene
from vision.train.batches import Chooser, random_axes, recolour
from vision.train.descent import Batch, Course, descend, run

BATCH = 96
SHARES = {"rendered die": 0.57, "rendered decoy": 0.24, "photographed die": 0.13, "photographed decoy": 0.06}
# In die widths: how far a die may lie from the crop's centre, and how far it must lie for "no die".
ON_DIE, OFF_DIE = 0.33, 0.55


def train_classifier(course: Course, finder: nn.Sequential) -> nn.Sequential:
    sites = [
        ((scene.picture, label), f"{kind} {'die' if label.value else 'decoy'}")
        for kind, scenes, tries in (("rendered", course.rendered, 1), ("photographed", course.real, 4))
        for scene in scenes
        for label in _sites(course.rng, scene, finder, tries)
    ]
    chooser = Chooser(course.rng, sites, SHARES, BATCH)
    return descend("classifier", course, lambda: _batch(course.rng, chooser.choose()), partial(_loss, chooser.note))


def _sites(rng: Generator, scene: LabelledScene, finder: nn.Sequential, tries: int) -> Iterator[Label]:
    """The scene's dice, then places and sizes at which there is none (value 0)."""
    yield from (die for die in scene.dice if die.shown >= LEAST_SHOWN)
    size = np.array(scene.picture.shape[1::-1])
    places = [(x, y, float(DIE_PX)) for x, y in [*scene.decoys, *rng.uniform(0, size, (tries, 2))]]
    for die in scene.dice[: 3 * tries]:
        angle = math.atan2(-die.tilt[1], -die.tilt[0]) + rng.normal(0, 0.7)
        angle = angle if rng.random() < 0.5 and math.isfinite(angle) else rng.uniform(0, math.tau)
        reach = die.die_px * rng.uniform(OFF_DIE, 0.9)
        places.append((die.x + reach * math.cos(angle), die.y + reach * math.sin(angle), DIE_PX))
    for _ in range(tries):
        die_px = DIE_PX * math.exp(rng.uniform(-0.5, 0.35))
        scale = model.FINDER_DIE_PX / die_px
        small = cv2.resize(scene.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        with torch.no_grad():
            heat = model.unfold(run(finder, model.even_out(small)[None])[0].numpy())
        places += [((x + 0.5) / scale - 0.5, (y + 0.5) / scale - 0.5, die_px) for x, y, _ in peaks(heat, 0.03)[:20]]
    for x, y, die_px in places:
        # A steeply leaning die has two faces that might be its top.
        # Nor is it known just where the top of a roughly labelled die is.
        if all(
            math.hypot(d.x - x, d.y - y) > d.die_px * (OFF_DIE + 0.3 * (d.leaning or not d.exact)) for d in scene.dice
        ):
            yield Label(x, y, die_px, 0)
    if scene.dice and rng.random() < 0.4:
        # The search for the dice's size also meets single pips, and huddles of dice.
        die = scene.dice[0]
        x, y = rng.normal((die.x, die.y), DIE_PX / 5)
        yield Label(x, y, DIE_PX * (rng.uniform(0.2, 0.33) if rng.random() < 0.7 else rng.uniform(2.8, 3.6)), 0)


def _batch(rng: Generator, sites: list[tuple[Image, Label]]) -> Batch:
    """Crops, the outputs wanted of them (column 0 is the class, and NaN means any), and which dice lean."""
    count = len(sites)
    x, y, die_px, value, exact, *tilt = np.array([(d.x, d.y, d.die_px, d.value, d.exact, *d.tilt) for _, d in sites]).T
    # Half of the crops are as the finder gives them, half as they are after a first look.
    rough = np.where((rng.random(count) < 0.5) & (value > 0) & (exact > 0), 1, 0.4)
    size = np.clip(rng.normal(-0.03, 0.27, count) * rough, -0.65, 0.5)
    shift = rng.normal(0, 0.13, (count, 2)) * np.where(value > 0, rough, 0.25)[:, None]
    shift /= np.maximum(np.linalg.norm(shift, axis=1, keepdims=True) / ON_DIE, 1)
    axes, assumed_px = random_axes(rng, count), die_px / np.exp(size)
    centres = np.stack([x, y], 1) - (axes @ shift[..., None])[..., 0] * die_px[:, None]
    crops = []
    for (picture, _), at, turn, step in zip(sites, centres, axes, assumed_px / model.CROP_DIE_PX, strict=True):
        if step > 2.2:
            picture, at, step = model.halve(picture), (at - 0.5) / 2, step / 2
        crops.append(model.cut(picture, at[0], at[1], turn * step))
    wanted = np.full((count, model.OUTPUTS), np.nan, np.float32)
    wanted[:, model.FLAGS] = [(d.unclear, d.logo) for _, d in sites]
    wanted[:, model.SIZE] = size
    wanted[:, model.SHIFT] = shift * np.exp(size)[:, None]
    wanted[:, model.TILT] = (np.linalg.inv(axes) @ np.stack(tilt, 1)[..., None])[..., 0]
    wanted[exact == 0, model.MEASURES] = np.nan
    wanted[value == 0] = np.nan
    wanted[:, 0] = value
    return model.standardise(recolour(rng, crops)), wanted, np.array([bool(d.leaning) for _, d in sites])


def _loss(note: Callable[[Tensor], None], outputs: Tensor, wanted: Tensor, leaning: Tensor) -> Tensor:
    known, target = ~wanted.isnan(), wanted.nan_to_num()
    logs = outputs[:, model.CLASSES].log_softmax(1)
    value = functional.nll_loss(logs, target[:, 0].long(), reduction="none")
    # A die that is unclear, leans or shows a logo must be noticed; its value is only a guess.
    guessed = leaning | (target[:, model.FLAGS].amax(1) > 0)
    value = torch.where(guessed, 0.2 * value - 0.7 * logs[:, 1:].logsumexp(1), value)
    flags = functional.binary_cross_entropy_with_logits(outputs, target.clamp(0, 1), reduction="none") * known
    errors = functional.smooth_l1_loss(outputs, target, reduction="none", beta=0.05) * known
    hard = value + 0.4 * flags[:, model.UNCLEAR] + 0.6 * flags[:, model.LOGO]
    note(hard)
    return (hard + 0.5 * errors[:, model.MEASURES].sum(1)).mean()
