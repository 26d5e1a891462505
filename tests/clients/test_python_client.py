"""What only the Python client has, and what the drivers cannot reach."""

import json
import os
import sys
import threading
import time
from concurrent.futures import Future

import numpy as np
import pytest
import sparring_client
from sparring_client import Client

from fixtures.service import ADMIN_KEY, GAME_KEY


@pytest.fixture
def saves(tmp_path):
    return tmp_path / "saves"


@pytest.fixture
def open_client(ladder, saves, request):
    def open_client(player="ann", **options):
        client = Client("dungeon", player, ladder, **{"folder": saves, "patience": 20, **options})
        request.addfinalizer(client.close)
        return client

    return open_client


def play(client, duration=30, **more):
    setup = client.next_round().result(60)
    return setup | {"accepted": client.report(setup, duration, "won", **more)}


def stored(service, client):
    assert client.flush().result(60) == 0
    return service.ok("GET", f"{client.name}/export", secret=ADMIN_KEY)["rounds"]


def test_numpys_numbers_teach_what_pythons_do(open_client):
    plain, numpy = open_client("plain"), open_client("numpy")
    play(plain, 12.5, margin=0.75)
    play(numpy, np.float32(12.5), margin=np.float32(0.75))
    assert numpy._save.state["belief"] == plain._save.state["belief"]


@pytest.mark.slow
def test_numpys_numbers_and_a_rounding_error_reach_the_service(open_client, keyed_service):
    client = open_client(url=keyed_service.url, key=GAME_KEY)
    trace = {"time": np.arange(2), "actor": ["a"] * 2, "role": np.array(["player"] * 2)}
    trace |= {"x": np.ones(2, np.float32), "y": [np.int8(1), np.float16(2)]}
    decisions = [{"chosen": "jump", "count": np.int64(1), "inputs": {"near": np.True_, "gap": np.float32(2)}}]
    play(client, 0.3 - (0.1 + 0.2), measures={"gold": np.int64(3)}, trace=trace, decisions=decisions)
    (round,) = stored(keyed_service, client)
    assert (round["result"]["duration"], round["result"]["measures"]) == (0, {"gold": 3})
    assert (round["trace"]["y"], round["result"]["decisions"][0]["inputs"]) == ([1, 2], {"near": 1, "gap": 2})


@pytest.mark.parametrize(
    ("result", "error", "cause"),
    [
        ({"duration": -0.5}, ValueError, "duration must be"),
        ({"duration": np.float32("nan")}, ValueError, "duration must be"),
        ({"margin": np.float32("inf")}, ValueError, "float"),
        ({"absent": {"medic"}}, TypeError, "cannot send a set"),
    ],
)
def test_a_bad_result_is_refused_and_changes_nothing(open_client, saves, result, error, cause):
    with pytest.raises(error, match=cause):
        play(open_client(), **result)
    assert not saves.exists()


def test_a_checkpoint_at_no_finite_time_is_not_sent(open_client, dead_url):
    client = open_client(url=dead_url)
    setup = {"id": "1", "player": "ann", "offline": False, "mode": "adapt"}
    sent = [client.checkpoint(setup, time) for time in (-np.inf, np.inf, np.nan, -1)]
    assert sent == [False, False, False, True]


def test_a_round_reported_twice_counts_once(open_client, dead_url):
    client = open_client(url=dead_url)
    setups = [play(client), play(client)]
    assert [client.report(one, 30, "won") for one in setups] == [True, True]
    assert (client.flush().result(60), client._save.state["rounds"]) == (2, 2)


@pytest.mark.slow
def test_the_thread_survives_any_exception(open_client, keyed_service, relay, monkeypatch, caplog):
    client = open_client(url=relay(keyed_service, None, round_trip=0.1).url, key=GAME_KEY)
    with monkeypatch.context() as patch:
        patch.setattr(sparring_client.Connection, "post", lambda *_: sys.exit())
        assert (play(client)["offline"], client.flush().result(60)) == (True, 1)
    assert caplog.text.count("unexpected SystemExit") == 1
    client.next_round().cancel()
    client.flush().cancel()
    assert (play(client)["offline"], client.flush().result(60)) == (False, 0)


@pytest.mark.slow
def test_a_games_callback_holds_up_no_other_call(open_client, broken_server):
    client, free = open_client(url=broken_server("hangs"), patience=0.5), Future()

    def callback(_):
        (other := threading.Thread(target=client.set_challenge, args=["easy"])).start()
        other.join(10)
        free.set_result(not other.is_alive())

    client.next_round().add_done_callback(callback)
    assert free.result(60)


