"""A real table, watcher, referee and reader, fed with simulated footage."""

from firmware.runtime.playback import Playback
from vision.watcher import Watcher
from zonk_table.buttons.names import Button
from zonk_table.game import events
from zonk_table.game.actions import parse_action, parse_start
from zonk_table.table.listener import Listener


class Filmed(Listener):
    def __init__(self, scene, store, *, watcher=None, referee=None):
        self.scene, self.events = scene, []
        self.watcher = watcher or Watcher(scene.calibration)
        self.playback = Playback(store, self.watcher, referee=referee, listeners=[self])
        self.table = self.playback.table

    def stepped(self, step, view):
        self.events += [(self.playback.t, event) for event in step.events]

    def start(self, **options):
        self.table.start(parse_start({"players": ["Ada", "Bo"], "first": 0} | options))
        self.play(self.scene.wait(0.4))

    def play(self, *moves):
        for move in moves:
            self.playback.play(move)

    def press(self, button):
        self.playback.press(Button(button))

    def act(self, kind, **fields):
        return self.table.submit(parse_action({"type": kind, **fields}))

    def take(self, kind=events.Thrown | events.Asked):
        """The events of a kind since the last call, each with its time."""
        taken, self.events = [(t, event) for t, event in self.events if isinstance(event, kind)], []
        return taken

    @property
    def game(self):
        return self.table.view.game_json()
