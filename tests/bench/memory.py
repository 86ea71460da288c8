"""The memory of a whole `zonk run` over short games at 2304x1296: python -m tests.bench.memory [GAMES]"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import Request, urlopen

import cv2

from tests.vision.footage import Scene

SIZE, FPS = (2304, 1296), 15
ZONK = [sys.executable, "-m", "firmware"]


def film(folder):
    """Writes a turn worth 250 and its calibration, and gives its length in seconds."""
    scene = Scene(3, SIZE, fps=FPS, plain=False)
    video = cv2.VideoWriter(str(folder / "turn.mp4"), cv2.VideoWriter_fourcc(*"mp4v"), FPS, SIZE)
    moves = [scene.throw((1, 2, 3, 3, 5, 6)), scene.wait(0.6), scene.hold((1, 5)), scene.throw((1, 2, 4, 6))]
    for move in (scene.wait(0.5), *moves, scene.wait(0.7)):
        for frame in move:
            video.write(frame.full())
    video.release()
    scene.calibration.save(folder / "calibration.json")
    return scene.t


def main(folder, games=10):
    seconds, held, followed = film(folder), [], 0
    options = ["--camera", folder / "turn.mp4", "--gpio", "none", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen([*ZONK, "run", "--data", folder, *options], stdout=subprocess.PIPE, text=True) as table:
        try:
            url = re.search(r"http://\S+", table.stdout.readline())[0]
            token = subprocess.check_output([*ZONK, "token", "--data", folder], text=True).strip()
            body = json.dumps({"players": ["Ada", "Bo"], "first": 0}).encode()
            for _ in range(games):
                urlopen(Request(f"{url}/api/games", body, {"Authorization": f"Bearer {token}"})).close()
                time.sleep(seconds + 1.5)
                followed += json.load(urlopen(f"{url}/api/game"))["turn"]["points"] == 250
                status = Path(f"/proc/{table.pid}/status").read_text()
                now, peak = (int(re.search(rf"{key}:\s*(\d+)", status)[1]) // 1024 for key in ("VmRSS", "VmHWM"))
                held.append(now)
        finally:
            table.terminate()
    print(f"MB after each of {games} games of one turn ({followed} followed): {held}; at the peak: {peak}")


if __name__ == "__main__":
    if sys.platform != "linux":
        print("Memory: measured on Linux only")
    else:
        with tempfile.TemporaryDirectory() as name:
            main(Path(name), *map(int, sys.argv[1:]))
