"""A tap does what its player saw, once, or is refused aloud."""

import pytest
from playwright.sync_api import expect

from tests.web.static.taps import (
    SLOW_STREAM,
    SlowNetwork,
    control,
    double_tap,
    late_news,
    place_of,
    sheet,
    tap,
    toast,
    toast_now,
    touch,
    type_dice,
)

QUICK_MS = 300


def test_a_double_tap_on_leave_removes_one_player(server, phone, game):
    game.start(["Ada", "Bo", "Cy"])
    page = phone(server)
    tap(page, "Menu", "Players")
    double_tap(page, control(page, "Leave: Bo"))
    toast(page).to_have_text("A double tap counts once.")
    expect(control(page, "Return: Bo")).to_be_visible()
    tap(page, "Leave: Cy")
    expect(page.locator("dialog")).to_contain_text("That ends the game, and Ada wins it.")
    tap(page, "Cancel")
    assert [player["left"] for player in game["players"]] == [False, True, False]


def test_quick_taps_roll_for_who_starts_correct_a_die_and_undo(server, phone, game):
    game.start(["Ada", "Bo", "Cy"], first=None)
    page = phone(server)
    tap(page, "4", "4", "2", after_ms=QUICK_MS)
    expect(page.locator(".note")).to_have_text("Ada and Bo are tied, and roll again.")
    tap(page, "6", "1", after_ms=QUICK_MS)
    expect(page.locator("#stage")).to_contain_text("Throw 6 dice")
    tap(page, "1")
    tap(page, *"23356", after_ms=50)
    tap(page, "2, does not score. Correct", "5", "Bank 200", after_ms=QUICK_MS)
    sheet(page).to_have_text(["200", "", ""])
    for points in ("200", "150"):
        tap(page, "Undo", after_ms=QUICK_MS)
        expect(page.locator("#points")).to_have_text(points)
    assert toast_now(page) == ""


def test_names_are_tapped_in_a_row_without_looking(server, phone, game):
    game.start(["Ada", "Bo", "Cy"])
    game.turns(3)
    game.start(["Di"])
    page = phone(server)
    tap(page, "Menu", "New game")
    for place in [place_of(control(page, f"+ {name}")) for name in ("Cy", "Ada", "Bo")]:
        touch(page, place, 100)
    expect(page.locator("dialog li .name")).to_have_text(["Di", "Cy", "Ada", "Bo"])


def test_a_double_tap_undoes_one_move(server, phone, game):
    game.start()
    game.turns(1)
    page = phone(server)
    place = place_of(control(page, "Undo"))
    touch(page, place, 1000)
    expect(page.locator("#points")).to_have_text("150")
    touch(page, place, 150)
    toast(page).to_have_text("A double tap counts once.")
    assert game["turn"]["points"] == 150


@pytest.mark.parametrize("gap_ms", [100, 400])
def test_a_double_tap_on_the_last_die_does_not_start_the_next_throw(server, phone, game, gap_ms):
    game.start()
    page = phone(server)
    tap(page, *"111552", after_ms=QUICK_MS)
    expect(page.locator("#stage")).to_contain_text("Throw one die")
    tap(page, "2", after_ms=gap_ms)
    toast(page).to_have_text("A double tap counts once.")
    tap(page, "Bank 1,100")
    sheet(page).to_have_text(["1,100", ""])


def test_the_second_tap_on_a_foul_does_not_reach_what_lay_under_the_sheet(server, phone, game):
    game.start()
    game.roll()
    page = phone(server)
    tap(page, "More", "Foul", "Bo")
    place = place_of(control(page, "Out of turn, and take back the throw counted for Ada"))
    touch(page, place, 1000)
    expect(page.locator("dialog")).to_be_hidden()
    touch(page, (place[0] + 20, place[1]), 400)
    toast(page).to_have_text("A double tap counts once.")
    expect(page.locator(".draft")).to_have_count(0)


