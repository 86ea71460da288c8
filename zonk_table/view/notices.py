"""What the table announces about a step. Nothing secret gets in."""

from typing import Literal, get_args

from msgspec import UNSET, Struct, UnsetType

from zonk_table.game import events as e
from zonk_table.game.log import Step
from zonk_table.game.scoring import Dice

# When a step has several notices, its headline is the one whose type comes first here.
NoticeType = Literal[
    "undo",
    "correct",
    "verdict",
    "amend",
    "zonk",
    "foul",  # a Z that will take the player's next turn
    "question",
    "bank",
    "throw",
    "queued",  # a throw waits behind the question; with no dice, it is dice set aside that wait
    "turned",  # the table, as referee, saw a die turned
    "start",
    "answer",
    "taken_back",
    "hold",
    "pause",
    "resume",
    "away",
    "join",
    "leave",
    "close",
    "target",
    "tie",  # the players roll again for who starts
]


class Notice(Struct, frozen=True):
    """Each type sets a few of the fields, and the others are left out of its JSON. docs/http.md lists them."""

    type: NoticeType
    player: int | UnsetType | None = UNSET
    dice: Dice | UnsetType = UNSET
    points: int | Literal["Z"] | UnsetType = UNSET
    passed: bool | UnsetType = UNSET  # the next player's throw of all the dice made the bank
    reason: e.Reason | UnsetType = UNSET
    picture: int | UnsetType | None = UNSET
    guilty: bool | UnsetType | None = UNSET
    round: int | UnsetType | None = UNSET
    option: str | UnsetType = UNSET
    away: bool | UnsetType = UNSET
    name: str | UnsetType | None = UNSET  # of a new player; one who has `returned` has a number already
    returned: bool | UnsetType = UNSET
    target: int | UnsetType = UNSET
    players: tuple[int, ...] | UnsetType = UNSET
    undone: str | UnsetType = UNSET  # the type of the headline that was taken back
    undid: "tuple[Notice, ...] | UnsetType" = UNSET  # all the notices of that step


def notices_of(step: Step, undone: Step | None = None) -> tuple[Notice, ...]:
    """In the order in which they happened. If the step is an undo, `undone` is the step that it took back."""
    if isinstance(step.events[0], e.Started):
        return (Notice("start"),)
    if isinstance(undo := step.events[0], e.Undone):
        return (Notice("undo", undone=undo.what, picture=undo.picture, undid=notices_of(undone) if undone else ()),)
    return tuple(notice for event in step.events if (notice := _notice(event)))


def headline_of(step: Step, undone: Step | None = None) -> Notice:
    return min(notices_of(step, undone), key=lambda notice: get_args(NoticeType).index(notice.type))


def _notice(event: e.Event) -> Notice | None:
    match event:
        case e.RollOffCalled(players):
            return Notice("tie", players=players)
        case e.Thrown(out=False):
            return Notice("throw", event.player, tuple(sorted(event.dice)))
        case e.Held(player):
            return Notice("hold", player)
        case e.TurnedDieCalled(player):
            return Notice("turned", player)
        case e.Banked(player, points, passed):
            return Notice("bank", player, points=points, passed=passed or UNSET)
        case e.TargetMoved(target):
            return Notice("target", target=target)
        case e.Zonked(player, reason):
            return Notice("zonk", player, reason=reason)
        case e.FoulOwed(player, reason):
            return Notice("foul", player, reason=reason)
        case e.Asked() | e.ThrowQueued():
            return Notice("question")
        case e.Queued(again=False):
            found = event.throw or event.doubtful
            return Notice("queued", dice=tuple(sorted(found.faces)) if found else ())
        case e.Answered(option):
            return Notice("answer", option=option)
        case e.Judged():
            return Notice("verdict", event.player, guilty=event.guilty)
        case e.Amended(reason=e.Reason.CHEATING):
            return Notice("zonk", event.player, reason=e.Reason.CHEATING)
        case e.Amended():
            return Notice("amend", event.player, points="Z" if event.reason else event.points, round=event.round)
        case e.ThrowTakenBack(player, ()):
            return Notice("taken_back", player)
        case e.ThrowTakenBack() | e.DoubtCorrected():
            return Notice("correct", event.player, tuple(sorted(event.dice)), picture=event.picture)
        case e.Paused(paused):
            return Notice("pause" if paused else "resume")
        case e.WentAway(player, away):
            return Notice("away", player, away=away)
        case e.Joined(name):
            return Notice("join", None, name=name, returned=False)
        case e.Returned(player):
            return Notice("join", player, name=None, returned=True)
        case e.Left(player):
            return Notice("leave", player)
        case e.Closed():
            return Notice("close")
    return None
