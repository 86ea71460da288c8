"""The buttons, lamps, buzzer and tray light, through gpiozero. What a press means is the Table's business."""

import logging
import os
import tempfile
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack, chdir
from typing import Any, Self

import gpiozero

from firmware.panel import lamps, tunes
from firmware.panel.pins import BUTTONS, LAMPS, Pins, describe
from zonk_table.errors import ZonkError
from zonk_table.view.game import View

BOUNCE_S = 0.02  # lgpio waits this long for a steady level, and drops any tap that is shorter
SILENT_HZ = 100  # lgpio times PWM in software, and goes on waking for each period while the buzzer is silent

log = logging.getLogger(__name__)


class PanelError(ZonkError):
    """The GPIO pins cannot be used."""


def pi_factory() -> Any:
    """The real pins. Only lgpio serves a Pi 5, and naming it keeps gpiozero from falling back in silence."""
    try:
        with ExitStack() as stack:
            if not os.access(".", os.W_OK):  # importing lgpio makes a pipe in the working directory
                stack.enter_context(chdir(stack.enter_context(tempfile.TemporaryDirectory())))
            from gpiozero.pins.lgpio import LGPIOFactory
        return LGPIOFactory()
    except ImportError as error:
        raise PanelError(
            "The buttons and lamps need lgpio; on a Pi run hardware/install.sh, and elsewhere use --gpio none."
        ) from error
    except Exception as error:  # lgpio's own error type cannot be named without importing it
        raise PanelError(
            f"The GPIO pins cannot be opened ({error}); this needs a Pi, and a user in the group gpio."
        ) from error


class Panel:
    """`on_edge(button, down, t)` is called on the GPIO thread, which all buttons share: it should be quick."""

    def __init__(
        self,
        pins: Pins,
        on_edge: Callable[[str, bool, float], object],
        *,
        pin_factory: Any,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._on_edge, self._clock = on_edge, clock
        self._cue: tuple[int, str] | None = None
        self._cue_at = 0.0
        self._pitch: int | None = None
        self._lit: Collection[str] = ()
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
            for name in BUTTONS:
                if button := wire(f"{name}_button", gpiozero.DigitalInputDevice, pull_up=True, bounce_time=BOUNCE_S):
                    button.when_activated = self._reporter(name, True)
                    button.when_deactivated = self._reporter(name, False)
            self._devices = stack.pop_all()

    def _reporter(self, button: str, down: bool) -> Callable[[], None]:
        def report() -> None:
            try:
                self._on_edge(button, down, self._clock())
            except Exception:  # one escaped error would end lgpio's thread, and every button with it
                log.exception("The %s button failed", button)

        return report

    def show(self, view: View, now: float, pairing: bool = False) -> None:
        """Call about twenty times a second: blinking and tunes advance only here."""
        self.light(lamps.lit(view, now, pairing))
        if view.cue != self._cue:
            self._cue, self._cue_at = view.cue, now
        self.sound(tunes.pitch(self._cue[1], now - self._cue_at) if self._cue else None)

    def light(self, names: Collection[str]) -> None:
        if names != self._lit:
            for name, lamp in self._lamps.items():
                lamp.value = name in names
            self._lit = names

    def sound(self, pitch_hz: int | None) -> None:
        if self._buzzer is not None and pitch_hz != self._pitch:
            self._buzzer.value = 0
            self._buzzer.frequency = pitch_hz or SILENT_HZ
            self._buzzer.value = 0.5 if pitch_hz else 0
            self._pitch = pitch_hz

    def close(self) -> None:
        self._devices.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
