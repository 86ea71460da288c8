"""waitress on a thread of this process, which can be stopped at once."""

import errno
import json
import logging
import socket
import threading
from typing import Any, cast

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from web.access.guards import TOO_LARGE
from web.routes.streams import MAX_STREAMS
from zonk_table.base.errors import ZonkError

SPARE_THREADS = 8
MAX_CONNECTIONS = 400
IDLE_S = 30
VANISHED_S = 20
# A body up to this size is read before it is refused, so that its sender hears why rather than a reset.
READ_BYTES = 2 * 1024 * 1024
STOP_S = 0.8


class _JSONErrorTask(ErrorTask):
    """What waitress refuses by itself gets the same kind of answer as the rest."""

    def execute(self) -> None:
        error = cast(Any, self.request).error
        sentence = TOO_LARGE if error.code == 413 else f"The request is not valid HTTP: {error.reason.lower()}."
        body = json.dumps({"error": sentence}).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", "application/json"), ("Connection", "close")]
        self.close_on_finish = True
        self.content_length = len(body)
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JSONErrorTask


class Server:
    """Listens from the moment it is made; `port` is the real one when 0 was asked for."""

    def __init__(self, app: Flask, host: str, port: int) -> None:
        listener = _listen(host, port)
        self.port: int = listener.getsockname()[1]
        # A burst of phones makes requests queue for a moment, which is no cause for a warning.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._channels: dict[int, Any] = {}
        self._waitress: Any = create_server(
            app,
            map=self._channels,
            sockets=[listener],
            threads=MAX_STREAMS + SPARE_THREADS,
            connection_limit=MAX_CONNECTIONS,
            channel_timeout=IDLE_S,
            cleanup_interval=5,
            channel_request_lookahead=1,
            max_request_body_size=READ_BYTES,
            max_request_header_size=32 * 1024,
            outbuf_high_watermark=512 * 1024,
            log_socket_errors=False,
            ident="zonk",
        )
        cast(Any, self._waitress).channel_class = _Channel
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Close every connection, open streams too, within a second."""
        if self._stopping.is_set():
            return
        self._stopping.set()
        if self._thread.is_alive():
            self._waitress.pull_trigger()
            self._thread.join()
        for channel in list(self._waitress.active_channels.values()):
            channel.handle_close()
        self._waitress.task_dispatcher.shutdown(timeout=STOP_S)
        self._waitress.close()

    def _serve(self) -> None:
        while not self._stopping.is_set():
            wasyncore.loop(timeout=1, use_poll=True, map=self._channels, count=1)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family)
    try:
        # A restarted table must get its port back at once. On Windows, SO_REUSEADDR would let two share a port.
        listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
        # Accepted sockets inherit this: a phone that left without a word gives its stream back soon.
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, VANISHED_S * 1000)
        listener.bind((host, port))
        listener.listen()
    except (OSError, OverflowError, TypeError) as error:
        listener.close()
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise ZonkError(f"Port {port} is already in use; stop the other program or choose another port.") from error
        cause = error.strerror if isinstance(error, OSError) else error
        raise ZonkError(f"Cannot listen on {host} port {port}: {cause}.") from error
    return listener
