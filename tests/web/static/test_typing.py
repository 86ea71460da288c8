"""Keeping score with no camera, also on a slow network."""

from playwright.sync_api import expect

from tests.web.static.taps import SlowNetwork, control, sheet, tap, type_throw


def test_dice_typed_while_the_last_throw_saves_are_kept_and_bank_waits_for_them(server, phone, game):
    game.start()
    page = phone(server)
    network = SlowNetwork(page)
    page.keyboard.type("123356" + "1234")
    network.deliver()
    expect(page.locator("#points")).to_have_text("150")
    tap(page, "Bank")
    page.keyboard.type("222346")
    network.deliver(3)
    expect(page.locator("#points")).to_have_text("200")
    assert (game.sheet, game["current"]) == ([[250], []], 1)


def test_dice_typed_behind_a_bank_that_failed_are_not_sent_as_that_players_throw(server, phone, game):
    game.start()
    game.roll()
    page = phone(server)
    network = SlowNetwork(page)
    tap(page, "Bank 150")
    page.keyboard.type("223461")
    network.lose_request()
    expect(page.locator("#toast")).to_have_text("The table did not answer.")
    tap(page, "Bank 150")
    network.deliver()
    sheet(page).to_have_text(["150", ""])


def test_a_lost_throw_can_be_sent_again_and_one_whose_answer_was_lost_counts_once(server, phone, game, script):
    game.start()
    page = phone(server)
    network = SlowNetwork(page)
    page.keyboard.type("123356")
    network.lose_request()
    tap(page, "Send 6 dice")
    network.lose_answer(script)
    expect(control(page, "Bank 150")).to_be_enabled()
    expect(page.locator(".draft")).to_have_count(0)


def test_undo_clears_a_half_typed_throw_and_leaves_the_bank(server, phone, game):
    game.start()
    game.turns(1)
    page = phone(server)
    undo = control(page, "Undo").element_handle()
    page.keyboard.type("124")
    expect(page.locator(".draft button")).to_have_count(3)
    undo.click()
    type_throw(page, "111234", "1,000")
    assert game.sheet == [[150], []]


def test_in_farkle_the_number_of_dice_typed_says_what_was_kept(server, phone, game):
    game.start(rules="farkle")
    page = phone(server)
    type_throw(page, "155234", "200")
    page.keyboard.type("234")
    expect(control(page, "Send 3 dice")).to_be_enabled()
    page.keyboard.type("11")
    expect(page.locator("#points")).to_have_text("300")
    page.keyboard.type("555")
    tap(page, "Send 3 dice", "Bank 800")
    sheet(page).to_have_text(["800", ""])


def test_in_farkle_players_tap_the_dice_that_they_keep(server, phone, game):
    game.start(rules="farkle")
    page = phone(server)
    type_throw(page, "122234", "300")
    for die, points, due in (("1", "100", 5), ("2", "300", 2), ("1", "200", 3)):
        control(page, f"Keep the {die}").first.click()
        expect(page.locator("#points")).to_have_text(points)
        assert game["turn"]["dice_to_roll"] == due
    type_throw(page, "134", "300")
    expect(control(page, "Bank")).to_be_disabled()
