"""The Pi's 40-pin header, with what is wired to each pin."""

from firmware.panel.pins import DEFAULT_PINS, DISPLAY_PINS, HEADER
from hardware.drawings.svg import GREY, INK, Sheet
from hardware.drawings.wiring import POWER_PINS, SMALLEST

SUPPLIES = {"3.3 V": (1, 17), "5 V": (2, 4), "ground": (6, 9, 14, 20, 25, 30, 34, 39)}
COLOURS = {"3.3 V": "#f5a623", "5 V": "#d01010", "ground": INK, "button": "#1060d0"}
OUTPUT, UNUSED = "#2e7d32", "#aaa"
MIDDLE_X, TOP_Y, PITCH = 90, 46, 8


def header() -> Sheet:
    sheet = Sheet("The header of a Pi 4 or 5", (180, 222))
    sheet.text((12, 22), "Seen from above, with the USB sockets towards you and the header along the right edge.")
    sheet.text((12, 27), "Bold, with a ring: the smallest build. Any ground pin will do.")
    sheet.text((MIDDLE_X, TOP_Y - 8), "↑ The end with the microSD card", anchor="middle", fill=GREY)
    sheet.text((MIDDLE_X, TOP_Y + 20 * PITCH + 3), "↓ The end with the USB sockets", anchor="middle", fill=GREY)
    sheet.box((MIDDLE_X - PITCH - 1, TOP_Y - PITCH / 2 - 1), (2 * PITCH + 2, 20 * PITCH + 2), fill="#eee", rx=2)
    parts = {gpio: part for part, gpio in DEFAULT_PINS.items()}
    parts |= dict(zip(DISPLAY_PINS, ("display SDA", "display SCL"), strict=True))
    gpios = {pin: gpio for gpio, pin in HEADER.items()}
    for pin in range(1, 41):
        if supply := next((name for name, pins in SUPPLIES.items() if pin in pins), None):
            name, part, colour, smallest = supply, "", COLOURS[supply], pin == POWER_PINS["ground"]
        else:
            name, part = f"GPIO {gpios[pin]}" if pin in gpios else "reserved", parts.get(gpios.get(pin, 0), "")
            colour, smallest = COLOURS.get(part.rpartition("_")[2], OUTPUT if part else UNUSED), part in SMALLEST
        side, anchor = (-1, "end") if pin % 2 else (1, "start")
        x, y = MIDDLE_X + side * PITCH / 2, TOP_Y + (pin - 1) // 2 * PITCH
        weight = "bold" if smallest else "normal"
        if smallest:
            sheet.circle((x, y), 7.4, stroke_width=0.5)
        sheet.circle((x, y), 6, fill=colour, stroke="none")
        sheet.text((x, y + 1.1), str(pin), anchor="middle", fill="#fff", font_weight="bold")
        sheet.text((x + side * 8, y + 1.3), name, 3.6, anchor, fill=GREY if part else colour, font_weight=weight)
        if part:
            sheet.text((x + side * 28, y + 1.3), part, 4, anchor, fill=colour, font_weight=weight)
    return sheet
