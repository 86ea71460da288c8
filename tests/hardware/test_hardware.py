"""The drawings, the manual, the installer and the units, against the code and their own checkers."""

import math
import re
import shutil
import struct
import subprocess
from collections import Counter
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

from firmware.panel.pins import DEFAULT_PINS
from hardware.drawings import model, wiring
from hardware.drawings.sheets import sheets

HERE = model.FOLDER
README = (HERE / "README.md").read_text(encoding="utf-8")


def run(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    return subprocess.run([tool, *arguments], capture_output=True, text=True, check=False)


def test_the_pin_table_is_the_pin_map():
    assert wiring.PIN_TABLE.search(README)[0] == wiring.pin_table(), "run python -m hardware.drawings"


@pytest.mark.parametrize("name", wiring.HARNESSES)
def test_the_wiring_is_drawn_from_the_pin_map(name):
    drawing = (HERE / name).read_text(encoding="utf-8")
    assert drawing.endswith(wiring.stamp(wiring.HARNESSES[name]())), "run python -m hardware.drawings"


def test_every_part_is_in_a_drawing():
    drawn = "".join((HERE / name).read_text(encoding="utf-8") for name in wiring.HARNESSES)
    assert set(DEFAULT_PINS.values()) <= set(map(int, re.findall(r">GPIO (\d+)<", drawn)))


def test_outputs_are_on_pins_that_are_low_while_the_pi_boots():
    outputs = {pin for part, pin in DEFAULT_PINS.items() if not part.endswith("_button")}
    assert outputs <= set(range(9, 28)) - {14, 15}


@pytest.fixture
def openscad():
    run("openscad", "--version")


def test_the_cutting_list_and_the_cables_are_the_models(openscad):
    rows = re.findall(r'"(\|.*\|)"', model.echoes())
    assert len(rows) > 15
    assert [row for row in rows if row not in README] == []


def test_the_sheets_are_drawn_from_the_model_and_fit_a4(openscad):
    for name, svg in sheets().items():
        assert (HERE / name).read_text(encoding="utf-8") == svg, "run python -m hardware.drawings"
        width, height = (
            float(ElementTree.fromstring(svg).get(side).removesuffix("mm")) for side in ("width", "height")
        )
        assert width <= 210 and height <= 297


def test_the_panels_holes_leave_room_for_the_buttons_and_the_largest_display(openscad):
    sizes = model.sizes()
    (display_x, _), window, _ = sizes["display"]
    assert window[0] > 27.5 and window[1] > 55  # what a 2.42 inch display lights
    inside = sizes["panel"][1] / 2 - sizes["ply"], sizes["base"][2] / 2 - sizes["ply"]
    assert abs(display_x) + 45 / 2 <= inside[0]  # its board is about 75 x 45
    rims = [(place, diameter / 2 + 3) for _, place, diameter, _ in sizes["buttons"]]
    assert all(math.dist(one, other) >= a + b for (one, a), (other, b) in combinations(rims, 2))
    for (x, y), radius in rims:
        assert abs(x) + radius <= inside[0] and abs(y) + radius <= inside[1]
        assert abs(y) - radius >= 75 / 2 or abs(x - display_x) - radius >= 45 / 2


def triangles(path):
    return [struct.unpack_from("<9f", path.read_bytes(), at) for at in range(96, path.stat().st_size, 50)]


@pytest.mark.parametrize("part", model.MOUNTS)
def test_each_mount_is_a_closed_solid_made_from_its_source(openscad, part, tmp_path):
    def corners(path):
        return [tuple(round(each, 3) for each in face[at : at + 3]) for face in triangles(path) for at in (0, 3, 6)]

    model.export_mount(part, tmp_path / "fresh.stl")
    kept = corners(HERE / f"{part}-mount.stl")
    assert set(kept) == set(corners(tmp_path / "fresh.stl")), "run python -m hardware.drawings"
    edges = Counter((kept[at], kept[at - at % 3 + (at + 1) % 3]) for at in range(len(kept)))
    assert edges == Counter((end, start) for start, end in edges)


def test_the_model_refuses_a_camera_too_low_to_see_beyond_the_walls(tmp_path):
    run("openscad", "-o", tmp_path / "list.echo", "-D", "camera_height=380", HERE / "table.scad")
    assert "raise the camera" in (tmp_path / "list.echo").read_text()


def test_the_scripts_pass_shellcheck():
    checked = run("shellcheck", *HERE.glob("*.sh"), HERE.parent / ".ci/run")
    assert (checked.returncode, checked.stdout) == (0, "")


@pytest.mark.parametrize("unit", ["zonk-table.service", "zonk-hotspot.service"])
def test_systemd_accepts_the_unit_and_would_refuse_a_misspelt_key(unit, tmp_path):
    def verify(text):
        (path := Path(tmp_path, unit)).write_text(text)
        return run("systemd-analyze", "verify", "--recursive-errors=no", path)

    text = re.sub(r"/opt/zonk-table/\S+", "/bin/true", (HERE / unit).read_text())
    assert (verified := verify(text)).returncode == 0, verified.stderr
    assert verify(text.replace("ProtectHome", "ProtectHom")).returncode
