"""The demo's first minute, with its real routes and pins. The hand is asked to move, but not filmed."""

import threading

import pytest
from playwright.sync_api import expect

from firmware.demo.board import Board
from firmware.demo.routes import demo_routes
from firmware.demo.thrower import Thrower, demo_scene
from firmware.runtime.program import TICK_S, Program
from firmware.settings import Settings
from tests.web.static.taps import control, tap
from zonk_table.storage.store import Store


@pytest.fixture
def demo(serve, tmp_path):
    settings = Settings(data=tmp_path / "demo", gpio="pi", hosts=("table.test",))
    scene, board, stop = demo_scene(0), Board(), threading.Event()
    with Store(settings.data) as store:
        scene.calibration.save(settings.calibration_path)
        with Program(settings, store, pin_factory=lambda: board.factory) as program:
            program.tray.show(next(scene.wait(1)))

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
    page = phone(demo, paired=False, viewport={"width": 375, "height": 640})
    for part in (control(page, "BANK"), control(page, "Throw the dice"), page.locator("#stage h2")):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator(".demo-tray img").bounding_box()["width"] * demo_scene(0).calibration.die_px / 960 > 18
    expect(control(page, "Cup")).to_be_disabled()

    tap(page, "ZONK", "ZONK")
    expect(page.locator("#stage")).to_contain_text("Seats 1, 2, 3")
    tap(page, "BANK")
    expect(page.locator("#stage")).to_contain_text("Who starts?")
    tap(page, "Cup")
    expect(control(page, "Throw the dice")).to_be_disabled()

    control(page, "UNDO").hover()
    page.mouse.down()
    expect(page.locator("#stage h2")).to_have_text("Paused")
