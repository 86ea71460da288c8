"""The options that a game is played under, their presets, and how they are checked."""

from dataclasses import asdict, dataclass, fields, replace
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from reprlib import repr as brief
from typing import Any, Literal

from zonk_table.errors import MalformedError
from zonk_table.textfiles import read_toml

STEP_POINTS = 50
MOST_POINTS = 10_000
MOST_TARGET = 100_000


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
    """A combination or penalty worth 0 is not in play."""

    dice: int = 6
    keeping: Keeping = Keeping.ALL
    alike: Alike = Alike.PLUS_100_EACH
    alike_points: tuple[int, ...] = ()
    straight: int = 0
    three_pairs: int = 0
    four_and_pair: bool = False
    two_triples: int = 0
    hot_dice: HotDice = HotDice.MUST_THROW
    on_board: int = 0
    least_bank: int = 0
    three_zonks: int = 0
    end: End = End.EXACT
    target: int = 10_000
    second_target: int = 13_000
    cheating: Cheating = Cheating.WITNESS
    wrong_challenges: int | Literal["unlimited", "zonk"] = 2
    turn_seconds: int = 0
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
_OPTIONS = [field.name for field in fields(Rules)]
_WHOLE_NUMBERS = {
    "dice": range(5, 7),
    "turn_seconds": range(3601),
    "wrong_challenges": range(100),
    "target": range(STEP_POINTS, MOST_TARGET + 1, STEP_POINTS),
    "second_target": range(STEP_POINTS, MOST_TARGET + 1, STEP_POINTS),
}
_POINTS = range(0, MOST_POINTS + 1, STEP_POINTS)


def parse_rules(given: object) -> Rules:
    """Rules from a preset's name, or from options laid over their `preset`."""
    if isinstance(given, str):
        given = {"preset": given}
    if not isinstance(given, dict):
        raise MalformedError("The rules must be a preset's name or an object of options.")
    name = given.get("preset", "zonk")
    if not isinstance(name, str) or name not in PRESETS:
        raise MalformedError(f"There is no preset {brief(name)}; choose {', '.join(PRESETS)}.")
    options = {key: _option(key, value) for key, value in given.items() if key != "preset"}
    rules = replace(PRESETS[name], **options)
    # What only the preset asked for gives way; what the user asked for is checked.
    if rules.dice == 5:
        rules = replace(rules, three_pairs=options.get("three_pairs", 0), two_triples=options.get("two_triples", 0))
    if not rules.three_pairs:
        rules = replace(rules, four_and_pair=options.get("four_and_pair", False))
    if rules.alike is not Alike.FIXED:
        rules = replace(rules, alike_points=options.get("alike_points", ()))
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


def _option(name: str, value: object) -> Any:
    if name not in _OPTIONS:
        guess = get_close_matches(str(name).lower(), [*_OPTIONS, "preset"], 1)
        hint = f"did you mean {guess[0]}?" if guess else f"the options are {', '.join(_OPTIONS)}."
        raise MalformedError(f"There is no rule option {brief(name)}; {hint}")
    default = getattr(Rules(), name)
    if isinstance(default, StrEnum):
        choices = type(default)
        if value not in list(choices):
            raise MalformedError(f"{name} must be one of {', '.join(choices)}, not {brief(value)}.")
        return choices(str(value))
    if isinstance(default, bool):
        if not isinstance(value, bool):
            raise MalformedError(f"{name} must be true or false, not {brief(value)}.")
        return value
    if name == "alike_points":
        if not isinstance(value, list) or len(value) not in (0, 3):
            raise MalformedError("alike_points must list three values: for four, five and six alike.")
        return tuple(_number(name, points, _POINTS[1:]) for points in value)
    if name == "wrong_challenges" and isinstance(value, str):
        if value not in ("unlimited", "zonk"):
            raise MalformedError(f"wrong_challenges must be a number, unlimited or zonk, not {brief(value)}.")
        return value
    return _number(name, value, _WHOLE_NUMBERS.get(name, _POINTS))


def _number(name: str, value: object, allowed: range) -> int:
    if type(value) is not int or value not in allowed:
        kind = f"a multiple of {allowed.step}" if allowed.step > 1 else "a whole number"
        raise MalformedError(f"{name} must be {kind} from {allowed[0]} to {allowed[-1]}, not {brief(value)}.")
    return value


def _refuse_contradictions(rules: Rules) -> None:
    contradictions = {
        "three_pairs needs dice = 6.": rules.three_pairs and rules.dice < 6,
        "two_triples needs dice = 6.": rules.two_triples and rules.dice < 6,
        "four_and_pair scores as three_pairs, which is 0.": rules.four_and_pair and not rules.three_pairs,
        'alike = "fixed" and alike_points need each other.': (rules.alike is Alike.FIXED) != bool(rules.alike_points),
        'second_target must be above target when end = "exact".': (
            rules.end is End.EXACT and rules.second_target <= rules.target
        ),
        "on_board must not be above target.": rules.on_board > rules.target,
        "least_bank must not be above target.": rules.least_bank > rules.target,
    }
    for message, found in contradictions.items():
        if found:
            raise MalformedError(message)
