from playwright.sync_api import expect

from fixtures.service import ADMIN_KEY, DUNGEON, GAME_KEY

MARKUP = '<img src=x onerror="throw 1">/a'


def test_it_follows_play_and_names_stay_text(serve, open_page):
    service = serve(DUNGEON.format(keys="control = 0.01"))
    page = open_page(service.url + "/")
    expect(page.get_by_text("No rounds yet")).to_be_visible()
    setups = [service.play(MARKUP, outcome, context="<b>boss") for outcome in ("won", "caught", "won", "won")]
    expect(page.get_by_role("img", name="Catch rate, goal 40%: now 25%")).to_be_visible()
    expect(page.get_by_role("cell", name="<b>boss")).to_be_visible()
    expect(page.get_by_text("cannot tell yet").first).to_be_visible()
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect(page.locator("td.words")).to_have_text([setup["reason"] for setup in reversed(setups)])
    assert page.locator("main img, main td b").count() == 0

    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 5
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No rounds yet")).to_be_visible()


def test_it_shows_personalities_and_the_error(serve, open_page):
    slots = '[slots."<i>medic"]\ncount = 2\nactions = ["shoot", "heal"]\n[attributes.losses]\nworst = 4\n'
    service = serve(DUNGEON.format(keys="") + slots)
    decisions = [{"chosen": "heal", "count": 9}, {"chosen": "shoot", "player": "<b>bo", "count": 5}]
    setups = [service.play("ann", "won", measures={"losses": 1}, decisions=decisions) for _ in range(4)]
    listed = service.ok("GET", "/v1/games/dungeon/players/ann/rounds")["rounds"]
    assert [one["personalities"] for one in listed] == [one["personalities"] for one in setups]
    page = open_page(service.url + "/")
    expect(page.get_by_role("img", name="Error: now 0.25")).to_be_visible()
    page.get_by_role("link", name="ann").click()
    expect(page.locator(".personality b")).to_have_text(["<i>medic1", "<i>medic2", "ann", "<b>bo"])
    heal = setups[-1]["personalities"]["<i>medic1"]["heal"]
    expect(page.locator(".personality").first).to_contain_text(f"heal {heal:.2f}")
    expect(page.locator(".personality").nth(2)).to_contain_text("heal 0.97")


def test_it_asks_for_the_admin_key(locked, open_page):
    page = open_page(locked.url + "/")
    for key, shown in ((GAME_KEY, "That is not the admin key."), (ADMIN_KEY, "No rounds yet")):
        page.get_by_label("This service needs its admin key.").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_text(shown)).to_be_visible()


def test_the_api_page_lists_every_call(service, open_page):
    paths = service.ok("GET", "/openapi.json")["paths"]
    calls = [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]
    expect(open_page(service.url + "/docs").locator("section > code")).to_have_text(calls)
