"""What the page needs of the camera, and the routes that hand it over. All of them need pairing."""

from typing import Any, Protocol

from flask import Blueprint, Response, abort

from web.access.guards import json_body, require_pairing
from zonk_table.table.inputs import Photo


class TrayCamera(Protocol):
    """The camera's picture and its calibration. Proposals and saves give `{"calibration", "warnings"}`."""

    def preview(self) -> bytes | None: ...

    def photo(self) -> bytes | None: ...

    def typed_photo(self) -> Photo | None: ...

    def calibration(self) -> dict[str, Any] | None: ...

    def propose(self) -> dict[str, Any]: ...

    def save(self, calibration: Any, /) -> dict[str, Any]: ...


def jpeg(picture: bytes | None) -> Response:
    if picture is None:
        abort(404, "There is no such picture now.")
    return Response(picture, mimetype="image/jpeg")


def tray_routes(tray: TrayCamera | None) -> Blueprint:
    routes = Blueprint("tray", __name__, url_prefix="/ui")

    def camera() -> TrayCamera:
        require_pairing()
        return tray or abort(404, "This table has no camera.")

    @routes.get("/camera.jpg")
    def preview() -> Response:
        return jpeg(camera().preview())

    @routes.get("/photo.jpg")
    def photo() -> Response:
        return jpeg(camera().photo())

    @routes.get("/calibration")
    def calibration() -> dict[str, Any]:
        return camera().calibration() or abort(404, "The table has not been calibrated.")

    @routes.put("/calibration")
    def save() -> dict[str, Any]:
        return camera().save(json_body())

    @routes.post("/calibration/proposal")
    def propose() -> dict[str, Any]:
        return camera().propose()

    return routes
