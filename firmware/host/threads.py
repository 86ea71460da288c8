"""The program's threads, which all stop together."""

import logging
import threading
import time
from collections.abc import Callable

SHUTDOWN_WAIT_S = 0.7

log = logging.getLogger(__name__)


class Threads:
    """Each piece of work must return soon after `stop` is set."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._logged: set[tuple[str, type]] = set()

    def start(self, name: str, work: Callable[[], object]) -> None:
        thread = threading.Thread(target=work, name=name, daemon=True)
        self._threads.append(thread)
        thread.start()

    def stop_all(self) -> None:
        self.stop.set()
        deadline = time.monotonic() + SHUTDOWN_WAIT_S
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    @property
    def any_running(self) -> bool:
        """After `stop_all`, this means that a thread is stuck inside a driver."""
        return any(thread.is_alive() for thread in self._threads)

    def log_once(self, what: str, error: Exception) -> None:
        """For a loop that goes on after an error, since the same error many times a second would fill the disk."""
        if (key := (what, type(error))) not in self._logged:
            self._logged.add(key)
            log.error(what, exc_info=error)
