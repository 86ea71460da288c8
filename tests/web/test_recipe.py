"""The recipe in docs/http.md, run as it stands against a server on loopback."""

import re
import subprocess
import sys
import threading
from pathlib import Path

from zonk_table.game.findings import Throw
from zonk_table.referee.observation import Observation
from zonk_table.view.faults import Fault

PAGE = Path(__file__).parents[2] / "docs" / "http.md"
NOTHING = [2, 2, 3, 3, 4, 6]


def test_the_recipe_acts_once_on_each_new_zonk(serve, app, play, table, referee, monkeypatch):
    (recipe,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    play({"players": ["Ada", "Bo", "Cy"], "first": 2})
    play({"type": "roll", "dice": NOTHING})  # this Z is old news to a script that starts now
    following, wait = threading.Event(), table.wait
    monkeypatch.setattr(table, "wait", lambda *args: following.set() or wait(*args))
    code = recipe.replace("8080", str(serve(app).port))
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, env={}) as lamp:
        give_up = threading.Timer(60, lamp.kill)
        give_up.start()
        try:
            assert following.wait(60)
            play({"type": "roll", "dice": [1, 2, 3, 3, 4, 6]})
            referee.findings = (Throw(tuple(NOTHING)),)
            table.see(Observation(0, ()))
            assert [notice.type for notice in table.view.game.announcements] == ["bank", "throw", "zonk"]
            assert lamp.stdout.readline() == "Z for Bo\n"
            table.fault(Fault.CAMERA, "The camera is unplugged.")
            play({"type": "roll", "dice": NOTHING})
            assert lamp.stdout.readline() == "Z for Cy\n"
        finally:
            give_up.cancel()
            lamp.kill()
