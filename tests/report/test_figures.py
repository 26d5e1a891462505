"""The dashboard's figures, from made-up rounds whose truth is known."""

import io
import tomllib
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import numpy as np
import polars as pl
import pytest

import sparring
from sparring.core.errors import NotFoundError
from sparring.report.dashboard import Dashboard, Listing, Period, download, keeping
from sparring.report.dashboard.activity import of_activity
from sparring.report.dashboard.contexts import of_context, of_contexts
from sparring.report.dashboard.game import of_game
from sparring.report.dashboard.players import all_players, of_round
from sparring.report.dashboard.skill import skill_among
from sparring.report.dashboard.snapshot import Selection, Snapshot
from sparring.report.goals import Goals
from sparring.report.table.columns import rows_of
from sparring.store import Store
from sparring.store.history import SCHEMA

FILE = """
name = "cave"
goal.catch_rate = 0.4
knobs.speed = { low = 1.0, high = 5.0, harder = "down" }
knobs.ground = { choices = ["=mud", "ice"] }
contexts."level*" = { knobs.speed.high = 3.0 }
contexts.unplayed.catch_rate = 0.9
"""
GAME = sparring.Description(**tomllib.loads(FILE))
RUNNER = GAME.with_goal(sparring.Goal(measure="duration", target=45, harder="down"))
START = datetime(2027, 3, 1, tzinfo=UTC)
USUAL = {"player": "ann", "context": "", "outcome": "won", "duration": 30, "day": 0, "knob speed": 2}
USUAL |= {"group": "", "mode": "adapt", "origin": "person", "party": 1, "is_lead": True, "has_trace": False}


def selected(rounds, period=keeping.ALWAYS, game=GAME, today=30):
    """Each round has only what is unusual about it. Its `day` counts from the start."""
    empty = rows_of(pl.DataFrame(schema=SCHEMA), game)
    table = pl.DataFrame([USUAL | one for one in rounds], infer_schema_length=None).with_columns(
        turn=pl.int_range(pl.len()),
        number=pl.int_range(1, pl.len() + 1).over("player"),
        played_at=START + pl.duration(seconds=(pl.col("day").cast(float) * 86_400).round().cast(int)),
        **{"measure duration": "duration"},
    )
    columns = (pl.col(name) if name in table.columns else pl.lit(None).alias(name) for name in empty.columns)
    table = table.select(columns).cast(empty.schema)
    return Selection(Snapshot(table, game, Goals(game), START + timedelta(days=today)), period)


def ending(*outcomes, **more):
    return [{"outcome": outcome, **more} for outcome in outcomes]


def test_quits_are_beside_every_catch_rate():
    selection = selected(ending(*["quit"] * 12, *["won"] * 3, context="boss"))
    game = of_game(selection)
    listed = of_contexts(selection, Listing("name"))["contexts"]
    shown = [game, *game["trend"], *game["goals"], *game["contexts"], *listed, of_context(selection, "boss")]
    assert [(one["rounds"], one["quits"], one["quit_rate"], one["catch_rate"]) for one in shown] == [
        (15, 12, 0.8, 0)
    ] * 6


def test_a_trend_has_the_viewers_days_and_each_days_goal():
    rounds = ending(*["caught"] * 10, day=0.95, aim=0.4) + ending(*["won"] * 10, day=1.05, aim=0.4)
    rounds += ending(*["won"] * 10, day=9, aim=0.2) + ending("caught", day=None)
    rates = [
        [one["catch_rate"] for one in of_game(selected(rounds, Period(offset=east)))["trend"]]
        for east in (0, 120)
    ]
    assert rates == [[1, 0, 0], [0.5, 0]]
    game = of_game(selected(rounds))
    assert (game["rounds"], game["undated"], game["step"]) == (31, 1, "day")
    assert [(one["from"].day, one["goal"]) for one in game["goals"][0]["trend"]] == [
        (1, 0.4),
        (2, 0.4),
        (10, 0.2),
    ]
    second = date(2027, 3, 2)
    assert [of_game(selected(rounds, Period(second, second, east)))["rounds"] for east in (0, 120, -120)] == [
        10,
        20,
        0,
    ]


def test_the_latest_round_is_the_last_played_and_no_mean():
    rounds = [{"day": 1}] * 9 + [{"day": 3, "knob speed": 4.5, "knob ground": 1}, {"day": 2}, {"day": None}]
    latest = of_game(selected(rounds))["latest"]
    assert (latest["number"], latest["knobs"]) == (10, {"speed": 4.5, "ground": "ice"})


