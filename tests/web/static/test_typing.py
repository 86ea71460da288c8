"""Keeping score with no camera, also on a slow network."""

from playwright.sync_api import expect

from tests.web.static.taps import SlowNetwork, control, place_of, sheet, tap, toast, touch, type_dice, type_throw


def test_dice_typed_while_the_last_throw_saves_are_kept_and_bank_waits_for_them(server, phone, game):
    game.start()
    page = phone(server)
    network = SlowNetwork(page)
    type_dice(page, "123356" + "1234")
    network.deliver()
    expect(page.locator("#points")).to_have_text("150")
    tap(page, "Bank")
    type_dice(page, "222346")
    network.deliver(3)
    expect(page.locator("#points")).to_have_text("200")
    assert (game.sheet, game["current"]) == ([[250], []], 1)


def test_dice_typed_behind_a_bank_that_failed_are_not_sent_as_that_players_throw(server, phone, game):
    game.start()
    game.roll()
    page = phone(server)
    network = SlowNetwork(page)
    tap(page, "Bank 150")
    type_dice(page, "223461")
    network.lose_request()
    toast(page).to_have_text("The table did not answer.")
    expect(page.locator("#stage")).to_contain_text("The dice that you typed were not sent.")
    tap(page, "OK", "Bank 150")
    network.deliver()
    sheet(page).to_have_text(["150", ""])


def test_a_lost_throw_can_be_sent_again_and_one_whose_answer_was_lost_counts_once(server, phone, game, script):
    game.start()
    page = phone(server)
    network = SlowNetwork(page)
    type_dice(page, "123356")
    network.lose_request()
    tap(page, "Send 6 dice")
    network.lose_answer(script)
    expect(control(page, "Bank 150")).to_be_enabled()
    expect(page.locator(".draft")).to_have_count(0)


def test_undo_clears_a_half_typed_throw_and_leaves_the_bank(server, phone, game):
    game.start()
    game.turns(1)
    page = phone(server)
    undo = place_of(control(page, "Undo"))
    type_dice(page, "124")
    expect(page.locator(".draft button")).to_have_count(3)
    touch(page, undo, 1000)
    type_throw(page, "111234", "1,000")
    assert game.sheet == [[150], []]


def test_in_farkle_the_number_of_dice_typed_says_what_was_kept(server, phone, game):
    game.start(rules="farkle")
    page = phone(server)
    type_throw(page, "155234", "200")
    type_dice(page, "234")
    expect(control(page, "Send 3 dice")).to_be_enabled()
    type_dice(page, "11")
    expect(page.locator("#points")).to_have_text("300")
    type_dice(page, "555")
    tap(page, "Send 3 dice", "Bank 800")
    sheet(page).to_have_text(["800", ""])


def test_in_farkle_players_tap_the_dice_that_they_keep(server, phone, game):
    game.start(rules="farkle")
    page = phone(server)
    type_throw(page, "122234", "300")
    for die, points, due in (("1", "100", 5), ("2", "300", 2), ("1", "200", 3)):
        tap(page, control(page, f"Keep the {die}").first)
        expect(page.locator("#points")).to_have_text(points)
        assert game["turn"]["dice_to_roll"] == due
    type_throw(page, "134", "300")
    expect(control(page, "Bank")).to_be_disabled()


def test_in_farkle_a_tap_keeps_that_very_die_and_correcting_another_leaves_it_kept(server, phone, game):
    game.start(rules="farkle")
    game.roll("155234")
    page = phone(server)
    dice = page.locator(".throw button")  # They lie in order: 1 2 3 4 5 5.

    def kept(*places):
        for place in (0, 4, 5):
            expect(dice.nth(place)).to_have_attribute("aria-pressed", str(place in places).lower())

    tap(page, dice.nth(5))
    kept(5)
    tap(page, dice.nth(5))
    toast(page).to_contain_text("You must keep at least one die")
    tap(page, dice.nth(4), dice.nth(0), after_ms=100)
    kept(0, 4, 5)
    tap(page, dice.nth(4))
    kept(0, 5)
    tap(page, "3, does not score. Correct", "2")
    expect(page.locator(".note")).to_contain_text("corrected to 1 2 2 4 5 5")
    kept(0, 5)
    assert (game["turn"]["points"], game["turn"]["dice_to_roll"]) == (150, 4)
