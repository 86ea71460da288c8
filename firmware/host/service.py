"""One table to a data folder, and how other commands find it and talk to it."""

import json
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from firmware.host.system import lan_address
from zonk_table.base.errors import StorageError, ZonkError

_EVERY_ADDRESS = ("0.0.0.0", "::")
# `RunningTable.find` holds the lock for an instant, which must not pass for another table.
_LOCK_WAIT_S = 0.3
_ANSWER_WAIT_S = 60.0  # a Pi 4 searches for the dice's size for several seconds


@dataclass(frozen=True, slots=True)
class RunningTable:
    """The table in another process. It holds the camera and the pins, so commands ask it over HTTP."""

    data: Path
    url: str
    url_for_phones: str

    @classmethod
    def find(cls, data: Path) -> Self | None:
        """The table that uses this data folder, if one is running."""
        with suppress(OSError, ValueError, LookupError):
            if _is_claimed(data):
                announced = json.loads((data / "service.json").read_text())
                return cls(data, announced["url"], address(announced["host"], announced["port"]))
        return None

    def ask(self, method: str, path: str, body: object = None) -> bytes:
        from web.access.pairing import Pairing

        headers = {"Authorization": f"Bearer {Pairing(self.data).script_token()}", "Content-Type": "application/json"}
        content = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, content, headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # the token is for no proxy to see
        try:
            with direct.open(request, timeout=_ANSWER_WAIT_S) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as refusal:
            with refusal:
                is_ours = refusal.headers.get_content_type() == "application/json"
                raise ZonkError(json.load(refusal)["error"] if is_ours else f"{self.url} said: {refusal}.") from None
        except (OSError, HTTPException) as error:
            raise ZonkError(f"The table at {self.url} does not answer ({error}); restart it.") from error


@contextmanager
def claimed(data: Path) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            data.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(data / "lock", timeout=_LOCK_WAIT_S))
        except Timeout:
            raise ZonkError(f"Another `zonk run` is already using {data}; stop it, or choose another --data.") from None
        except OSError as error:
            raise StorageError(f"Cannot use the data folder {data}: {error.strerror}.") from error
        yield


def announce(data: Path, host: str, port: int) -> None:
    local = _url("127.0.0.1" if host in _EVERY_ADDRESS else host, port)
    with suppress(OSError):  # the game can do without it
        (data / "service.json").write_text(json.dumps({"url": local, "host": host, "port": port}))


def address(host: str, port: int) -> str:
    """The URL to give to phones."""
    return _url((lan_address() or "127.0.0.1") if host in _EVERY_ADDRESS else host, port)


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}{'' if port == 80 else f':{port}'}"


def _is_claimed(data: Path) -> bool:
    if not (data / "lock").exists():  # looking must not create the folder
        return False
    try:
        with FileLock(data / "lock", timeout=0):
            return False
    except Timeout:
        return True
