import pytest

from tests.zonk_table.story import ToldReferee
from web.access.pairing import Pairing
from web.app import create_app
from web.server import Server
from zonk_table.base.errors import MalformedError
from zonk_table.game.actions import parse_action, parse_start
from zonk_table.storage.store import Store
from zonk_table.table.inputs import Photo
from zonk_table.table.table import Table


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


class StillTray:
    """A camera that always shows `picture`, 640 by 480."""

    picture = b"a picture"
    saved = None

    def preview(self, *part):
        return self.picture

    photo = preview

    def typed_photo(self):
        return self.picture and Photo(self.picture)

    def calibration(self):
        return self.saved

    def propose(self):
        outline = [[100, 80], [540, 80], [540, 400], [100, 400]]
        return {
            "calibration": {"image_size": [640, 480], "die_px": 30, "tray": outline},
            "warnings": [{"code": "glare", "text": "There is glare in the tray."}],
        }

    def save(self, calibration):
        if not isinstance(calibration, dict):
            raise MalformedError("A calibration is a JSON object.")
        self.saved = calibration
        return {"calibration": calibration, "warnings": []}


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def referee():
    return ToldReferee()


@pytest.fixture
def table(tmp_path, clock, referee):
    with Store(tmp_path) as store:
        yield Table(store, clock, referee=referee)


@pytest.fixture
def play(table):
    """Starts a game or takes an action, given as a script would post it, and gives the game."""

    def post(body):
        view = table.start(parse_start(body)) if "players" in body else table.act(parse_action(body))
        return view.game_json()

    return post


@pytest.fixture
def pairing(tmp_path, clock):
    return Pairing(tmp_path, clock=clock)


@pytest.fixture
def still_tray():
    return StillTray()


@pytest.fixture
def tray(still_tray):
    return still_tray


@pytest.fixture
def app(table, pairing, tray):
    return create_app(table, pairing, tray=tray, hosts=["table.test"])


@pytest.fixture
def stranger(app):
    return app.test_client()


@pytest.fixture
def script(app, pairing):
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {pairing.script_token()}"
    return client


@pytest.fixture
def paired_phone(app, pairing):
    def pair():
        client = app.test_client()
        assert client.post("/ui/pairing", json={"code": pairing.invite().partition("=")[2]}).status_code == 200
        return client

    return pair


@pytest.fixture
def serve():
    """Starts an app on loopback, and stops it after the test."""
    servers = []

    def start(app, port=0):
        servers.append(Server(app, "127.0.0.1", port))
        servers[-1].start()
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
