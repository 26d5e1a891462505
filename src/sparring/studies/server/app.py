"""A study's server, put together."""

import secrets
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from fastapi import FastAPI, WebSocket
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from sparring.core.errors import SparringError
from sparring.core.files import data_place
from sparring.core.game import is_simulated
from sparring.expressions.face_model import mount_face
from sparring.server.journal import logging_to_stderr
from sparring.server.service.access import SHORTEST_KEY
from sparring.server.service.gate import spend
from sparring.server.service.refusals import refusal, refuse_in_json
from sparring.server.warming import compile_kernels
from sparring.server.web import (
    LOOPBACK,
    add_headers,
    address_of,
    buffered,
    is_own_page,
    listen,
    mount_pages,
    run_server,
)
from sparring.studies.running import Runner
from sparring.studies.server.hall import Hall
from sparring.studies.server.playing import playing_routes
from sparring.studies.server.seat import ParticipantSeat
from sparring.studies.server.watching import watching_routes

LARGEST_MESSAGE = 2_000_000  # bytes


class Links(NamedTuple):
    participants: str
    pilots: str
    progress: str


def run_study(
    study: str | Path,
    *,
    host: str = LOOPBACK,
    port: int = 8770,
    data: str | Path | None = None,
    admin_key: str | None = None,
    seed: int = 0,
    ready: Callable[[Links], None] = print,
) -> None:
    """Serve a study's file until Ctrl-C. With no `admin_key`, the progress page gets a new link."""
    admin_key, place = admin_key or secrets.token_urlsafe(SHORTEST_KEY), str(data or data_place())
    if len(admin_key) < SHORTEST_KEY or not all("!" <= letter <= "~" for letter in admin_key):
        raise SparringError(f"The admin key needs {SHORTEST_KEY} or more ASCII characters, and no spaces.")
    with (
        closing(Hall(Runner.open(study, place, seed), place)) as hall,
        listen(host, port) as listener,
        logging_to_stderr(),
    ):
        hall.runner.check_unchanged()
        if is_simulated(game := hall.runner.conditions.game):
            compile_kernels(game)
        app, address = create_app(hall, admin_key, place), address_of(listener, host)
        ready(Links(address, f"{address}?pilot", f"{address}progress/#{admin_key}"))
        run_server(app, listener, log_config=None, ws_max_size=LARGEST_MESSAGE)


def create_app(hall: Hall, admin_key: str, place: str) -> FastAPI:
    app = FastAPI(openapi_url=None)
    refuse_in_json(app)
    app.include_router(watching_routes(hall, admin_key))
    if not hall.is_in_page:
        app.include_router(playing_routes(hall))
    app.middleware("http")(add_headers)
    app.add_middleware(_Limits, hall=hall)
    origins = hall.runner.conditions.game.description.origins
    app.add_middleware(
        CORSMiddleware, origins, allow_methods=["POST", "PUT"], allow_headers=["Idempotency-Key"]
    )

    @app.websocket("/play")
    async def take_part(socket: WebSocket) -> None:
        if is_own_page(socket):
            await socket.accept()
            await ParticipantSeat(hall, socket).serve()
        else:
            await socket.close()

    mount_face(app, place)
    mount_pages(app, "study")
    return app


class _Limits:
    def __init__(self, app: ASGIApp, hall: Hall) -> None:
        self._app, self._callers = app, hall.callers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http" and scope["path"].startswith("/v1/"):
                spend(self._callers, (scope.get("client") or [""])[0])
                receive = await buffered(scope, receive)
        except HTTPException as error:
            await refusal(error)(scope, receive, send)
        else:
            await self._app(scope, receive, send)
