import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fixtures.service import DUNGEON

WON = {"duration": 41.5, "outcome": "won"}
OFFLINE = {"knobs": {"enemy_speed": 2.5, "potions": 12.0, "arena": "cave"}}
TRACE = {
    "time": [0, 0, 1, 1],
    "actor": [1, 2.0, 1, 2],
    "role": ["player", "opponent"] * 2,
    "x": [0, 5, 1, 4],
    "y": [0] * 4,
}


def test_the_two_calls(service):
    setup = service.ok("POST", "ann/rounds")
    assert setup.keys() >= {"id", "knobs", "personalities", "brains", "reason"}
    assert [type(value) for value in setup["knobs"].values()] == [float, int, str]
    assert [one["outcome"] for one in service.rounds("ann")] == [None]
    for _ in range(2):
        service.ok("PUT", f"ann/rounds/{setup['id']}/result", {**WON, "margin": 1, "trace": TRACE})
    for other in ({**WON, "margin": 1}, {**WON, "margin": 0.5, "trace": TRACE}):
        assert service.call("PUT", f"ann/rounds/{setup['id']}/result", other).status == 409
    assert [(one["id"], one["outcome"]) for one in service.rounds("ann")] == [(setup["id"], "won")]


def test_open_rounds_may_be_reported_in_any_order_but_only_by_their_player(service):
    first, second = (service.ok("POST", "two/rounds")["id"] for _ in range(2))
    assert service.call("PUT", f"other/rounds/{first}/result", WON).status == 404
    service.ok("PUT", f"two/rounds/{second}/result", WON)
    service.ok("PUT", f"two/rounds/{first}/result", {**WON, "outcome": "caught"})
    assert [one["outcome"] for one in service.rounds("two")] == ["caught", "won"]


def test_an_idempotency_key_opens_one_round_for_one_player(service):
    first, again, other = (
        service.ok("POST", f"{who}/rounds", Idempotency_Key="k") for who in ("ida", "ida", "ike")
    )
    assert first == again != other
    assert service.call("POST", "ida/rounds", {"context": "boss"}, Idempotency_Key="k").status == 409
    assert len(service.rounds("ida")) == 1


def test_offline_rounds_go_under_the_clients_own_ids(service):
    for player in ("olga", "omar", "olga"):
        service.ok(
            "PUT", f"{player}/rounds/1/result", {**WON, "context": 9.0, "setup": {**OFFLINE, "rung": 3}}
        )
    changed = {"knobs": {**OFFLINE["knobs"], "potions": 3}}
    assert (
        "setup.knobs.potions"
        in service.call("PUT", "olga/rounds/1/result", {**WON, "setup": changed}).body["error"]
    )
    assert [(one["id"], one["context"], one["knobs"]) for one in service.rounds("olga")] == [
        ("1", "9", OFFLINE["knobs"])
    ]
    assert service.ok("POST", "olga/rounds")["snapshot"] == 1


def test_an_older_builds_rounds_are_kept_whatever_its_knobs_were(service):
    old = {"version": "older", "knobs": {"enemy_speed": 9, "traps": 2, "potions": "many"}}
    service.ok("PUT", "vera/rounds/a/result", {**WON, "setup": old})
    assert 1 <= service.play("vera")["knobs"]["enemy_speed"] <= 6


@pytest.mark.parametrize("name", ["a/b/rounds", "100%", "%2F", "zoë 👨‍👩‍👧", "=1+1", "<b>?#"])
def test_names_stay_as_they_are_over_pages(service, name):
    ids = [service.play(name)["id"] for _ in range(3)]
    first = service.ok("GET", f"{''.join(f'%{byte:02X}' for byte in name.encode())}/rounds?limit=2")
    last = service.ok("GET", first["next"])
    assert ([one["id"] for one in first["rounds"] + last["rounds"]], last["next"]) == (ids, None)
    assert service.play(name)["player"] == name


