"""The routes of the Table screen, on which a paired phone looks after the table itself."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

import msgspec
from flask import Blueprint, Response

from web.access.guards import json_body, require_pairing
from zonk_table.base.parsing import parse

CHUNK_BYTES = 256 * 1024


class Upkeep(Protocol):
    """What the screen needs of the computer and its devices. Results are what msgspec can write as JSON."""

    def summary(self) -> object: ...

    def self_test(self) -> object: ...

    def hotspot_card(self) -> object: ...

    def refocus(self) -> None: ...

    def renew_wiring_test(self, switch_on: str | None, /) -> object: ...

    def end_wiring_test(self) -> None: ...

    def choose_rules(self, rules: object, /) -> None: ...

    def write_backup(self, target: Path, /) -> None: ...

    def shut_down(self) -> None: ...


class _WiringRequest(msgspec.Struct):
    switch_on: str | None = None


class _RulesRequest(msgspec.Struct):
    rules: Any


def upkeep_routes(upkeep: Upkeep) -> Blueprint:
    routes = Blueprint("upkeep", __name__, url_prefix="/ui/table")
    routes.before_request(require_pairing)

    @routes.get("")
    def summary() -> Response:
        return _json(upkeep.summary())

    @routes.post("/self-test")
    def self_test() -> Response:
        return _json(upkeep.self_test())

    @routes.get("/hotspot")
    def hotspot_card() -> Response:
        return _json(upkeep.hotspot_card())

    @routes.post("/refocus")
    def refocus() -> Response:
        upkeep.refocus()
        return summary()

    @routes.put("/wiring-test")
    def renew_wiring_test() -> Response:
        return _json(upkeep.renew_wiring_test(parse(json_body(), _WiringRequest).switch_on))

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
        folder = TemporaryDirectory(prefix="zonk-backup-")
        try:
            upkeep.write_backup(path := Path(folder.name, "backup.zip"))
        except Exception:
            folder.cleanup()
            raise
        response = Response(_chunks(path), mimetype="application/zip")
        response.content_length = path.stat().st_size
        response.headers.set("Content-Disposition", "attachment", filename=f"zonk-backup-{date.today()}.zip")
        response.call_on_close(folder.cleanup)
        return response

    @routes.post("/shutdown")
    def shut_down() -> Response:
        upkeep.shut_down()
        return summary()

    return routes


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
