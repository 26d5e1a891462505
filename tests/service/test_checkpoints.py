"""The route for checkpoints: who may call it, what it refuses, and how its work is bounded."""

import asyncio
from itertools import islice
from pathlib import Path
from unittest.mock import Mock

import pytest
from starlette.exceptions import HTTPException

from sparring import Director
from sparring.core.simulator import Bot
from sparring.server.schemas import Progress
from sparring.server.service import checkpoints
from sparring.store import Store

from fixtures.loops import run_async
from fixtures.service import ADMIN_KEY, GAME_KEY, KEYS, Service

CHASE = Path(__file__).parents[2] / "examples/chase/chase.toml"
WOLVES = """
name = "dungeon"
origins = ["https://game.example"]
brains.wolf = { count = 2, inputs = ["dx"], outputs = ["left", "right"] }
"""
SO_FAR = {"time": 10, "fitness": {"wolf1": 1, "wolf2": 2}}
WON = {"duration": 60, "outcome": "won"}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Past the start of the process that answers checkpoints."""
    service = Service(tmp_path_factory.mktemp("wolves"), WOLVES, **KEYS).start()
    token, path = playing(service, "early")
    assert any(service.call("POST", f"{path}/checkpoint", SO_FAR, token).status == 200 for _ in range(9))
    yield service
    service.finish()


def playing(service, player):
    """A new player's token, and the path of their open round."""
    token = service.ok("POST", "", {"player": player}, GAME_KEY)["token"]
    return token, f"{player}/rounds/{service.ok('POST', f'{player}/rounds', secret=token)['id']}"


@pytest.mark.slow
def test_only_its_player_may_send_one_and_only_while_the_round_is_open(service):
    (token, path), (others, _) = playing(service, "ann"), playing(service, "bob")

    def send(secret=token, body=SO_FAR, path=path, **headers):
        return service.call("POST", f"{path}/checkpoint", body, secret, **headers)

    assert [send(secret).status for secret in (None, others, GAME_KEY, token)] == [401, 401, 403, 200]
    assert [send(Origin=f"https://{host}.example").status for host in ("game", "other")] == [200, 403]
    assert send(body={"duration": 10}).status == send(body={"time": -1}).status == 422
    unknown = send(body=SO_FAR | {"changes": [{"time": 1, "brains": {"bear": "roam"}}]})
    assert unknown[:2] == (422, {"error": "changes.0.brains.bear: the setup has no such NPC."})
    assert send(path="ann/rounds/other").status == 404

    result = WON | {"changes": [send().body["change"]]}
    for _ in range(2):
        service.ok("PUT", f"{path}/result", result, token)
    status, body, _ = send()
    assert (status, "no longer in progress" in body["error"], len(service.rounds("ann", token))) == (
        409,
        True,
        1,
    )
    service.ok("DELETE", "ann", secret=ADMIN_KEY)
    assert (send().status, send(ADMIN_KEY).status) == (401, 404)


@pytest.mark.slow
def test_too_many_checkpoints_do_not_use_up_the_calls_for_a_result(service):
    token, path = playing(service, "eager")
    statuses = (
        service.call("POST", "eager/rounds/none/checkpoint", SO_FAR, token).status for _ in range(3_000)
    )
    assert 429 in statuses
    for _ in range(30):
        service.ok("PUT", f"{path}/result", WON, token)


def test_each_player_has_one_place_in_a_queue_of_limited_length_and_patience(monkeypatch):
    monkeypatch.setattr(checkpoints, "PATIENCE", 0.05)
    monkeypatch.setattr(checkpoints, "Worker", lambda config: Mock(submit=lambda *job: asyncio.Future()))
    queue = checkpoints.CheckpointQueue(Mock(), "dungeon")

    async def refusal(player):
        with pytest.raises(HTTPException) as caught:
            await queue.answer(player, "1", Progress(time=1))
        return caught.value.status_code, caught.value.detail.split(".")[0]

    async def crowd():
        players = ["0", *map(str, range(checkpoints.MOST_WAITING + 1))]
        return [*await asyncio.gather(*map(refusal, players)), await refusal("0")]

    first, again, *_, one_too_many, afterwards = run_async(crowd())
    assert (again[0], one_too_many) == (429, (503, "64 checkpoints are already waiting"))
    assert (first, "not answered within" in first[1]) == (afterwards, True)


@pytest.mark.slow
def test_a_stranger_to_a_chase_game_is_rehearsed_for_from_their_trace(serve):
    toml = (
        CHASE.read_text()
        .replace("catacombs", "dungeon")
        .replace("level.lay", str(CHASE.parent / "level.lay"))
    )
    service, director = serve(toml), Director.open(CHASE, data=Store(None))
    setup, match = service.ok("POST", "ann/rounds"), director.match(director.next_round("ann"))
    match.play_out(Bot("wanderer"), events=False)
    so_far = {"time": 5, "trace": match.result().trace.to_dict(as_series=False)}
    replies = (service.call("POST", f"ann/rounds/{setup['id']}/checkpoint", so_far) for _ in range(20))
    first, again = islice((one.body for one in replies if one.status != 503), 2)
    assert (first, first["change"]["brains"].keys()) == (again, setup["brains"].keys())
    service.ok("PUT", f"ann/rounds/{setup['id']}/result", WON | {"changes": [first["change"]]})
    (stored,) = service.ok("GET", "ann/export")["rounds"]
    assert stored["result"]["changes"][0]["brains"] == first["change"]["brains"] != setup["brains"]
