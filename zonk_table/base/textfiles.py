"""Reading the small text files that people write, however their editor saved them."""

import io
import json
import tomllib
from pathlib import Path
from typing import Any

from zonk_table.base.errors import MalformedError

MOST_BYTES = 1_000_000


def read_text(path: Path) -> str:
    """Takes UTF-8, and the UTF-16 that PowerShell writes, with any kind of line ending."""
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise MalformedError(f"Cannot read {path}: {error.strerror}.") from error
    if len(raw) > MOST_BYTES:
        raise MalformedError(f"{path} is over {MOST_BYTES:,} bytes, so it cannot be the right file.")
    try:
        return io.TextIOWrapper(io.BytesIO(raw), json.detect_encoding(raw)).read()
    except UnicodeError as error:
        raise MalformedError(f"{path} is not UTF-8 text; save it as UTF-8.") from error


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise MalformedError(f"{path} is not valid TOML: {error}.") from error
