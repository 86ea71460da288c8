import json
import os
import subprocess
import sys

import pytest

from web.access.pairing import Pairing
from zonk_table.base.errors import StorageError


def is_paired(client):
    return client.get("/ui/me").json["paired"]


def code_of(invite):
    return invite.partition("=")[2]


def test_a_phone_asks_and_the_buttons_let_it_in(stranger, pairing):
    stranger.post("/ui/pairing", json={})
    assert pairing.waiting
    assert not is_paired(stranger)
    pairing.approve()
    assert is_paired(stranger)
    assert not pairing.waiting


def test_the_buttons_let_in_only_the_one_phone_that_asked_in_the_last_minute(app, pairing, clock):
    late, first, second = (app.test_client() for _ in range(3))
    pairing.approve()
    late.post("/ui/pairing", json={})
    clock.now += 61
    pairing.approve()
    first.post("/ui/pairing", json={})
    assert second.post("/ui/pairing", json={}).status_code == 429
    pairing.approve()
    assert [is_paired(phone) for phone in (late, first, second)] == [False, True, False]


def test_guessing_is_slowed_for_that_address_but_a_good_invitation_still_works(stranger, pairing, clock):
    def guess(address="192.0.2.1", code="1000-guess"):
        return stranger.post("/ui/pairing", json={"code": code}, environ_base={"REMOTE_ADDR": address}).status_code

    assert [guess() for _ in range(6)] == [401] * 5 + [429]
    assert guess("192.0.2.2") == 401
    clock.now += 60
    assert [guess() for _ in range(6)] == [401] * 5 + [429]
    assert guess(code=code_of(pairing.invite())) == 200


def test_an_invitation_lasts_an_hour_and_cannot_be_redated(pairing, clock):
    code = code_of(pairing.invite())
    clock.now += 3599
    assert pairing.is_invite(code)
    clock.now += 1
    assert not pairing.is_invite(code)
    assert not pairing.is_invite(code.replace("1000-", "4600-"))


def test_a_paired_phone_invites_another(paired_phone, stranger):
    invite = paired_phone().post("/ui/invite", json={}).json
    assert invite["url"].startswith("http://localhost/#pair=")
    stranger.post("/ui/pairing", json={"code": code_of(invite["url"])})
    assert is_paired(stranger)


def test_revoking_a_phone_also_ends_the_invitation_it_came_by(paired_phone, pairing):
    code = code_of(pairing.invite())
    host, guest = paired_phone(), paired_phone()
    host.delete(f"/ui/phones/{guest.get('/ui/me').json['id']}", json={})
    assert guest.post("/ui/pairing", json={"code": code}).status_code == 401
    assert (is_paired(host), is_paired(guest)) == (True, False)


def test_pairing_survives_a_restart_in_a_private_file_without_the_phones_secrets(pairing, tmp_path):
    secret = pairing.admit("iPhone")
    assert Pairing(tmp_path).phone(secret).label == "iPhone"
    assert secret not in (tmp_path / "pairing.json").read_text()
    assert (tmp_path / "pairing.json").stat().st_mode & 0o077 == 0


def test_another_process_gets_the_same_token_and_its_invitation_works(tmp_path):
    program = "import sys, web.access.pairing as m; p = m.Pairing(sys.argv[1]); print(p.script_token(), p.invite())"
    pairing = Pairing(tmp_path)
    token, invite = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).split()
    assert pairing.is_script_token(token)
    assert pairing.is_invite(code_of(invite))


def test_deleting_the_file_revokes_everything_at_once(pairing, tmp_path):
    token, secret = pairing.script_token(), pairing.admit("iPhone")
    (tmp_path / "pairing.json").unlink()
    assert not pairing.is_script_token(token)
    assert pairing.phone(secret) is None


@pytest.mark.parametrize("damage", ["", "[]", '{"version": 1, "token": "", "invite_key": "", "phones": []}'])
def test_a_damaged_file_is_set_aside(tmp_path, damage):
    (tmp_path / "pairing.json").write_text(damage)
    assert not Pairing(tmp_path).is_script_token("")
    assert [path.read_text() for path in tmp_path.glob("pairing.damaged-*")] == [damage]


def test_a_file_of_the_first_version_opens_and_a_newer_one_is_left_alone(tmp_path):
    phone = {"id": "0a", "digest": "cd" * 32, "label": "iPad", "seat": "Ada", "seated_in": 3}
    stored = {"version": 1, "token": "ab" * 24, "invite_key": "ef" * 24, "phones": [phone]}
    path = tmp_path / "pairing.json"
    path.write_text(json.dumps(stored))
    assert Pairing(tmp_path).phones[0].seat == "Ada"
    path.write_text('{"version": 2}')
    with pytest.raises(StorageError, match="newer version"):
        Pairing(tmp_path)
    assert path.read_text() == '{"version": 2}'


def test_a_phone_keeps_its_seat_through_a_rename_unless_the_new_name_has_a_phone(pairing):
    for name in ("Krai", "Bo"):
        pairing.seat(pairing.phone(pairing.admit("iPhone")).id, name, 1)
    pairing.rename_seat("krai", "Kari")
    assert [phone.seat for phone in pairing.phones] == ["Kari", "Bo"]
    pairing.rename_seat("Bo", "Kari")
    assert [phone.seat for phone in pairing.phones] == ["Kari", None]


def test_a_full_disk_refuses_new_phones_and_keeps_the_old(paired_phone, stranger, pairing, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    known = paired_phone()
    monkeypatch.setattr(os, "fsync", full)
    refusal = stranger.post("/ui/pairing", json={"code": code_of(pairing.invite())})
    assert refusal.status_code == 503
    assert "No space left" in refusal.json["error"]
    stranger.post("/ui/pairing", json={})
    pairing.approve()
    assert (is_paired(known), is_paired(stranger)) == (True, False)
