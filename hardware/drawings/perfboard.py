"""The full table's perfboard as it lies. Each copper strip takes one wire from the Pi, on the left, to its part."""

from firmware.panel.pins import BUTTONS, DISPLAY_PINS, HEADER, LAMPS
from hardware.drawings import board
from hardware.drawings.board import RED, WIRE_COLOURS, Hole, Kind, Part, from_pi, header_pin, link, resistor, wire
from hardware.drawings.svg import A4, BLUE, GREY, Point, Sheet
from hardware.drawings.wiring import BUTTON_OHMS, BUZZER_OHMS, GATE_OHMS, PULL_DOWN_OHMS

# Every cut is in the middle column, which is the same column when the board is turned over.
COLUMNS, CUT_COLUMN = 19, 10

DISPLAY_GROUND, DISPLAY_SUPPLY, DISPLAY_DATA, DISPLAY_CLOCK, FIRST_BUTTON = range(1, 6)
BUTTONS_GROUND = FIRST_BUTTON + len(BUTTONS)
FIRST_LAMP = BUTTONS_GROUND + 1
DRIVER_GROUND = FIRST_LAMP + len(LAMPS)
# An empty strip on each side of 5 V keeps a blob of solder from shorting it.
BUZZER_GROUND, BUZZER, _, GATE, DRAIN, GROUND, _, SUPPLY, _, LAMPS_SUPPLY = range(DRIVER_GROUND + 1, DRIVER_GROUND + 11)
STRIPS = LAMPS_SUPPLY
CUT_STRIPS = (*range(FIRST_BUTTON, BUTTONS_GROUND), *range(FIRST_LAMP, DRIVER_GROUND + 1), BUZZER, GATE)

PITCH, LEFT, TOP = 5.8, 58.0, 56.0


def parts() -> list[Part]:
    return [*_display(), *_buttons(), *_lamps(), *_buzzer(), *_light(), *_supplies()]


def _from_pi(signal: str, strip: int) -> Part:
    return from_pi(header_pin(signal), signal, (1, strip))


def _to(name: str, leg: str, strip: int, supply: str = "") -> Part:
    return Part(Kind.LEAD, name, {leg: (COLUMNS, strip)}, colour=WIRE_COLOURS.get(supply, BLUE))


def _through_resistor(signal: str, ohms: str, strip: int) -> list[Part]:
    return [_from_pi(signal, strip), resistor(signal, ohms, (CUT_COLUMN - 4, strip), (CUT_COLUMN + 1, strip))]


def _display() -> list[Part]:
    laid = [_to("display", "GND", DISPLAY_GROUND, "ground")]
    laid += [_from_pi("3.3 V", DISPLAY_SUPPLY), _to("display", "VCC", DISPLAY_SUPPLY, "3.3 V")]
    for line, gpio, strip in zip(("SDA", "SCL"), DISPLAY_PINS, (DISPLAY_DATA, DISPLAY_CLOCK), strict=True):
        laid += [from_pi(HEADER[gpio], f"display {line}", (1, strip)), _to("display", line, strip)]
    return laid


def _buttons() -> list[Part]:
    laid = [_to("every button", "COM", BUTTONS_GROUND, "ground")]
    for strip, name in enumerate(BUTTONS, FIRST_BUTTON):
        laid += [*_through_resistor(f"{name}_button", BUTTON_OHMS, strip), _to(f"{name.upper()} button", "NO", strip)]
    return laid


def _lamps() -> list[Part]:
    # A chip's legs count down its left side and up its right.
    strips = range(FIRST_LAMP, DRIVER_GROUND + 1)
    holes = [(CUT_COLUMN - 1, strip) for strip in strips] + [(CUT_COLUMN + 2, strip) for strip in reversed(strips)]
    laid = [Part(Kind.CHIP, "ULN2803A", {f"leg {number}": hole for number, hole in enumerate(holes, 1)})]
    for strip, name in enumerate(LAMPS, FIRST_LAMP):
        laid += [_from_pi(f"{name}_lamp", strip), _to(f"{name.upper()} lamp", "minus", strip)]
    return [*laid, _to("every lamp", "plus", LAMPS_SUPPLY, "5 V")]


def _buzzer() -> list[Part]:
    leads = [_to("buzzer", "plus", BUZZER), _to("buzzer", "minus", BUZZER_GROUND, "ground")]
    return _through_resistor("buzzer", BUZZER_OHMS, BUZZER) + leads


