"""The program on a computer without Unix's modules and names, as on Windows. This is a simulation, run on Linux."""

import json
import re
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

from web.access.pairing import Pairing

ROOT = Path(__file__).parents[2]
UNIX_MODULES = ["fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"]
UNIX_NAMES = {
    "os": "O_DIRECTORY O_NOFOLLOW O_NONBLOCK chown fchmod fchown fdatasync fork geteuid getgid getloadavg getuid "
    "killpg mkfifo nice posix_fadvise posix_fallocate pread pwrite sched_getaffinity setsid statvfs sync sysconf uname",
    "signal": "SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGQUIT SIGUSR1 SIGUSR2 alarm pause pthread_sigmask setitimer",
    "socket": "AF_UNIX MSG_DONTWAIT SO_REUSEPORT",
}

# The libraries have code of their own for Windows, which cannot run here. So only this project is denied these things.
WITHOUT_UNIX = f"""
import builtins, importlib, os, sys, types

def is_ours(name):
    return name.partition(".")[0] in ("firmware", "vision", "web", "zonk_table")

def refuse_folder(path, *rest, **options):
    if os.path.isdir(path):
        raise PermissionError(13, "Permission denied", path)
    return os.open(path, *rest, **options)

stand_ins = {{}}
for name, missing in {UNIX_NAMES}.items():
    stand_ins[name] = types.ModuleType(name)
    vars(stand_ins[name]).update(vars(importlib.import_module(name)))
    for each in missing.split():
        vars(stand_ins[name]).pop(each, None)
stand_ins["os"].open = refuse_folder

def guarded(name, scope=None, *rest, load=builtins.__import__, **options):
    if is_ours((scope or {{}}).get("__name__", "")):
        if name in {UNIX_MODULES}:
            raise ModuleNotFoundError(f"No module named {{name!r}}")
        if name in stand_ins:
            return stand_ins[name]
    return load(name, scope, *rest, **options)

builtins.__import__ = guarded
from firmware.cli import main
main(sys.argv[1:])
"""
ZONK = [sys.executable, "-c", WITHOUT_UNIX]
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def zonk(*arguments):
    return subprocess.run([*ZONK, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True, timeout=300)


@contextmanager
def serving(*arguments):
    command = [*ZONK, *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.terminate()
            errors = process.communicate(timeout=60)[1]
            assert process.returncode == 0, errors
    assert "Traceback" not in errors


def test_every_command_loads():
    result = zonk("--help")
    assert (result.returncode, "doctor" in result.stdout) == (0, True), result.stderr


def test_a_photo_is_read():
    result = zonk("read", "--json", ROOT / "tests/vision/rendered/rendered-1.jpg")
    assert json.loads(result.stdout)["dice"]


def test_the_demo_serves_its_page():
    with serving("demo") as url, direct.open(url) as page:
        assert page.status == 200


def test_a_table_keeps_its_folder_to_itself_saves_a_game_and_is_backed_up(tmp_path):
    run = "run", "--data", tmp_path, "--host", "127.0.0.1", "--port", 0, "--camera", "none"
    with serving(*run) as url:
        headers = {"Authorization": f"Bearer {Pairing(tmp_path).script_token()}"}
        direct.open(urllib.request.Request(f"{url}/api/games", b'{"players": ["Ada", "Bo"]}', headers)).close()
        assert "already using" in zonk(*run).stderr
        backup = zonk("backup", tmp_path / "games.zip", "--data", tmp_path)
    assert backup.stdout.startswith("Saved 1 game")


@pytest.mark.parametrize("script", ["hardware/install.sh", "hardware/zonk.sh", "hardware/zonk-table.service"])
def test_a_clone_on_windows_keeps_the_line_ends_that_the_pi_needs(script):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a clone")
    answer = subprocess.run(["git", "check-attr", "eol", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert answer.stdout.endswith("eol: lf\n")
