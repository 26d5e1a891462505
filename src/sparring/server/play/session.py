"""The session of someone who plays for fun, and sees in the panel how the game adapts."""

import asyncio
from abc import abstractmethod
from typing import Annotated, Any, Generic, Literal, TypeVar

from fastapi import WebSocket
from pydantic import Field, TypeAdapter

from sparring.core.bounds import Bounded
from sparring.core.game import Game, Match
from sparring.core.paced_game import PacedGame
from sparring.core.round import Result
from sparring.core.setup import Setup
from sparring.director import Director
from sparring.report.replay import timeline_of
from sparring.server.live_round import LiveRound
from sparring.server.play.paced_round import PacedRound
from sparring.server.play.panel import describe_history, describe_paced_setup, describe_setup
from sparring.server.play.profiler import LiveProfiler
from sparring.server.session import PlayerSession, PlayMessage, Step

PROFILE_PERIOD = 40  # steps

AnyGame = TypeVar("AnyGame", bound=Game | PacedGame)


class Prefer(Bounded):
    type: Literal["prefer"]
    catch_rate: float
    frozen: bool


class FreePlaySession(PlayerSession, Generic[AnyGame]):
    """What every kind of game shares: the player's rounds, preferences and history."""

    messages = TypeAdapter(Annotated[PlayMessage | Prefer, Field(discriminator="type")])

    def __init__(self, director: Director[AnyGame], player: str, socket: WebSocket) -> None:
        super().__init__(socket)
        self._director, self._player = director, player

    @abstractmethod
    async def _introduce_game(self) -> None: ...

    @abstractmethod
    def _describe_setup(self) -> dict[str, Any]: ...

    async def _on_connect(self) -> None:
        await self._send("player", name=self._player)
        await self._introduce_game()
        await self._between_rounds()

    async def _on_message(self, message: Prefer) -> None:
        await asyncio.to_thread(self._director.prefer, self._player, **message.model_dump(exclude={"type"}))
        if not self._round:
            await self._offer_round()

    async def _next_setup(self) -> Setup:
        return await asyncio.to_thread(self._director.next_round, self._player)

    async def _store(self, setup: Setup, result: Result) -> None:
        await asyncio.to_thread(self._director.report, setup, result)

    async def _store_late_readings(self, ended: LiveRound[Any]) -> None:
        await asyncio.to_thread(self._director.readings.amend, ended.setup, ended.units())
        (round,) = await asyncio.to_thread(self._director.rounds, self._player, last=1)
        await self._send("timeline", timeline=timeline_of(round, self._director.description))
        await self._offer_round()

    async def _erase_readings(self) -> None:
        await asyncio.to_thread(self._director.readings.erase, self._player)
        if not self._round:
            await self._offer_round()

    async def _between_rounds(self) -> None:
        await self._offer_round()

    async def _offer_round(self) -> None:
        await self._send("history", **await asyncio.to_thread(describe_history, self._director, self._player))
        await self._send("ready", **await asyncio.to_thread(self._describe_setup))


class ProfiledSession(FreePlaySession[Game]):
    """In a game with a simulator, the panel also shows what a twin makes of the player."""

    _profiler: LiveProfiler

    async def _introduce_game(self) -> None:
        await self._show_scenery(self._director.game)

    def _describe_setup(self) -> dict[str, Any]:
        return describe_setup(self._director, self._player)

    async def _open_round(self) -> LiveRound[Match]:
        setup = await self._next_setup()
        return LiveRound(setup, self._director.match(setup))

    async def _show_frame(self, round: LiveRound[Match], step: Step) -> None:
        frame = round.frame()
        guess = self._profiler.predict_move(round.match) if step.guess else None
        await self._send("frame", frame=frame, guess=guess)
        if frame["step"] % PROFILE_PERIOD == 0:
            await self._send("portrait", **await asyncio.to_thread(self._profiler.profile, round.match))

    async def _between_rounds(self) -> None:
        await super()._between_rounds()
        self._profiler = await asyncio.to_thread(LiveProfiler, self._director, self._player)
        await self._send("portrait", **self._profiler.profile())


class PacedSession(FreePlaySession[PacedGame]):
    """In a paced game, it shows their stress instead."""

    async def _introduce_game(self) -> None:
        game = self._director.game
        await self._send("scenery", game=game.description.name, script=game.scene, scenery=game.scenery())
        await self._send("pacing", **game.description.model_dump(include={"pacing"}))

    def _describe_setup(self) -> dict[str, Any]:
        return describe_paced_setup(self._director, self._player)

    async def _open_round(self) -> PacedRound:
        return PacedRound(self._director, await self._next_setup())
