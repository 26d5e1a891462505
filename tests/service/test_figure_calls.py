"""The calls for figures, over HTTP."""

from urllib.parse import quote

import pytest

from fixtures.service import GAME_KEY

GAME = "/v1/games/dungeon"
CALLS = ("", "/verdict", "/activity", "/skill", "/heat", "/contexts", "/players", "/export")


def test_every_call_takes_a_range(service):
    service.play("ann", context="a/b %41")
    assert service.ok("GET", f"{GAME}/loading") == {"is_ready": True, "share": 1}
    for call in (*CALLS, f"/contexts/{quote('a/b %41', safe='')}"):
        never, always = (
            service.ok("GET", f"{GAME}{call}?to={year}-01-01&offset=-300") for year in (2001, 2999)
        )
        assert (never != always) == (call not in ("/skill", "/heat")), call
    assert service.ok("GET", f"{GAME}/experiment") is None
    header, row = service.ok("GET", f"{GAME}/export").splitlines()
    assert header.endswith("knob potions,knob arena") and row.startswith("ann,1,20")


@pytest.mark.parametrize(
    ("path", "status", "error"),
    [
        ("/v1/games/dragon/activity", 404, "game: none called 'dragon'"),
        ("/v1/games/dragon/export", 404, "game: none called 'dragon'"),
        (f"{GAME}/contexts/bos", 404, "context: dungeon has none called 'bos'"),
        (f"{GAME}/heat?context=bos", 404, "context: dungeon has none called 'bos'"),
        (f"{GAME}/players/zed", 404, "player: dungeon has nothing stored under 'zed'"),
        (f"{GAME}/players/zed/replays/1", 404, "player: dungeon has nothing stored under 'zed'"),
        (f"{GAME}/players/ann/replays/99", 404, "number: 'ann' has no reported round 99"),
        (f"{GAME}?from=2027-02-02&to=2027-02-01", 422, "from: 2027-02-02 is after"),
        (f"{GAME}?from=yesterday", 422, "from: "),
        (f"{GAME}?to=9999-12-31", 422, "to: "),
        (f"{GAME}/players?sort=height", 422, "sort: "),
    ],
)
def test_what_is_unknown_is_named(service, path, status, error):
    service.ok("POST", "ann/rounds")
    reply = service.call("GET", path)
    assert (reply.status, reply.body["error"][: len(error)]) == (status, error)


def test_a_games_key_reads_no_figures(locked):
    assert {locked.call("GET", GAME + call, secret=GAME_KEY).status for call in CALLS} == {403}
