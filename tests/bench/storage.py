"""Does the table slow down as games pile up, or as one game grows long? What do upkeep and the odds cost?

python -m tests.bench.storage [GAMES]
"""

import json
import random
import shutil
import sqlite3
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from firmware.backup_zip import write_backup
from tests.zonk_table.storage.damage import released
from web.access.pairing import Pairing
from web.app import create_app
from zonk_table.game import odds
from zonk_table.game.actions import parse_action, parse_start
from zonk_table.game.rules import PRESETS, parse_rules
from zonk_table.storage.backups import back_up
from zonk_table.storage.history import GameHistory
from zonk_table.storage.store import Store
from zonk_table.table.table import Table

ROUNDS = 60
FEW = 10
MANY = int(sys.argv[1]) if sys.argv[1:] else 10_000
LONG_GAME = 2000


def endless(*players):
    return parse_start({"players": list(players), "first": 0, "rules": {"target": 100_000, "end": "reach"}})


def move(table, rng):
    turn = table.view.game.turn
    if turn.can_bank and rng.random() < 0.4:
        return {"type": "bank"}
    return {"type": "roll", "dice": rng.choices(range(1, 7), k=turn.dice_to_roll)}


def timed(work, clock=time.perf_counter):
    began = clock()
    work()
    return clock() - began


def fill(folder, games, rng):
    """One real game of 200 actions, copied under other players' names into a file of format 1."""
    with Store(folder / "played") as store:
        table = Table(store)
        table.start(endless("Ada", "Bo"))
        for _ in range(200):
            table.act(parse_action(move(table, rng)))
        table.start(endless("Ada", "Bo"))
        played = store.use("read the game", lambda database: database.game(1))
    shutil.copy(released("zilch", folder / "released") / "games.db", folder)
    summary = json.dumps({key: json.loads(played.row.summary)[key] for key in ("players", "winner")})
    with closing(sqlite3.connect(folder / "games.db")) as db, db:
        db.execute("DELETE FROM games")
        db.execute("DELETE FROM steps")
        db.execute("UPDATE shown SET version = ?", (played.steps[-1].id,))
        for game in range(1, games + 1):
            name = f"Player {game % 10}"
            db.execute("INSERT INTO games VALUES (?, ?, ?)", (game, played.row.started, summary.replace("Ada", name)))
            steps = ((game, *step[1:-1], step.events.replace("Ada", name)) for step in played.steps)
            db.executemany("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", steps)


def upkeep(folder):
    """Processor time of each piece of work that reads all the games."""
    seconds = {"upgrade from format 1": timed(lambda: Store(folder).close(), time.process_time)}
    with Store(folder) as store:
        assert store.notice is None, store.notice
        works = {
            "check and backup": lambda: back_up(store),
            "zonk backup": lambda: write_backup(folder, folder / "calibration.json", folder / "backup.zip"),
            "rename": lambda: GameHistory(store).rename("Bo", "Bob", None, store.index.shown.version + 1),
            "repair": store.repair,
        }
        return seconds | {name: timed(work, time.process_time) for name, work in works.items()}


def served(store, folder):
    table, pairing = Table(store), Pairing(folder)
    client = create_app(table, pairing).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {pairing.script_token()}"
    return table, client


def timed_action(table, client, rng):
    action = move(table, rng)
    answers = []
    seconds = timed(lambda: answers.append(client.post("/api/game/actions", json=action)))
    assert answers[0].status_code == 200, answers[0].text
    return seconds


def one_round(folder, rng):
    began = time.perf_counter()
    with Store(folder) as store:
        table, client = served(store, folder)
        start_up = time.perf_counter() - began
        timed_action(table, client, rng)
        action = timed_action(table, client, rng)
        history = timed(lambda: (client.get("/api/games"), client.get("/api/standings")), time.process_time)
        return start_up, action, history


def show(name, first, second, target):
    first, second = statistics.median(first), statistics.median(second)
    print(f"  {name:22} {1000 * first:6.2f} ms {1000 * second:6.2f} ms  ratio {second / first:.2f} (at most {target})")


def many_games(root):
    rng, folders, costs = random.Random(1), {games: root / str(games) for games in (FEW, 200, MANY)}, {}
    for games, folder in folders.items():
        fill(folder, games, rng)
        costs[games] = upkeep(folder)
        with Store(folder) as store:
            table = Table(store)
            for _ in range(21):  # a first page of history is as long in all
                table.start(endless("Ada", "Bo"))
    rounds = ([one_round(folders[games], random.Random(n)) for games in (FEW, MANY)] for n in range(ROUNDS))
    few, many = zip(*rounds, strict=True)
    print(f"Storage: {FEW} stored games of 200 actions against {MANY:,}; medians of {ROUNDS}, in turns")
    for at, name in enumerate(("start-up", "an action", "history (processor)")):
        show(name, [row[at] for row in few], [row[at] for row in many], 1.5)
    print("Processor time of upkeep")
    for games, folder in folders.items():
        megabytes = (folder / "games.db").stat().st_size / 1e6
        works = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in costs[games].items())
        print(f"  {games:,} games ({megabytes:.1f} MB): {works}")
        shutil.rmtree(folder)


def long_game(root):
    rng = random.Random(2)
    with Store(root / "new") as new_store, Store(root / "long") as long_store:
        new, long = served(new_store, root / "new"), served(long_store, root / "long")
        long[0].start(endless(*"ABCDEF"))
        for _ in range(LONG_GAME):
            long[0].act(parse_action(move(long[0], rng)))
        first, last = [], []
        for _ in range(ROUNDS):
            new[0].start(endless(*"ABCDEF"))
            first.append(timed_action(*new, rng))
            last.append(timed_action(*long, rng))
    print(f"A game's first action against those after {LONG_GAME}")
    show("an action", first, last, 2)


def odds_prepared():
    richest = {"preset": "zilch", "alike": "fixed", "alike_points": [10_000] * 3, "target": 100_000}
    richest |= dict.fromkeys(("straight", "three_pairs", "two_triples"), 10_000)
    print("Preparing the odds (under 1 s)")
    for name, rules in (PRESETS | {"the richest house rules": parse_rules(richest)}).items():
        odds._solved.cache_clear()
        odds._outcomes.cache_clear()
        print(f"  {name:24} {timed(lambda rules=rules: odds.throw_worth(rules, 0, 6)):.3f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        many_games(Path(name))
        long_game(Path(name))
    odds_prepared()
