"""Tries the wiring with a person watching: each lamp, the buzzer, and each button."""

import queue
import time
from collections.abc import Callable, Iterator
from typing import Any

from firmware.doctor.checks import CheckResult
from firmware.panel.gpio import Panel
from firmware.panel.pins import BUTTONS, LAMPS, Pins, describe
from firmware.panel.tunes import C7

PRESS_S = 10.0
TONE_S = 0.6


def try_panel(
    pins: Pins, pin_factory: Any, confirm: Callable[[str], bool], say: Callable[[str], object]
) -> Iterator[CheckResult]:
    presses: queue.SimpleQueue[str] = queue.SimpleQueue()

    def on_edge(button: str, down: bool, _: float) -> None:
        if down:
            presses.put(button)

    def finding(part: str, works: bool, remedy: str) -> CheckResult:
        if works:
            return CheckResult("OK", part, "It works.")
        return CheckResult(
            "FAIL", part, f"Check the {describe(part, pins)}: {remedy}, or set it to false under [pins]."
        )

    with Panel(pins, on_edge, pin_factory=pin_factory) as panel:
        if "light" in pins:
            yield finding("light", confirm("Is the tray light on?"), "check its fuse and its MOSFET")
        for lamp in LAMPS:
            if f"{lamp}_lamp" in pins:
                panel.light({lamp})
                lit = confirm(f"Is the {lamp.upper()} lamp lit, and no other?")
                yield finding(f"{lamp}_lamp", lit, "an LED lights only one way round; turn it")
        panel.light(())
        if "buzzer" in pins:
            panel.sound(C7)
            time.sleep(TONE_S)
            panel.sound(None)
            yield finding("buzzer", confirm("Did the buzzer sound?"), "it must be a passive piezo; replace it")
        for button in BUTTONS:
            if button in panel.down_at_start:
                yield finding(f"{button}_button", False, "it is stuck down or shorted; use the normally open contact")
            elif f"{button}_button" in pins:
                while not presses.empty():
                    presses.get()
                say(f"Press {button.upper()}.")
                try:
                    pressed = presses.get(timeout=PRESS_S)
                    remedy = f"that press came in as {describe(f'{pressed}_button', pins)}; swap the wires"
                except queue.Empty:
                    pressed, remedy = "", "no press came; use the normally open contact, between this pin and ground"
                yield finding(f"{button}_button", pressed == button, remedy)
