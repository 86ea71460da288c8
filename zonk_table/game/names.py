"""Players' names: which are allowed, and which spellings are one person."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from reprlib import repr as brief

from zonk_table.base.errors import MalformedError

NAME_LENGTH = 24
# Control characters, halves of surrogate pairs, and line and paragraph breaks.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
# Keyboards and autocorrection put any of these where an apostrophe is meant.
_APOSTROPHES = re.compile("[`\u00b4\u02b9\u02bb\u02bc\u02bd\u02c8\u2018\u2019\u201b\u2032\ua78c\uff07\uff40]")
# What draws nothing, apart from Unicode's format characters: spaces, fillers, variation selectors, blank braille.
_BLANKS = re.compile(
    "[\\s\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not 1 <= len(name.strip()) <= NAME_LENGTH:
        raise MalformedError(f"A name is text of 1 to {NAME_LENGTH} characters, not {brief(name)}.", "bad_name")
    name = name.strip()
    if any(unicodedata.category(letter) in _UNPRINTABLE for letter in name):
        raise MalformedError(f"The name {brief(name)} has a character that cannot be shown.", "bad_name")
    if all(unicodedata.category(letter).startswith("M") for letter in name_key(name)):
        raise MalformedError("A name needs at least one character that can be seen.", "bad_name")
    return name


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for names that differ only in case, spacing, kind of apostrophe or invisible marks."""
    visible = "".join(letter for letter in _BLANKS.sub("", name) if unicodedata.category(letter) != "Cf")
    folded = unicodedata.normalize("NFKC", _APOSTROPHES.sub("'", visible)).casefold()
    return unicodedata.normalize("NFKC", folded)


def name_is_taken(name: str, others: Iterable[str]) -> bool:
    return name_key(name) in map(name_key, others)
