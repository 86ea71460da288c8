"""The drawings, the manual, the installer and the units, against the code and their own checkers."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from firmware.panel.pins import DEFAULT_PINS
from hardware import drawings

HERE = drawings.HERE
README = (HERE / "README.md").read_text(encoding="utf-8")


def run(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    return subprocess.run([tool, *arguments], capture_output=True, text=True, check=False)


def test_the_pin_table_is_the_pin_map():
    assert drawings.PIN_TABLE.search(README)[0] == drawings.pin_table(), "run python -m hardware.drawings"


@pytest.mark.parametrize("name", drawings.HARNESSES)
def test_the_wiring_is_drawn_from_the_pin_map(name):
    drawing = (HERE / name).read_text(encoding="utf-8")
    assert drawing.endswith(drawings.stamp(drawings.HARNESSES[name]())), "run python -m hardware.drawings"


def test_every_part_is_in_a_drawing():
    drawn = "".join((HERE / name).read_text(encoding="utf-8") for name in drawings.HARNESSES)
    assert set(DEFAULT_PINS.values()) <= set(map(int, re.findall(r">GPIO (\d+)<", drawn)))


def test_outputs_are_on_pins_that_are_low_while_the_pi_boots():
    outputs = {pin for part, pin in DEFAULT_PINS.items() if not part.endswith("_button")}
    assert outputs <= set(range(9, 28)) - {14, 15}


def test_the_cutting_list_is_the_models(tmp_path):
    run("openscad", "-o", tmp_path / "list.echo", HERE / "table.scad")
    pieces = re.findall(r'"(\|.*\|)"', (tmp_path / "list.echo").read_text())
    assert len(pieces) > 10
    assert "\n".join(pieces) in README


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
