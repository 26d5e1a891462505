"""What a game's calls do, whichever route they come by."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from starlette.requests import Request

from sparring.core.setup import Setup
from sparring.director import Director
from sparring.director.players import members_of
from sparring.server.lanes import Lane
from sparring.server.schemas import Adjustment, NextRound, Progress, Report
from sparring.server.service.games import ServedGames
from sparring.server.service.policy import ServicePolicy
from sparring.store import Records, provided

Answer = TypeVar("Answer")


class PlayerCall:
    """One request for one player. Each of its transactions checks that the tokens are still good."""

    def __init__(
        self, games: ServedGames, policy: ServicePolicy, request: Request, game: str, player: str
    ) -> None:
        self._games, self._policy, self._request = games, policy, request
        self._game, self._player = games[game].description.name, player
        self._members_tokens: dict[str, str] = {}

    @property
    def _director(self) -> Director[Any]:
        """Today's, since the game's file may change while a call waits."""
        return self._games[self._game]

    async def run(self, lane: Lane, work: Callable[[], Answer]) -> Answer:
        def checked() -> Answer:
            with provided(self._check_token):
                return work()

        return await lane.run(checked)

    async def open(self, asked: NextRound) -> Setup:
        director, lanes = self._director, self._games.lanes
        members, context = members_of([self._player, *asked.party]), asked.context
        tokens = {one: asked.tokens.get(one, "") for one in asked.party}
        await self._policy.authorize_party(self._request, self._game, tokens)
        self._members_tokens = tokens
        if asked.challenge:
            await self.run(lanes.writing, partial(director.prefer, self._player, challenge=asked.challenge))
        if asked.wait and not await self.run(lanes.reading, partial(director.has_learned, members, context)):
            await asyncio.wait([self._games.learn(self._game, members, context)], timeout=asked.wait)
        return await self.run(
            lanes.writing,
            partial(
                self._director.next_round, members, context, wait=False, once=asked.key, group=asked.group
            ),
        )

    async def report(self, round_id: str, report: Report) -> None:
        director, lanes = self._director, self._games.lanes
        is_bulky = report.trace or report.changes or any(one.inputs for one in report.decisions)
        due = await self.run(
            lanes.slow if is_bulky else lanes.writing,
            lambda: director.receive(
                self._player,
                round_id,
                report.result(),
                report.played(),
                report.context,
                report.challenge,
                report.played_at,
            ),
        )
        if due:
            self._games.learn_soon(
                self._game, list(filter(None, due.setup.party)) or self._player, due.context
            )

    async def rate(self, round_id: str, rating: float) -> None:
        await self.run(
            self._games.lanes.writing, partial(self._director.rate, self._player, rating, round_id)
        )

    async def checkpoint(self, round_id: str, progress: Progress) -> str:
        """An `Adjustment`, as JSON."""
        may_change = partial(self._director.adjuster.may_change, self._player, round_id)
        if not await self.run(self._games.lanes.reading, may_change):
            return Adjustment().model_dump_json()
        return await self._games.checkpoints[self._game].answer(self._player, round_id, progress)

    def _check_token(self, records: Records) -> None:
        if records.key.player == self._player:
            self._policy.confirm_token(self._request, records)
        elif records.key.player in self._members_tokens:
            self._policy.confirm_member(self._request, records, self._members_tokens[records.key.player])
