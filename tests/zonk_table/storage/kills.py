"""Kills a table that writes as fast as it can, over and over, and checks what comes back. Run by test_store."""

import json
import os
import random
import signal
import sys
import time
from pathlib import Path

from firmware.panel.lamps import lit
from zonk_table.game.actions import Bank, Roll, Undo, parse_start
from zonk_table.storage.store import Store
from zonk_table.table.table import Table


def shown(table):
    return json.loads(json.dumps({"game": table.view.game_json(), "lamps": sorted(lit(table.view, 0))}))


class TellingStore(Store):
    """Notes in the file `log` each time that it begins to write."""

    def __init__(self, folder, log):
        super().__init__(folder)
        self._log = log

    def write(self, version, **rest):
        os.write(self._log, b"writing\n")
        super().write(version, **rest)


def move(table):
    game = table.view.game
    rng = random.Random(table.view.version)
    if not game or len(game.players[0].rounds) > 3:
        table.start(parse_start({"players": ["Ada", "Bo"], "first": 0, "rules": {"odds": False}}))
    elif game.can_undo and rng.random() < 0.1:
        table.act(Undo())
    elif game.turn.can_bank and rng.random() < 0.5:
        table.act(Bank())
    else:
        table.act(Roll(tuple(rng.choices(range(1, 7), k=game.turn.dice_to_roll))))


def play_for_ever(folder, log, ready):
    table = Table(TellingStore(folder, log))
    while True:
        os.write(log, json.dumps(shown(table)).encode() + b"\n")
        os.write(ready, b".")
        move(table)


def main(folder, kills):
    rng, mid_write = random.Random(1), 0
    for _ in range(kills):
        waiting, ready = os.pipe()
        log = os.open(folder / "acknowledged", os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        if not (child := os.fork()):
            try:
                play_for_ever(folder, log, ready)
            finally:
                os._exit(1)
        os.close(ready)
        os.read(waiting, 1)
        time.sleep(rng.uniform(0, 0.015))
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "the table died by itself"
        os.close(waiting)
        os.close(log)
        lines = (folder / "acknowledged").read_text().split("\n")[:-1]
        writing = lines[-1] == "writing"
        acknowledged = json.loads(lines[-1 - writing])
        mid_write += writing
        with Store(folder) as store:
            table = Table(store)
            assert store.notice is None
            if shown(table) != acknowledged:
                version = acknowledged["game"]["version"] if acknowledged["game"] else 0
                assert writing and table.view.version == version + 1, "an acknowledged action was lost"
    assert mid_write, "no kill came in mid-write"
    print(kills, "kills survived")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
