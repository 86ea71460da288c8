"""Rendered frames of an honest turn, and of one with a turned die, look the same from outside once dice are held."""

import logging

import pytest

from firmware.panel import lamps, screens
from firmware.runtime import decision_log
from firmware.runtime.playback import Playback
from tests.vision.footage import Scene
from vision.watcher import Watcher
from zonk_table.buttons.names import Button
from zonk_table.game.actions import Challenge, Start
from zonk_table.storage.store import Store
from zonk_table.table.listener import Listener


class Outside(Listener):
    """All that players can see or hear at each step."""

    def __init__(self):
        self.moments = []

    def stepped(self, step, view):
        lit = [lamps.lit(view, tenth / 10) for tenth in range(20)]
        self.moments.append((view.game_json(), view.cue, view.game.pictures, lit))


def play_turn(folder, caplog, thrown, held, turn):
    caplog.clear()
    scene, outside = Scene(11), Outside()
    with Store(folder) as store:
        playback = Playback(store, Watcher(scene.calibration), listeners=[outside, decision_log.DecisionLog()])
        playback.table.start(Start(("Ada", "Bo"), (0, 1), first=0))
        for move in (scene.wait(0.5), scene.throw(thrown), scene.wait(0.8)):
            playback.play(move)
        outside.moments.clear()  # the throw itself is public while it lies there
        for move in (scene.hold(held, turn=turn), scene.wait(2)):
            playback.play(move)
        view = playback.table.view
        at_rest = (view.status, screens.draw(view, None, 0).tobytes())
        for move in (scene.throw((5, 2, 3, 4)), scene.wait(0.8)):
            playback.play(move)
        playback.press(Button.BANK)
        playback.finish()
        public = (list(outside.moments), at_rest, caplog.messages)
        return public, playback.table.act(Challenge(1)).game.verdict


@pytest.fixture
def turns(tmp_path, caplog):
    caplog.set_level(logging.INFO, decision_log.log.name)
    honest = play_turn(tmp_path / "honest", caplog, (1, 5, 2, 3, 4, 6), [5, 1], None)
    turned = play_turn(tmp_path / "turned", caplog, (2, 5, 2, 3, 4, 6), [5, 2], (2, 1))
    return honest, turned


def test_only_a_challenge_tells_a_turned_die_from_an_honest_hold(turns):
    (honest, innocent), (turned, guilty) = turns
    assert (innocent.guilty, guilty.guilty) == (False, True)
    assert turned == honest
    moments, _, logged = honest
    assert [game["last_event"]["type"] for game, *_ in moments] == ["hold", "throw", "bank"]
    assert logged == [
        "camera: Ada throws six dice",
        "camera: Ada sets dice aside",
        "camera: Ada throws four dice",
        "button: Ada banks 200",
    ]
