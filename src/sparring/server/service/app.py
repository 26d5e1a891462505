"""The service, put together."""

import asyncio
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from fastapi import FastAPI

from sparring.core.errors import SparringError
from sparring.core.files import data_place
from sparring.server.journal import log, logging_to_stderr
from sparring.server.service.access import HOW_TO_SET_KEYS, Keys
from sparring.server.service.games import Games
from sparring.server.service.gate import Gate
from sparring.server.service.managing import managing_routes
from sparring.server.service.playing import playing_routes
from sparring.server.service.refusals import refuse_in_json
from sparring.server.service.wire import Refusal
from sparring.server.web import LOOPBACK, address_of, listen, mount_pages, run_server

ABOUT = """Open a round, play it with the setup you get, and report its result.

With keys, every call but the health check needs `Authorization: Bearer SECRET`. Errors name the field."""
THREADS = 2  # for database calls; more would spend their time passing Python's one lock around
IDLE_SECONDS = 75  # for which a connection is kept: longer than most proxies keep theirs


def serve(
    *games: str | Path,
    host: str = LOOPBACK,
    port: int = 8750,
    data: str | Path | None = None,
    game_key: str | None = None,
    admin_key: str | None = None,
    seed: int = 0,
    ready: Callable[[str], None] = print,
) -> None:
    """Serve these TOML files or built-in games, by default Pac-Man, until Ctrl-C.

    `data` is a folder or a PostgreSQL URL. Any host but 127.0.0.1 needs both keys. `ready` is given the
    address; port 0 picks any.
    """
    keys = Keys(game_key or "", admin_key or "") if game_key or admin_key else None
    host = LOOPBACK if host == "localhost" else host
    if not keys and host not in (LOOPBACK, "::1"):
        raise SparringError(
            f"Others could reach {host or 'every address'}, so it needs keys. {HOW_TO_SET_KEYS}"
        )
    with (
        listen(host, port) as listener,
        closing(Games(games or ["pacman"], str(data or data_place()), seed)) as served,
        logging_to_stderr(),
    ):
        app = Gate(create_app(served), served.directors, keys)
        address = address_of(listener, host)
        log(
            "started",
            address=address,
            games=list(served.directors),
            database=served.store.name,
            keys=bool(keys),
        )
        ready(address)
        run_server(
            app,
            listener,
            THREADS,
            log_config=None,
            ws="none",
            lifespan="off",
            timeout_keep_alive=IDLE_SECONDS,
        )


def create_app(games: Games) -> FastAPI:
    refusals: dict[int | str, dict[str, Any]] = {"4XX": {"model": Refusal}, 503: {"model": Refusal}}
    # FastAPI's own docs pages load scripts from a CDN.
    app = FastAPI(
        title="Sparring", version="1", description=ABOUT, docs_url=None, redoc_url=None, responses=refusals
    )
    app.router.redirect_slashes = False
    app.include_router(playing_routes(games))
    app.include_router(managing_routes(games))

    @app.get("/v1/health", tags=["Managing"])
    @app.get("/health", include_in_schema=False)
    async def check_health() -> dict[str, str]:
        """200 if the database answers, and otherwise 503."""
        await asyncio.to_thread(games.store.ping)
        return {"status": "ok"}

    refuse_in_json(app)
    schema = app.openapi()
    schema["components"]["securitySchemes"] = {"secret": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{}, {"secret": []}]
    mount_pages(app, "service")
    return app
