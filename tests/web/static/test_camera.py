"""What the page shows of the camera and the buttons."""

import pytest
from playwright.sync_api import expect

from tests.web.static.taps import control, sheet, take_seat, tap, toast
from zonk_table.buttons.names import Button
from zonk_table.game.findings import Doubt, DoubtfulThrow, Throw
from zonk_table.referee.observation import Activity
from zonk_table.referee.ruling import Mark
from zonk_table.view.faults import Fault


def test_the_status_line_moves_nothing_and_one_tap_counts_an_offer(camera_server, phone, game, table, see):
    game.start()
    page, norwegian = phone(camera_server), phone(camera_server, paired=False, locale="nb-NO")
    before = control(page, "Bank").bounding_box()
    table.activity(Activity.HAND)
    expect(page.locator(".status-line")).to_have_text("Hand over the tray")
    assert control(page, "Bank").bounding_box() == before
    table.activity(Activity.STILL)
    see(offer=(1, 2, 3, 3, 5, 6))
    expect(norwegian.locator(".status-line")).to_have_text("6 terninger lagt ned, ikke telt")
    expect(page.get_by_label("Dice that are not counted yet").locator(".die")).to_have_count(6)
    tap(page, "Count these dice")
    expect(norwegian.locator("#points")).to_have_text("150")
    expect(page.locator(".note")).not_to_contain_text("typed by hand")


def test_counting_an_empty_tray_says_why_it_cannot(camera_server, phone, game):
    game.start()
    page = phone(camera_server)
    with page.expect_response("**/actions") as answer:
        tap(page, "More", "Count as they lie")
    assert (answer.value.request.post_data_json["type"], answer.value.status) == ("count", 409)
    toast(page).to_have_text(answer.value.json()["error"])


def test_a_question_says_whose_throw_and_marks_its_picture_for_paired_phones(camera_server, phone, game, see):
    game.start()
    page, onlooker = phone(camera_server), phone(camera_server, paired=False)
    marks = [Mark(100 * n, 200, n, counted=True) for n in range(1, 6)] + [Mark(320, 360, 6, in_doubt=True)]
    see(DoubtfulThrow(Doubt.COCKED, (1, 2, 3, 4, 5), (6,)), marks=tuple(marks))
    expect(onlooker.locator("#stage")).to_contain_text("Ada's throwA die is not lying flat")
    expect(onlooker.locator("img")).to_have_count(0)
    expect(page.locator(".marks .sure")).to_have_count(5)
    picture, ring = page.locator("#stage img").bounding_box(), page.locator(".marks .doubted").bounding_box()
    assert (ring["x"] + ring["width"] / 2 - picture["x"]) / picture["width"] == pytest.approx(0.5, abs=0.01)
    assert (ring["y"] + ring["height"] / 2 - picture["y"]) / picture["height"] == pytest.approx(0.75, abs=0.01)


def test_a_die_of_a_short_or_out_of_tray_throw_is_corrected_in_two_taps(camera_server, phone, game, see):
    game.start()
    page = phone(camera_server)
    see(DoubtfulThrow(Doubt.MISSING, (2, 3, 4, 4, 6)))
    tap(page, "2. Correct", "1")
    tap(page, page.get_by_role("button", name="Still in the hand"))
    expect(page.locator("#stage")).to_contain_text("Throw the last die")
    tap(page, "3. Correct", "5")
    expect(control(page, "5. Correct")).to_be_visible()
    see(Throw((2,)))
    expect(page.locator("#stage")).to_contain_text("Throw 4 dice")
    tap(page, "Bank 150")
    sheet(page).to_have_text(["150", ""])

    see(Throw((2, 3, 4, 4, 6), out=True))
    tap(page, "2, does not score. Correct", "3")
    expect(page.locator(".note")).to_contain_text("Bo's throw was corrected to 3 3 4 4 6.")
    sheet(page).to_have_text(["150", "Zoff tray"])


def test_holding_bank_asks_for_a_second_press_also_in_the_roll_for_who_starts(camera_server, phone, game, table, clock):
    game.start(first=None)
    page = phone(camera_server, paired=False)
    table.edge(Button.BANK, True, clock.now)
    clock.now += 5.1
    table.tick()
    expect(page.locator("#stage")).to_contain_text("Press ZONK on the table to end the game")


