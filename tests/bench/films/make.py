"""Films play with rigid-body dice, a jointed hand and cast shadows. The pictures are rendered, not real.

python -m tests.bench.films.make OUT --turns 96 [--hard]    single turns that keep the rules
python -m tests.bench.films.make OUT --slips 100            a turn with one slip, and the next player's first throw
python -m tests.bench.films.make OUT --games 20             whole games of two or three players

It needs the `film` extra, and Debian's libosmesa6 and ffmpeg. Each film is NAME.mp4, NAME.cal.json, NAME.presses and
NAME.truth.json. Films that are there already are kept. A throw that would end cocked is thrown afresh.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from tests.bench.films.game import SLIPS, FilmedGame
from tests.bench.films.scenes import HARD_SCENES, SCENES, random_scene

MOST_TURNS = 200


def film_turn(path, rng, scene):
    game = FilmedGame(scene, rng, path, bank_at=600)
    game.play_turn()
    game.save(kind="turn", entry=game.turns[0]["entry"])


def film_slip(path, rng, slip):
    game = FilmedGame(random_scene(rng), rng, path, slips=[slip], bank_at=150)
    game.play_turn(slip)
    game.first_throw()
    game.save(kind="slip")


def film_game(path, rng, kinds, slip_rate, target):
    slips = [str(rng.choice(kinds)) if rng.random() < slip_rate else None for _ in range(MOST_TURNS)]
    game = FilmedGame(random_scene(rng), rng, path, players=int(rng.choice([2, 2, 3])), slips=slips)
    for slip in slips:
        game.play_turn(slip, target)
        if game.total(game.turns[-1]["player"]) >= target:
            break
    game.save(kind="game", rules={"end": "reach", "target": target})


def films_wanted(args):
    """Each film's name and seed, the function that makes it, and that function's last arguments."""
    scenes = HARD_SCENES if args.hard else SCENES
    for seed in range(args.seed, args.seed + args.turns):
        yield scenes[seed % len(scenes)].name, seed, film_turn, [scenes[seed % len(scenes)]]
    for seed in range(args.seed, args.seed + args.slips):
        yield args.kinds[seed % len(args.kinds)], seed, film_slip, [args.kinds[seed % len(args.kinds)]]
    for seed in range(args.seed, args.seed + args.games):
        yield "game", seed, film_game, [args.kinds, args.slip_rate, args.target]


def main():
    slips = "\n".join(f"  {name:14}{what}" for name, what in SLIPS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"slips:\n{slips}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path)
    for kind in ("--turns", "--slips", "--games"):
        parser.add_argument(kind, type=int, default=0, metavar="N")
    parser.add_argument("--seed", type=int, default=0, help="of the first film")
    parser.add_argument("--hard", action="store_true", help="gentle throws, a dim webcam and hasty players")
    parser.add_argument("--kinds", nargs="+", choices=SLIPS, default=list(SLIPS), metavar="SLIP")
    parser.add_argument("--slip-rate", type=float, default=0.2, help="the share of a game's turns that have a slip")
    parser.add_argument("--target", type=int, default=2000, help="the score that wins a game")
    args = parser.parse_args()
    if not (args.turns or args.slips or args.games):
        parser.error("Say how many --turns, --slips or --games to film.")
    cv2.setNumThreads(1)
    args.out.mkdir(parents=True, exist_ok=True)
    for name, seed, film, how in films_wanted(args):
        path = args.out / f"{name}-{seed:04}.mp4"
        if not path.with_suffix(".truth.json").exists():
            film(path, np.random.default_rng(seed), *how)
            print(path.name, flush=True)


if __name__ == "__main__":
    main()
