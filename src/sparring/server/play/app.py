"""The routes."""

from pathlib import Path

from fastapi import FastAPI, Response, WebSocket
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import PlainTextResponse

from sparring.core.errors import SparringError
from sparring.core.game import Game
from sparring.director import Director
from sparring.expressions.face_model import mount_face
from sparring.server.play.seat import PlayerSeat
from sparring.server.web import add_headers, is_own_page, mount_pages
from sparring.tables import to_csv


def create_app(director: Director[Game], player: str, data: str | Path | None) -> FastAPI:
    app = FastAPI(openapi_url=None)
    # Another site could otherwise point its own name at this machine and read the rounds.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])

    app.middleware("http")(add_headers)

    @app.websocket("/play")
    async def play(socket: WebSocket) -> None:
        if is_own_page(socket):
            await socket.accept()
            await PlayerSeat(director, player, socket).serve()
        else:
            await socket.close()

    @app.get("/rounds.csv")
    def export() -> Response:
        try:
            log = director.log(player)
        except SparringError as error:
            return PlainTextResponse(str(error), status_code=404)
        return Response(to_csv(log), media_type="text/csv", headers={"Content-Disposition": "attachment"})

    mount_face(app, data)
    mount_pages(app, "play")
    return app
