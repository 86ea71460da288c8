"""The reader's time beside a blob counter's, and its peak memory: python -m tests.bench.reader"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from tests.vision.drawn import throw
from vision import read_dice

SIZE, DIE_PX, FRAMES, ROUNDS = (2304, 1296), 56, 5, 5
BLOB_DIE_PX = 48
BOX_PX = 0.75 * DIE_PX
"""From a die's centre to the sides of its box."""
MEMORY = """
import re, sys, cv2, vision
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024
cv2.setNumThreads(1)
picture = cv2.imread(sys.argv[1])
before = peak()
vision.read_dice(picture, float(sys.argv[2]))
print(f"Peak memory: {peak()} MB, of which Python, OpenCV and the frame take {before} MB")
"""


def count_blobs(picture, die_px):
    """The usual method: round dark blobs of a pip's size, joined into dice by thickening them until they touch."""
    scale = BLOB_DIE_PX / die_px
    grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), None, fx=scale, fy=scale)
    wanted = cv2.SimpleBlobDetector_Params()
    wanted.minArea, wanted.maxArea = 20, 300
    wanted.filterByCircularity, wanted.minCircularity = True, 0.65
    wanted.minInertiaRatio = 0.5
    pips = [tuple(map(round, blob.pt)) for blob in cv2.SimpleBlobDetector_create(wanted).detect(grey)]
    joined = np.zeros((grey.shape[0] // 4 + 1, grey.shape[1] // 4 + 1), np.uint8)
    for x, y in pips:
        cv2.circle(joined, (x // 4, y // 4), round(0.42 * BLOB_DIE_PX / 4), 1, -1)
    dice = cv2.connectedComponents(joined)[1]
    return np.unique([dice[y // 4, x // 4] for x, y in pips], return_counts=True)[1].tolist()


def main():
    cv2.setNumThreads(1)
    frames = [throw(size=SIZE, die_px=DIE_PX, seed=seed) for seed in range(FRAMES)]

    def values(frame, die_px=DIE_PX, within=None):
        return [die.value for die in read_dice(frame, die_px, within=within).dice]

    def boxed(frame, dice):
        return values(frame, within=[(x - BOX_PX, y - BOX_PX, x + BOX_PX, y + BOX_PX) for x, y, _ in dice])

    # Each with how many of the dice it is to read.
    methods = {
        "blob counter": (6, lambda frame, _: count_blobs(frame, DIE_PX)),
        "reader": (6, lambda frame, _: values(frame)),
        "reader, size not given": (6, lambda frame, _: values(frame, None)),
        **{f"reader, boxes round {count}": (count, boxed) for count in (6, 3, 1)},
    }
    times, right = {name: [] for name in methods}, dict.fromkeys(methods, 0)
    for frame, dice in frames * ROUNDS:
        for name, (count, method) in methods.items():
            began = time.process_time()
            read = method(frame, dice[:count])
            times[name].append(time.process_time() - began)
            right[name] += sorted(read) == [value for *_, value in dice[:count]]
    print(f"Rendered {SIZE[0]}x{SIZE[1]} frames, six {DIE_PX} px dice, one thread, median CPU time:")
    for name, seconds in times.items():
        median = statistics.median(seconds)
        ratio = median / statistics.median(times["blob counter"])
        print(f"  {name:24}{1000 * median:7.1f} ms {ratio:6.2f} x   {right[name] // ROUNDS}/{FRAMES} frames right")
    if not Path("/proc/self/status").exists():
        print("Peak memory: measured on Linux only")
        return
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(path := f"{folder}/frame.jpg", frames[0][0])
        subprocess.run([sys.executable, "-c", MEMORY, path, str(DIE_PX)], check=True)


if __name__ == "__main__":
    main()
