"""One page's conversation with a built-in game. The page keeps the clock, so pausing is simply not asking."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, ClassVar, Literal

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import Field, TypeAdapter

from sparring.core.errors import SparringError, reported_as
from sparring.core.game import Game, Match
from sparring.core.round import Result
from sparring.core.setup import Setup
from sparring.core.value import Amount, Value
from sparring.server.playing import Playing, Reading


class Start(Value):
    type: Literal["start"]


class Step(Value):
    type: Literal["step"]
    keys: list[str] = []  # the directions pressed since the last step
    guess: bool = False  # whether to predict the move after this one
    delay: Amount | None = None  # the milliseconds that the last frame took to come


class Readings(Value):
    """From the round under way or, just after one, from its last moments."""

    type: Literal["readings"]
    readings: list[Reading] = Field(max_length=50)


class Erase(Value):
    type: Literal["erase"]


Play = Start | Step | Readings | Erase


class Seat(ABC):
    messages: ClassVar[TypeAdapter[Any]]

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._playing: Playing | None = None
        self._ended: Playing | None = None

    async def serve(self) -> None:
        try:
            with suppress(WebSocketDisconnect):
                try:
                    await self._converse()
                except SparringError as error:
                    await self._send("error", message=str(error))
        finally:
            await self._quit()

    @abstractmethod
    async def _greet(self) -> None: ...

    @abstractmethod
    async def _hear(self, message: Any) -> None:
        """Any message that is not one of play."""

    @abstractmethod
    async def _open_round(self) -> Playing: ...

    @abstractmethod
    async def _store(self, setup: Setup, result: Result) -> None: ...

    @abstractmethod
    async def _between_rounds(self) -> None: ...

    @abstractmethod
    async def _amend(self, ended: Playing) -> None:
        """Store its readings anew."""

    @abstractmethod
    async def _erase_readings(self) -> None: ...

    async def _show_frame(self, match: Match, step: Step) -> None:
        await self._send("frame", frame=match.frame())

    async def _converse(self) -> None:
        await self._greet()
        async for text in self._socket.iter_text():
            with reported_as("The message"):
                message = self.messages.validate_json(text)
            if isinstance(message, Start):
                await self._start()
            elif isinstance(message, Step):
                await self._step(message)
            elif isinstance(message, Readings):
                await self._read(message.readings)
            elif isinstance(message, Erase):
                await self._erase()
            else:
                await self._hear(message)

    async def _start(self) -> None:
        if not self._playing:
            self._playing = await self._open_round()
            await self._send("started", frame=self._playing.match.frame())

    async def _step(self, step: Step) -> None:
        if not (playing := self._playing):  # a step or two may be on their way when a round ends
            return
        playing.step(step.keys, step.delay)
        if not playing.match.outcome:
            await self._show_frame(playing.match, step)
            return
        self._playing, self._ended = None, playing
        await self._store(playing.setup, playing.result())  # before the page hears of it
        await self._send("frame", frame=playing.match.frame())
        await self._between_rounds()

    async def _read(self, readings: list[Reading]) -> None:
        if self._playing:
            self._playing.take(readings)
        elif ended := self._ended:
            ended.take(readings)
            await self._amend(ended)

    async def _erase(self) -> None:
        for round in filter(None, [self._playing, self._ended]):
            round.readings.clear()
        await self._erase_readings()
        await self._send("erased")

    async def _quit(self) -> None:
        """A round under way is kept, but not learned from."""
        playing, self._playing = self._playing, None
        if playing and (result := playing.result()).duration:
            await self._store(playing.setup, result)

    async def _show_scenery(self, game: Game) -> None:
        await self._send("scenery", game=game.description.name, scenery=game.scenery())

    async def _send(self, kind: str, /, **fields: Any) -> None:
        await self._socket.send_json({"type": kind, **fields})
