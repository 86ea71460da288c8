"""The whole program on a simulated scene's clock, without its threads, and a script that talks to it."""

import shutil
from contextlib import ExitStack
from pathlib import Path

from firmware.runtime.program import Program
from firmware.settings import Settings
from tests.vision.footage import Scene
from zonk_table.buttons.names import Button
from zonk_table.storage.store import Store


class Running(ExitStack):
    def __init__(self, data, *, calibrated=True, scene=None, **settings):
        super().__init__()
        self.scene = scene or Scene(1, (960, 600), small=True)
        settings = Settings(data=data, **settings)
        if calibrated:
            self.scene.calibration.save(settings.calibration_path)
        store = self.enter_context(Store(data))
        self.program = self.enter_context(Program(settings, store, clock=lambda: self.scene.t))
        self.table = self.program.table
        app = self.program.create_app(demo=True)
        self.stranger, self.script = app.test_client(), app.test_client()
        self.script.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.program.pairing.script_token()}"

    @property
    def game(self):
        return self.script.get("/api/game").json

    def start(self, **options):
        assert self.script.post("/api/games", json={"players": ["Ada", "Bo"], "first": 0} | options).status_code == 201

    def act(self, type, **fields):
        answer = self.script.post("/api/game/actions", json={"type": type, **fields})
        assert answer.status_code == 200, answer.json

    def press(self, button):
        self.table.edge(Button(button), True, self.scene.t)
        self.wait(0.1)
        self.table.edge(Button(button), False, self.scene.t)

    def film(self, *moves):
        for move in moves:
            for frame in move:
                self.program.watching.see(frame)
                self.program.tick()

    def wait(self, seconds):
        """Time passes with no frames, which is quick."""
        for _ in range(round(seconds * 10)):
            self.scene.t += 0.1
            self.program.tick()

    def report(self, path):
        """Saves a report, and copies it from the data folder, even if it is held back."""
        number = int(self.script.post("/ui/reports", json={}).json["id"])
        return Path(shutil.copy(self.table.store.folder.path / f"reports/report-{number:06}.zip", path))
