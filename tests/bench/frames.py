"""What a frame costs the watcher at 2304x1296, against one read by a plain blob counter in the same run.

python -m tests.bench.frames [FILM.mp4...]

It follows the given films, enlarged, or else a simulated turn.
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

from firmware.cameras.video import video_frames
from tests.bench.reader import count_blobs
from vision.calibration.tray import Calibration
from vision.frame import Frame
from vision.sim.footage import Scene
from vision.watcher import Watcher

PI_SIZE = (2304, 1296)


def simulated():
    scene = Scene(300_000, PI_SIZE, fps=30, plain=False)
    turn = [scene.wait(0.5), scene.throw((1, 5, 2, 3, 3, 4)), scene.wait(1), scene.hold((1, 5)), scene.throw(4)]
    return scene.calibration, (frame for move in (*turn, scene.wait(1), scene.gather()) for frame in move)


def filmed(path):
    return Calibration.load(path.with_suffix(".cal.json")).fitted(PI_SIZE), video_frames(path)


def seconds(work, *arguments):
    began = time.thread_time()
    work(*arguments)
    return time.thread_time() - began


def main():
    cv2.setNumThreads(1)
    in_play, idle, blobs = [], [], []
    for calibration, frames in [filmed(Path(path)) for path in sys.argv[1:]] or [simulated()]:
        watcher = Watcher(calibration)
        for number, frame in enumerate(frames):
            picture = cv2.resize(frame.full(), PI_SIZE)
            frame = Frame(frame.t, PI_SIZE, frame.small, frame.thumb, picture.view)
            in_play.append(seconds(watcher.see, frame))
            if number % 30 == 0:
                blobs.append(seconds(count_blobs, picture, calibration.die_px))
        later = [Frame(frame.t + n / 30, PI_SIZE, frame.small, frame.thumb, picture.view) for n in range(1, 200)]
        idle += [seconds(watcher.see, frame) for frame in later][100:]
    for name, cost in (("An idle frame", np.mean(idle)), ("In play, 90th percentile", np.percentile(in_play, 90))):
        print(f"{name}: {cost * 1000:.2f} ms, 1/{np.median(blobs) / cost:.1f} of a blob counter's read")


if __name__ == "__main__":
    main()
