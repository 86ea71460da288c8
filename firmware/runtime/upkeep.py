"""What the Table screen does: it looks after a running table, so that its owner needs no terminal."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import segno

from firmware.button_rules import ButtonRules
from firmware.cameras.source import CameraSource
from firmware.doctor.checks import Devices, Finding, examine
from firmware.host import hotspot, service
from firmware.panel.wiring_test import PartState, WiringTest
from firmware.runtime.viewfinder import Viewfinder
from firmware.settings import Settings
from zonk_table.base.errors import RefusedError
from zonk_table.storage.archive import write_backup


@dataclass(frozen=True, slots=True)
class Summary:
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


class TableUpkeep:
    """A part that this table does not have is None."""

    def __init__(
        self,
        settings: Settings,
        button_rules: ButtonRules,
        viewfinder: Viewfinder,
        devices: Callable[[], Devices],
        *,
        camera: CameraSource | None = None,
        wiring_test: WiringTest | None = None,
        power_off: Callable[[], None] | None = None,
    ) -> None:
        self._settings, self._button_rules, self._devices = settings, button_rules, devices
        self._viewfinder = viewfinder
        self._camera, self._wiring_test, self._power_off = camera, wiring_test, power_off
        self._heavy_work = threading.Lock()  # several phones at once would use up a Pi's memory

    def summary(self) -> Summary:
        rules = self._button_rules.current()
        return Summary(
            version=metadata.version("zonk-table"),
            rules=rules.to_json(),
            preset=rules.preset,
            rules_chosen=self._button_rules.chosen is not None,
            frame_rate=self._viewfinder.frame_rate,
            can_refocus=self._camera is not None and self._camera.can_refocus,
            can_test_wiring=self._wiring_test is not None,
            can_shut_down=self._power_off is not None,
            has_hotspot=hotspot.read_hotspot() is not None,
        )

    def self_test(self) -> list[Finding]:
        with self._heavy_work:
            return list(examine(self._settings, self._devices()))

    def hotspot_card(self) -> dict[str, str]:
        if not (wifi := hotspot.read_hotspot()):
            raise RefusedError("This table has no Wi-Fi of its own.")
        url = service.address(hotspot.ADDRESS, self._settings.port)
        join_qr, url_qr = (segno.make_qr(text).svg_data_uri(scale=8, light="#fff") for text in (wifi.join_code, url))
        words = {"name": wifi.name, "password": wifi.password, "problem": wifi.problem, "url": url}
        return words | {"join_qr": join_qr, "url_qr": url_qr}

    def refocus(self) -> None:
        if not (self._camera and self._camera.refocus()):
            raise RefusedError("There is no working camera that the table can focus.", "cannot_refocus")

    def renew_wiring_test(self, switch_on: str | None) -> list[PartState]:
        if not self._wiring_test:
            raise RefusedError("This table has no buttons or lamps that work.", "no_wiring")
        return self._wiring_test.renew(switch_on)

    def end_wiring_test(self) -> None:
        if self._wiring_test:
            self._wiring_test.end()

    def choose_rules(self, rules: object) -> None:
        self._button_rules.choose(rules)

    def write_backup(self, target: Path) -> None:
        with self._heavy_work:
            write_backup(self._settings.data, self._settings.calibration_path, target)

    def shut_down(self) -> None:
        if not self._power_off:
            raise RefusedError("This table cannot switch its computer off.", "cannot_shut_down")
        self._power_off()
