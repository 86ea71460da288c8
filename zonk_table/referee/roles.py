"""What may have happened to one die, and what each such role costs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from zonk_table.referee.memory import Earlier
from zonk_table.referee.observation import SeenDie, Zone
from zonk_table.referee.weights import WEIGHTS

Charges = list[tuple[str, float]]
"""Names from the table of weights, each with how many times it applies."""

# A measure counts for nothing at the first of its two values, and in full at the second.
CLEAR_DIE_WIDTHS = (0.5, 2.0)
LONG_AWAY_S = (0.6, 1.4)
FARTHEST_KNOCK_DIE_WIDTHS = 8.0
SAME_PLACE_DIE_WIDTHS = 0.5
AT_ONCE_S = 0.2


@dataclass(slots=True)
class Role:
    """A new die that was not thrown. `origin` is the index of the earlier die that it is, if any.

    It is `aside` when a hand has put it with the kept dice.
    """

    die: SeenDie
    charges: Charges
    origin: int | None = None
    by_hand: bool = True
    aside: bool = False
    cost: float = field(init=False)

    def __post_init__(self) -> None:
        self.cost = cost_of(self.charges)


def cost_of(charges: Charges) -> float:
    return sum(WEIGHTS[name] * times for name, times in charges)


def ramp(value: float, ends: tuple[float, float]) -> float:
    return min(1.0, max(0.0, (value - ends[0]) / (ends[1] - ends[0])))


def clear(die: SeenDie) -> float:
    return ramp(die.clearance, CLEAR_DIE_WIDTHS)


def apart(one: SeenDie, other: SeenDie, die_px: float) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / die_px


def thrown(die: SeenDie) -> Charges:
    return [
        ("thrown, and came beside a hand", 1 - clear(die)),
        ("thrown into the hold corner", die.zone is Zone.HOLD),
        ("thrown out of the tray", die.zone is Zone.OUTSIDE),
        ("thrown, and now under a hand", die.hidden),
    ]


def from_nowhere(die: SeenDie, *, mid_turn: bool, looked_twice: bool) -> Iterator[Role]:
    inside = "put down in mid-turn" if mid_turn else "put down between turns"
    name = "put down outside the tray" if die.zone is Zone.OUTSIDE else inside
    yield Role(die, [(name, 1), ("put down clear of any hand", clear(die))])
    if die.hidden or (looked_twice and not die.sure):
        yield Role(die, [("perhaps no die at all", 1)], by_hand=False)


def moved(
    die: SeenDie, origin: int, earlier: Earlier, die_px: float, *, kept: bool, aside: bool, better: Sequence[int]
) -> Iterator[tuple[Role, Role]]:
    """The ways in which `die` may be the `earlier` one, each as its role without a throw and its role in one.

    `better` are the faces that a player might turn it to.
    """
    distance = apart(die, earlier.die, die_px)
    if earlier.seen_at > die.came_by + AT_ONCE_S and distance > SAME_PLACE_DIE_WIDTHS:  # both were in view at one time
        return
    changed = 1 - max(_chance(die, earlier.die.value), _chance(die, earlier.face))
    away = 0.0 if earlier.gone_at is None else ramp(die.came_by - earlier.gone_at, LONG_AWAY_S)
    turned = aside and die.value in better and die.sure
    charges: Charges = [
        ("turned to a better face" if turned else "fumbled to another face", changed),
        ("put down clear of any hand", clear(die)),
    ]
    if aside and (kept or (turned and die.value != earlier.face)):
        charges.append(("carried beside a kept die" if die.zone is Zone.TRAY else "carried out of play", 1))
    elif kept:
        charges.append(("a kept die carried elsewhere", 1))
    else:
        charges += [("a leftover carried", 1), ("a leftover was long away", away)]
    carried = Role(die, charges, origin, aside=aside and (kept or turned or die.zone is not Zone.TRAY))
    yield carried, carried

    if distance < FARTHEST_KNOCK_DIE_WIDTHS:
        pushed = [("pushed", 1), ("each die width pushed", distance), ("fumbled to another face", changed)]
        # Most knocks are slight, but a hard one may send a die far, so the root of the distance fits best.
        knocked = [("knocked", 1), ("how far it was knocked", distance**0.5), ("tipped to another face", changed)]
        for charges in (pushed, knocked):
            charges.append(("pushed or knocked, yet long away", away))
        yield Role(die, pushed, origin, by_hand=False), Role(die, knocked, origin, by_hand=False)


def _chance(die: SeenDie, face: int) -> float:
    return die.chances[face - 1] / max(die.chances) if die.chances and not die.sure else die.value == face