def _light() -> list[Part]:
    return [
        *_through_resistor("light", GATE_OHMS, GATE),
        resistor("pull-down", PULL_DOWN_OHMS, (14, GATE), (14, BUZZER_GROUND)),
        Part(Kind.MOSFET, "AO3400", {"gate": (16, GATE), "drain": (16, DRAIN), "source": (16, GROUND)}),
        _to("tray light", "minus", DRAIN),
        _to("tray light", "plus", SUPPLY, "5 V"),
    ]


def _supplies() -> list[Part]:
    return [
        _from_pi("ground", GROUND),
        link("ground", (3, DISPLAY_GROUND), (3, BUTTONS_GROUND)),
        link("ground", (4, BUTTONS_GROUND), (4, DRIVER_GROUND)),
        link("ground", (3, DRIVER_GROUND), (3, GROUND)),
        link("ground", (5, BUZZER_GROUND), (5, GROUND)),
        _from_pi("5 V", SUPPLY),
        link("5 V", (16, SUPPLY), (16, LAMPS_SUPPLY)),
    ]


def perfboard() -> Sheet:
    sheet = Sheet("The full table's perfboard, hole by hole", A4)
    notes = (
        f"A board with copper strips: {STRIPS} strips of {COLUMNS} holes. Seen from the parts' side, with the copper "
        "showing through.",
        f"First cut the copper at each of the {len(CUT_STRIPS)} red crosses, by twisting a 3 mm drill bit in the hole. "
        "All are in the middle column.",
        "Turn the board over from left to right, so that strip 1 stays at the top. The five links are insulated wire.",
        "G, D and S are the AO3400's gate, drain and source. Breakouts differ, so check the order of yours.",
    )
    for row, words in enumerate(notes):
        sheet.text((12, 22 + 5 * row), words)
    _bare_board(sheet)
    for part in parts():
        if part.kind is Kind.LEAD:
            _lead(sheet, part)
        board.draw(sheet, part, _place)
    for strip in CUT_STRIPS:
        _mark_cut(sheet, strip)
    below = TOP + STRIPS * PITCH + 6
    sheet.text((12, below), "The 5 V wire has the 1 A fuse at the Pi's end.")
    sheet.text((12, below + 5), "One chain of wire joins every button's COM, and another joins every lamp's plus.")
    sheet.text(
        (12, below + 10), "Before you connect the Pi, check with a meter that no cut conducts, nor 5 V to ground."
    )
    return sheet


def _place(hole: Hole) -> Point:
    return LEFT + (hole[0] - 1) * PITCH, TOP + (hole[1] - 1) * PITCH


def _bare_board(sheet: Sheet) -> None:
    right, bottom = _place((COLUMNS, STRIPS))
    sheet.box((LEFT - 4, TOP - 4), (right - LEFT + 8, bottom - TOP + 8), fill="#fbf6e6", rx=1)
    sheet.text((12, TOP - 6), "From the Pi's header", font_weight="bold")
    sheet.text((right + 9, TOP - 6), "To", font_weight="bold")
    for column in range(1, COLUMNS + 1):
        sheet.text((_place((column, 1))[0], TOP - 6), str(column), 2.8, "middle", fill=GREY)
    for strip in range(1, STRIPS + 1):
        y = _place((1, strip))[1]
        sheet.box((LEFT - 3, y - 2.3), (right - LEFT + 6, 4.6), fill="#f0cfa8", stroke="none")
        sheet.text((LEFT + 3.15, y + 0.9), str(strip), 2.6, "middle")
        for column in range(1, COLUMNS + 1):
            sheet.circle(_place((column, strip)), 1.4, fill="#fff", stroke=GREY, stroke_width=0.15)


def _lead(sheet: Sheet, lead: Part) -> None:
    ((leg, hole),) = lead.legs.items()
    x, y = _place(hole)
    if hole[0] == COLUMNS:
        wire(sheet, lead.colour, (x, y), (x + 7, y))
        sheet.text((x + 9, y + 1.1), f"{lead.name}, {leg}", 3.1)
    else:
        wire(sheet, lead.colour, (x - 11, y), (x, y))
        sheet.text((12, y + 1.1), lead.value, 3.1)
        sheet.text((x - 13, y + 1.1), leg, 3.1, "end", font_weight="bold")


def _mark_cut(sheet: Sheet, strip: int) -> None:
    """It is drawn over the parts, which would hide it."""
    x, y = _place((CUT_COLUMN, strip))
    sheet.circle((x, y), 4, fill="#fff", stroke=RED)
    for way in (-1.3, 1.3):
        sheet.line((x - 1.3, y - way), (x + 1.3, y + way), stroke=RED, stroke_width=0.6)
