"""Who gets to see the hotspot's password."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from firmware.host import hotspot
from tests.firmware.running import Running

PASSWORD = "kqzvmhtrwbep"


@pytest.fixture
def running(tmp_path, monkeypatch):
    monkeypatch.setattr(hotspot, "STATUS_FILE", tmp_path / "status")
    hotspot.STATUS_FILE.write_text(f"Zonk Table\n{PASSWORD}\n\nWi-Fi is switched off.\n")
    with Running(tmp_path / "data", port=80) as running:
        running.start()
        yield running


def test_the_password_is_on_the_card_and_in_no_other_answer_report_or_backup(running, tmp_path):
    card = running.script.get("/ui/table/hotspot").json
    assert (card["name"], card["password"], card["url"]) == ("Zonk Table", PASSWORD, "http://10.42.0.1")
    rules = running.stranger.application.url_map.iter_rules()
    paths = [rule.rule for rule in rules if "GET" in rule.methods and not rule.arguments]

    def telling(client):
        for path in paths:
            with client.get(path) as answer:
                body = next(answer.response) if answer.mimetype == "text/event-stream" else answer.data
                if PASSWORD.encode() in body:
                    yield path

    assert (list(telling(running.stranger)), list(telling(running.script))) == ([], ["/ui/table/hotspot"])
    with running.script.get("/ui/table/backup.zip") as backup:
        for file in (BytesIO(backup.data), running.report(tmp_path / "report.zip")):
            with ZipFile(file) as archive:
                assert not any(PASSWORD.encode() in archive.read(name) for name in archive.namelist())


def test_the_self_test_says_why_the_hotspot_cannot_start(running):
    network = running.script.post("/ui/table/self-test", json={}).json[-1]
    assert network == {"status": "WARN", "name": "network", "text": "The hotspot may not start. Wi-Fi is switched off."}


def test_a_table_without_a_hotspot_offers_no_card(running):
    hotspot.STATUS_FILE.unlink()
    assert not running.script.get("/ui/table").json["has_hotspot"]
    assert running.script.get("/ui/table/hotspot").status_code == 409
