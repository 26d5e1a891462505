"""Running the papers' experiments by name."""

from collections.abc import Callable
from pathlib import Path

from sparring.core.errors import choose
from sparring.core.files import check_destination
from sparring.papers.claims import Claim, report_findings
from sparring.papers.experiments.bayesian import changing_players_often
from sparring.papers.experiments.dead_end import performance_and_interest
from sparring.papers.experiments.lab import FULL, QUICK, Lab
from sparring.papers.experiments.lookahead import lookahead
from sparring.papers.experiments.online import changing_players, raising_interest
from sparring.papers.experiments.playtest import playtest
from sparring.papers.experiments.race import race
from sparring.papers.experiments.sensitivity import sensitivity_of_interest
from sparring.papers.experiments.squad import squad
from sparring.papers.experiments.tables import table_1, table_2
from sparring.simulators.cluster import spreading

EXPERIMENTS = {
    "rounds": race,
    "table-1": table_1,
    "table-2": table_2,
    "playtest": playtest,
    "2007-figure-2": sensitivity_of_interest,
    "2007-figure-3": raising_interest,
    "2007-figure-4": changing_players,
    "2005-figure-3": performance_and_interest,
    "2005-figure-4": changing_players_often,
    "lookahead": lookahead,
    "squad": squad,
}


def reproduce(
    name: str | None = None,
    *,
    html: str | Path | None = None,
    quick: bool = False,
    cluster: str | None = None,
    seed: int = 0,
    progress: Callable[[str], None] = lambda doing: None,
) -> list[Claim]:
    """Rerun the papers' experiments, and say which of their claims hold.

    Args:
        name: One experiment, such as "table-1". The default is all of them.
        html: Where to write their report.
        quick: Run a small trial, which shows that they work but is no evidence on the claims.
        cluster: The address of a Dask scheduler to spread the work over.
        seed: The same seed gives the same result.
        progress: Called with a description of each stage.

    Returns:
        Each claim, with its published and measured values and whether it holds.

    Raises:
        SparringError: If there is no such experiment, `html` cannot be written, or the cluster is unusable.
    """
    chosen = {name: choose("experiment", name, EXPERIMENTS)} if name else EXPERIMENTS
    if html:
        check_destination(Path(html))
    findings = []
    with spreading(cluster) as spread:
        lab = Lab(QUICK if quick else FULL, seed, spread, progress)
        for key, experiment in chosen.items():
            lab.doing = key
            finding = experiment(lab)
            claims = [
                claim.model_copy(update={"experiment": key, "quick": quick}) for claim in finding.claims
            ]
            findings.append(finding.model_copy(update={"claims": claims}))
    if html:
        report_findings(findings, Path(html), seed, quick)
    return [claim for finding in findings for claim in finding.claims]
