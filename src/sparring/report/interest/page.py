"""One HTML file, with its styles, scripts and data inside."""

from pathlib import Path
from typing import Any

import jinja2
from plotly.offline import get_plotlyjs

from sparring.core.files import PAGES, check_destination, replacing
from sparring.core.table import Source, expand
from sparring.interest.logs import LogScore, Measured, measure_logs, sample_of
from sparring.interest.sensitivity import CHANGES, sensitivity
from sparring.report.interest import findings
from sparring.report.interest.exhibits import Exhibit, Ground


def report_logs(*logs: Source, out: str | Path, **options: Any) -> list[LogScore]:
    """As `score_logs`, and write a report to `out`."""
    check_destination(Path(out), *expand(logs), options.get("game"))
    measured = measure_logs(*logs, **options)
    scores = measured.scores()
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGES), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters |= {
        "number": findings.number,
        "score": lambda value: "\N{EN DASH}" if value is None else f"{value:.2f}",
    }
    inside = {
        name: (PAGES / name).read_text(encoding="utf-8")
        for name in ("shared/theme.css", "report/style.css", "report/charts.js", "report/replay.js")
    }
    html = pages.get_template("report/interest.html").render(
        inside=inside, plotly=get_plotlyjs(), **_contents(measured, scores)
    )
    with replacing(Path(out)) as draft:
        draft.write_text(html, encoding="utf-8")
    return scores


def _contents(measured: Measured, scores: list[LogScore]) -> dict[str, Any]:
    ground = Ground(measured) if measured.log.has_positions else None
    rounds, names = measured.variants(), measured.compared()
    shown = [score for score in scores if score.variant in names]
    exhibits = [Exhibit(measured, rounds[name], ground) for name in names]
    analysis = sensitivity(
        {name: sample_of(rounds[name]) for name in names}, measured.scale, measured.formula, measured.seed
    )
    return {
        "headline": findings.headline(shown),
        "ranking": findings.of_ranking(analysis),
        "scores": scores,
        "variants": [
            {
                "score": score,
                "exhibit": exhibit,
                "findings": list(findings.of_variant(measured, score, exhibit, ground)),
                "players": exhibit.players(),
            }
            for score, exhibit in zip(shown, exhibits, strict=True)
        ],
        "files": sorted({Path(file).name for file in measured.rounds["file"].unique()}),
        "formula": measured.formula,
        "data": {
            "scores": [score.model_dump(exclude={"differences", "flags"}) for score in shown],
            "variants": [exhibit.data() for exhibit in exhibits],
            "ground": ground and {**ground.frame, "isGrid": bool(measured.motion.grid)},
            "sensitivity": {
                "changes": CHANGES.tolist(),
                "parameters": analysis.parameters,
                "interest": analysis.interest.round(4).tolist(),
            },
        },
    }
