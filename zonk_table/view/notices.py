"""What the table says aloud about a step. Nothing secret gets in."""

from typing import Any

from zonk_table.game import events as e
from zonk_table.game.log import Step

Json = dict[str, Any]

# When one step has several notices, the first of these is its headline.
_WEIGHT = ("undo", "correct", "verdict", "amend", "zonk", "foul", "question", "throw", "bank", "turned")


def notices(step: Step) -> list[Json]:
    return [notice for event in step.events if (notice := _notice(event))]


def headline(step: Step) -> Json:
    def weight(notice: Json) -> int:
        return _WEIGHT.index(notice["type"]) if notice["type"] in _WEIGHT else len(_WEIGHT)

    return {"id": step.id, "source": step.source} | min(notices(step), key=weight)


def _notice(event: e.Event) -> Json | None:
    match event:
        case e.Started():
            return {"type": "start"}
        case e.Thrown(out=False):
            return {"type": "throw", "player": event.player, "dice": sorted(event.dice)}
        case e.Held(player):
            return {"type": "hold", "player": player}
        case e.TurnedDieCalled(player):
            return {"type": "turned", "player": player}
        case e.Banked(player, points):
            return {"type": "bank", "player": player, "points": points}
        case e.Zonked(player, reason):
            return {"type": "zonk", "player": player, "reason": reason}
        case e.FoulOwed(player, reason):
            return {"type": "foul", "player": player, "reason": reason}
        case e.Asked():
            return {"type": "question"}
        case e.Answered(option):
            return {"type": "answer", "option": option}
        case e.Judged():
            return {"type": "verdict", "player": event.player, "guilty": event.guilty}
        case e.Amended(_, player, points, reason) if reason is not e.Reason.CHEATING:
            return {"type": "amend", "player": player, "points": "Z" if reason else points}
        case e.Amended(_, player):
            return {"type": "zonk", "player": player, "reason": e.Reason.CHEATING}
        case e.ThrowTakenBack(player, dice, picture) if dice:
            return {"type": "correct", "player": player, "dice": sorted(dice), "picture": picture}
        case e.ThrowTakenBack(player):
            return {"type": "taken_back", "player": player}
        case e.Paused(paused):
            return {"type": "pause" if paused else "resume"}
        case e.WentAway(player, away):
            return {"type": "away", "player": player, "away": away}
        case e.Joined(name):
            return {"type": "join", "name": name}
        case e.Left(player):
            return {"type": "leave", "player": player}
        case e.Closed():
            return {"type": "close"}
        case e.Undone(what, picture):
            return {"type": "undo", "undone": what, "picture": picture}
    return None
