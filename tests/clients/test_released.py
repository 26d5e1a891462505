"""The released clients are inside shipped games, and must work with today's service and ladders."""

import json

import pytest
from playwright.sync_api import Error as PageError

import sparring

from fixtures.clients import FLUSH, LANGUAGES, TRACE, climb_as_released, opening, round
from fixtures.service import ADMIN_KEY, GAME_KEY


@pytest.fixture(scope="module")
def checkout(released):
    return released


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.slow) for name in LANGUAGES])
def language(request):
    """The release had no driver for Node."""
    return request.param


@pytest.fixture
def ladder(services, tmp_path):
    sparring.export_ladder(services[0].toml, tmp_path / "ladder.json")
    return json.loads((tmp_path / "ladder.json").read_text())


@pytest.mark.parametrize("key", [None, GAME_KEY], ids=["open", "with keys"])
def test_they_play_against_todays_service(drive, services, ladder, key):
    service, keys = (services[1], {"key": key}) if key else (services[0], {})
    offline = drive([opening(drive.language, ladder=ladder), round("caught", "boss")])[1]
    online = opening(drive.language, ladder=ladder, url=service.url, wait=10, **keys)
    *served, flushed = drive([online, round(margin=0.25, trace=TRACE), *[round()] * 5, FLUSH])[1:]
    assert ([one["offline"] for one in served], flushed["waiting"]) == ([False] * 6, 0)
    assert served[-1]["knobs"]["enemy_speed"] > served[0]["knobs"]["enemy_speed"]
    stored = service.ok("GET", f"{flushed['name']}/export", secret=key and ADMIN_KEY)["rounds"]
    assert [(one["setup"]["id"], one["setup"]["knobs"]) for one in stored] == [
        (one["id"], one["knobs"]) for one in (offline, *served)
    ]
    assert (stored[1]["result"]["margin"], stored[1]["trace"]["x"]) == (0.25, TRACE["x"])


def test_they_climb_a_ladder_exported_today(drive, ladder):
    rounds = [*[round()] * 6, round("quit"), round("caught", "boss"), *[round("caught")] * 12]
    setups, rungs = drive([opening(ladder=ladder), *rounds])[1:], climb_as_released(ladder, rounds)
    assert [one["knobs"] for one in setups] == [ladder["rungs"][rung]["knobs"] for rung in rungs]
    assert rungs[-1] < rungs[0] < rungs[6]


@pytest.mark.parametrize("newer", [2, 3])
def test_they_refuse_a_ladder_of_a_newer_format(drive, ladder, newer):
    steps = [opening(ladder=ladder | {"format": newer}), round()]
    if drive.language == "godot":  # which has no exceptions: it logs an error and lets the game decide
        setup = drive(steps)[1]
        assert (setup["knobs"], "no ladder" in setup["reason"]) == ({}, True)
    else:
        with pytest.raises((AssertionError, PageError), match="This is not a ladder of dungeon"):
            drive(steps)
