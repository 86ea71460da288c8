"""The page in a real Chromium, over plain HTTP under a name that is not localhost, as phones meet it."""

import io
import json
import os
import shutil

import pytest
from flask import Blueprint, Response
from PIL import Image

from web.access.pairing import Pairing
from web.app import create_app
from web.routes import streams
from zonk_table.referee.observation import Arrival, Observation, SeenDie

playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need `pip install playwright`")
expect = playwright.expect

BROWSERS = (os.environ.get("ZONK_BROWSER", "chromium"), "chromium-browser", "google-chrome")
PATIENCE_MS = 20_000
GAME = {"players": ["Ada", "Bo"], "first": 0}
THROW = {"type": "roll", "dice": [1, 2, 3, 3, 5, 6]}
TOO_SMALL = """[...document.querySelectorAll("button, a, select")].filter((each) => {
    const {width, height} = each.getBoundingClientRect();
    return width && Math.min(width, height) < 43.5;
}).map((each) => each.outerHTML)"""


@pytest.fixture(scope="module")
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
def server(serve, app):
    return serve(app)


@pytest.fixture
def phone(browser, pairing):
    """Opens a new phone on a server. Any script error or breach of the content security policy fails the test."""
    contexts, errors = [], []

    def open_page(server, *, paired=True, **options):
        defaults = {"viewport": {"width": 320, "height": 640}, "locale": "en-GB", "reduced_motion": "reduce"}
        contexts.append(browser.new_context(**defaults | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.goto(f"http://table.test:{server.port}{pairing.invite() if paired else '/'}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="module")
def jpeg():
    picture = io.BytesIO()
    Image.new("RGB", (640, 480), "green").save(picture, "JPEG")
    return picture.getvalue()


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def throw(page, dice, points):
    expect(page.locator("#stage")).to_contain_text(f"Throw {len(dice)} dice")
    page.keyboard.type(dice)
    expect(page.locator("#points")).to_have_text(points)


def sheet(page):
    return expect(page.locator(".sheet tbody td"))


def test_two_phones_play_a_game_with_a_correction_a_cheat_and_a_rematch(server, phone, pairing, table):
    ada, bo = phone(server), phone(server, paired=False)
    tap(bo, "Pair to play")
    expect(ada.locator("#banners")).to_contain_text("A phone asks to pair")
    pairing.approve()
    expect(bo.locator("#stage")).to_contain_text("New game")
    assert "pair=" not in ada.url

    tap(ada, "New game")
    for name in ("Bo", "Ada"):
        ada.get_by_label("Name").fill(name)
        ada.keyboard.press("Enter")
    tap(ada, "Move Ada up")
    tap(ada, "House rules")
    ada.get_by_label("Target", exact=True).fill("1200")
    tap(ada, "Start")
    for page, name, roll in ((ada, "Ada", "6"), (bo, "Bo", "2")):
        tap(page, "Take a seat")
        tap(page, name)
        expect(page.locator("dialog")).to_be_hidden()
        expect(page.locator("#stage h2")).to_have_text(name)
        tap(page, roll)

    throw(ada, "123356", "150")
    expect(bo.get_by_label("5, scores")).to_be_visible()
    bo.get_by_label("2, does not score").click()
    tap(bo, "5")
    expect(ada.locator(".note")).to_have_text("Ada's throw was corrected to 1 3 3 5 5 6.")
    tap(ada, "Tell 50 more")
    expect(ada.locator(".tally b")).to_have_text("250")
    expect(bo.locator("#points")).to_have_text("200")
    expect(bo.locator(".tally")).to_have_count(0)
    tap(ada, "Bank 200")
    sheet(bo).to_have_text(["250", ""])
    tap(bo, "Challenge")
    expect(ada.locator("#stage")).to_contain_text("Ada is guilty!True tally200Told250")
    sheet(ada).to_have_text(["Zcheat", ""])

    tap(bo, "Play on")
    bo.keyboard.type("223346")
    expect(ada.locator("#moment")).to_contain_text("Nothing scored")
    expect(ada.locator("#call")).to_have_text("Zonk for Bo: nothing scored. Ada to play.")
    throw(ada, "111123", "1,100")
    for told in ("1,150", "1,200"):
        tap(ada, "Tell 50 more")
        expect(ada.locator(".tally b")).to_have_text(told)
    tap(ada, "Bank 1,100")
    expect(bo.locator("#stage h2")).to_have_text("Ada wins!")
    tap(bo, "Reveal the cheats")
    expect(bo.locator("#scores")).to_contain_text("Ada got away with itRound 2: had 1,100, and told 1,200.")
    expect(bo.locator(".chart polyline")).to_have_count(2)

    tap(bo, "Menu")
    tap(bo, "History")
    expect(bo.locator(".standings tr", has_text="Ada").locator("td")).to_have_text(["1/1", "1,200", "50%", "600"])
    with bo.expect_download() as download:
        bo.get_by_role("link", name="Export").click()
    assert json.loads(download.value.path().read_text())["winner"] == 0
    tap(ada, "Rematch")
    expect(ada.locator("#stage")).to_contain_text("Who starts?")
    assert table.view.game["target"] == 1200


def test_one_tablet_without_a_seat_runs_the_table(server, phone, table):
    table.start(GAME | {"rules": {"keeping": "choose"}})
    tablet = phone(server, viewport={"width": 1024, "height": 768})
    throw(tablet, "123356", "150")
    tap(tablet, "Set aside")
    tap(tablet, "Take back the 5")
    tap(tablet, "Done")
    expect(tablet.locator("#points")).to_have_text("100")
    expect(tablet.locator("dialog")).to_be_hidden()
    tablet.keyboard.type("22234")
    tap(tablet, "Bank 300")
    tablet.get_by_role("button", name="Undo").dblclick(delay=30)
    tap(tablet, "Bank 300")
    tap(tablet, "Challenge")
    tap(tablet, "Bo (2 left)")
    expect(tablet.locator("#stage h2")).to_have_text("Ada is innocent.")

    tap(tablet, "300")
    tablet.get_by_label("Points").fill("350")
    tap(tablet, "Save")
    tap(tablet, "Foul")
    tap(tablet, "Out of the tray")
    sheet(tablet).to_have_text(["350edited", "Zoff tray"])
    tap(tablet, "Menu")
    tap(tablet, "Players")
    tablet.get_by_label("Name").fill("Cy")
    tap(tablet, "Join")
    expect(tablet.locator(".lane")).to_have_count(3)
    tap(tablet, "Away: Bo")
    expect(tablet.locator(".lane").nth(1)).to_contain_text("away")
    tap(tablet, "Leave: Cy")
    expect(tablet.locator(".lane").nth(2)).to_contain_text("left")
    tablet.keyboard.press("Escape")
    tap(tablet, "Menu")
    tap(tablet, "Pause")
    expect(tablet.locator("#stage h2")).to_have_text("Paused")


def test_an_undone_bank_leaves_no_pad_that_the_phone_does_not_show(server, phone, table):
    table.start(GAME)
    ada = phone(server)
    tap(ada, "Take a seat")
    tap(ada, "Ada")
    table.act(THROW)
    tap(ada, "Tell 50 less")
    expect(ada.locator(".tally b")).to_have_text("100")
    table.act({"type": "bank"})
    with ada.expect_response("**/actions"):
        table.act({"type": "undo"})
    expect(ada.locator(".tally b")).to_have_text("150")
    assert table.act({"type": "bank"})["players"][0]["rounds"] == [150]


def test_the_page_says_when_it_is_offline_and_catches_up(serve, server, phone, table, tmp_path, monkeypatch):
    table.start(GAME)
    page = phone(server)
    expect(page.locator("#points")).to_have_text("0")
    server.stop()
    expect(page.locator("#banners")).to_contain_text("No contact with the table")
    table.act(THROW)
    monkeypatch.setattr(streams, "MAX_STREAMS", 0)  # It must manage without a stream, too.
    serve(create_app(table, Pairing(tmp_path), hosts=["table.test"]), server.port)
    expect(page.locator("#banners")).to_be_empty()
    tap(page, "Bank 150")
    sheet(page).to_have_text(["150", ""])

    monkeypatch.undo()
    page.context.set_offline(True)
    expect(page.locator("#banners")).to_contain_text("No contact with the table")
    table.fault("camera", "The camera is unplugged.")
    page.context.set_offline(False)
    expect(page.locator("#banners")).to_contain_text("The camera is unplugged.")


def test_hostile_and_long_names_stay_text_and_fit_a_small_norwegian_phone(server, phone, table):
    names = ["W" * 24, "<img src=x onerror=f()>", "{1} $& </td>", "مريم", "__proto__", "🎲" * 24]
    table.start({"players": names, "first": 0})
    for action in [THROW, {"type": "bank"}] * 6 + [THROW]:
        table.act(action)
    page = phone(server, locale="nb-NO")
    expect(page.locator(".lane .name")).to_have_text(names)
    expect(page.locator("#stage")).to_contain_text("Kast 4 terninger, eller bank")
    for path in ([], ["Utfordre"], ["Regelbrudd"], ["Meny", "Nytt spill"], ["Meny", "Spillere"], ["Meny", "Historikk"]):
        for name in path:
            tap(page, name)
        expect(page.locator("dialog[open]" if path else "main")).to_contain_text(names[1])
        assert page.evaluate("[document.documentElement, dialog].every((box) => box.scrollWidth <= 320)"), path
        assert page.evaluate(TOO_SMALL) == []
        assert page.locator("img").count() == 0
        page.keyboard.press("Escape")


def test_the_first_phone_calibrates_and_only_paired_phones_see_a_questions_picture(
    serve, phone, table, pairing, still_tray, jpeg
):
    still_tray.picture = jpeg
    server = serve(create_app(table, pairing, tray=still_tray, hosts=["table.test"]))
    page = phone(server)
    tap(page, "Find the tray")
    expect(page.locator("dialog")).to_contain_text("There is glare in the tray.")
    area = page.locator(".editor").bounding_box()
    page.get_by_label("Point 1;").hover()
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] / 4, area["y"] + area["height"] / 4)
    page.mouse.up()
    tap(page, "Add a hold corner")
    page.get_by_label("Point 1;").press("ArrowRight")
    tap(page, "Save")
    expect(page.locator("dialog")).to_contain_text("Saved.")
    assert still_tray.saved["tray"][0] == pytest.approx([160, 120], abs=3)
    assert still_tray.saved["hold"][0] == pytest.approx([103, 80], abs=1)
    tap(page, "Done")

    table.start(GAME)
    five = tuple(SeenDie(n, n, 100 * n, 200, arrival=Arrival.ROLLED, travel=5) for n in range(1, 6))
    table.see(Observation(1.0, five, jpeg=jpeg))
    onlooker = phone(server, paired=False)
    expect(onlooker.locator("#stage")).to_contain_text("only five dice")
    expect(onlooker.locator("img")).to_have_count(0)
    expect(page.locator("#stage img")).to_have_js_property("naturalWidth", 640)
    page.get_by_role("button", name="Out of the tray").click()
    sheet(onlooker).to_have_text(["Zoff tray", ""])


def test_the_demo_pairs_itself_and_mounts_its_module_with_nothing_from_elsewhere(serve, phone, table, pairing):
    module = "export const mount = async (card, {post, lang}) => card.append(lang, (await post('/ui/demo/go')).said);"
    extra = Blueprint("demo", __name__)
    extra.get("/ui/demo/demo.js", endpoint="module")(lambda: Response(module, mimetype="text/javascript"))
    extra.post("/ui/demo/go", endpoint="go")(lambda: {"said": " went"})
    page = phone(serve(create_app(table, pairing, hosts=["table.test"], extras=[extra], demo=True)), paired=False)
    expect(page.locator("#demo")).to_have_text("en went")
    loads = page.evaluate(
        "performance.getEntries().filter((load) => 'transferSize' in load).map((load) => load.toJSON())"
    )
    assert all(load["name"].startswith("http://table.test:") for load in loads)
    assert 20_000 < sum(load["transferSize"] for load in loads) < 150_000
