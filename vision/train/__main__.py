"""Draws the scenes, trains both networks and writes them where the reader loads them from."""

from pathlib import Path

import click
import cv2
import numpy as np
from tqdm import trange

from vision.recordings.recording import Recording
from vision.sim.scenes import random_scene
from zonk_table.errors import ZonkError

SCENES = 18_000
FINDER_STEPS = 8_000
CLASSIFIER_STEPS = 30_000
RATE = 0.015
WEIGHTS = Path(__file__).parent.parent / "weights"


@click.command()
@click.option(
    "--photos",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of labelled photographs or recordings to learn from as well. May be repeated.",
)
@click.option(
    "--out", default=WEIGHTS, type=click.Path(file_okay=False, path_type=Path), help="Default: vision/weights."
)
@click.option("--seed", default=0, type=click.IntRange(0, 2**32), show_default=True)
@click.option("--effort", default=1.0, type=click.FloatRange(0, 10, min_open=True), help="Scales the scenes and steps.")
@click.option("--threads", default=1, type=click.IntRange(1), show_default=True)
def train(photos: tuple[Path, ...], out: Path, seed: int, effort: float, threads: int) -> None:
    """Train the reader from nothing, on a CPU. The old weights stay until both networks are done."""
    try:
        import torch

        from vision.train import networks
        from vision.train.classifying import train_classifier
        from vision.train.finding import train_finder
        from vision.train.photos import real_grounds, real_scenes, stock_grounds
    except ImportError as error:
        raise click.ClickException(f"Training needs {error.name}: run pip install '.[train]'.") from error
    try:
        real = real_scenes(photo for folder in photos for photo in Recording(folder).photos())
        out.mkdir(parents=True, exist_ok=True)
    except (ZonkError, OSError) as error:
        raise click.ClickException(str(error)) from error
    cv2.setNumThreads(1)
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    scenes, finder_steps, classifier_steps = (
        max(2, round(n * effort)) for n in (SCENES, FINDER_STEPS, CLASSIFIER_STEPS)
    )
    grounds = real_grounds(rng, real) + stock_grounds(rng)
    drawn = [random_scene(rng, grounds) for _ in trange(scenes, desc="scenes", mininterval=10)]
    finder, classifier = networks.finder(), networks.classifier()
    train_finder(rng, finder, drawn, real, finder_steps, RATE, None)
    train_classifier(rng, classifier, finder, drawn, real, classifier_steps, RATE, None)
    networks.export(finder, out / "finder.onnx")
    networks.export(classifier, out / "classifier.onnx")
    click.echo(
        f"Wrote finder.onnx and classifier.onnx to {out}, from {scenes} drawn scenes and {len(real)} photographs."
    )


if __name__ == "__main__":
    train()
