"""`zonk pair`: a link that pairs a browser with the running table."""

import sys
from pathlib import Path

import click
import segno

from firmware.commands.options import config_option, data_option
from firmware.host.service import running_url
from firmware.settings import load_settings
from web.access.pairing import Pairing
from zonk_table.base.errors import ZonkError


@click.command()
@config_option
@data_option
def pair(config: Path | None, data: Path | None) -> None:
    """Print a link and QR code that pair a phone."""
    folder = load_settings(config, data=data).data
    if not (address := running_url(folder, for_phones=True)):
        raise ZonkError(f"No table is running on {folder}; start it with `zonk run`.")
    print_invitation(address, Pairing(folder))


def print_invitation(address: str, pairing: Pairing) -> None:
    link = address + pairing.invite()
    click.echo(f"Pair a browser, within the hour: {link}")
    if sys.stdout.isatty():
        segno.make(link).terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
