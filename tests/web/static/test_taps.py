"""A tap does what its player saw, and no more."""

from playwright.sync_api import expect

from tests.web.static.taps import SlowNetwork, control, double_tap, sheet, tap


def test_a_double_tap_on_leave_removes_one_player(server, phone, game):
    game.start(["Ada", "Bo", "Cy"])
    page = phone(server)
    tap(page, "Menu", "Players")
    double_tap(control(page, "Leave: Bo"))
    tap(page, "Leave: Cy")
    expect(page.locator("dialog")).to_contain_text("That ends the game, and Ada wins it.")
    tap(page, "Cancel")
    assert [player["left"] for player in game["players"]] == [False, True, False]


def reachable_soon_after(page, control, changed, change):
    """Whether a finger reaches `control` 0.4 s after `change` has altered the element `changed`."""
    control.evaluate(
        """(control, changed) => void (window.reached = new Promise((answer) => {
            const feel = () => {
                const {x, y} = control.getBoundingClientRect();
                answer(control.contains(document.elementFromPoint(x + 20, y + 20)));
            };
            const watched = {subtree: true, characterData: true, attributeFilter: ["open"]};
            new MutationObserver(() => setTimeout(feel, 400)).observe(document.querySelector(changed), watched);
        }))""",
        changed,
    )
    change()
    return page.evaluate("reached")


def test_the_second_tap_on_a_foul_does_not_reach_bank_under_the_sheet(server, phone, game):
    game.start()
    game.roll()
    page = phone(server)
    bank = control(page, "Bank 150").element_handle()
    tap(page, "Foul", "Bo")
    foul = control(page, "Away from the table")
    foul.hover()
    page.evaluate("scrollTo(0, 0)")
    assert not reachable_soon_after(page, bank, "dialog", foul.click)
    tap(page, "Bank 150")
    sheet(page).to_have_text(["150", "Zaway"])


def test_double_taps_remove_one_name_start_one_game_and_unpair_one_phone(server, phone, game, pairing):
    game.start(["Ada", "Bo", "Cy", "Di"])
    for label in ("iPhone", "iPad"):
        pairing.admit(label)
    page = phone(server)
    tap(page, "Menu", "New game")
    double_tap(control(page, "Remove Bo"))
    double_tap(control(page, "Start"))
    expect(page.locator(".lane .name")).to_have_text(["Ada", "Cy", "Di"])
    tap(page, "Menu", "Phones")
    double_tap(page.locator("li", has_text="iPad").get_by_role("button"))
    expect(page.locator("dialog li")).to_have_count(2)
    assert (game["id"], len(pairing.phones)) == (2, 2)


def test_a_phone_that_asks_to_pair_moves_nothing(server, phone, game, pairing):
    game.start()
    page = phone(server)
    before = control(page, "Bank").bounding_box()
    pairing.ask("iPhone")
    expect(page.locator("#banners")).to_contain_text("A phone asks to pair")
    assert control(page, "Bank").bounding_box() == before


def test_undo_ignores_a_tap_just_after_another_phones_move(server, phone, game):
    game.start()
    game.turns(1)
    page = phone(server)
    undo = control(page, "Undo")
    undo.hover()
    assert not reachable_soon_after(page, undo, ".note", lambda: game.act("undo"))


def test_two_phones_that_call_the_same_foul_give_one_z(server, phone, game):
    game.start(["Ada", "Bo", "Cy"])
    quick, slow, slower = pages = [phone(server) for _ in range(3)]
    for page in pages:
        tap(page, "Foul")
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
    control(page, "History").hover()
    page.mouse.click(5, 5)
    expect(page.locator("dialog")).to_be_hidden()
    tap(page, "New game", "House rules")
    page.get_by_label("Target", exact=True).fill("5000")
    page.mouse.click(5, 5)
    expect(page.get_by_label("Target", exact=True)).to_have_value("5000")
    expect(page.locator("dialog")).to_be_visible()
