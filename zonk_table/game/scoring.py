"""What dice are worth."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from reprlib import repr as brief

from zonk_table.base.errors import MalformedError
from zonk_table.game.rules import PRESETS, Alike, Rules

Dice = tuple[int, ...]

FACES = range(1, 7)
_SINGLES = {1: 100, 5: 50}


@dataclass(frozen=True, slots=True)
class Keep:
    """Dice that all score, in rising order, and their points."""

    dice: Dice = ()
    points: int = 0


def score(dice: Iterable[int]) -> int:
    """The points of one throw under the default rules."""
    return best_keep(checked_dice(list(dice) if isinstance(dice, Iterable) else dice), PRESETS["zonk"]).points


def checked_dice(dice: object, most: int = 6) -> Dice:
    if not isinstance(dice, list | tuple) or not 1 <= len(dice) <= most:
        raise MalformedError(f"The dice must be a list of 1 to {most} values.")
    for die in dice:
        if isinstance(die, bool) or not hasattr(die, "__index__") or die not in FACES:
            raise MalformedError(f"A die shows a whole number from 1 to 6, not {brief(die)}.")
    return tuple(map(int, dice))


def best_keep(dice: Iterable[int], rules: Rules) -> Keep:
    return next(iter(keeps(dice, rules)), Keep())


def keeps(dice: Iterable[int], rules: Rules) -> tuple[Keep, ...]:
    """Every lawful way to set dice aside from a throw, most points first."""
    found = _scoring_parts(tuple(sorted(dice)), rules)
    return found if rules.choose else found[:1]


def worth(dice: Dice, rules: Rules) -> int:
    """The points of dice that must all score; 0 if one of them does not."""
    counts = Counter(dice)
    by_face = [_alike(face, count, rules) for face, count in counts.items()]
    shape = sorted(counts.values())
    return max(
        sum(by_face) if all(by_face) else 0,
        rules.straight if len(counts) == rules.dice == max(dice, default=0) - min(dice, default=0) + 1 else 0,
        rules.three_pairs if shape == [2, 2, 2] or (rules.four_and_pair and shape == [2, 4]) else 0,
        rules.two_triples if shape == [3, 3] else 0,
    )


@lru_cache(maxsize=4096)
def _scoring_parts(dice: Dice, rules: Rules) -> tuple[Keep, ...]:
    parts = {part for size in range(len(dice)) for part in combinations(dice, size + 1)}
    scoring = [Keep(part, points) for part in parts if (points := worth(part, rules))]
    return tuple(sorted(scoring, key=lambda keep: (-keep.points, -len(keep.dice), keep.dice)))


def _alike(face: int, count: int, rules: Rules) -> int:
    single = _SINGLES.get(face, 0)
    if count < 3:
        return count * single
    triple, extra = 1000 if face == 1 else 100 * face, count - 3
    if not extra:
        return triple
    match rules.alike:
        case Alike.PLUS_100_EACH:
            together = triple + 100 * extra
        case Alike.PLUS_100_ONCE:
            together = triple + 100
        case Alike.MULTIPLY:
            together = triple * (extra + 1)
        case Alike.DOUBLE:
            together = triple << extra
        case Alike.FIXED:
            together = rules.alike_points[extra - 1]
        case Alike.NOTHING:
            together = 2 * triple if count == 6 else 0
    # A further 1 or 5 never counts for less than it would alone.
    return max(together, _alike(face, count - 1, rules) + single if single else 0)
