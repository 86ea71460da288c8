"""What may have happened to one die, and what each such role costs."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from zonk_table.referee.observation import Departure, SeenDie, Zone
from zonk_table.referee.tracker import Faces, TrackedDie
from zonk_table.referee.weights import WEIGHTS

Charges = list[tuple[str, float]]
"""Names from the table of weights, each with how many times it applies."""

# A measure counts for nothing at the first of its two values, and in full at the second.
CLEAR_DIE_WIDTHS = (0.5, 2.0)
LONG_AWAY_S = (0.5, 1.2)
FAR_FROM_STRAYS_DIE_WIDTHS = (4.0, 9.0)

FARTHEST_KNOCK_DIE_WIDTHS = 12.0
SAME_PLACE_DIE_WIDTHS = 0.5
AT_ONCE_S = 0.2
LITTLE_SURPRISE = 0.4
SURE_PRESENCE = 0.97  # nearly all real dice reach this, and few of the knuckles and knobs that pass for a 1


@dataclass(slots=True)
class Role:
    """A new die that was not thrown. `origin` is the tracked die that it is, if any.

    It is `aside` when a hand has put it with the kept dice.
    """

    die: SeenDie
    charges: Charges
    origin: TrackedDie | None = None
    by_hand: bool = True
    aside: bool = False
    cost: float = field(init=False)

    def __post_init__(self) -> None:
        self.cost = cost_of(self.charges)


def cost_of(charges: Charges) -> float:
    return sum(WEIGHTS[name] * times for name, times in charges)


def ramp(value: float, ends: tuple[float, float]) -> float:
    return min(1.0, max(0.0, (value - ends[0]) / (ends[1] - ends[0])))


def clear(move: SeenDie | Departure | None) -> float:
    """How plainly a die came or went with no hand near, from 0 to 1."""
    return ramp(move.clearance, CLEAR_DIE_WIDTHS) if move else 0.0


def apart(one: SeenDie, other: SeenDie, die_px: float) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / die_px


def surely_a_die(die: SeenDie) -> bool:
    return die.presence >= SURE_PRESENCE


def thrown(die: SeenDie) -> Charges:
    return [
        ("thrown, and came beside a hand", 1 - clear(die)),
        ("thrown into the hold corner", die.zone is Zone.HOLD),
        ("thrown out of the tray", die.zone is Zone.OUTSIDE),
    ]


def stray(die: SeenDie, others: Iterable[SeenDie], die_px: float, *, first: bool) -> Role:
    """A die outside that is none of ours. That is no surprise where `others` have come, as on a phone's screen.

    It is little surprise either when it is not the `first` of several, or when a hand has put it down or uncovered it.
    """
    nearest = min((apart(die, other, die_px) for other in others if other.id != die.id), default=math.inf)
    surprise = ramp(nearest, FAR_FROM_STRAYS_DIE_WIDTHS) * max(LITTLE_SURPRISE, clear(die) * first)
    return Role(die, [("a stray die in a new place", surprise)], by_hand=False)


def from_nowhere(die: SeenDie, *, unaccounted: bool, looked_twice: bool) -> Iterator[Role]:
    """A die in the tray that is none of the tracked ones. With `unaccounted`, it may well have been in a hand."""
    yield Role(die, [("a die too many put down", not unaccounted), ("put down clear of any hand", clear(die))])
    if not (die.sure and surely_a_die(die)):
        yield Role(die, [("perhaps no die at all", 1 if looked_twice or die.hidden else 2)], by_hand=False)


def moved(
    die: SeenDie, origin: TrackedDie, die_px: float, *, kept: bool, aside: bool, better: Faces
) -> Iterator[tuple[Role, Role]]:
    """The ways in which `die` may be the `origin`, each as its role without a throw and its role in one."""
    distance = apart(die, origin.die, die_px)
    if origin.seen_at > die.came_by + AT_ONCE_S and distance > SAME_PLACE_DIE_WIDTHS:  # both were in view at one time
        return
    changed = 1 - max(_chance(die, origin.die.value), _chance(die, origin.face))
    away = ramp(die.came_by - origin.gone.by, LONG_AWAY_S) if origin.gone else 0.0
    turned = die.value in better and die.sure
    charges: Charges = [
        ("turned to a better face" if turned else "fumbled to another face", changed),
        ("put down clear of any hand", clear(die)),
    ]
    if aside and (kept or (turned and die.value != origin.face)):
        charges.append(("carried beside a kept die" if die.zone is Zone.TRAY else "carried out of play", 1))
    elif not kept:
        charges += [("a leftover carried", 1), ("a leftover was long away", away)]
    carried = Role(
        die, charges, origin, distance > SAME_PLACE_DIE_WIDTHS, aside and (kept or turned or die.zone is not Zone.TRAY)
    )
    yield carried, carried

    if distance < FARTHEST_KNOCK_DIE_WIDTHS:
        pushed = [("pushed", 1), ("each die width pushed", distance), ("fumbled to another face", changed)]
        # Most knocks are slight. One that tips a die is hard, and may leave the striker nearer to the place than it is.
        far = distance**0.5 * (1 - changed / 2)
        knocked = [("knocked", 1), ("how far it was knocked", far), ("tipped to another face", changed)]
        if origin.gone and distance:
            across, down = origin.gone.push
            along = ((die.x - origin.die.x) * across + (die.y - origin.die.y) * down) / die_px / distance
            knocked.append(("knocked away from what struck it", along * clear(origin.gone)))
        for charges in (pushed, knocked):
            charges += [
                ("pushed or knocked, yet long away", away),
                ("left its place with no hand near", clear(origin.gone) * (1 - away)),
            ]
        in_throw = knocked if distance > SAME_PLACE_DIE_WIDTHS else pushed  # a die that only shook tells of no throw
        yield Role(die, pushed, origin, by_hand=False), Role(die, in_throw, origin, by_hand=False)


def _chance(die: SeenDie, face: int) -> float:
    return die.chances[face - 1] / max(die.chances) if die.chances and not die.sure else die.value == face
