"""Scripts written against the releases' docs/http.md. Between them, they use every route, action and kind of error."""

import json

from tests.promises.program import Client


class Script:
    """Keeps each request's name, status and answer."""

    def __init__(self, table):
        self.table, self.answers = table, []

    def send(self, name, method, path, body=None, client=None):
        status, answer = (client or self.table).send(method, path, body)
        self.answers.append({"request": name, "status": status, "answer": answer})
        return answer

    def act(self, kind, **fields):
        return self.send(kind, "POST", "/api/game/actions", {"type": kind, **fields})


def run_script(table):
    """What 0.1.0 offered, on an empty table."""
    script = Script(table)
    send, act, answers = script.send, script.act, script.answers
    send("no game yet", "GET", "/api/game")
    send("not paired", "POST", "/api/games", {"players": ["Ada", "Bo"]}, Client(table.url, {}))
    send("foreign host", "GET", "/api/games", client=Client(table.url, {"Host": "elsewhere.example"}))
    send("too large", "POST", "/api/games", {"players": ["A" * 66_000]})
    send("start", "POST", "/api/games", {"players": ["Ada", "Bo"]})
    act("roll", dice=[6])
    act("roll", dice=[2])
    act("roll", dice=[1, 2, 3])
    thrown = act("roll", dice=[1, 2, 3, 3, 4, 6])
    act("correct", throw=thrown["throw"]["id"], dice=[1, 2, 3, 3, 5, 6])
    act("bank", version=thrown["version"])
    held = act("hold", dice=[1, 1, 5])
    act("pad", points=100)
    act("bank", version=held["version"])
    act("challenge", player=1)
    act("roll", dice=[5, 2, 3, 3, 4, 6])
    act("bank")
    act("undo")
    act("bank")
    act("challenge")
    act("foul", player=0, reason="out_of_tray")
    act("pause")
    act("resume")
    act("join", name="Cy")
    act("away", player=0, away=True)
    act("away", player=0, away=False)
    act("leave", player=2)
    act("answer", question=1, option="count")
    act("amend", player=1, round=0, points="Z")
    act("amend", player=1, round=0, points=10_000)
    act("close")
    act("jump")
    rules = {"preset": "farkle", "dice": 5, "turn_seconds": 3600}
    send("house rules", "POST", "/api/games", {"players": ["Bo", "Ada"], "first": 1, "rules": rules})
    send("game", "GET", "/api/game")
    send("history", "GET", "/api/games?before=2&limit=1")
    send("export", "GET", "/api/games/1")
    send("no such game", "GET", "/api/games/3")
    send("standings", "GET", "/api/standings")
    with table.open("GET", "/api/events") as stream:
        first = next(line for line in stream if line.startswith(b"data:"))
        answers.append({"request": "events", "status": stream.status, "answer": json.loads(first[5:])})
    with table.open("GET", "/") as page:
        answers.append({"request": "page", "status": page.status, "answer": page.headers.get_content_type()})
    return answers


def run_history_script(table):
    """What 0.2.0 added, on an empty table."""
    script = Script(table)
    send, act = script.send, script.act
    send("no players", "POST", "/api/games", {"players": []})
    send("start", "POST", "/api/games", {"players": ["Krai", "Bo"], "first": 0})
    act("count")
    turn = act("roll", dice=[1, 2, 3, 3, 5, 6])["turn"]["number"]
    act("bank")
    act("foul", player=0, reason="out_of_tray", turn=turn)
    act("join", name="Cy", seat=4)
    send("delete an open game", "DELETE", "/api/games/1")
    send("stale start", "POST", "/api/games", {"players": ["Kari", "Bo"], "version": 1})
    send("second game", "POST", "/api/games", {"players": ["Kari", "Bo"], "first": 0})
    act("roll", dice=[2, 2, 3, 3, 4, 6])
    send("merge", "POST", "/api/players/rename", {"from": "Krai", "to": "Kari"})
    send("merge two of one game", "POST", "/api/players/rename", {"from": "Bo", "to": "Kari"})
    send("rename nobody", "POST", "/api/players/rename", {"from": "Zed", "to": "Di"})
    send("rename in one game", "POST", "/api/players/rename", {"from": "Bo", "to": "Di", "game": 1})
    send("game with no throw", "POST", "/api/games", {"players": ["Eli", "Bo"], "first": 0})
    send("last game", "POST", "/api/games", {"players": ["Bo", "Kari"], "first": 0})
    send("history", "GET", "/api/games")
    send("standings", "GET", "/api/standings")
    send("delete", "DELETE", "/api/games/1")
    send("export of a deleted game", "GET", "/api/games/1")
    send("standings", "GET", "/api/standings")
    send("wrong method", "PUT", "/api/standings", {})
    return script.answers
