"""Scores the table on the real clips from a fixed camera, which are in ../shared and not in the project.

python -m tests.bench.films.clips [--keep FOLDER] [--slow 10]

Each clip is one throw of five dice. Every ordered pair is joined, with no BANK between, so the first throw must be
banked and the second be the next player's. Each clip is also played alone at lower frame rates, with its frames blurred
together as a longer exposure would blur them. The labels are a model's.
"""

import argparse
import json
from itertools import islice, product
from pathlib import Path

import cv2

from firmware.cameras.video import video_frames
from tests.bench.films import stored
from tests.bench.films.score import score
from vision.calibration.tray import Calibration
from vision.frame import Frame
from zonk_table.game.rules import Rules
from zonk_table.game.scoring import best_keep

SHARED = Path(__file__).parents[4] / "shared"
VIDEOS, CALIBRATION = SHARED / "dice/videos", SHARED / "faults/no-bank.cal.json"
CLIP_FPS = 30
ROLL_S = 1.5  # The labels say only when the dice rest.


def frames_of(names, merged, starts):
    """The clips one after another, with every `merged` frames as one. Adds each clip's start to `starts`."""
    t = 0.0
    for name in names:
        starts.append(t)
        frames = video_frames(VIDEOS / name)
        while len(group := list(islice(frames, merged))) == merged:
            picture = group[0].full()
            for count, frame in enumerate(group[1:], 2):
                picture = cv2.addWeighted(picture, 1 - 1 / count, frame.full(), 1 / count, 0)
            t = starts[-1] + group[-1].t
            yield Frame.of(t, picture)
        t += 1 / CLIP_FPS


def film_of(title, names, labels, merged, slow):
    starts, throws = [], []
    frames = stored.watch(frames_of(names, merged, starts), Calibration.load(CALIBRATION), slow)
    for player, (name, start_s) in enumerate(zip(names, starts, strict=True)):
        (rest,) = labels[name]["rests"]
        rest_s, dice = start_s + rest["from_s"], sorted(face for _, _, face in rest["dice"])
        times = {"thrown_s": rest_s - ROLL_S, "rest_s": rest_s}
        throws.append(
            times | {"dice": dice, "player": player, "turn": player, "verdict": "count", "out_in_view": False}
        )
    turns = [{"player": 0, "entry": best_keep(throw["dice"], Rules(dice=5)).points} for throw in throws[:-1]]
    sheet = [[turn["entry"] for turn in turns], []]
    truth = {"kind": "slip", "rules": {"dice": 5}, "throws": throws, "turns": turns, "sheet": sheet}
    return stored.Film(title, truth, [], frames)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, help="store what was seen here, for tests.bench.films.score")
    parser.add_argument("--slow", type=float, default=0, help="make every frame and read take this many times as long")
    parser.add_argument("--only", default="", metavar="TEXT", help="only such films as pair-1-2, pair or 15fps")
    args = parser.parse_args()
    if not VIDEOS.is_dir():
        print("Skipped: the clips in ../shared are not here.")
        return
    cv2.setNumThreads(1)
    labels = json.loads((VIDEOS / "labels.json").read_text())
    clips = dict(enumerate(sorted(name for name in labels if labels[name]["camera"] == "fixed"), 1))
    pairs = [(f"pair-{a}-{b}", [clips[a], clips[b]], 1) for a, b in product(clips, clips)]
    singles = [(f"clip-{a}-{CLIP_FPS // merged}fps", [clips[a]], merged) for merged in (2, 3, 4) for a in clips]
    for heading, wanted in (("Pairs with no BANK", pairs), ("Single clips at 15, 10 and 7.5 frames a second", singles)):
        print(f"== {heading}", flush=True)
        films = [
            film_of(title, names, labels, merged, args.slow) for title, names, merged in wanted if args.only in title
        ]
        for film in films if args.keep else ():
            args.keep.mkdir(parents=True, exist_ok=True)
            stored.save(args.keep / f"{film.name}.seen.xz", [film])
        score(films)


if __name__ == "__main__":
    main()
