"""What the Table tells the program around it."""

import logging
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from threading import Lock

from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.buttons.presses import PressMemory
from zonk_table.game.log import Step
from zonk_table.game.scoring import Dice
from zonk_table.game.timers import Timer
from zonk_table.referee.observation import Observation
from zonk_table.referee.ruling import Ruling
from zonk_table.storage.rows import StepRow
from zonk_table.table.inputs import Input
from zonk_table.view.faults import Fault
from zonk_table.view.table import View

_logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Lull:
    """A moment at which no throw, press or request was under way. This, and the game, is all that a replay needs."""

    t: float
    version: int
    faults: dict[Fault, str]
    timer: Timer | None = None
    presses: PressMemory = field(default_factory=PressMemory)


class Listener:
    """Override what you need. Calls come one at a time and in order, on any thread, after the Table's lock is let go.

    The Table may have gone on by then, so go by the arguments. An error is logged, and changes nothing.
    """

    def took(self, given: Input) -> None:
        """The Table took an input. All that came of it is told next."""

    def lulled(self, lull: Lull, log: Sequence[StepRow]) -> None:
        """Nothing is under way. This is told about once a second, with the game's log so far."""

    def ruled(self, ruling: Ruling) -> None:
        """The referee has ruled. Any step that follows from it comes next."""

    def stepped(self, step: Step, view: View) -> None:
        """A public step is on disk, and `view` shows it."""

    def passed_over(self, seen: Observation) -> None:
        """Dice have come or moved, the tray has settled, and nothing follows for the game."""

    def offered(self, dice: Dice) -> None:
        """These dice lie ready to be counted."""

    def refused(self, error: ZonkError, button: Button | None) -> None:
        """A press was refused, or (with no button) something that the camera found."""

    def pairing_approved(self) -> None:
        """BANK and ZONK were held together."""

    def shutdown_asked(self) -> None:
        """ZONK was held."""


class Outbox:
    """Work that the Table notes under its lock, and that is done once the lock has been let go."""

    def __init__(self, listeners: Sequence[Listener]) -> None:
        self._listeners = listeners
        self._jobs: deque[Callable[[], object]] = deque()
        self._delivering = Lock()
        self._last_error = ""

    def add(self, job: Callable[[], object]) -> None:
        self._jobs.append(job)

    def tell(self, call: Callable[[Listener], object]) -> None:
        self._jobs.extend(partial(call, listener) for listener in self._listeners)

    def deliver(self) -> None:
        """No thread waits for another's listener: the one that is delivering does the newer jobs too."""
        while self._jobs and self._delivering.acquire(blocking=False):
            try:
                if self._jobs:
                    self._jobs.popleft()()
            except Exception as error:
                if repr(error) != self._last_error:  # or one that fails at every tick would flood the log
                    _logger.exception("A listener failed, and play goes on")
                self._last_error = repr(error)
            finally:
                self._delivering.release()
