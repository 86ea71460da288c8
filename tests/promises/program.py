"""The `zonk` program of a checkout, used only as its owners use it: by the command line and HTTP."""

import json
import os
import re
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

PATIENCE_S = 180
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Program:
    def __init__(self, checkout=Path(__file__).parents[2]):
        self.checkout = checkout

    def python(self, *words, status=0):
        """Gives what was printed, and with a `status` other than 0, the error."""
        done = subprocess.run(**self._command(words), capture_output=True, timeout=PATIENCE_S, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr if status else done.stdout

    def zonk(self, *words, status=0):
        return self.python("-m", "firmware", *words, status=status)

    @contextmanager
    def serving(self, data, *flags):
        """Runs a table without camera or buttons, and gives a client that holds its token."""
        words = ["-m", "firmware", "run", "--data", data, "--host", "127.0.0.1", "--port", 0, *flags]
        words += ["--camera", "none", "--gpio", "none"]
        with subprocess.Popen(**self._command(words), stdout=subprocess.PIPE) as process:
            try:
                url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
                assert url, "the table did not start"
                token = self.zonk("token", "--data", data).strip()
                yield Client(url[0], {"Authorization": f"Bearer {token}"}, process)
            finally:
                process.terminate()
                process.wait(PATIENCE_S)

    def _command(self, words):
        env = os.environ | {"PYTHONPATH": str(self.checkout), "PYTHONUNBUFFERED": "1"}
        return {"args": [sys.executable, *map(str, words)], "cwd": self.checkout, "env": env, "text": True}


class Client:
    def __init__(self, url, headers, process=None):
        self.url, self.headers, self.process = url, headers, process

    def open(self, method, path, body=None):
        content = None if body is None else json.dumps(body).encode()
        headers = self.headers | {"Content-Type": "application/json"}
        try:
            request = urllib.request.Request(self.url + path, content, headers, method=method)
            return _direct.open(request, timeout=PATIENCE_S)
        except urllib.error.HTTPError as refusal:
            return refusal

    def send(self, method, path, body=None):
        with self.open(method, path, body) as answer:
            return answer.status, json.load(answer)

    def get(self, path):
        return self._accepted("GET", path)

    def start(self, *players, **options):
        return self._accepted("POST", "/api/games", {"players": players, "first": 0} | options)

    def act(self, kind, **fields):
        return self._accepted("POST", "/api/game/actions", {"type": kind, **fields})

    def roll(self, *dice):
        return self.act("roll", dice=dice)

    def everything_stored(self):
        games = self.get("/api/games?limit=100")
        paths = ["/api/game", "/api/games", "/api/standings", *(f"/api/games/{game['id']}" for game in games)]
        return {path: self.get(path) for path in paths}

    def _accepted(self, *request):
        status, answer = self.send(*request)
        assert status < 300, (request, answer)
        return answer
