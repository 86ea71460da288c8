import json
import re

from playwright.sync_api import expect

from tests.web.static.taps import control, tap, toast


def win(game, players):
    game.start(players, rules={"target": 1000})
    game.roll("111234")
    game.act("pad", points=-50)
    game.act("bank")
    game.turns(1, "111234")
    game.act("close")


def test_an_old_game_shows_its_sheet_rules_race_and_reveal_and_can_be_deleted(server, phone, game):
    win(game, ["Ada", "Bo"])
    game.start(["Cy", "Di"])
    page = phone(server)
    dialog = page.locator("dialog")
    tap(page, "Menu", "History")
    expect(dialog.locator(".standings tr", has_text="Bo").locator("td")).to_have_text(["1/1", "1,000", "0%", "1,000"])
    tap(page, dialog.get_by_role("button", name="Bo won"))
    expect(dialog.locator(".sheet td")).to_have_text(["950", "1,000"])
    expect(dialog.locator(".chart polyline")).to_have_count(2)
    expect(dialog.locator(".reveal")).to_contain_text("Ada got away with it")
    expect(dialog.locator(".rules")).to_contain_text("Target1,000")
    with page.expect_download() as download:
        tap(page, page.get_by_role("link", name="Export"))
    assert json.loads(download.value.path().read_text())["winner"] == 1
    tap(page, "Delete", "Cancel")
    expect(dialog.locator(".reveal")).to_be_visible()
    tap(page, "Delete")
    expect(dialog).to_contain_text("Delete this game?")
    tap(page, "Delete")
    expect(dialog.locator(".old-game b")).to_have_text(["In play"])


def test_two_spellings_are_merged_and_a_seat_is_named_in_one_game_only(server, phone, game):
    win(game, ["Seat 2", "Krai"])
    win(game, ["Ada", "Kari"])
    game.start(["Kari", "Seat 2"])
    page = phone(server)
    tap(page, "Menu", "Players", "Rename Seat 2")
    expect(page.locator("#dialog-title")).to_have_text("Rename Seat 2")
    page.get_by_label("Name", exact=True).fill("Ola")
    tap(page, "Save")
    expect(page.locator(".lane .name")).to_have_text(["Kari", "Ola"])
    expect(control(page, "Rename Ola")).to_be_visible()
    tap(page, "Close", "Menu", "History", "Rename Krai", "Kari", "Merge")
    expect(page.locator(".standings tr", has_text="Kari")).to_contain_text("2/2")
    expect(page.locator(".standings")).to_contain_text("Seat 2")
    tap(page, "Rename Ada", "Kari", "Merge")
    toast(page).to_have_text("Ada and Kari have played in the same game, so they cannot become one player.")


def test_back_closes_one_screen_at_a_time_and_leaves_the_site_only_from_the_game(server, phone, game):
    win(game, ["Ada", "Bo"])
    page = phone(server)
    title = page.locator("#dialog-title")
    tap(page, "Menu", "History", page.locator(".old-game"), "Delete")
    page.go_back()
    expect(control(page, "Delete")).to_have_class(re.compile("small"))
    page.go_back()
    expect(title).to_have_text("History")
    tap(page, page.locator(".old-game"), "Back", "Close", "Menu")
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    expect(control(page, "Rematch")).to_be_visible()
    page.go_back()
    assert page.url == "about:blank"
