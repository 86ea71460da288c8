"""Films turns with rigid-body dice, jointed hands and cast shadows. The pictures are rendered, not real.

python -m tests.bench.films.make OUT --turns 96 --seed 0 [--hard]

It needs the `film` extra, and Debian's libosmesa6 and ffmpeg. Each turn takes about 20 s of one core, and gives
NAME.mp4, NAME.cal.json, NAME.presses and NAME.truth.json. A throw that would end cocked is thrown afresh.
"""

import argparse
from pathlib import Path

import cv2

from tests.bench.films.scenes import HARD_SCENES, SCENES, Scene
from tests.bench.films.turn import Turn


def film(out: Path, scenes: list[Scene], seeds: range) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        scene = scenes[seed % len(scenes)]
        path = out / f"{scene.name}-{seed:04}.mp4"
        if not path.with_suffix(".truth.json").exists():
            Turn(scene, seed, path).save()
            print(path.name, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--turns", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--hard", action="store_true", help="gentle throws under a slow hand, a dim webcam, hasty players"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    film(args.out, HARD_SCENES if args.hard else SCENES, range(args.seed, args.seed + args.turns))
