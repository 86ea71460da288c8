"""`zonk demo`: the real table on simulated dice and mock pins."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from firmware.demo.board import Board
from firmware.demo.routes import demo_routes
from firmware.demo.thrower import Thrower
from firmware.panel.pins import DEFAULT_PINS
from firmware.runtime import service
from firmware.runtime.program import Program
from firmware.runtime.tray import Tray
from vision.sim.footage import Scene
from web.access.pairing import Pairing
from web.app import create_app
from web.server import Server
from zonk_table.storage.store import Store
from zonk_table.table import Table


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, metavar="H", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="P", help="[default: any free port]")
def demo(host: str, port: int) -> None:
    """Play on a simulated table, with no hardware. Nothing is kept."""
    with TemporaryDirectory(prefix="zonk-demo-") as name, Store(folder := Path(name)) as store:
        scene, board = Scene(), Board()
        scene.calibration.save(folder / "calibration.json")
        table, pairing, tray = Table(store), Pairing(folder), Tray(folder / "calibration.json")
        table.start({"players": ["Ada", "Bo"], "first": 0})
        thrower = Thrower(scene, lambda: table.view)
        server = Server(
            create_app(table, pairing, tray=tray, extras=[demo_routes(thrower, board)], demo=True), host, port
        )
        with Program(table, pairing, tray) as program:
            program.wire(DEFAULT_PINS, lambda: board.factory)
            program.beside(lambda: program.watch(thrower.live(program.stop)))
            program.run(server, lambda: click.echo(service.address(host, server.port)))
