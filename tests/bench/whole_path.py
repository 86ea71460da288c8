"""What the table costs at 2304x1296 and 30 frames a second, in reads by a plain blob counter in the same run.

python -m tests.bench.whole_path [--baseline FILE.py] [--profile] [FILM.mp4...]

Frames go from the buffers of a fake libcamera, through the real picamera2, the Pi adapter, the queue, the check of
soundness, the watcher and the report recorder, to the Table and its disk. All threads count, but for the time that it
takes to paint the buffers. It plays the given films, enlarged, or else a simulated turn.
"""

import argparse
import cProfile
import pstats
import runpy
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest

from firmware.cameras.pi import BUFFERS, PiCamera
from firmware.replay.presses_file import load_presses
from firmware.runtime.capture import Capture
from firmware.runtime.program import Program
from firmware.settings import Settings
from tests.bench.reader import count_blobs
from tests.firmware import fake_libcamera
from tests.vision.footage import Scene
from vision.calibration.tray import Calibration
from zonk_table.game.actions import parse_start
from zonk_table.storage.store import Store

SIZE, FPS = (2304, 1296), 30
WARM_UP_S, SETTLE_S, IDLE_S = 1, 3, 5


def simulated():
    scene = Scene(300_000, (1280, 720), fps=FPS, plain=False)
    turn = [scene.wait(0.5), scene.throw((1, 5, 2, 3, 3, 4)), scene.wait(1), scene.hold((1, 5)), scene.throw(4)]
    return scene.calibration, (frame.full() for move in (*turn, scene.wait(1)) for frame in move), []


def filmed(path):
    def pictures():
        video = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        assert round(video.get(cv2.CAP_PROP_FPS)) == FPS, f"{path} must have {FPS} frames a second"
        while (picture := video.read()[1]) is not None:
            yield picture

    return Calibration.load(path.with_suffix(".cal.json")), pictures(), load_presses(path.with_suffix(".presses"))


class Rig(ExitStack):
    """A running table that takes one frame at a time, on the film's clock."""

    def __init__(self, sensor, calibration, presses, profile):
        super().__init__()
        self.t, self._sensor, self._presses, self._profile = -WARM_UP_S, sensor, list(presses), profile
        settings = Settings(data=Path(self.enter_context(tempfile.TemporaryDirectory())), camera="picamera")
        calibration.save(settings.calibration_path)
        sensor.shutter = threading.Semaphore(0)
        self._camera = self.enter_context(closing(PiCamera(clock=lambda: self.t)))
        self.callback(sensor.shutter.release, 9 * BUFFERS)
        store = self.enter_context(Store(settings.data))
        self._program = self.enter_context(Program(settings, store, camera=self._camera, clock=lambda: self.t))
        self._program.table.start(parse_start({"players": ["Ada", "Bo"], "first": 0}))
        self._queue = Capture(lambda: self.t)

    def play(self, pictures):
        """The processor time of each frame, and whether it had a look. Then the time of the other threads."""
        frames, began, own = [], time.process_time() - self._sensor.painting_s, time.thread_time()
        for self._sensor.picture in pictures:
            self.t += 1 / FPS
            self._sensor.shutter.release()
            before = time.thread_time()
            has_looked = self._profile.runcall(self._step) if self._profile else self._step()
            frames.append((time.thread_time() - before, has_looked))
        return frames, time.process_time() - self._sensor.painting_s - began - (time.thread_time() - own)

    def _step(self):
        program, frame = self._program, self._camera.read()
        looks = []
        self._queue.fill([replace(frame, full=lambda: looks.append(self.t) or frame.full())])
        queued, _ = islice(self._queue.drain(program.threads.stop), 2)  # the second is the end of this one frame
        program.watching.see(queued)
        while self._presses and self._presses[0][0] <= self.t:
            button = self._presses.pop(0)[1]
            program.table.edge(button, True, self.t - 0.05)
            program.table.edge(button, False, self.t)
        program.tick()
        return bool(looks)


def with_grain(picture, seconds):
    grains = np.random.default_rng(0).integers(0, 5, (7, *picture.shape), np.uint8)
    return (cv2.addWeighted(picture, 1, grains[number % 7], 1, -2) for number in range(seconds * FPS))


def main(films, baseline, profile):
    cv2.setNumThreads(1)
    read = runpy.run_path(baseline)["read_dice"] if baseline else count_blobs
    frames, others, units = defaultdict(list), defaultdict(float), []

    def timing_the_baseline(pictures, die_px):
        for number, picture in enumerate(pictures):
            if number % FPS == FPS // 2:
                large, began = cv2.resize(picture, SIZE), time.thread_time()
                read(large, die_px=die_px)
                units.append(time.thread_time() - began)
            yield picture

    with pytest.MonkeyPatch.context() as patch:
        sensor = fake_libcamera.install(patch).plug()
        patch.setattr("picamera2.picamera2.DmaAllocator", fake_libcamera.Allocator)
        for calibration, pictures, presses in map(filmed, films) if films else [simulated()]:
            with Rig(sensor, calibration, presses, profile) as rig:
                rig.play(with_grain(next(pictures), WARM_UP_S))
                for name in ("play", "settling", "idle"):
                    if name == "play":
                        shown = timing_the_baseline(pictures, calibration.fitted(SIZE).die_px)
                    else:
                        shown = with_grain(sensor.picture, SETTLE_S if name == "settling" else IDLE_S)
                    timed, other_threads = rig.play(shown)
                    frames[name] += timed
                    others[name] += other_threads

    unit = statistics.median(units)
    print(f"One read by the blob counter: {1000 * unit:.1f} ms")
    for name, words in (("play", "A second of play"), ("idle", "A second with nothing moving")):
        seconds = len(frames[name]) / FPS
        own, other = sum(cost for cost, _ in frames[name]) / seconds / unit, others[name] / seconds / unit
        print(f"{words}: {own + other:.2f} reads, of which {other:.2f} on picamera2's and the recorder's threads")
    looks, plain = ([cost for cost, looked in frames["play"] if looked == wanted] for wanted in (True, False))
    extra = (statistics.mean(looks) - statistics.mean(plain)) / unit
    print(f"A look adds {extra:.2f} reads to its frame, {len(looks) * FPS / len(frames['play']):.1f} times a second")
    if profile:
        pstats.Stats(profile).sort_stats("cumulative").print_stats(60)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("films", nargs="*", type=Path)
    parser.add_argument("--baseline", help="a file with read_dice(picture, die_px=), in place of our own blob counter")
    parser.add_argument("--profile", action="store_true", help="print where the time goes, which also adds to it")
    given = parser.parse_args()
    main(given.films, given.baseline, cProfile.Profile(time.thread_time) if given.profile else None)
