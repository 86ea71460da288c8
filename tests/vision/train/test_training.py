import subprocess
import sys

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from tests.vision.test_recorded import RENDERED
from vision.reader import model
from vision.train.__main__ import train

pytest.importorskip("torch", reason="training needs pip install '.[train]'")


def test_a_seed_gives_the_same_networks_and_opencv_runs_them(tmp_path):
    for out in ("a", "b"):
        options = ["--effort", "0.00005", "--photos", RENDERED, "--out", tmp_path / out]
        # In a process of its own, since training changes how the processor rounds.
        assert b"6 photographs" in subprocess.check_output([sys.executable, "-m", "vision.train", *options])
    for name, shape in {"finder": (1, 4, 10, 10), "classifier": (1, model.OUTPUTS)}.items():
        first, second = ((tmp_path / out / f"{name}.onnx") for out in "ab")
        assert first.read_bytes() == second.read_bytes()
        network = cv2.dnn.readNetFromONNX(str(first))
        network.setInput(np.ones((1, 3, model.CROP_PX, model.CROP_PX), np.float32))
        assert network.forward().shape == shape


def test_a_folder_without_labels_is_refused_before_any_work(tmp_path):
    result = CliRunner().invoke(train, ["--photos", tmp_path, "--out", tmp_path / "out"])
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "labels.json" in result.output
