"""How soon an action reaches 30 phones on loopback, beside one phone in the same run.

The table serves from its own process. A time runs from just before the action is sent, through the write to disk,
until the last phone has the whole new state.
"""

import json
import multiprocessing
import selectors
import socket
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

from web.access.pairing import Pairing
from web.app import create_app
from web.server import Server
from zonk_table.referee.referee import Referee
from zonk_table.storage.store import Store
from zonk_table.table.table import Table

PHONES = 30
ACTIONS = 300
TARGET_MS = 100
PLAYERS = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"]
TURN = [{"type": "roll", "dice": [1, 2, 3, 3, 5, 6]}, {"type": "bank"}]


def serve(folder, pipe):
    pairing = Pairing(folder)
    server = Server(create_app(Table(Store(Path(folder)), referee=Referee()), pairing), "127.0.0.1", 0)
    server.start()
    pipe.send((server.port, pairing.script_token()))
    pipe.recv()
    began = time.perf_counter()
    server.stop()
    pipe.send(time.perf_counter() - began)


def connect_phones(stack, port, count):
    phones = stack.enter_context(selectors.DefaultSelector())
    for _ in range(count):
        phone = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        phone.sendall(b"GET /ui/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        phones.register(phone, selectors.EVENT_READ)
    return phones


def wait_for_all(phones, version):
    mark = f'"version":{version}'.encode()
    received = {key.fileobj: b"" for key in phones.get_map().values()}
    while not all(b"\n\n" in data.partition(mark)[2] for data in received.values()):
        if not (ready := phones.select(10)):
            sys.exit("A phone never heard of the action.")
        for key, _ in ready:
            received[key.fileobj] += key.fileobj.recv(65536)


def measure(port, token, count):
    with ExitStack() as stack:
        script = stack.enter_context(closing(HTTPConnection("127.0.0.1", port)))

        def post(path, body):
            script.request("POST", path, json.dumps(body).encode(), {"Authorization": f"Bearer {token}"})
            return json.load(script.getresponse())["version"]

        version = post("/api/games", {"players": PLAYERS, "first": 0})
        phones = connect_phones(stack, port, count)
        wait_for_all(phones, version)
        times_ms = []
        for number in range(ACTIONS):
            began = time.perf_counter()
            wait_for_all(phones, post("/api/game/actions", TURN[number % 2]))
            times_ms.append((time.perf_counter() - began) * 1000)
    return statistics.median(times_ms), statistics.quantiles(times_ms, n=20)[-1]


def main():
    with tempfile.TemporaryDirectory() as folder:
        pipe, far_end = multiprocessing.Pipe()
        process = multiprocessing.Process(target=serve, args=(folder, far_end), daemon=True)
        process.start()
        port, token = pipe.recv()
        (one, one_95), (many, many_95) = (measure(port, token, count) for count in (1, PHONES))
        time.sleep(1)  # for the table to notice that those phones have gone
        with ExitStack() as stack:
            wait_for_all(connect_phones(stack, port, PHONES), version="")
            pipe.send("stop")
            stop_s = pipe.recv()
        process.join()
    print(f"action to 1 phone     median {one:5.1f} ms, 95th percentile {one_95:5.1f} ms")
    print(f"action to {PHONES} phones   median {many:5.1f} ms, 95th percentile {many_95:5.1f} ms (target {TARGET_MS})")
    print(f"{PHONES} phones / 1 phone   {many / one:.1f} times, by the medians")
    print(f"stop with {PHONES} streams  {stop_s:.2f} s")
    return many_95 > TARGET_MS


if __name__ == "__main__":
    sys.exit(main())
