"""The tally that a phone tells, and the time for challenges."""

from playwright.sync_api import expect

from tests.web.static.taps import SlowNetwork, control, sheet, take_seat, tap


def test_bank_waits_for_the_changes_to_the_tally_before_it(server, phone, game):
    game.start()
    game.roll()
    page = phone(server)
    take_seat(page, "Ada")
    network = SlowNetwork(page)
    tap(page, "Tell 50 more", "Tell 50 more", "Tell 50 less", "Tell 50 more", "Bank 250")
    network.deliver(5)
    sheet(page).to_have_text(["250", ""])


def test_the_phone_shows_the_tables_tally_after_a_lost_answer_a_reload_and_an_undo(server, phone, game, script):
    game.start()
    game.roll()
    page = phone(server)
    take_seat(page, "Ada")
    network = SlowNetwork(page)
    tap(page, "Tell 50 more")
    network.lose_answer(script)
    expect(page.locator("#toast")).to_have_text("The table did not answer.")
    expect(page.locator(".tally b")).to_have_text("200")
    page.reload()
    expect(page.locator(".tally b")).to_have_text("200")
    game.act("bank")
    sheet(page).to_have_text(["200", ""])
    game.act("undo")
    expect(page.locator(".tally b")).to_have_text("200")
    game.act("bank")
    assert game.sheet == [[200], []]


def test_only_a_rival_can_cut_short_the_countdown_for_challenges(server, phone, game):
    game.start(rules={"target": 1000})
    winner, rival, seatless = (phone(server) for _ in range(3))
    take_seat(winner, "Ada")
    take_seat(rival, "Bo")
    game.turns(1, "111234")
    expect(control(rival, "Reveal the cheats")).to_be_visible()
    for page in (winner, seatless):
        expect(page.get_by_role("timer")).to_contain_text(" s")
        expect(page.locator("#stage button")).to_have_count(0)
        tap(page, "Menu")
        expect(control(page, "New game")).to_be_disabled()


def test_everyone_sees_the_challenges_left_and_a_cheat_that_ended_in_a_z(server, phone, game):
    game.start(rules={"target": 1000})
    page = phone(server, paired=False)
    game.roll()
    game.act("challenge", player=1)
    expect(page.locator(".lane").nth(1).get_by_label("1 wrong challenge left")).to_be_visible()
    game.act("pad", points=100)
    game.roll("2346")
    game.turns(1, "111234")
    game.act("close")
    expect(page.locator(".reveal")).to_contain_text("Ada cheated, and then got a ZRound 1: had 150, and told 250.")
