import json

import cv2
import pytest
from click.testing import CliRunner

from firmware.commands.read import read
from tests.vision.drawn import throw


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine kast").mkdir()
    (tmp_path / "mine kast" / "blå æø.JPG").write_bytes(cv2.imencode(".jpg", throw((1, 5, 6))[0])[1].tobytes())
    (tmp_path / "mine kast" / "labels.json").write_text("{}")
    return tmp_path / "mine kast"


def run(*arguments):
    return CliRunner().invoke(read, [str(argument) for argument in arguments], catch_exceptions=False)


def test_a_folder_is_read(folder):
    result = run(folder)
    assert (result.exit_code, result.stdout) == (0, f"{folder / 'blå æø.JPG'}: 1 5 6\n")


def test_bad_files_are_named_and_the_others_still_read(folder):
    (folder / "a.png").touch()
    result = run(folder / "missing.jpg", folder, "--json")
    assert result.exit_code == 1
    assert "a.png: the file is empty" in result.stderr and "missing.jpg: cannot be opened" in result.stderr
    assert [die["value"] for die in json.loads(result.stdout)["dice"]] == [1, 5, 6]


def test_a_calibration_of_another_size_gives_zones(folder, tmp_path):
    tray, hold = [[0, 0], [600, 0], [600, 720], [0, 720]], [[0, 0], [360, 0], [360, 400], [0, 400]]
    (tmp_path / "c.json").write_text(json.dumps({"image_size": [960, 720], "die_px": 96, "tray": tray, "hold": hold}))
    line = json.loads(run(folder, "--json", "--calibration", tmp_path / "c.json").stdout)
    assert [(die["value"], die["zone"]) for die in line["dice"]] == [(1, "hold"), (5, "tray"), (6, "outside")]
    assert line["sure"] and set(line["dice"][0]) == {"value", "x", "y", "zone", "sure"}


def test_annotations_replace_nothing_and_are_not_read_again(folder):
    before = (folder / "blå æø.JPG").read_bytes()
    for _ in range(2):
        assert run(folder, "--annotate", folder, "--die-px", 48).stdout.count("\n") == 1
    assert sorted(path.name for path in folder.glob("*.jpg")) == ["blå æø.read-2.jpg", "blå æø.read.jpg"]
    assert (folder / "blå æø.JPG").read_bytes() == before
    assert cv2.absdiff(cv2.imread(str(folder / "blå æø.read.jpg")), throw((1, 5, 6))[0]).max() > 100


def test_an_empty_folder_is_an_error(tmp_path):
    result = run(tmp_path)
    assert result.exit_code == 1 and "holds no photos or videos" in result.stderr


@pytest.mark.parametrize("size", ["0", "nan", "1e9"])
def test_an_impossible_size_is_wrong_usage(folder, size):
    assert run(folder, "--die-px", size).exit_code == 2
