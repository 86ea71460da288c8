"""Players take turns before the camera, with slips, and the truth is written down.

Besides its dice, times and places, a throw's truth has its `player`, the index of its `turn`, and a `verdict`, which is
what a truthful player would say of it: one of VERDICTS. `passed` says that it followed a bank for which nobody pressed.
"""

import json
from collections import Counter

from tests.bench.films.hand import SKINS
from tests.bench.films.moves import Moves

VERDICTS = {
    "count": "It was a throw, and counts as it lies.",
    "out": "A die left the tray.",
    "in_hand": "A die was still in the hand, and is thrown next. The two throws count as one.",
    "again": "A die was still in the hand, and all are thrown again.",
    "too_few_kept": "A scoring die was thrown with the rest. It is put back, and the rest are thrown again.",
}
SLIPS = {
    "no-bank": "The dice are passed on and thrown, and nobody presses BANK.",
    "floor": "A die flies out of view and is fetched, and the next player throws.",
    "missing": "A die falls to the floor before the camera sees it, and the next player throws.",
    "in-hand": "A die stays in the hand, and the same player throws them all again.",
    "late-die": "A die stays in the hand, and is thrown by itself.",
    "too-few-kept": "Of a 1 and a 5 only the 1 is kept. After the next throw the player puts that right.",
    "swept": "A Z is swept up 0.4 s after the dice rest, and the next player throws.",
    "second-set": "The next player throws another set while these dice still lie in the tray.",
    "set-beside": "These dice are laid beside the tray, and the next player throws another set.",
    "spare-dice": "Two spare dice are rolled beside the tray, during throws and between them.",
    "late-zonk": "ZONK is pressed some seconds after a Z that the camera has seen.",
    "shadow": "A shadow crosses the tray as the dice stop.",
    "lamp": "A lamp is switched on or off as the dice roll.",
    "dropped": "A die falls into the tray while the dice are being passed on, and is picked up.",
    "late-bank": "BANK is pressed only when the next player has the dice in hand.",
}
_END_IN_Z = ("swept", "late-zonk")
_END_IN_BANK = ("no-bank", "late-bank")
_SHORT_OF_A_DIE = {"missing": "out", "in-hand": "again", "late-die": "in_hand"}


def scoring(dice):
    """The points, and the faces that score. It is written apart from the table's own, which it is there to check."""
    points = {}
    for face, count in Counter(dice).items():
        if count >= 3:
            points[face] = (1000 if face == 1 else 100 * face) + 100 * (count - 3)
        elif face in (1, 5):
            points[face] = count * (100 if face == 1 else 50)
    return sum(points.values()), set(points)


def _leaves_three(dice):
    points, faces = scoring(dice)
    return points and sum(face not in faces for face in dice) >= min(3, len(dice) - 1)


def _has_a_one_and_a_five(dice):
    return scoring(dice) == (150, {1, 5})


def _scores_nothing(dice):
    return not scoring(dice)[0]


