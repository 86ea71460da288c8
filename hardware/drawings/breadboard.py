"""The smallest build as it lies: from the Pi's header, through a network cable, to each hole of the breadboard."""

from hardware.drawings import board
from hardware.drawings.board import Hole, Kind, Part, from_pi, header_pin, link, resistor, wire
from hardware.drawings.card import COLOURS
from hardware.drawings.svg import A4, BLUE, GREY, Point, Sheet
from hardware.drawings.wiring import BUTTON_OHMS, LED_OHMS

COLUMNS = 30
# Counted from the top in hole pitches. The channel lies between f and e.
ROWS = {"j": 0, "i": 1, "h": 2, "g": 3, "f": 4, "e": 7, "d": 8, "c": 9, "b": 10, "a": 11, "rail": 14}
RAIL_COLUMNS = [column for column in range(1, COLUMNS + 1) if column % 6]
# Where each wire from the cable enters row j. The order is that of the cable's terminals, after ground.
ENTRIES = {"bank_lamp": 2, "bank_button": 4, "zonk_lamp": 13, "zonk_button": 16, "undo_button": 23}

PITCH, LEFT, TOP = 5.6, 26.0, 132.0
TERMINALS = 8
TERMINAL_X, TERMINAL_PITCH, PI_END_Y, BOARD_END_Y = 70, 10, 62, 104


def parts() -> list[Part]:
    laid = [from_pi(header_pin("ground"), "ground", (1, ROWS["rail"]))]
    for signal, column in ENTRIES.items():
        laid.append(from_pi(header_pin(signal), signal, (column, ROWS["j"])))
        laid += _led(signal, column) if signal.endswith("_lamp") else _button(signal, column)
    return laid


def _led(name: str, column: int) -> list[Part]:
    legs = {"long leg": (column, ROWS["c"]), "short leg": (column + 1, ROWS["c"])}
    return [
        resistor(name, LED_OHMS, (column, ROWS["f"]), (column, ROWS["e"])),
        Part(Kind.LED, name, legs, colour=COLOURS[_title(name)]),
        link("ground", (column + 1, ROWS["a"]), (column + 1, ROWS["rail"])),
    ]


def _button(name: str, column: int) -> list[Part]:
    """It is wired by opposite corners, which a four-legged button always switches, whichever way it is turned."""
    left, right, upper, lower = column + 4, column + 6, ROWS["f"], ROWS["e"]
    legs = {"top left": (left, upper), "top right": (right, upper)}
    legs |= {"bottom left": (left, lower), "bottom right": (right, lower)}
    return [
        resistor(name, BUTTON_OHMS, (column, ROWS["h"]), (left, ROWS["h"])),
        Part(Kind.BUTTON, name, legs, colour=COLOURS[_title(name)]),
        link("ground", (right, ROWS["a"]), (right, ROWS["rail"])),
    ]


def breadboard() -> Sheet:
    sheet = Sheet("The smallest build, hole by hole", A4)
    sheet.text((12, 22), "Wire it with the power off. Never plug this cable into a network socket, the Pi's included.")
    laid = parts()
    _bare_board(sheet)
    _cable(sheet, [part for part in laid if part.kind is Kind.LEAD])
    for part in laid:
        board.draw(sheet, part, _place)
        if part.kind is Kind.BUTTON:
            x, y = _place(part.legs["bottom left"])
            sheet.text((x + PITCH, y + 1.5 * PITCH + 1.2), _title(part.name), 3.4, "middle", font_weight="bold")
    _hole_list(sheet, laid)
    return sheet


def _title(name: str) -> str:
    return name.partition("_")[0].upper()


def _place(hole: Hole) -> Point:
    return LEFT + (hole[0] - 1) * PITCH, TOP + hole[1] * PITCH


