"""`zonk pair`: a link that pairs a browser with the running table."""

import sys
from pathlib import Path

import click
import segno

from firmware.commands.options import data_folder_options
from firmware.host.service import RunningTable
from web.access.pairing import Pairing
from zonk_table.base.errors import ZonkError


@click.command()
@data_folder_options
def pair(data: Path) -> None:
    """Print a link and QR code that pair a phone."""
    if not (table := RunningTable.find(data)):
        raise ZonkError(f"No table is running on {data}; start it with `zonk run`.")
    print_invitation(table.url_for_phones, Pairing(data))


def print_invitation(address: str, pairing: Pairing) -> None:
    link = address + pairing.invite()
    click.echo(f"Pair a browser, within the hour: {link}")
    if sys.stdout.isatty():
        segno.make(link).terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
