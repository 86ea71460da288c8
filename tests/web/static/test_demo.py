"""The page on a whole running table, the demo's: its buttons, the live view and reports."""

import threading
import zipfile
from itertools import chain

import pytest
from playwright.sync_api import expect

from firmware.demo.board import Board
from firmware.demo.routes import demo_routes
from firmware.demo.thrower import Thrower, demo_scene
from firmware.runtime.program import TICK_S, Program
from firmware.settings import Settings
from tests.web.static.taps import control, place_of, tap, wait
from zonk_table.storage.store import Store


@pytest.fixture
def scene():
    return demo_scene(0)


@pytest.fixture
def demo(serve, tmp_path, scene):
    settings = Settings(data=tmp_path / "demo", gpio="pi", hosts=("table.test",))
    board, stop = Board(), threading.Event()
    with Store(settings.data) as store:
        scene.calibration.save(settings.calibration_path)
        with Program(settings, store, pin_factory=lambda: board.factory) as program:
            for frame in chain(scene.cup([1, 2, 3, 3, 5, 6]), scene.wait(0.7)):
                program.watching.see(frame)

            def tick():
                while not stop.wait(TICK_S):
                    program.tick()

            ticking = threading.Thread(target=tick)
            ticking.start()
            routes = demo_routes(Thrower(scene, lambda: program.table.view), board)
            yield serve(program.create_app(routes, demo=True))
            stop.set()
            ticking.join()


def test_a_game_is_started_and_paused_from_the_buttons_on_a_phones_first_screen(demo, phone):
    page = phone(demo, paired=False, viewport={"width": 360, "height": 640}, has_touch=True)
    expect(control(page, "Cup")).to_be_disabled()

    for _ in range(2):
        control(page, "ZONK").tap()
    expect(page.locator("#stage")).to_contain_text("Seats 1, 2, 3")
    tap(page, "BANK")
    expect(page.locator("#stage")).to_contain_text("Who starts?")
    for part in (".demo-tray", ".demo-throws", ".demo-bank", "#totals", "#felt"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    control(page, "Throw too hard").hover()
    expect(page.locator(".demo-tray")).to_be_in_viewport(ratio=1)
    tap(page, "Cup")
    expect(control(page, "Throw the dice")).to_be_disabled()

    control(page, "UNDO").hover()
    page.mouse.down()
    expect(page.locator("body")).to_contain_text("Let go")
    page.mouse.up()
    expect(page.locator("#stage h2")).to_have_text("Paused")


def test_the_live_view_draws_the_outline_and_each_die_and_zooms_where_it_is_tapped(demo, phone):
    page = phone(demo, paired=False)
    expect(page.locator(".demo-tray")).to_be_visible()
    tap(page, "Menu", "Live view")
    expect(page.locator(".live polygon")).to_have_count(2)
    expect(page.locator(".live text")).to_have_count(6)
    expect(page.locator("dialog dd").first).to_have_text("1 2 3 3 5 6")
    for ring, number in zip(page.locator(".live circle").all(), page.locator(".live text").all(), strict=True):
        assert place_of(number) == pytest.approx(place_of(ring), abs=2)
    box = page.locator(".live").bounding_box()
    wait(page)
    page.locator(".live").click(position={"x": box["width"] - 2, "y": box["height"] - 2})
    expect(page.locator(".live svg")).to_have_attribute("viewBox", "480 300 480 300")
    expect(page.locator(".live img")).to_have_js_property("naturalWidth", 480)


def test_one_tap_saves_a_report_that_can_be_downloaded(demo, phone):
    page = phone(demo, paired=False)
    tap(page, "BANK")
    expect(page.locator("#stage")).to_contain_text("Who starts?")
    tap(page, "More", "That was wrong")
    expect(page.locator("#dialog-title")).to_have_text("The report is saved")
    tap(page, "Close", "Menu", "Table", "Saved reports")
    with page.expect_download() as download:
        tap(page, page.get_by_role("link", name="Download"))
    assert zipfile.is_zipfile(download.value.path())
