"""Pairing, and losing and finding the table."""

from playwright.sync_api import expect

from tests.web.static.taps import control, sheet, tap
from web.access.pairing import Pairing
from web.app import create_app
from web.routes import streams
from zonk_table.view.faults import Fault


def test_a_phone_asks_to_pair_where_there_are_buttons_and_is_sent_to_the_qr_code_where_not(
    server, camera_server, phone, pairing
):
    page = phone(server, paired=False)
    tap(page, "Pair to play")
    expect(page.locator("dialog p").first).to_have_text("Scan the table's QR code with this phone's camera.")
    assert not pairing.waiting

    page = phone(camera_server, paired=False)
    tap(page, "Pair to play")
    expect(page.locator("dialog")).to_contain_text("Hold BANK and ZONK")
    pairing.approve()
    expect(control(page, "New game")).to_be_visible()


def test_the_page_says_when_it_is_offline_and_catches_up(serve, server, phone, game, table, tmp_path, monkeypatch):
    game.start()
    page = phone(server)
    expect(page.locator("#points")).to_have_text("0")
    server.stop()
    expect(page.locator("#banners")).to_contain_text("No contact with the table")
    game.roll()
    monkeypatch.setattr(streams, "MAX_STREAMS", 0)  # It must manage without a stream, too.
    serve(create_app(table, Pairing(tmp_path), hosts=["table.test"]), server.port)
    expect(page.locator("#banners")).to_be_empty()
    tap(page, "Bank 150")
    sheet(page).to_have_text(["150", ""])

    monkeypatch.undo()
    page.context.set_offline(True)
    expect(page.locator("#banners")).to_contain_text("No contact with the table")
    table.fault(Fault.CAMERA, "The camera is unplugged.")
    page.context.set_offline(False)
    expect(page.locator("#banners")).to_contain_text("The camera is unplugged.")


def test_the_page_is_small_and_loads_nothing_from_elsewhere(server, phone):
    loads = phone(server).evaluate(
        "performance.getEntries().filter((load) => 'transferSize' in load).map((load) => load.toJSON())"
    )
    assert all(load["name"].startswith("http://table.test:") for load in loads)
    assert 20_000 < sum(load["transferSize"] for load in loads) < 150_000


def test_the_qr_code_is_renewed_when_another_phone_unpairs_one(server, phone, pairing):
    stranger = pairing.phone(pairing.admit("iPad"))
    page = phone(server)
    tap(page, "Menu", "Phones")
    link = page.locator("dialog a")
    dead = link.get_attribute("href")
    pairing.revoke(stranger.id)
    expect(link).not_to_have_attribute("href", dead)
    assert pairing.is_invite(link.get_attribute("href").partition("=")[2])
