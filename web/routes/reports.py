"""The routes behind "That was wrong": a paired phone saves a report, and fetches it."""

from pathlib import Path
from typing import Protocol

import msgspec
from flask import Blueprint, Response, abort, send_file

from web.access.guards import require_pairing


class Reports(Protocol):
    """`save` gives a dataclass, and `listed` a list of them."""

    def save(self) -> object: ...

    def listed(self) -> object: ...

    def file(self, number: int, /) -> Path | None: ...


def report_routes(reports: Reports) -> Blueprint:
    routes = Blueprint("reports", __name__, url_prefix="/ui/reports")
    routes.before_request(require_pairing)

    @routes.post("")
    def save() -> Response:
        return Response(msgspec.json.encode(reports.save()), 201, mimetype="application/json")

    @routes.get("")
    def listed() -> Response:
        return Response(msgspec.json.encode(reports.listed()), mimetype="application/json")

    @routes.get("/<int(max=999999):number>.zip")
    def download(number: int) -> Response:
        path = reports.file(number) or abort(404, f"There is no report {number}; only the newest are kept.")
        name = f"zonk-report-{number}.zip"
        return send_file(path.absolute(), "application/zip", as_attachment=True, download_name=name, conditional=False)

    return routes