def test_double_taps_remove_one_name_start_one_game_and_unpair_one_phone(server, phone, game, pairing):
    game.start(["Ada", "Bo", "Cy", "Di"])
    for label in ("iPhone", "iPad"):
        pairing.admit(label)
    page = phone(server)
    tap(page, "Menu", "New game")
    double_tap(page, control(page, "Remove Bo"))
    double_tap(page, control(page, "Start"))
    expect(page.locator(".lane .name")).to_have_text(["Ada", "Cy", "Di"])
    tap(page, "Menu", "Phones")
    double_tap(page, page.locator("li", has_text="iPad").get_by_role("button"))
    expect(page.locator("dialog li")).to_have_count(2)
    assert (game["id"], len(pairing.phones)) == (2, 2)


def test_a_phone_that_asks_to_pair_moves_nothing(server, phone, game, pairing):
    game.start()
    page = phone(server)
    before = control(page, "Bank").bounding_box()
    pairing.ask("iPhone")
    expect(page.locator("#banners")).to_contain_text("A phone asks to pair")
    assert control(page, "Bank").bounding_box() == before


def test_a_tap_is_refused_aloud_only_where_another_phones_move_has_just_changed_its_meaning(server, phone, game):
    game.start()
    game.roll()
    page = phone(server)
    bank, undo = place_of(control(page, "Bank 150")), place_of(control(page, "Undo"))
    game.roll("1234")
    expect(page.locator("#points")).to_have_text("250")
    for place in (bank, undo):
        page.locator("#toast").evaluate("(toast) => toast.replaceChildren()")
        touch(page, place, 100)
        toast(page).to_contain_text("That changed just as you tapped.")
    game.act("away", player=1, away=True)
    expect(page.locator(".note")).to_have_text("Bo is away.")
    touch(page, bank, 400)
    sheet(page).to_have_text(["250", "Zaway"])


def test_late_news_of_a_phones_own_move_refuses_none_of_its_taps(server, phone, game):
    game.start()
    page = phone(server, before_load=SLOW_STREAM)
    with late_news(page):
        type_dice(page, "123356")
        expect(page.locator("#points")).to_have_text("150")
    tap(page, "2, does not score. Correct", "5", after_ms=200)
    assert toast_now(page) == ""
    expect(page.locator("#points")).to_have_text("200")


def test_the_slower_of_two_phones_that_type_one_throw_is_told_and_sends_nothing(server, phone, game):
    game.start()
    quick, slow = phone(server), phone(server)
    type_dice(slow, "1115")
    type_dice(quick, "111526")
    expect(slow.locator("#stage")).to_contain_text("Someone else was first.")
    tap(slow, "2", "6")
    toast(slow).to_contain_text("Someone else was first.")
    tap(slow, "OK", "1", "6", "Bank 1,150")
    sheet(quick).to_have_text(["1,150", ""])


def test_two_phones_that_call_the_same_foul_give_one_z(server, phone, game):
    game.start(["Ada", "Bo", "Cy"])
    quick, slow, slower = pages = [phone(server) for _ in range(3)]
    for page in pages:
        tap(page, "More", "Foul")
    network = SlowNetwork(slow)
    tap(slow, "Out of the tray")
    tap(quick, "Out of the tray")
    sheet(slow).to_have_text(["Zoff tray", "", ""])
    network.deliver()
    for page in (slow, slower):
        expect(page.locator("dialog")).to_contain_text("moved on while this was open.Zonk for Ada: out of the tray.")
        expect(control(page, "Out of the tray")).to_have_count(0)
    assert [player["owes"] for player in game["players"]] == [None] * 3


def test_a_tap_outside_closes_the_menu_but_keeps_house_rules(server, phone):
    page = phone(server)
    tap(page, "Menu")
    touch(page, (5, 5), 1000)
    expect(page.locator("dialog")).to_be_hidden()
    tap(page, "New game", "House rules")
    page.get_by_label("Target", exact=True).fill("5000")
    touch(page, (5, 5), 1000)
    expect(page.get_by_label("Target", exact=True)).to_have_value("5000")
    expect(page.locator("dialog")).to_be_visible()
