"""The Flask application: the page, its routes and the public API, all behind the same guards."""

from collections.abc import Iterable

import msgspec
from flask import Blueprint, Flask
from flask.json.provider import DefaultJSONProvider

from web.access.guards import MAX_BODY_BYTES, guard
from web.access.pairing import Pairing
from web.routes.api import api_routes
from web.routes.history import history_routes
from web.routes.page import page_routes
from web.routes.phones import phone_routes
from web.routes.streams import Streams
from web.routes.tray import TrayCamera, tray_routes
from zonk_table.table.table import Table


class _JSON(DefaultJSONProvider):
    default = staticmethod(msgspec.to_builtins)
    sort_keys = False


def create_app(
    table: Table,
    pairing: Pairing,
    *,
    tray: TrayCamera | None = None,
    hosts: Iterable[str] = (),
    extras: Iterable[Blueprint] = (),
    buttons: bool = False,
    demo: bool = False,
) -> Flask:
    """Serve `table`. `hosts` are further names that it answers to, and `buttons` says that it has working ones.

    With `demo`, a browser pairs itself and the page mounts /ui/demo/demo.js, which one of `extras` must serve.
    """
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.json = _JSON(app)
    guard(app, pairing, hosts)
    streams = Streams(table)
    for routes in (
        api_routes(table, streams, tray),
        history_routes(table, pairing),
        page_routes(table, pairing, streams, tray, buttons=buttons, demo=demo),
        phone_routes(table, pairing, demo=demo),
        tray_routes(tray),
        *extras,
    ):
        app.register_blueprint(routes)
    return app
