"""The tally that a phone tells, and the time for challenges."""

from playwright.sync_api import expect

from tests.web.static.taps import SLOW_STREAM, SlowNetwork, control, late_news, sheet, take_seat, tap, toast, toast_now


def test_a_taken_seat_is_news_to_the_other_phones_but_not_to_the_one_that_took_it(server, phone, game):
    game.start()
    mine, other = phone(server, before_load=SLOW_STREAM), phone(server)
    with late_news(mine):
        take_seat(mine, "Ada")
    toast(other).to_have_text("A phone has taken Ada's seat.")
    assert toast_now(mine) == ""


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
    toast(page).to_have_text("The table did not answer.")
    expect(page.locator("#points")).to_have_text("200")
    page.reload()
    expect(page.locator("#points")).to_have_text("200")
    game.act("bank")
    sheet(page).to_have_text(["200", ""])
    game.act("undo")
    expect(control(page, "Bank 200")).to_be_enabled()
    game.act("bank")
    assert game.sheet == [[200], []]


def test_only_a_rival_can_cut_short_the_countdown_for_challenges(server, phone, game):
    game.start(rules={"target": 1000})
    winner, rival, seatless = (phone(server) for _ in range(3))
    take_seat(winner, "Ada")
    take_seat(rival, "Bo")
    game.turns(1, "111234")
    expect(control(rival, "Reveal the cheats")).to_be_visible()
    tap(rival, "Challenge")
    for page in (winner, seatless):
        tap(page, "Play on")
        expect(page.get_by_role("timer")).to_contain_text(" s")
        expect(control(page, "Reveal the cheats")).to_have_count(0)
        tap(page, "Menu")
        expect(page.locator("dialog")).to_contain_text("A new game can start when")
        expect(control(page, "New game").or_(control(page, "Take a seat"))).to_have_count(0)


def test_the_padders_phone_counts_its_pad_towards_the_target(server, phone, game):
    game.start(rules={"target": 250})
    game.roll()
    page = phone(server, viewport={"width": 360, "height": 640})
    take_seat(page, "Ada")
    tap(page, "Tell 50 more")
    expect(page.locator(".odds")).to_contain_text("to go50")
    tap(page, "Tell 50 more", "Tell 50 more")
    expect(page.locator("#stage")).to_contain_text("Banking now would pass 250")
    tap(page, "Tell 50 less")
    expect(page.locator(".odds")).to_contain_text("to go0")


def test_a_tally_that_was_told_is_caught_after_an_undo_and_shown_in_a_pause(server, phone, game):
    game.start()
    game.roll()
    game.act("pad", points=100)
    game.act("bank")
    page = phone(server)
    tap(page, "Undo")
    expect(page.locator("#points")).to_have_text("250")
    tap(page, "Menu", "Pause")
    expect(page.locator("#stage h2")).to_have_text("Paused")
    tap(page, "Challenge", "Bo (2 left)")
    expect(page.locator("#stage")).to_contain_text("Ada is guilty!True tally150Told250")
    tap(page, "Play on", "Resume")
    expect(page.locator("#stage h2")).to_have_text("Bo")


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
    game.start()
    page.reload()
    expect(page.locator(".reveal")).to_contain_text("The cheats of the last gameAda cheated")
