"""What the table announces about a step. Nothing secret gets in."""

from typing import Literal

from msgspec import Struct

from zonk_table.game import events as e
from zonk_table.game.log import Step
from zonk_table.game.scoring import Dice


class Notice(Struct, frozen=True, tag_field="type"):
    """When a step has several notices, its headline is the one whose class comes first below."""

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Undo(Notice, frozen=True, tag="undo"):
    """`undone` is the type of the headline that was taken back, and `undid` all the notices of that step."""

    undone: str
    picture: int | None
    undid: tuple[Notice, ...] = ()


class Correct(Notice, frozen=True, tag="correct"):
    player: int
    dice: Dice
    picture: int | None


class Verdict(Notice, frozen=True, tag="verdict"):
    player: int
    guilty: bool | None


class Amend(Notice, frozen=True, tag="amend"):
    player: int
    points: int | Literal["Z"]
    round: int | None


class Zonk(Notice, frozen=True, tag="zonk"):
    player: int
    reason: e.Reason


class Foul(Notice, frozen=True, tag="foul"):
    """A Z that will take the player's next turn."""

    player: int
    reason: e.Reason


class Question(Notice, frozen=True, tag="question"):
    pass


class Bank(Notice, frozen=True, tag="bank", omit_defaults=True):
    """With `passed`, the next player's throw of all the dice made the bank."""

    player: int
    points: int
    passed: bool = False


class Throw(Notice, frozen=True, tag="throw"):
    player: int
    dice: Dice


class Queued(Notice, frozen=True, tag="queued"):
    """A throw of these dice waits behind the question. With none, it is dice set aside that wait."""

    dice: Dice


class Turned(Notice, frozen=True, tag="turned"):
    """The table, as referee, saw a die turned."""

    player: int


class Start(Notice, frozen=True, tag="start"):
    pass


class Answer(Notice, frozen=True, tag="answer"):
    option: str


class TakenBack(Notice, frozen=True, tag="taken_back"):
    player: int


class Hold(Notice, frozen=True, tag="hold"):
    player: int


class Pause(Notice, frozen=True, tag="pause"):
    pass


class Resume(Notice, frozen=True, tag="resume"):
    pass


class Away(Notice, frozen=True, tag="away"):
    player: int
    away: bool


class Join(Notice, frozen=True, tag="join"):
    """A new player has a `name`; one who has `returned` has a number already."""

    name: str | None = None
    player: int | None = None
    returned: bool = False


class Leave(Notice, frozen=True, tag="leave"):
    player: int


class Close(Notice, frozen=True, tag="close"):
    pass


class Target(Notice, frozen=True, tag="target"):
    target: int


class Tie(Notice, frozen=True, tag="tie"):
    """These players roll again for who starts."""

    players: tuple[int, ...]


def notices_of(step: Step, undone: Step | None = None) -> tuple[Notice, ...]:
    """In the order in which they happened. If the step is an undo, `undone` is the step that it took back."""
    if isinstance(step.events[0], e.Started):
        return (Start(),)
    if isinstance(undo := step.events[0], e.Undone):
        return (Undo(undo.what, undo.picture, notices_of(undone) if undone else ()),)
    return tuple(notice for event in step.events if (notice := _notice(event)))


def headline_of(step: Step, undone: Step | None = None) -> Notice:
    return min(notices_of(step, undone), key=lambda notice: Notice.__subclasses__().index(type(notice)))


def _notice(event: e.Event) -> Notice | None:
    match event:
        case e.RollOffCalled(players):
            return Tie(players)
        case e.Thrown(out=False):
            return Throw(event.player, tuple(sorted(event.dice)))
        case e.Held(player):
            return Hold(player)
        case e.TurnedDieCalled(player):
            return Turned(player)
        case e.Banked(player, points, passed):
            return Bank(player, points, passed)
        case e.TargetMoved(target):
            return Target(target)
        case e.Zonked(player, reason):
            return Zonk(player, reason)
        case e.FoulOwed(player, reason):
            return Foul(player, reason)
        case e.Asked() | e.ThrowQueued():
            return Question()
        case e.Queued(again=False):
            found = event.throw or event.doubtful
            return Queued(tuple(sorted(found.faces)) if found else ())
        case e.Answered(option):
            return Answer(option)
        case e.Judged():
            return Verdict(event.player, event.guilty)
        case e.Amended(reason=e.Reason.CHEATING):
            return Zonk(event.player, e.Reason.CHEATING)
        case e.Amended():
            return Amend(event.player, "Z" if event.reason else event.points, event.round)
        case e.ThrowTakenBack(player, ()):
            return TakenBack(player)
        case e.ThrowTakenBack() | e.DoubtCorrected():
            return Correct(event.player, tuple(sorted(event.dice)), event.picture)
        case e.Paused(paused):
            return Pause() if paused else Resume()
        case e.WentAway(player, away):
            return Away(player, away)
        case e.Joined(name):
            return Join(name)
        case e.Returned(player):
            return Join(player=player, returned=True)
        case e.Left(player):
            return Leave(player)
        case e.Closed():
            return Close()
    return None
