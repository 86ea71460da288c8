"""A progress bar on standard error, and lines that do not garble it."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import TypeVar

import click
from tqdm import tqdm

T = TypeVar("T")


def with_progress(items: Sequence[T], unit: str) -> Iterable[T]:
    return tqdm(items, unit=unit, disable=len(items) < 2, mininterval=0.1 if sys.stderr.isatty() else 5)


def say(line: str) -> None:
    """A result, on standard output."""
    with tqdm.external_write_mode(file=sys.stdout) if sys.stdout.isatty() else nullcontext():
        click.echo(_printable(line))


def complain(line: str) -> None:
    tqdm.write(_printable(line), file=sys.stderr)


def _printable(line: str) -> str:
    """File names may hold line breaks, terminal codes and bytes that are not text."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)
