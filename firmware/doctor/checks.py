"""The self-test. Whatever might be broken is imported inside the check that reports on it."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from firmware.button_rules import ButtonRules
from firmware.host import hotspot, service, system
from firmware.settings import Settings
from zonk_table.base.errors import DamagedError, ZonkError
from zonk_table.buttons.names import stuck_text
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.formats import reading
from zonk_table.view.faults import Fault

if TYPE_CHECKING:
    from vision.calibration.tray import Calibration
    from vision.frame import Frame, Point
    from vision.reader.table_reader import TableReader

Grade = Literal["OK", "WARN", "FAIL"]
Outcome = tuple[Grade, str]

LIBRARIES = ("numpy", "cv2", "PIL", "flask", "waitress", "gpiozero")
BLACK, DIM = 40, 110  # how bright the brightest thing in the tray is, of 255
FULL_MB, LOW_MB = 20, 300
SLOW_READ_S = 1.5
UNDERVOLTAGE_NOW, THROTTLED_NOW, UNDERVOLTAGE_SINCE_BOOT = 1 << 0, 1 << 2, 1 << 16
FAULTS_WITHOUT_A_CHECK = (Fault.BACKUP_FAILED, Fault.RESTORED)
HOW_TO_CALIBRATE = "on a paired phone or with the command zonk calibrate"
NO_PICTURE: Outcome = "WARN", "Not checked, as there is no picture."


@dataclass(frozen=True, slots=True)
class CheckResult:
    status: Grade
    name: str
    text: str

    def __str__(self) -> str:
        return f"{self.status} {self.name}: {' '.join(self.text.split())}"


@dataclass(frozen=True, slots=True)
class Devices:
    """What a running table knows of the camera, pins and display, which it holds and the self-test cannot open."""

    faults: Mapping[Fault, str]
    has_camera: bool = False
    frame: "Frame | None" = None
    frame_rate: float | None = None
    calibration: "Calibration | None" = None


def examine(settings: Settings, table: Devices | None = None) -> Iterator[CheckResult]:
    checks = _Checks(settings, table)
    names = "settings libraries service camera calibration focus light reader gpio display storage power network"
    for name in names.split():
        check: Callable[[], Outcome | None] = getattr(checks, name)
        try:
            outcome = check()
        except ZonkError as error:
            outcome = "FAIL", str(error)
        except Exception as error:  # a self-test is run when things are broken in ways nobody foresaw
            outcome = "FAIL", f"{type(error).__name__}: {error}; fix any failure above, or install Zonk Table again."
        if outcome:
            yield CheckResult(outcome[0], name, outcome[1])


class _Checks:
    """Each gives its outcome, or None where it does not apply, or raises an error that names the remedy."""

    def __init__(self, settings: Settings, table: Devices | None) -> None:
        self._settings, self._table = settings, table
        self._frame: Frame | None = None
        self._calibration: Calibration | None = None
        self._faults = table.faults if table else {}

    def settings(self) -> Outcome:
        rules = ButtonRules(self._settings)
        if rules.damage:
            return "WARN", rules.damage
        chosen = " The rules for games started from the buttons were chosen on a phone." if rules.chosen else ""
        return "OK", f"{self._settings.source or 'No file, so the defaults'}.{chosen}"

    def libraries(self) -> Outcome:
        versions = []
        for name in LIBRARIES:
            try:
                module = import_module(name)
            except Exception as error:
                return "FAIL", f"{name} cannot be loaded ({error}); install Zonk Table again."
            if name in ("numpy", "cv2"):
                versions.append(f"{name} {module.__version__}")
        if self._settings.camera == "picamera":
            from firmware.cameras.pi import import_picamera2

            versions.append(import_picamera2().__name__)
        return "OK", f"{', '.join(versions)}."

    def service(self) -> Outcome:
        if not self._table:
            if system.is_pi():
                return "WARN", "The table is not running; see why with `journalctl -u zonk-table`, or use `zonk run`."
            return "OK", "No table is running, so the devices are tried directly."
        others = [text for name, text in self._faults.items() if name in FAULTS_WITHOUT_A_CHECK]
        return ("WARN", " ".join(others)) if others else ("OK", "The table is running.")

    def camera(self) -> Outcome:
        if not (self._table.has_camera if self._table else self._settings.camera != "none"):
            return "WARN", "There is none, so throws must be typed; name one in the setting camera."
        from firmware.cameras.camera import LEAST_FPS
        from firmware.doctor.sample import sample

        self._raise_fault(Fault.CAMERA)
        self._frame, fps = (self._table.frame, self._table.frame_rate) if self._table else sample(self._settings)
        if self._frame is None:
            return "FAIL", "The camera has given no picture yet; try again in a moment."
        pictures = "Pictures of {}x{}".format(*self._frame.size)
        if fps is None:
            return "OK", f"{pictures}; too few have come to measure the frame rate."
        pictures += f", at {fps:.0f} frames a second"
        if round(fps) < LEAST_FPS:
            return "WARN", (
                f"{pictures}. Below {LEAST_FPS} that frame rate is too slow to follow throws; add light, "
                "as cameras slow down in the dark, or try another USB port or a smaller picture."
            )
        return "OK", f"{pictures}."

    def calibration(self) -> Outcome:
        from vision.calibration.drift import Drift
        from vision.calibration.survey import cautions
        from vision.calibration.tray import Calibration

        self._raise_fault(Fault.CALIBRATION)
        path, saved = self._settings.calibration_path, self._table.calibration if self._table else None
        if not self._table and path.exists():
            try:
                saved = Calibration.load(path)
            except ZonkError as error:
                return "FAIL", f"{error} Calibrate again, {HOW_TO_CALIBRATE}."
        if saved is None:
            return "WARN", f"There is none, so dice out of the tray are not called; calibrate {HOW_TO_CALIBRATE}."
        if self._frame is None:
            return "OK", "It can be read, but there is no picture to compare it with."
        self._calibration = Drift(saved.fitted(self._frame.size)).check(self._frame.small)
        if self._calibration is None:
            return "FAIL", f"The tray is not where it was; put it back, or calibrate {HOW_TO_CALIBRATE}."
        found = cautions(self._frame.full(), self._calibration, self._dice[0])
        if texts := [each.text for each in found if each.code in ("small_dice", "no_margin")]:
            return "WARN", " ".join(texts)
        return "OK", f"A die is {self._calibration.die_px:.0f} pixels wide."

    def focus(self) -> Outcome:
        if self._frame is None:
            return NO_PICTURE
        from vision.calibration.survey import BLUR, is_blurred

        dice, die_px = self._dice
        if not dice:
            return "WARN", "No dice can be seen to judge it by; put some in the tray and try again."
        if is_blurred(self._frame.full(), dice, die_px):
            return "FAIL", BLUR.text
        return "OK", f"Sharp, on {len(dice)} {'die' if len(dice) == 1 else 'dice'}."

    def light(self) -> Outcome:
        if self._frame is None:
            return NO_PICTURE
        import numpy as np

        from vision.calibration.survey import GLARE, has_glare

        picture = self._frame.full()
        brightest = np.percentile(picture[::4, ::4].max(axis=2), 99.9)
        if brightest < BLACK:
            return "FAIL", "The picture is black; uncover the lens and light the tray."
        if brightest < DIM:
            return "WARN", "The picture is dim; add light."
        if self._calibration and has_glare(picture, self._calibration, self._dice[0]):
            return "WARN", GLARE.text
        return "OK", "Bright enough."

    def reader(self) -> Outcome:
        import numpy as np

        from vision.sim.dice import Cube, draw_dice, pose
        from vision.sim.style import Style

        picture, values = np.full((1296, 2304, 3), (60, 100, 40), np.uint8), [1, 2, 3, 4, 5, 6]
        draw_dice(picture, [Cube(700 + 130 * n, 500 + 40 * n, 56, pose(n, 0.4 * n), Style()) for n in values])
        self._reader.read(picture[:200, :200], 56)  # loading the model is no part of a read
        started = time.perf_counter()
        read = [die.value for die in self._reader.read(picture, 56).dice]
        seconds = time.perf_counter() - started
        if sorted(read) != values:
            remedy = "remove the weights in the data folder" if self._reader.has_own_weights else "install it again"
            return "FAIL", f"Zonk Table read a drawn 1 to 6 as {read}; {remedy}."
        if self._reader.problems:
            return "WARN", " ".join(self._reader.problems)
        took = f"Six drawn dice at 2304x1296 take {seconds:.2f} s"
        if seconds > SLOW_READ_S:
            return "WARN", f"{took}, so scores will lag; close other programs and check the cooling."
        return "OK", f"{took}."

    def gpio(self) -> Outcome:
        self._raise_fault(Fault.GPIO)
        self._raise_fault(Fault.BUTTON)
        if self._settings.gpio == "none":
            return "OK", "Not used; the buttons are on the phones."
        if not self._table:
            from firmware.panel.chip import pi_factory
            from firmware.panel.gpio import Panel

            with (
                closing(pi_factory()) as factory,
                Panel(self._settings.pins, lambda *_: None, pin_factory=factory) as panel,
            ):
                if stuck := stuck_text(panel.down_at_start):
                    return "FAIL", stuck
        how = "the lamp and button test on a paired phone" if self._table else "the command zonk doctor --panel"
        return "OK", f"{len(self._settings.pins)} pins are open; to try the wiring, use {how}."

    def display(self) -> Outcome | None:
        self._raise_fault(Fault.DISPLAY)
        if not self._settings.display:
            return None
        if not self._table:
            from firmware.panel.display import open_display

            open_display(self._settings.display_chip).close()
        return "OK", "It answers."

    def storage(self) -> Outcome:
        self._raise_fault(Fault.STORAGE)
        data = self._settings.data.absolute()
        try:
            folder = next(each for each in (data, *data.parents) if each.exists())
            with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
                trial.write(b"zonk")
        except OSError as error:
            return "FAIL", f"{data} cannot be written ({error.strerror}); free space, or name another with --data."
        try:
            if (games := DataFolder(data)).has_games():
                with reading(games.database) as database:
                    database.check()
        except DamagedError:
            return "FAIL", f"{games.database} is damaged; restart the table, which repairs it from its backups."
        free_mb = shutil.disk_usage(folder).free // 1_000_000
        if free_mb < LOW_MB:
            return "FAIL" if free_mb < FULL_MB else "WARN", f"Only {free_mb} MB is free in {data}; make room."
        return "OK", f"{free_mb:,} MB is free in {data}."

    def power(self) -> Outcome:
        self._raise_fault(Fault.POWER)
        if not system.is_pi():
            return "OK", "Not a Raspberry Pi, so there is no undervoltage to watch for."
        try:
            answer = subprocess.run(
                ["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=5, check=True
            )
            flags = int(answer.stdout.partition("=")[2], 16)
        except (OSError, ValueError, subprocess.SubprocessError):
            return "WARN", "The Pi did not say how its power is; run this as a user in the group video."
        remedy = "use the official power supply, and give a large light its own."
        if flags & UNDERVOLTAGE_NOW:
            return "FAIL", f"Undervoltage; {remedy}"
        if flags & UNDERVOLTAGE_SINCE_BOOT:
            return "WARN", f"There has been undervoltage since the Pi started; {remedy}"
        if flags & THROTTLED_NOW:
            return "WARN", "The Pi has slowed down to cool off; fit a heatsink or a fan."
        return "OK", "No undervoltage since the Pi started."

    def network(self) -> Outcome:
        if (wifi := hotspot.read_hotspot()) and wifi.problem:
            return "WARN", f"The hotspot may not start. {wifi.problem}"
        if system.lan_address() is None:
            remedy = "wait a minute for the hotspot" if wifi else "install with --hotspot"
            return "WARN", f"There is none, so only the buttons work; join a Wi-Fi, or {remedy}."
        running = service.RunningTable.find(self._settings.data)
        url = running.url_for_phones if running else service.address(self._settings.host, self._settings.port)
        if url.startswith(("http://127.", "http://localhost", "http://[::1]")):
            return "WARN", f'Only this computer can reach {url}; for phones, set host to "0.0.0.0".'
        return "OK", f"Phones find the table at {url}"

    @cached_property
    def _reader(self) -> "TableReader":
        from vision.reader.table_reader import TableReader

        return TableReader(self._settings.data)

    @cached_property
    def _dice(self) -> "tuple[list[Point], float]":
        assert self._frame
        reading = self._reader.read(self._frame.full(), self._calibration.die_px if self._calibration else None)
        return [(die.x, die.y) for die in reading.dice], reading.die_px or 0

    def _raise_fault(self, name: Fault) -> None:
        if name in self._faults:
            raise ZonkError(self._faults[name])
