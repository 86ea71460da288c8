"""All that is public about the table. Lamps, display and phones are functions of this and nothing else."""

from collections import Counter
from dataclasses import asdict, dataclass, field

from zonk_table.game import odds
from zonk_table.game.cheating import challengeable, challenges_left
from zonk_table.game.events import Reason
from zonk_table.game.log import Game
from zonk_table.game.questions import open_question
from zonk_table.game.rules import Cheating, End
from zonk_table.game.state import Entry, Phase, State, Verdict
from zonk_table.game.turns import lawful_counts, penalty_after
from zonk_table.view.notices import Json, headline

# This near the target, winning matters more than expected points, and the advice would mislead.
WITHIN_REACH_POINTS = 1000


@dataclass(frozen=True, slots=True)
class View:
    """`cue` is a number that changes when there is something to sound, and that sound's name."""

    version: int = 0
    game: Json | None = None
    lobby: Json | None = None
    faults: list[Json] = field(default_factory=list)
    cue: tuple[int, str] | None = None
    naming: str | None = None

    def to_json(self) -> Json:
        return {name: getattr(self, name) for name in ("version", "game", "lobby", "faults", "naming")}


def game_json(game: Game) -> Json:
    state = game.state
    sheets: list[list[Entry]] = [[] for _ in state.players]
    for entry in state.sheet:
        sheets[entry.player].append(entry)
    players = [_player(state, number, entries) for number, entries in enumerate(sheets)]
    current, suspect = state.turn.player, challengeable(state)
    return {
        "id": game.id,
        "phase": state.phase,
        "target": state.standing.target,
        "current": current,
        "winner": state.standing.winner,
        "players": players,
        "turn": _turn(state),
        "throw": _throw(state),
        "question": _question(state),
        "verdict": state.verdict and _verdict(state.verdict),
        "odds": _odds(state, players[current]["score"], sheets[current]),
        "last_event": headline(game.last),
        "rules": state.rules.to_json(),
        "preset": state.rules.preset,
        "paused": state.paused,
        "closed": state.closed,
        "last_round": state.standing.last_round,
        "challengeable": suspect.player if suspect else None,
        "can_undo": game.previous is not None,
        "reveal": _reveal(sheets) if state.closed else None,
    }


def public_pictures(game: Json) -> set[int]:
    shown = [part.get("picture") for part in (game["throw"], game["question"], game["last_event"]) if part]
    for throw in game["verdict"]["throws"] if game["verdict"] else ():
        shown += [throw["before"], throw["after"]]
    return {picture for picture in shown if picture is not None}


def _player(state: State, number: int, entries: list[Entry]) -> Json:
    return asdict(state.players[number]) | {
        "score": sum([entry.points - entry.penalty for entry in entries]),
        "rounds": [entry.points or "Z" for entry in entries],
        "reasons": [entry.reason for entry in entries],
        "penalties": [entry.penalty for entry in entries],
        "corrected": [at for at, entry in enumerate(entries) if entry.corrected],
        "challenges": challenges_left(state, number),
    }


def _turn(state: State) -> Json:
    waiting = state.standing_dice
    due = state.doubt.count - len(waiting) if state.doubt and waiting else state.dice_due
    # Which other counts are lawful depends on the throw itself, which is secret once dice are held.
    held = state.turn.throws and state.turn.throws[-1].held
    return {
        "points": state.turn.points,
        "dice_to_roll": due,
        "can_bank": state.phase is Phase.PLAYING and state.bankable and not (state.paused or open_question(state)),
        "hot_dice": state.turn.hot_dice,
        "waiting": sorted(waiting) or None,
        "counts": [due] if held or waiting else list(lawful_counts(state)),
        "least_bank": state.least_bank,
    }


def _throw(state: State) -> Json | None:
    if not (throw := state.throw):
        return None
    # Dice shown beside a banked tally would point at a pad.
    cleared = state.banked and state.rules.cheating is Cheating.WITNESS
    held = bool(throw.held or cleared)
    dice = [] if cleared else sorted(throw.kept if held else throw.thrown.dice)
    kept = Counter(throw.kept)
    return {
        "id": throw.thrown.id,
        "player": throw.thrown.player,
        "dice": dice,
        "scoring": [dice[:at].count(die) < kept[die] for at, die in enumerate(dice)],
        "count": throw.thrown.count,
        "held": held,
        "picture": None if held else throw.thrown.picture,
    }


def _question(state: State) -> Json | None:
    if not (question := open_question(state)):
        return None
    asked = state.doubt if question.kind != "verdict" else None
    return {name: getattr(question, name) for name in ("id", "kind", "text", "options", "likely", "bank", "zonk")} | {
        "dice": sorted(asked.dice + asked.guessed) if asked else [],
        "picture": asked.picture if asked else None,
    }


def _verdict(verdict: Verdict) -> Json:
    throws = [
        {
            "thrown": sorted(throw.thrown.dice),
            "held": list(throw.kept),
            "turned": throw.turned,
            "sure": throw.sure,
            "before": throw.thrown.picture,
            "after": throw.held.picture if throw.held else None,
        }
        for throw in verdict.turn.throws
    ]
    tally = {"true_points": verdict.turn.true_points, "told_points": verdict.turn.points}
    return asdict(verdict.judged) | tally | {"throws": throws}


def _odds(state: State, score: int, entries: list[Entry]) -> Json | None:
    rules, points = state.rules, state.turn.points
    if not rules.odds or state.phase is not Phase.PLAYING:
        return None
    to_target = state.standing.target - score - points
    worth = advice = None
    in_solved_range = points <= max(rules.target, rules.second_target)
    if to_target > WITHIN_REACH_POINTS and in_solved_range and not state.standing.last_round:
        penalty = penalty_after(state, entries)
        worth = odds.throw_worth(rules, points, state.dice_due, least_bank=state.least_bank, penalty=penalty)
        advice = ("throw" if worth > points else "bank") if state.bankable else None
    return {
        "zonk": odds.zonk_chance(rules, state.dice_due),
        "advice": advice,
        "throw_worth": None if worth is None else round(worth, 5),
        "to_target": to_target,
        "passes_target": rules.end is End.EXACT and state.standing.target == rules.target and to_target < 0,
    }


def _reveal(sheets: list[list[Entry]]) -> list[Json]:
    return [
        {"player": entry.player, "round": at, "caught": entry.reason is Reason.CHEATING} | asdict(entry.trick)
        for entries in sheets
        for at, entry in enumerate(entries)
        if entry.trick
    ]


def cue_of(game: Json) -> str | None:
    """The sound of the step that led to this game. Holding dice is silent, unless it makes hot dice."""
    kind = game["last_event"]["type"]
    if game["question"]:
        return "question"
    if game["phase"] is Phase.OVER:
        return None if game["closed"] else "win"
    if kind in ("zonk", "foul") or (kind == "verdict" and game["last_event"]["guilty"]):
        return "zonk"
    if kind in ("throw", "hold", "correct") and game["turn"]["hot_dice"]:
        return "hot_dice"
    if kind == "throw" and not game["turn"]["points"] and game["phase"] is Phase.PLAYING:
        return "turn"
    return {"hold": None, "throw": "throw", "correct": "throw", "bank": "bank", "turned": "refused"}.get(kind, "turn")
