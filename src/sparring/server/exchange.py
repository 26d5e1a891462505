"""Reporting results and opening the next round in one call, for the service and for a study."""

from collections.abc import Awaitable, Callable

from sparring.core.errors import ErasedError, SimulatorError, SparringError, StoreError
from sparring.core.setup import Setup
from sparring.server.errors import status_of
from sparring.server.schemas import (
    Exchange,
    Exchanged,
    Invalid,
    NamedRating,
    NamedReport,
    NextRound,
    Report,
    Verdict,
)

OF_THE_WHOLE = (StoreError, SimulatorError, ErasedError)  # any other error is a mistake in one part

Reporter = Callable[[str, Report], Awaitable[None]]  # takes a round's id and its result
Rater = Callable[[str, float], Awaitable[None]]  # and its rating
Opener = Callable[[NextRound], Awaitable[Setup]]
Listener = Callable[[int, str], None]  # hears the status and the error of each part that is refused


async def exchange(
    body: Exchange, report: Reporter, rate: Rater, open_round: Opener, refused: Listener = lambda *_: None
) -> Exchanged:
    verdicts = [await _judge(result, report, rate) for result in body.results]
    for verdict in verdicts:
        if verdict.error:
            refused(verdict.status, verdict.error)
    if not body.next:
        return Exchanged(results=verdicts)
    if isinstance(body.next, Invalid):
        refused(422, body.next.error)
        return Exchanged(results=verdicts, error=body.next.error)
    try:
        return Exchanged(results=verdicts, setup=await open_round(body.next))
    except OF_THE_WHOLE:
        raise
    except SparringError as error:
        refused(status_of(error), str(error))
        return Exchanged(results=verdicts, error=str(error))


async def _judge(result: NamedReport | NamedRating | Invalid, report: Reporter, rate: Rater) -> Verdict:
    if isinstance(result, Invalid):
        return Verdict(id=result.id, status=422, error=result.error)
    try:
        if isinstance(result, NamedRating):
            await rate(result.rates, result.rating)
        else:
            await report(result.id, result)
    except OF_THE_WHOLE:
        raise
    except SparringError as error:
        return Verdict(id=result.id, status=status_of(error), error=str(error))
    return Verdict(id=result.id)
