"""The breadboard and the perfboard: what their holes and strips join, against the circuit that is meant."""

from collections import Counter
from dataclasses import replace

import pytest

from firmware.panel.pins import BUTTONS, DEFAULT_PINS, HEADER, LAMPS
from hardware.drawings import breadboard, perfboard
from hardware.drawings.board import Kind


def breadboard_strip(hole):
    column, row = hole
    name = {number: name for name, number in breadboard.ROWS.items()}[row]
    assert column in (breadboard.RAIL_COLUMNS if name == "rail" else range(1, 31))
    return "rail" if name == "rail" else (column, name in "abcde")


def perfboard_strip(hole):
    column, strip = hole
    assert 1 <= column <= perfboard.COLUMNS and 1 <= strip <= perfboard.STRIPS
    if strip not in perfboard.CUT_STRIPS:
        return strip
    assert column != perfboard.CUT_COLUMN
    return strip, column < perfboard.CUT_COLUMN


def nets(parts, strip_of):
    """Each set of legs that copper and links join. A resistor's legs carry its value."""
    on_strip = {strip_of(hole): set() for part in parts for hole in part.legs.values()}
    for part in parts:
        if part.kind is not Kind.LINK:
            name = f"{part.name} {part.value}" if part.kind is Kind.RESISTOR else part.name
            for leg, hole in part.legs.items():
                on_strip[strip_of(hole)].add(f"{name}: {leg}")
    for part in parts:
        if part.kind is Kind.LINK:
            one, other = (on_strip[strip_of(hole)] for hole in part.legs.values())
            one |= other
            on_strip = {strip: one if legs is other else legs for strip, legs in on_strip.items()}
    return {frozenset(legs) for legs in on_strip.values()}


def pi(part):
    return f"Pi: pin {HEADER[DEFAULT_PINS[part]]}"


def through_resistor(part, ohms, *legs):
    return [{pi(part), f"{part} resistor {ohms}: start"}, {f"{part} resistor {ohms}: end", *legs}]


def smallest_circuit():
    circuit, ground = [], {"Pi: pin 6"}
    for lamp in ("bank_lamp", "zonk_lamp"):
        circuit += through_resistor(lamp, "330 Ω", f"{lamp}: long leg")
        ground.add(f"{lamp}: short leg")
    for button in ("bank_button", "zonk_button", "undo_button"):
        circuit += through_resistor(button, "1 kΩ", f"{button}: top left")
        circuit += [{f"{button}: top right"}, {f"{button}: bottom left"}]
        ground.add(f"{button}: bottom right")
    return set(map(frozenset, [*circuit, ground]))


def full_circuit():
    pull_down = "pull-down resistor 100 kΩ"
    grounded = "display: GND", "every button: COM", "ULN2803A: leg 9", "buzzer: minus", "AO3400: source"
    circuit = [
        {"Pi: pin 6", f"{pull_down}: end", *grounded},
        {"Pi: pin 2", "every lamp: plus", "tray light: plus"},
        {"Pi: pin 1", "display: VCC"},
        {"Pi: pin 3", "display: SDA"},
        {"Pi: pin 5", "display: SCL"},
        {"AO3400: drain", "tray light: minus"},
        {"ULN2803A: leg 10"},
        *through_resistor("light", "220 Ω", "AO3400: gate", f"{pull_down}: start"),
        *through_resistor("buzzer", "470 Ω", "buzzer: plus"),
    ]
    for name in BUTTONS:
        circuit += through_resistor(f"{name}_button", "1 kΩ", f"{name.upper()} button: NO")
    for leg, name in enumerate(LAMPS, 1):
        circuit.append({pi(f"{name}_lamp"), f"ULN2803A: leg {leg}"})
        circuit.append({f"ULN2803A: leg {19 - leg}", f"{name.upper()} lamp: minus"})
    return set(map(frozenset, circuit))


BOARDS = {
    "breadboard": (breadboard.parts(), breadboard_strip, smallest_circuit()),
    "perfboard": (perfboard.parts(), perfboard_strip, full_circuit()),
}


@pytest.mark.parametrize("name", BOARDS)
def test_the_board_joins_the_circuits_nets_and_nothing_else(name):
    parts, strip_of, circuit = BOARDS[name]
    assert nets(parts, strip_of) == circuit


@pytest.mark.parametrize("name", BOARDS)
def test_no_two_legs_share_a_hole(name):
    legs_in = Counter(hole for part in BOARDS[name][0] for hole in part.legs.values())
    assert max(legs_in.values()) == 1


@pytest.mark.parametrize("name", BOARDS)
def test_no_leg_lies_under_another_part(name):
    parts = BOARDS[name][0]
    for part in parts:
        columns, rows = zip(*part.legs.values(), strict=True)
        others = [hole for other in parts if other is not part for hole in other.legs.values()]
        assert not [(x, y) for x, y in others if min(columns) <= x <= max(columns) and min(rows) <= y <= max(rows)]


def test_the_chip_lies_as_a_dip_18_does_with_its_notch_up():
    (legs,) = (part.legs for part in perfboard.parts() if part.kind is Kind.CHIP)
    x, y = legs["leg 1"]
    assert [legs[f"leg {n}"] for n in (9, 10, 18)] == [(x, y + 8), (x + 3, y + 8), (x + 3, y)]


def test_a_part_one_strip_off_would_be_noticed():
    parts, strip_of, circuit = BOARDS["perfboard"]
    for part in parts:
        moved = replace(part, legs={leg: (x, y % perfboard.STRIPS + 1) for leg, (x, y) in part.legs.items()})
        assert nets([moved if each is part else each for each in parts], strip_of) != circuit, part


def test_the_perfboard_takes_every_pin_of_the_pin_map():
    assert {pi(part) for part in DEFAULT_PINS} <= set().union(*nets(perfboard.parts(), perfboard_strip))
