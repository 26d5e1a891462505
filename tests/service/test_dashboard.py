import math
import re
from contextlib import closing

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

from sparring import Director, import_attempts
from sparring.report.dashboard import Dashboard

from fixtures.service import ADMIN_KEY, DUNGEON, GAME_KEY

MARKUP = '<img src=x onerror="throw 1">/a'
GAME = "/v1/games/dungeon"
RUNNER = """
name = "dungeon"
goal = { measure = "duration", target = 45, harder = "down" }
knobs.speed = { low = 4.0, high = 16.0, start = 9.0, harder = "up" }
"""
CONTEXTS = """
contexts.sprint.target = 20
contexts.boss.catch_rate = 0.7
contexts.bonus = { measure = "<i>score", target = 2000, harder = "down" }
"""


def report(service, player, *endings, context=None, **more):
    """Each ending is an outcome and a duration. It does not wait for learning."""
    for outcome, duration in endings:
        setup = service.ok("POST", f"{player}/rounds", {"context": context})
        result = {"outcome": outcome, "duration": duration, **more}
        service.ok("PUT", f"{player}/rounds/{setup['id']}/result", result)
    return setup


def go_to(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).click()


def crashes(*durations):
    return [("caught", duration) for duration in durations]


def median(value, at_least=False, measure="duration", target=45):
    return {"measure": measure, "target": target, "goal": target, "median": value, "at_least": at_least}


def test_it_follows_play_and_names_stay_text(serve, open_page):
    service = serve(DUNGEON.format(keys="control = 0.01"))
    page = open_page(service.url + "/")
    expect(page.get_by_text("No rounds yet")).to_be_visible()
    setups = [service.play(MARKUP, outcome, context="<b>boss") for outcome in ("won", "caught", "won", "won")]
    expect(page.get_by_role("img", name="Catch rate, goal 40%: 25%")).to_be_visible()
    expect(page.get_by_role("cell", name="<b>boss")).to_be_visible()
    go_to(page, "Experiment")
    expect(page.get_by_text("cannot tell yet").first).to_be_visible()
    go_to(page, "Players", MARKUP)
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
    expect(page.get_by_role("img", name="Error: 0.25")).to_be_visible()
    go_to(page, "Players", "ann")
    expect(page.locator(".personality b")).to_have_text(["<i>medic1", "<i>medic2", "ann", "<b>bo"])
    heal = setups[-1]["personalities"]["<i>medic1"]["heal"]
    expect(page.locator(".personality").first).to_contain_text(f"heal {heal:.2f}")
    expect(page.locator(".personality").nth(2)).to_contain_text("heal 0.97")


