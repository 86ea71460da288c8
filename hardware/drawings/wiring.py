"""The wiring drawings and the pin table, made from the pin map."""

import hashlib
import json
import re
from typing import Any

from firmware.panel.pins import BUTTONS, DEFAULT_PINS, DISPLAY_PINS, HEADER, LAMPS

POWER_PINS = {"3.3 V": 1, "5 V": 2, "ground": 6}
SMALLEST = ("bank_button", "zonk_button", "undo_button", "bank_lamp", "zonk_lamp")
BUTTON_OHMS, LED_OHMS, BUZZER_OHMS, GATE_OHMS, PULL_DOWN_OHMS = "1 kΩ", "330 Ω", "470 Ω", "220 Ω", "100 kΩ"
TAG_COLOURS = {"ground": "#d8d8d8", "fused 5 V": "#ffb0b0"}

End = tuple[str, int | str]


class Harness:
    """A WireViz drawing. It reads from the Pi on the left to ground on the right."""

    def __init__(self) -> None:
        self._header: dict[int, str] = {}
        self._parts: dict[str, dict[str, Any]] = {}
        self._wires: list[tuple[End, End]] = []
        self.to_rail(self.power("ground"), "ground")

    def gpio(self, number: int) -> End:
        self._header[HEADER[number]] = f"GPIO {number}"
        return "Raspberry Pi", HEADER[number]

    def power(self, name: str) -> End:
        self._header[POWER_PINS[name]] = name
        return "Raspberry Pi", POWER_PINS[name]

    def part(self, name: str, kind: str, *labels: str) -> list[End]:
        # Blank, because WireViz's own numbers would be taken for the numbers of a part's legs.
        pins = ["\N{ZERO WIDTH SPACE}" * number for number in range(1, len(labels) + 1)]
        self._parts[name] = {"pins": pins, "pinlabels": list(labels), "show_pincount": False, "type": kind or None}
        return [(name, pin) for pin in pins]

    def join(self, left: End, right: End, *, ohms: str | None = None) -> None:
        if ohms:
            name = f"R{len(self._wires)}"
            self._parts[name] = {"style": "simple", "type": ohms, "show_name": False, "bgcolor": "YE"}
            self._wires.append((left, (name, 1)))
            left = name, 1
        self._wires.append((left, right))

    def to_rail(self, end: End, rail: str, *, ohms: str | None = None) -> None:
        """Each end gets a tag of its own, since wires to one shared rail would cross those to the other."""
        name = f"{rail} rail {len(self._wires)}"
        self._parts[name] = {"style": "simple", "type": rail, "show_name": False, "bgcolor": TAG_COLOURS[rail]}
        self.join(end, (name, 1), ohms=ohms)

    def to_wireviz(self) -> dict[str, Any]:
        pins, labels = zip(*sorted(self._header.items()), strict=True)
        pi = {"type": "header pins", "pins": list(pins), "pinlabels": list(labels), "show_pincount": False}
        return {
            "connectors": {"Raspberry Pi": pi} | self._parts,
            "connections": [[{left: [out]}, "--", {right: [into]}] for (left, out), (right, into) in self._wires],
            "tweak": {"append": 'graph [ranksep=3.2 labelloc=t label="Tags with the same name are joined."]'},
        }


def _buttons(harness: Harness, names: tuple[str, ...]) -> None:
    for name in names:
        contact, common = harness.part(f"{name.upper()} button", "", "NO", "COM")
        harness.join(harness.gpio(DEFAULT_PINS[f"{name}_button"]), contact, ohms=BUTTON_OHMS)
        harness.to_rail(common, "ground")


def smallest() -> Harness:
    harness = Harness()
    _buttons(harness, tuple(name for name in BUTTONS if f"{name}_button" in SMALLEST))
    for name in (name for name in LAMPS if f"{name}_lamp" in SMALLEST):
        anode, cathode = harness.part(f"{name.upper()} LED", "", "long leg", "short leg")
        harness.join(harness.gpio(DEFAULT_PINS[f"{name}_lamp"]), anode, ohms=LED_OHMS)
        harness.to_rail(cathode, "ground")
    return harness


