"""The page on small phones, on a TV, and propped up on the table."""

from playwright.sync_api import expect

from tests.web.static.taps import tap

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
    for path in ([], ["Utfordre"], ["Regelbrudd"], ["Meny", "Nytt spill"], ["Meny", "Spillere"], ["Meny", "Historikk"]):
        tap(page, *path)
        expect(page.locator("dialog[open]" if path else "main")).to_contain_text(names[1])
        assert page.evaluate("[document.documentElement, dialog].every((box) => box.scrollWidth <= 320)"), path
        assert page.evaluate(TOO_SMALL) == []
        assert page.locator("img").count() == 0
        page.keyboard.press("Escape")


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
    page.get_by_label("Spoken calls").check()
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
