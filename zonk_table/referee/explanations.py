"""Lists the ways in which the tray may have come to look as it does, each with its chance. It knows no rules."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations
from statistics import fmean

from zonk_table.referee import roles
from zonk_table.referee.observation import SECOND_LOOK_S, SeenDie, Zone
from zonk_table.referee.roles import Charges, Role, apart, clear, cost_of, ramp
from zonk_table.referee.ruling import Kind, Summary
from zonk_table.referee.tracker import Faces, TrackedDie, Tracker, is_loose_outside

MOST_NEW_DICE = 10
HANDFULS_OF_EACH_SIZE = 6
# A measure counts for nothing at the first of its two values, and in full at the second.
ROLL_DIE_WIDTHS = (1.0, 4.0)
ROLL_OUTSIDE_DIE_WIDTHS = (0.3, 1.5)
HEAP_DIE_WIDTHS = (1.0, 0.7)
SCATTERED_DIE_WIDTHS = (0.85, 1.4)
DIFFERENT_TIMES_S = (0.4, 2.0)
JUST_BEFORE_S = (0.6, 0.2)
TOO_SOON_S = (0.4, 0.1)
TIME_TO_THROW_S = (0.8, 0.4)

BESIDE_DIE_WIDTHS = 2.2


@dataclass(slots=True)
class Explanation:
    """The new dice are either `thrown`, in a throw of `count` dice, or have one of the `roles`.

    `kept` is what the dice set aside from the throw before show, if that is known, and one of them may be `turned`.
    Something was seen to have `rolled`, and with `flew_out` to leave the tray. A throw that `may_grow` lacks dice
    that can still be hidden or rolling.
    """

    charges: Charges
    roles: list[Role]
    thrown: tuple[SeenDie, ...] = ()
    count: int = 0
    kept: Faces = ()
    turned: bool = False
    rolled: bool = False
    flew_out: bool = False
    may_grow: bool = False
    chance: float = 0.0
    cost: float = field(init=False)

    def __post_init__(self) -> None:
        self.cost = cost_of(self.charges) + sum(role.cost for role in self.roles)

    @property
    def kind(self) -> Kind:
        if not self.count:
            return Kind.SET_ASIDE if self.kept else Kind.NOTHING
        if any(die.zone is Zone.OUTSIDE for die in self.thrown) and not self.may_grow:
            return Kind.OUT
        return Kind.SHORT if len(self.thrown) < self.count else Kind.THROW

    @property
    def ids(self) -> set[int]:
        return {die.id for die in self.thrown}

    @property
    def origins(self) -> dict[int, TrackedDie]:
        """The tracked die that each moved one is, by its id."""
        return {role.die.id: role.origin for role in self.roles if role.origin}

    @property
    def faces(self) -> Faces:
        return tuple(sorted(die.value for die in self.thrown if die.zone is not Zone.OUTSIDE))

    @property
    def all_charges(self) -> Charges:
        return [charge for charge in chain(self.charges, *(role.charges for role in self.roles)) if charge[1]]

    def summary(self) -> Summary:
        costs: dict[str, float] = {}
        for name, times in self.all_charges:
            costs[name] = costs.get(name, 0.0) + cost_of([(name, times)])
        charges = sorted(((name, round(cost, 1)) for name, cost in costs.items()), key=lambda charge: -charge[1])
        return Summary(self.kind, self.faces, round(self.cost, 1), self.kept, tuple(c for c in charges if c[1]))


class Explainer:
    """Explains the tracker's newest observation."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker, self._seen, self._habits = tracker, tracker.seen, tracker.habits
        self._new = sorted(tracker.new_dice, key=lambda die: die.zone is not Zone.OUTSIDE)[-MOST_NEW_DICE:]
        self._in_play, self._kept = tracker.in_play, tracker.kept
        rolled_in = [die.came_by for die in self._new if die.zone is Zone.TRAY and clear(die) == 1]
        self._first_rest = min(rolled_in, default=math.inf)
        pairs = [pair for die in self._new for pair in self._roles_of(die)]
        self._without_throw = _by_need([role for role, _ in pairs], lambda role: role.cost)
        self._in_throw = _by_need([role for _, role in pairs], self._cost_in_throw)

    def explanations(self) -> list[Explanation]:
        """The likeliest first."""
        found = [self._no_throw(), *self._put_down(), *chain.from_iterable(map(self._throws, self._handfuls()))]
        found.sort(key=lambda each: each.cost)
        odds = [math.exp(found[0].cost - each.cost) for each in found]
        total = sum(odds)
        for each, its_odds in zip(found, odds, strict=True):
            each.chance = its_odds / total
        return found

    def _roles_of(self, die: SeenDie) -> Iterator[tuple[Role, Role]]:
        tracker, habits, die_px = self._tracker, self._habits, self._seen.die_px
        if die.zone is Zone.OUTSIDE:
            first = not any(is_loose_outside(other) and other.id < die.id for other in self._new)
            unknown = [roles.stray(die, tracker.strays, die_px, first=first)]
        else:
            unaccounted = not habits.mid_turn or len(tracker.of_set) < (habits.dice or 0)
            twice = self._seen.quiet_s >= SECOND_LOOK_S
            unknown = list(roles.from_nowhere(die, unaccounted=unaccounted, looked_twice=twice))
            if not unaccounted and all(each.lies for each in tracker.of_set):
                unknown.append(Role(die, [("a die too many put down", 1)], by_hand=False))  # or rolled in from beside
        yield from zip(unknown, unknown, strict=True)

        beside = [each.die for each in self._kept if each.lies]
        lifted = Counter(each.face for each in self._kept if not each.lies) - Counter([die.value])
        beside += [other for other in self._new if other is not die and other.value in lifted]
        with_kept = die.zone is Zone.HOLD or any(apart(die, other, die_px) < BESIDE_DIE_WIDTHS for other in beside)
        aside = with_kept or die.zone is Zone.OUTSIDE
        for each in tracker.tracked:
            if not each.lies:
                better = habits.better if with_kept and each in self._in_play else ()
                yield from roles.moved(die, each, die_px, kept=each in self._kept, aside=aside, better=better)

    def _cost_in_throw(self, role: Role) -> float:
        """With what the whole throw will be charged for it, if it makes its die a leftover or has it come late."""
        turned = role.aside and role.origin and role.die.value in set(self._habits.better) - {role.origin.face}
        leftover = role.origin in self._tracker.of_set and not (turned or role.origin in self._kept)
        return role.cost + cost_of([("a leftover still lies there", leftover), *_came_late([role], self._first_rest)])

    def _handfuls(self) -> Iterator[tuple[SeenDie, ...]]:
        """The choices of thrown dice that are worth costing: of each size, those that look most thrown."""
        gain = {
            role.die.id: cost_of(roles.thrown(role.die)) - self._cost_in_throw(role) for role in self._in_throw[::-1]
        }
        # When something rolled and nothing came of it, a throw may have left no die in view.
        vanished = self._tracker.rolling().travel > ROLL_DIE_WIDTHS[0]
        for size in range(0 if vanished else 1, len(self._new) + 1):
            handfuls = sorted(combinations(self._new, size), key=lambda dice: sum(gain[die.id] for die in dice))
            yield from handfuls[:HANDFULS_OF_EACH_SIZE]

    @staticmethod
    def _cast(choices: list[Role], thrown: tuple[SeenDie, ...]) -> list[Role]:
        """Gives each other new die the first of its `choices` whose origin is still free."""
        done, origins, cast = {die.id for die in thrown}, set(), []
        for role in choices:
            if role.die.id not in done and (role.origin is None or role.origin not in origins):
                done.add(role.die.id)
                origins.add(role.origin)
                cast.append(role)
        return cast

    def _shown(self, cast: list[Role]) -> tuple[dict[TrackedDie, int], bool]:
        """What the dice set aside show, and whether one was turned. Beside a turned die, all kept ones count."""
        aside = {role.origin: role.die for role in cast if role.aside and role.origin}
        faces = {each: die.value if die.sure else each.face for each, die in aside.items() if each in self._in_play}
        turned = any(face != each.face for each, face in faces.items())
        if turned and not self._habits.may_choose:
            faces = {each: each.face for each in self._in_play if each in self._kept} | faces
        return faces, turned

    def _no_throw(self) -> Explanation:
        cast = self._cast(self._without_throw, ())
        charges: Charges = []
        shown, turned = self._shown(cast)
        leftovers = [each for each in self._in_play if each not in self._kept]
        moved = [role.die for role in cast if role.origin in leftovers]
        other_faces = sorted(die.value for die in moved) != sorted(each.face for each in leftovers)
        if len(moved) == len(leftovers) > 1 and other_faces:
            charges.append(("all the leftovers came back at once, with other faces", 1 - _spread(moved)))
        return Explanation(charges, cast, kept=tuple(sorted(shown.values())), turned=turned)

    def _put_down(self) -> Iterator[Explanation]:
        """All the dice were gathered, and let go in one handful that was no throw."""
        dice = tuple(die for die in self._new if die.zone is not Zone.OUTSIDE)
        if len(dice) > 1 and self._habits.dice:
            began = min(die.came_by for die in dice)
            last_seen = max((each.seen_at for each in self._tracker.of_set if not each.lies), default=-math.inf)
            charges = [
                ("all gathered and put down", 1),
                ("the dice came at different times", _spread(dice)),
                ("a handful came to rest clear of the hand", fmean(map(clear, dice))),
                ("a handful lies scattered", ramp(self._room(dice), SCATTERED_DIE_WIDTHS)),
                ("a leftover still lies there", sum(each.lies for each in self._tracker.of_set)),
                ("a die came before the leftovers went", ramp(began - last_seen, TOO_SOON_S)),
                *self._missing(dice, self._habits.dice),
            ]
            yield Explanation(charges, self._cast(self._without_throw, dice))

    def _throws(self, dice: tuple[SeenDie, ...]) -> Iterator[Explanation]:
        """These dice as a whole throw, and as part of each larger one that is likely."""
        habits, cast = self._habits, self._cast(self._in_throw, dice)
        began = min((die.came_by for die in dice), default=math.inf)
        out, rolling = any(die.zone is Zone.OUTSIDE for die in dice), self._tracker.rolling(dice)
        # A kept die that is slid out of the tray rolls and crosses the wall too.
        slid_out = any(role.origin and role.die.zone is Zone.OUTSIDE and clear(role.die) for role in cast)
        landed_outside = any(is_loose_outside(die) and rolling.start < die.came_by < rolling.end for die in self._new)
        left = ramp(rolling.travel_outside, ROLL_OUTSIDE_DIE_WIDTHS) * (not slid_out)
        charges = [
            *(charge for die in dice for charge in roles.thrown(die)),
            ("no die came clear of the hand", 1 - max(map(clear, dice), default=0)),
            ("none of them is surely a die", bool(dice) and not any(map(roles.surely_a_die, dice))),
            ("rolling was seen", rolled := ramp(rolling.travel, ROLL_DIE_WIDTHS)),
            ("the dice lie in a heap", ramp(self._room(dice), HEAP_DIE_WIDTHS) * (len(dice) > 2)),
            ("the dice came at different times", _spread(dice)),
            *_came_late(cast, began),
            ("out, though nothing was seen to leave", out * (1 - left)),
        ]
        shown, turned = self._shown(cast)
        after_turning = (len(self._in_play) - len(shown) or habits.dice) if turned else None
        for count in {*habits.due, *habits.unlikely, habits.dice, after_turning, max(len(dice), min(habits.due))}:
            if not count or count < len(dice):
                continue
            as_shown = count == after_turning
            of_count = [
                ("something was seen to leave", left * (out or (count > len(dice) and not landed_outside))),
                *self._missing(dice, count),
                *self._conserved(cast, count, began, set(shown) if as_shown else set()),
            ]
            if count == habits.dice and count not in habits.due and not as_shown:
                of_count.append(("all the dice in mid-turn", 1))
            elif count not in habits.due and not as_shown:  # keeping too few is a common slip, and keeping none is not
                of_count.append(("another number of dice than was due", 1 if count < len(self._in_play) else 2))
            kept = shown if as_shown else {each: each.face for each in self._in_view(cast) if each in self._in_play}
            known = as_shown or len(kept) == len(self._in_play) - count
            faces, may_grow = tuple(sorted(kept.values())) * known, count > len(dice) and self._may_hide(dice)
            yield Explanation(charges + of_count, cast, dice, count, faces, as_shown, rolled > 0, left == 1, may_grow)

    def _in_view(self, cast: list[Role]) -> list[TrackedDie]:
        origins = {role.origin for role in cast}
        return [each for each in self._tracker.of_set if each.lies or each in origins]

    def _conserved(self, cast: list[Role], count: int, began: float, aside: set[TrackedDie]) -> Charges:
        """The thrown dice must have been picked up first, and the rest of the set must be somewhere."""
        if not (set_size := self._habits.dice):
            return []
        in_view, staying = self._in_view(cast), max(0, set_size - count)
        kept = self._kept | aside if staying else set()
        away = [each for each in self._tracker.of_set if each not in in_view]
        taken = sorted(away, key=lambda each: (each in self._kept, each.seen_at))[:count]
        last_taken = max((each.seen_at for each in taken), default=-math.inf)
        kept_gone = [each.gone.by if each.gone else self._seen.t for each in taken if each in self._kept]
        unseen_going = ramp(began - max(kept_gone), TIME_TO_THROW_S) if kept_gone else 0.0
        charges: Charges = [
            ("a die came before the leftovers went", ramp(began - last_taken, TOO_SOON_S)),
            ("a kept die was not seen to go before the throw", unseen_going),
            ("another set lies there", sum(each.die.zone is not Zone.OUTSIDE for each in in_view) > staying),
        ]
        if not staying:
            return charges
        unseen = staying - len(in_view) - sum(each.gone is None for each in away if each in kept)
        return [
            *charges,
            ("a leftover still lies there", sum(each not in kept for each in in_view)),
            ("only some kept dice are in view" if in_view else "the kept dice are out of view", unseen > 0),
        ]

    def _missing(self, dice: tuple[SeenDie, ...], count: int) -> Charges:
        if (missing := count - len(dice)) <= 0:
            return []
        if self._may_hide(dice):
            return [("a die may be hidden or still roll", missing**0.5)]  # a hand that hides one may well hide more
        none_in_tray = count > 1 and all(die.zone is Zone.OUTSIDE for die in dice)
        return [("a die is missing", 1 + none_in_tray), ("a further die is missing", missing - 1)]

    def _may_hide(self, dice: tuple[SeenDie, ...]) -> bool:
        """Once the whole tray has been seen with these dice in it, a hand that comes later is no excuse."""
        return max((die.came_by for die in dice), default=self._seen.t) > self._tracker.in_plain_view_at

    def _room(self, dice: tuple[SeenDie, ...]) -> float:
        """How much room each die has, in die widths: their spread, over the root of their number."""
        gaps = [apart(one, other, self._seen.die_px) for one, other in combinations(dice, 2)]
        return math.sqrt(sum(gap**2 for gap in gaps) / max(1, len(dice)) ** 3)


def _came_late(cast: list[Role], began: float) -> Charges:
    return [
        ("put down during the throw", ramp(began - role.die.came_by, JUST_BEFORE_S)) for role in cast if role.by_hand
    ]


def _by_need(choices: list[Role], cost: Callable[[Role], float]) -> list[Role]:
    """The order in which roles are given out. An origin goes to the die that would be hardest to explain without it."""
    without = {role.die.id: cost(role) for role in sorted(choices, key=cost, reverse=True) if not role.origin}
    return sorted(choices, key=lambda role: cost(role) - without[role.die.id])


def _spread(dice: Sequence[SeenDie]) -> float:
    """How plainly one of these dice lay there before another had come, from 0 to 1."""
    if not dice:
        return 0.0
    return ramp(max(die.came_after for die in dice) - min(die.came_by for die in dice), DIFFERENT_TIMES_S)
