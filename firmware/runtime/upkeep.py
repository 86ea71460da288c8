"""The routes of the Table screen, which looks after a running table so that its owner needs no terminal."""

import threading
from collections.abc import Callable
from datetime import date
from importlib import metadata
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import segno
from flask import Blueprint, Response, jsonify, send_file

from firmware.backup_zip import write_backup
from firmware.button_rules import ButtonRules
from firmware.cameras.source import CameraSource
from firmware.doctor.checks import Devices, examine
from firmware.host import hotspot, service
from firmware.panel.wiring_test import WiringTest
from firmware.runtime.viewfinder import Viewfinder
from firmware.settings import Settings
from web.access.guards import json_body, require_pairing
from zonk_table.base.errors import RefusedError
from zonk_table.base.parsing import parse
from zonk_table.table.table import Table


class _WiringRequest(msgspec.Struct, forbid_unknown_fields=True):
    switch_on: str | None = None


class _RulesRequest(msgspec.Struct, forbid_unknown_fields=True):
    rules: Any


def upkeep_routes(
    settings: Settings,
    table: Table,
    button_rules: ButtonRules,
    viewfinder: Viewfinder | None,
    camera: CameraSource | None,
    wiring_test: WiringTest | None,
    power_off: Callable[[], None] | None,
) -> Blueprint:
    """A part that this table does not have is None."""
    routes = Blueprint("upkeep", __name__, url_prefix="/ui/table")
    routes.before_request(require_pairing)
    heavy_work = threading.Lock()  # several phones at once would use up a Pi's memory

    @routes.get("")
    def summary() -> Response:
        rules = button_rules.current()
        return jsonify(
            version=metadata.version("zonk-table"),
            rules=rules.to_json(),
            preset=rules.preset,
            rules_chosen=button_rules.chosen is not None,  # on a phone, and not in the settings file
            frame_rate=viewfinder.frame_rate if viewfinder else None,
            can_refocus=camera is not None and camera.can_refocus,
            can_test_wiring=wiring_test is not None,
            can_shut_down=power_off is not None,
            has_hotspot=hotspot.read_hotspot() is not None,
        )

    @routes.post("/self-test")
    def self_test() -> Response:
        with heavy_work:
            devices = Devices(table.view.faults)
            if viewfinder:
                devices = Devices(devices.faults, True, viewfinder.newest(), viewfinder.frame_rate, viewfinder.current)
            return jsonify(list(examine(settings, devices)))

    @routes.get("/hotspot")
    def hotspot_card() -> Response:
        if not (wifi := hotspot.read_hotspot()):
            raise RefusedError("This table has no Wi-Fi of its own.")
        url = service.address(hotspot.ADDRESS, settings.port)
        join, link = (segno.make_qr(text).svg_data_uri(scale=8, light="#fff") for text in (wifi.join_code, url))
        return jsonify(name=wifi.name, password=wifi.password, problem=wifi.problem, url=url, join_qr=join, url_qr=link)

    @routes.post("/refocus")
    def refocus() -> Response:
        if not (camera and camera.refocus()):
            raise RefusedError("There is no working camera that the table can focus.", "cannot_refocus")
        return summary()

    @routes.put("/wiring-test")
    def renew_wiring_test() -> Response:
        asked = parse(json_body(), _WiringRequest)
        if not wiring_test:
            raise RefusedError("This table has no buttons or lamps that work.", "no_wiring")
        return jsonify(wiring_test.renew(asked.switch_on))

    @routes.delete("/wiring-test")
    def end_wiring_test() -> Response:
        if wiring_test:
            wiring_test.end()
        return summary()

    @routes.put("/rules")
    def choose_rules() -> Response:
        button_rules.choose(parse(json_body(), _RulesRequest).rules)
        return summary()

    @routes.get("/backup.zip")
    def backup() -> Response:
        with heavy_work, TemporaryDirectory(prefix="zonk-backup-") as folder:
            write_backup(settings.data, settings.calibration_path, path := Path(folder, "backup.zip"))
            content = BytesIO(path.read_bytes())
        return send_file(content, as_attachment=True, download_name=f"zonk-backup-{date.today()}.zip")

    @routes.post("/shutdown")
    def shut_down() -> Response:
        if not power_off:
            raise RefusedError("This table cannot switch its computer off.", "cannot_shut_down")
        power_off()
        return summary()

    return routes
