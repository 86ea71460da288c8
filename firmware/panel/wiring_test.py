"""The lamp and button test that a phone runs while the table is on. It borrows the panel from the game."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from firmware.panel.pins import HEADER, Pins
from firmware.panel.tunes import C7
from zonk_table.base.errors import MalformedError

# The phone renews the test every second, so the game gets its buttons back soon after a phone sleeps or leaves.
TIMEOUT_S = 6.0
TONE_S = 0.6


@dataclass(frozen=True, slots=True)
class PartState:
    """`on` is for a lamp or the buzzer, and `presses` for a button."""

    name: str
    gpio: int
    header_pin: int
    on: bool
    presses: int


class WiringTest:
    def __init__(self, pins: Pins, clock: Callable[[], float] = time.monotonic) -> None:
        self._pins, self._clock = pins, clock
        self._lock = threading.Lock()
        self._ends_at = self._switched_at = float("-inf")
        self._output: str | None = None
        self._presses: dict[str, int] = {}
        self._held: set[str] = set()

    @property
    def running(self) -> bool:
        return self._clock() < self._ends_at

    @property
    def lamps(self) -> set[str]:
        return {part.removesuffix("_lamp") for part in self._pins if part.endswith("_lamp") and self._is_on(part)}

    @property
    def pitch_hz(self) -> int | None:
        return C7 if self._is_on("buzzer") else None

    def renew(self, switch_on: str | None = None) -> list[PartState]:
        """Starts the test or keeps it going. `switch_on` is the one lamp to light, or the buzzer."""
        if switch_on is not None and not (switch_on in self._pins and switch_on.endswith(("_lamp", "buzzer"))):
            raise MalformedError("Only a lamp or the buzzer that has a pin can be switched on.")
        with self._lock:
            if not self.running:
                self._output, self._presses = None, {}
            if switch_on:
                self._output, self._switched_at = switch_on, self._clock()
            self._ends_at = self._clock() + TIMEOUT_S
            return [
                PartState(part, gpio, HEADER[gpio], self._is_on(part), self._presses.get(part, 0))
                for part, gpio in self._pins.items()
            ]

    def end(self) -> None:
        self._ends_at = float("-inf")

    def takes(self, button: str, down: bool) -> bool:
        """Whether this edge is the test's. A release goes where its press went, so the game sees no endless hold."""
        part = f"{button}_button"
        with self._lock:
            was_held = part in self._held
            self._held.discard(part)
            if down and self.running:
                self._held.add(part)
                self._presses[part] = self._presses.get(part, 0) + 1
            return self.running if down else was_held

    def _is_on(self, part: str) -> bool:
        return part == self._output and (part != "buzzer" or self._clock() < self._switched_at + TONE_S)
