"""A real table, watcher and reader, fed with simulated footage."""

import time
from dataclasses import replace

from vision.reader.reading import read_dice
from vision.watcher import Watcher
from zonk_table.game import events
from zonk_table.table import Table


class Filmed:
    """With `slowdown`, each read takes that many times its CPU time, and the frames that pass meanwhile are dropped."""

    def __init__(self, scene, store, *, calibrated=True, slowdown=0, read=read_dice):
        self.scene, self.t = scene, scene.t
        self.table = Table(store, lambda: self.t)
        self.table.when_stepped = lambda step: self.events.extend((self.t, event) for event in step.events)
        self.watcher = Watcher(scene.calibration if calibrated else None, read=self._timed(read))
        self.events, self.reads = [], 0
        self._slowdown, self._baseline, self._read_s, self._drawing_s = slowdown, None, 0.0, 0.0
        self._free_at = 0.0

    def start(self, **options):
        self.table.start({"players": ["Ada", "Bo"], "first": 0} | options)
        self.play(self.scene.wait(0.4))

    def play(self, *moves):
        for move in moves:
            for frame in move:
                if frame.t >= self._free_at:
                    self.see(frame)

    def see(self, frame):
        if self._baseline != self.table.baseline:
            self._baseline = self.table.baseline
            self.watcher.reset()
        self._read_s = self._drawing_s = 0.0
        began = time.process_time()
        sighting = self.watcher.see(replace(frame, full=lambda: self._draw(frame)))
        spent = time.process_time() - began - self._drawing_s
        self.t = max(self.t, frame.t + (spent + self._read_s * (self._slowdown - 1) if self._slowdown else 0))
        self._free_at = self.t - 0.03 if self._slowdown > 1 else 0
        if sighting:
            self.table.see(sighting)
        self.table.watching(self.watcher.busy)
        self.table.tick()

    def press(self, button):
        self.table.edge(button, True, self.t)
        self.table.edge(button, False, self.t)

    def take(self, kind=events.Thrown | events.Asked):
        """The events of a kind since the last call, each with its time."""
        taken, self.events[:] = [(t, event) for t, event in self.events if isinstance(event, kind)], []
        return taken

    @property
    def game(self):
        return self.table.view.game

    def _draw(self, frame):
        began = time.process_time()
        picture = frame.full()
        self._drawing_s += time.process_time() - began
        return picture

    def _timed(self, read):
        def timed(picture, die_px):
            began = time.process_time()
            reading = read(picture, die_px)
            self._read_s += time.process_time() - began
            self.reads += 1
            return reading

        return timed
