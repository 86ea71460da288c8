"""`zonk demo`: the real table on simulated dice and mock pins."""

import logging
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from firmware.demo.board import Board
from firmware.demo.routes import demo_routes
from firmware.demo.thrower import Thrower, demo_scene
from firmware.host import service
from firmware.runtime import decision_log
from firmware.runtime.program import Program
from firmware.settings import Settings
from zonk_table.storage.store import Store


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, metavar="H", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="P", help="[default: any free port]")
def demo(host: str, port: int) -> None:
    """Play on a simulated table, with no hardware. Nothing is kept."""
    decision_log.log.setLevel(logging.INFO)  # a report includes these lines
    with TemporaryDirectory(prefix="zonk-demo-") as name, service.claimed(folder := Path(name)), Store(folder) as store:
        settings = Settings(data=folder, host=host, port=port, gpio="pi")
        scene, board = demo_scene(secrets.randbits(32)), Board()
        scene.calibration.save(settings.calibration_path)
        with Program(settings, store, pin_factory=lambda: board.factory) as program:
            thrower = Thrower(scene, lambda: program.table.view)
            program.threads.start("watcher", lambda: program.watching.follow(thrower.live(program.threads.stop)))
            program.run(program.create_app(demo_routes(thrower, board), demo=True), click.echo)
