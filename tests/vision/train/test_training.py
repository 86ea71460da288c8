import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.vision.drawn import throw
from tests.vision.test_recorded import RENDERED
from vision.reader.table_reader import TableReader
from vision.train.__main__ import train

pytest.importorskip("torch", reason="training needs pip install '.[train]'")


def test_a_seed_gives_the_same_networks_and_the_table_uses_them(tmp_path):
    for out, flags in (("a", []), ("b", ["--mujoco"])):
        options = [*flags, "--effort", "0.00005", "--photos", RENDERED, "--data", tmp_path / out]
        # In a process of its own, since training changes how the processor rounds.
        assert b"6 photographs" in subprocess.check_output([sys.executable, "-m", "vision.train", *options])
    for name in ("finder", "classifier", "posture"):
        first, second = ((tmp_path / out / "weights" / f"{name}.onnx") for out in "ab")
        assert first.read_bytes() == second.read_bytes()
    reader = TableReader(tmp_path / "a")
    assert reader.has_own_weights
    # It went on from the shipped weights, and two steps have not made it forget.
    assert sorted(die.value for die in reader.read(throw()[0], 48).dice) == [1, 2, 3, 4, 5, 6]


def test_a_folder_without_labels_is_refused_before_any_work(tmp_path):
    result = CliRunner().invoke(train, ["--photos", tmp_path, "--out", tmp_path / "out"])
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "labels.json" in result.output
