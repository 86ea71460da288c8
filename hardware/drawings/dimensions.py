"""The table from the side and from above, with its sizes and the cables' routes."""

from itertools import pairwise

from hardware.drawings.model import Sizes
from hardware.drawings.svg import A4, BLUE, DASHED, GREY, WOOD, Point, Sheet

SCALE = 5
LENS_X = 128
GREEN, FELT, RED, ORANGE, LAMP = "#2e7d32", "#bfe0c8", "#d01010", "#e08000", "#fff6b0"
PALE_WOOD, DOTTED = "#faf3e4", "0.5 0.8"


class _View:
    """Draws in the model's millimetres, with the second axis upwards."""

    def __init__(self, sheet: Sheet, origin_y: float) -> None:
        self._sheet, self._origin_y = sheet, origin_y

    def _at(self, point: Point) -> Point:
        return LENS_X + point[0] / SCALE, self._origin_y - point[1] / SCALE

    def box(self, x: float, y: float, width: float, height: float, fill: str = WOOD, **style: object) -> None:
        self._sheet.box(self._at((x, y + height)), (width / SCALE, height / SCALE), fill=fill, **style)

    def across(self, x: float, width: float, height: float, fill: str = WOOD, **style: object) -> None:
        """A box that is centred on the table's long axis."""
        self.box(x, -height / 2, width, height, fill, **style)

    def line(self, *points: Point, **style: object) -> None:
        self._sheet.line(*map(self._at, points), **style)

    def circle(self, centre: Point, diameter: float, **style: object) -> None:
        self._sheet.circle(self._at(centre), diameter / SCALE, **style)

    def label(self, at: Point, words: str, anchor: str = "middle", **style: object) -> None:
        self._sheet.text(self._at(at), words, 2.8, anchor, **style)

    def widths(self, y: float, *xs: float) -> None:
        self.line((xs[0], y), (xs[-1], y), stroke=BLUE, stroke_width=0.2)
        for x in xs:
            self.line((x, y - 8), (x, y + 8), stroke=BLUE, stroke_width=0.2)
        for left, right in pairwise(xs):
            self.label(((left + right) / 2, y + 4), f"{right - left:g}", fill=BLUE)

    def heights(self, x: float, *ys: float) -> None:
        self.line((x, ys[0]), (x, ys[-1]), stroke=BLUE, stroke_width=0.2)
        for y in ys:
            self.line((x - 8, y), (x + 8, y), stroke=BLUE, stroke_width=0.2)
        for low, high in pairwise(ys):
            self.label((x + 5, (low + high) / 2 - 5), f"{high - low:g}", "start", fill=BLUE)


def dimensions(sizes: Sizes) -> Sheet:
    sheet = Sheet(f"The table, in millimetres, at 1:{SCALE}", A4)
    _from_the_side(_View(sheet, 148), sizes)
    _from_above(_View(sheet, 225), sizes)
    return sheet


