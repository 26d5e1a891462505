"""Every client keeps a player in the server's group, plays that group's game, and sends ratings and times."""

import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from playwright.sync_api import Error as PageError

from sparring import Director
from sparring.store import Store

from fixtures.clients import FLUSH, opening, round
from fixtures.service import ADMIN_KEY, GAME_KEY, KEYS, Service

GAME = """
name = "dungeon"
origins = ["{site}"]
goal.catch_rate = 0.5
contexts.boss = {{ catch_rate = 0.7, knobs.speed.low = 4 }}
contexts."level*".ramp = {{ first = 1, last = 9, to = 0.6 }}
knobs.speed = {{ low = 1.0, high = 6.0, start = 3.0, harder = "up", live = true }}
pacing.cycle = 60
"""
EXPERIMENT = """
[experiment]
name = "{name}"
groups.usual.share = {usual}
groups.gentle = {{ share = {gentle}, goal.catch_rate = 0.25, pacing.cycle = 30 }}
groups.flat = {{ share = {flat}, pacing = false }}
groups.fixed = {{ share = {fixed}, adapt = false }}
"""
GROUPS = ("usual", "gentle", "flat", "fixed")
NAME = "épreuve"
CAREER = [round(), round(), round("caught", "boss"), round(context="level 7"), round("caught"), round()]


def text_of(only=None, name=NAME, site="null"):
    shares = {group: int(only in (None, group)) for group in GROUPS}
    return GAME.format(site=site) + EXPERIMENT.format(name=name, **shares)


def rate(rating):
    return {"do": "rate", "rating": rating}


@pytest.fixture
def opened(tmp_path):
    def open_game(text):
        (tmp_path / "split.toml").write_text(text, encoding="utf-8")
        return closing(Director.open(tmp_path / "split.toml", data=Store(None)))

    return open_game


@pytest.fixture
def export(opened):
    def export_ladder(text):
        with opened(text) as director:
            return director.ladder().model_dump(mode="json")

    return export_ladder


@pytest.fixture(scope="module")
def service(tmp_path_factory, site):
    service = Service(tmp_path_factory.mktemp("split"), text_of(site=site), **KEYS).start()
    yield service
    service.finish()


def stored(service, player):
    return service.ok("GET", f"{player}/export", secret=ADMIN_KEY)["rounds"]


def test_a_ladder_alone_draws_the_servers_group(drive, opened):
    names = ["zoë", "プレイヤー", *("x" * length for length in (1, 46, 47, 55, 190)), *map(str, range(9))]
    with opened(text_of()) as director:
        ladder = director.ladder().model_dump(mode="json")
        groups = [director.preview(name).group for name in names]
    setups = drive([step for name in names for step in (opening(name, ladder=ladder), round())])[1::2]
    assert [one["group"] for one in setups] == groups
    assert len(set(groups)) == 4


def test_each_group_plays_its_own_goal_pacing_or_start(drive, export):
    ladders = {group: export(text_of(group)) for group in GROUPS}
    ladders["alone"] = alone = export(GAME.format(site="null")) | {"catch_rate": 0.25}
    alone["contexts"]["boss"]["catch_rate"], alone["patterns"][0]["ramp"] = 0.438, [1, 9, 0.25, 0.333]
    answers = drive([step for name, one in ladders.items() for step in (opening(name, ladder=one), *CAREER)])
    played = {name: answers[7 * place + 1 : 7 * place + 7] for place, name in enumerate(ladders)}
    speeds = {name: [one["knobs"]["speed"] for one in setups] for name, setups in played.items()}
    assert speeds["gentle"] == speeds["alone"] != speeds["usual"] == speeds["flat"]
    assert speeds["fixed"] == [3, 3, 4, 3, 3, 3]
    for place in (0, 2):
        waves = [played[group][place]["pacing"]["waves"] for group in GROUPS[:3]]
        assert [one and one["cycle"] for one in waves] == [60, 30, None]
        assert not played["fixed"][place].get("pacing")


def test_new_shares_move_nobody_but_a_new_name_does(drive, export):
    texts = [text_of("fixed"), text_of("gentle"), text_of("gentle", "again"), GAME.format(site="null")]
    setups = drive([step for text in texts for step in (opening(ladder=export(text)), round())])[1::2]
    assert [one.get("group") for one in setups] == [f"{NAME}/fixed", f"{NAME}/fixed", "again/gentle", None]


