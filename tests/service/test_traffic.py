"""The first minutes: refused calls, blocked origins, unreported rounds, and the examples to copy."""

import json
import os
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from urllib.parse import quote

import pytest
from starlette.requests import HTTPConnection

from sparring import Director
from sparring.server.service.traffic.refusals import MOST_KINDS, Refusals
from sparring.store import Store
from sparring.store.schema import rounds

from fixtures.programs import program
from fixtures.service import ADMIN_KEY, DUNGEON, GAME_KEY, KEYS

TRAFFIC, WON = "/v1/games/dungeon/traffic", {"duration": 30, "outcome": "won"}


def refused(service):
    return [
        (one["status"], one["call"], one["count"], one["error"])
        for one in service.ok("GET", TRAFFIC, secret=ADMIN_KEY)["refused"]
    ]


@pytest.mark.parametrize(
    ("method", "path", "body", "secret", "expected"),
    [
        ("PUT", "ann/rounds/1/result", WON | {"outcome": "dead"}, ADMIN_KEY, (422, "PUT result", "'caught'")),
        ("PUT", "ann/rounds/{}/result", WON, ADMIN_KEY, (404, "PUT result", "never handed out")),
        ("POST", "ann/exchange", {"results": [{"id": "1"}]}, ADMIN_KEY, (422, "POST exchange", "duration")),
        (
            "POST",
            "ann/exchange",
            {"next": {"level": 1}},
            ADMIN_KEY,
            (422, "POST exchange", "level: there is"),
        ),
        ("POST", "ann/exchange", {"results": [WON | {"id": 7}]}, ADMIN_KEY, (404, "POST exchange", "never")),
        ("POST", "", None, "wrong-key-{}", (401, "POST players", "Send the game key")),
        ("POST", "ann{}/rounds", None, GAME_KEY, (403, "POST rounds", "this player's token")),
        ("POST", "/v1/games/dungon/players", None, GAME_KEY, (404, "POST players", "'dungon'")),
        ("POST", "/v1/games/cave/players/ann/rounds", None, "token", (401, "POST rounds", "from: dungeon")),
        (
            "POST",
            "/v1/v1/games/dungeon/players/ann{}/rounds",
            None,
            GAME_KEY,
            (403, "POST /v1/v1/games/dungeon/players/…/rounds", "ends before /v1"),
        ),
        ("GET", "/games/dungeon/ann{}", None, None, (404, "GET /games/dungeon/…", "no such call")),
    ],
)
def test_a_usual_mistake_is_listed_and_counted(locked, method, path, body, secret, expected):
    for number in range(3):
        locked.call(method, path.format(number), body, secret and secret.format(number))
    status, call, count, error = refused(locked)[0]
    assert (status, call, count) == (*expected[:2], 3) and expected[2] in error


def test_it_needs_the_admin_key_and_leaves_out_the_dashboards_own_calls(locked):
    token, before = locked.ok("POST", "", secret=GAME_KEY)["token"], refused(locked)
    replies = [
        locked.call("GET", TRAFFIC, secret=one, Referer=f"{locked.url}/") for one in (None, GAME_KEY, token)
    ]
    assert [one.status for one in replies] == [401, 403, 401]
    assert locked.call("GET", "/favicon.ico").status == 404
    assert refused(locked) == before


def test_checking_that_a_player_is_gone_is_no_refused_play(locked):
    before = refused(locked)
    for method, path in [
        ("GET", "gone/export"),
        ("GET", "gone"),
        ("GET", "gone/rounds/1"),
        ("DELETE", "gone"),
    ]:
        assert locked.call(method, path, secret=ADMIN_KEY).status == 404
    assert refused(locked) == before


def test_percentages_are_one_kind_of_mistake_with_its_remedy(locked):
    for margin in (80, 35.5):
        locked.call("PUT", "ann/rounds/1/result", WON | {"margin": margin}, ADMIN_KEY)
    _, _, count, error = refused(locked)[0]
    assert count == 2 and error.endswith("For 70%, write 0.7.")


def test_it_holds_no_name_token_or_key(locked):
    name, other = "zoë o'neil", 'bob "the" builder'
    token = locked.ok("POST", "", {"player": name}, GAME_KEY)["token"]
    own = quote(name)
    for method, path, body in [
        ("POST", f"{own}/rounds", {"party": [name]}),
        ("POST", f"{own}/rounds", {"party": [other], "tokens": {other: "x"}}),
        ("POST", f"{own}/rounds", {"party": [other], "tokens": {other: 5}}),
        ("POST", f"{own}/rounds/1/checkpoint", {"time": 1, "fitness": {other: "x"}}),
        ("PUT", f"{own}/rounds/1/result", WON | {"measures": {f"kills: {other}": "x"}}),
        ("PUT", f"{own}/rounds/1/result", WON | {"series": {other: {"times": 1}}}),
        ("POST", f"{own}/rounds", {name: 1}),
        ("POST", f"{own}/rounds", {token: 1}),
        ("POST", f"{own}/rounds", {ADMIN_KEY: 1}),
        ("POST", f"{own}/rounds", f"token={token}"),
        ("POST", f"{own}/exchange", {"results": [WON | {"id": f"{name} 1"}], "next": {"party": [other] * 2}}),
        ("POST", f"/v1/games/{own}/players/dungeon/rounds", None),
        ("POST", f"/v1/games/{GAME_KEY}/players", None),
        ("POST", f"/v1/{own}/{token}?key={GAME_KEY}", None),
    ]:
        before = refused(locked)
        locked.call(method, path, body, token)
        assert refused(locked) != before
    assert locked.call("DELETE", quote(other), secret=ADMIN_KEY).status == 404
    shown = json.dumps(locked.ok("GET", TRAFFIC, secret=ADMIN_KEY), ensure_ascii=False)
    assert [one for one in ("zoë", "neil", "bob", "builder", token[:6], "key-for") if one in shown] == []


