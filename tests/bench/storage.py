"""Does the table slow down as games pile up, or as one game grows long? And how long do odds take to prepare?"""

import random
import shutil
import sqlite3
import statistics
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from web.access.pairing import Pairing
from web.app import create_app
from zonk_table.game import odds
from zonk_table.game.rules import PRESETS, parse_rules
from zonk_table.storage.store import Store
from zonk_table.table import Table

ROUNDS = 60
LONG_GAME = 2000
ENDLESS = {"players": ["Ada", "Bo"], "first": 0, "rules": {"target": 100_000, "end": "reach"}}


def move(game, rng):
    if game["turn"]["can_bank"] and rng.random() < 0.4:
        return {"type": "bank"}
    return {"type": "roll", "dice": rng.choices(range(1, 7), k=game["turn"]["dice_to_roll"])}


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def fill(folder, games, rng):
    """One real game of 200 actions, copied under other players' names."""
    with Store(folder) as store:
        table = Table(store)
        table.start(ENDLESS)
        for _ in range(200):
            table.act(move(table.view.game, rng))
        table.start(ENDLESS)
    with closing(sqlite3.connect(folder / "games.db")) as db, db:
        db.execute("DELETE FROM games WHERE id = 2")
        db.execute("DELETE FROM steps WHERE game = 2")
        for game in range(2, games + 1):
            db.execute("INSERT INTO games SELECT ?, started, summary FROM games WHERE id = 1", (game,))
            db.execute("INSERT INTO steps SELECT ?, seq, id, source, events FROM steps WHERE game = 1", (game,))
            db.execute("INSERT OR REPLACE INTO totals VALUES (?1, ?1, ?2, 1, 0, 9, 3, 900, 300)", (game % 10, game))
    with Store(folder) as store:
        table = Table(store)
        for _ in range(21):  # a first page of history is as long in both
            table.start(ENDLESS)


def served(store, folder):
    table, pairing = Table(store), Pairing(folder)
    client = create_app(table, pairing).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {pairing.script_token()}"
    return table, client


def timed_action(table, client, rng):
    action = move(table.view.game, rng)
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
        return start_up, action, timed(lambda: (client.get("/api/games"), client.get("/api/standings")))


def show(name, first, second, target):
    first, second = statistics.median(first), statistics.median(second)
    print(f"  {name:22} {1000 * first:6.2f} ms {1000 * second:6.2f} ms  ratio {second / first:.2f} (at most {target})")


def many_games(root):
    rng, folders = random.Random(1), (root / "few", root / "many")
    fill(folders[0], 10, rng)
    fill(folders[1], 10_000, rng)
    few, many = zip(*([one_round(folder, random.Random(n)) for folder in folders] for n in range(ROUNDS)), strict=True)
    print(f"Storage: 10 stored games of 200 actions against 10,000; medians of {ROUNDS}, in turns")
    for at, name in enumerate(("start-up", "an action", "first page of history")):
        show(name, [row[at] for row in few], [row[at] for row in many], 1.5)
    shutil.rmtree(folders[1])


def long_game(root):
    rng = random.Random(2)
    with Store(root / "new") as new_store, Store(root / "long") as long_store:
        new, long = served(new_store, root / "new"), served(long_store, root / "long")
        long[0].start(ENDLESS | {"players": list("ABCDEF")})
        for _ in range(LONG_GAME):
            long[0].act(move(long[0].view.game, rng))
        first, last = [], []
        for _ in range(ROUNDS):
            new[0].start(ENDLESS | {"players": list("ABCDEF")})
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