def test_with_keys_the_account_is_drawn_and_keeps_its_group_and_times(
    drive, service, export, opened, dead_url
):
    ladder, names = export(text_of()), [f"{drive.language}{number}" for number in range(3)]

    def launch(url, *steps):
        return drive(
            [one for name in names for one in (opening(name, ladder=ladder, url=url, key=GAME_KEY), *steps)]
        )

    offline, before = launch(dead_url, round())[1::2], time.time()
    time.sleep(1.1)
    answers = launch(service.url, round(), FLUSH)
    with opened(text_of()) as director:
        for first, served, flushed in zip(offline, answers[1::3], answers[2::3], strict=True):
            assert first["group"] == served["group"] == director.preview(flushed["name"]).group
            earliest = stored(service, flushed["name"])[0]
            played_at = datetime.fromisoformat(earliest["opened_at"]).replace(tzinfo=UTC).timestamp()
            assert (earliest["setup"]["group"], played_at <= before) == (first["group"], True)


@pytest.mark.parametrize("group", ["gentle", "fixed"])
def test_a_group_goes_from_offline_to_the_server_and_back(drive, service, export, dead_url, group):
    """Its first launch has no server to report to, and its last ladder has other shares."""
    name, online = f"{drive.language} {group}", {"url": service.url, "key": GAME_KEY}
    drive([opening(name, ladder=export(text_of(group))), round()])
    served = drive([opening(name, **online), round(), FLUSH])[1]
    later = drive([opening(name, ladder=export(text_of("usual")), url=dead_url), round(context="boss")])[1]
    assert (served["offline"], served["group"], later["group"]) == (False, *[f"{NAME}/{group}"] * 2)
    assert later["knobs"]["speed"] >= 4


def test_the_servers_group_is_kept_for_playing_offline(drive, service, export, dead_url):
    served = drive([opening(drive.language, url=service.url, key=GAME_KEY), round(), FLUSH])[1]
    other = next(group for group in GROUPS if not served["group"].endswith(group))
    later = drive([opening(drive.language, ladder=export(text_of(other)), url=dead_url), round()])[1]
    assert (later["offline"], later["group"]) == (True, served["group"])


def test_a_rating_follows_its_round_online_or_not(drive, service, export, dead_url):
    options = {"ladder": export(text_of()), "key": GAME_KEY}
    away = drive(
        [opening(url=dead_url, **options), rate(1), round(), rate(1), rate(0.5), rate(5), round(rating=1)]
    )
    assert [away[place] for place in (1, 3, 4, 5)] == [False, True, True, False]
    flushed = drive([opening(url=service.url, **options), round(), FLUSH, rate(0), round(), FLUSH])[-1]
    ratings = [one["result"].get("rating") for one in stored(service, flushed["name"])]
    assert (ratings, flushed["waiting"]) == ([0.5, 1, 0, None], 0)


def test_a_damaged_group_is_refused_at_the_start(drive, export):
    ladder = export(text_of())
    ladder["experiment"]["groups"][3]["changes"]["rungs"] = []
    steps, message = [opening(ladder=ladder), round()], "`experiment` is missing or malformed"
    if drive.language == "godot":  # which has no exceptions
        assert (drive(steps)[1]["knobs"], message in drive.read_log()) == ({}, True)
    else:
        with pytest.raises((AssertionError, PageError), match=message):
            drive(steps)


@pytest.mark.slow
def test_with_no_client_a_round_is_rated_by_its_id_and_reaches_the_result(service):
    token = service.ok("POST", "/v1/games/dungeon/players", {"player": "plain"}, secret=GAME_KEY)["token"]
    path = f"plain/rounds/{service.ok('POST', 'plain/rounds', secret=token)['id']}"
    service.ok("PUT", f"{path}/result", round()["result"], secret=token)
    assert service.call("PUT", f"{path}/rating", {"rating": 0}, secret=GAME_KEY).status in (401, 403)
    service.ok("PUT", f"{path}/rating", {"rating": 0.25}, secret=token)
    assert stored(service, "plain")[0]["result"]["rating"] == 0.25
    rating = service.ok("GET", "/v1/games/dungeon/experiment", secret=ADMIN_KEY)["rows"][-1]
    assert any(one["players"] for one in rating["groups"])
