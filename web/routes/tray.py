"""What the page needs of the camera, and the routes that hand it over. All of them need pairing."""

from typing import Annotated, Any, Literal, Protocol

import msgspec
from flask import Blueprint, Response, abort, request

from web.access.guards import json_body, require_pairing
from zonk_table.base.errors import MalformedError
from zonk_table.table.inputs import Photo

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _PartInView(msgspec.Struct):
    zoom: Literal[1, 2, 4] = 1
    x: _Share = 0.0
    y: _Share = 0.0


class TrayCamera(Protocol):
    """The camera's picture and its calibration. Proposals and saves give `{"calibration", "warnings"}`."""

    def seen(self) -> dict[str, Any] | None: ...

    def preview(self, zoom: int = 1, x: float = 0, y: float = 0) -> bytes | None: ...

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
    routes.before_request(require_pairing)

    def camera() -> TrayCamera:
        return tray or abort(404, "This table has no camera.")

    @routes.get("/live")
    def seen() -> dict[str, Any]:
        return camera().seen() or abort(404, "The camera has no picture now.")

    @routes.get("/live.jpg")
    @routes.get("/camera.jpg")
    def preview() -> Response:
        try:
            part = msgspec.convert(request.args.to_dict(), _PartInView, strict=False)
        except msgspec.ValidationError:
            raise MalformedError("zoom must be 1, 2 or 4, and x and y must be from 0 to 1.") from None
        return jpeg(camera().preview(part.zoom, part.x, part.y))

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
