"""Follows simulated games from frames to the score sheet. A test of the logic, not of accuracy on real dice.

python -m tests.bench.play [--throws 2000] [--seed N] [--soft]
"""

import argparse
import random
import statistics
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import cv2

from tests.vision.filmed import Filmed
from tests.vision.footage import Scene
from zonk_table.game import events
from zonk_table.game.rules import PRESETS
from zonk_table.game.scoring import best_keep
from zonk_table.storage.store import Store

FIRST_SEED = 310_000
THROWS_A_TABLE = 50
MISHAPS = {None: 76, "table": 4, "away": 2, "cocked": 2, "spin": 3, "dribble": 3, "aim": 4, "over": 3, "rim": 3}
SOFT_THROWS = {"gentle": 60, "cup": 40}
DISTURBANCES = {None: 76, "nudge": 8, "bump": 4, "shadow": 4, "relight": 4, "hover": 4}
FAULTS = ("false Zs", "wrong players", "wrong values", "throws missed", "throws invented", "needless questions")


class Players:
    """Two untidy players, and what the table got wrong about them. They put a fault right by phone, and play on."""

    def __init__(self, seed, store, tally, footage, mishaps):
        self.mishaps = mishaps
        self.seed, self.tally, self.random = seed, tally, random.Random(seed)
        self.scene = footage(seed, fps=self.random.choice([15, 15, 15, 20, 30]), hold=self.random.random() < 0.8)
        self.filmed = Filmed(self.scene, store)
        self.delays, self.habits, self.due = [], [], 6
        self.passed = False  # The dice were passed on with no BANK, so the next throw banks.
        self.filmed.start()

    @property
    def score(self):
        game = self.filmed.game
        return [player["rounds"] for player in game["players"]], game["turn"]["points"], game["turn"]["dice_to_roll"]

    def take_throw(self):
        scene, play, before = self.scene, self.filmed.play, self.score
        thrower = (self.filmed.game["current"] + self.passed) % 2
        mishap = self.choose(self.mishaps)
        self.tally.update(throws=1, passed=int(self.passed))
        options = {
            "table": {"out": "table"},
            "away": {"out": "away"},
            "cocked": {"cocked": True},
            "spin": {"spin_s": 2},
            "dribble": {"dribble_s": self.random.uniform(0.2, 0.6)},
            "aim": {"aim": "hold"},
            "over": {"linger": "over"},
            "rim": {"linger": "rim"},
            "gentle": {"gentle": True},
        }
        values = [self.random.randint(1, 6) for _ in range(self.due)]
        play(scene.cup(values) if mishap == "cup" else scene.throw(values, **options.get(mishap, {})), scene.wait(0.4))
        # Players look at the table for its answer.
        for _ in range(12):
            answered = any(isinstance(event, events.Thrown | events.Asked) for _, event in self.filmed.events)
            if not (answered or self.filmed.table.view.offer):
                play(scene.wait(0.2))
        out = mishap in ("table", "away")
        if self.filmed.table.view.offer:
            self.tally["offered"] += 1
            self.filmed.press("bank")
            play(scene.wait(0.4))
        if not self.is_right(mishap, thrower):
            self.take_back(before)
            if self.passed:
                self.do("bank")
            self.do("roll", dice=list(scene.thrown)) if not out else self.call_out_of_tray()
        self.go_on(() if out else best_keep(scene.thrown, PRESETS["zonk"]).dice)

    def is_right(self, mishap, thrower):
        """False after a fault, and after a fair question too."""
        seen, scene = self.filmed.take(), self.scene
        self.tally[mishap] += 1
        if not seen:
            return self.fault("throws missed", seen)
        t, event = seen[-1]
        if sum(isinstance(event, events.Thrown) for _, event in seen) > 1:
            return self.fault("throws invented", seen)
        if isinstance(event, events.Asked):
            self.tally[f"{mishap}, asked"] += 1
            return mishap not in ("away", "cocked") and self.fault("needless questions", seen)
        if event.player != thrower:
            return self.fault("wrong players", seen)
        if mishap in ("table", "away"):
            return event.out or self.fault("wrong values", seen)
        keep = best_keep(scene.thrown, PRESETS["zonk"])
        if event.out or (event.points, len(event.kept)) != (keep.points, len(keep.dice)):
            return self.fault("false Zs" if keep.points and not event.points else "wrong values", seen)
        self.tally["other faces, same score"] += tuple(sorted(event.dice)) != scene.thrown
        self.delays.append(t - scene.rested_at)
        return len(seen) == 1 or self.fault("needless questions", seen)

    def go_on(self, keep):
        scene, play = self.scene, self.filmed.play
        left, self.habits = self.due - len(keep), []
        goes_on = keep and left and (left > 2 or self.random.random() < 0.5)
        banks, game = bool(keep and left and not goes_on), self.filmed.game
        may_win = game["players"][game["current"]]["score"] + game["turn"]["points"] >= game["target"]
        self.passed = banks and not may_win and self.choose({"no BANK": 30, None: 70}) is not None
        if banks and not self.passed:
            self.do("bank")
        if self.filmed.game["phase"] == "over":
            self.tally["games"] += 1
            self.filmed.start()
        before, self.due = self.score, left if goes_on else 6
        if goes_on:
            to = self.choose({"corner": 70, "stay": 15, "table": 15})
            sweep = self.choose({"sweep": 40, None: 60}) is not None
            play(scene.hold(keep, to=to, sweep=sweep))
            if not sweep:
                play(scene.wait(self.random.uniform(0.1, 0.6)))
                self.disturb()
        elif self.choose({"put down": 25, None: 75}):
            play(scene.gather(put_down=True), scene.wait(0.5))
            self.disturb()
        if (seen := self.filmed.take()) or self.score != before:
            thrown = [event for _, event in seen if isinstance(event, events.Thrown)]
            name = "needless questions" if seen else "wrong values"
            self.fault(("throws invented" if thrown[0].points else "false Zs") if thrown else name, seen)
            self.take_back(before)

    def take_back(self, score):
        while self.score != score or self.filmed.game["question"]:
            self.do("undo")

    def call_out_of_tray(self):
        self.do("foul", player=self.filmed.game["current"], reason="out_of_tray")

    def do(self, kind, **fields):
        done = self.filmed.act(kind, **fields)
        while not done.done():
            self.filmed.play(self.scene.wait(0.2))
        if done.exception() and kind != "undo":
            self.fault("needless questions", self.filmed.take())
            self.do("undo")
            return self.do(kind, **fields)
        done.result()
        self.filmed.play(self.scene.wait(0.2))
        return self.filmed.take()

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


