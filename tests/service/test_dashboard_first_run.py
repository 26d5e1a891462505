"""The dashboard in a game's first minutes, and its key."""

import subprocess

from playwright.sync_api import expect

from fixtures.service import ADMIN_KEY, DUNGEON, KEYS


def copied(page, card):
    shown = page.locator(".card", has_text=card)
    shown.get_by_role("button", name="Copy").first.click()
    expect(shown.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_the_empty_page_leads_past_each_mistake_to_a_first_round(serve, open_page):
    service = serve()
    page = open_page(service.url + "/", permissions=["clipboard-read", "clipboard-write"])
    expect(page.get_by_role("heading", name="No rounds yet")).to_be_visible()

    setups = [service.ok("POST", "ann/rounds") for _ in range(3)]
    mistake = service.call("PUT", f"ann/rounds/{setups[-1]['id']}/result", {"outcome": "won"})
    assert service.call("POST", "ann/rounds", Origin="http://localhost:8000").status == 403
    expect(page.locator(".card", has_text="Calls that were refused")).to_contain_text(mistake.body["error"])
    expect(page.locator(".card", has_text="never reported")).to_contain_text("1 of 1 round")

    service.toml.write_text(DUNGEON.format(keys="origins = ["))
    expect(page.locator(".findings")).to_contain_text("The last edit of the file was not taken")
    service.toml.write_text(DUNGEON.format(keys=copied(page, "Web pages that were blocked")))
    expect(page.get_by_text("Web pages that were blocked")).to_be_hidden()
    expect(page.locator(".findings")).to_be_hidden()
    service.ok("POST", "ann/rounds", Origin="http://localhost:8000")

    subprocess.run(["sh", "-ec", copied(page, "Try a round")], check=True, timeout=60)
    expect(page.locator(".headline")).to_contain_text("after 1 round by 1 player")
    page.get_by_role("link", name="See why").click()
    expect(page.get_by_text("Calls that were refused")).to_be_visible()

    for outcome in ["quit"] * 12 + ["won"] * 3:
        service.play("bo", outcome)
    service.toml.write_text(service.toml.read_text().replace("catch_rate = 0.4", "catch_rate = 0.3"))
    # The pool is refitted first, at low priority.
    expect(page.get_by_role("cell", name="0.4 to 0.3")).to_be_visible(timeout=180_000)
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_text("15 rounds: 3 finished, 12 quit. The dashes")).to_be_visible()
    chart = page.get_by_role("img", name="Rounds quit: 80%")
    expect(chart.locator("line.marker")).to_have_count(1)  # the first edit came before these rounds
    chart.focus()
    expect(chart.locator("+ .tip")).to_contain_text("goal.catch_rate 0.4 to 0.3")


def test_no_key_removes_the_form_and_a_changed_one_removes_the_figures(serve, open_page):
    service = serve(**KEYS)
    service.play("ann", secret=ADMIN_KEY)
    page = open_page(service.url + "/#dungeon/ann")

    def enter(key):
        page.get_by_label("This service needs its admin key.").fill(key)
        page.keyboard.press("Enter")

    for stray in ("\N{LEFT DOUBLE QUOTATION MARK}", "\N{ZERO WIDTH SPACE}", "é", "\N{KEY}", "\x7f"):
        enter(stray + ADMIN_KEY)
        expect(page.get_by_role("alert")).to_contain_text(f"U+{ord(stray):04X}")
    enter(f" {ADMIN_KEY} ")
    expect(page.get_by_role("heading", name="ann")).to_be_visible()

    assert service.stop() == 0
    service.environment["SPARRING_ADMIN_KEY"] = "another-admin-key"
    service.start()
    expect(page.get_by_role("alert")).to_have_text("The admin key has changed.")
    expect(page.locator("main")).to_be_empty()
    expect(page.locator("body")).not_to_contain_text("dungeon")
    enter("another-admin-key")
    expect(page.get_by_role("heading", name="ann")).to_be_visible()
