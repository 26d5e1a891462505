"""The calls for the dashboard's figures. With keys they need the admin key."""

import json
from collections.abc import AsyncIterator
from datetime import date
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Path, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from sparring.core.errors import SparringError
from sparring.core.value import Name
from sparring.report.dashboard import ContextOrder, Flag, Listing, Period, PlayerOrder
from sparring.server.schemas import PathName
from sparring.server.service.games import ServedGames

CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}

Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31))]
Order = Annotated[Literal["asc", "desc"] | None, Query(description="By default, asc only for names.")]
Search = Annotated[str, Query(max_length=200, description="Part of a name, in any case.")]
Skip = Annotated[int, Query(ge=0, lt=2**31)]


async def _period(
    first: Annotated[
        Day | None, Query(alias="from", description="The first day, such as 2027-01-31.")
    ] = None,
    to: Annotated[Day | None, Query(description="The last day.")] = None,
    offset: Annotated[int, Query(ge=-1440, le=1440, description="Your clock's minutes east of UTC.")] = 0,
) -> Period:
    if first and to and first > to:
        raise SparringError(f"from: {first} is after the last day, {to}.")
    return Period(first, to, offset)


Days = Annotated[Period, Depends(_period)]


def _listing(sort: str, order: str | None, search: str, skip: int) -> Listing:
    return Listing(sort, order == "desc" if order else sort != "name", search, skip)


def dashboard_routes(games: ServedGames) -> APIRouter:
    router = APIRouter(prefix="/v1/games/{game}", tags=["Figures"])

    async def read(job: str, game: str, *arguments: object) -> Response:
        return Response(await games.read(job, game, *arguments), media_type="application/json")

    @router.get("/loading")
    async def tell_how_much_is_read(game: str) -> Response:
        """Reads its rounds for half a second more. Other calls for figures wait until all are read."""
        return await read("loading", game)

    @router.get("")
    async def describe_a_game(game: str, period: Days) -> Response:
        """Its description, any findings about that, and its figures over time."""
        return await read("game", game, period)

    @router.get("/verdict")
    async def give_the_verdict(game: str, period: Days) -> Response:
        """Whether it is working and what to change, in words."""
        return await read("verdict", game, period)

    @router.get("/experiment")
    async def compare_the_experiments_groups(game: str) -> Response:
        """Which keeps people playing, with intervals. Null if the game's file has no experiment."""
        return await read("experiment", game)

    @router.get("/activity")
    async def tell_how_much_people_play(game: str, period: Days) -> Response:
        """Players and rounds per day, return after one and seven days, and rounds per sitting."""
        return await read("activity", game, period)

    @router.get("/skill")
    async def tell_the_spread_of_skill(game: str, period: Days) -> Response:
        """A histogram of the players, and what it is measured in."""
        return await read("skill", game, period)

    @router.get("/heat")
    async def draw_heat_maps(game: str, period: Days, context: Name | None = None) -> Response:
        """Where players go and are caught, from the latest traces of one context."""
        return await read("heat", game, period, context)

    @router.get("/contexts")
    async def list_contexts(
        game: str,
        period: Days,
        search: Search = "",
        sort: ContextOrder = "name",
        order: Order = None,
        skip: Skip = 0,
    ) -> Response:
        """A page of the funnel: how many players reached, passed, quit and left each context."""
        return await read("contexts", game, period, _listing(sort, order, search, skip))

    @router.get("/contexts/{context}")
    async def describe_a_context(game: str, context: PathName, period: Days) -> Response:
        """Or all that match one of the file's patterns."""
        return await read("context", game, context, period)

    @router.get("/players")
    async def list_players(
        game: str,
        period: Days,
        search: Search = "",
        sort: PlayerOrder = "latest",
        order: Order = None,
        flag: Flag | None = None,
        skip: Skip = 0,
    ) -> Response:
        """A page of those who have reported a round."""
        return await read("players", game, period, _listing(sort, order, search, skip), flag)

    @router.get("/players/{player}")
    async def describe_a_player(game: str, player: PathName) -> Response:
        """Their last 100 rounds, with figures."""
        return await read("player", game, player)

    @router.get("/players/{player}/replays/{number}")
    async def replay_a_round(
        game: str, player: PathName, number: Annotated[int, Path(ge=1, lt=2**31)]
    ) -> Response:
        """Its actors' places, its pacing, and its timeline of events and expressions."""
        return await read("replay", game, player, number)

    @router.get("/export", responses=CSV)
    async def export_all_rounds(game: str, period: Days) -> Response:
        """A table with a row for each player's reported round."""

        async def parts(part: str) -> AsyncIterator[str]:
            while True:
                bookmark, _, text = part.partition("\n")
                yield text
                if not (after := json.loads(bookmark)):
                    return
                part = await games.read("rounds", game, period, after)

        first = await games.read("rounds", game, period, None)  # while a failure can still have its status
        named = {"Content-Disposition": "attachment; filename=rounds.csv"}
        return StreamingResponse(parts(first), media_type="text/csv", headers=named)

    return router
