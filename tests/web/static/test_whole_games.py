"""Whole games, played on the page alone."""

from playwright.sync_api import expect

from tests.web.static.taps import control, sheet, take_seat, tap, type_dice, type_throw


def test_two_phones_play_a_game_with_a_correction_a_cheat_and_a_rematch(server, phone, game):
    ada, bo = phone(server), phone(server)
    assert "pair=" not in ada.url
    tap(ada, "New game")
    for name in ("Bo", "Ada"):
        ada.get_by_label("Name").fill(name)
        ada.keyboard.press("Enter")
    tap(ada, "Move Ada up", "House rules")
    ada.get_by_label("Target", exact=True).fill("1200")
    tap(ada, "Start")
    for page, name, roll in ((ada, "Ada", "6"), (bo, "Bo", "2")):
        take_seat(page, name)
        expect(page.locator("#stage h2")).to_have_text(name)
        tap(page, roll)

    type_throw(ada, "123356", "150")
    expect(bo.locator("#points")).to_have_text("150")  # Until then, the 2 on Bo's phone is Bo's own roll.
    tap(bo, "2, does not score. Correct", "5")
    expect(ada.locator(".note")).to_have_text("Ada's throw was corrected to 1 3 3 5 5 6.")
    tap(ada, "Tell 50 more")
    expect(ada.locator("#points")).to_have_text("250")
    expect(bo.locator("#points")).to_have_text("200")
    expect(control(bo, "Tell 50 more")).to_have_count(0)
    tap(ada, "Bank 250")
    sheet(bo).to_have_text(["250", ""])
    tap(bo, "Challenge")
    expect(ada.locator("#stage")).to_contain_text("Ada is guilty!True tally200Told250")
    sheet(ada).to_have_text(["Zcheat", ""])

    tap(bo, "Play on")
    type_dice(bo, "223346")
    expect(ada.locator("#call")).to_have_text("Zonk for Bo: nothing scored. Ada to play.")
    type_throw(ada, "111123", "1,100")
    tap(ada, "Tell 50 more", "Tell 50 more", "Bank 1,200")
    expect(bo.locator("#stage h2")).to_have_text("Ada wins!")
    tap(bo, "Reveal the cheats")
    expect(bo.locator("#summary")).to_contain_text("Ada got away with itRound 2: had 1,100, and told 1,200.")
    expect(bo.locator(".chart polyline")).to_have_count(2)
    tap(ada, "Rematch")
    expect(bo.locator("#stage")).to_contain_text("Who starts?")
    expect(bo.locator("#summary")).to_contain_text("Ada got away with it")
    assert game["target"] == 1200


def test_one_tablet_without_a_seat_runs_the_table(server, phone, game):
    game.start()
    tablet = phone(server, viewport={"width": 1024, "height": 768})
    type_throw(tablet, "123356", "150")
    tap(tablet, "More", "Set aside", "5", "Done")
    type_throw(tablet, "234", "0")
    tap(tablet, "Undo", "Bank 200", "Challenge", "Bo (2 left)")
    expect(tablet.locator("#stage h2")).to_have_text("Ada is guilty!")
    tap(tablet, "More", "Foul", "Out of the tray")
    sheet(tablet).to_have_text(["Zcheat", "Zoff tray"])
    tap(tablet, "Menu", "Pause")
    expect(tablet.locator("#stage h2")).to_have_text("Paused")


def test_one_player_practises_alone_and_stays_out_of_the_standings(server, phone):
    page = phone(server)
    tap(page, "New game")
    page.get_by_label("Name").fill("Ada")
    tap(page, "House rules")
    page.get_by_label("Target", exact=True).fill("1000")
    tap(page, "Start")
    type_throw(page, "111234", "1,000")
    expect(control(page, "Challenge")).to_have_count(0)
    tap(page, "Bank 1,000", "Reveal the cheats", "Rematch")
    expect(page.locator("#stage")).to_contain_text("Throw 6 dice")
    tap(page, "Menu", "History")
    expect(page.locator(".old-game b")).to_have_text(["In play", "Ada won"])
    expect(page.locator(".standings")).to_have_count(0)
