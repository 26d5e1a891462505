"""What the servers share: listening, and serving pages."""

import asyncio
import errno
import gc
import mimetypes
import socket
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope

from sparring.core.errors import SparringError
from sparring.core.files import PAGES
from sparring.core.game import Described, is_simulated

LOOPBACK = "127.0.0.1"
LARGEST_BODY = 10_000_000  # bytes
SLOWEST_BODY = 60  # seconds
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2_048)
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            cause = f"Port {port} is already in use, perhaps by another Sparring. Stop that program"
            raise SparringError(f"{cause}, or choose another port with --port.") from error
        raise SparringError(f"Cannot listen on {host}, port {port}: {error}.") from error
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_server(app: ASGIApp, listener: socket.socket, threads: int | None = None, **options: Any) -> None:
    """Until Ctrl-C. Windows' usual event loop would stop listening for good if one client hung up early."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, timeout_graceful_shutdown=5, **options
    )
    gc.freeze()  # or each full collection would walk every imported module, stalling everybody
    with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.get_loop().set_default_executor(ThreadPoolExecutor(threads, "calls"))
        runner.run(uvicorn.Server(config).serve([listener]))


def address_of(listener: socket.socket, host: str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"


def is_own_page(connection: HTTPConnection) -> bool:
    """Browsers let any site open a WebSocket, but they say which site it is."""
    host = connection.headers.get("host")
    return connection.headers.get("origin") in (None, f"http://{host}", f"https://{host}")


async def add_headers(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await respond(request)
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


async def buffered(scope: Scope, receive: Receive) -> Receive:
    """A body within its limits. It is read as JSON however it is labelled, as engines and `curl -d` need."""
    headers = MutableHeaders(scope=scope)
    headers["Content-Type"] = "application/json"
    too_large = HTTPException(413, f"body: the limit is {LARGEST_BODY:,} bytes. Send a shorter trace.")
    if int(headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    body = bytearray()
    message: Message = {"more_body": True}
    try:
        async with asyncio.timeout(SLOWEST_BODY):
            while message.get("more_body"):
                message = await receive()
                body += message.get("body", b"")
                if len(body) > LARGEST_BODY:
                    raise too_large
    except TimeoutError as error:
        raise HTTPException(408, f"body: it took over {SLOWEST_BODY} seconds to arrive.") from error
    waiting = [{**message, "body": bytes(body)}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


def has_page(game: Described) -> bool:
    """Whether our pages can draw it."""
    return is_simulated(game) and (PAGES / "shared" / "game" / game.description.name / "scene.js").is_file()


def mount_pages(app: FastAPI, folder: str) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it registered as plain text
    app.mount("/shared", StaticFiles(directory=PAGES / "shared"))
    app.mount("/", StaticFiles(directory=PAGES / folder, html=True))
