"""Plays a stored film on a real Table, writes down what the table says, and answers its questions truthfully."""

import tempfile
from collections import Counter
from pathlib import Path

from firmware.runtime.playback import Playback
from tests.bench.films.stored import Film, StoredWatcher
from zonk_table.game.actions import Answer, parse_start
from zonk_table.game.questions import Option
from zonk_table.game.scoring import best_keep
from zonk_table.storage.store import Store
from zonk_table.table.listener import Listener
from zonk_table.table.table import Options
from zonk_table.view.encoding import to_json
from zonk_table.view.notices import notices_of

ANSWER_DELAYS_S = (2.0, 3.5, 1.5, 6.0, 2.5)  # taken in turn; after the longer ones, play has gone on
MOST_LAST_ANSWERS = 6
# What a truthful player would answer about a throw with each verdict, best first.
TRUE_ANSWERS = {
    "out": ["out_of_tray"],
    "in_hand": ["in_hand"],
    "again": ["throw_again", "in_hand"],
    "too_few_kept": ["throw_again"],
    "count": ["count"],
}


class Audience(Listener):
    """`said` has the lines that `zonk replay --json` would print, and a line "asked" for each question.

    In a plain turn, a question takes its likely answer at once. In a game it is answered after a delay. In a film of
    one slip it is answered only when the film has ended, to see whether it was the right one; it is then `held`.
    """

    def __init__(self, film: Film, referee=None):
        self.said, self.held = [], []
        self._truth, self._kind = film.truth, film.truth.get("kind", "turn")
        self._open = None  # the line about the open question
        self._settled = 0  # how many of the true throws the table has dealt with
        players = list("ABCDEF"[: len(film.truth.get("sheet", "AB"))])
        start = parse_start({"players": players, "first": 0, "rules": film.truth.get("rules", {})})
        self._rules = start.rules
        with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
            how = {"options": Options(seat_buttons=False), "answer_likely": self._kind == "turn"}
            self._playback = playback = Playback(store, StoredWatcher(), referee=referee, listeners=[self], **how)
            playback.table.start(start)
            playback.play(self._attend(film.moments()), film.presses)
            playback.finish()
            while self._kind != "turn" and self._open and len(self.held) < MOST_LAST_ANSWERS:
                self.held.append(self._open)
                self._answer()
                playback.finish()
            self.said.append({"t": playback.t, "type": "game", "game": playback.table.view.game_json()})

    def stepped(self, step, view):
        t, question = self._playback.t, view.game and view.game.question
        for line in map(to_json, notices_of(step)):
            self.said.append({"t": t} | line)
            if line["type"] == "answer" and self._open and self._open["throw"] is not None:
                self._settled = max(self._settled, self._open["throw"] + 1)
            elif line["type"] == "throw" and (index := self._throw_meant(line["dice"])) is not None:
                self._settled = index + 1
        if not question:
            self._open = None
        elif not self._open or self._open["id"] != question.id:
            self._open = {"t": t, "type": "asked", "id": question.id, "kind": question.kind, "text": question.text}
            self._open["throw"] = self._throw_meant(question.dice)
            self.said.append(self._open)

    def offered(self, dice):
        self.said.append({"t": self._playback.t, "type": "offer", "dice": sorted(dice)})

    def _attend(self, moments):
        for moment in moments:
            yield moment
            if self._kind == "game" and self._open and not self._playback.table.has_unfinished_move:
                delay_s = ANSWER_DELAYS_S[self._open["id"] % len(ANSWER_DELAYS_S)]
                if moment.t >= self._open["t"] + delay_s:
                    self._answer()

    def _throw_meant(self, dice):
        """The index of the throw that is most like these dice, among those that the table has yet to deal with."""

        def unlikeness(index):
            true = Counter(throws[index].get("whole", throws[index]["dice"]))
            return (true - Counter(dice)).total() + (Counter(dice) - true).total()

        throws = self._truth["throws"]
        made = [index for index in range(self._settled, len(throws)) if throws[index]["thrown_s"] <= self._playback.t]
        return min(made, key=unlikeness, default=None)

    def _answer(self):
        question, index = self._playback.table.view.game.question, self._open["throw"]
        true = [] if index is None else self._true_answers(self._truth["throws"][index], question)
        option = next(
            option for option in [*true, "throw_again", "in_hand", question.likely] if option in question.options
        )
        self._playback.table.submit(Answer(question.id, Option(option)))

    def _true_answers(self, throw, question):
        if throw["player"] != question.player:
            last_turn = self._truth["turns"][throw["turn"] - 1] if throw["turn"] else {}
            return ["zonk_and_pass" if last_turn.get("entry") == "Z" else "bank_and_pass"]
        shown, true = (
            best_keep(dice, self._rules).points for dice in (question.dice, throw.get("whole", throw["dice"]))
        )
        return [] if throw["verdict"] == "count" and shown != true else TRUE_ANSWERS[throw["verdict"]]
