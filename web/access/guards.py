"""What every request passes before a route sees it, and how every refusal is worded."""

import ipaddress
import json
import logging
import re
import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from flask import Flask, Response, abort, g, jsonify, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from web.access.pairing import BusyError, Pairing, Phone
from zonk_table.base.errors import MalformedError, MissingError, StorageError, ZonkError

MAX_BODY_BYTES = 64 * 1024
MAX_NESTING = 8
TOO_LARGE = "The request is larger than 64 kB."
COOKIE = "zonk-"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}

log = logging.getLogger(__name__)


class UnpairedError(ZonkError):
    """The request has no right to do this."""


STATUSES = {MalformedError: 400, UnpairedError: 401, MissingError: 404, BusyError: 429, StorageError: 503}


@dataclass(frozen=True, slots=True)
class Caller:
    script: bool
    phone: Phone | None

    @property
    def paired(self) -> bool:
        return self.script or self.phone is not None


def guard(app: Flask, pairing: Pairing, hosts: Iterable[str]) -> None:
    """Guard every route of `app`, also those added later: whatever is not a GET needs pairing."""
    machine = socket.gethostname().lower()
    short = machine.partition(".")[0]
    known = {"localhost", machine, short, f"{short}.local", *(_host_name(host) for host in hosts)} - {""}

    @app.before_request
    def check() -> None:
        name = _host_name(request.headers.get("Host", "localhost"))
        if name not in known and not _is_address(name):
            raise MalformedError("The table does not answer to that Host name; add it to `hosts` in its settings.")
        if (request.content_length or 0) > MAX_BODY_BYTES:
            abort(413, TOO_LARGE)
        g.caller = _identify(pairing)
        if request.method in ("GET", "HEAD", "OPTIONS") or request.endpoint is None or caller().script:
            return
        if not hasattr(app.view_functions[request.endpoint], "open_to_all"):
            require_pairing()
        if not _from_own_page():
            raise UnpairedError("Changes from a browser must come from the table's own page, as JSON.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    app.register_error_handler(Exception, _refusal)


def open_to_all(route: Callable[[], Response]) -> Callable[[], Response]:
    """Mark a route that a phone may POST to before it is paired."""
    vars(route)["open_to_all"] = True
    return route


def caller() -> Caller:
    found: Caller = g.caller
    return found


def require_pairing() -> None:
    if not caller().paired:
        raise UnpairedError("This needs a paired phone or the table's token.", "unpaired")


def cookie_secrets() -> list[str]:
    """Cookies are shared by all ports of a host, so each table sets its own, and tries all."""
    return [value for name, value in request.cookies.items() if name.startswith(COOKIE)]


def json_body() -> Any:
    """The request's JSON, whatever its Content-Type, so that a plain `curl -d` works."""
    too_deep = MalformedError(f"The request nests more than {MAX_NESTING} levels deep.")
    try:
        body = json.loads(request.get_data())
        json.dumps(body, ensure_ascii=False, allow_nan=False).encode()  # Finds half characters, NaN and 1e999.
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise MalformedError("The request's body is not valid JSON.") from None
    level = [body]
    for _ in range(MAX_NESTING):
        lists = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [item for items in lists for item in items]
    if any(isinstance(item, dict | list) for item in level):
        raise too_deep
    return body


def _identify(pairing: Pairing) -> Caller:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and pairing.is_script_token(token.strip()):
        return Caller(script=True, phone=None)
    return Caller(script=False, phone=next(filter(None, map(pairing.phone, cookie_secrets())), None))


def _from_own_page() -> bool:
    """Another site's page cannot send JSON here without asking first, and cannot hide its origin."""
    own = request.headers.get("Host", "").lower()
    origin = request.headers.get("Origin")
    same_origin = origin is None or origin.lower() in (f"http://{own}", f"https://{own}")
    return same_origin and request.is_json and request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"


def _host_name(host: str) -> str:
    match = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+))(?::[0-9]{1,5})?", host.lower())
    return (match[1] or match[2]).removesuffix(".") if match else ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _refusal(error: Exception) -> Response:
    headers = {}
    if isinstance(error, ZonkError):
        status = next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 409)
        body = {"error": str(error)} | ({"code": error.code} if error.code else {})
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}}.get(status, {})
    elif isinstance(error, MethodNotAllowed):
        status, body = 405, {"error": f"This address does not take {request.method}."}
        headers = {"Allow": ", ".join(sorted(error.valid_methods or ()))}
    elif isinstance(error, NotFound) and error.description == NotFound.description:
        status, body = 404, {"error": "There is nothing at this address."}
    elif isinstance(error, HTTPException):
        status, body = error.code or 400, {"error": error.description or error.name}
    else:
        log.error("The request for %s failed", request.endpoint, exc_info=error)
        status, body = 500, {"error": "The table met an unexpected error; its log has the details."}
    response = jsonify(body)
    response.status_code = status
    response.headers.update(headers)
    return response
