"""The page on small phones, on a TV, and propped up on the table."""

from playwright.sync_api import expect

from tests.web.static.taps import tap
from zonk_table.game.findings import Doubt, DoubtfulThrow, Throw
from zonk_table.view.faults import Fault

TOO_SMALL = """[...document.querySelectorAll("button, a, select")].filter((each) => {
    const {width, height} = each.getBoundingClientRect();
    return width && Math.min(width, height) < 43.5;
}).map((each) => each.outerHTML)"""

# Like an iPhone, this browser is silent until it has been asked to speak during a tap.
IPHONE_VOICE = """window.heard = [];
let allowed = false;
speechSynthesis.speak = ({text}) => {
    allowed ||= ["click", "touchend", "change"].includes(window.event?.type);
    if (allowed) heard.push(text);
};"""
WAKE_LOCK = "window.locks = []; navigator.wakeLock = {request: async () => locks[locks.push({released: false}) - 1]};"


def test_odd_and_long_names_stay_text_and_fit_a_small_norwegian_phone(server, phone, game):
    names = ["W" * 24, "<img src=x onerror=f()>", "{1} $& </td>", "مريم", "__proto__", "🎲" * 24]
    game.start(names)
    game.turns(6)
    game.roll()
    page = phone(server, locale="nb-NO")
    expect(page.locator(".lane .name")).to_have_text(names)
    expect(page.locator("#stage")).to_contain_text("Kast 4 terninger, eller bank")
    menu = (["Meny", name] for name in ("Nytt spill", "Spillere", "Historikk"))
    for path in ([], ["Utfordre"], ["Mer", "Regelbrudd"], *menu):
        tap(page, *path)
        expect(page.locator("dialog[open]" if path else "main")).to_contain_text(names[1])
        assert page.evaluate("[document.documentElement, dialog].every((box) => box.scrollWidth <= 320)"), path
        assert page.evaluate(TOO_SMALL) == []
        assert page.locator("img").count() == 0
        page.keyboard.press("Escape")
        expect(page.locator("dialog")).to_be_hidden()


def test_a_small_phone_shows_the_totals_the_felt_and_what_to_do_without_scrolling(
    camera_server, phone, game, table, see
):
    game.start(["Ingebjørg", "Torbjørn", "Anne-Marie", "Kristoffer", "Åse", "Ola"], first=None, rules={"target": 2000})
    page = phone(camera_server, locale="nb-NO", viewport={"width": 360, "height": 640})

    def fits(words):
        expect(page.locator("main")).to_contain_text(words)
        for part in ("#totals", "#felt", "#controls"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        assert page.evaluate("stage.scrollHeight <= stage.clientHeight + 1"), words

    fits("Hvem begynner?")
    for die in "632451":
        game.roll(die)
    game.turns(6, "111234")
    game.roll()
    fits("Kast 4 terninger, eller bank")
    see(offer=(1, 2, 3, 4))
    fits("Tell disse terningene")
    see(DoubtfulThrow(Doubt.MISSING, (1, 2, 3)))
    see(Throw((1, 2, 3, 3, 4, 6)))
    fits("1 kast venter på svaret")
    game.act("undo")
    game.act("undo")
    table.fault(Fault.CAMERA, "The camera is unplugged.")
    fits("Dere kan taste inn kastene")
    page.set_viewport_size({"width": 320, "height": 480})  # Too small for it all, so it scrolls, and nothing overlaps.
    assert page.evaluate("controls.getBoundingClientRect().bottom <= sheet.getBoundingClientRect().top")
    page.set_viewport_size({"width": 360, "height": 640})
    game.act("pad", points=850)
    game.act("bank")
    fits("Ingebjørg vinner!")


def test_a_tv_shows_the_sheet_beside_the_reveal_and_the_race_at_the_end(server, phone, game):
    game.start(["Ada", "Bo", "Cy", "Di", "Ed", "Flo"], rules={"target": 1000})
    for _ in range(25):
        game.roll()
        game.act("pad", points=50)
        game.act("bank")
    game.act("close")
    tv = phone(server, paired=False, viewport={"width": 1920, "height": 1080})
    for part in (".sheet thead", ".sheet tbody tr:last-child", ".chart", ".reveal h2", "#stage h2"):
        expect(tv.locator(part)).to_be_in_viewport(ratio=0.95)


def test_after_a_reload_the_page_asks_for_one_tap_and_then_speaks(server, phone, game):
    game.start()
    page = phone(server, before_load=IPHONE_VOICE)
    tap(page, "Menu")
    tap(page, page.get_by_label("Spoken calls"))
    page.reload()
    expect(page.locator("#banners")).to_have_text("Tap anywhere to hear the calls.")
    page.locator("#stage h2").click()
    expect(page.locator("#banners")).to_be_empty()
    game.roll()
    expect(page.locator("#points")).to_have_text("150")
    assert page.evaluate("heard.at(-1)") == "150 points. Throw 4 dice, or bank"


def test_the_page_keeps_the_screen_on_or_says_how_to(server, phone):
    plain, secure = phone(server), phone(server, before_load=WAKE_LOCK)
    for page in (plain, secure):
        tap(page, "Menu")
    expect(plain.locator("dialog")).to_contain_text("Auto-Lock")
    expect(secure.locator("dialog")).not_to_contain_text("Auto-Lock")
    secure.evaluate("locks[0].released = true; document.dispatchEvent(new Event('visibilitychange'))")
    assert secure.evaluate("locks.length") == 2
