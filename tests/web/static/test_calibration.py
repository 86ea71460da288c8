import pytest
from playwright.sync_api import expect

from tests.web.static.taps import tap, touch


@pytest.fixture
def tray(still_tray, jpeg):
    still_tray.picture = jpeg
    return still_tray


def test_the_first_phone_calibrates_and_a_tap_outside_discards_nothing(server, phone, still_tray):
    page = phone(server)
    tap(page, "Find the tray")
    expect(page.locator("dialog")).to_contain_text("There is glare in the tray.")
    page.get_by_label("Point 1;").hover()
    area = page.locator(".editor").bounding_box()
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] / 4, area["y"] + area["height"] / 4)
    page.mouse.up()
    tap(page, "Add a hold corner")
    page.get_by_label("Point 1;").press("ArrowRight")
    touch(page, (5, 5), 1000)
    tap(page, "Save")
    expect(page.locator("dialog")).to_contain_text("Saved.")
    assert still_tray.saved["tray"][0] == pytest.approx([160, 120], abs=3)
    assert still_tray.saved["hold"][0] == pytest.approx([103, 80], abs=1)
    tap(page, "Done")


def test_a_tray_that_is_not_found_is_reported_in_view(server, phone, still_tray):
    failed = [{"code": code, "text": code} for code in ("no_tray", "no_dice")]
    found = still_tray.propose() | {"warnings": failed}
    still_tray.propose = lambda: found
    page = phone(server, locale="nb-NO")
    tap(page, "Finn brettet")
    for words in ("Jeg fant ikke brettet.", "Jeg ser ingen terninger."):
        expect(page.get_by_text(words)).to_be_in_viewport(ratio=1)
