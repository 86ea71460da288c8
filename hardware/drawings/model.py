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


def echoes(*options: str) -> str:
    """What the model prints. OpenSCAD exits with 0 when one of the model's checks fails, so that is raised here."""
    with TemporaryDirectory() as folder:
        openscad("table.scad", output := Path(folder, "table.echo"), *options)
        printed = output.read_text(encoding="utf-8")
    if failure := re.search("ERROR: (.*)", printed):
        raise ValueError(failure[1])
    return printed


def sizes() -> Sizes:
    return dict(json.loads(re.findall(r"sizes = (.*)", echoes())[0]))
