"""What a player does with the page."""

from playwright.sync_api import expect

# Timed inside the page, so that a slow machine cannot stretch the pause beyond the guard against double taps.
_DOUBLE_TAP = """async (control) => {
    const {x, y, width, height} = control.getBoundingClientRect();
    const tap = () => {
        const under = document.elementFromPoint(x + width / 2, y + height / 2);
        under.dispatchEvent(new MouseEvent("click", {bubbles: true}));
    };
    tap();
    await new Promise((resume) => setTimeout(() => resume(tap()), 200));
}"""


def control(page, name):
    """The button with this name, in the dialog if one is open."""
    return page.locator("dialog[open], body:not(:has(dialog[open]))").get_by_role("button", name=name, exact=True)


def tap(page, *names):
    for name in names:
        control(page, name).click()


def double_tap(button):
    button.hover()
    button.evaluate(_DOUBLE_TAP)


def take_seat(page, name):
    tap(page, "Take a seat", name)
    expect(page.locator(".lane", has_text=name)).to_contain_text("you")


def type_throw(page, dice, points):
    expect(page.locator("#stage")).to_contain_text(f"Throw {len(dice)} dice")
    page.keyboard.type(dice)
    expect(page.locator("#points")).to_have_text(points)


def sheet(page):
    return expect(page.locator("main .sheet tbody td"))


class SlowNetwork:
    """Holds a phone's moves on their way to the table."""

    def __init__(self, page):
        self._page, self._held = page, []
        page.route("**/api/game/actions", lambda route: self._held.append(route))

    def _next(self):
        while not self._held:
            self._page.wait_for_timeout(20)
        return self._held.pop(0)

    def deliver(self, count=1):
        for _ in range(count):
            self._next().continue_()

    def lose_request(self):
        self._next().abort()

    def lose_answer(self, script):
        route = self._next()
        assert script.post("/api/game/actions", json=route.request.post_data_json).status_code == 200
        route.abort()
