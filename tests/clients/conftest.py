import json
import os
import socketserver
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from fixtures.clients import LANGUAGES
from fixtures.programs import program
from fixtures.service import DUNGEON, KEYS, Service

DRIVERS = Path("tests/clients/drivers")


@contextmanager
def running(server):
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    with server:
        yield f"http://127.0.0.1:{server.server_address[1]}"
        server.shutdown()


@pytest.fixture(scope="module")
def checkout(pytestconfig):
    """Where the clients and their drivers are. A module overrides this to try a release's."""
    return pytestconfig.rootpath


@pytest.fixture(scope="module")
def site(checkout):
    """The checkout as a web site, on another origin than the service's."""
    with running(
        ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=checkout))
    ) as url:
        yield url


@pytest.fixture(scope="module")
def services(tmp_path_factory, site):
    """One without keys and one with, which both let the site play."""
    toml = DUNGEON.format(keys=f'origins = ["{site}"]')
    started = [Service(tmp_path_factory.mktemp("service"), toml, **keys).start() for keys in ({}, KEYS)]
    yield started
    for service in started:
        service.finish()


@pytest.fixture
def run_program(tmp_path, checkout):
    """With a home folder of its own. Gives its output."""

    # Godot leaves its logs and saves in the folder that it runs in.
    for folder in ("clients", "examples", "tests"):
        (tmp_path / folder).symlink_to(checkout / folder)

    def run(*command, cwd=tmp_path, **environment):
        environment = os.environ | {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path), **environment}
        done = subprocess.run(
            command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=120
        )
        assert (done.returncode, "SCRIPT ERROR" in done.stderr) == (0, False), (
            done.stderr
        )  # Godot exits 0 regardless
        run.log = done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def compile_csharp(tmp_path_factory, checkout):
    def compile(main):
        built = tmp_path_factory.mktemp("mono") / "main.exe"
        sources = [main, checkout / "clients/csharp/Sparring.cs"]
        subprocess.run([program("mcs"), "-warnaserror", f"-out:{built}", *sources], check=True, timeout=120)
        return program("mono"), built

    return compile


@pytest.fixture(scope="module")
def csharp_driver(compile_csharp, checkout):
    return compile_csharp(checkout / DRIVERS / "Driver.cs")


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.slow) for name in LANGUAGES])
def drive(request, tmp_path, run_program):
    """Runs steps as one launch of a game, with an answer for each. What it saves lasts to the next."""
    language, file = request.param, tmp_path / "steps.json"
    (saves := tmp_path / "saves").mkdir()
    if language == "javascript":
        site = request.getfixturevalue("site")
        page = request.getfixturevalue("open_page")(
            f"{site}/tests/clients/drivers/", also=["http://127.0.0.1:"]
        )
        console = []
        page.on("console", lambda message: console.append(message.text))

    def launch(steps):
        for step in steps:
            step.get("options", {})["folder"] = str(saves)
        if language == "javascript":
            page.reload()
            script = "async (steps) => (await import('./driver.js')).run(JSON.parse(steps))"
            return page.evaluate(script, json.dumps(steps))  # Playwright would drop a key named __proto__
        file.write_text(json.dumps(steps, ensure_ascii=False), encoding="utf-8")
        if language == "python":  # without site packages, since it must need none
            printed = run_program(
                sys.executable, "-S", DRIVERS / "driver.py", file, PYTHONPATH="clients/python"
            )
        elif language == "godot":
            printed = run_program(
                program("godot3-server"),
                "-s",
                "tests/clients/drivers/driver.gd",
                STEPS=str(file),
                LANG="C.UTF-8",
            )
        else:
            printed = run_program(*request.getfixturevalue("csharp_driver"), file)
        return json.loads(printed.splitlines()[-1])

    def read_save():
        if language == "javascript":
            return page.evaluate("({ ...localStorage })")
        return {one.name: one.read_text(encoding="utf-8") for one in sorted(saves.iterdir())}

    def write_save(texts):
        for name, text in texts.items():
            if language == "javascript":
                page.evaluate("([name, text]) => localStorage.setItem(name, text)", [name, text])
            else:
                (saves / name).write_text(text, encoding="utf-8")

    launch.read_log = lambda: "\n".join(console) if language == "javascript" else run_program.log
    launch.language, launch.read_save, launch.write_save = language, read_save, write_save
    return launch


ALLOWED = "".join(f"Access-Control-Allow-{what}: *\r\n" for what in ("Origin", "Methods", "Headers"))
HEAD = "HTTP/1.1 {}\r\n" + ALLOWED + "Connection: close\r\nContent-Length: {}\r\n\r\n"


@pytest.fixture
def broken_server():
    """Starts a server that misbehaves in the way named, and gives its URL."""
    is_over = threading.Event()

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            lines = list(iter(lambda: self.rfile.readline().strip().lower(), b""))
            self.rfile.read(sum(int(line[15:]) for line in lines if line.startswith(b"content-length:")))
            with suppress(OSError):
                self.misbehave("asked" if lines and lines[0].startswith(b"options") else self.server.way)

        def misbehave(self, way):
            status, length, text = {
                "asked": ("200 OK", 0, ""),
                "dies mid-reply": ("200 OK", 500, '{"id": "1", "knobs": {"enemy_speed": 1'),
                "trickles": ("200 OK", 5_000, '{"id": '),
                "is a login page": ("200 OK", 6, "<html>"),
                "fails": ("503 Service Unavailable", 14, '{"error": "x"}'),
            }.get(way, (None, 0, ""))
            self.wfile.write((HEAD.format(status, length) + text).encode() if status else b"")
            while way in ("hangs", "trickles") and not is_over.wait(0.2):
                self.wfile.write(b" " * (way == "trickles"))

    with ExitStack() as servers:

        def start(way):
            server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
            server.way = way
            return servers.enter_context(running(server))

        yield start
        is_over.set()