def _from_the_side(view: _View, sizes: Sizes) -> None:
    (mast_x, base_length, _), ply, (tray_length, _, wall) = sizes["base"], sizes["ply"], sizes["tray"]
    (thick, wide), (arm_z, arm_length), (lip_length, lip) = sizes["batten"], sizes["arm"], sizes["lip"]
    (panel_x, panel_depth, panel_height), (light_x, light_z, _, glare) = sizes["panel"], sizes["light"]
    lens, top, brace = sizes["camera_height"], arm_z + thick, sizes["brace"]
    pi_x, seen, end = sizes["pi_x"], sizes["seen"][0], mast_x + base_length
    view.line((-seen, 0), (0, lens), (seen, 0), stroke=ORANGE, stroke_dasharray=DASHED)
    view.label((150, 330), "What the camera sees", "start", fill=ORANGE)
    view.box(mast_x, -ply, base_length, ply)
    view.box(panel_x, 0, lip_length, lip, PALE_WOOD)
    view.box(end - ply, 0, ply, lip)
    view.label((end - 20, lip + 8), "Lip")
    view.box(-tray_length / 2 - ply, 0, tray_length + 2 * ply, wall)
    view.label((-tray_length / 4, 10), "Tray")
    view.box(panel_x - panel_depth, 0, panel_depth, panel_height)
    view.label((panel_x - panel_depth / 2, 25), "Panel box")
    view.box(mast_x, 0, thick, arm_z)
    view.box(mast_x, arm_z, arm_length, thick)
    view.line((mast_x, top), (mast_x + brace, top), (mast_x, top - brace), (mast_x, top), fill=WOOD)
    view.box(light_x, arm_z - ply, wide, ply)
    view.box(light_x, light_z, wide, arm_z - ply - light_z, LAMP)
    view.label((light_x + wide + 12, light_z - 4), "Light bar", "start")
    view.line((light_x + wide, light_z), (-glare, sizes["die"]), (0, lens), stroke=GREY, stroke_dasharray=DOTTED)
    view.label((-glare - 25, 440), "The nearest glare", fill=GREY)
    view.label((-glare - 25, 422), "falls outside the tray", fill=GREY)
    view.box(pi_x - 28, top + 9, 56, 18, GREEN)
    view.box(pi_x - 30, top, 60, 9, ORANGE)
    view.label((pi_x + 36, top + 14), "Pi", "start")
    view.box(-12, arm_z - 9, 25, 9, GREEN)
    view.box(-4, lens, 8, arm_z - 9 - lens, "#000")
    view.label((24, lens - 12), "Camera", "start")
    behind = mast_x - 6
    route = (pi_x - 28, top + 22), (pi_x - 70, top + 6), (behind, top + 6), (behind, 34)
    view.line(*route, (panel_x - panel_depth + 12, 34), stroke=RED, stroke_width=0.6)
    notes = (
        "Wires and the power",
        "lead run down behind",
        "the mast. Wires enter",
        f"by a Ø {sizes['cable_hole']} hole.",
    )
    for row, words in enumerate(notes):
        view.label((mast_x + thick + 8, 250 - 18 * row), words, "start", fill=RED)
    view.widths(top + 60, mast_x, light_x, light_x + wide, 0, mast_x + arm_length)
    view.heights(mast_x - 60, 0, arm_z, top)
    view.heights(0, 0, lens)
    view.label((5, lens / 2 - 24), "floor to lens", "start", fill=BLUE)
    view.heights(tray_length / 2 + 22, 0, wall)
    view.heights(end + 20, 0, lip)
    view.heights(panel_x + 14, 0, panel_height)
    outer = tray_length / 2 + ply
    view.widths(-40, mast_x, panel_x - panel_depth, panel_x, -outer, outer, end)
    view.widths(-70, mast_x, end)


def _from_above(view: _View, sizes: Sizes) -> None:
    (mast_x, base_length, base_width), ply, (length, width, _) = sizes["base"], sizes["ply"], sizes["tray"]
    (thick, wide), (lip_length, lip), (hold_length, hold_width) = sizes["batten"], sizes["lip"], sizes["hold"]
    (panel_x, panel_depth, _), (light_x, _, light_length, _) = sizes["panel"], sizes["light"]
    seen_x, seen_y = sizes["seen"]
    view.across(mast_x, base_length, base_width)
    view.across(panel_x, lip_length - ply, base_width - 2 * ply, PALE_WOOD)
    view.label((0, base_width / 2 - ply - 20), f"Lip on three sides, {lip} high")
    view.across(-length / 2 - ply, length + 2 * ply, width + 2 * ply)
    view.across(-length / 2, length, width, FELT)
    hold_x, hold_y = length / 2 - hold_length, width / 2 - hold_width
    view.box(hold_x - ply, hold_y - ply, hold_length + ply, hold_width + ply)
    view.box(hold_x, hold_y, hold_length, hold_width, FELT)
    view.label((hold_x + hold_length / 2, hold_y + 34), "Hold corner")
    view.label((hold_x + hold_length / 2, hold_y + 14), f"{hold_length} x {hold_width}", fill=BLUE)
    view.across(panel_x - panel_depth, panel_depth, base_width)
    for _, (x, y), diameter, colour in sizes["buttons"]:
        view.circle((panel_x - panel_depth / 2 + x, y), diameter, fill=colour)
    view.across(mast_x, thick, wide, GREY)
    view.across(panel_x, seen_x - panel_x, 2 * seen_y, "none", stroke=ORANGE, stroke_dasharray=DASHED)
    overhead = {"stroke": GREY, "stroke_dasharray": DASHED}
    view.across(mast_x, sizes["arm"][1], wide, "none", **overhead)
    view.across(light_x, wide, light_length, "none", **overhead)
    view.label((panel_x + 8, light_length / 2 - 14), "Light bar, overhead", "start", fill=GREY)
    view.circle((0, 0), 10, fill="#000")
    view.label((-225, -5), "Arm, overhead", fill=GREY)
    view.widths(-width / 2 + 20, -length / 2, 0, length / 2)
    view.heights(mast_x + base_length + 25, -base_width / 2, -width / 2 - ply, width / 2 + ply, base_width / 2)
    view.heights(mast_x - 60, -base_width / 2, base_width / 2)
    view.widths(-seen_y - 35, panel_x, panel_x + lip_length)