def _bare_board(sheet: Sheet) -> None:
    (right, rail_y), (_, channel_y) = _place((COLUMNS, ROWS["rail"])), _place((1, ROWS["f"] + 1))
    sheet.box((LEFT - 5, TOP - 8), (right - LEFT + 15, rail_y - TOP + 15), fill="#f7f5ef", rx=2)
    sheet.box((LEFT - 5, channel_y + 1), (right - LEFT + 15, PITCH - 2), fill="#ddd", stroke="none")
    sheet.line((LEFT - 2, rail_y + 3.5), (right, rail_y + 3.5), stroke=BLUE, stroke_width=0.5)
    for name, row in ROWS.items():
        sheet.text((right + 5.5, _place((1, row))[1] + 1), name, anchor="middle", fill=GREY)
        for column in RAIL_COLUMNS if name == "rail" else range(1, COLUMNS + 1):
            sheet.circle(_place((column, row)), 1.3, fill="#aaa", stroke="none")
    for column in (1, *range(5, COLUMNS + 1, 5)):
        sheet.text((_place((column, 0))[0], TOP - 3), str(column), 2.8, "middle", fill=GREY)


def _cable(sheet: Sheet, leads: list[Part]) -> None:
    middle, width = TERMINAL_X + (TERMINALS - 1) * TERMINAL_PITCH / 2, TERMINALS * TERMINAL_PITCH
    sheet.line((middle, PI_END_Y), (middle, BOARD_END_Y), stroke="#999", stroke_width=3.5)
    sheet.text((middle + 4, (PI_END_Y + BOARD_END_Y) / 2 - 1), "Network cable, straight (not crossover)")
    sheet.text((TERMINAL_X - 8, 31), "The Pi's header pin", anchor="end", font_weight="bold")
    for y, words in ((PI_END_Y, "Adapter beside the Pi"), (BOARD_END_Y - 4, "Adapter beside the breadboard")):
        sheet.box((middle - width / 2, y - 5), (width, 10), fill="#cfe8d0", rx=1)
        sheet.text((middle + width / 2 + 3, y + 1), words)
        for terminal in range(TERMINALS):
            sheet.circle((x := TERMINAL_X + terminal * TERMINAL_PITCH, y), 6, fill="#fff")
            sheet.text((x, y + 1.2), str(terminal + 1), 3.4, "middle")
    for terminal, lead in enumerate(leads):
        ((pin, hole),), x = lead.legs.items(), TERMINAL_X + terminal * TERMINAL_PITCH
        sheet.text((x, 31), pin.removeprefix("pin "), 4.4, "middle", font_weight="bold")
        wire(sheet, lead.colour, (x, 33.5), (x, PI_END_Y - 3.5))
        with sheet.group(transform=f"translate({x - 1.8:g} {PI_END_Y - 6.5:g}) rotate(-90)"):
            sheet.text((0, 0), lead.value, 3)
        # Each wire turns at a height of its own, so that none crosses another.
        (hole_x, hole_y), start = _place(hole), (x, BOARD_END_Y - 0.5)
        turn = BOARD_END_Y + 4 + 3 * (terminal if hole_x < x else len(leads) - terminal)
        down_x = LEFT - 9 if hole[1] == ROWS["rail"] else hole_x
        wire(sheet, lead.colour, start, (x, turn), (down_x, turn), (down_x, hole_y), (hole_x, hole_y))


def _hole_list(sheet: Sheet, laid: list[Part]) -> None:
    letters = {row: name for name, row in ROWS.items()}

    def holes(part: Part) -> str:
        return ", ".join("rail" if row == ROWS["rail"] else f"{letters[row]}{n}" for n, row in part.legs.values())

    ground, *rest = laid
    rows = [["For", "Terminal", "Its wire", "Resistor", "LED (long leg first) or button", "Black wire"]]
    rows.append([ground.value, "1", holes(ground), "", "", ""])
    # `parts` lays four things for each signal.
    for terminal, (lead, series, part, back) in enumerate(zip(*[iter(rest)] * 4, strict=True), 2):
        rows.append(
            [lead.value, str(terminal), holes(lead), f"{series.value}: {holes(series)}", holes(part), holes(back)]
        )
    for number, row in enumerate(rows):
        for x, words in zip((21, 46, 65, 84, 117, 172), row, strict=True):
            sheet.text((x, 229 + 6 * number), words, 3.4, font_weight="normal" if number else "bold")
    sheet.text(
        (21, 275), "Any hole of the rail beside the blue line will do. The other rails are not used, and not drawn."
    )
