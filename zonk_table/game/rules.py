"""The options that a game is played under, their presets, and how they are checked."""

from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from pathlib import Path
from reprlib import repr as brief
from typing import Annotated, Any, Literal

from msgspec import Meta

from zonk_table.base.errors import MalformedError
from zonk_table.base.parsing import FieldError, parse, unknown_key
from zonk_table.base.textfiles import read_toml

STEP_POINTS = 50
MOST_POINTS = 10_000
MOST_TARGET = 100_000

_Points = Annotated[int, Meta(ge=0, le=MOST_POINTS, multiple_of=STEP_POINTS)]
_AlikePoints = Annotated[int, Meta(ge=STEP_POINTS, le=MOST_POINTS, multiple_of=STEP_POINTS)]
Score = Annotated[int, Meta(ge=STEP_POINTS, le=MOST_TARGET, multiple_of=STEP_POINTS)]


class Keeping(StrEnum):
    ALL = "all"
    CHOOSE = "choose"


class Alike(StrEnum):
    """What four, five and six of a face are worth."""

    PLUS_100_EACH = "plus_100_each"
    PLUS_100_ONCE = "plus_100_once"
    MULTIPLY = "multiply"
    DOUBLE = "double"
    FIXED = "fixed"
    NOTHING = "nothing"


class HotDice(StrEnum):
    MUST_THROW = "must_throw"
    MAY_BANK = "may_bank"


class End(StrEnum):
    EXACT = "exact"
    REACH = "reach"
    LAST_ROUND = "last_round"


class Cheating(StrEnum):
    WITNESS = "witness"
    REFEREE = "referee"


@dataclass(frozen=True, slots=True)
class Rules:
    """A combination or penalty worth 0 is not in play. Games store their rules, so a limit here may only widen."""

    dice: Annotated[int, Meta(ge=5, le=6)] = 6
    keeping: Keeping = Keeping.ALL
    alike: Alike = Alike.PLUS_100_EACH
    alike_points: tuple[_AlikePoints, ...] = ()
    straight: _Points = 0
    three_pairs: _Points = 0
    four_and_pair: bool = False
    two_triples: _Points = 0
    hot_dice: HotDice = HotDice.MUST_THROW
    on_board: _Points = 0
    least_bank: _Points = 0
    three_zonks: _Points = 0
    end: End = End.EXACT
    target: Score = 10_000
    second_target: Score = 13_000
    cheating: Cheating = Cheating.WITNESS
    wrong_challenges: Annotated[int, Meta(ge=0, le=99)] | Literal["unlimited", "zonk"] = 2
    turn_seconds: Annotated[int, Meta(ge=0, le=3600)] = 0
    odds: bool = True

    @property
    def choose(self) -> bool:
        return self.keeping is Keeping.CHOOSE

    @property
    def preset(self) -> str | None:
        return next((name for name, rules in PRESETS.items() if rules == replace(self, odds=True)), None)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"alike_points": list(self.alike_points)}


_CHOOSING = Rules(
    keeping=Keeping.CHOOSE,
    straight=1500,
    three_pairs=1500,
    four_and_pair=True,
    end=End.LAST_ROUND,
    cheating=Cheating.REFEREE,
)
PRESETS = {
    "zonk": Rules(),
    "farkle": replace(
        _CHOOSING,
        alike=Alike.FIXED,
        alike_points=(1000, 2000, 3000),
        two_triples=2500,
        hot_dice=HotDice.MAY_BANK,
        on_board=500,
    ),
    "zilch": replace(_CHOOSING, alike=Alike.DOUBLE, least_bank=300, three_zonks=500),
}
_KEYS = ["preset", *(field.name for field in fields(Rules))]


def parse_rules(given: object) -> Rules:
    """Rules from a preset's name, or from options laid over their `preset`.

    An error about an option has the code "rule.OPTION", so that the page can use its own label for it.
    """
    if isinstance(given, str):
        given = {"preset": given}
    if not isinstance(given, dict):
        raise MalformedError("The rules must be a preset's name or an object of options.")
    if unknown := [key for key in given if key not in _KEYS]:
        raise unknown_key(unknown[0], _KEYS, "rule option")
    name = given.get("preset", "zonk")
    if not isinstance(name, str) or name not in PRESETS:
        raise MalformedError(f"There is no preset {brief(name)}; choose {', '.join(PRESETS)}.", "rule.preset")
    try:
        rules = parse(PRESETS[name].to_json() | given, Rules, subject="A rule option")
    except FieldError as error:
        raise MalformedError(str(error), f"rule.{error.field}") from None

    # An option that only the preset set is switched off where it cannot apply. One that the user set is checked.
    if rules.dice == 5:
        rules = replace(rules, three_pairs=given.get("three_pairs", 0), two_triples=given.get("two_triples", 0))
    if not rules.three_pairs:
        rules = replace(rules, four_and_pair=given.get("four_and_pair", False))
    if rules.alike is not Alike.FIXED and "alike_points" not in given:
        rules = replace(rules, alike_points=())
    _refuse_contradictions(rules)
    return rules


def load_rules(name_or_path: str, **overrides: object) -> Rules:
    """Rules from a preset's name or a TOML file. Only for the command line: requests never name files."""
    path = Path(name_or_path)
    if name_or_path in PRESETS or not (path.suffix or path.exists()):
        return parse_rules({"preset": name_or_path} | overrides)
    options = read_toml(path)
    try:
        return parse_rules(options | overrides)
    except MalformedError as error:
        raise MalformedError(f"{path}: {error}") from error


def _refuse_contradictions(rules: Rules) -> None:
    fixed, exact = rules.alike is Alike.FIXED, rules.end is End.EXACT
    contradictions = (
        ("three_pairs", rules.three_pairs and rules.dice < 6, "needs dice = 6"),
        ("two_triples", rules.two_triples and rules.dice < 6, "needs dice = 6"),
        ("four_and_pair", rules.four_and_pair and not rules.three_pairs, "scores as three_pairs, which is 0"),
        ("alike_points", rules.alike_points and not fixed, 'needs alike = "fixed"'),
        (
            "alike_points",
            fixed and len(rules.alike_points) != 3,
            "must list three values: for four, five and six alike",
        ),
        ("second_target", exact and rules.second_target <= rules.target, 'must be above target when end = "exact"'),
        ("on_board", rules.on_board > rules.target, "must not be above target"),
        ("least_bank", rules.least_bank > rules.target, "must not be above target"),
    )
    for option, found, complaint in contradictions:
        if found:
            raise MalformedError(f"{option} {complaint}.", f"rule.{option}")
