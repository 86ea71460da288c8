"""Scores the table on filmed turns. Nobody corrects it: a question takes its likely answer.

python -m tests.bench.films.score FOLDER [--stored] [--slow 10] [--cases DIR]

The watcher's observations are stored beside each film, so that `--stored` scores a change to the referee in seconds.
"""

import argparse
import json
import pickle
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import cv2

from firmware.cameras.video import video_frames
from firmware.replay.presses_file import load_presses
from firmware.runtime.playback import Playback
from tests.bench.cases import CaseKeeper
from tests.bench.films.faults import first_fault
from vision.calibration.tray import Calibration
from vision.watcher import Watcher
from zonk_table.game.actions import parse_start
from zonk_table.storage.store import Store
from zonk_table.table.listener import Listener
from zonk_table.table.table import Options
from zonk_table.view.encoding import to_json
from zonk_table.view.notices import notices_of


def watch(video, slow):
    """Each moment's time, activity and observation. With `slow`, frames that pass while the watcher works are lost."""
    watcher, moments, free_at, waiting = Watcher(Calibration.load(video.with_suffix(".cal.json"))), [], 0.0, None

    def see(frame):
        began = time.thread_time()
        seen = watcher.see(frame) if frame else watcher.finish()
        t = max(free_at, frame.t if frame else 0) + (time.thread_time() - began) * slow
        moments.append(SimpleNamespace(t=t, activity=watcher.activity, seen=seen and replace(seen, picture=bytes)))
        return t

    for frame in video_frames(video):
        if waiting and frame.t > free_at:
            free_at = see(waiting)
        waiting = frame
    free_at = see(waiting)
    see(None)
    return moments


class StoredWatcher:
    needs_calibration = False

    def see(self, moment):
        self.activity = moment.activity
        return moment.seen

    def reset(self):
        pass

    def finish(self):
        pass


class Events(Listener):
    """The lines that `zonk replay --json` would print."""

    def __init__(self, video, moments, referee):
        self.lines = []
        with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
            how = {"referee": referee, "options": Options(seat_buttons=False), "answer_likely": True}
            self._playback = playback = Playback(store, StoredWatcher(), listeners=[self], **how)
            playback.table.start(parse_start({"players": ["A", "B"], "first": 0}))
            playback.play(moments, load_presses(video.with_suffix(".presses")))
            playback.finish()
            self.lines.append({"t": playback.t, "type": "game", "game": playback.table.view.game_json()})

    def stepped(self, step, view):
        self.lines += [{"t": self._playback.t} | to_json(notice) for notice in notices_of(step)]

    def offered(self, dice):
        self.lines.append({"t": self._playback.t, "type": "offer"})


def score(folder, *, stored, slow, cases):
    tally, delays = Counter(), []
    for file in sorted(folder.glob("*.truth.json")):
        truth, video = json.loads(file.read_text()), file.with_name(file.name.replace(".truth.json", ".mp4"))
        store = video.with_suffix(".slow-seen" if slow else ".seen")
        if not (stored and store.exists()):
            store.write_bytes(pickle.dumps(watch(video, slow)))
        referee = CaseKeeper()
        fault, asked, waits = first_fault(truth, Events(video, pickle.loads(store.read_bytes()), referee).lines)
        delays += waits
        tally.update({"turns": 1, "throws": len(truth["throws"]), "clean": not (fault or asked), "questions": asked})
        tally.update([fault] if fault else [])
        if fault or asked:
            print(video.name, fault or "", f"asked {asked}" * bool(asked), flush=True)
        if cases:
            for throw in truth["throws"]:
                times = {"from_s": throw["thrown_s"], "rest_s": throw["rest_s"], "to_s": throw["rest_s"] + 3}
                referee.label(throw["dice"], out=bool(throw["out"]), **times)
            referee.save(cases / f"{video.stem}.cases")
    print(", ".join(f"{name} {count:d}" for name, count in tally.items()))
    print(f"Rest to score, on the footage's clock: median {statistics.median(delays or [0]):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--stored", action="store_true", help="use the observations of the last run, where there are any"
    )
    parser.add_argument("--slow", type=float, default=0, help="make every frame and read take this many times as long")
    parser.add_argument("--cases", type=Path, help="keep what the referee was shown, for tests.bench.fit")
    cv2.setNumThreads(1)
    score(**vars(parser.parse_args()))
