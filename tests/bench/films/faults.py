"""Compares what the table said about a film with the truth."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

FALSE_Z, WRONG_PLAYER, IGNORED = GRAVE = "false Z", "wrong player", "ignored in silence"
RESPONSES = ("throw", "zonk", "question", "queued", "offer")


class Fault(NamedTuple):
    t: float
    kind: str
    detail: str = ""


@dataclass
class Judgement:
    """`questions` are the needless ones, and `delays` the seconds from rest to score."""

    faults: list[Fault] = field(default_factory=list)
    questions: list[Fault] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    sheet_right: bool = True
    held: bool = False

    def fault(self, *fault):
        self.faults.append(Fault(*fault))
        return self

    @property
    def clean(self):
        return not (self.faults or self.questions)


def _between(said, start_s, end_s, *types):
    return [line for line in said if start_s <= line["t"] < end_s and line["type"] in types]


def _spans(throws):
    return zip(throws, [*(later["thrown_s"] for later in throws[1:]), math.inf], strict=True)


def _sheet(said):
    return [player["rounds"] for player in said[-1]["game"]["players"]]


def judge_turn(truth, said) -> Judgement:
    """A turn that keeps the rules. Only its first fault is given, since nobody corrects the table.

    A question is needless unless a die has left the camera's view or is cocked.
    """
    throws, found = truth["throws"], Judgement(sheet_right=_sheet(said) == [[truth["entry"]], []])
    if early := _between(said, 0, throws[0]["thrown_s"], "throw", "zonk", "question"):
        return found.fault(early[0]["t"], "invented")
    for throw, end_s in _spans(throws):
        read, zonks, asked, offers = (
            _between(said, throw["thrown_s"], end_s, kind) for kind in ("throw", "zonk", "question", "offer")
        )
        excused = bool(throw["out"] and not throw["out_in_view"]) or not throw["flat"]
        found.questions += [Fault(line["t"], "needless question") for line in asked[excused:]]
        if len(zonks) > (throw is throws[-1] and truth["entry"] == "Z"):
            return found.fault(zonks[-1]["t"], FALSE_Z)
        if not throw["flat"] or (excused and asked):
            found.sheet_right = True  # Only the players could say how the turn goes on.
            return found
        if throw["out"]:
            if not zonks:
                return found.fault(throw["rest_s"], "out not called")
        elif not read:
            return found.fault(throw["rest_s"], "not counted" if asked or offers else IGNORED, str(throw["dice"]))
        elif sorted(read[0]["dice"]) != throw["dice"]:
            return found.fault(read[0]["t"], "wrong dice", f"{read[0]['dice']} for {throw['dice']}")
        else:
            found.delays.append(read[0]["t"] - throw["rest_s"])
        if len(read) > 1:
            return found.fault(read[1]["t"], "invented", str(read[1]["dice"]))
    return found if found.sheet_right else found.fault(said[-1]["t"], "wrong sheet", str(_sheet(said)))


def judge_play(truth, said) -> Judgement:
    """Several turns, with slips. A throw may be counted late, after a question, but it must be counted in its order."""
    found = Judgement(sheet_right=_sheet(said) == truth["sheet"])
    counted = _judge_counts(truth["throws"], said, found)
    _judge_zonks(truth, said, found)
    asked_about = {line["throw"] for line in said if line["type"] == "asked"}
    for index, (throw, end_s) in enumerate(_spans(truth["throws"])):
        if index in counted or throw["verdict"] == "in_hand":
            continue
        spoke = index in asked_about or _between(said, throw["thrown_s"], end_s, *RESPONSES)
        if throw["verdict"] == "count" or not spoke:
            found.fault(throw["rest_s"], "not counted" if spoke else IGNORED, str(throw["dice"]))
    for line in _between(said, 0, math.inf, "asked"):
        throw = None if line["throw"] is None else truth["throws"][line["throw"]]
        if not throw or throw["verdict"] == "count" or throw["out_in_view"]:
            found.questions.append(Fault(line["t"], "needless question", line["text"]))
        elif (throw["verdict"] == "too_few_kept") != (line["kind"] == "too_few_kept"):
            found.questions.append(Fault(line["t"], "wrong question", line["text"]))
    if not found.sheet_right:
        found.fault(said[-1]["t"], "wrong sheet", f"{_sheet(said)} for {truth['sheet']}")
    found.faults.sort(key=lambda fault: fault.t)
    return found


def _judge_counts(throws, said, found):
    """Gives the indices of the throws that the table counted with the right dice."""
    counted, answered_s = [], {line["t"] for line in said if line["type"] == "answer"}
    for line in _between(said, 0, math.inf, "throw"):
        t, dice = line["t"], sorted(line["dice"])
        made = [index for index, throw in enumerate(throws) if throw["thrown_s"] <= t]
        new = [index for index in made if not counted or index > counted[-1]]
        same = [i for i in new if throws[i]["verdict"] == "count" and throws[i].get("whole", throws[i]["dice"]) == dice]
        if same:
            throw = throws[same[0]]
            counted.append(same[0])
            found.delays += [] if t in answered_s else [t - throw["rest_s"]]
            if line["player"] != throw["player"]:
                found.fault(t, WRONG_PLAYER, f"{dice} went to player {line['player']}")
        elif not new:
            found.fault(t, "invented", str(dice))
        else:
            throw = throws[new[-1]]
            kind = "wrong dice" if line["player"] in {throws[index]["player"] for index in new} else WRONG_PLAYER
            found.fault(t, kind, f"{dice} of player {line['player']} for {throw['dice']} ({throw['verdict']})")
    return counted


def _judge_zonks(truth, said, found):
    last_thrown_s = {throw["turn"]: throw["thrown_s"] for throw in truth["throws"]}
    owed = [(last_thrown_s[at], turn["player"]) for at, turn in enumerate(truth["turns"]) if turn["entry"] == "Z"]
    for line in _between(said, 0, math.inf, "zonk", "foul"):
        due = [zonk for zonk in owed if zonk[0] <= line["t"]]
        if due:
            zonk = next((zonk for zonk in due if zonk[1] == line["player"]), due[-1])
            owed.remove(zonk)
        if not due or zonk[1] != line["player"]:
            found.fault(line["t"], WRONG_PLAYER if due else FALSE_Z, f"Z for player {line['player']}, {line['reason']}")
