"""The reader of one table: with the weights that its owner trained, and the logos that its players explained."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vision.frame import Image, Point
from vision.reader.finder import Rectangle
from vision.reader.logos import ALIKE, Lesson, Logo, LogoMemory
from vision.reader.model import SHIPPED, Networks
from vision.reader.reading import Die, Reading, read_dice
from zonk_table.base.errors import MalformedError

WEIGHTS = "weights"
LOGOS = "logos.json"
KNOWN_LOGO_CHANCE = 0.99

log = logging.getLogger(__name__)


class TableReader:
    """Weights or logos in the data folder that cannot be used are logged, listed in `problems` and done without."""

    def __init__(self, data: Path) -> None:
        self.problems: list[str] = []
        self._networks, self._logos, self._logos_path = SHIPPED, LogoMemory(), data / LOGOS
        try:
            if os.path.isdir(data / WEIGHTS) and any((data / WEIGHTS).glob("*.onnx")):  # noqa: PTH112 (never raises)
                (own := Networks(data / WEIGHTS)).verify()
                self._networks = own
        except MalformedError as error:
            self._note_problem(f"{error} The weights that came with the program are used instead.")
        try:
            self._logos = LogoMemory.load(self._logos_path)
        except MalformedError as error:
            self._note_problem(f"{error} No logo is known until a player explains it again.")

    @property
    def has_own_weights(self) -> bool:
        return self._networks is not SHIPPED

    def read(self, image: Image, die_px: float | None = None, *, within: Sequence[Rectangle] | None = None) -> Reading:
        """As `read_dice`, but a known logo has its value."""
        reading = read_dice(image, die_px, within=within, networks=self._networks)
        dice = tuple(map(self._with_known_logo, reading.dice))
        return replace(reading, dice=dice, sure=all(die.sure for die in dice) and not reading.doubts)

    def learn(
        self, picture_id: int, image: Image, die_px: float | None, values: Sequence[int], thrown: Sequence[Point] = ()
    ) -> None:
        """A player says that the throw in a picture was `values`. `thrown` are its dice's places, if they are known.

        Only a face that the network takes for a logo is ever learnt, so no mistake can change what pips mean.
        """
        reading = read_dice(image, die_px, networks=self._networks)
        reach = (reading.die_px or 0) / 2
        dice = [d for d in reading.dice if not thrown or any(abs(d.x - x) + abs(d.y - y) < reach for x, y in thrown)]
        pips = Counter(die.value for die in dice if not die.logo)
        logos = [die.logo for die in dice if die.logo]
        whole_throw = len(dice) == len(values)
        new = [logo for logo in logos if not self._logos.value_of(logo)]
        known = Counter(value for logo in logos if (value := self._logos.value_of(logo)))
        # A player's word is most likely about a logo that is not known yet, so those are tried first.
        for subjects, unexplained in ((new, Counter(values) - pips - known), (logos, Counter(values) - pips)):
            if value := _value_for(subjects, unexplained, whole_throw=whole_throw):
                self._keep(picture_id, [Lesson(picture_id, value, logo) for logo in subjects])
                return
        self.forget(picture_id)

    def forget(self, picture_id: int) -> None:
        """Drops what was learnt from one picture."""
        self._keep(picture_id, [])

    def _keep(self, picture_id: int, new: list[Lesson]) -> None:
        lessons = (*(lesson for lesson in self._logos.lessons if lesson.picture != picture_id), *new)
        if lessons != self._logos.lessons:
            self._logos = LogoMemory(lessons)
            try:
                self._logos.save(self._logos_path)
            except OSError as error:
                log.warning("Cannot write %s (%s), so a restart will forget.", self._logos_path, error.strerror)

    def _with_known_logo(self, die: Die) -> Die:
        if not die.logo or not (value := self._logos.value_of(die.logo)):
            return die
        chances = tuple(KNOWN_LOGO_CHANCE if face == value else (1 - KNOWN_LOGO_CHANCE) / 5 for face in range(1, 7))
        rivals = () if die.flat else tuple(face for face in range(1, 7) if face != value)
        return replace(die, value=value, sure=die.flat, rivals=rivals, chances=chances)

    def _note_problem(self, sentence: str) -> None:
        self.problems.append(sentence)
        log.warning("%s", sentence)


def _value_for(logos: list[Logo], unexplained: Counter[int], *, whole_throw: bool) -> int | None:
    """What the logos stand for, if the values that no other die explains leave one answer."""
    if len(unexplained) != 1 or not logos:
        return None
    [(value, count)] = unexplained.items()
    # Where kept dice lie among the thrown ones, some of the logos may be kept ones.
    some_kept = not whole_throw and count < len(logos) and all(logos[0].likeness(logo) >= ALIKE for logo in logos)
    return value if count == len(logos) or some_kept else None
