"""Renders the scenes, trains the networks and writes them where the table looks for its owner's weights."""

from pathlib import Path

import click
import cv2
import numpy as np
import platformdirs
from tqdm import tqdm

from vision.reader.table_reader import WEIGHTS
from vision.recordings.labelled import open_labelled
from vision.recordings.recording import LabelledPhoto
from zonk_table.base.errors import ZonkError

# How many scenes are rendered of each of the MIXES, and how many steps each network takes.
FINE_TUNING = {"scenes": 700, "finder": 1_500, "classifier": 3_000, "posture": 1_000}
FROM_SCRATCH = {"scenes": 4_500, "finder": 15_000, "classifier": 80_000, "posture": 36_000}
FINE_TUNING_RATE, FROM_SCRATCH_RATE = 0.0005, 0.012
MOST_PHOTOS = 1_500
"""From one folder, spread evenly over it. This bounds the memory, and stops one large set drowning the others."""
NEEDS = "Training needs pip install '.[train]', and on Linux also libosmesa6"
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
@click.option("--mujoco", is_flag=True, expose_value=False, help="Changes nothing, as MuJoCo renders every scene.")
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
    """Train the reader on rendered scenes and your photographs, on a CPU. Old weights stay until the new are done."""
    try:
        import torch

        from vision.sim.scenes import MIXES, random_scenes
        from vision.train import networks
        from vision.train.classifying import train_classifier
        from vision.train.descent import Course
        from vision.train.finding import train_finder
        from vision.train.photos import real_backgrounds, real_scenes
        from vision.train.postures import train_posture
    except (ImportError, AttributeError) as error:  # Without OSMesa, PyOpenGL fails with an AttributeError.
        raise click.ClickException(f"{NEEDS} ({error}).") from error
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
    plan, rate = (FROM_SCRATCH, FROM_SCRATCH_RATE) if from_scratch else (FINE_TUNING, FINE_TUNING_RATE)
    plan = {name: max(2, round(count * effort)) for name, count in plan.items()}
    mixes = tqdm(MIXES * plan["scenes"], desc="scenes", mininterval=10)
    rendered = list(random_scenes(rng, mixes, real_backgrounds(rng, real)))
    course = Course(rng, rendered, real, plan, rate, from_scratch)
    finder = train_finder(course)
    trained = {"finder": finder, "classifier": train_classifier(course, finder), "posture": train_posture(course)}
    for name, network in trained.items():
        networks.export(network, out / f"{name}.onnx")
    click.echo(f"Wrote the weights to {out}, from {len(rendered)} rendered scenes and {len(real)} photographs.")


def _photos_in(folder: Path) -> list[LabelledPhoto]:
    labelled = open_labelled(folder, with_places=True)
    for problem in labelled.problems:
        click.echo(f"Left out: {problem}", err=True)
    usable = [photo for photo in labelled.photos if photo.placed and photo.trusted and not photo.partial]
    if not usable:
        raise ZonkError(f"{folder} has no picture whose dice are labelled surely and with their places.")
    count = min(len(usable), MOST_PHOTOS)
    return [usable[number * len(usable) // count] for number in range(count)]


if __name__ == "__main__":
    train()
