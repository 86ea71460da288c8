"""The one place where a typed view becomes JSON."""

from typing import Any

import msgspec

Json = dict[str, Any]


def to_json(view: object) -> Json:
    """Plain dicts, lists, text and numbers, exactly as a phone would read them."""
    return msgspec.json.decode(msgspec.json.encode(view), type=Json)
