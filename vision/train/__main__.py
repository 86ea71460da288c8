"""Draws the scenes, trains the networks and writes them where the table looks for its owner's weights."""

from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np
import platformdirs
from tqdm import tqdm, trange

from vision.reader.model import SHIPPED, Network
from vision.reader.table_reader import WEIGHTS
from vision.recordings.labelled import open_labelled
from vision.recordings.recording import Photo
from vision.sim.layouts import COCKED_IN_A_TRAY
from vision.sim.scenes import random_scene
from zonk_table.errors import ZonkError


class Plan(NamedTuple):
    scenes: int
    tray_scenes: int
    finder_steps: int
    classifier_steps: int
    posture_steps: int
    rate: float


FINE_TUNING = Plan(5_000, 2_000, 2_000, 5_000, 2_000, 0.002)
FROM_SCRATCH = Plan(22_000, 8_000, 12_000, 50_000, 20_000, 0.015)
MOST_PHOTOS = 1_500
"""From one folder, spread evenly over it. This bounds the memory, and stops one large set drowning the others."""
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option(
    "--photos",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A recording or a YOLO export to learn from, as `zonk check` takes. May be repeated.",
)
@click.option("--data", type=FOLDER, help="The table's data folder, if it is not the usual one.")
@click.option("--out", type=FOLDER, help="Where to write the weights. Default: weights, in the data folder.")
@click.option("--from-scratch", is_flag=True, help="Start from nothing, and not from the weights that are shipped.")
@click.option("--seed", default=0, type=click.IntRange(0, 2**32), show_default=True)
@click.option("--effort", default=1.0, type=click.FloatRange(0, 10, min_open=True), help="Scales the scenes and steps.")
@click.option("--threads", default=1, type=click.IntRange(1), show_default=True)
def train(
    photos: tuple[Path, ...],
    data: Path | None,
    out: Path | None,
    from_scratch: bool,
    seed: int,
    effort: float,
    threads: int,
) -> None:
    """Train the reader on drawn scenes and your photographs, on a CPU. Old weights stay until the new are done."""
    try:
        import torch

        from vision.train import networks
        from vision.train.classifying import train_classifier
        from vision.train.finding import train_finder
        from vision.train.photos import real_grounds, real_scenes, stock_grounds
        from vision.train.postures import train_posture
    except ImportError as error:
        raise click.ClickException(f"Training needs {error.name}: run pip install '.[train]'.") from error
    out = out or (data or platformdirs.user_data_path("zonk-table", appauthor=False)) / WEIGHTS
    cv2.setNumThreads(1)
    try:
        labelled = [photo for folder in photos for photo in _photos_in(folder)]
        real = real_scenes(tqdm(labelled, desc="photographs", mininterval=10))
        out.mkdir(parents=True, exist_ok=True)
    except (ZonkError, OSError) as error:
        raise click.ClickException(str(error)) from error
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    plan = FROM_SCRATCH if from_scratch else FINE_TUNING
    plan = Plan._make([*(max(2, round(count * effort)) for count in plan[:-1]), plan.rate])

    def start(shipped: Network) -> bytes | None:
        return None if from_scratch else shipped.file.read_bytes()

    grounds = real_grounds(rng, real) + stock_grounds(rng)
    drawn = [random_scene(rng, grounds) for _ in trange(plan.scenes, desc="scenes", mininterval=10)]
    trays = [
        random_scene(rng, grounds, COCKED_IN_A_TRAY) for _ in trange(plan.tray_scenes, desc="trays", mininterval=10)
    ]
    finder, classifier, posture = networks.finder(), networks.classifier(), networks.posture()
    train_finder(rng, finder, drawn + trays, real, plan.finder_steps, plan.rate, start(SHIPPED.finder))
    train_classifier(rng, classifier, finder, drawn, real, plan.classifier_steps, plan.rate, start(SHIPPED.classifier))
    train_posture(rng, posture, drawn + trays, real, plan.posture_steps, plan.rate, start(SHIPPED.posture))
    for name, network in {"finder": finder, "classifier": classifier, "posture": posture}.items():
        networks.export(network, out / f"{name}.onnx")
    click.echo(f"Wrote the weights to {out}, from {len(drawn + trays)} drawn scenes and {len(real)} photographs.")


def _photos_in(folder: Path) -> list[Photo]:
    labelled = open_labelled(folder)
    for problem in labelled.problems:
        click.echo(f"Left out: {problem}", err=True)
    usable = [photo for photo in labelled.photos if photo.placed and photo.trusted and not photo.partial]
    if not usable:
        raise ZonkError(f"{folder} has no picture whose dice are labelled surely and with their places.")
    count = min(len(usable), MOST_PHOTOS)
    return [usable[number * len(usable) // count] for number in range(count)]


if __name__ == "__main__":
    train()
