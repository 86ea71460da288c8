"""Makes a release's fixtures with that release's own code. They are made once, and never edited.

git worktree add ../released 3066b98
python -m tests.promises.make ../released tests/promises/releases/0.2.0
"""

import json
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.promises.program import Client, Program
from tests.promises.script import run_history_script, run_script

SETTINGS = """\
version = 1
data = 'zonk'
host = "127.0.0.1"
port = 8123
hosts = ["dice.lan"]
camera = "usb:1"
mains_hz = 60
calibration = 'zonk/calibration.json'
gpio = "none"
rules = 'house-rules.toml'
display = false
display_chip = "sh1106"

[pins]
cheat_button = false
"""
HOUSE_RULES = 'preset = "zilch"\nstraight = 1250\ntarget = 5000\n'
FIRST_RELEASE = Path(__file__).absolute().parent / "releases/0.1.0"


def make(release, out):
    for package in ("firmware", "vision", "web", "zonk_table"):
        assert release.python("-c", f"import {package}; print({package}.__file__)").startswith(str(release.checkout))
    out.mkdir(parents=True)
    for preset in ("zonk", "farkle", "zilch"):
        with release.serving(out / preset) as table:
            play_a_whole_game(table, preset)
    release.python(Path(__file__).with_name(f"inside_{out.name.replace('.', '_')}.py").absolute(), out)
    release.zonk("record", out / "recording", "--data", out / "zonk")
    with release.serving(out / "zonk") as table:
        if out.name != FIRST_RELEASE.name:
            edit_the_history(table)
        cookie = leave_a_cheat_open(table)
    with release.serving(out / "farkle") as table:
        table.start("Åse", "Bo", rules="farkle")
        table.roll(1, 1, 1, 5, 2, 3)
        table.act("hold", dice=[1, 1, 1])
        table.process.kill()  # as a power cut does, this leaves the last moves in games.db-wal
    stored = {preset: read_a_copy(release, out / preset) for preset in ("zonk", "farkle", "zilch")}
    if out.name != FIRST_RELEASE.name:
        make_what_the_first_release_lacked(release, out)
    for data in stored:
        backups = sorted((out / data / "backups").iterdir())
        of_no_use = ("lock", "pairing.lock", "service.json", "games.db-shm")
        for path in (*backups[:-1], *(out / data / name for name in of_no_use)):
            path.unlink(missing_ok=True)
    (out / "settings.toml").write_text(SETTINGS)
    (out / "house-rules.toml").write_text(HOUSE_RULES)
    (out / "presses.txt").write_text("# after the throw\n30 bank\n")
    shutil.copy(release.checkout / "hardware/settings.toml", out / "installed-settings.toml")
    token = release.zonk("token", "--config", out / "settings.toml").strip()
    with TemporaryDirectory() as empty, release.serving(empty) as table:
        save(out / "script.json", run_script(table))
    save(out / "stored.json", stored)
    save(out / "keys.json", {"token": token, "cookie": cookie})
    save(out / "flags.json", flags(release))
    save(out / "printed.json", printed(release, out))


def make_what_the_first_release_lacked(release, out):
    release.zonk("backup", out / "backup.zip", "--data", out / "zonk")
    save(out / "replayed.json", replayed(release, out / "report.zip"))
    with TemporaryDirectory() as empty, release.serving(empty) as table:
        save(out / "history-script.json", run_history_script(table))


def edit_the_history(table):
    table.start("Di", "Bo")
    deleted = table.roll(1, 2, 3, 3, 5, 6)["id"]
    table.start("Krai", "Bo")
    table.roll(1, 2, 3, 3, 5, 6)
    table.act("bank")
    assert table.send("DELETE", f"/api/games/{deleted}")[0] == 200
    assert table.send("POST", "/api/players/rename", {"from": "Krai", "to": "Kari"})[0] == 200
    assert table.send("PUT", "/ui/table/rules", {"rules": {"preset": "farkle", "target": 4000}})[0] == 200


