"""A sheet to draw on, in millimetres, which prints at its true size."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

A4 = 210, 297
INK, GREY, BLUE, WOOD = "#222", "#777", "#1060d0", "#f1dfbf"
DASHED = "2 1.2"

Point = tuple[float, float]


class Sheet:
    """Keyword arguments are SVG attributes, with _ for -."""

    def __init__(self, title: str, size: Point) -> None:
        self._parts = [
            '<svg xmlns="http://www.w3.org/2000/svg" width="{0}mm" height="{1}mm" viewBox="0 0 {0} {1}"'.format(*size)
            + f' font-family="Helvetica, Arial, sans-serif" fill="none" stroke="{INK}" stroke-width="0.3">',
            f"<title>{escape(title)}</title>",
            "<style>@page { size: A4; margin: 0 } svg:root { display: block }</style>",
        ]
        self.box((0, 0), size, fill="#fff", stroke="none")
        self.text((12, 15), title, 6, font_weight="bold")

    def __str__(self) -> str:
        return "\n".join([*self._parts, "</svg>\n"])

    def add(self, tag: str, content: str = "", /, **attributes: object) -> None:
        self._parts.append(f"<{tag}{_written(attributes)}>{escape(content)}</{tag}>")

    @contextmanager
    def group(self, tag: str = "g", **attributes: object) -> Iterator[None]:
        self._parts.append(f"<{tag}{_written(attributes)}>")
        yield
        self._parts.append(f"</{tag}>")

    def box(self, corner: Point, size: Point, **style: object) -> None:
        self.add("rect", x=corner[0], y=corner[1], width=size[0], height=size[1], **style)

    def circle(self, centre: Point, diameter: float, **style: object) -> None:
        self.add("circle", cx=centre[0], cy=centre[1], r=diameter / 2, **style)

    def line(self, *points: Point, **style: object) -> None:
        self.add("polyline", points=" ".join(f"{x:g},{y:g}" for x, y in points), **style)

    def text(self, at: Point, words: str, size: float = 3.2, anchor: str = "start", **style: object) -> None:
        style = {"fill": INK, "stroke": "none", "font_size": size, "text_anchor": anchor} | style
        self.add("text", words, x=at[0], y=at[1], **style)


def _written(attributes: dict[str, object]) -> str:
    values = {name: f"{value:g}" if isinstance(value, float) else value for name, value in attributes.items()}
    return "".join(f' {name.replace("_", "-")}="{value}"' for name, value in values.items())
