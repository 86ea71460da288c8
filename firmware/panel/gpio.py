"""The buttons, lamps, buzzer and tray light, through gpiozero. What a press means is the Table's business."""

import logging
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from typing import Any

import gpiozero

from firmware.panel import lamps, tunes
from firmware.panel.chip import PanelError
from firmware.panel.pins import LAMPS, Pins, describe
from firmware.panel.wiring_test import WiringTest
from zonk_table.buttons.gestures import STUCK_S
from zonk_table.buttons.names import Button
from zonk_table.view.sounds import Cue
from zonk_table.view.table import View

BOUNCE_S = 0.02  # lgpio waits this long for a steady level, and drops any tap that is shorter
SILENT_HZ = 100  # lgpio times PWM in software, and goes on waking for each period while the buzzer is silent

log = logging.getLogger(__name__)


class Panel(ExitStack):
    """`on_edge(button, down, t)` is called on the GPIO thread, which all buttons share: it should be quick.

    While `wiring_test` runs, it gets the presses and sets the lamps, and the game does neither.
    `down_at_start` are the buttons that were down when their pins were opened.
    """

    def __init__(
        self,
        pins: Pins,
        on_edge: Callable[[Button, bool, float], object],
        *,
        pin_factory: Any,
        clock: Callable[[], float] = time.monotonic,
        wiring_test: WiringTest | None = None,
    ) -> None:
        super().__init__()
        self._on_edge, self._clock = on_edge, clock
        self._test = wiring_test or WiringTest(pins, clock)
        self._cue: Cue | None = None
        self._cue_at = 0.0
        self._pitch: int | None = None
        self._lit: Collection[str] = ()
        self.down_at_start: list[Button] = []
        with ExitStack() as stack:

            def wire(part: str, kind: Any, **options: object) -> Any:
                if part not in pins:
                    return None
                try:
                    return stack.enter_context(kind(pins[part], pin_factory=pin_factory, **options))
                except Exception as error:
                    raise PanelError(
                        f"The {describe(part, pins)} cannot be used ({error}); "
                        "another program, or SPI, I2C or 1-Wire, may have that pin."
                    ) from error

            self._lamps = {name: lamp for name in LAMPS if (lamp := wire(f"{name}_lamp", gpiozero.LED))}
            self._buzzer = wire("buzzer", gpiozero.PWMOutputDevice)
            # Never dimmed: software PWM would put bands across the picture.
            wire("light", gpiozero.DigitalOutputDevice, initial_value=True)
            for name in Button:
                if button := wire(f"{name}_button", gpiozero.DigitalInputDevice, pull_up=True, bounce_time=BOUNCE_S):
                    button.when_activated = self._reporter(name, True)
                    button.when_deactivated = self._reporter(name, False)
                    if button.is_active:
                        self.down_at_start.append(name)
                        on_edge(name, True, clock() - STUCK_S)  # stuck at once, so that it is never taken for a hold
            self.enter_context(stack.pop_all())  # after an error, the pins that did open are closed at once

    def _reporter(self, button: Button, down: bool) -> Callable[[], None]:
        def report() -> None:
            try:
                if not self._test.takes(button, down):
                    self._on_edge(button, down, self._clock())
            except Exception:  # one escaped error would end lgpio's thread, and every button with it
                log.exception("The %s button failed", button)

        return report

    def show(self, view: View, now: float, pairing: bool = False) -> None:
        """Call about twenty times a second: blinking and tunes advance only here."""
        self.light(lamps.lit(view, now, pairing))
        if view.cue != self._cue:
            self._cue, self._cue_at = view.cue, now
        self.sound(tunes.pitch(self._cue.sound, now - self._cue_at) if self._cue else None)

    def light(self, names: Collection[str]) -> None:
        if self._test.running:
            names = self._test.lamps
        if names != self._lit:
            for name, lamp in self._lamps.items():
                lamp.value = name in names
            self._lit = names

    def sound(self, pitch_hz: int | None) -> None:
        if self._test.running:
            pitch_hz = self._test.pitch_hz
        if self._buzzer is not None and pitch_hz != self._pitch:
            self._buzzer.value = 0
            self._buzzer.frequency = pitch_hz or SILENT_HZ
            self._buzzer.value = 0.5 if pitch_hz else 0
            self._pitch = pitch_hz
