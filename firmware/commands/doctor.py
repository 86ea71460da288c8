"""`zonk doctor`: the self-test."""

import json
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from firmware.commands.options import calibration_option, config_option, data_option
from firmware.doctor.checks import CheckResult, examine
from firmware.host.service import RunningTable
from firmware.panel.chip import pi_factory
from firmware.settings import Settings, load_settings
from zonk_table.base.errors import ZonkError


@click.command()
@config_option
@data_option
@click.option("--camera", metavar="CAMERA", help="The camera to try when no table is running, as for `zonk run`.")
@click.option("--gpio", metavar="pi|none", help="[default: pi on a Pi, else none]")
@calibration_option
@click.option("--panel", is_flag=True, help="Instead, light each lamp and ask for each button.")
def doctor(config: Path | None, panel: bool, **flags: object) -> None:
    """Check the camera, light, storage, power and more.

    Put some dice in the tray first. Each line starts with OK, WARN or FAIL, and a failure names its remedy.
    """
    settings = load_settings(config, **flags)
    table = RunningTable.find(settings.data)
    failed = False
    for finding in _panel(settings, table) if panel else _ask(table) if table else examine(settings):
        click.echo(finding)
        failed |= finding.status == "FAIL"
    raise click.exceptions.Exit(int(failed))


def _ask(table: RunningTable) -> Iterator[CheckResult]:
    """A running table tests itself, just as it does for a phone."""
    try:
        yield from (CheckResult(**each) for each in json.loads(table.ask("POST", "/ui/table/self-test", {})))
    except ZonkError as error:
        yield CheckResult("FAIL", "service", str(error))


def _panel(settings: Settings, table: RunningTable | None) -> Iterator[CheckResult]:
    from firmware.doctor.panel import try_panel

    if table:
        remedy = "use the Table screen on a paired phone, or stop it (`sudo systemctl stop zonk-table`)"
        yield CheckResult("FAIL", "gpio", f"The running table has the pins; {remedy}.")
        return
    try:
        with closing(pi_factory()) as factory:
            ask, say = partial(click.confirm, default=True, err=True), partial(click.echo, err=True)
            yield from try_panel(settings.pins, factory, ask, say)
    except ZonkError as error:
        yield CheckResult("FAIL", "gpio", str(error))
