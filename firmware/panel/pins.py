"""The pin map: which GPIO, by its BCM number, each part is wired to. The wiring drawings are made from it."""

from collections.abc import Mapping
from types import MappingProxyType

from zonk_table.buttons.names import SEAT_BUTTONS, Button

Pins = Mapping[str, int]
"""Part name to GPIO number. A part that is not wired is absent."""

SEATS = tuple(button.value for button in SEAT_BUTTONS)
BUTTONS = tuple(button.value for button in Button)
LAMPS = ("bank", "zonk", *SEATS)

USABLE = range(2, 28)
DISPLAY_PINS = (2, 3)

# Outputs are on pins that the Pi pulls down while it boots, so nothing lights or sounds before the table runs.
DEFAULT_PINS: Pins = MappingProxyType(
    {
        "bank_button": 5,
        "zonk_button": 6,
        "undo_button": 16,
        "cheat_button": 26,
        "seat1_button": 4,
        "seat2_button": 10,
        "seat3_button": 9,
        "seat4_button": 11,
        "seat5_button": 8,
        "seat6_button": 7,
        "bank_lamp": 17,
        "zonk_lamp": 27,
        "seat1_lamp": 22,
        "seat2_lamp": 23,
        "seat3_lamp": 24,
        "seat4_lamp": 25,
        "seat5_lamp": 20,
        "seat6_lamp": 21,
        "buzzer": 13,
        "light": 12,
    }
)

# fmt: off
HEADER: Mapping[int, int] = MappingProxyType({
    2: 3, 3: 5, 4: 7, 5: 29, 6: 31, 7: 26, 8: 24, 9: 21, 10: 19, 11: 23, 12: 32, 13: 33, 14: 8,
    15: 10, 16: 36, 17: 11, 18: 12, 19: 35, 20: 38, 21: 40, 22: 15, 23: 16, 24: 18, 25: 22, 26: 37, 27: 13,
})
"""GPIO number to position on the 40-pin header."""
# fmt: on


def describe(part: str, pins: Pins) -> str:
    return f"{part} (GPIO {pins[part]}, header pin {HEADER[pins[part]]})"
