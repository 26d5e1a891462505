"""Challenges, levels and parties over HTTP."""

import pytest

from fixtures.service import ADMIN_KEY, DUNGEON, GAME_KEY

WON = {"duration": 9, "outcome": "won"}
PLAYED = {"knobs": {"enemy_speed": 3, "potions": 6, "arena": "cave"}}
EASY, HARD = pytest.approx(0.197, abs=1e-3), pytest.approx(0.644, abs=1e-3)
LEVELS = """
[contexts."level*"]
catch_rate = 0.2
ramp = { first = 1, last = 5, to = 0.6 }
knobs.enemy_speed.high = 2.0
"""


def sign_up(service, *names):
    return [service.ok("POST", "", {"player": name}, GAME_KEY)["token"] for name in names]


def test_preferences_are_read_and_changed_with_the_players_own_token(locked):
    anns, bobs = sign_up(locked, "ann", "bob")
    unset = {"catch_rate": None, "challenge": None, "frozen": False}
    assert locked.ok("GET", "ann/preferences", secret=anns) == unset
    locked.ok("PUT", "ann/preferences", {"catch_rate": 0.2, "frozen": True}, anns)
    chosen = locked.ok("PUT", "ann/preferences", {"challenge": "easy"}, anns)
    assert chosen == {"catch_rate": None, "challenge": "easy", "frozen": True}
    for wrong in ({"challenge": "brutal"}, {"challenge": "hard", "catch_rate": 0.1}, {"player": "bob"}):
        assert locked.call("PUT", "ann/preferences", wrong, anns).status == 422
    assert [locked.call(method, "ann/preferences", {}, bobs).status for method in ("GET", "PUT")] == [401] * 2
    assert locked.ok("PUT", "ann/preferences", chosen, anns) == chosen


def test_opening_stores_the_challenge_and_an_offline_round_only_notes_it(service):
    bodies = [{"challenge": "hard"}, None, {"challenge": ""}]
    assert [service.ok("POST", "cy/rounds", body)["aim"] for body in bodies] == [HARD] * 3
    service.ok("PUT", "cy/rounds/offline/result", {**WON, "setup": PLAYED, "challenge": "easy"})
    assert service.ok("GET", "cy/export")["rounds"][-1]["setup"]["aim"] == EASY
    assert service.ok("GET", "cy/preferences")["challenge"] == "hard"


def test_a_result_that_is_nearly_right_is_kept_whole(service):
    service.play("di", margin=1.0000001, duration=-1e-9, fitness={"cub": 1}, absent=["cub"])
    kept = {"duration": 0, "outcome": "won", "margin": 1, "fitness": {"cub": 1}, "absent": ["cub"]}
    assert service.ok("GET", "di/export")["rounds"][0]["result"] == kept


def test_a_party_plays_a_level_and_one_member_is_erased(serve, database):
    service = serve(DUNGEON.format(keys="") + LEVELS, database)
    setup = service.ok("POST", "ann/rounds?wait=60", {"party": ["bob", 7], "context": "level 2"})
    assert (setup["party"], setup["aim"]) == (["ann", "bob", "7"], pytest.approx(0.3))
    assert setup["knobs"]["enemy_speed"] <= 2
    for name in ("bob", "ann"):
        service.ok("PUT", f"{name}/rounds/{setup['id']}/result", {**WON, "setup": setup})
    game = service.ok("GET", "/v1/games/dungeon")
    assert (game["rounds"], game["players"]) == (1, 3)
    for _ in range(2):
        service.play("bob", context="level 5")
    assert service.ok("GET", "/v1/games/dungeon")["goal"] == pytest.approx((0.3 + 2 * 0.6) / 3)
    service.ok("DELETE", "ann")
    assert service.call("PUT", f"ann/rounds/{setup['id']}/result", {**WON, "setup": setup}).status == 404
    assert [(one["party"], one["outcome"]) for one in service.rounds("7")] == [(["", "bob", "7"], "won")]
    for party in (["bob"], ["cy", "cy"], [""], list(range(16)), "cy"):
        reply = service.call("POST", "bob/rounds", {"party": party})
        assert (reply.status, reply.body["error"][:5]) == (422, "party")


def test_with_keys_a_party_needs_every_members_token(locked):
    eves, fays, guss = sign_up(locked, "eve", "fay", "gus")
    for party, tokens in [
        (["fay"], {}),
        (["fay"], {"fay": eves}),
        (["fay"], {"gus": guss}),
        (["gus", "fay"], {"gus": guss, "fay": ""}),
        (["nobody"], {"nobody": ""}),
    ]:
        reply = locked.call(
            "POST", "eve/rounds", {"party": party, "tokens": tokens, "challenge": "easy"}, eves
        )
        assert (reply.status, reply.body["error"].partition(":")[0]) == (403, f"tokens.{party[-1]}")
    assert locked.rounds("fay", fays) == locked.rounds("eve", eves) == []
    assert locked.ok("GET", "eve/preferences", secret=eves)["challenge"] is None

    setup = locked.ok("POST", "eve/rounds", {"party": ["fay"], "tokens": {"fay": fays}}, eves)
    assert locked.call("PUT", f"gus/rounds/{setup['id']}/result", WON, guss).status == 404
    locked.ok("PUT", f"fay/rounds/{setup['id']}/result", WON, fays)
    locked.ok("POST", "eve/rounds", {"party": ["fay"]}, ADMIN_KEY)
    assert [one["outcome"] for one in locked.rounds("eve", eves)] == ["won", None]
