"""Scores the table on filmed turns, slips and games. Nobody corrects it: only its own questions are answered.

python -m tests.bench.films.score FOLDER... [--stored] [--slow 10] [--only TEXT] [--tell] [--pack FILE]

What the watcher saw is stored beside each film, so that `--stored` scores a change to the referee in seconds. In place
of a folder, give a file that `--pack` has written.
"""

import argparse
import json
import statistics
from collections import Counter
from pathlib import Path

import cv2

from firmware.cameras.video import video_frames
from firmware.replay.presses_file import load_presses
from tests.bench.films import stored
from tests.bench.films.audience import Audience
from tests.bench.films.faults import GRAVE, Judgement, judge_play, judge_turn
from tests.bench.films.stored import Film
from vision.calibration.tray import Calibration


def watch_film(video: Path, slow) -> Film:
    truth = json.loads(video.with_suffix(".truth.json").read_text())
    for throw in truth["throws"]:
        del throw["places"]
    frames = stored.watch(video_frames(video), Calibration.load(video.with_suffix(".cal.json")), slow)
    return Film(video.stem, truth, load_presses(video.with_suffix(".presses")), frames)


def films_in(path: Path, *, use_stored=False, slow=0.0, only=""):
    if not path.is_dir():
        yield from (film for film in stored.load(path) if only in film.name)
        return
    ending = ".slow.xz" if slow else ".seen.xz"
    files = [*path.glob("*.truth.json"), *path.glob(f"*{ending}")]
    for name in sorted({file.name.partition(".")[0] for file in files if only in file.name}):
        store, video = path / f"{name}{ending}", path / f"{name}.mp4"
        if video.exists() and not (use_stored and store.exists()):
            stored.save(store, [watch_film(video, slow)])
        yield from stored.load(store)


def judge(film: Film, *, tell=False) -> Judgement:
    audience = Audience(film)
    found = (judge_turn if kind_of(film) == "turn" else judge_play)(film.truth, audience.said)
    found.held = bool(audience.held)
    if tell:
        true = [{"t": throw["thrown_s"], "type": "TRUE"} | _gist(throw) for throw in film.truth["throws"]]
        true += [{"t": t, "type": "PRESS", "button": button} for t, button in film.presses]
        for line in sorted(true + audience.said[:-1], key=lambda line: line["t"]):
            print(f"  {line['t']:7.2f}", line["type"], *(f"{key}={line[key]}" for key in list(line)[2:]))
    return found


def _gist(throw):
    return {key: throw[key] for key in ("player", "dice", "verdict", "rest_s", "out", "tipped") if key in throw}


def kind_of(film):
    return film.truth.get("kind", "turn")


def score(films, *, tell=False) -> dict[str, Counter]:
    """Prints each bad film and the totals. Gives a tally for each kind of film, in which faults are counted by film."""
    tallies, delays = {}, []
    for film in films:
        found, tally = judge(film, tell=tell), tallies.setdefault(kind_of(film), Counter())
        delays += found.delays
        tally.update({fault.kind for fault in found.faults})
        tally.update(films=1, throws=len(film.truth["throws"]), questions=len(found.questions))
        tally.update(clean=found.clean, held=found.clean and found.held, sheets=found.sheet_right)
        if not found.clean:
            first, *others = found.faults or found.questions
            later = sorted({fault.kind for fault in others if fault.kind in GRAVE} - {first.kind})
            notes = [f"later {kind}" for kind in later] + [f"asked {len(found.questions)}"] * bool(found.questions)
            print(f"{film.name} at {first.t:.1f} s: {first.kind} {first.detail}", *notes, sep="; ", flush=True)
    for kind, tally in tallies.items():
        print(_summary(kind, tally))
    if delays:
        print(f"Rest to score, on the footage's clock: median {statistics.median(delays):.2f} s")
    return tallies


def _summary(kind, tally):
    good = {
        "turn": f"{tally['clean']:d} clean",
        "slip": f"{tally['clean']:d} right with no press, or held in the right question ({tally['held']:d} held)",
        "game": f"{tally['sheets']:d} sheets right, {tally['clean']:d} games clean",
    }[kind]
    lesser = sorted(tally.keys() - {*GRAVE, "films", "throws", "questions", "clean", "held", "sheets"})
    faults = ", ".join(f"{name} {tally[name]}" for name in (*GRAVE, *lesser))
    return (
        f"{tally['films']} {kind} films, {tally['throws']} throws: {good}; {tally['questions']} needless questions\n"
        f"  Films with each fault: {faults}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--stored", action="store_true", help="use what the watcher saw last time, where it is there")
    parser.add_argument("--slow", type=float, default=0, help="make every frame and read take this many times as long")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the films whose names have this in them")
    parser.add_argument("--tell", action="store_true", help="print all that the table said, beside the truth")
    parser.add_argument("--pack", type=Path, metavar="FILE", help="also write what was seen in all films to one file")
    args = parser.parse_args()
    if absent := [folder for folder in args.folders if not folder.exists()]:
        parser.error(f"There is no {absent[0]}.")
    cv2.setNumThreads(1)
    packed = []
    for folder in args.folders:
        print(f"== {folder}", flush=True)
        films = films_in(folder, use_stored=args.stored, slow=args.slow, only=args.only)
        if args.pack:
            packed += (films := list(films))
        score(films, tell=args.tell)
    if args.pack:
        stored.save(args.pack, packed)


if __name__ == "__main__":
    main()
