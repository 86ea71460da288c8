"""Both languages have words for all that the page, and the table behind it, can say."""

import re
from pathlib import Path

import pytest

from zonk_table.game.events import Reason
from zonk_table.game.findings import Doubt
from zonk_table.game.questions import Option
from zonk_table.game.rules import PRESETS, Alike, Cheating, End, HotDice, Keeping, Rules
from zonk_table.view.faults import CameraFault, Fault
from zonk_table.view.table import StatusCode

ROOT = Path(__file__).parents[3]
STATIC = ROOT / "web" / "static"


def words(language):
    text = (STATIC / "lang" / f"{language}.js").read_text(encoding="utf-8")
    return dict(re.findall(r'^  "?([\w.]+)"?:(.*(?:\n    .*)*)', text, re.MULTILINE))


def found(pattern, paths):
    return {match for path in paths for match in re.findall(pattern, path.read_text(encoding="utf-8"))}


def test_norwegian_has_every_english_text_with_the_same_blanks():
    def blanks(text):
        return set(re.findall(r"{\d}", text))

    english, norwegian = words("en"), words("nb")
    assert {key: blanks(norwegian[key]) for key in english} == {key: blanks(text) for key, text in english.items()}


def test_every_text_that_the_page_asks_for_exists():
    asked = found(r'\bt\("([\w.]+)"', STATIC.rglob("*.js"))
    assert len(asked) > 100
    assert asked - set(words("en")) == set()


def test_every_text_is_used():
    """A key with a dot is put together from its parts, so only the plain ones can be looked for."""
    scripts = [path for path in STATIC.rglob("*.js") if path.parent.name != "lang"]
    assert {key for key in words("nb") if "." not in key} - found(r'"(\w+)"', scripts) == set()


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("reason", Reason),
        ("short", set(Reason) - {Reason.NO_SCORE}),
        ("option", Option),
        ("preset", PRESETS),
        ("rule", Rules().to_json()),
        ("choice", [*Keeping, *Alike, *HotDice, *End, *Cheating]),
    ],
)
def test_every_word_of_the_game_has_a_text(kind, names):
    assert {f"{kind}.{name}" for name in names} - set(words("en")) == set()


@pytest.mark.parametrize(
    ("kind", "names"),
    [("fault", [*Fault, *(each.name.lower() for each in CameraFault)]), ("status", StatusCode), ("question", Doubt)],
)
def test_the_tables_own_sentences_are_translated(kind, names):
    assert {f"{kind}.{name}" for name in names} - set(words("nb")) == set()


def test_the_house_rules_form_has_every_option():
    assert set(Rules().to_json()) <= found(r"\n  (\w+): {", [STATIC / "screens" / "rules.js"])


def test_every_refusal_with_a_code_is_translated():
    codes = found(r'\.",\s+"([a-z_]+)",?\s*\)', [*(ROOT / "zonk_table").rglob("*.py"), *(ROOT / "web").rglob("*.py")])
    assert len(codes) > 25
    assert {f"error.{code}" for code in codes} - set(words("nb")) == set()
