"""Follows simulated games from frames to the score sheet. A test of the logic, not of accuracy on real dice.

python -m tests.bench.play [--throws 2000] [--seed N]
"""

import argparse
import importlib.util
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import cv2

from tests.vision.collage import Collage
from tests.vision.filmed import Filmed
from tests.vision.marks import PUBLIC_PHOTOS
from vision.sim.footage import Scene
from vision.watcher import Watcher
from zonk_table.game import events
from zonk_table.game.rules import PRESETS
from zonk_table.game.scoring import best_keep
from zonk_table.storage.store import Store

FIRST_SEED = 300_000
THROWS_A_TABLE = 20
PI_SIZE = (2304, 1296)
SIMULATED = partial(Scene, plain=False)
AS_ON_A_PI = partial(SIMULATED, size=PI_SIZE)
BLOB_BASELINE = Path(__file__).parents[3] / "shared/tools/blob_baseline.py"
MISHAPS = {None: 76, "table": 4, "away": 2, "cocked": 2, "spin": 3, "dribble": 3, "aim": 4, "over": 3, "rim": 3}
DISTURBANCES = {None: 76, "nudge": 8, "bump": 4, "shadow": 4, "relight": 4, "hover": 4}
FAULTS = ("false Zs", "wrong values", "throws missed", "throws counted twice or invented", "needless questions")


class Players:
    """Two untidy players, and what the table got wrong about them. After a fault they start a new game."""

    def __init__(self, seed, store, tally, *, footage=SIMULATED, slowdown=1):
        self.seed, self.tally, self.random = seed, tally, random.Random(seed)
        self.scene = footage(seed, fps=self.random.choice([15, 15, 15, 20, 30]), hold=self.random.random() < 0.8)
        self.filmed = Filmed(self.scene, store, slowdown=slowdown)
        self.delays, self.habits, self.games = [], [], 0
        self.restart()

    def restart(self):
        self.filmed.play(self.scene.gather(), self.scene.wait(0.3))
        self.filmed.start()
        self.filmed.take()
        self.due = 6

    def take_throw(self):
        scene, play = self.scene, self.filmed.play
        self.habits = self.habits[-2:]
        mishap = self.choose(MISHAPS)
        self.tally["throws"] += 1
        options = {
            "table": {"out": "table"},
            "away": {"out": "away"},
            "cocked": {"cocked": True},
            "spin": {"spin_s": 2},
            "dribble": {"dribble_s": self.random.uniform(0.2, 0.6)},
            "aim": {"aim": "hold"},
            "over": {"linger": "over"},
            "rim": {"linger": "rim"},
        }
        play(scene.throw(self.due, **options.get(mishap, {})), scene.wait(0.5))
        # Players look at the table for its answer.
        for _ in range(12):
            if not any(isinstance(event, events.Thrown | events.Asked) for _, event in self.filmed.events):
                play(scene.wait(0.2))
        if not self.check(mishap):
            return self.restart()
        if self.filmed.game["phase"] == "over":
            self.games += 1
            return self.restart()
        return self.go_on(mishap)

    def check(self, mishap):
        seen, scene = self.filmed.take(), self.scene
        if mishap in ("table", "away"):
            name = "out in view" if mishap == "table" else "out of view"
            self.tally[name] += 1
            kind = events.Thrown if mishap == "table" else events.Asked
            right = len(seen) == 1 and isinstance(seen[0][1], kind) and (mishap == "away" or seen[0][1].out)
            self.tally[f"{name}, right"] += right
            if not right:
                self.fault(f"{name}, wrong", seen)
            return right and mishap == "table"
        if mishap == "cocked" and len(seen) == 1 and isinstance(seen[0][1], events.Asked):
            self.tally["cocked dice asked about"] += 1
            return False
        if not seen:
            return self.fault("throws missed", seen)
        t, event = seen[-1]
        if len(seen) > 1:
            return self.fault("throws counted twice or invented", seen)
        if isinstance(event, events.Asked):
            return self.fault("needless questions", seen)
        if event.out or tuple(sorted(event.dice)) != scene.thrown:
            scores = best_keep(scene.thrown, PRESETS["zonk"]).points
            return self.fault("false Zs" if event.out or (scores and not event.points) else "wrong values", seen)
        self.tally["cocked dice counted as they lay"] += mishap == "cocked"
        self.delays.append(t - scene.rested_at)
        return True

    def go_on(self, mishap):
        scene, play = self.scene, self.filmed.play
        keep = () if mishap == "table" else best_keep(scene.thrown, PRESETS["zonk"]).dice
        left, self.habits = self.due - len(keep), []
        if keep and left and (left > 2 or self.random.random() < 0.5):
            to = self.choose({"corner": 70, "stay": 15, "table": 15})
            sweep = self.choose({"sweep": 40, None: 60}) is not None
            play(scene.hold(keep, to=to, sweep=sweep))
            self.due = left
            if not sweep:
                play(scene.wait(self.random.uniform(0.1, 0.6)))
                self.disturb()
        else:
            if keep and left:
                self.filmed.press("bank")
                play(scene.wait(0.3))
            self.due = 6
            if self.choose({"put down": 25, None: 75}):
                play(scene.gather(put_down=True), scene.wait(0.5))
                self.disturb()
            if self.filmed.game["phase"] == "over":
                self.games += 1
                self.restart()
        game, seen = self.filmed.game, self.filmed.take()
        if seen or game["turn"]["dice_to_roll"] != self.due:
            thrown = [event for _, event in seen if isinstance(event, events.Thrown)]
            name = "needless questions" if seen else "wrong values"
            if thrown:
                name = "throws counted twice or invented" if thrown[0].points else "false Zs"
            self.fault(name, seen)
            self.restart()

    def disturb(self):
        if name := self.choose(DISTURBANCES):
            move = self.scene.hover(1) if name == "hover" else getattr(self.scene, name)()
            self.filmed.play(move, self.scene.wait(0.4))

    def choose(self, odds):
        (habit,) = self.random.choices(list(odds), list(odds.values()))
        self.habits += [habit] * bool(habit)
        return habit

    def fault(self, name, seen):
        self.tally[name] += 1
        self.tally[f"{name}, tipped"] += self.scene.tipped
        told = [(round(t, 1), str(getattr(event, "doubt", "throw")), event.dice) for t, event in seen]
        where = f"seed {self.seed} at {self.scene.t:.1f} s{', tipped' * self.scene.tipped}"
        print(f"  {name}: {where}, {self.habits}, {self.scene.thrown} taken as {told}", file=sys.stderr, flush=True)
        return False


