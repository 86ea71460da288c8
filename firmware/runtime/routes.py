"""The routes of reports. All need pairing."""

from flask import Blueprint, Response, abort, jsonify, send_file

from firmware.reports.saved import SavedReports
from web.access.guards import require_pairing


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
