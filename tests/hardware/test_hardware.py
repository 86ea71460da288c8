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

import numpy as np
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


def test_no_ground_wire_comes_near_a_5_v_wire():
    def points(colour):
        """Along each wire of that colour. Graphviz draws a wire as a chain of cubic Bézier curves."""
        t = np.linspace(0, 1, 50)[:, None]
        weights = np.hstack([math.comb(3, n) * t**n * (1 - t) ** (3 - n) for n in range(4)])
        for path in re.findall(rf'stroke="{colour}" stroke-width="2" d="(.*?)"', drawing):
            controls = np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", path), float)
            yield np.vstack([weights @ controls[at : at + 4] for at in range(0, len(controls) - 1, 3)])

    drawing = (HERE / "wiring-lamps.svg").read_text(encoding="utf-8")
    ground, supply = np.vstack(list(points("#000000"))), np.vstack(list(points("#d01010")))
    assert np.linalg.norm(ground[:, None] - supply, axis=2).min() > 10


def test_each_builds_cost_is_the_sum_of_its_parts_on_both_pages():
    sections = dict(re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## )", README))
    front_page = (HERE.parent / "README.md").read_text(encoding="utf-8")
    totals = []
    for build in ("The smallest build", "The full table"):
        prices = re.findall(r"\| €(.*) \|", sections["Parts for either build"] + sections[build])
        totals.append(str(sum(map(int, prices))))
        assert f"about **€{totals[-1]}**" in sections[build]
    assert re.findall(r"€(\d+)", front_page) == totals


def test_the_card_has_the_scoring_table_of_the_rule_sheet():
    words = [text.text for text in ElementTree.parse(HERE / "card.svg").iterfind(".//{*}text")]
    assert " ".join(word for word in words if re.fullmatch(r"[\d,]+", word)) == (
        "100 200 1,000 1,100 1,200 1,300 "
        "200 300 400 500 "
        "300 400 500 600 "
        "400 500 600 700 "
        "50 100 500 600 700 800 "
        "600 700 800 900"
    )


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
        lowest = max(float(text.get("y")) for text in ElementTree.fromstring(svg).findall("{*}text"))
        assert lowest <= height - 8, f"a printer would clip {name}"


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


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ("camera_height=380", "raise the camera"),
        ("light_offset=300", "would glare"),
        ("light_offset=340", "would hit the braces"),
        ("light_length=400", "players' heads"),
        ("lip_height=55", "out of view"),
    ],
)
def test_the_model_refuses_a_change_that_spoils_the_table(openscad, change, advice):
    with pytest.raises(ValueError, match=advice):
        model.echoes("-D", change)


def test_the_manuals_angles_are_the_models_and_put_the_glare_outside_the_tray(openscad):
    sizes = model.sizes()
    (light_x, light_z, _, glare), end, top = sizes["light"], sizes["tray"][0] / 2, sizes["die"]
    near_edge = -light_x - sizes["batten"][1]
    to_lens, to_light = math.atan2(end, sizes["camera_height"] - top), math.atan2(near_edge - end, light_z - top)
    assert to_light > to_lens
    assert re.findall(r"([\d.]+)°", README) == [f"{math.degrees(angle):.1f}" for angle in (to_lens, to_light)]
    assert f"glare begins {glare - end:.0f} mm outside" in README


def test_the_lip_is_the_one_that_was_simulated(openscad):
    sizes = model.sizes()
    (mast_x, length, width), ply = sizes["base"], sizes["ply"]
    bench = (HERE.parent / "tests/bench/films/lip.py").read_text(encoding="utf-8")  # importing it needs MuJoCo
    assert f"ADVISED_LIP_MM = {(2 * (mast_x + length - ply), width - 2 * ply, sizes['lip'][1])}" in bench


def test_the_scripts_pass_shellcheck():
    checked = run("shellcheck", *HERE.glob("*.sh"), *HERE.parent.glob("tests/rehearsal/*.sh"), HERE.parent / ".ci/run")
    assert (checked.returncode, checked.stdout) == (0, "")


@pytest.mark.parametrize("unit", ["zonk-table.service", "zonk-hotspot.service"])
def test_systemd_accepts_the_unit_and_would_refuse_a_misspelt_key(unit, tmp_path):
    def verify(text):
        (path := Path(tmp_path, unit)).write_text(text)
        return run("systemd-analyze", "verify", "--recursive-errors=no", path)

    text = re.sub(r"/opt/zonk-table/\S+", "/bin/true", (HERE / unit).read_text())
    assert (verified := verify(text)).returncode == 0, verified.stderr
    assert verify(text.replace("ProtectHome", "ProtectHom")).returncode
