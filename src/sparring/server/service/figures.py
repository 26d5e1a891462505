"""The dashboard's jobs, which the reading process runs."""

from collections.abc import Callable
from functools import cache
from typing import Any

import pydantic_core
from pydantic import validate_call

from sparring import report
from sparring.director import Director
from sparring.report.dashboard import Bookmark, Dashboard, Period
from sparring.report.verdict import Finding, Verdict


@cache
def dashboard_of(director: Director[Any]) -> Dashboard:
    return Dashboard(director.store, director.description)


def _findings(director: Director[Any]) -> list[str]:
    return director.findings() + report.pacing_findings(director.store, director.description)


def _game(director: Director[Any], period: Period) -> dict[str, Any]:
    return dashboard_of(director).game(period) | {"findings": _findings(director)}


def _verdict(director: Director[Any], period: Period) -> Verdict:
    """With what learning, pacing and any experiment have found."""
    verdict = dashboard_of(director).verdict(period)
    faults = [Finding(kind="file", context=None, says=one, change="") for one in _findings(director)]
    findings = [*verdict.findings, *faults]
    if faults and verdict.state != "attention":
        verdict = Verdict(state="attention", headline=faults[0].says)
    if (result := _experiment(director)) and result["winner"]:
        findings.append(
            Finding(kind="experiment", context=None, says=result["says"], change=result["change"] or "")
        )
    return verdict.model_copy(update={"findings": findings})


def _experiment(director: Director[Any]) -> dict[str, Any] | None:
    return dashboard_of(director).experiment()


def _rounds(director: Director[Any], period: Period, after: Bookmark | None) -> str:
    """A line with the next bookmark, and then some CSV."""
    text, onward = dashboard_of(director).csv(period, after)
    return f"{pydantic_core.to_json(onward).decode()}\n{text}"


def _of_dashboard(method: Callable[..., object]) -> Callable[..., object]:
    return lambda director, *arguments: method(dashboard_of(director), *arguments)


# Arguments come as JSON, from which `validate_call` makes what their annotations say.
_typed = validate_call(config={"arbitrary_types_allowed": True})
_PLAIN = ("loading", "activity", "contexts", "context", "heat", "skill", "players", "player", "comparison")

FIGURES: dict[str, Callable[..., object]] = {
    **{name: _of_dashboard(_typed(getattr(Dashboard, name))) for name in _PLAIN},
    "game": _typed(_game),
    "verdict": _typed(_verdict),
    "experiment": _experiment,
    "rounds": _typed(_rounds),
}
