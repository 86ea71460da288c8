"""The page in a real Chromium, over plain HTTP under a name that is not localhost, as phones meet it."""

import io
import os
import shutil

import pytest
from PIL import Image

from web.app import create_app
from zonk_table.referee.observation import Observation

playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need `pip install playwright`")
expect = playwright.expect

BROWSERS = (os.environ.get("ZONK_BROWSER", "chromium"), "chromium-browser", "google-chrome")
PATIENCE_MS = 30_000
# The page's clock moves only when a test moves it, so that a slow machine cannot stretch the time between two taps.
FAKE_CLOCK = "window.now = 0; performance.now = () => now;"


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("no browser: install Chromium (`sudo apt install chromium`), or set ZONK_BROWSER to Chrome's path")
    expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        flags = ["--host-resolver-rules=MAP table.test 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
        yield driver.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def tray():
    """Most of these tables have no camera."""


@pytest.fixture
def camera_server(serve, table, pairing, still_tray, jpeg):
    """A table with buttons and a calibrated camera."""
    still_tray.picture, still_tray.saved = jpeg, still_tray.propose()["calibration"]
    return serve(create_app(table, pairing, tray=still_tray, hosts=["table.test"], buttons=True))


@pytest.fixture
def see(table, referee, jpeg):
    """Has the camera find these things in the tray."""

    def show(*findings, offer=None, marks=()):
        referee.findings, referee.offer, referee.marks = findings, offer, marks
        table.see(Observation(0, (), picture=lambda: jpeg))

    return show


@pytest.fixture
def server(serve, app):
    return serve(app)


@pytest.fixture
def phone(browser, pairing):
    """Opens a new phone on a server. Any script error or breach of the content security policy fails the test."""
    contexts, errors = [], []

    def open_page(server, *, paired=True, before_load="", **options):
        defaults = {"viewport": {"width": 320, "height": 640}, "locale": "en-GB", "reduced_motion": "reduce"}
        contexts.append(browser.new_context(**defaults | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(FAKE_CLOCK + before_load)
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.goto(f"http://table.test:{server.port}{pairing.invite() if paired else '/'}")
        expect(page.locator("#stage > *").first).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


class Game:
    """Plays on the table as a script would, behind the phones' backs. `game["field"]` is the game as it is now."""

    def __init__(self, script):
        self._script = script

    def __getitem__(self, field):
        return self._script.get("/api/game").json[field]

    def start(self, players=("Ada", "Bo"), **fields):
        answer = self._script.post("/api/games", json={"players": players, "first": 0} | fields)
        assert answer.status_code == 201, answer.json

    def act(self, kind, **fields):
        answer = self._script.post("/api/game/actions", json={"type": kind} | fields)
        assert answer.status_code == 200, answer.json

    def roll(self, dice="123356"):
        self.act("roll", dice=[int(die) for die in dice])

    def turns(self, count, dice="123356"):
        for _ in range(count):
            self.roll(dice)
            self.act("bank")

    @property
    def sheet(self):
        return [player["rounds"] for player in self["players"]]


@pytest.fixture
def game(script):
    return Game(script)


@pytest.fixture(scope="session")
def jpeg():
    picture = io.BytesIO()
    Image.new("RGB", (640, 480), "green").save(picture, "JPEG")
    return picture.getvalue()