def play_a_whole_game(table, preset):
    table.start("Ada", "Bo", rules=preset, first=None)
    for die in (3, 3, 6, 2):
        table.roll(die)
    table.roll(1, 1, 1, 2, 3, 4)
    if preset == "zonk":
        table.act("pad", points=100)
    table.act("bank")
    thrown = table.roll(5, 5, 5, 2, 3, 4)
    table.act("correct", throw=thrown["throw"]["id"], dice=[6, 6, 6, 2, 3, 4])
    table.act("bank")
    table.act("undo")
    table.act("bank")
    table.roll(1, 1, 1, 2, 3, 4)
    table.act("hold", dice=[1, 1, 1, 5])
    if preset == "zonk":
        table.act("challenge", player=1)
    else:
        table.act("bank")
    table.act("join", name="O\N{RIGHT SINGLE QUOTATION MARK}Neil")
    table.act("foul", player=0, reason="out_of_turn")
    table.roll(2, 2, 3, 4, 4, 6)
    table.act("pause")
    table.act("resume")
    table.roll(4, 4, 4, 1, 2, 3)
    table.act("bank")
    table.act("away", player=2, away=True)
    table.act("away", player=2, away=False)
    table.act("leave", player=2)
    game = table.act("amend", player=1, round=1, points=9400)
    while game["phase"] != "over":
        game = table.roll(2, 2, 3, 4, 4, 6)
    table.act("close")


def leave_a_cheat_open(table):
    """Ada's paired phone has padded her turn, and nobody has seen it yet. Gives that phone's cookie."""
    table.start("Ada", "Bo")
    table.roll(1, 2, 3, 3, 5, 6)
    code = table.send("POST", "/ui/invite", {})[1]["url"].partition("#pair=")[2]
    with Client(table.url, {}).open("POST", "/ui/pairing", {"code": code}) as answer:
        phone = Client(table.url, {"Cookie": answer.headers["Set-Cookie"].partition(";")[0]})
    phone.send("PUT", "/ui/seat", {"player": 0})
    phone.act("pad", points=200)
    return phone.headers["Cookie"]


def read_a_copy(release, data):
    with TemporaryDirectory() as copy, release.serving(shutil.copytree(data, Path(copy) / "data")) as table:
        return table.everything_stored()


def flags(release):
    commands = re.findall(r"^  (\w+) ", release.zonk("--help").partition("Commands:")[2], re.MULTILINE)
    modules = ["firmware", *(f"firmware {command}" for command in commands), "vision.train"]
    return {module: flags_of(release, module) for module in modules}


def flags_of(program, module):
    options = program.python("-m", *module.split(), "--help").partition("Options:")[2]
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", options, re.MULTILINE)


def replayed(program, report):
    return [json.loads(line) for line in program.zonk("replay", report, "--json").splitlines()]


def printed(program, fixtures):
    """What the commands that scripts read print, as a list of JSON lines for each."""
    clip, tray = FIRST_RELEASE / "throw.mp4", ["--calibration", FIRST_RELEASE / "zonk/calibration.json"]
    game = ["--players", "Ada,Bo", "--first", 0, "--presses", fixtures / "presses.txt", "--answer", "likely"]
    commands = {
        "score": ["score", 2, 2, 2, 2, 5, 3],
        "score by house rules": ["score", 1, 2, 3, 4, 5, 6, "--rules", fixtures / "house-rules.toml"],
        "read pictures": [
            "read",
            fixtures / "recording",
            "--json",
            "--calibration",
            fixtures / "zonk/calibration.json",
        ],
        "read a video": ["read", clip, "--json", *tray],
        "replay": ["replay", clip, "--json", *game, *tray],
    }
    folders = re.compile(f"{re.escape(str(fixtures))}|{re.escape(str(FIRST_RELEASE))}")
    lines = {name: folders.sub("", program.zonk(*words)).splitlines() for name, words in commands.items()}
    return {name: [json.loads(line) for line in each] for name, each in lines.items()}


def save(path, parts):
    if isinstance(parts, dict):
        text = "{\n" + ",\n".join(f"{json.dumps(key)}: {json.dumps(part)}" for key, part in parts.items()) + "\n}\n"
    else:
        text = "[\n" + ",\n".join(map(json.dumps, parts)) + "\n]\n"
    path.write_text(text)


if __name__ == "__main__":
    make(Program(Path(sys.argv[1]).absolute()), Path(sys.argv[2]).absolute())
