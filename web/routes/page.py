"""The page's own files, and what it reads from the table."""

import gzip
import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, request

from web.access.guards import require_pairing
from web.access.pairing import Pairing
from web.routes.streams import Serialiser, Streams
from web.routes.tray import TrayCamera, jpeg
from zonk_table.game.rules import PRESETS
from zonk_table.storage.history import GameHistory
from zonk_table.table.table import Table
from zonk_table.view.table import View

STATIC = Path(__file__).parents[1] / "static"
TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


@dataclass(frozen=True, slots=True)
class _StaticFile:
    mimetype: str
    plain: bytes
    packed: bytes
    tag: str


def _read_files() -> dict[str, _StaticFile]:
    """All are read at the start, so that no request ever names a file on disk."""
    found = {}
    for path in STATIC.rglob("*.*"):
        if mimetype := TYPES.get(path.suffix[1:]):
            plain = path.read_bytes()
            file = _StaticFile(mimetype, plain, gzip.compress(plain, 6), hashlib.sha256(plain).hexdigest()[:16])
            found[path.relative_to(STATIC).as_posix()] = file
    return found


def page_routes(
    table: Table, pairing: Pairing, streams: Streams, tray: TrayCamera | None, *, buttons: bool, demo: bool
) -> Blueprint:
    routes = Blueprint("page", __name__)
    static = _read_files()
    edition = hashlib.sha256("".join(sorted(file.tag for file in static.values())).encode()).hexdigest()[:8]

    def surroundings() -> dict[str, Any]:
        """What the page shows besides the view. `phones` changes when a phone should ask /ui/me again."""
        phones = pairing.phones
        return {
            "edition": edition,
            "demo": demo,
            "buttons": buttons,
            "camera": tray is not None,
            "calibrated": tray is not None and tray.calibration() is not None,
            "asking": pairing.waiting,
            "seats": [phone.seat for phone in phones if phone.seat is not None],
            "phones": hash(tuple(phone.id for phone in phones)) % 2**32,
        }

    def state(view: View) -> dict[str, Any]:
        return view.to_json() | surroundings()

    serialise = Serialiser(state, also=surroundings)

    @routes.get("/")
    @routes.get("/ui/static/<path:name>")
    def file(name: str = "index.html") -> Response:
        found = static.get(name) or abort(404)
        packed = request.accept_encodings["gzip"] > 0
        response = Response(found.packed if packed else found.plain, mimetype=found.mimetype)
        if packed:
            response.content_encoding = "gzip"
        response.headers.update({"Cache-Control": "no-cache", "Vary": "Accept-Encoding"})
        response.set_etag(found.tag, weak=True)
        response.make_conditional(request)
        return response

    @routes.get("/ui/state")
    def poll() -> dict[str, Any]:
        return state(table.view) | {"now": table.now()}

    @routes.get("/ui/events")
    def events() -> Response:
        return streams.open(serialise, lambda: f"event: clock\ndata: {table.now():.2f}\n\n".encode())

    @routes.get("/ui/setup")
    def setup() -> dict[str, Any]:
        return {
            "names": GameHistory(table.store).names(),
            "presets": {name: rules.to_json() for name, rules in PRESETS.items()},
        }

    @routes.get(f"/ui/pictures/<int(max={2**53}):picture_id>")
    def picture(picture_id: int) -> Response:
        require_pairing()
        return jpeg(table.picture(picture_id))

    return routes
