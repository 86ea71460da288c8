"""The routes of the live view, on which a paired phone sees what the camera sees."""

from typing import Annotated, Literal, Protocol

import msgspec
from flask import Blueprint, Response, abort, request

from web.access.guards import require_pairing
from web.routes.tray import jpeg
from zonk_table.base.errors import MalformedError

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class LiveView(Protocol):
    """Both give None when the camera has no picture. `seen` gives a dataclass."""

    def seen(self) -> object | None: ...

    def picture(self, zoom: int, x: float, y: float, /) -> bytes | None: ...


class _Part(msgspec.Struct):
    zoom: Literal[1, 2, 4] = 1
    x: _Share = 0.0
    y: _Share = 0.0


def live_routes(live: LiveView) -> Blueprint:
    routes = Blueprint("live", __name__, url_prefix="/ui")
    routes.before_request(require_pairing)

    @routes.get("/live")
    def seen() -> Response:
        found = live.seen() or abort(404, "The camera has no picture now.")
        return Response(msgspec.json.encode(found), mimetype="application/json")

    @routes.get("/live.jpg")
    def picture() -> Response:
        try:
            part = msgspec.convert(request.args.to_dict(), _Part, strict=False)
        except msgspec.ValidationError:
            raise MalformedError("zoom must be 1, 2 or 4, and x and y must be from 0 to 1.") from None
        return jpeg(live.picture(part.zoom, part.x, part.y))

    return routes
