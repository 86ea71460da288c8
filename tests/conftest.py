import os
from pathlib import Path

import cv2
import pytest
from hypothesis import HealthCheck, settings

from tests.vision.marks import PUBLIC_DICE

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=3000)
settings.load_profile("quick")
cv2.setNumThreads(1)


def pytest_addoption(parser):
    parser.addoption("--recordings", type=Path, metavar="DIR", help="run the vision tests on this `zonk record` folder")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))


def _refuse_skip(report):
    """With ZONK_REQUIRE_ALL=1 a missing tool is a failure. Photographs and old commits are not ours to require."""
    if report.skipped and os.environ.get("ZONK_REQUIRE_ALL") == "1" and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if not any(excuse in reason for excuse in ("shared/dice", "--recordings", "git history")):
            report.outcome, report.longrepr = "failed", f"This test must not skip: {reason}"
    return report


@pytest.fixture(scope="session")
def public_dice():
    if not PUBLIC_DICE.is_dir():
        pytest.skip("the real photographs in ../shared/dice are absent")
    return PUBLIC_DICE


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    """No test reads the settings or games of whoever runs it."""
    home = tmp_path_factory.getbasetemp() / "home"
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
