"""Server-sent events. Each open stream holds one of the server's threads, so they are counted and capped."""

import json
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from flask import Response, request

from web.access.pairing import BusyError
from zonk_table.table.table import Table
from zonk_table.view.table import View

MAX_STREAMS = 48
MAX_STREAMS_PER_ADDRESS = 36
HEARTBEAT_S = 5.0
# The table wakes a stream at once. This is how soon it notices a closed phone, a claimed seat or a stop.
CHECK_EVERY_S = 0.25


class Serialiser:
    """Makes a stream's message once for each state, however many phones follow it."""

    def __init__(self, message: Callable[[View], Any], also: Callable[[], object] = lambda: None) -> None:
        """`also` gives whatever the message depends on besides the view."""
        self._message = message
        self._also = also
        self._lock = threading.Lock()
        self._key: object = None
        self._event = b""

    def __call__(self, view: View) -> bytes:
        with self._lock:
            key = (view, self._also())
            if key != self._key:
                message = self._message(view)
                text = json.dumps(message, separators=(",", ":"))
                self._key, self._event = key, b"" if message is None else f"data: {text}\n\n".encode()
            return self._event


class Streams:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._lock = threading.Lock()
        self._open: Counter[str | None] = Counter()

    def open(self, serialise: Serialiser, heartbeat: Callable[[], bytes]) -> Response:
        address = request.remote_addr
        with self._lock:
            if self._open.total() >= MAX_STREAMS or self._open[address] >= MAX_STREAMS_PER_ADDRESS:
                raise BusyError("Too many event streams are open; poll /api/game instead.")
            self._open[address] += 1
        gone = request.environ.get("waitress.client_disconnected", lambda: False)
        response = Response(self._follow(serialise, heartbeat, gone), mimetype="text/event-stream")
        response.headers["X-Accel-Buffering"] = "no"
        response.call_on_close(lambda: self._release(address))
        return response

    def _release(self, address: str | None) -> None:
        with self._lock:
            self._open -= Counter([address])

    def _follow(
        self, serialise: Serialiser, heartbeat: Callable[[], bytes], gone: Callable[[], bool]
    ) -> Iterator[bytes]:
        view = self._table.view
        sent = serialise(view)
        yield sent + heartbeat()
        beat_at = time.monotonic()
        while not gone():
            view = self._table.wait(view, CHECK_EVERY_S)
            if (event := serialise(view)) != sent:
                sent = event
                yield event
            if time.monotonic() - beat_at >= HEARTBEAT_S:
                beat_at = time.monotonic()
                yield heartbeat()
