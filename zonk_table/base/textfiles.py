"""Reading the small text files that people write, however their editor saved them."""

import codecs
import tomllib
from pathlib import Path
from typing import Any

from zonk_table.base.errors import MalformedError

MOST_BYTES = 1_000_000


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise MalformedError(f"Cannot read {path}: {error.strerror}.") from error
    if len(raw) > MOST_BYTES:
        raise MalformedError(f"{path} is over {MOST_BYTES:,} bytes, so it cannot be the right file.")
    utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise MalformedError(f"{path} is not UTF-8 text; save it as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise MalformedError(f"{path} is not valid TOML: {error}.") from error
