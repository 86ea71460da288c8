"""What a player does with the page."""

from contextlib import contextmanager

from playwright.sync_api import expect

THINKING_MS = 1000
# While `held` is a list, the messages of the page's event stream wait in it.
SLOW_STREAM = """
window.EventSource = class extends EventSource {
  set onmessage(hear) {
    super.onmessage = (message) => (window.held ? held.push(() => hear(message)) : hear(message));
  }
};
"""


def control(page, name):
    """The button with this name, in the dialog if one is open."""
    return page.locator("dialog[open], body:not(:has(dialog[open]))").get_by_role("button", name=name, exact=True)


def wait(page, ms=THINKING_MS):
    page.evaluate("(ms) => (now += ms)", ms)


def tap(page, *targets, after_ms=THINKING_MS):
    """Taps each control, given by its name or its locator, that long after it could be tapped."""
    for target in targets:
        button = control(page, target) if isinstance(target, str) else target
        expect(button).to_be_enabled()
        wait(page, after_ms)
        button.click()


def place_of(button):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def touch(page, place, after_ms):
    """Taps whatever lies there now."""
    wait(page, after_ms)
    page.mouse.click(*place)


def double_tap(page, button):
    place = place_of(button)
    touch(page, place, THINKING_MS)
    touch(page, place, 150)


def take_seat(page, name):
    tap(page, "Menu", "Take a seat", name)
    expect(page.locator(".lane", has_text=name).get_by_label("Your seat")).to_be_visible()
    expect(page.locator("dialog")).to_be_hidden()


def type_dice(page, dice):
    wait(page)
    page.keyboard.type(dice)


def type_throw(page, dice, points):
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("#stage")).to_contain_text(f"Throw {len(dice)} dice")
    type_dice(page, dice)
    expect(page.locator("#points")).to_have_text(points)


def toast(page):
    return expect(page.locator("#toast"))


def toast_now(page):
    """For checking that there is none: `toast` would wait until any message had faded."""
    return page.locator("#toast").text_content()


def sheet(page):
    return expect(page.locator("main .sheet tbody td"))


@contextmanager
def late_news(page):
    """A page loaded with `SLOW_STREAM` hears from its stream only after the block, of what was done in it."""
    page.evaluate("held = []")
    yield
    page.wait_for_function("() => held.length")
    page.evaluate("held.forEach((hear) => hear()); held = null")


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
