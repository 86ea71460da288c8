"""`zonk report`: the running table's last 20 seconds, as one zip."""

import json
import time
from pathlib import Path
from typing import Any

import click

from firmware.commands.options import PATH, config_option, data_option
from firmware.host.service import RunningTable
from firmware.settings import load_settings
from zonk_table.base.disk import explained
from zonk_table.base.errors import MalformedError, ZonkError
from zonk_table.base.files import write_atomically

POLL_S = 0.5
HELD_BACK = "shows a turn that can still be challenged"


class _ReportingTable(RunningTable):
    def save_report(self) -> Any:
        return json.loads(self.ask("POST", "/ui/reports", {}))

    def is_held_back(self, number: int) -> bool:
        saved = json.loads(self.ask("GET", "/ui/reports"))
        return any(each["id"] == str(number) and not each["ready"] for each in saved)

    def fetch(self, number: int) -> bytes:
        return self.ask("GET", f"/ui/reports/{number}.zip")


@click.command()
@click.argument("file", type=PATH, metavar="FILE.zip")
@click.option("--saved", type=click.IntRange(1), metavar="N", help="Fetch report N, which the table saved earlier.")
@click.option(
    "--wait",
    type=click.IntRange(0),
    default=45,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for a turn that can still be challenged.",
)
@config_option
@data_option
def report(file: Path, saved: int | None, wait: int, config: Path | None, data: Path | None) -> None:
    """Save the running table's last 20 seconds as one zip.

    It holds the footage, presses, game, calibration, settings and log, and no token. `zonk replay` plays it again.
    """
    if file.suffix.lower() != ".zip":  # or a slip could overwrite games.db itself
        raise MalformedError(f"A report's name must end in .zip, and {file} does not.")
    folder = load_settings(config, data=data).data
    if not (table := _ReportingTable.find(folder)):
        raise ZonkError(f"No table is running on {folder}, and only a running table can hand over a report.")
    number = saved or int(table.save_report()["id"])
    if table.is_held_back(number):
        click.echo(f"Report {number} is saved, but it {HELD_BACK}. Waiting for the next turn's first throw.", err=True)
        _wait_for(table, number, wait)
    content = table.fetch(number)
    with explained(f"write report {number} to {file}", file.parent):
        write_atomically(file, content)
    click.echo(f"Saved report {number} in {file} ({len(content) / 1e6:.1f} MB)")


def _wait_for(table: _ReportingTable, number: int, seconds: int) -> None:
    deadline = time.monotonic() + seconds
    while table.is_held_back(number):
        if time.monotonic() >= deadline:
            raise ZonkError(f"Report {number} {HELD_BACK}; fetch it later by adding --saved {number}.")
        time.sleep(POLL_S)
