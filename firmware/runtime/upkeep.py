"""What the Table screen does: it looks after a running table, so that its owner needs no terminal."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

import segno

from firmware.backup_zip import write_backup
from firmware.button_rules import ButtonRules
from firmware.cameras.source import CameraSource
from firmware.doctor.checks import CheckResult, Devices, examine
from firmware.host import hotspot, service
from firmware.panel.wiring_test import PartState, WiringTest
from firmware.runtime.viewfinder import Viewfinder
from firmware.settings import Settings
from zonk_table.base.errors import RefusedError
from zonk_table.table.table import Table


@dataclass(frozen=True, slots=True)
class UpkeepSummary:
    """`rules_chosen` says that a phone chose the buttons' rules, and not the settings file."""

    version: str
    rules: dict[str, Any]
    preset: str | None
    rules_chosen: bool
    frame_rate: float | None
    can_refocus: bool
    can_test_wiring: bool
    can_shut_down: bool
    has_hotspot: bool


@dataclass(frozen=True, slots=True)
class TableUpkeep:
    """A part that this table does not have is None."""

    settings: Settings
    table: Table
    button_rules: ButtonRules
    viewfinder: Viewfinder | None
    camera: CameraSource | None
    wiring_test: WiringTest | None
    power_off: Callable[[], None] | None
    # Several phones at once would use up a Pi's memory.
    _heavy_work: threading.Lock = field(default_factory=threading.Lock)

    def summary(self) -> UpkeepSummary:
        rules = self.button_rules.current()
        return UpkeepSummary(
            version=metadata.version("zonk-table"),
            rules=rules.to_json(),
            preset=rules.preset,
            rules_chosen=self.button_rules.chosen is not None,
            frame_rate=self.viewfinder.frame_rate if self.viewfinder else None,
            can_refocus=self.camera is not None and self.camera.can_refocus,
            can_test_wiring=self.wiring_test is not None,
            can_shut_down=self.power_off is not None,
            has_hotspot=hotspot.read_hotspot() is not None,
        )

    def self_test(self) -> list[CheckResult]:
        faults, seen = self.table.view.faults, self.viewfinder
        with self._heavy_work:
            devices = Devices(faults, True, seen.newest(), seen.frame_rate, seen.current) if seen else Devices(faults)
            return list(examine(self.settings, devices))

    def hotspot_card(self) -> dict[str, str]:
        if not (wifi := hotspot.read_hotspot()):
            raise RefusedError("This table has no Wi-Fi of its own.")
        url = service.address(hotspot.ADDRESS, self.settings.port)
        join_qr, url_qr = (segno.make_qr(text).svg_data_uri(scale=8, light="#fff") for text in (wifi.join_code, url))
        words = {"name": wifi.name, "password": wifi.password, "problem": wifi.problem, "url": url}
        return words | {"join_qr": join_qr, "url_qr": url_qr}

    def refocus(self) -> None:
        if not (self.camera and self.camera.refocus()):
            raise RefusedError("There is no working camera that the table can focus.", "cannot_refocus")

    def renew_wiring_test(self, switch_on: str | None) -> list[PartState]:
        if not self.wiring_test:
            raise RefusedError("This table has no buttons or lamps that work.", "no_wiring")
        return self.wiring_test.renew(switch_on)

    def end_wiring_test(self) -> None:
        if self.wiring_test:
            self.wiring_test.end()

    def choose_rules(self, rules: object) -> None:
        self.button_rules.choose(rules)

    def write_backup(self, target: Path) -> None:
        with self._heavy_work:
            write_backup(self.settings.data, self.settings.calibration_path, target)

    def shut_down(self) -> None:
        if not self.power_off:
            raise RefusedError("This table cannot switch its computer off.", "cannot_shut_down")
        self.power_off()
