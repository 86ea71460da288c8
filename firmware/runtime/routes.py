"""The page's routes that need the running program: the Table screen, the live view and reports. All need pairing."""

from datetime import date
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import msgspec
from flask import Blueprint, Response, abort, jsonify, request, send_file

from firmware.reports.saved import SavedReports
from firmware.runtime.upkeep import TableUpkeep
from firmware.runtime.viewfinder import Viewfinder
from web.access.guards import json_body, require_pairing
from web.routes.tray import jpeg
from zonk_table.base.errors import MalformedError
from zonk_table.base.parsing import parse

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _PartInView(msgspec.Struct):
    zoom: Literal[1, 2, 4] = 1
    x: _Share = 0.0
    y: _Share = 0.0


class _WiringRequest(msgspec.Struct, forbid_unknown_fields=True):
    switch_on: str | None = None


class _RulesRequest(msgspec.Struct, forbid_unknown_fields=True):
    rules: Any


def upkeep_routes(upkeep: TableUpkeep) -> Blueprint:
    routes = Blueprint("upkeep", __name__, url_prefix="/ui/table")
    routes.before_request(require_pairing)

    @routes.get("")
    def summary() -> Response:
        return jsonify(upkeep.summary())

    @routes.post("/self-test")
    def self_test() -> Response:
        return jsonify(upkeep.self_test())

    @routes.get("/hotspot")
    def hotspot_card() -> Response:
        return jsonify(upkeep.hotspot_card())

    @routes.post("/refocus")
    def refocus() -> Response:
        upkeep.refocus()
        return summary()

    @routes.put("/wiring-test")
    def renew_wiring_test() -> Response:
        return jsonify(upkeep.renew_wiring_test(parse(json_body(), _WiringRequest).switch_on))

    @routes.delete("/wiring-test")
    def end_wiring_test() -> Response:
        upkeep.end_wiring_test()
        return summary()

    @routes.put("/rules")
    def choose_rules() -> Response:
        upkeep.choose_rules(parse(json_body(), _RulesRequest).rules)
        return summary()

    @routes.get("/backup.zip")
    def backup() -> Response:
        with TemporaryDirectory(prefix="zonk-backup-") as folder:
            upkeep.write_backup(path := Path(folder, "backup.zip"))
            content = BytesIO(path.read_bytes())
        return send_file(content, as_attachment=True, download_name=f"zonk-backup-{date.today()}.zip")

    @routes.post("/shutdown")
    def shut_down() -> Response:
        upkeep.shut_down()
        return summary()

    return routes


def live_routes(live: Viewfinder) -> Blueprint:
    routes = Blueprint("live", __name__, url_prefix="/ui")
    routes.before_request(require_pairing)

    @routes.get("/live")
    def seen() -> Response:
        return jsonify(live.seen() or abort(404, "The camera has no picture now."))

    @routes.get("/live.jpg")
    def picture() -> Response:
        try:
            part = msgspec.convert(request.args.to_dict(), _PartInView, strict=False)
        except msgspec.ValidationError:
            raise MalformedError("zoom must be 1, 2 or 4, and x and y must be from 0 to 1.") from None
        return jpeg(live.picture(part.zoom, part.x, part.y))

    return routes


def report_routes(reports: SavedReports) -> Blueprint:
    routes = Blueprint("reports", __name__, url_prefix="/ui/reports")
    routes.before_request(require_pairing)

    @routes.post("")
    def save() -> tuple[Response, int]:
        return jsonify(reports.save()), 201

    @routes.get("")
    def listed() -> Response:
        return jsonify(reports.listed())

    @routes.get("/<int(max=999999):number>.zip")
    def download(number: int) -> Response:
        path = reports.file(number) or abort(404, f"There is no report {number}; only the newest are kept.")
        name = f"zonk-report-{number}.zip"
        return send_file(path.absolute(), "application/zip", as_attachment=True, download_name=name, conditional=False)

    return routes
