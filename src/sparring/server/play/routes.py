"""The game's WebSocket, and the download of the player's rounds."""

from fastapi import APIRouter, Response, WebSocket

from sparring.core.errors import NotFoundError, SparringError, StoreError
from sparring.core.game import Game
from sparring.director import Director
from sparring.server.play.session import FreePlaySession
from sparring.tables import to_csv


def play_routes(director: Director[Game], player: str) -> APIRouter:
    router = APIRouter()

    @router.websocket("/play")
    async def play(socket: WebSocket) -> None:
        await FreePlaySession(director, player, socket).serve()

    @router.get("/rounds.csv")
    def export() -> Response:
        try:
            log = director.log(player)
        except StoreError:
            raise
        except SparringError as error:  # they have no rounds yet
            raise NotFoundError(str(error)) from error
        return Response(to_csv(log), media_type="text/csv", headers={"Content-Disposition": "attachment"})

    return router
