"""A script written against the first release's docs/http.md. It uses every route, action and kind of error."""

import json

from tests.promises.program import Client


def run_script(table):
    """Plays on an empty table. Gives each request's name, status and answer."""
    answers = []

    def send(name, method, path, body=None, client=table):
        status, answer = client.send(method, path, body)
        answers.append({"request": name, "status": status, "answer": answer})
        return answer

    def act(kind, **fields):
        return send(kind, "POST", "/api/game/actions", {"type": kind, **fields})

    send("no game yet", "GET", "/api/game")
    send("one player", "POST", "/api/games", {"players": ["Ada"]})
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