def test_bots_and_the_control_group_move_no_goal():
    rounds = ending("won", "won", "caught", "won") + ending(*["caught"] * 5, player="bot", origin="bot")
    game = of_game(selected(rounds + ending(*["caught"] * 3, player="cy", mode="control")))
    assert [game[name] for name in ("players", "rounds", "left_out", "catch_rate")] == [2, 7, 5, 0.25]
    assert of_game(selected(rounds[4:]))["catch_rate"] == 1


def test_a_games_interest_is_its_players_whatever_their_number_and_pace():
    dice, rounds = np.random.default_rng(0), []
    for player, (count, pace) in enumerate([(10, 5), (30, 20), (30, 200), (9, 1)]):
        rounds += [{"player": str(player), "duration": one} for one in pace * dice.uniform(0.9, 1.1, count)]
    selection = selected(rounds)
    each = all_players(selection).sort("player")["interest"].to_list()
    assert each[3] is None and max(each[:3]) < 0.25
    assert of_game(selection)["interest"] == pytest.approx(np.average(each[:3], weights=[1, 3, 3]))


@pytest.mark.parametrize(
    "odd", [{"outcome": "quit", "duration": 1}, {"duration": 1e6}, {"entropy": 0.1, "visits": 50, "cells": 2}]
)
def test_an_odd_round_does_not_move_interest(odd):
    rounds = [{"duration": one, "outcome": "caught"} for one in np.random.default_rng(0).uniform(20, 40, 50)]
    changed = [*rounds[:-1], rounds[-1] | odd] if "entropy" in odd else [*rounds[:45], odd, *rounds[45:]]
    assert of_game(selected(changed))["interest"] == pytest.approx(of_game(selected(rounds))["interest"])


def test_return_counts_only_those_whose_day_is_over():
    days = {"ann": [0, 1.5, 7.5], "bo": [0.9, 2], "cy": [1, 2], "di": [8, 9], "ed": [9]}
    rounds = [{"player": player, "day": day} for player, played in days.items() for day in played]
    activity = of_activity(selected(rounds, today=9.5))
    assert [(one["after"], one["players"], one["returned"]) for one in activity["returns"]] == [
        (1, 3, 2),
        (7, 3, 1),
    ]
    assert [one["players"] for one in activity["days"]] == [2, 2, 2, 0, 0, 0, 0, 1, 1, 2]
    assert [one["new_players"] for one in activity["days"]] == [2, 1, 0, 0, 0, 0, 0, 0, 1, 1]
    second = date(2027, 3, 2)
    narrow = of_activity(selected(rounds, Period(second, second), today=9.5))
    assert narrow["days"] == [{"day": second, "players": 2, "new_players": 1, "rounds": 2, "quits": 0}]
    assert narrow["returns"][0] == {"after": 1, "players": 1, "returned": 1, "share": 1}


def test_a_pause_ends_a_sitting_but_a_long_round_does_not():
    rounds = [{"day": minute / 1440} for minute in (100, 0, 20, 40)]
    rounds += [{"player": "bo", "day": minute / 1440, "duration": 2_700} for minute in (100, 150)]
    sittings = of_activity(selected(rounds))["sittings"]
    assert (sittings["count"], sittings["mean"]) == (3, 2)
    assert [one["sittings"] for one in sittings["bars"][:4]] == [1, 1, 1, 0]


def test_the_funnel_is_in_natural_order_and_counts_players():
    rounds = [one for name in "abcd" for one in ending("caught", "won", player=name, context="level 2")]
    rounds += ending("quit", "quit", player="a", context="Level 10")
    rounds += ending("caught", player="b", context="Level 10", day=28)
    rounds += ending("won", player="c", context="level 09", day=1) + ending(
        "won", player="c", context="level 2", day=0.5
    )
    selection, names = selected(rounds), ("name", "reached", "passed", "quit", "stopped", "left")
    assert [tuple(map(one.get, names)) for one in of_contexts(selection, Listing("name"))["contexts"]] == [
        ("level 2", 4, 4, 0, 1, 1),
        ("level 09", 1, 1, 0, 1, 1),
        ("Level 10", 2, 0, 1, 2, 1),
    ]
    assert of_contexts(selection, Listing("quit", descending=True))["contexts"][0]["name"] == "Level 10"
    assert tuple(map(of_context(selection, "level*").get, names)) == ("level*", 4, 4, 0, 2, 2)


