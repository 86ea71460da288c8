"""What lies on a breadboard or a perfboard, hole by hole, and how each kind of part is drawn from above."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from firmware.panel.pins import DEFAULT_PINS, HEADER
from hardware.drawings.svg import BLUE, GREY, INK, Point, Sheet
from hardware.drawings.wiring import POWER_PINS

Hole = tuple[int, int]
"""Column and row."""

RED, ORANGE, METAL = "#d01010", "#e08000", "#8a8a8a"
WIRE_COLOURS = {"ground": INK, "5 V": RED, "3.3 V": ORANGE}


class Kind(Enum):
    LEAD = auto()  # a wire that leaves the board, so it has one leg
    LINK = auto()  # a wire from one hole to another
    RESISTOR = auto()
    LED = auto()
    BUTTON = auto()
    CHIP = auto()
    MOSFET = auto()


@dataclass(frozen=True)
class Part:
    kind: Kind
    name: str
    legs: dict[str, Hole]
    value: str = ""
    colour: str = BLUE


def header_pin(signal: str) -> int:
    """`signal` is a part in the pin map, or a supply."""
    return POWER_PINS[signal] if signal in POWER_PINS else HEADER[DEFAULT_PINS[signal]]


def from_pi(pin: int, signal: str, hole: Hole) -> Part:
    return Part(Kind.LEAD, "Pi", {f"pin {pin}": hole}, signal, WIRE_COLOURS.get(signal, BLUE))


def resistor(name: str, ohms: str, start: Hole, end: Hole) -> Part:
    return Part(Kind.RESISTOR, f"{name} resistor", {"start": start, "end": end}, ohms)


def link(supply: str, start: Hole, end: Hole) -> Part:
    return Part(Kind.LINK, f"{supply} link", {"start": start, "end": end}, colour=WIRE_COLOURS[supply])


def wire(sheet: Sheet, colour: str, *points: Point) -> None:
    sheet.line(*points, stroke=colour, stroke_width=1.1, stroke_linecap="round", stroke_linejoin="round")


def draw(sheet: Sheet, part: Part, place: Callable[[Hole], Point]) -> None:
    """A lead is drawn only where it enters its hole, since each board leads it away differently."""
    legs = [place(hole) for hole in part.legs.values()]
    xs, ys = zip(*legs, strict=True)
    (x, y), width, height = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2), max(xs) - min(xs), max(ys) - min(ys)
    match part.kind:
        case Kind.LINK:
            wire(sheet, part.colour, *legs)
        case Kind.RESISTOR:
            sheet.line(*legs, stroke=METAL, stroke_width=0.7)
            with sheet.group(transform=f"translate({x:g} {y:g}) rotate({-math.degrees(math.atan2(height, width)):g})"):
                sheet.box((-5.8, -2), (11.6, 4), rx=1.6, fill="#fff3a0")
                sheet.text((0, 1.05), part.value, 3, "middle")
        case Kind.LED:
            sheet.circle((x, y), width + 5.5, fill=part.colour, fill_opacity=0.55)
            sheet.text((min(xs) - 4.6, y - 1), "+", 4.4, "middle", font_weight="bold")
        case Kind.BUTTON:
            sheet.box((min(xs) - 1.5, min(ys) + 1), (width + 3, height - 2), fill="#ccc", rx=1)
            sheet.circle((x, y), width - 1.5, fill=part.colour)
        case Kind.CHIP:
            sheet.box((min(xs) + 1, min(ys) - 2.4), (width - 2, height + 4.8), fill="#333", fill_opacity=0.8, rx=0.6)
            sheet.add("path", d=f"M {x - 2:g} {min(ys) - 2.4:g} a 2 2 0 0 0 4 0 z", fill="#fff")
            with sheet.group(transform=f"translate({x + 3.4:g} {y:g}) rotate(-90)"):
                sheet.text((0, 1), f"{part.name}, notch up", 3.2, "middle", fill="#fff")
        case Kind.MOSFET:
            sheet.box((x - 2.4, min(ys) - 2.4), (8.5, height + 4.8), fill="#2e7d32", rx=0.6)
            for leg, (_, leg_y) in zip(part.legs, legs, strict=True):
                sheet.text((x + 2.4, leg_y + 1.1), leg[0].upper(), fill="#fff", font_weight="bold")
    is_wire = part.kind in (Kind.LEAD, Kind.LINK)
    for leg_at in legs:
        sheet.circle(leg_at, 2.4, fill=part.colour if is_wire else "#e8e8e8", stroke=GREY if is_wire else INK)
