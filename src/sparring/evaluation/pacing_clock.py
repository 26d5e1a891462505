"""The verdicts on a pacer's clock, which are the same for simulated and for stored rounds."""

from sparring.core.errors import SparringError
from sparring.core.pacing import Waves
from sparring.evaluation.clauses import AbsentError, PartlyKeptError
from sparring.report.pacing.clock import Clock


def judge_clock(clock: Clock) -> bool:
    if clock.fault:
        raise SparringError(clock.fault)
    if clock.doubt:
        raise PartlyKeptError(clock.doubt)
    return True


def judge_length(clock: Clock, waves: Waves | None) -> bool:
    if not waves:
        raise AbsentError("The game's file has no `pacing`, so there are no waves.")
    if not clock.is_length_known:
        raise AbsentError("It takes three paced rounds, with a sound clock, to tell.")
    if clock.shortness:
        raise PartlyKeptError(clock.shortness)
    return True
