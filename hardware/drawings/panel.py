"""The drilling template of the panel's top. The panel is longer than A4, so its two halves lie one above the other."""

from hardware.drawings.model import Sizes
from hardware.drawings.svg import A4, BLUE, DASHED, GREY, Point, Sheet

OVERLAP = 8
BUZZER_HOLE = 4


def panel(sizes: Sizes) -> Sheet:
    length, depth = sizes["base"][2], sizes["panel"][1]
    sheet = Sheet(f"Panel top, {length} x {depth} mm, at full size", A4)
    sheet.text(
        (12, 21),
        "Print at 100%, not \N{LEFT DOUBLE QUOTATION MARK}fit to page\N{RIGHT DOUBLE QUOTATION MARK}. "
        "Cut out both halves, and tape them with one blue line on the other.",
    )
    shown = length / 2 + OVERLAP
    for top, start in ((27, -length / 2 - 0.5), (32 + depth, 0.5 - OVERLAP)):
        # A nested picture shows only what lies in its view box.
        view = f"{start:g} {-depth / 2 - 0.5:g} {shown:g} {depth + 1}"
        with sheet.group("svg", x=13, y=top, width=shown, height=depth + 1, viewBox=view):
            _draw_whole(sheet, sizes)
    ruler_y = 41 + 2 * depth
    sheet.line((13, ruler_y - 2), (13, ruler_y), (113, ruler_y), (113, ruler_y - 2))
    sheet.text((116, ruler_y), "This line must measure 100 mm.")
    return sheet


def _draw_whole(sheet: Sheet, sizes: Sizes) -> None:
    """Seen from above, with the tray towards the reader. The model's y runs across the sheet, and its x down."""
    length, depth, ply = sizes["base"][2], sizes["panel"][1], sizes["ply"]
    _window(sheet, (0, 0), (length, depth))
    _window(sheet, (0, 0), (length - 2 * ply, depth - 2 * ply), stroke=GREY, stroke_dasharray=DASHED)
    sheet.line((0, -depth / 2), (0, depth / 2), stroke=BLUE)
    for x in (-length / 4, length / 4):
        sheet.text((x, -depth / 2 + 6), "Mast side", anchor="middle", fill=GREY)
        sheet.text((x, depth / 2 - 3), "Tray side. The box's walls lie under this border.", anchor="middle", fill=GREY)
    for name, (y, x), diameter, _ in sizes["buttons"]:
        _hole(sheet, (x, y), diameter)
        sheet.text((x, y - 4.5), name, 3.6, "middle", font_weight="bold")
        sheet.text((x, y + 7.5), f"Ø {diameter}", anchor="middle")
    _hole(sheet, (0, buzzer_y := sizes["buzzer"][0]), BUZZER_HOLE)
    sheet.text((-9, buzzer_y + 1), f"Buzzer, Ø {BUZZER_HOLE}", anchor="end")
    (display_y, _), large, small = sizes["display"]
    _window(sheet, (0, display_y), large[::-1])
    _window(sheet, (0, display_y), small[::-1], stroke_dasharray=DASHED)
    _cross(sheet, (0, display_y))
    below = display_y + large[0] / 2 + 5
    sheet.text((-10, below), f"2.42 inch display: {large[1]} x {large[0]}", anchor="end")
    sheet.text((10, below), f"Dashed: 0.96 or 1.3 inch, {small[1]} x {small[0]}")


def _window(sheet: Sheet, centre: Point, size: Point, **style: object) -> None:
    sheet.box((centre[0] - size[0] / 2, centre[1] - size[1] / 2), size, **style)


def _hole(sheet: Sheet, centre: Point, diameter: float) -> None:
    sheet.circle(centre, diameter)
    _cross(sheet, centre)


def _cross(sheet: Sheet, centre: Point) -> None:
    x, y = centre
    sheet.line((x - 3, y), (x + 3, y), stroke_width=0.2)
    sheet.line((x, y - 3), (x, y + 3), stroke_width=0.2)