def test_a_runner_shows_its_median_and_no_catch_rate(serve, open_page):
    service = serve(RUNNER)
    # By Kaplan and Meier, 4/5, 8/15 and 4/15 last past 10, 30 and 50. Without the quit, the median is 40.
    report(service, "ann", *crashes(10, 30, 50, 70), ("quit", 20))
    report(service, "bo", ("caught", 60), *[("timeout", 120)] * 3)
    report(service, "cy", *crashes(5, 6))
    players = service.ok("GET", f"{GAME}/players")["players"]
    assert {one["player"]: one["medians"] for one in players} == {
        "ann": [median(50)],
        "bo": [median(120, at_least=True)],
        "cy": [median(None)],
    }
    game = service.ok("GET", GAME)
    assert game["medians"] == [median(60)]
    assert {(one["catch_rate"], one["goal"]) for one in (game, *game["trend"], *players)} == {(None, None)}

    page = open_page(service.url + "/")
    expect(page.get_by_role("img", name="Median duration, goal 45: 60")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("catch rate", ignore_case=True)
    go_to(page, "Players")
    expect(page.get_by_role("row", name="bo 4 median duration at least 120 45")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("catch rate", ignore_case=True)
    page.get_by_role("link", name="bo", exact=True).click()
    chart = page.get_by_role("img", name="Median duration, goal 45: at least 120")
    expect(chart.locator(".at-least")).to_have_count(2)
    expect(page.locator("main")).not_to_contain_text("catch rate", ignore_case=True)


def test_each_context_counts_only_towards_its_own_goal(serve, open_page):
    service = serve(RUNNER + CONTEXTS)
    report(service, "ann", *crashes(40, 50, 60))
    report(service, "ann", *crashes(10, 15, 30), context="sprint")
    report(service, "ann", ("caught", 1), *[("won", 1)] * 3, ("quit", 1), context="boss")
    report(service, "ann", *crashes(2, 2, 2), context="bonus", measures={"<i>score": 12345, "coins": -3})
    report(service, "ann", ("quit", 2), context="bonus", measures={"<i>score": 0})
    medians = [median(50), median(15, target=20), median(12345, measure="<i>score", target=2000)]
    for figures in (service.ok("GET", GAME), service.ok("GET", "ann")):
        assert (figures["catch_rate"], figures["goal"], figures["medians"]) == (0.25, 0.7, medians)
    table = pl.read_csv(service.ok("GET", "ann/export?format=csv").encode())
    assert table["measure <i>score"].to_list() == [None] * 11 + [12345] * 3 + [0]
    assert table["measure coins"].drop_nulls().to_list() == [-3] * 3

    page = open_page(service.url + "/")
    for row in (
        "(none) 3 median duration 50 45",
        "sprint 3 median duration 15 20",
        "boss 5 caught 25% 70%",
        "bonus 4 median <i>score 12,345 2,000",
    ):
        expect(page.get_by_role("row", name=row)).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 600})
    go_to(page, "Players", "ann")
    expect(page.get_by_role("heading", name="ann")).to_be_in_viewport()
    expect(page.get_by_role("columnheader", name="<i>score")).to_be_visible()
    expect(page.get_by_role("cell", name="12,345")).to_have_count(3)
    for name in (
        "Catch rate, goal 70%: 25%",
        "Median duration, goal 20: 15",
        "Median <i>score, goal 2,000",
    ):
        expect(page.get_by_role("img", name=name)).to_be_visible()
    assert page.locator("main i").count() == 0


@pytest.mark.parametrize(
    ("contexts", "names"),
    [
        ("", ["median duration", "distance from the goal"]),
        (
            "contexts.boss.catch_rate = 0.7",
            [
                "catch rate",
                "distance from the goal",
                "median duration (goal 45)",
                "distance from duration 45",
            ],
        ),
    ],
    ids=["one goal", "two goals"],
)
def test_the_control_group_is_compared_goal_by_goal(serve, contexts, names):
    service = serve(f"control = 0.5\n{RUNNER}{contexts}")
    groups = {"adapt": [], "control": []}
    for player in map(str, range(12)):
        groups[service.ok("POST", f"{player}/rounds")["mode"]].append(player)
    for player in groups["adapt"]:
        report(service, player, *crashes(40, 45, 50))
    leaver, *others = groups["control"]
    report(service, leaver, *[("quit", 3)] * 3)  # whose median may lie on either side of the goal
    for player in others:
        report(service, player, *[("timeout", 180)] * 3)
    rows = service.ok("GET", f"{GAME}/comparison")["measures"]
    assert [one["measure"] for one in rows] == ["rounds played", "share quit", *names, "interest"]
    medians, distances = ((one["adapted"], one["control"]) for one in rows[-3:-1])
    assert (medians, distances) == ((45, 180), pytest.approx((0, math.log(4)), abs=0.01))


def test_the_goal_follows_each_players_choice(serve, open_page):
    service = serve(DUNGEON.format(keys=""))
    for player, choice in (("ann", {"challenge": "easy"}), ("bo", {"catch_rate": 0.1})):
        service.ok("PUT", f"{player}/preferences", choice)
        report(service, player, *crashes(1, 2, 3))
    easy = 1 / (1 + 1.5 * math.e)
    assert service.ok("GET", "ann")["goal"] == pytest.approx(easy)
    assert service.ok("GET", GAME)["goal"] == pytest.approx((easy + 0.1) / 2)
    page = open_page(service.url + "/")
    expect(page.get_by_role("img", name="Catch rate, goal 15%")).to_be_visible()
    go_to(page, "Players")
    for row in ("ann 3 100% 20% 0% easy", "bo struggling 3 100% 10% 0% caught 10%"):
        expect(page.get_by_role("row", name=row)).to_be_visible()
    go_to(page, "ann")
    expect(page.get_by_role("img", name="potions, last round")).to_be_visible()