def test_a_blocked_page_is_listed_and_told_what_to_add(locked):
    site = "http://localhost:5173"
    locked.call("OPTIONS", "ann/rounds", Origin=site, Access_Control_Request_Method="POST")
    assert f'origins = ["{site}"]' in locked.call("POST", "ann/exchange", {}, Origin=site).body["error"]
    (blocked,) = locked.ok("GET", TRAFFIC, secret=ADMIN_KEY)["origins"]
    assert (blocked["origin"], blocked["count"]) == (site, 2)


@pytest.fixture
def toml(tmp_path):
    (path := tmp_path / "game.toml").write_text(DUNGEON.format(keys=""))
    return path


def test_a_flood_takes_little_room_and_strays_push_out_nothing(toml):
    refusals = Refusals({"dungeon": Director.open(toml, data=Store(None))}, [])

    def note(path, error, *headers):
        scope = {"type": "http", "method": "POST", "path": path, "headers": headers}
        refusals.note(HTTPConnection(scope), 422, error)

    for number in range(100):
        note("/v1/games/dungeon/players", f"field {number} " * 9_000)
        note("/v1/games/dungeon/players", "", (b"origin", b"http://%d" % number + b".a" * 5 * (number % 40)))
    note("/v1/games/dungeon/players", "The game's own.")
    for number in range(100):
        note("/v1" * 9_000, f"field {number} " * 9_000)
    listed, origins = refusals.refused("dungeon"), refusals.origins("dungeon")
    assert (len(listed), len(origins)) == (2 * MOST_KINDS, MOST_KINDS)
    assert max(len(one.model_dump_json()) for one in listed + origins) < 700
    assert "The game's own." in [one.error for one in listed]


def test_a_round_is_unreported_only_once_it_cannot_be_in_play(toml, database):
    with closing(Director.open(toml, data=database)) as director:

        def counts(minutes_later=0):
            with director.store.activity("dungeon", "", writing=True) as activity:
                for row in activity._connection.execute(rounds.select()).all():
                    this = rounds.update().filter_by(player=row.player, number=row.number)
                    activity._connection.execute(
                        this.values(opened_at=row.opened_at - timedelta(minutes=minutes_later))
                    )
                return activity.open_rounds()

        opened = {name: [director.next_round(name, wait=False) for _ in "12"] for name in ("ann", "bob")}
        assert counts() == (0, 4)
        director.next_round("ann", wait=False)
        assert counts() == (1, 4)
        director.report(opened["bob"][1], **WON)
        assert (counts(), counts(25), counts(10)) == ((2, 2), (2, 2), (4, 0))
        director.report(opened["ann"][0], duration=3_000, outcome="won")  # so rounds may be long
        assert (counts(), counts(70)) == ((1, 2), (3, 0))


def run_examples(examples, folder, **environment):
    runners = {"curl": ("sh", "sh"), "Python": (sys.executable, "py"), "JavaScript": (program("node"), "mjs")}
    assert examples.keys() == runners.keys()
    program("curl")
    for label, (runner, suffix) in runners.items():
        (file := folder / f"first.{suffix}").write_text(examples[label])
        done = subprocess.run([runner, file], env=os.environ | environment, capture_output=True, text=True)
        assert (done.returncode, "error" in done.stdout) == (0, False), done


def test_the_examples_play_a_round_without_keys(service, tmp_path):
    run_examples(service.ok("GET", TRAFFIC)["example"], tmp_path)
    assert [one["outcome"] for one in service.rounds("first-try")] == ["caught"] * 3
    for _ in range(3):
        service.ok("POST", "ann/rounds")
    assert service.ok("GET", TRAFFIC)["unreported"] == {"rounds": 1, "of": 4, "playing": 2}


def test_the_examples_play_a_measured_game_with_keys_behind_a_proxy(serve, nginx, certificates, tmp_path):
    toml = 'name = "Höhle 2"\nknobs.id = {low = 1, high = 6, harder = "up"}\n'
    service = serve(toml + """goal = {measure = "Ann's $score", target = 80, harder = "down"}""", **KEYS)
    game, trusted = "/v1/games/H%C3%B6hle%202", str(certificates.authority)
    address = nginx(service.port)
    ask = [program("curl"), "-sS", "--cacert", trusted, "-H", f"Authorization: Bearer {ADMIN_KEY}"]
    examples = json.loads(subprocess.check_output([*ask, f"{address}{game}/traffic"]))["example"]
    assert all(address in one and GAME_KEY not in one for one in examples.values())
    trust = dict.fromkeys(("CURL_CA_BUNDLE", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"), trusted)
    run_examples(examples, tmp_path, SPARRING_GAME_KEY=GAME_KEY, **trust)
    with closing(Store(service.data)) as store, store.population("Höhle 2", "") as population:
        assert [one.result.measures for one in population.rounds(9)] == [{"Ann's $score": 80}] * 3
    moved = service.ok("GET", f"{game}/traffic?url=https://example.org/npc/", secret=ADMIN_KEY)["example"]
    assert f"https://example.org/npc{game}/players" in moved["curl"]