def follow(throws, seed, footage, mishaps):
    tally, delays = Counter(), []
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        for table in range(-(-throws // THROWS_A_TABLE)):
            players = Players(seed + table, store, tally, footage, mishaps)
            while tally["throws"] < min(throws, THROWS_A_TABLE * (table + 1)):
                players.take_throw()
            delays += players.delays
            print(f"  {tally['throws']} throws so far", file=sys.stderr, flush=True)
    return tally, delays


def report(tally, delays):
    print(f"{tally['throws']} throws")
    for name in FAULTS:
        print(f"  {name}: {tally[name]}, of which {tally[f'{name}, tipped']} when a kept die was knocked over")
    print(f"  only offered, and counted with BANK: {tally['offered']}")
    print(f"  a knocked die taken for a thrown one, with the same score: {tally['other faces, same score']}")
    print(f"  thrown after the dice were passed on with no BANK: {tally['passed']}")
    for mishap, name in (("table", "out in view"), ("away", "out of view"), ("cocked", "cocked")):
        print(f"  {name}: {tally[mishap]}, of which {tally[f'{mishap}, asked']} were asked about")
    print(f"  last die at rest to score, median: {statistics.median(delays):.2f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=200)
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--soft", action="store_true", help="only gentle throws and cups, in a small tray")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    footage, mishaps = partial(Scene, plain=False), MISHAPS
    if options.soft:
        footage, mishaps = partial(Scene, size=(960, 600), small=True), SOFT_THROWS
    report(*follow(options.throws, options.seed, footage, mishaps))


if __name__ == "__main__":
    main()