def test_a_target_follows_choices_and_ramps_but_not_a_goal_that_is_gone(tmp_path):
    def opened(text):
        (tmp_path / "game.toml").write_text(text)
        return closing(Director.open(tmp_path / "game.toml", data=tmp_path))

    def play(director, player, context=None):
        director.report(setup := director.next_round(player, context), duration=50, outcome="caught")
        return setup.aim

    def goals(director, player):
        return [
            one["goal"] for one in Dashboard(director.store, director.description).player(player)["goals"]
        ]

    with opened(
        RUNNER + 'contexts."l*" = { target = 60, ramp = { first = 1, last = 3, to = 20 } }'
    ) as runner:
        runner.prefer("ann", challenge="easy")
        easy = play(runner, "ann")
        assert [play(runner, "bo", f"l{level}") for level in (1, 2, 3)] == [60, 40, 20]
        assert easy > 55 and (goals(runner, "ann"), goals(runner, "bo")) == ([easy], [40])
    with opened(re.sub("goal = .*", "goal.catch_rate = 0.3", RUNNER)) as dungeon:
        assert (play(dungeon, "cy"), goals(dungeon, "ann")) == (0.3, [0.3])
    with opened(RUNNER) as runner:
        assert goals(runner, "cy") == [45]


def test_a_goal_that_few_rounds_have_is_still_drawn(serve, open_page):
    service = serve(RUNNER + CONTEXTS)
    for _ in range(4):
        report(service, "ann", *crashes(40, 50, 60, 70))
        report(service, "ann", *crashes(2), context="bonus", measures={"<i>score": 991})
    page = open_page(service.url + "/")
    chart = page.get_by_role("img", name="Median <i>score, goal 2,000: 991")
    expect(chart.locator("circle.dot")).to_have_count(1)
    go_to(page, "Players", "ann")
    expect(chart.locator(".caught")).to_have_count(4)
    expect(chart.locator("circle.dot")).to_have_count(1)


def test_levels_share_a_row_and_many_contexts_do_not_bury_the_players(serve, open_page):
    levels = 'contexts."level*" = { catch_rate = 0.2, ramp = { first = 1, last = 5, to = 0.6 } }'
    service = serve(f'name = "dungeon"\nknobs.bats = {{ low = 0, high = 9, harder = "up" }}\n{levels}')
    for context in [*(f"level {one}" for one in (1, 1, 1, 3, 5)), *(f"cave {one}" for one in range(20))]:
        report(service, "ann", *crashes(9), context=context)
    page = open_page(service.url + "/")
    page.set_viewport_size({"width": 1200, "height": 900})
    for row in ("level* (3 contexts) 5 100% 32%", "level 1 3 100% 20%", "cave 7 1 \N{EN DASH} 50%"):
        expect(page.get_by_role("row", name=row)).to_be_visible()
    expect(page.get_by_role("cell", name="level 3")).to_have_count(0)
    go_to(page, "Players")
    expect(page.get_by_role("link", name="ann")).to_be_in_viewport()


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


def test_a_wrong_direction_is_reported_here_and_on_export(serve, open_page, command, tmp_path):
    backwards = 'name = "dungeon"\nknobs."<i>speed" = { low = 1.0, high = 6.0, start = 3.0, harder = "down" }'
    service, rng = serve(backwards), np.random.default_rng(0)
    page = open_page(service.url + "/")
    expect(page.get_by_text("No rounds yet")).to_be_visible()
    expect(page.locator(".verdict")).to_have_count(0)
    speeds = rng.uniform(1, 6, 300)
    outcomes = np.where(rng.logistic(size=300) < 1.5 * (speeds - 3), "caught", "won")
    attempts = {"player": np.arange(20).repeat(15), "<i>speed": speeds, "outcome": outcomes}
    pl.DataFrame(attempts).write_csv(tmp_path / "attempts.csv")
    import_attempts(service.toml, tmp_path / "attempts.csv", data=service.data)
    export = ("export", service.toml, "--out", "ladder.json", "--data", service.data)
    (finding,) = command.json(*export)["findings"]
    assert finding.startswith('knobs.<i>speed.harder is "down"') and finding in command.output(*export)
    page.reload()
    expect(page.locator(".verdict p")).to_have_text(finding.replace("`", ""))
