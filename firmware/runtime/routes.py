"""The routes of the live view and of reports. All need pairing."""

from typing import Annotated, Literal

import msgspec
from flask import Blueprint, Response, abort, jsonify, request, send_file

from firmware.reports.saved import SavedReports
from firmware.runtime.viewfinder import Viewfinder
from web.access.guards import require_pairing
from web.routes.tray import jpeg
from zonk_table.base.errors import MalformedError

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _PartInView(msgspec.Struct):
    zoom: Literal[1, 2, 4] = 1
    x: _Share = 0.0
    y: _Share = 0.0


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
        return jpeg(live.preview(part.zoom, part.x, part.y))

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
