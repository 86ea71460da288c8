"""Lists every lawful way to explain the tray, and costs each from the table of weights."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations

from zonk_table.game.findings import Expectation
from zonk_table.game.rules import Cheating
from zonk_table.game.scoring import FACES, Dice, best_keep, keeps
from zonk_table.referee import roles
from zonk_table.referee.memory import Earlier, Memory
from zonk_table.referee.observation import SECOND_LOOK_S, Observation, SeenDie, Zone
from zonk_table.referee.roles import AT_ONCE_S, Charges, Role, apart, clear, cost_of, ramp
from zonk_table.referee.ruling import Kind, Summary

MOST_NEW_DICE = 8
# A measure counts for nothing at the first of its two values, and in full at the second.
ROLL_DIE_WIDTHS = (1.0, 4.0)
ROLL_OUTSIDE_DIE_WIDTHS = (0.5, 2.0)
HEAP_DIE_WIDTHS = (1.0, 0.7)
DIFFERENT_TIMES_S = (0.4, 2.0)
BESIDE_DIE_WIDTHS = 2.2


@dataclass(slots=True)
class Explanation:
    """The new dice are either `thrown`, in a throw of `count` dice, or have one of the `roles`.

    `kept` is what the dice set aside from the throw before show, and a die among them may be `turned`.
    """

    kind: Kind
    charges: Charges
    roles: list[Role]
    thrown: tuple[SeenDie, ...] = ()
    count: int = 0
    kept: Dice = ()
    turned: bool = False
    cost: float = field(init=False)

    def __post_init__(self) -> None:
        self.cost = cost_of(self.charges) + sum(role.cost for role in self.roles)

    @property
    def all_charges(self) -> Charges:
        return [charge for charge in chain(self.charges, *(role.charges for role in self.roles)) if charge[1]]

    def summary(self) -> Summary:
        costs: dict[str, float] = {}
        for name, times in self.all_charges:
            costs[name] = costs.get(name, 0.0) + cost_of([(name, times)])
        charges = sorted(((name, round(cost, 1)) for name, cost in costs.items()), key=lambda charge: -charge[1])
        return Summary(self.kind, self.faces, round(self.cost, 1), self.kept, tuple(c for c in charges if c[1]))

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(die.id for die in self.thrown)

    @property
    def faces(self) -> Dice:
        return tuple(sorted(die.value for die in self.thrown if die.zone is not Zone.OUTSIDE))


class Explainer:
    """Explains one observation."""

    def __init__(self, memory: Memory, seen: Observation, expected: Expectation) -> None:
        self._memory, self._seen, self._expected, self._rules = memory, seen, expected, expected.rules
        self._lying = {die.id for die in seen.dice if not die.hidden}
        known = {earlier.die.id for earlier in memory.earlier}
        new = sorted((die for die in seen.dice if die.id not in known), key=lambda die: die.came_by)
        self._new = new[-MOST_NEW_DICE:]
        self._in_play = {n: each for n, each in enumerate(memory.earlier) if each.in_play and memory.mid_turn}
        self._keeps = [keep.dice for keep in keeps(expected.last_throw, self._rules)]
        self._best_keep = self._keeps[0] if self._keeps else ()
        self._rolling = ramp(memory.travel, ROLL_DIE_WIDTHS)
        self._rolling_outside = ramp(memory.travel_outside, ROLL_OUTSIDE_DIE_WIDTHS)
        pairs = [pair for die in self._new for pair in self._roles_of(die)]
        self._without_throw = sorted((role for role, _ in pairs), key=lambda role: role.cost)
        self._in_throw = sorted((role for _, role in pairs), key=self._cost_in_throw)

    def explanations(self) -> list[Explanation]:
        """The cheapest first."""
        found = [*self._no_throw(), *self._put_down()]
        # When something rolled and nothing came of it, a throw may have left no die in view.
        vanished = self._rolling == 1 and not any(clear(die) == 1 for die in self._new)
        for count in range(0 if vanished else 1, len(self._new) + 1):
            for dice in combinations(self._new, count):
                found += self._throws(dice)
        return sorted(found, key=lambda explanation: explanation.cost)

    def _is_kept(self, earlier: Earlier) -> bool:
        scoring = self._expected.waiting or (*self._best_keep, *self._expected.kept)
        return self._memory.mid_turn and (not earlier.in_play or earlier.face in scoring)

    def _cost_in_throw(self, role: Role) -> float:
        """A role that makes its die a leftover will be charged for that too."""
        leftover = role.origin in self._in_play and not (role.aside or self._is_kept(self._in_play[role.origin]))
        return role.cost + cost_of([("a leftover still lies there", leftover)])

    def _roles_of(self, die: SeenDie) -> Iterator[tuple[Role, Role]]:
        memory, die_px = self._memory, self._seen.die_px
        for role in roles.from_nowhere(die, mid_turn=memory.mid_turn, looked_twice=self._seen.quiet_s >= SECOND_LOOK_S):
            yield role, role
        kept = [each for each in memory.earlier if self._is_kept(each)]
        beside = [each.die for each in kept if each.die.id in self._lying]
        beside += [other for other in self._new if other is not die and any(other.value == k.face for k in kept)]
        aside = die.zone is not Zone.TRAY or any(apart(die, other, die_px) < BESIDE_DIE_WIDTHS for other in beside)
        thrown = self._expected.last_throw
        better = [
            face
            for face in FACES
            if thrown and face in best_keep((face,) * (1 + min(2, thrown.count(face))), self._rules).dice
        ]
        for origin, earlier in enumerate(memory.earlier):
            if earlier.die.id not in self._lying:
                turnable = better if earlier.in_play else []
                yield from roles.moved(
                    die, origin, earlier, die_px, kept=self._is_kept(earlier), aside=aside, better=turnable
                )

    @staticmethod
    def _cast(choices: list[Role], thrown: tuple[SeenDie, ...]) -> list[Role]:
        """Gives each other new die its cheapest role, and no two of them one origin."""
        done, origins, cast = {die.id for die in thrown}, set(), []
        for role in choices:
            if role.die.id not in done and (role.origin is None or role.origin not in origins):
                done.add(role.die.id)
                origins.add(role.origin)
                cast.append(role)
        return cast

    def _shown(self, cast: list[Role]) -> tuple[Dice, bool]:
        """What the dice set aside show, and whether one was turned. Beside a turned die, all kept ones count."""
        aside = {role.origin: role.die for role in cast if role.aside and role.origin in self._in_play}
        faces = {n: die.value if die.sure else self._in_play[n].face for n, die in aside.items()}
        turned = any(face != self._in_play[n].face for n, face in faces.items())
        if turned and not self._rules.choose:
            faces = {n: each.face for n, each in self._in_play.items() if self._is_kept(each)} | faces
        return tuple(sorted(faces.values())), turned

    def _no_throw(self) -> Iterator[Explanation]:
        charges = [("rolling that no throw explains", self._rolling)]
        charges.append(("rolling outside that no die explains", self._rolling_outside))
        cast = self._cast(self._without_throw, ())
        shown, turned = self._shown(cast)
        leftovers = [n for n, each in self._in_play.items() if not self._is_kept(each)]
        moved = [role.die for role in cast if role.origin in leftovers]
        other_faces = sorted(die.value for die in moved) != sorted(self._in_play[n].face for n in leftovers)
        if len(moved) == len(leftovers) > 1 and other_faces:
            charges.append(("all the leftovers came back at once, with other faces", 1 - _spread(moved)))
        yield Explanation(Kind.SET_ASIDE if shown else Kind.NOTHING, charges, cast, kept=shown, turned=turned)

    def _put_down(self) -> Iterator[Explanation]:
        """All the dice were gathered, and let go in one handful that was no throw."""
        dice = tuple(die for die in self._new if die.zone is not Zone.OUTSIDE)
        if len(dice) > 1:
            cast = self._cast(self._without_throw, dice)
            charges = [
                ("all gathered and put down", 1),
                ("the dice came at different times", _spread(dice)),
                ("put down clear of any hand", sum(map(clear, dice)) * (1 - self._heap(dice))),
                ("rolling that no throw explains", self._rolling),
                ("a leftover still lies there", self._in_tray(cast)),
                *self._missing(self._rules.dice - len(dice)),
            ]
            yield Explanation(Kind.NOTHING, charges, cast)

    def _throws(self, dice: tuple[SeenDie, ...]) -> Iterator[Explanation]:
        cast = self._cast(self._in_throw, dice)
        began = min((die.came_by for die in dice), default=math.inf)
        out = any(die.zone is Zone.OUTSIDE for die in dice)
        late = sum(role.by_hand and role.die.came_by > began - AT_ONCE_S for role in cast)
        charges = [
            *(charge for die in dice for charge in roles.thrown(die)),
            ("no die came clear of the hand", 1 - max(map(clear, dice), default=1)),
            ("no rolling was seen", 1 - self._rolling),
            ("the dice lie in a heap", self._heap(dice)),
            ("the dice came at different times", _spread(dice)),
            ("put down during the throw", late),
        ]
        for count, kept, turned, of_keep in self._ways_to_keep(cast, began):
            extra = len(dice) - count
            if extra > 0:
                kind, of_count = Kind.TOO_MANY, [("too many dice", 1.0)]
            else:
                kind, of_count = Kind.OUT if out else Kind.SHORT if extra else Kind.THROW, self._missing(-extra)
            if count not in self._expected.counts and count == self._rules.dice and not kept:
                kind, of_count = Kind.TOO_MANY, [*of_count, ("all the dice when fewer were due", 1)]
            if extra >= 0 and not out:
                of_count.append(("rolling outside that no die explains", self._rolling_outside))
            yield Explanation(kind, charges + of_keep + of_count, cast, dice, count, kept, turned)

    def _ways_to_keep(self, cast: list[Role], began: float) -> Iterator[tuple[int, Dice, bool, Charges]]:
        """Each number of dice that may have been thrown, with the dice kept, whether one is turned, and the cost."""
        expected, all_dice = self._expected, self._rules.dice
        ways: dict[Dice, int] = {}
        shown, turned = self._shown(cast)
        as_turned = best_keep(shown, self._rules).dice if turned and self._rules.cheating is Cheating.WITNESS else None
        if expected.waiting:
            ways = {(): expected.counts[-1], expected.waiting: expected.counts[0]}
        elif expected.last_throw:
            for kept in filter(None, (*self._keeps, expected.kept, as_turned)):
                ways[kept] = len(expected.last_throw) - len(kept) or all_dice
        else:
            ways = {(): expected.counts[0]}
        if all_dice not in ways.values():
            yield all_dice, (), False, self._all_gathered(cast, began, all_dice)
        for kept, count in ways.items():
            if count == all_dice or not self._memory.mid_turn:
                yield count, kept, False, self._all_gathered(cast, began, count)
            else:
                yield count, kept, kept == as_turned, self._some_kept(cast, began, kept, as_shown=kept == as_turned)

    def _all_gathered(self, cast: list[Role], began: float, count: int) -> Charges:
        to_spare, origins = self._rules.dice - count, {role.origin for role in cast}
        early = not to_spare and any(
            each.seen_at > began and each.die.zone is not Zone.OUTSIDE and each.die.id not in self._lying
            for n, each in enumerate(self._memory.earlier)
            if n not in origins
        )
        return [
            ("a leftover still lies there", max(0, self._in_tray(cast) - to_spare)),
            ("a die came before the leftovers went", early),
        ]

    def _some_kept(self, cast: list[Role], began: float, kept: Dice, *, as_shown: bool) -> Charges:
        moved, in_view, out_of_view = {role.origin: role for role in cast}, Counter[int](), []
        for n, each in self._in_play.items():
            if role := moved.get(n):
                in_view[role.die.value if as_shown and role.aside and role.die.sure else each.face] += 1
            elif each.die.id in self._lying:
                in_view[each.face] += 1
            else:
                out_of_view.append(each)
        unseen = Counter(kept) - in_view
        lifted = unseen - Counter(each.face for each in out_of_view if each.gone_at is None)
        early = any(each.seen_at > began and each.face not in unseen for each in out_of_view)
        some_in_view = unseen.total() < len(kept)
        return [
            ("a leftover still lies there", (in_view - Counter(kept)).total()),
            ("only some kept dice are in view" if some_in_view else "the kept dice are out of view", bool(lifted)),
            ("a die that should wait for the rest has gone", lifted.total() if self._expected.waiting else 0),
            ("a die came before the leftovers went", early),
        ]

    def _in_tray(self, cast: list[Role]) -> int:
        """How many dice lie in the tray besides the handful."""
        dice = [each.die for each in self._memory.earlier] + [role.die for role in cast if role.die.sure]
        return sum(die.id in self._lying and die.zone is not Zone.OUTSIDE for die in dice)

    def _missing(self, count: int) -> Charges:
        if count <= 0:
            return []
        if self._seen.covered:
            return [("a die may be under the hand", count**0.5)]  # a hand that hides one may well hide more
        first = "a die is missing" if self._seen.settled else "a die may be on its way"
        return [(first, 1), ("a further die is missing", count - 1)]

    def _heap(self, dice: tuple[SeenDie, ...]) -> float:
        """Dice lie in a heap when each has little room: their spread, over the root of their number, is small."""
        if len(dice) < 3:
            return 0.0
        gaps = [apart(one, other, self._seen.die_px) for one, other in combinations(dice, 2)]
        return ramp(math.sqrt(sum(gap**2 for gap in gaps) / len(dice) ** 3), HEAP_DIE_WIDTHS)


def _spread(dice: Sequence[SeenDie]) -> float:
    """How plainly one of these dice lay there before another had come, from 0 to 1."""
    gaps = [one.came_after - other.came_by for one in dice for other in dice]
    return ramp(max(gaps, default=0), DIFFERENT_TIMES_S)