def buttons() -> Harness:
    harness = Harness()
    _buttons(harness, BUTTONS)
    supply, data, clock, ground = harness.part("Display", "128x64 I2C OLED", "VCC", "SDA", "SCL", "GND")
    harness.join(harness.power("3.3 V"), supply)
    for pin, end in zip(DISPLAY_PINS, (data, clock), strict=True):
        harness.join(harness.gpio(pin), end)
    harness.to_rail(ground, "ground")
    return harness


def lamps() -> Harness:
    harness = Harness()
    fuse = harness.part("Fuse", "", "1 A")[0]
    harness.join(harness.power("5 V"), fuse)
    harness.to_rail(fuse, "fused 5 V")
    # Input n faces output 19 - n across the chip.
    legs = [f"{name.upper()}: leg {n} in, {19 - n} out\N{NO-BREAK SPACE}" for n, name in enumerate(LAMPS, 1)]
    *channels, driver_ground = harness.part("ULN2803A", "leg 10 is not used", *legs, "ground: leg 9")
    harness.to_rail(driver_ground, "ground")
    for name, channel in zip(LAMPS, channels, strict=True):
        minus, plus = harness.part(f"{name.upper()} lamp", "5 V", "minus", "plus")
        harness.join(harness.gpio(DEFAULT_PINS[f"{name}_lamp"]), channel)
        harness.join(channel, minus)
        harness.to_rail(plus, "fused 5 V")
    gate, drain, source = harness.part("AO3400", "MOSFET", "gate", "drain", "source")
    minus, plus = harness.part("Tray light", "at most 0.5 A", "minus", "plus")
    harness.join(harness.gpio(DEFAULT_PINS["light"]), gate, ohms=GATE_OHMS)
    harness.to_rail(gate, "ground", ohms=PULL_DOWN_OHMS)
    harness.join(drain, minus)
    harness.to_rail(plus, "fused 5 V")
    harness.to_rail(source, "ground")
    plus, minus = harness.part("Buzzer", "passive piezo", "plus", "minus")
    harness.join(harness.gpio(DEFAULT_PINS["buzzer"]), plus, ohms=BUZZER_OHMS)
    harness.to_rail(minus, "ground")
    return harness


HARNESSES = {"wiring-smallest.svg": smallest, "wiring-buttons.svg": buttons, "wiring-lamps.svg": lamps}
PIN_TABLE = re.compile(r"\| Part \| GPIO \|.*\n(\|.*\n)*")


def stamp(harness: Harness) -> str:
    """Ends each drawing, so that a test can tell a stale one without WireViz."""
    return f"<!-- drawn from {hashlib.sha256(json.dumps(harness.to_wireviz()).encode()).hexdigest()[:16]} -->\n"


def pin_table() -> str:
    rows = [("Part", "GPIO", "Header pin"), ("---",) * 3]
    rows += [(f"`{part}`", str(pin), str(HEADER[pin])) for part, pin in DEFAULT_PINS.items()]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _coloured(wire: re.Match[str]) -> str:
    """WireViz draws a bare connection dashed and black, and 5 V must never be mistaken for ground."""
    colour = "#000000" if "ground rail" in wire[0] else "#d01010" if re.search("5 V rail|Fuse", wire[0]) else "#1060d0"
    return re.sub(r'stroke="[^"]*"( stroke-dasharray="[^"]*")?', f'stroke="{colour}" stroke-width="2"', wire[0])


def draw(harness: Harness) -> str:
    from wireviz.wireviz import parse

    return re.sub(r'(?s)class="edge">.*?</g>', _coloured, parse(harness.to_wireviz(), return_types="svg")) + stamp(
        harness
    )
