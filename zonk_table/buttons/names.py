"""The table's buttons."""

from collections.abc import Collection
from enum import StrEnum


class Button(StrEnum):
    BANK = "bank"
    ZONK = "zonk"
    UNDO = "undo"
    CHEAT = "cheat"
    SEAT1 = "seat1"
    SEAT2 = "seat2"
    SEAT3 = "seat3"
    SEAT4 = "seat4"
    SEAT5 = "seat5"
    SEAT6 = "seat6"

    @property
    def seat(self) -> int | None:
        """The seat that this button stands at, counted from 0."""
        return SEAT_BUTTONS.index(self) if self in SEAT_BUTTONS else None


SEAT_BUTTONS = (Button.SEAT1, Button.SEAT2, Button.SEAT3, Button.SEAT4, Button.SEAT5, Button.SEAT6)


def stuck_text(buttons: Collection[Button]) -> str | None:
    names = " and ".join(sorted(button.upper() for button in buttons))
    which = f"{names} buttons are" if len(buttons) > 1 else f"{names} button is"
    return f"The {which} stuck down; check for a jammed cap or shorted wires." if buttons else None