def test_a_player_has_left_after_as_long_as_the_verdict_says():
    rounds = [{"context": "boss", "player": name, "day": day} for name, day in (("a", 26.9), ("b", 27.1))]
    page = of_context(selected(rounds), "boss")
    assert (page["stopped"], page["left"], page["gone_days"]) == (2, 1, 3)


def test_the_rounds_to_watch_are_the_last_played_not_the_last_to_arrive():
    rounds = [{"context": "boss", "day": day} for day in (9, 8, None, 1, 7, 2)]
    assert [one["number"] for one in of_context(selected(rounds), "boss")["replays"]] == [1, 2, 5]


def test_thousands_of_contexts_are_searched_and_paged():
    selection = selected([{"context": f"room {number}."} for number in range(3_000, 0, -1)])
    page = of_contexts(selection, Listing("name", search="M 1", skip=50))
    assert (page["total"], page["next"], page["contexts"][0]["name"]) == (1_111, 100, "room 139.")
    assert of_contexts(selection, Listing("name", search=".*"))["total"] == 0


def test_a_context_shows_its_own_limits_and_an_unknown_one_is_named():
    selection = selected([{"context": "level 1", "knob speed": speed} for speed in (3, 3, 3, 1)])
    speed = of_context(selection, "level 1")["knobs"][0]
    assert [speed[name] for name in ("high", "typical", "at_low", "at_high")] == [3, 2.5, 0.25, 0.75]
    assert of_context(selection, "unplayed")["rounds"] == 0
    with pytest.raises(NotFoundError, match="context: cave has none called 'level 7'"):
        of_context(selection, "level 7")


@pytest.mark.parametrize(
    ("mode", "measure", "bars"), [("adapt", "setting", [2, 9]), ("watch", "success", [0, 9])]
)
def test_skill_is_in_setups_or_else_in_results(mode, measure, bars):
    rounds = ending(*["won"] * 5, mode=mode, **{"knob speed": 1}) + ending("won", player="new", mode=mode)
    selection = selected(rounds + ending(*["caught"] * 5, player="bo", mode=mode, **{"knob speed": 4}))
    skill = skill_among(all_players(selection), selection.snapshot)
    assert (skill["measure"], skill["players"]) == (measure, 2)
    assert [bar for bar, one in enumerate(skill["bars"]) if one["players"]] == bars


@pytest.mark.parametrize("game", [GAME, RUNNER], ids=["catch rate", "median"])
def test_flags_find_the_badly_served_and_spare_the_rest(game):
    dice, usual = np.random.default_rng(0), 0.5 if game.goal.measure else 0.4
    kinds = {
        "usual": (1_500, usual, 0.1),
        "hard": (50, 0.95, 0),
        "easy": (50, 0.02, 0),
        "quit": (50, usual, 0.7),
    }
    rounds = [
        {
            "player": f"{kind} {player}",
            "outcome": "quit"
            if dice.random() < quits
            else "caught"
            if is_hard or game.goal.measure
            else "won",
            "duration": 20 if is_hard else 80,
        }
        for kind, (players, hard, quits) in kinds.items()
        for player in range(players)
        for is_hard in dice.random(25) < hard
    ]
    # How long a quit round would have lasted is unknown, unless it had passed the target.
    rounds = [one | {"duration": 10} if one["outcome"] == "quit" else one for one in rounds]
    players = all_players(selected(rounds, game=game))
    flags = {kind: players.filter(pl.col("player").cast(str).str.starts_with(kind))["flag"] for kind in kinds}
    assert flags["usual"].count() < 15
    for kind, flag in (("hard", "struggling"), ("easy", "bored"), ("quit", "struggling")):
        assert (flags[kind] == flag).sum() > 45


@pytest.fixture
def director(database):
    with closing(sparring.Director.open(GAME, data=database)) as director:
        yield director


def play(director, player, context=None, **result):
    director.report(
        director.next_round(player, context, wait=False), **{"duration": 9, "outcome": "won"} | result
    )


def walk(*places):
    return {"time": [*range(len(places))], "actor": "me", "role": "player", "x": places, "y": 0}


def whole_csv(dashboard):
    parts = [dashboard.csv()]
    while parts[-1][1]:
        parts.append(dashboard.csv(after=parts[-1][1]))
    return "".join(text for text, _ in parts)


