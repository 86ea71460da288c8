"""Real footage of single throws."""

import json

import pytest
from click.testing import CliRunner

from firmware.commands.read import read


@pytest.mark.parametrize("name", [f"santiiferrero-tirada_{number}.mp4" for number in range(1, 5)])
def test_a_fixed_camera_clip_gives_its_one_rest(public_dice, name):
    folder = public_dice / "videos"
    label = json.loads((folder / "labels.json").read_text())[name]
    (rest,) = label["rests"]
    result = CliRunner().invoke(read, ["--json", str(folder / name)])
    (told,) = [line for line in map(json.loads, result.stdout.splitlines()) if line["sure"]]
    assert sorted(die["value"] for die in told["dice"]) == sorted(value for *_, value in rest["dice"])
    assert rest["from_s"] - 0.1 <= told["t"] <= rest["to_s"]