def test_holding_zonk_asks_for_a_second_press_and_then_it_is_named_as_stuck(camera_server, phone, game, table, clock):
    game.start()
    page = phone(camera_server, paired=False, locale="nb-NO")
    table.edge(Button.ZONK, True, clock.now)
    for place, words in (("#stage", "Trykk BANK på bordet"), ("#banners", "Knappen ZONK sitter fast")):
        clock.now += 5.1
        table.tick()
        expect(page.locator(place)).to_contain_text(words)


def test_a_refused_press_and_a_fault_are_shown_in_the_pages_language(camera_server, phone, game, table, clock):
    game.start()
    page = phone(camera_server, paired=False, locale="nb-NO")
    table.edge(Button.UNDO, True, clock.now)
    table.edge(Button.UNDO, False, clock.now + 0.1)
    toast(page).to_have_text("UNDO: Det er ingenting å angre.")
    table.fault(Fault.DISPLAY, "No display answers; run `zonk doctor`.")
    expect(page.locator("#banners")).to_have_text("Skjermen på bordet virker ikke. Sjekk ledningene.")
    tap(page, "Tekniske detaljer")
    expect(page.locator("dialog")).to_contain_text("No display answers; run “zonk doctor”.")


def test_a_bank_by_passing_is_announced_and_can_be_challenged(camera_server, phone, game, see):
    game.start()
    page = phone(camera_server)
    take_seat(page, "Bo")
    see(Throw((1, 2, 3, 3, 5, 6)))
    game.act("pad", points=100)
    see(Throw((1, 1, 2, 3, 4, 6)))
    expect(page.locator(".note")).to_have_text("Ada banks 250 by passing the dice.")
    said = "Ada banks 250 by passing the dice. Bo to play. 200 points. Throw 4 dice, or bank"
    expect(page.locator("#call")).to_have_text(said)
    tap(page, "Challenge")
    sheet(page).to_have_text(["Zcheat", ""])
    expect(control(page, "Bank 200")).to_be_enabled()


def test_snatched_dice_take_back_the_throw_and_the_bank(camera_server, phone, game, see):
    game.start()
    see(Throw((1, 2, 3, 3, 5, 6)))
    see(Throw((1, 1, 2, 3, 4, 6)))
    page = phone(camera_server)
    tap(page, "More", "Foul", "Out of turn, and take back the throw counted for Bo")
    expect(page.locator("#stage h2")).to_have_text("Ada")
    expect(page.locator("#points")).to_have_text("150")


def test_the_question_names_a_die_that_had_to_be_kept_and_the_throws_that_wait(camera_server, phone, game, see):
    game.start()
    page = phone(camera_server, locale="nb-NO")
    see(Throw((1, 2, 3, 3, 5, 6)))
    see(Throw((2, 2, 3, 4, 6)))
    expect(page.locator("#stage")).to_contain_text("Du måtte spare 5 også.")
    tap(page, page.get_by_role("button", name="Kast på nytt"))
    expect(page.locator("#stage")).to_contain_text("Kast 4 terninger")
    see(DoubtfulThrow(Doubt.MISSING, (2, 3, 4)))
    see(Throw((1, 1, 2, 3, 4, 6)))
    expect(page.locator("#stage")).to_contain_text("1 kast venter på svaret")
    tap(page, page.get_by_role("button", name="Ut av brettet"))
    expect(page.locator("#stage h2")).to_have_text("Bo")
    expect(page.locator("#points")).to_have_text("200")


@pytest.mark.parametrize(("ended", "entry"), [("With a bank", 1200), ("With a Z", "Z")])
def test_the_last_throw_is_given_to_the_next_player(camera_server, phone, game, ended, entry):
    game.start(rules={"hot_dice": "may_bank"})
    game.roll("111551")
    game.roll("123346")
    page = phone(camera_server)
    tap(page, "More")
    expect(page.locator("dialog")).to_contain_text("Was the last throw Bo's? Then say how Ada's turn ended.")
    tap(page, ended)
    expect(page.locator("#stage h2")).to_have_text("Bo")
    expect(page.locator("#points")).to_have_text("100")
    assert game.sheet == [[entry], []]