def test_players_are_searched_sorted_and_paged(director):
    for number in range(25):
        play(director, f"P{number}")
    for _ in range(9):
        play(director, "P7", outcome="caught")
    dashboard = Dashboard(director.store, GAME)

    def names(listing, flag=None):
        return [one["player"] for one in dashboard.players(listing=listing, flag=flag)["players"]]

    assert names(None)[:3] == ["P7", "P24", "P23"]
    assert names(Listing("name", skip=20)) == ["P20", "P21", "P22", "P23", "P24"]
    assert names(Listing("name", True, "p2"))[-2:] == ["P20", "P2"]
    assert names(Listing("rounds", True))[:3] == ["P7", "P0", "P1"]
    assert names(None, "struggling") == ["P7"]
    assert (
        dashboard.player("P7")["why"]
        == "Caught in 9 of their last 10 finished rounds, where about 4 were meant."
    )
    with pytest.raises(NotFoundError, match="'P99'"):
        dashboard.player("P99")
    director.next_round("only opened")
    assert dashboard.player("only opened")["trend"] == []


def test_heat_maps_keep_to_a_context_and_weigh_rounds_alike(director):
    play(director, "ann", "cave", trace=walk(0, 1, 2, 3), outcome="caught")
    play(director, "bo", "cave", trace=walk(*[0] * 500), outcome="quit")
    play(director, "bo", "field", trace=walk(50, 51))
    play(director, "bo", "bare")
    dashboard = Dashboard(director.store, GAME)
    heat = dashboard.heat()
    assert [heat[name] for name in ("context", "rounds", "caught_rounds")] == ["cave", 2, 1]
    assert (heat["visits"], heat["caught"]) == ([[62.5, 12.5, 12.5, 12.5]], [[0, 0, 0, 100]])
    assert [dashboard.heat(context=name)["rounds"] for name in ("field", "bare")] == [1, 0]


def test_the_download_has_every_round_once_and_no_formula(director, monkeypatch):
    monkeypatch.setattr(download, "PART", 2)
    names = ["=1+1", "é", "-2", "a;=b", "e", "f", "g"]
    for name in names:
        play(director, name, "@boss")
    text = whole_csv(Dashboard(director.store, GAME))
    assert text.rindex("\N{BYTE ORDER MARK}") == 0
    table = pl.read_csv(io.StringIO(text))
    assert table["player"].to_list() == ["'=1+1", "é", "-2", "a;'=b", "e", "f", "g"]
    assert set(table["context"]) == {"'@boss"} and set(table["knob ground"]) <= {"'=mud", "ice"}


def test_a_large_game_lags_behind_new_rounds_but_never_behind_an_erasure(director, database, monkeypatch):
    monkeypatch.setattr(keeping, "LARGE", 2)
    monkeypatch.setattr(keeping, "LAG", timedelta(days=1))
    for _ in range(3):
        play(director, "Zebulon", "lair of Zebulon", trace=walk(1, 2))
    with closing(Store(database)) as store:
        dashboard = Dashboard(store, GAME)

        def everything():
            pages = ("game", "verdict", "activity", "contexts", "heat", "skill", "players")
            return [*(getattr(dashboard, page)() for page in pages), whole_csv(dashboard)]

        assert sum("Zebulon" in str(page) for page in everything()) == 5
        play(director, "ann")
        assert (dashboard.game()["rounds"], dashboard.player("ann")["rounds"]) == (3, 1)
        director.erase("Zebulon")
        assert "Zebulon" not in str(pages := everything())
        assert (pages[0]["rounds"], pages[2]["sittings"]["count"]) == (1, 1)
        director.erase("ann")
        assert everything()[0]["stored"] == 0


@pytest.mark.parametrize(("stay", "replayed"), [(4, 300), (1_200, 40)])
def test_a_replay_keeps_more_actors_if_they_come_and_go(stay, replayed):
    comings = [one * (1_200 - stay) // 300 for one in range(300)]
    times = [*comings, *(time + stay for time in comings)]
    trace = {"time": times, "actor": [*range(300)] * 2, "role": "opponent", "x": times, "y": 0}
    with closing(sparring.Director.open(GAME)) as director:
        play(director, "ann", duration=1_200, trace=trace)
        assert len(of_round(director.store, GAME, "ann", 1)["actors"]) == replayed