@pytest.mark.slow
def test_running_out_of_patience_shortens_it(open_client, broken_server):
    client = open_client(url=broken_server("hangs").replace("http", "https"), patience=0.1)
    assert client._uplink.usual_patience() == 3
    client.next_round().result(60)
    assert client._uplink.usual_patience() == 1


def test_an_error_fails_the_future_instead_of_leaving_it_open(open_client, dead_url, monkeypatch):
    monkeypatch.setattr(sparring_client.Climber, "choose", lambda *_: {}["contexts"])
    with pytest.raises(KeyError):
        open_client(url=dead_url).next_round().result(60)


def test_a_future_in_place_of_its_setup_is_named(open_client):
    client = open_client()
    with pytest.raises(TypeError, match=r"Use next_round\(\).result\(\)"):
        client.report(client.next_round(), 30, "won")


@pytest.mark.slow
def test_closing_uploads_and_then_plays_offline(open_client, keyed_service):
    with open_client(url=keyed_service.url, key=GAME_KEY) as client:
        first = play(client)
    later = play(client)
    assert (later["offline"], later["accepted"], client.flush().result(0)) == (True, True, 1)
    rounds = keyed_service.rounds(client.name, ADMIN_KEY)
    assert [(one["id"], one["outcome"]) for one in rounds] == [(first["id"], "won")]


@pytest.mark.slow
def test_closing_ends_the_threads_while_a_server_hangs(open_client, broken_server):
    before = set(threading.enumerate())
    client = open_client(url=broken_server("hangs"), patience=0.1, wait=600)
    coming = client.next_round()
    client.close()
    assert coming.result(60)["offline"]
    for thread in set(threading.enumerate()) - before:
        if thread.name == "sparring":
            thread.join(60)
            assert not thread.is_alive()


@pytest.mark.slow
def test_a_connection_is_not_reused_after_fifty_idle_seconds(open_client, keyed_service, relay, monkeypatch):
    network, now = relay(keyed_service, None), time.time
    client, counts = open_client(url=network.url, key=GAME_KEY, wait=20), []
    for later in (0, 10, 70):
        monkeypatch.setattr(time, "time", lambda later=later: now() + later)
        client.next_round().result(60)
        counts.append(network.connections)
    assert counts == [1, 1, 2]


def test_a_key_with_a_line_break_is_named_but_not_shown(open_client, dead_url, caplog):
    assert play(open_client(url=dead_url, key=f"{GAME_KEY}\nmore"))["offline"]
    assert ("key has a line break" in caplog.text, GAME_KEY in caplog.text) == (True, False)


def test_a_refused_round_is_saved_once_it_can_be(open_client, saves, dead_url):
    saves.write_text("A file is in the folder's way.")
    client = open_client(url=dead_url)
    refused = play(client)
    assert (refused["accepted"], client.report(refused, 30, "won")) == (False, False)
    saves.unlink()
    assert (play(client)["accepted"], client.report(refused, 30, "won")) == (True, True)
    again = open_client()
    assert (again.flush().result(), again._save.state["rounds"]) == (2, 2)


@pytest.mark.parametrize("ending", [".json", ".account", ".round"])
def test_a_file_that_cannot_be_read_now_is_left_alone(open_client, saves, dead_url, ending, caplog):
    """A link to itself cannot be read even by root."""
    key = GAME_KEY if ending == ".account" else None
    with open_client(url=dead_url, key=key) as client:
        play(client)
    (file,) = saves.glob(f"*{ending}")
    file.unlink()
    file.symlink_to(file)
    with open_client(url=dead_url, key=key) as client:
        assert play(client)["accepted"]
    assert (file.is_symlink(), list(saves.glob("*.damaged"))) == (True, [])
    assert caplog.text.count("cannot read its save") == 1


def test_only_stale_leftovers_are_cleared_away(open_client, saves):
    play(open_client())
    (state,) = saves.iterdir()
    names = [".1.draft", ".000000000001-ab.round.bulk", ".2.draft", ".000000000002-cd.round.bulk"]
    leftovers = [state.with_name(state.name + name) for name in names]
    for file in leftovers:
        file.touch()
    for file in (state, *leftovers[:2]):
        os.utime(file, (0, 0))
    open_client()
    assert set(saves.iterdir()) == {state, *leftovers[2:]}


def test_an_account_is_saved_on_a_disk_without_links(open_client, saves, dead_url, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    play(open_client(url=dead_url, key=GAME_KEY))
    (account,) = saves.glob("*.account")
    assert len(json.loads(account.read_text())["token"]) >= 32
