"""Real sockets on loopback: streams, their caps, stopping, and what waitress refuses by itself."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from web.routes import streams
from web.server import Server
from zonk_table.base.errors import ZonkError
from zonk_table.game.findings import Throw
from zonk_table.referee.observation import Activity, Observation

GAME = {"players": ["Ada", "Bo"], "first": 0}
THROW = {"type": "roll", "dice": [1, 2, 3, 3, 5, 6]}


@pytest.fixture
def server(serve, app):
    return serve(app)


@pytest.fixture
def fetch(server, pairing):
    opened = []

    def send(path, body=None):
        connection = HTTPConnection("127.0.0.1", server.port, timeout=20)
        connection.request("POST" if body else "GET", path, body, {"Authorization": f"Bearer {pairing.script_token()}"})
        response = connection.getresponse()
        opened.extend((response, connection))
        return response

    yield send
    for each in opened:
        each.close()


def next_data(stream):
    return next(json.loads(line[5:]) for line in stream if line.startswith(b"data: {"))


def test_a_stream_sends_the_whole_game_on_connecting_and_at_each_change(play, fetch):
    early = fetch("/api/events")
    started = play(GAME)
    assert next_data(early) == started
    late = fetch("/api/events")
    assert late.headers.get_content_type() == "text/event-stream"
    assert next_data(late) == started
    thrown = play(THROW)
    assert next_data(late) == thrown
    play({"type": "pad", "points": 50})
    banked = play({"type": "bank"})
    assert next_data(late) == banked


def test_the_pages_stream_also_tells_of_seats(play, pairing, fetch):
    game = play(GAME)
    phone = pairing.phone(pairing.admit("iPad"))
    stream = fetch("/ui/events")
    assert next_data(stream)["seats"] == []
    pairing.seat(phone.id, "Bo", game["id"])
    assert next_data(stream)["seats"] == ["Bo"]


def test_a_version_is_serialised_once(table, play):
    made = []
    serialise = streams.Serialiser(lambda view: made.append(view.version))
    for _ in range(2):
        play(GAME)
        serialise(table.view)
        serialise(table.view)
    assert len(made) == 2


def test_with_every_stream_taken_actions_still_work_and_a_closed_one_is_freed(play, fetch, monkeypatch):
    monkeypatch.setattr(streams, "MAX_STREAMS_PER_ADDRESS", streams.MAX_STREAMS + 1)
    play(GAME)
    held = [fetch("/api/events") for _ in range(streams.MAX_STREAMS)]
    refused = fetch("/ui/events")
    assert refused.status == 429
    assert "streams" in json.load(refused)["error"]
    assert fetch("/api/game/actions", json.dumps(THROW)).status == 200
    assert all(next_data(stream)["throw"] is None and next_data(stream)["throw"] for stream in held)
    held[0].close()
    assert any(time.sleep(0.1) or fetch("/api/events").status == 200 for _ in range(50))


def test_one_address_holds_at_least_thirty_streams_but_not_all(stranger):
    held = [stranger.get("/api/events") for _ in range(37)]
    assert [stream.status_code for stream in held] == [200] * 36 + [429]
    with closing(stranger.get("/api/events", environ_base={"REMOTE_ADDR": "192.0.2.2"})) as other:
        assert other.status_code == 200
    for stream in held:
        stream.close()


def test_stopping_ends_the_streams_and_threads_and_frees_the_port(serve, app):
    before = set(threading.enumerate())
    server = serve(app)
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as phone, phone.makefile("rb") as stream:
        phone.sendall(b"GET /ui/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert next_data(stream)["game"] is None
        server.stop()
        stream.read()
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()
    assert serve(app, server.port).port == server.port


def test_a_port_in_use_is_one_sentence(server, app):
    with pytest.raises(ZonkError, match=f"Port {server.port} is already in use"):
        Server(app, "127.0.0.1", server.port)


def test_a_large_body_is_refused_in_json_also_when_chunked(fetch):
    for body in (b" " * 1_000_000, iter([b" " * 40_000] * 2)):
        refusal = fetch("/api/games", body)
        assert (refusal.status, json.load(refusal)) == (413, {"error": "The request is larger than 64 kB."})


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"POST /api/games HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n", b"413"),
        (b"GET / HTTP/1.1\r\nx\r\n\r\n", b"400"),
    ],
)
def test_what_never_reaches_the_app_is_refused_in_json_too(server, sent, status):
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as client, client.makefile("rb") as answer:
        client.sendall(sent)
        head, _, body = answer.read().partition(b"\r\n\r\n")
    assert head.split()[1] == status
    assert json.loads(body)["error"]


def test_a_bank_is_answered_once_the_rolling_dice_have_counted(table, play, referee, script):
    play(GAME)
    play(THROW)
    table.activity(Activity.ROLLING)
    with ThreadPoolExecutor() as phones:
        answer = phones.submit(script.post, "/api/game/actions", json={"type": "bank"})
        while not table.has_unfinished_move:
            assert not answer.done()
            table.wait(table.view, 0.05)
        referee.findings = [Throw((2, 3, 4, 6))]
        table.see(Observation(table.now(), ()))
        table.activity(Activity.STILL)
    assert (answer.result().status_code, table.view.game.players[0].rounds) == (409, ("Z",))


def test_the_status_line_reaches_the_page_and_is_no_event_for_scripts(table, play, fetch):
    started = play(GAME)
    page, script = fetch("/ui/events"), fetch("/api/events")
    assert (next_data(page)["status"], next_data(script)) == (None, started)
    table.activity(Activity.HAND)
    state = next_data(page)
    assert (state["status"]["text"], state["game"]) == ("Hand over the tray", started)
    assert play(THROW) == next_data(script)
