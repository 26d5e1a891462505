"""One page's conversation with the game. The page keeps the clock, so pausing is simply not asking."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import Field, TypeAdapter

from sparring.core.errors import SparringError, reported_as
from sparring.core.game import Game, Match
from sparring.core.setup import Setup
from sparring.core.value import Value
from sparring.director import Director
from sparring.server.play.onlooker import Onlooker
from sparring.server.play.panel import describe_history, describe_setup

PORTRAIT_PERIOD = 40  # steps


class Start(Value):
    type: Literal["start"]


class Step(Value):
    type: Literal["step"]
    keys: list[str] = []  # the directions pressed since the last step
    guess: bool = False  # whether to predict the move after this one


class Prefer(Value):
    type: Literal["prefer"]
    catch_rate: float
    frozen: bool


Message = Annotated[Start | Step | Prefer, Field(discriminator="type")]
MESSAGE: TypeAdapter[Message] = TypeAdapter(Message)


class Seat:
    _onlooker: Onlooker

    def __init__(self, director: Director[Game], player: str, socket: WebSocket) -> None:
        self._director, self._player, self._socket = director, player, socket
        self._playing: tuple[Setup, Match] | None = None

    async def serve(self) -> None:
        try:
            with suppress(WebSocketDisconnect):
                try:
                    await self._converse()
                except SparringError as error:
                    await self._send("error", message=str(error))
        finally:
            if self._playing and self._playing[1].result().duration:
                await self._report()  # as quit: kept, but not learned from

    async def _converse(self) -> None:
        game = self._director.game
        await self._send("scenery", player=self._player, game=game.description.name, scenery=game.scenery())
        await self._between_rounds()
        while True:
            text = await self._socket.receive_text()
            with reported_as("The message"):
                message = MESSAGE.validate_json(text)
            match message:
                case Start():
                    await self._start()
                case Step():
                    await self._step(message)
                case Prefer():
                    await self._prefer(message)

    async def _start(self) -> None:
        if not self._playing:
            setup = await asyncio.to_thread(self._director.next_round, self._player)
            match = self._director.match(setup)
            self._playing = setup, match
            await self._send("started", frame=match.frame())

    async def _step(self, step: Step) -> None:
        if not self._playing:  # a step or two may be on their way when a round ends
            return
        _, match = self._playing
        match.steer(step.keys)
        frame = match.frame()
        if match.outcome:
            await self._report()  # before the page hears of it
            await self._send("frame", frame=frame)
            await self._between_rounds()
            return
        await self._send("frame", frame=frame, guess=self._onlooker.guess(match) if step.guess else None)
        if frame["step"] % PORTRAIT_PERIOD == 0:
            await self._send("portrait", **await asyncio.to_thread(self._onlooker.portrait, match))

    async def _prefer(self, wish: Prefer) -> None:
        await asyncio.to_thread(self._director.prefer, self._player, **wish.model_dump(exclude={"type"}))
        if not self._playing:
            await self._offer_round()

    async def _report(self) -> None:
        assert self._playing
        (setup, match), self._playing = self._playing, None
        await asyncio.to_thread(self._director.report, setup, match.result())

    async def _between_rounds(self) -> None:
        await self._offer_round()
        self._onlooker = await asyncio.to_thread(Onlooker, self._director, self._player)
        await self._send("portrait", **self._onlooker.portrait())

    async def _offer_round(self) -> None:
        await self._send("history", **await asyncio.to_thread(describe_history, self._director, self._player))
        await self._send("ready", **await asyncio.to_thread(describe_setup, self._director, self._player))

    async def _send(self, kind: str, **fields: Any) -> None:
        await self._socket.send_json({"type": kind, **fields})
