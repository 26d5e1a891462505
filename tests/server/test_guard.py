"""The same cases against each use of the application, as its command starts it."""

import json
import socket
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

import pytest
from studies import StudyServer
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from sparring.server.guard import LARGEST_BODY

from fixtures.play import Server
from fixtures.service import ADMIN_KEY, DUNGEON, KEYS, Service

pytestmark = pytest.mark.slow

LISTED = "https://games.example"
GAME = DUNGEON.format(keys=f'origins = ["{LISTED}"]')
STUDY = """
name = "dungeons"
game = "game.toml"
interest = "rounds"
consent = "Yes?"
conditions = { slow.knobs.enemy_speed = 2, fast.knobs.enemy_speed = 5 }
parts = [{ name = "fun", kind = "pairs", conditions = ["slow", "fast"], rounds = 1 }]
"""
ROUNDS = "/v1/games/dungeon/players/ann/rounds"

pytestmark = pytest.mark.slow


class Use(NamedTuple):
    """`private` is a path with players' data, which needs the `key` if there is one."""

    port: int
    private: str
    key: str | None = None
    is_public: bool = False
    origins: tuple[str, ...] = ()
    largest_message: int = 0

    def call(self, method, path, body=None, **headers):
        """Every reply must have the security headers, and every error the one shape."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
            reply = connection.getresponse()
            check_reply(reply.status, reply.headers, reply.read())
        return reply

    @property
    def authorized(self):
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    @contextmanager
    def socket(self, path="/play", host="127.0.0.1", **options):
        """The connection is always to loopback; `host` is only what the handshake says."""
        with (
            socket.create_connection(("127.0.0.1", self.port)) as connection,
            connect(f"ws://{host}:{self.port}{path}", sock=connection, proxy=None, **options) as opened,
        ):
            yield opened

    def handshake(self, *arguments, **options):
        try:
            with self.socket(*arguments, **options):
                return 101
        except InvalidStatus as error:
            check_reply(error.response.status_code, error.response.headers, error.response.body)
            return error.response.status_code


def check_reply(status, headers, body):
    assert headers["Content-Security-Policy"] == "default-src 'self'; frame-ancestors 'none'"
    assert (headers["X-Content-Type-Options"], headers["Cache-Control"]) == ("nosniff", "no-cache")
    if status >= 400:
        assert (headers["Content-Type"], list(json.loads(body))) == ("application/json", ["error"])


@pytest.fixture(scope="module", params=["play", "serve", "serve with keys", "study run"])
def use(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard")
    if request.param == "play":
        server, log = Server(folder), "errors.txt"
        server.options += ["--data", "data"]
        yield Use(server.start().port, "/rounds.csv", largest_message=32_000)
    elif request.param == "study run":
        (folder / "game.toml").write_text(GAME)
        (folder / "study.toml").write_text(STUDY)
        server, log = StudyServer(folder / "study.toml").start(), "errors.txt"
        key = server.progress_url.partition("#")[2]
        yield Use(server.port, "/v1/study/main", key, True, (LISTED,), largest_message=2_000_000)
    else:
        has_keys = "keys" in request.param
        server, log = Service(folder, GAME, **(KEYS if has_keys else {})).start(), "log.jsonl"
        yield Use(server.port, "/v1/games", ADMIN_KEY if has_keys else None, has_keys, (LISTED,))
    assert server.stop() == 0
    assert "Traceback" not in (folder / log).read_text()


def test_pages_are_served_and_a_bad_path_is_an_error_in_json(use):
    paths = ["/", "/shared/theme.css", "/absent", "/%ff", "/shared/%2e%2e/play/index.html"]
    assert [use.call("GET", path).status for path in paths] == [200, 200, 404, 400, 404]
    assert use.call("POST", "/").status == 405
    assert use.handshake("/absent") == 404
    assert use.handshake() == (101 if use.largest_message else 404)


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
def test_another_sites_page_can_do_nothing(use, origin):
    for method, path in [("GET", "/"), ("GET", use.private), ("POST", ROUNDS), ("OPTIONS", ROUNDS)]:
        reply = use.call(method, path, Origin=origin, **use.authorized)
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (403, None)
    assert use.handshake(origin=origin) == 403
    assert use.call("GET", "/", Origin=f"http://127.0.0.1:{use.port}").status == 200


def test_a_listed_site_can_make_a_games_calls_and_no_others(use):
    asked = use.call("OPTIONS", ROUNDS, Origin=LISTED, Access_Control_Request_Method="POST")
    expected = (204, LISTED) if use.origins else (403, None)
    assert (asked.status, asked.headers["Access-Control-Allow-Origin"]) == expected
    assert use.call("GET", use.private, Origin=LISTED, **use.authorized).status == 403
    assert use.handshake(origin=LISTED) == 403


def test_only_a_public_server_answers_to_another_name_or_a_proxy(use):
    for headers in ({"Host": "rebound.example"}, {"Host": "127.0.0.1.example"}, {"X_Forwarded_For": "::1"}):
        assert use.call("GET", "/", **headers).status == (200 if use.is_public else 403)
    assert use.handshake(host="rebound.example") == (use.handshake() if use.is_public else 403)
    assert use.call("GET", "/", Host=f"localhost:{use.port}").status == 200


def test_a_key_is_checked_before_the_body_is_read(use):
    too_large = {"Content_Length": str(LARGEST_BODY + 1)}
    for wrong in ({}, {"Authorization": "Bearer not-the-key-at-all"}):
        assert use.call("GET", use.private, **wrong, **too_large).status == (401 if use.key else 413)
    assert use.call("GET", use.private, **use.authorized, **too_large).status == 413
    has_no_rounds = use.private == "/rounds.csv"
    assert use.call("GET", use.private, **use.authorized).status == (404 if has_no_rounds else 200)


def test_a_body_of_unstated_length_is_limited_too(use):
    chunk = b"%x\r\n" % (LARGEST_BODY + 1) + b" " * (LARGEST_BODY + 1)
    assert use.call("POST", ROUNDS, chunk, Transfer_Encoding="chunked", **use.authorized).status == 413


@pytest.mark.parametrize("use", ["play", "study run"], indirect=True)
def test_a_socket_refuses_a_huge_message_and_explains_a_bad_one(use):
    with use.socket() as opened, pytest.raises(ConnectionClosedError, match="1009"):
        opened.send(" " * (use.largest_message + 1))
        while True:
            opened.recv(timeout=60)
    for message in ("{", b"\xff"):
        with use.socket() as opened:
            opened.send(message)
            while (heard := json.loads(opened.recv(timeout=60)))["type"] != "error":
                pass
        assert "JSON" in heard["message"]


@pytest.mark.parametrize("use", ["serve with keys", "study run"], indirect=True)
def test_a_public_server_limits_one_addresses_guesses(use):
    """As through a proxy, so that the other tests' address keeps its allowance."""
    replies = (use.call("GET", use.private, X_Forwarded_For="127.0.0.2") for _ in range(10_000))
    assert int(next(reply for reply in replies if reply.status == 429).headers["Retry-After"]) >= 1
    assert use.call("GET", use.private, **use.authorized).status == 200