def follow(throws, seed, **options):
    tally, delays = Counter(), []
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        for table in range(-(-throws // THROWS_A_TABLE)):
            players = Players(seed + table, store, tally, **options)
            while tally["throws"] < min(throws, THROWS_A_TABLE * (table + 1)):
                players.take_throw()
            delays += players.delays
            if table % 10 == 9:
                print(f"  {tally['throws']} throws so far", file=sys.stderr, flush=True)
    return tally, delays


def report(title, tally, delays):
    print(f"{title}: {tally['throws']} throws")
    for name in FAULTS:
        print(f"  {name}: {tally[name]}, of which {tally[f'{name}, tipped']} when a kept die was knocked over")
    for name in ("cocked dice asked about", "cocked dice counted as they lay"):
        print(f"  {name}: {tally[name]}")
    print(f"  out in view, called: {tally['out in view, right']} of {tally['out in view']}")
    print(f"  out of view, asked about: {tally['out of view, right']} of {tally['out of view']}")
    print(f"  last die at rest to score, median: {statistics.median(delays):.2f} s", flush=True)


def cpu_s(work, items):
    began = time.process_time()
    for item in items:
        work(item)
    return (time.process_time() - began) / len(items)


def idle_cost(seed):
    scene = Scene(seed, PI_SIZE, fps=30, plain=False)
    watcher = Watcher(scene.calibration)
    for move in (scene.wait(0.3), scene.throw(6), scene.wait(3)):
        for frame in move:
            watcher.see(frame)
    idle_s, picture = cpu_s(watcher.see, list(scene.wait(10))), frame.full()
    print(f"A frame while nothing moves: {idle_s * 1000:.2f} ms")
    if not BLOB_BASELINE.exists():
        print(f"  not compared: there is no {BLOB_BASELINE}")
        return
    spec = importlib.util.spec_from_file_location("blob_baseline", BLOB_BASELINE)
    baseline = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(baseline)
    blob_s = cpu_s(lambda picture: baseline.read_dice(picture, die_px=scene.calibration.die_px), [picture] * 5)
    print(f"  1/{blob_s / idle_s:.0f} of a blob-baseline read ({blob_s * 1000:.0f} ms)", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=200)
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--only", choices=["play", "collage", "slow", "idle"])
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.only in (None, "play"):
        report("Play", *follow(options.throws, options.seed))
    if options.only in (None, "collage") and PUBLIC_PHOTOS.is_dir():
        report("Dice cut from photographs", *follow(min(options.throws, 200), options.seed, footage=Collage))
    if options.only in (None, "slow"):
        slow = follow(min(options.throws, 60), options.seed + 50_000, footage=AS_ON_A_PI, slowdown=10)
        report("Each read ten times slower, at 2304x1296", *slow)
    if options.only in (None, "idle"):
        idle_cost(options.seed)


if __name__ == "__main__":
    main()
