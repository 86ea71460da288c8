"""`zonk report`: the running table's last 20 seconds, as one zip."""

import json
import time
from pathlib import Path

import click

from firmware.commands.options import PATH, data_folder_options, require_zip
from firmware.host.service import RunningTable
from zonk_table.base.disk import explained
from zonk_table.base.errors import ZonkError
from zonk_table.base.files import write_atomically

POLL_S = 0.5
HELD_BACK = "shows a turn that can still be challenged"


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
@data_folder_options
def report(file: Path, saved: int | None, wait: int, data: Path) -> None:
    """Save the running table's last 20 seconds as one zip.

    It holds the footage, presses, game, calibration, settings and log, and no token. `zonk replay` plays it again.
    """
    require_zip(file, "report")
    if not (table := RunningTable.find(data)):
        raise ZonkError(f"No table is running on {data}, and only a running table can hand over a report.")
    number = saved or int(json.loads(table.ask("POST", "/ui/reports", {}))["id"])
    if _is_held_back(table, number):
        click.echo(f"Report {number} is saved, but it {HELD_BACK}. Waiting for the next turn's first throw.", err=True)
    deadline = time.monotonic() + wait
    while _is_held_back(table, number):
        if time.monotonic() >= deadline:
            raise ZonkError(f"Report {number} {HELD_BACK}; fetch it later by adding --saved {number}.")
        time.sleep(POLL_S)
    content = table.ask("GET", f"/ui/reports/{number}.zip")
    with explained(f"write report {number} to {file}", file.parent):
        write_atomically(file, content)
    click.echo(f"Saved report {number} in {file} ({len(content) / 1e6:.1f} MB)")


def _is_held_back(table: RunningTable, number: int) -> bool:
    return any(each["id"] == str(number) and not each["ready"] for each in json.loads(table.ask("GET", "/ui/reports")))
