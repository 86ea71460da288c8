"""Asks OpenSCAD about the models, so that no size is written down twice."""

import json
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

FOLDER = Path(__file__).parents[1]
MOUNTS = ("camera", "pi")

Sizes = dict[str, Any]


def openscad(source: str, output: Path, *options: str) -> None:
    subprocess.run(["openscad", *options, "-o", output, FOLDER / source], check=True, capture_output=True)


def export_mount(part: str, output: Path) -> None:
    openscad("mounts.scad", output, "-D", f'part="{part}"', "--export-format", "binstl")


def echoes() -> str:
    with TemporaryDirectory() as folder:
        openscad("table.scad", output := Path(folder, "table.echo"))
        return output.read_text(encoding="utf-8")


def sizes() -> Sizes:
    return dict(json.loads(re.findall(r"sizes = (.*)", echoes())[0]))