class FilmedGame:
    """`slips` are those that may be asked for, since some need more dice. Players bank from `bank_at` points."""

    def __init__(self, scene, rng, path, *, players=2, slips=(), bank_at=300):
        self.scene, self.rng, self.path, self.bank_at = scene, rng, path, bank_at
        self.dice = list(range(6))
        self.other_set = list(range(6, 12)) if {"second-set", "set-beside"} & set(slips) else []
        self.spares = [6 + len(self.other_set), 7 + len(self.other_set)] if "spare-dice" in slips else []
        self.hand = Moves(scene, rng, path, len(self.dice + self.other_set + self.spares))
        self.hand.carried = dict.fromkeys(self.dice + self.other_set, False)
        first = rng.choice([0, 90, 180, 270])
        self.seats = [
            (first + 360 * seat / players + rng.uniform(-30, 30), SKINS[rng.integers(4)], rng.uniform(15, 200, 3))
            for seat in range(players)
        ]
        self.sheet = [[] for _ in self.seats]
        self.turns, self.throws, self.slips, self.presses = [], [], [], []
        self.passed, self.last_set_in_tray = False, False
        self.hand.seat(*self.seats[0])
        if rng.random() < 0.5:
            self.hand.scatter(self.dice)
        self.hand.wait(0.8)

    @property
    def player(self):
        return len(self.turns) % len(self.seats)

    def total(self, player):
        return sum(entry for entry in self.sheet[player] if entry != "Z")

    def play_turn(self, slip=None, target=None):
        """One turn, up to when the next player may take the dice. A bank that reaches `target` is always pressed."""
        entry = self._throw_until_done(slip)
        won = entry != "Z" and target and self.total(self.player) + entry >= target
        self._end_turn(entry, None if won else slip)

    def first_throw(self):
        """The next player throws once, and the film ends."""
        self._throw(self.dice, like=_leaves_three)
        self.hand.withdraw()

    def save(self, **more):
        self.hand.wait(2)
        self.hand.close()
        self.path.with_suffix(".cal.json").write_text(json.dumps(self.hand.calibration()))
        self.path.with_suffix(".presses").write_text("".join(f"{t:.2f} {button}\n" for t, button in self.presses))
        truth = {"scene": self.scene.name, "habits": sorted(self.hand.habits), "throws": self.throws}
        truth |= {"turns": self.turns, "slips": self.slips, "sheet": self.sheet}
        self.path.with_suffix(".truth.json").write_text(json.dumps(truth | more))

    def _note(self, slip):
        self.slips.append({"kind": slip, "turn": len(self.turns), "t": round(self.hand.t, 2)})

    def _throw_until_done(self, slip):
        """Gives the turn's entry on the sheet. Throws up to the slip are given the faces that it needs."""
        hand, in_play, points = self.hand, self.dice, 0
        slip_at = self.rng.integers(2) if slip else -1
        for number in range(100):
            if number == slip_at:
                dice = self._throw_with(slip, in_play)
            else:
                dice = self._throw(in_play, like=_leaves_three if number < slip_at else None)
            if self.last_set_in_tray:
                hand.gather(self.other_set)
                hand.withdraw()
                self.last_set_in_tray = False
            gained, faces = scoring(dice)
            if not gained:
                return "Z"
            points += gained
            kept = [die for die in in_play if hand.face(die) in faces]
            in_play = [die for die in in_play if die not in kept]
            if not in_play:
                in_play = self.dice
                continue
            hand.fidget(in_play)
            if number == slip_at and slip == "too-few-kept":
                self._keep_too_few(kept, in_play)
            elif number >= slip_at and (slip in _END_IN_BANK or self._would_bank(points, in_play)):
                break
            elif self.scene.keep != "lying":
                points += self._hold(kept, in_play, may_cheat=not slip) - gained
        return points

    def _would_bank(self, points, in_play):
        return points >= self.bank_at or (len(in_play) <= 2 and self.rng.random() < 0.7)

    def _hold(self, kept, in_play, *, may_cheat):
        """Sets the scoring dice aside, and gives their points as shown. The rules allow a die to be turned to a 1."""
        hand, shown = self.hand, [self.hand.face(die) for die in kept]
        hand.set_aside(kept)
        room = self.scene.keep == "corner" and len(hand.free_spots()) > 1
        if may_cheat and room and len(in_play) > 1 and self.rng.random() < 0.12:
            hand.habits.add("turned")
            hand.set_aside([in_play.pop()], face=1)
            shown.append(1)
        if self.rng.random() < 0.4:
            hand.withdraw()
            hand.wait(self.rng.uniform(0.3, 0.9))
        return scoring(shown)[0]

    def _keep_too_few(self, kept, in_play):
        one, five = sorted(kept, key=self.hand.face)
        if self.scene.keep != "lying":
            self.hand.set_aside([one])
        self._throw([five, *in_play], like=any, verdict="too_few_kept", slip="too-few-kept")
        self.hand.wait(self.rng.uniform(1, 2.5))
        self.hand.set_aside([five], face=5)

    def _throw_with(self, slip, dice):
        """The throw at which the slip is made, or which leads to it."""
        hand = self.hand
        if slip == "floor":
            self._throw(dice, like=any, force="flung", slip=slip)
            hand.wait(self.rng.uniform(1.5, 4))
            return []
        if slip in _SHORT_OF_A_DIE:
            hand.gather(dice)
            self._throw(dice[1:], like=any, verdict=_SHORT_OF_A_DIE[slip], slip=slip)
            hand.wait(self.rng.uniform(0.3, 1.5) + 2 * (slip == "missing"))
            if slip == "missing":
                self.throws[-1]["out"] = 1
                return []
            if slip == "in-hand":
                return self._throw(dice, like=any)
            self._throw(dice[:1], like=any)
            self.throws[-1]["whole"] = sorted(hand.face(die) for die in dice)
            return self.throws[-1]["whole"]
        if slip in _END_IN_Z:
            return self._throw(dice, like=_scores_nothing, slip=slip if slip == "swept" else None)
        like = _has_a_one_and_a_five if slip == "too-few-kept" else _leaves_three
        return self._throw(dice, like=like, slip=slip if slip in ("shadow", "lamp", "spare-dice") else None)

    def _throw(self, dice, *, like=None, force=None, verdict="count", slip=None):
        """Gives the faces, or none if a die left the tray. They are random among those that are `like` it."""
        hand, rng, faces = self.hand, self.rng, []
        while like and not (faces and like(faces)):
            faces = rng.integers(1, 7, len(dice)).tolist()
        hand.gather(dice)
        if rng.random() < 0.6 or self.scene.throw == "cup":
            hand.withdraw()
            hand.wait(rng.uniform(0.1, 0.6))
        if slip == "spare-dice":
            hand.roll_beside(self.spares, 0)
            hand.wait(1.5)
        hand.wind_up()
        if slip:
            self._note(slip)
        throw = hand.throw(dice, faces=faces, force=force)
        verdict = "out" if throw["out"] else verdict
        self.throws.append(
            throw | {"player": self.player, "turn": len(self.turns), "verdict": verdict, "passed": self.passed}
        )
        self.passed, rest_s = False, throw["rest_s"]
        if slip == "shadow":
            hand.shadow_s = rest_s - rng.uniform(0.3, 0.9)
        elif slip == "lamp":
            hand.light = rng.choice([0.6, 1.3]) if hand.light == 1 else 1
        elif slip == "spare-dice":
            hand.roll_beside(self.spares, rng.uniform(0, 1))
        look_s = 0.25 if slip == "swept" else max(0.45, rng.uniform(0.6, 1.4) * hand.pace)
        hand.follow_through(rest_s + look_s, linger=slip == "swept" or rng.random() < 0.3)
        return [] if throw["out"] else throw["dice"]

    def _end_turn(self, entry, slip):
        hand, rng = self.hand, self.rng
        pressed = entry != "Z" and slip != "no-bank"
        if slip == "swept":
            hand.pace = 0.4
            hand.gather(self.dice)
            hand.pace = self.scene.pace
        hand.withdraw()
        if slip == "late-zonk":
            hand.wait(rng.uniform(2, 11))
            self.presses.append((hand.t, "zonk"))
        elif pressed and slip != "late-bank":
            self.presses.append((hand.t, "bank"))
        if slip in (*_END_IN_BANK, "late-zonk", "second-set", "set-beside", "dropped"):
            self._note(slip)
        self.passed = slip == "no-bank"
        self.sheet[self.player].append(entry)
        self.turns.append({"player": self.player, "entry": entry, "pressed": pressed, "end_s": round(hand.t, 2)})
        hand.wait(rng.uniform(0.3, 1.0))
        self._pass_the_dice(slip)

    def _pass_the_dice(self, slip):
        hand, rng = self.hand, self.rng
        if slip in ("second-set", "set-beside"):
            hand.gather(self.other_set)
            if slip == "set-beside":
                hand.gather(self.dice)
                spots = [(-hand.half[0] - 0.027, (5 - 1.6 * n) * self.scene.die) for n in range(8)]
                for die, spot in zip(self.dice, filter(hand.is_free, spots), strict=False):
                    hand.put(die, spot)
            self.dice, self.other_set, self.last_set_in_tray = self.other_set, self.dice, slip == "second-set"
        elif slip or rng.random() < 0.6:  # Otherwise the next player gathers them.
            hand.gather(self.dice)
            if slip == "dropped":
                rest_s = hand.drop(self.dice[:1], rng.uniform(0.02, 0.05))
                hand.follow_through(rest_s + rng.uniform(0.2, 0.8), linger=True)
                hand.gather(self.dice)
            elif rng.random() < 0.2:
                hand.habits.add("put down")
                hand.follow_through(hand.drop(self.dice, 0) + 0.6, linger=False)
        hand.withdraw()
        if slip == "late-bank":
            hand.wait(rng.uniform(0.3, 1.5))
            self.presses.append((hand.t, "bank"))
        hand.seat(*self.seats[self.player])
