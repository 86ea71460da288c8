"""What the table should have made of a report, as its owner wrote it down: NAME.txt, beside NAME.zip.

throw 1 2 3 3 5 6   # a line for each throw, in order
out                 # a die left the tray
question            # the table should ask
offer 1 2 2 4 5 6   # dice put down, to be counted by a press
until 14.5          # the test ends after so many seconds, before the players put things right
"""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from reprlib import repr as brief

from zonk_table.base.errors import MalformedError
from zonk_table.base.textfiles import read_text

_WITH_DICE = re.compile(r"(throw|offer)[\s:,;]*((?:[1-6][\s,;]*){1,6})")
_ALONE = re.compile(r"(out|question|nothing)[\s,;]*")
_UNTIL = re.compile(r"until[\s:,;]*([0-9]{1,6}(?:[.,][0-9]+)?)\s*s?[\s,;]*")
_FORMS = "`throw 1 2 5`, `out`, `question`, `offer 1 2 2 4 5 6`, `nothing` or `until 14.5`"


def call_text(word: str, dice: Iterable[int] = ()) -> str:
    """One thing that the camera makes of the tray, as a tidy line of the file."""
    return " ".join([word, *map(str, sorted(dice))])


def load_outcome(path: Path) -> tuple[list[str], float]:
    """The calls, and the time at which the test ends."""
    calls, until_s = [], None
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (words := line.partition("#")[0].strip().lower()):
            continue
        if found := _WITH_DICE.fullmatch(words):
            calls.append(call_text(found[1], map(int, re.findall(r"[1-6]", found[2]))))
        elif found := _ALONE.fullmatch(words):
            calls.append(found[1])
        elif (found := _UNTIL.fullmatch(words)) and until_s is None:
            until_s = float(found[1].replace(",", "."))
        else:
            problem = "is a second `until`" if found else f"is not like {_FORMS}"
            raise MalformedError(f"{path}, line {number}: {brief(line.strip())} {problem}.")
    # An empty file is likelier a slip than a test, so "no throw" has to be said.
    if not calls:
        raise MalformedError(f"{path} has no outcome; if the table should have counted no throw, write `nothing`.")
    if "nothing" in calls and len(calls) > 1:
        raise MalformedError(f"{path} says `nothing`, and also something else.")
    return calls, math.inf if until_s is None else until_s
