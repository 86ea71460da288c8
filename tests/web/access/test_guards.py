import json
import re
import socket

import pytest
from flask import Blueprint
from hypothesis import given, settings
from hypothesis import strategies as st

from web.app import create_app

GAME = {"players": ["Ada", "Bo"], "first": 0}


def routes(app):
    """Each method and address that the app serves, so that a new route cannot escape these tests."""
    return sorted(
        (method, re.sub("<.*?>", "1", rule.rule))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    )


def test_nothing_changes_without_pairing(app, stranger):
    changes = [(method, path) for method, path in routes(app) if method != "GET" and path != "/ui/pairing"]
    assert len(changes) >= 7
    for method, path in changes:
        for authorization in ("", "Bearer", "Bearer wrong", "Bearer æ"):
            answer = stranger.open(path, method=method, json=GAME, headers={"Authorization": authorization})
            assert answer.status_code == 401, path


@pytest.mark.parametrize("path", ["camera.jpg", "photo.jpg", "calibration", "pictures/1", "phones"])
def test_pictures_and_settings_need_pairing(stranger, paired_phone, path):
    assert stranger.get(f"/ui/{path}").status_code == 401
    assert paired_phone().get(f"/ui/{path}").status_code in (200, 404)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Content-Type": "text/plain"},
    ],
)
def test_another_page_cannot_use_a_paired_phone(table, paired_phone, headers):
    phone, own = paired_phone(), {"Origin": "http://localhost", "Content-Type": "application/json"}
    assert phone.post("/api/games", data=json.dumps(GAME), headers=own | headers).status_code == 401
    assert table.view.game is None
    assert phone.post("/api/games", data=json.dumps(GAME), headers=own).status_code == 201


def test_the_table_answers_only_to_its_own_names(script):
    machine = socket.gethostname()
    for host in ("192.0.2.7:8000", "[::1]:80", "LOCALHOST", "table.test.", machine, f"{machine.split('.')[0]}.local"):
        assert script.get("/ui/state", headers={"Host": host}).status_code == 200, host
    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test", "table.test@other.test", "table.test:x"):
        assert script.get("/ui/state", environ_overrides={"HTTP_HOST": host}).status_code == 400, host


def test_the_demo_pairs_its_own_page_only_and_guards_its_extras(table, pairing):
    extra = Blueprint("extra", __name__)
    extra.post("/ui/demo/throw")(lambda: {"thrown": True})
    browser = create_app(table, pairing, extras=[extra], demo=True).test_client()
    assert browser.post("/ui/pairing", json={}, headers={"Origin": "http://other.test"}).status_code == 401
    assert browser.post("/ui/demo/throw", json={}).status_code == 401
    browser.post("/ui/pairing", json={})
    assert browser.post("/ui/demo/throw", json={}).json == {"thrown": True}


@pytest.mark.parametrize("path", ["/", "/ui/state", "/nowhere"])
def test_every_answer_carries_the_content_security_policy(stranger, path):
    policy = stranger.get(path).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("name", ["../app.py", "..%2fapp.py", "%2e%2e/pairing.py", "main.js%00"])
def test_no_request_names_a_file(stranger, name):
    assert stranger.get(f"/ui/static/{name}").json == {"error": "There is nothing at this address."}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not valid JSON"),
        (b"\xff\xfe\xfd", 400, "not valid JSON"),
        (b'{"first": NaN}', 400, "not valid JSON"),
        (b'{"first": 1e999}', 400, "not valid JSON"),
        (b'{"players": ["\\ud800", "Bo"]}', 400, "not valid JSON"),
        (b"9" * 5000, 400, "not valid JSON"),
        (b"[" * 9 + b"]" * 9, 400, "8 levels"),
        (b"[" * 8 + b"]" * 8, 400, "must be an object"),
        (b"[" * 30000 + b"]" * 30000, 400, "8 levels"),
        (b" " * 65537, 413, "64 kB"),
        (json.dumps({"players": ["A" * 25, "Bo"]}).encode(), 400, "24 characters"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_each_limit_is_refused_by_name(script, body, status, cause):
    refusal = script.post("/api/games", data=body)
    assert refusal.status_code == status
    assert cause in refusal.json["error"]


def test_an_error_in_one_request_is_logged_without_secrets_and_the_next_works(script, tray, pairing, caplog):
    tray.propose = lambda: 1 / 0
    failure = script.post("/ui/calibration/proposal")
    assert failure.status_code == 500
    assert "ZeroDivisionError" in caplog.text
    assert "ZeroDivisionError" not in failure.text
    assert pairing.script_token() not in caplog.text
    assert script.post("/api/games", json=GAME).status_code == 201


KEYS = "type dice player players points throw question option round name away version code rules first reason"
WORDS = "roll hold bank undo foul pad challenge correct answer close amend pause resume away join leave Z absent zonk"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 7) | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=8,
)
OBJECTS = st.builds(
    lambda kind, fields: fields | {"type": kind},
    st.sampled_from(WORDS.split()),
    st.dictionaries(st.sampled_from(KEYS.split()), JSON, max_size=4),
)
HEADER_TEXT = st.text(st.characters(min_codepoint=32, max_codepoint=255), max_size=12)
HEADERS = ["ORIGIN", "COOKIE", "AUTHORIZATION", "ACCEPT_ENCODING", "IF_NONE_MATCH", "RANGE", "USER_AGENT"]


def test_no_request_causes_a_server_error(app, play, script, paired_phone, stranger, caplog):
    play(GAME)
    play({"type": "roll", "dice": [1, 2, 3, 3, 5, 6]})
    clients = st.sampled_from([script, paired_phone(), stranger])
    targets = st.sampled_from([route for route in routes(app) if not route[1].endswith("/events")])

    @settings(max_examples=4 * settings.default.max_examples)
    @given(
        clients,
        targets | st.just(("POST", "/api/game/actions")),
        st.just("") | st.integers().map(str) | st.text(max_size=5),
        st.dictionaries(st.sampled_from(["before", "limit"]), st.integers().map(str) | st.text(max_size=4)),
        st.dictionaries(st.sampled_from([f"HTTP_{name}" for name in HEADERS]), HEADER_TEXT, max_size=1),
        (OBJECTS | JSON).map(json.dumps) | st.binary(max_size=20),
    )
    def fuzz(client, target, last_part, query, headers, body):
        method, path = target
        answer = client.open(
            re.sub("1$", lambda _: last_part.replace("?", ""), path),
            method=method,
            query_string=query,
            environ_overrides=headers,
            data=body,
            content_type="application/json",
        )
        assert answer.status_code < 500
        assert answer.status_code < 400 or answer.json["error"]

    fuzz()
    assert not caplog.records
