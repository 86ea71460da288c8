"""What keeping the last 20 seconds adds to each frame at 2304x1296: python -m tests.bench.recording"""

import tempfile
import time
from pathlib import Path
from zipfile import ZipFile

import cv2
import numpy as np

from tests.bench.reader import count_blobs
from tests.firmware.running import Running
from vision.sim.footage import Scene

SIZE, FPS = (2304, 1296), 30


def cpu_ms(work, *arguments):
    began = time.thread_time()
    work(*arguments)
    return 1000 * (time.thread_time() - began)


def costs(program, moves):
    """For each frame: the watcher's thread, the recorder's part of that, and the recorder's own thread."""
    rows = []
    for move in moves:
        for frame in move:
            watching, encoding = cpu_ms(program.watching.see, frame), cpu_ms(program.recorder.encode_waiting)
            rows.append((watching, cpu_ms(program.recorder.show, frame), encoding))
            program.recorder.encode_waiting()  # the frame was shown twice
            program.tick()
    return np.array(rows)


def turns(scene):
    for _ in range(3):
        yield from (scene.throw((1, 2, 3, 3, 5, 6)), scene.wait(0.7), scene.hold((1, 5)))
        yield from (scene.throw((2, 3, 4, 6)), scene.wait(0.7), scene.gather())


def main(folder, baseline=count_blobs):
    cv2.setNumThreads(1)
    with Running(folder, scene=Scene(3, SIZE, fps=FPS, plain=False)) as table:
        scene, program = table.scene, table.program
        table.start()
        table.film(scene.wait(2))
        idle, play = costs(program, [scene.wait(6)]), costs(program, turns(scene))
        saving_ms = cpu_ms(table.report, folder / "report.zip")
        picture = program.tray.frame.full()
    read_ms = min(cpu_ms(baseline, picture, scene.calibration.die_px) for _ in range(5))
    for name, rows, measure in (("Idle, mean", idle, np.mean), ("In play, 90th percentile", play, ninetieth)):
        watching, handing, encoding = rows.T
        parts = {"watcher's thread": watching, "of which recording": handing, "encoding": encoding}
        print(name)
        for part, times in (parts | {"both threads": watching + encoding}).items():
            print(f"  {part}: {measure(times):.3f} ms, 1/{read_ms / measure(times):.0f} of a read")
    with ZipFile(folder / "report.zip") as archive:
        for kind in ("frames", "pictures"):
            sizes = [each.file_size for each in archive.infolist() if each.filename.startswith(kind)]
            print(f"The report of play without a pause has {len(sizes)} {kind}, {sum(sizes) / 1e6:.1f} MB")
    print(f"Saving it: {saving_ms:.0f} ms; one read by the blob counter: {read_ms:.0f} ms")


def ninetieth(times):
    return np.percentile(times, 90)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
