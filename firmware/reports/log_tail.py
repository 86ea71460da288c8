"""The last lines of the program's log."""

import logging
from collections import deque
from typing import Self

LINES_KEPT = 300
# A library's lines are left out, as they may quote a request, and with it a key.
OUR_LOGGERS = ("firmware", "vision", "web", "zonk_table")


class LogTail(logging.Handler):
    """It listens inside a `with` block."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: deque[str] = deque(maxlen=LINES_KEPT)
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s"))

    def __enter__(self) -> Self:
        for name in OUR_LOGGERS:
            logging.getLogger(name).addHandler(self)
        return self

    def __exit__(self, *_: object) -> None:
        for name in OUR_LOGGERS:
            logging.getLogger(name).removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self._lines.append(self.format(record))

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines.copy())
