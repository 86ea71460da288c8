"""What `--explain` adds to a replay: each look at the tray, how the referee weighed it, and what people did."""

from collections.abc import Callable

from firmware.replay.printer import Printer
from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.referee.observation import Observation, SeenDie, Zone
from zonk_table.referee.ruling import Kind, Ruling, Summary
from zonk_table.table.inputs import Edge, FaultChanged, Input, Observed, Request
from zonk_table.table.listener import Listener
from zonk_table.view.encoding import Json, to_json

_KINDS = {
    Kind.NOTHING: "no throw",
    Kind.SET_ASIDE: "dice set aside",
    Kind.THROW: "a throw",
    Kind.OUT: "a throw with a die out of the tray",
    Kind.SHORT: "a throw with too few dice",
    Kind.TOO_MANY: "a throw with too many dice",
}
_PLACES = {Zone.TRAY: "in the tray", Zone.HOLD: "in the hold corner", Zone.OUTSIDE: "outside"}
_BASELINE = "These dice are the baseline: only what changes from here can be a throw."
_NOT_JUDGED = "Not judged: no game was in play, or it had just been changed by hand."


class Explanation(Listener):
    """It must listen after the `printer`, whose time it reads. `picture_of` names the picture behind a look."""

    def __init__(self, printer: Printer, picture_of: Callable[[Observation], str | None] = lambda _: None) -> None:
        self._printer, self._picture_of = printer, picture_of
        self._unjudged: tuple[float, Observation] | None = None
        self._known: set[int] = set()
        self._summaries: tuple[Summary, ...] = ()

    def took(self, given: Input) -> None:
        self.finish()
        match given:
            case Observed():
                self._unjudged = self._printer.t, given.observation
            case Edge(down=True):
                self._printer.print({"type": "press", "button": given.button}, [f"{given.button.upper()} is pressed"])
            case Request():
                action, sender = type(given.action).__name__.lower(), "phone" if given.phone else "script"
                self._printer.print({"type": "request", "action": action}, [f"a {sender} sends {action}"])
            case FaultChanged(text=str(text)):
                self._printer.print({"type": "fault", "name": given.fault, "text": text}, [f"fault: {text}"])

    def ruled(self, ruling: Ruling) -> None:
        self._print_look(ruling.summaries, None if ruling.summaries else _BASELINE)

    def refused(self, error: ZonkError, button: Button | None) -> None:
        self._printer.print({"type": "refused", "button": button, "text": str(error)}, [f"refused: {error}"])

    def finish(self) -> None:
        """Prints the last look, if the referee was not asked about it."""
        self._print_look((), _NOT_JUDGED)

    def _print_look(self, summaries: tuple[Summary, ...], note: str | None) -> None:
        if not self._unjudged:
            return
        (t, seen), self._unjudged = self._unjudged, None
        picture = self._picture_of(seen)
        new, self._known = {die.id for die in seen.dice} - self._known, {die.id for die in seen.dice}
        event: Json = {
            "type": "rest",
            "dice": [to_json(die) | {"new": die.id in new} for die in seen.dice],
            **{name: getattr(seen, name) for name in ("sure", "covered", "quiet_s", "travel", "travel_outside")},
            "gone": len(seen.gone),
            "picture": picture,
            "explanations": [to_json(summary) for summary in summaries],
            "note": note,
        }
        lines = [f"seen: {_dice_in_words(seen, new)}", "  " + ", ".join(filter(None, [*_motion(seen), picture]))]
        for rank, summary in zip(("best", "next"), summaries, strict=False):
            heading, *charges = _weighed(rank, summary)
            lines += [f"{heading}, as before"] if charges and summary in self._summaries else [heading, *charges]
        self._summaries = summaries
        self._printer.print(event, [*lines, f"  {note}"] if note else lines, t)


def _dice_in_words(seen: Observation, new: set[int]) -> str:
    """A die that has come since the last look has a +, and an unsure one a ?. One under a hand is in brackets."""

    def face(die: SeenDie) -> str:
        text = f"{'+' * (die.id in new)}{die.value}{'?' * (not die.sure)}{' (leaning)' * (not die.flat)}"
        return f"[{text}]" if die.hidden else text

    dice = sorted(seen.dice, key=lambda die: die.value)
    groups = {place: " ".join(face(die) for die in dice if die.zone is zone) for zone, place in _PLACES.items()}
    return "; ".join(f"{faces} {place}" for place, faces in groups.items() if faces) or "no dice"


def _motion(seen: Observation) -> list[str]:
    facts = {
        f"still for {seen.quiet_s:.1f} s": True,
        f"{len(seen.gone)} gone": bool(seen.gone),
        f"rolling for {seen.travel:.1f} die widths": round(seen.travel, 1) > 0,
        f"{seen.travel_outside:.1f} of them outside": round(seen.travel_outside, 1) > 0,
        "a hand may hide dice": seen.covered,
        "not sure": not seen.sure,
    }
    return [fact for fact, holds in facts.items() if holds]


def _weighed(rank: str, summary: Summary) -> list[str]:
    thrown = f" ({' '.join(map(str, summary.thrown))})" if summary.thrown else ""
    kept = f", keeping {' '.join(map(str, summary.kept))}" if summary.kept else ""
    charges = [f"    {cost:+6.1f}  {name}" for name, cost in summary.charges]
    return [f"  {rank}: {_KINDS[summary.kind]}{thrown}{kept}, cost {summary.cost:.1f}", *charges]
