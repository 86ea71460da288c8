"""The `zonk` command: finds the subcommand, and turns every foreseen error into one line and an exit status."""

import logging
import pkgutil
import sys
from importlib import import_module

import click

from firmware import commands
from zonk_table.base.errors import MalformedError, ZonkError

# Every module of firmware/commands, but for the shared options, holds one command of its own name.
COMMANDS = sorted({module.name for module in pkgutil.iter_modules(commands.__path__)} - {"options"})


class _Commands(click.Group):
    """Loads a command only when it is called, so that `zonk doctor` runs even when OpenCV does not."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"firmware.commands.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="zonk-table")
@click.pass_context
def zonk(context: click.Context) -> None:
    """A dice table that reads the pips, keeps the score and calls the zonks."""
    if not context.invoked_subcommand:
        click.echo(context.get_help())


def main(arguments: list[str] | None = None) -> None:
    logging.basicConfig(format="%(message)s")
    try:
        status = zonk.main(arguments, prog_name="zonk", standalone_mode=False)
    except click.ClickException as error:
        status = _fail(error.format_message(), error.exit_code)
    except ZonkError as error:
        status = _fail(str(error), 2 if isinstance(error, MalformedError) else 1)
    except click.Abort:
        status = _fail("Interrupted.", 1)
    sys.exit(status or 0)


def _fail(sentence: str, status: int) -> int:
    click.echo(" ".join(sentence.split()), err=True)
    return status
