"""The referee's memory of which dice belong to the last throw, and of what those set aside from it show."""

from collections import Counter
from collections.abc import Iterable

from zonk_table.game.findings import Expectation, SetAside
from zonk_table.game.scoring import best_keep
from zonk_table.referee.observation import Arrival, Observation, SeenDie, Zone

# More changed faces than this are a gathered handful, put down anyhow, and no sleight of hand.
MOST_TURNED = 2


class Aside:
    def __init__(self) -> None:
        self._earlier: dict[int, SeenDie] | None = None
        self._thrown: dict[int, SeenDie] = {}
        self._moved: dict[int, SeenDie] = {}
        self._told: set[int] = set()

    def catch_up(self, sighting: Observation, expected: Expectation) -> None:
        """After a reset, what lies in the hold corner was held earlier, and what lies in the tray was thrown last."""
        if self._earlier is None:
            lying = [die for die in sighting.dice if die.arrival is Arrival.STAYED]
            self._earlier = {die.id: die for die in lying if die.zone is not Zone.TRAY}
            in_tray = [die for die in lying if die.zone is Zone.TRAY]
            fits = Counter(die.value for die in in_tray) == Counter(expected.last_throw)
            (self._thrown if fits else self._earlier).update({die.id: die for die in in_tray})

    def note_throw(self, sighting: Observation, thrown: list[SeenDie], *, adds: bool) -> None:
        self._thrown = (self._thrown if adds else {}) | {die.id: die for die in thrown}
        self._earlier = {die.id: die for die in sighting.dice if die.id not in self._thrown}
        self._moved, self._told = {}, set()

    def note_moves(self, dice: Iterable[SeenDie]) -> None:
        for die in dice:
            self._moved.setdefault(die.id, die)

    def explains(self, moved: list[SeenDie], sighting: Observation, expected: Expectation) -> bool:
        """Whether these are just the scoring dice, tossed aside while the leftover ones lie where they fell."""
        scoring = best_keep(expected.last_throw, expected.rules).dice
        leftover = len(expected.last_throw) - len(scoring)
        lying = [die for die in self._still_lying(sighting) if self._thrown[die.id].value not in scoring]
        return not expected.standing and 0 < leftover <= len(lying) and len(moved) <= len(scoring)

    def moved_faces(self, sighting: Observation, expected: Expectation, arrived: list[SeenDie]) -> Counter[int]:
        """The faces of this turn's kept dice that are not seen lying still, and so may be among the `arrived`."""
        if not (expected.last_throw or expected.standing):
            return Counter()
        earlier = self._earlier or {}
        kept = Counter(expected.standing or best_keep(expected.last_throw, expected.rules).dice)
        kept += Counter(die.value for die in earlier.values() if die.zone is not Zone.OUTSIDE)
        still = (die for die in sighting.dice if die.id not in {die.id for die in arrived} and not die.hidden)
        return kept - Counter(die.value for die in still if die.zone is not Zone.OUTSIDE)

    def could_be_thrown(
        self, sighting: Observation, expected: Expectation, counts: Iterable[int], thrown: list[SeenDie]
    ) -> list[int]:
        """The counts that are still possible, given the dice that visibly lie aside."""
        shown = self.shown(sighting, expected, thrown)
        in_play = len(expected.last_throw) - len(shown.dice) if shown else expected.rules.dice
        return [count for count in counts if count <= in_play]

    def news(self, sighting: Observation, expected: Expectation) -> SetAside | None:
        """What is shown between throws. Only a die newly put in the hold corner is news: taking dice away is not."""
        held = {die.id for die in sighting.dice if die.zone is Zone.HOLD and not die.hidden}
        fresh = {die.id for die in self._set_aside(sighting, None)} & held - self._told
        shown = self.shown(sighting, expected, None) if fresh else None
        self._told |= fresh
        return shown if shown and self.is_news(shown, expected) else None

    def is_news(self, shown: SetAside, expected: Expectation) -> bool:
        return best_keep(shown.dice, expected.rules).dice != tuple(sorted(expected.kept))

    def shown(self, sighting: Observation, expected: Expectation, thrown: list[SeenDie] | None) -> SetAside | None:
        """The dice set aside from the last throw, between throws or beside the `thrown` ones. None if unclear."""
        if not expected.last_throw or expected.standing or expected.roll_off:
            return None
        scoring = best_keep(expected.last_throw, expected.rules).dice
        aside = self._set_aside(sighting, thrown)
        left_lying = [
            die for die in self._still_lying(sighting) if die not in aside and self._thrown[die.id].value in scoring
        ]
        if thrown is None and expected.rules.choose:
            left_lying = [die for die in left_lying if die.zone is Zone.HOLD]
        # A knocked die keeps the face that it was thrown with.
        values = Counter(
            self._thrown.get(die.id, die).value for die in aside + left_lying if die.zone is not Zone.OUTSIDE
        )
        values += Counter(die.value for die in aside if die.zone is Zone.OUTSIDE) & (Counter(scoring) - values)
        turned = values - Counter(expected.last_throw)
        if not values or values.total() > len(expected.last_throw):
            return None
        dice = tuple(sorted(values.elements()))
        if not turned:
            return SetAside(dice)
        suspects = [die for die in aside if die.value in turned and die.id not in self._thrown]
        spare = len(dice) - len(best_keep(dice, expected.rules).dice)
        if turned.total() > MOST_TURNED or spare > 1 or self._lost_earlier(sighting, thrown):
            return None
        arrivals = [self._moved.get(die.id, die).arrival for die in suspects]
        if (
            not suspects
            or {Arrival.ROLLED, Arrival.SHIFTED} & set(arrivals)
            or not all(die.sure and die.flat for die in suspects)
        ):
            return None
        return SetAside(dice, sure=Arrival.UNCOVERED not in arrivals and all(d.sure for d in self._thrown.values()))

    def _still_lying(self, sighting: Observation) -> list[SeenDie]:
        return [die for die in sighting.dice if die.id in self._thrown and not die.hidden]

    def _set_aside(self, sighting: Observation, thrown: list[SeenDie] | None) -> list[SeenDie]:
        dice = self._newly_aside(sighting, thrown)
        for gone in self._gone_earlier(sighting):
            # Dice held earlier are often tidied along with the new ones.
            if same := next((die for die in dice if die.value == gone.value and die.id not in self._thrown), None):
                dice.remove(same)
        return dice

    def _newly_aside(self, sighting: Observation, thrown: list[SeenDie] | None) -> list[SeenDie]:
        """Until the others are thrown, a die moved within the tray may be a leftover one, only tidied."""
        others = {die.id for die in thrown or ()} | set(self._earlier or ())
        return [
            die
            for die in sighting.dice
            if die.id not in others
            and not (die.hidden and thrown is None)
            and (thrown is not None or die.zone is not Zone.TRAY)
            and (die.id not in self._thrown or (die.zone is Zone.HOLD and self._thrown[die.id].zone is Zone.TRAY))
        ]

    def _gone_earlier(self, sighting: Observation) -> list[SeenDie]:
        here = {die.id for die in sighting.dice if not die.hidden}
        return [die for die in (self._earlier or {}).values() if die.id not in here and die.zone is not Zone.OUTSIDE]

    def _lost_earlier(self, sighting: Observation, thrown: list[SeenDie] | None) -> bool:
        """Whether a die held earlier has gone from its place, and so may be the one that seems turned."""
        hidden = {die.id for die in sighting.dice if die.hidden}
        gone = Counter(die.value for die in self._gone_earlier(sighting) if die.id not in hidden)
        return bool(gone - Counter(die.value for die in self._newly_aside(sighting, thrown)))
