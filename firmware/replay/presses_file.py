"""A presses file: one line such as `12.5 bank` for each press, in seconds of footage."""

import re
from pathlib import Path
from reprlib import repr as brief

from zonk_table.base.errors import MalformedError
from zonk_table.base.textfiles import read_text
from zonk_table.buttons.names import Button

_LINE = re.compile(r"([0-9]{1,6}(?:[.,][0-9]*)?|\.[0-9]+)[\s,;]+(\w+)[\s,;]*")


def load_presses(path: Path) -> list[tuple[float, Button]]:
    return parse_presses(read_text(path), str(path))


def parse_presses(text: str, name: str) -> list[tuple[float, Button]]:
    presses = []
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.partition("#")[0].strip()):
            continue
        if not (found := _LINE.fullmatch(line)):
            raise MalformedError(f"{name}, line {number}: {brief(line)} is not seconds and a button, as in 12.5 bank.")
        if (button := found[2].lower()) not in list(Button):
            raise MalformedError(f"{name}, line {number}: {brief(found[2])} is not one of {', '.join(Button)}.")
        presses.append((float(found[1].replace(",", ".")), Button(button)))
    return sorted(presses, key=lambda press: press[0])