def with_knobs(**knobs):
    return {**WON, "setup": {"knobs": {**OFFLINE["knobs"], **knobs}}}


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({"outcome": "won"}, 422, "duration"),
        *(
            ({**WON, "duration": bad}, 422, "duration")
            for bad in (-1, True, "41,5", None, 1e300, float("nan"))
        ),
        *(
            (f'{{"outcome": "won", "duration": {bad}}}', 422, "duration")
            for bad in ("nan", "inf", "41,5", "1e999")
        ),
        ({**WON, "outcome": "died"}, 422, "outcome"),
        ({**WON, "margin": 1.5}, 422, "margin"),
        ({"durration": 3, "outcome": "won"}, 422, "durration"),
        ({**WON, "fitness": {"wolf": float("inf")}}, 422, "fitness.wolf"),
        ({**WON, "context": "a\0b"}, 422, "context"),
        ({**WON, "measures": {"\ud800": 1}}, 422, "measures"),
        ({**WON, "trace": {**TRACE, "x": [0]}}, 422, "trace: x has 1"),
        ({**WON, "trace": {**TRACE, "y": [0, 0, float("nan"), 0]}}, 422, "trace.y.2"),
        ({**WON, "trace": {**TRACE, "time": [0] * 100_001}}, 422, "trace.time"),
        (with_knobs(enemy_speed=7), 422, "setup.knobs.enemy_speed"),
        (with_knobs(potions=2.5), 422, "setup.knobs.potions"),
        (with_knobs(arena="moon"), 422, "setup.knobs.arena"),
        (with_knobs(enemy_sped=2), 422, "setup.knobs.enemy_sped"),
        (with_knobs(potions=float("nan")), 422, "setup.knobs.potions"),
        (WON, 404, "id"),
        ("[]", 422, "body"),
        (None, 422, "body"),
        ("[" * 100_000, 400, "body"),
        (b"\xff\xfe\xff", 400, "body"),
    ],
    ids=lambda value: str(value)[:40].encode("ascii", "replace").decode().replace("\0", ""),
)
def test_a_bad_result_names_its_field_and_stores_nothing(service, body, status, field):
    reply = service.call("PUT", "mal/rounds/new/result", body)
    assert (reply.status, field in reply.body["error"]) == (status, True), reply.body
    assert service.call("GET", "mal/export").status == 404


def test_other_mistakes_name_their_field(service):
    for (method, path, *body), field in {
        ("POST", "/v1/games/nope/players/ann/rounds"): "game",
        ("POST", "%00/rounds"): "player",
        ("POST", f"{'x' * 201}/rounds"): "player",
        ("POST", "%ff/rounds"): "path",
        ("POST", "ann/rounds?wait=nan"): "wait",
        ("POST", "ann/rounds", '{"context": ["a"]}'): "context",
        ("GET", "ann/rounds?after=-1"): "after",
        ("POST", "ann/rounds?context=boss"): "context",
        ("POST", "/v1/games/dungeon/players/ann/rounds/"): "path",
        ("DELETE", "nobody"): "player",
    }.items():
        reply = service.call(method, path, *body)
        assert (reply.status // 100, field in reply.body["error"]) == (4, True), reply.body


def test_an_oversized_body_is_refused_unread_or_as_it_arrives(service):
    assert service.call("PUT", "big/rounds/1/result", Content_Length="10000001").status == 413
    assert service.call("PUT", "big/rounds/1/result", iter([b" " * 10_000_001])).status == 413


def test_health_and_logs(serve):
    service = serve()
    assert service.ok("GET", "/v1/health") == {"status": "ok"}
    service.play("secret name")
    assert service.call("GET", "secret/export").status == 404
    assert service.stop(signal.SIGTERM) == 0
    requests = [
        (one["method"], one["game"], one["status"]) for one in service.logs() if one["event"] == "request"
    ]
    assert requests == [
        ("GET", None, 200),
        ("POST", "dungeon", 200),
        ("PUT", "dungeon", 200),
        ("GET", "dungeon", 404),
    ]
    assert "secret" not in json.dumps(service.logs())


def test_schemathesis_finds_no_server_error(serve, database, tmp_path):
    service = serve(DUNGEON.format(keys="control = 0.3"), database)
    service.play("ann")
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.game" = "dungeon"\n')
    options = [
        "--checks",
        "not_a_server_error,response_schema_conformance",
        "--max-examples",
        "25",
        "--seed",
        "1",
    ]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json", *options]
    done = subprocess.run(
        [*command, "--phases", "coverage,fuzzing"], cwd=tmp_path, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, done.stdout[-4_000:]
    statuses = [one["status"] for one in service.logs() if one["event"] == "request"]
    assert (max(statuses) < 500, statuses.count(200) > 50) == (True, True)


def test_an_unknown_field_is_answered_with_those_that_exist(service):
    error = service.call("POST", "typist/rounds", {"contxt": "boss"}).body["error"]
    assert error.endswith("Did you mean context? Choose from: context, challenge, party, tokens, group.")
    result = {"duration": 3, "outcome": "won", "score": 7}
    assert "inside measures" in service.call("PUT", "typist/rounds/1/result", result).body["error"]
