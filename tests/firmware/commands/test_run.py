"""`zonk run` and `zonk demo` as processes of their own."""

import json
import re
import subprocess
import sys
import urllib.request
from contextlib import contextmanager

from web.access.pairing import Pairing

ZONK = [sys.executable, "-m", "firmware"]
PATIENCE_S = 60
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def command(data, camera="none", port=0):
    flags = {"--host": "127.0.0.1", "--port": port, "--data": data, "--camera": camera, "--gpio": "none"}
    return [*ZONK, "run", *(str(word) for flag in flags.items() for word in flag)]


@contextmanager
def running(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.terminate()
            process.wait(PATIENCE_S)


def post(url, data, body):
    headers = {"Authorization": f"Bearer {Pairing(data).script_token()}"}
    with direct.open(urllib.request.Request(url, json.dumps(body).encode(), headers)) as answer:
        return json.load(answer)


@contextmanager
def games(url):
    with direct.open(f"{url}/api/events", timeout=PATIENCE_S) as stream:
        yield (json.loads(line[5:]) for line, _ in zip(stream, range(60), strict=False) if line.startswith(b"data:"))


def test_a_table_refuses_a_second_stops_on_sigterm_and_resumes(tmp_path):
    data = tmp_path / "data"
    with running(command(data)) as (process, url):
        assert f"{url}/#pair=" in process.stdout.readline()
        post(f"{url}/api/games", data, {"players": ["Ada", "Bo"], "first": 0})
        before = post(f"{url}/api/game/actions", data, {"type": "roll", "dice": [1, 2, 3, 3, 5, 6]})
        port = url.rpartition(":")[2]
        for second, cause in ((command(data), "already using"), (command(tmp_path, port=port), "already in use")):
            refused = subprocess.run(second, capture_output=True, text=True, timeout=PATIENCE_S, check=False)
            assert (refused.returncode, refused.stderr.count("\n"), cause in refused.stderr) == (1, 1, True)
        with games(url) as phone:
            assert next(phone) == before
            process.terminate()
            assert (process.wait(PATIENCE_S), process.stderr.read()) == (0, "")
    assert list((data / "backups").glob("*.db"))
    with running(command(data)) as (_, url), games(url) as phone:
        assert next(phone) == before


def test_a_missing_camera_is_a_fault_and_typed_throws_go_on(tmp_path):
    with running(command(tmp_path, camera=tmp_path / "absent.mp4")) as (_, url):
        post(f"{url}/api/games", tmp_path, {"players": ["Ada", "Bo"], "first": 0})
        with games(url) as phone:
            assert next(game for game in phone if game["faults"])["faults"][0]["name"] == "camera"
        game = post(f"{url}/api/game/actions", tmp_path, {"type": "roll", "dice": [1, 2, 3, 3, 5, 6]})
        assert game["turn"]["points"] == 150


def test_the_demo_prints_its_address_and_serves_its_page():
    with running([*ZONK, "demo"]) as (_, url):
        with direct.open(f"{url}/ui/state") as state:
            assert json.load(state)["buttons"]
        with direct.open(f"{url}/ui/demo/demo.js") as script:
            assert script.headers.get_content_type() == "text/javascript"
