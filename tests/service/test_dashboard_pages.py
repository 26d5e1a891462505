"""Each page of the dashboard, in a browser, after a month of bots' play."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from fixtures.month import GAME, play_month
from fixtures.service import Service

API, PLAYERS = "/v1/games/dungeon", 45


@pytest.fixture(scope="module")
def month(tmp_path_factory):
    service = Service(tmp_path_factory.mktemp("month"), GAME)
    play_month(service.toml, service.data, PLAYERS)
    yield service.start()
    service.finish()


@pytest.fixture
def visit(month, open_page):
    return lambda address="", **device: open_page(f"{month.url}/#{address}", timezone_id="UTC", **device)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def readout(picture):
    return picture.locator("+ .tip")


def after_a_refresh(page):
    for _ in range(2):  # the second begins once the first has been drawn
        with page.expect_request("**/loading"):
            pass


def test_the_verdict_comes_first_and_leads_to_its_context(month, visit):
    verdict, page = month.ok("GET", f"{API}/verdict"), visit(viewport={"width": 390, "height": 700})
    expect(page.locator("main > :first-child .headline")).to_have_text(verdict["headline"].replace("`", ""))
    expect(page.locator(".change").first).to_be_in_viewport()
    link(page, "Look at boss").click()
    expect(page.get_by_role("heading", name="boss")).to_be_in_viewport()
    expect(page.locator(".verdict")).to_contain_text("boss is")
    boss = month.ok("GET", f"{API}/contexts/boss")
    expect(page.get_by_text(f"{boss['reached']}reached it")).to_be_visible()
    expect(page.get_by_role("row", name="enemy_speed")).to_contain_text("at 1, the easiest")
    page.get_by_role("row", name=re.compile("caught .* yes")).first.get_by_role("link").click()
    expect(page.locator(".stage canvas")).to_be_visible()


def test_every_page_fits_a_phone_and_has_no_stray_value(visit):
    page = visit(viewport={"width": 360, "height": 700})
    for way, title in (
        ("Overview", "How it is going"),
        ("Activity", "Do people keep playing?"),
        ("Contexts", "Where do people stop?"),
        ("boss", "Where they are caught"),
        ("Players", "Who is it failing?"),
        ("Experiment", "The groups of how-hard"),
        ("Connection", "Is play arriving?"),
    ):
        link(page, way).click()
        expect(page.get_by_role("heading", name=title)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, way
        assert not re.search(r"NaN|undefined|null|Invalid|\[object", page.locator("main").inner_html()), way


def test_a_chart_has_dates_whole_labels_and_the_real_last_value(month, visit):
    game, page = month.ok("GET", API), visit()
    last = game["latest"]["knobs"]["enemy_health"]
    assert round(game["trend"][-1]["knobs"]["enemy_health"]) != round(last)
    plot = page.locator(".plot", has=page.get_by_role("img", name=f"enemy_health, last round: {last:,.0f}"))
    expect(plot.locator(".y span")).to_have_text(["500,000", "1,500,000", "2,500,000"])
    assert plot.locator(".y span").last.evaluate("one => one.scrollWidth <= one.parentNode.clientWidth")
    first = datetime.fromisoformat(game["trend"][0]["from"])
    expect(plot.locator(".x span").first).to_contain_text(f"{first:%b} {first.day}")


def test_values_are_read_by_mouse_keyboard_and_touch(month, visit):
    days = month.ok("GET", f"{API}/activity")["days"]
    page = visit("dungeon?page=activity", has_touch=True)
    chart = page.get_by_role("img", name="Rounds a day")

    def reads(index):
        day, rounds, quits = (
            datetime.fromisoformat(days[index]["day"]),
            *map(days[index].get, ("rounds", "quits")),
        )
        words = rf"{day:%a, %b} {day.day}(, {day.year})?{rounds} rounds?: .* {quits} quit"
        expect(readout(chart)).to_have_text(re.compile(words))

    chart.hover(position={"x": 1, "y": 50})
    reads(0)
    page.mouse.move(0, 0)
    expect(readout(chart)).to_be_empty()
    chart.focus()
    chart.press("ArrowLeft")
    reads(-2)
    chart.tap(position={"x": chart.bounding_box()["width"] * 3.5 / len(days), "y": 50})
    reads(3)


def test_a_heat_map_starts_at_its_hottest_square(month, visit):
    hottest = max(one or 0 for row in month.ok("GET", f"{API}/heat")["caught"] for one in row)
    picture = visit("dungeon?context=boss").get_by_role("img", name="Where they are caught")
    picture.focus()
    x, y, share = re.fullmatch(
        r"Near x (.*), y (.*)\n(.*)% of catches", readout(picture).inner_text()
    ).groups()
    assert abs(int(x) - 12) <= 2 and abs(int(y) - 7) <= 2  # the door
    assert float(share) == pytest.approx(hottest, rel=0.05)


def test_activity_and_the_funnel_show_the_services_figures(month, visit):
    page, activity = visit("dungeon?page=activity"), month.ok("GET", f"{API}/activity")
    counts = [f"{one['returned']} of {one['players']}" for one in activity["returns"]]
    expect(page.locator(".figures .note")).to_have_text(counts)
    expect(
        page.get_by_role("img", name=f"sitting, on average: {activity['sittings']['mean']:.2g}")
    ).to_be_visible()
    link(page, "Contexts").click()
    link(page, "Rounds quit").click()
    worst = month.ok("GET", f"{API}/contexts/level%203")
    cells = ["level 3", *(str(worst[name]) for name in ("reached", "passed", "quit", "left", "rounds"))]
    expect(page.get_by_role("row").nth(1).locator("td:nth-child(-n+6)")).to_have_text(cells)


def test_the_dates_follow_the_viewer_and_bound_the_download(month, visit):
    first = datetime.now(UTC).date() - timedelta(9)
    last = first + timedelta(4)
    rounds, page = month.ok("GET", f"{API}?from={first}&to={last}")["rounds"], visit()
    page.get_by_label("First day").fill(str(first))
    page.get_by_label("Last day").fill(str(last))
    expect(page.get_by_text(f". {rounds} rounds by")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these days' rounds").click()
    assert len(download.value.path().read_text().splitlines()) == rounds + 1
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the ladder").click()
    assert json.loads(download.value.path().read_text()).keys() == month.ok("GET", f"{API}/ladder").keys()
    link(page, "Activity").click()
    page.reload()
    expect(page.get_by_label("Last day")).to_have_value(str(last))
    expect(page.get_by_role("img", name="Rounds a day").locator(".bar:not(.part)")).to_have_count(5)
    page.get_by_label("Dates").select_option("Last 7 days")
    expect(page.get_by_label("First day")).to_have_value(str(first + timedelta(3)))
    page.get_by_label("First day").fill("2999-01-01")
    expect(page.get_by_text("No rounds on these days")).to_be_visible()


def test_search_and_sort_stay_put(month, visit):
    page = visit("dungeon?page=players")
    search, names = page.get_by_label("Search players"), page.locator("td:first-child a")
    link(page, "Next").click()
    expect(page.get_by_text(f"21 to 40 of {PLAYERS}")).to_be_visible()
    link(page, "Player").click()
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Player")
    box = search.element_handle()
    search.press_sequentially("OA")
    oaks = ["oak-7", "oak-18", "oak-29", "oak-40"]
    expect(names).to_have_text(oaks)
    month.play("oak-100")
    expect(names).to_have_text([*oaks, "oak-100"])
    page.keyboard.type("k-1")  # into whatever has the focus
    expect(names).to_have_text(["oak-18", "oak-100"])
    assert box.evaluate("box => box === document.activeElement")  # a new one would have lost the caret

    link(page, "oak-18").focus()
    month.ok("DELETE", "oak-100")
    expect(names).to_have_text(["oak-18"])
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="oak-18")).to_be_visible()
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(search).to_have_value("OAk-1")
        expect(page.locator("[aria-sort=ascending]")).to_have_text("Player")
        expect(names).to_have_text(["oak-18"])


def test_those_who_struggle_are_listed_with_why(month, visit):
    page, listed = visit("dungeon?page=players"), month.ok("GET", f"{API}/players?flag=struggling")["players"]
    expect(page.get_by_role("img", name="Spread of skill")).to_be_visible()
    link(page, f"{len(listed)} struggling").click()
    expect(page.locator("td.words")).to_have_text([one["why"] for one in listed])
    link(page, listed[0]["player"]).click()
    expect(page.locator(".findings")).to_contain_text(listed[0]["why"])


def test_the_overview_says_that_an_experiment_is_running(month, visit):
    page = visit("dungeon")
    expect(page.locator("#running")).to_contain_text("The experiment how-hard is running")
    page.get_by_role("link", name="See its groups").click()
    expect(page.get_by_text("The groups of how-hard")).to_be_visible()


def test_the_experiment_leads_with_its_headline(month, visit):
    experiment, page = month.ok("GET", f"{API}/experiment"), visit("dungeon?page=experiment")
    expect(page.locator(".headline")).to_have_text(experiment["headline"].replace("`", ""))
    expect(page.locator(".measures h2")).to_have_text([one["measure"] for one in experiment["rows"]])
    expect(page.get_by_role("row", name="gentle").first).to_contain_text("goal.catch_rate = 0.25")
    expect(page.get_by_role("heading", name="Does adapting help?")).to_be_visible()


def test_a_wrong_address_says_so_and_shows_nothing_else(visit):
    page = visit("dungeon/ash-0")
    expect(page.get_by_role("button", name="Delete")).to_be_visible()
    for address, named in {
        "dungeo": "'dungeo'",
        "%E0%A4%A": "'%E0%A4%A'",
        "dungeon?context=bos": "'bos'",
        "dungeon/nobody": "nobody",
        "dungeon/..": "'..'",
        "dungeon/ash-0/999": "999",
        "dungeon/ash-0/first": "number",
        "dungeon?page=constructor": "no such page.",
        "dungeon?from=yesterday": "from",
        "dungeon/ash-0/1/2": "no such page.",
    }.items():
        page.evaluate("address => location.hash = address", address)
        expect(page.locator("main > * > p")).to_contain_text(named)
        expect(page.locator("main h2")).to_have_text(["There is no such page"])
    link(page, "Go to dungeon").click()
    expect(page.locator(".headline")).to_be_visible()


def test_a_delete_that_fails_says_so_and_can_be_pressed_again(month, visit):
    month.play("leaver")
    page = visit("dungeon/leaver")
    page.on("dialog", lambda dialog: dialog.accept())
    page.route(
        "**/leaver", lambda call: call.abort() if call.request.method == "DELETE" else call.continue_()
    )
    page.get_by_role("button", name="Delete").click()
    after_a_refresh(page)
    expect(page.locator("#notice")).to_have_text(
        re.compile("not have been deleted.* Press Delete to try again")
    )
    expect(page.locator("#trouble")).to_be_hidden()
    page.unroute("**/leaver")
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#notice")).to_contain_text("Deleted the player, with 1 round.")
    assert month.call("GET", "leaver").status == 404


def test_while_the_service_is_away_no_page_passes_for_another(visit):
    page = visit("dungeon/ash-0")
    expect(page.get_by_role("heading", name="ash-0")).to_be_visible()
    page.route("**/v1/**", lambda call: call.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    page.evaluate("location.hash = 'dungeon/elm-3'")
    expect(page.get_by_role("alert")).to_have_text("The service answered with status 502. Trying again.")
    expect(page.locator("main")).to_be_empty()
    page.unroute("**/v1/**")
    expect(page.get_by_role("heading", name="elm-3")).to_be_visible()
