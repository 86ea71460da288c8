"""The demo's hand, filmed by the real reader."""

import pytest

from firmware.demo.thrower import HandMove, Thrower, demo_scene
from firmware.runtime.playback import Playback
from vision.watcher import Watcher
from zonk_table.base.errors import RefusedError
from zonk_table.buttons.names import Button
from zonk_table.game import actions as a
from zonk_table.storage.store import Store


class Demo:
    def __init__(self, store, seed):
        self.scene = demo_scene(seed)
        self.playback = Playback(store, Watcher(self.scene.calibration))
        self.table = self.playback.table
        self.thrower = Thrower(self.scene, lambda: self.table.view)
        self.table.start(a.Start(("Ada", "Bo"), (0, 1), first=0))

    @property
    def game(self):
        return self.table.view.game

    def make(self, move):
        for _ in range(6):
            self.playback.play(self.thrower.frames())
        self.thrower.ask(move)
        self.playback.play(self.thrower.frames())

    def last_throw(self):
        return self.game.throw.dice


@pytest.fixture
def demo(tmp_path):
    with Store(tmp_path) as store:
        yield Demo(store, seed=1)


def test_the_hand_reaches_the_game_only_through_frames_and_makes_one_move_at_a_time(demo):
    demo.playback.play(demo.scene.wait(0.6))
    demo.thrower.ask(HandMove.THROW)
    with pytest.raises(RefusedError):
        demo.thrower.ask(HandMove.CUP)
    frames = list(demo.thrower.frames())
    assert demo.game.throw is None
    demo.playback.play(frames)
    assert demo.last_throw() == demo.scene.thrown


def test_the_hand_keeps_its_dice_after_an_undo(demo):
    demo.make(HandMove.THROW)
    due = demo.game.turn.dice_to_roll
    demo.make(HandMove.THROW)
    kept = demo.scene.kept
    demo.table.act(a.Undo())
    demo.make(HandMove.THROW)
    assert (sorted(demo.scene.kept), len(kept)) == (sorted(kept), 6 - due)
    assert (demo.last_throw(), demo.game.throw.count) == (demo.scene.thrown, due)


def test_a_cup_is_offered_and_a_gentle_throw_counts(demo):
    demo.make(HandMove.CUP)
    assert (sorted(demo.table.view.offer), demo.game.throw) == (list(demo.scene.thrown), None)
    demo.playback.press(Button.BANK)
    assert demo.last_throw() == demo.scene.thrown
    demo.make(HandMove.GENTLE)
    assert demo.last_throw() == demo.scene.thrown


def test_a_gentle_first_throw_is_seen_to_roll_and_counts(demo):
    demo.make(HandMove.GENTLE)
    assert (demo.table.view.offer, demo.last_throw()) == (None, demo.scene.thrown)
