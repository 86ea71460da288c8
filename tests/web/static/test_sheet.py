"""Putting the sheet right, and the players who come and go on it."""

import pytest
from playwright.sync_api import expect

from tests.web.static.taps import control, sheet, tap, toast


def test_any_entry_is_amended_and_one_saved_unchanged_can_still_be_challenged(server, phone, game):
    game.start()
    game.turns(2)
    game.roll()
    game.act("pad", points=100)
    game.act("bank")
    page = phone(server)
    tap(page, "250", "Save")
    tap(page, page.get_by_title("Correct Ada's round 1"))
    page.get_by_label("Points", exact=True).fill("425")
    tap(page, "Save")
    toast(page).to_have_text("A turn is worth a Z, or points in steps of 50, up to 100,000.")
    page.get_by_label("Points", exact=True).fill("400")
    tap(page, "Save")
    expect(page.locator(".note")).to_have_text("Ada's round 1 was corrected to 400.")
    tap(page, "Challenge", "Bo (2 left)")
    sheet(page).to_have_text(["400edited", "150", "Zcheat", ""])


def test_a_die_of_a_banked_throw_is_corrected_in_two_taps(server, phone, game):
    game.start()
    game.roll("123356")
    page = phone(server)
    tap(page, "Bank 150", "Correct the banked throw")
    tap(page, page.get_by_role("group", name="Change a 2 to").get_by_role("button", name="1"))
    sheet(page).to_have_text(["250", ""])


def test_a_throw_is_taken_back_only_when_it_may_be_a_stray_one(server, phone, game):
    game.start(["Ada", "Bo", "Cy"])
    game.turns(1)
    page = phone(server)
    tap(page, "More", "Foul", "Cy")
    expect(page.locator("dialog")).to_contain_text("Cy gets a Z in place of their next turn.")
    expect(page.locator("dialog")).not_to_contain_text("take back")
    tap(page, "Close")
    game.roll("223346")
    sheet(page).to_have_text(["150", "Z", ""])
    tap(page, "More", "Foul", "Ada", "Out of turn, and take back the throw counted for Bo")
    sheet(page).to_have_text(["150", "", ""])
    assert (game["current"], game["players"][0]["owes"]) == (1, "out_of_turn")


def test_a_late_joiner_scores_in_the_round_played_and_a_leaver_returns(server, phone, game):
    game.start()
    game.turns(2)
    page = phone(server)
    tap(page, "Menu", "Players")
    page.get_by_label("Name", exact=True).fill("Cy")
    tap(page, "Join")
    expect(control(page, "Leave: Cy")).to_be_visible()
    tap(page, "Leave: Bo")
    expect(control(page, "Return: Bo")).to_be_enabled()
    game.turns(2, "111234")
    sheet(page).to_have_count(6)
    tap(page, "Return: Bo")
    expect(page.locator(".note")).to_have_text("Bo is back.")
    sheet(page).to_have_text(["150", "150", "", "1,000", "", "1,000"])
    tap(page, "Away: Ada")
    sheet(page).to_have_text(["150", "150", "", "1,000", "", "1,000", "Zaway", "", ""])


def test_all_that_a_move_caused_is_announced_and_so_is_its_undoing(server, phone, game):
    game.start(first=None, rules={"target": 500, "second_target": 3000})
    page = phone(server)
    for die in "44":
        game.roll(die)
    expect(page.locator("#call")).to_contain_text("Ada and Bo are tied, and roll again.")
    for dice in ("6", "1", "111234"):
        game.roll(dice)
    game.act("foul", player=1, reason="out_of_turn")
    game.act("bank")
    said = "Ada banks 1,000. The target is now 3,000 for everyone. Zonk for Bo: out of turn."
    expect(page.locator(".note")).to_have_text(said)
    expect(page.locator("#call")).to_contain_text(said)
    tap(page, "Undo")
    expect(page.locator(".note")).to_have_text("Undone: Ada's bank of 1,000 and Bo's Z.")


@pytest.mark.parametrize(
    ("locale", "path", "label", "error"),
    [
        ("en-GB", ("New game", "House rules"), "Target if overshot", "“Target if overshot” must be a multiple of 50"),
        ("nb-NO", ("Nytt spill", "Husregler"), "Minste sum å banke", "«Minste sum å banke» må gå opp i 50"),
    ],
)
def test_an_error_in_the_house_rules_names_the_field_as_the_form_does(server, phone, game, locale, path, label, error):
    game.start()
    page = phone(server, locale=locale)
    tap(page, page.locator("#status button"), *path)
    page.get_by_label(label).fill("75")
    tap(page, "Start")
    toast(page).to_contain_text(error)
