"""The panel on the real gpiozero and lgpio, over stand_in_chip.c. Each test is a process, as LD_PRELOAD needs."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PI_4, PI_5 = 0xC03114, 0xC04170
PI_5_ON_KERNEL_6_12 = "11=gpio-brcmstb@1 12=gpio-brcmstb@2 13=gpio-brcmstb@3 14=gpio-brcmstb@4 15=pinctrl-rp1"

PLAY = """
import ctypes, queue, time
from firmware.panel.chip import pi_factory
from firmware.panel.gpio import Panel
from firmware.panel.pins import DEFAULT_PINS as PINS

wires, edges, factory = ctypes.CDLL(None), queue.SimpleQueue(), pi_factory()
with Panel(PINS, lambda button, down, t: edges.put(f"{button} {down}"), pin_factory=factory) as panel:
    panel.light({"bank"})
    high = [part for part in PINS if wires.stand_in_level(factory.chip, PINS[part])]
    print(factory.chip, *(part for part in high if "button" not in part))
    for level in (0, 1):
        wires.stand_in_drive(factory.chip, PINS["undo_button"], level)
        print(edges.get(timeout=30))
    panel.sound(2000)
    while wires.stand_in_rises(factory.chip, PINS["buzzer"]) < 20:
        time.sleep(0.01)
factory.close()
"""

# What `sudo -u zonk-table` leaves: a working folder that the process may neither write in nor return to.
DOCTOR_FROM_A_PRIVATE_HOME = """
import os
from firmware import cli
from firmware.doctor import panel
panel.PRESS_S = panel.TONE_S = 0
os.chmod(".", 0)
cli.main(["doctor", "--panel", "--gpio", "pi"])
"""

LIGHT_WHILE_LOOKING = """
import ctypes
from unittest.mock import Mock
from firmware.doctor import sample
from firmware.settings import Settings
settings = Settings(gpio="pi", camera="tray.mp4")
sample.video_frames = lambda _: [Mock(t=0, light=ctypes.CDLL(None).stand_in_level(15, settings.pins["light"]))]
print(sample.sample(settings)[0].light)
"""


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    if sys.platform != "linux" or not (shutil.which("cc") and importlib.util.find_spec("lgpio")):
        pytest.skip("needs Linux, a C compiler and lgpio")
    library = tmp_path_factory.mktemp("chip") / "stand_in_chip.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("stand_in_chip.c")], check=True)
    return library


@pytest.fixture
def on_pi(stand_in, tmp_path):
    def run(program, chips=PI_5_ON_KERNEL_6_12, revision=PI_5, prefix=(), answers=""):
        board = f"import gpiozero.pins.local; gpiozero.pins.local.get_pi_revision = lambda: {revision}\n"
        ours = {"LD_PRELOAD": str(stand_in), "STAND_IN_CHIPS": chips, "PYTHONPATH": str(Path(__file__).parents[3])}
        command = [*prefix, sys.executable, "-P", "-c", board + program]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | ours, input=answers, capture_output=True, text=True, timeout=120
        )

    yield run
    tmp_path.chmod(0o700)


@pytest.mark.parametrize(
    ("revision", "chips", "header"),
    [
        (PI_5, PI_5_ON_KERNEL_6_12, 15),
        (PI_5, "0=gpio-brcmstb@1 4=pinctrl-rp1", 4),
        (PI_4, "0=pinctrl-bcm2711 1=raspberrypi-exp-gpio", 0),
    ],
)
def test_lamps_light_buttons_and_buzzer_work_whatever_number_the_header_has(on_pi, revision, chips, header):
    result = on_pi(PLAY, chips, revision)
    assert (result.stderr, result.stdout) == ("", f"{header} bank_lamp light\nundo True\nundo False\n")


def test_another_chip_is_never_taken_for_the_header(on_pi):
    assert "the header is none of the chips gpio-brcmstb@1" in on_pi(PLAY, "0=gpio-brcmstb@1").stderr


def test_the_panel_test_runs_from_a_home_folder_that_it_cannot_enter(on_pi):
    without_roots_rights = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    result = on_pi(DOCTOR_FROM_A_PRIVATE_HOME, prefix=without_roots_rights, answers="y\n" * 10)
    assert "OK bank_lamp" in result.stdout, result.stdout + result.stderr
    assert "FAIL gpio" not in result.stdout


def test_the_tray_light_is_on_while_the_camera_is_judged(on_pi):
    assert on_pi(LIGHT_WHILE_LOOKING).stdout == "1\n"
