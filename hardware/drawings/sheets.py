"""The sheets to print, by their files' names."""

from hardware.drawings import model
from hardware.drawings.breadboard import breadboard
from hardware.drawings.card import card
from hardware.drawings.dimensions import dimensions
from hardware.drawings.header import header
from hardware.drawings.panel import panel
from hardware.drawings.perfboard import perfboard


def sheets() -> dict[str, str]:
    sizes = model.sizes()
    drawn = {"panel": panel(sizes), "dimensions": dimensions(sizes), "header": header(), "card": card()}
    drawn |= {"breadboard": breadboard(), "perfboard": perfboard()}
    return {f"{name}.svg": str(sheet) for name, sheet in drawn.items()}
