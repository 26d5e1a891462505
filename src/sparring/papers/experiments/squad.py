"""Figures 5, 6 and 7 of Tan and Cheng (2007), and our own method beside theirs."""

from collections.abc import Mapping, Sequence

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.method import Snapshot
from sparring.core.personality import Personalities
from sparring.core.seeds import derive
from sparring.papers.claims import Chart, Claim, Finding, Line
from sparring.papers.experiments import teams
from sparring.papers.experiments.lab import Lab, mean_of

ARMS = ("scripted", "adapted to the player", "adapted to the team", "our default", "best fixed team")
SCRIPTED, PLAYER, TEAM, DEFAULT, FIXED = range(5)
METHODS = ("adapters-player", "adapters-team", "live")
PUBLISHED = {
    "Figure 5": (0.628, 0.576, 0.393),
    "Figure 6": (0.533, 0.392, 0.340),
    "Figure 7": (0.538, 0.441, 0.416),
}
WEIGHTS, EVEN = (0, 0.25, 0.5, 0.75, 1), (0.5, 0.5, 0.5)
SEEDS, SMOOTHED, EARLY, RATIO = 20, 20, 50, 0.6
EARLIER_PLAYERS = 40


def squad(lab: Lab) -> Finding:
    effort = lab.effort
    seeds, long, short = effort.of(SEEDS, least=2), effort.of(500, least=SMOOTHED + 10), effort.of(200)
    (fixed,) = lab.run(teams.best_fixed_team, [(effort.of(40, least=3), effort.of(5, least=1))])

    def figure(marines: Sequence[Sequence[float]], rounds: int) -> Floats:
        """[marine, seed, arm, round]"""
        runs = lab.run(_arms, [(marine, fixed, rounds) for marine in marines for _ in range(seeds)])
        return np.reshape(runs, (len(marines), seeds, len(ARMS), rounds))

    runs = {
        "Figure 5": figure([EVEN], long),
        "Figure 6": figure([(weight, 0.5, 0.5) for weight in WEIGHTS], short),
        "Figure 7": figure([(0.5, 0.5, weight) for weight in WEIGHTS], short),
    }
    differing, early = teams.population(5 * seeds, derive(lab.seed, "players")).tolist(), effort.of(EARLY)
    (pool,) = lab.run(teams.pool_of, [(effort.of(EARLIER_PLAYERS, least=2), early)])
    even, alone, pooled = (
        np.array(lab.run(_after_learning, [(marine, fixed, early, known) for marine in marines]))
        for marines, known in [([EVEN] * seeds, {}), (differing, {}), (differing, pool)]
    )

    claims = [claim for name, errors in runs.items() for claim in _published(name, errors.mean(axis=(0, 3)))]
    gains = runs["Figure 7"].mean(axis=3)
    gains = gains[..., SCRIPTED] - gains[..., TEAM]
    shrinking = mean_of(gains[0] - gains[-1])
    claims.append(
        Claim(
            claim="Figure 7: adapting gains less for a player who heals most than for one who never does",
            holds=shrinking["low"] > 0,
            **shrinking,
        )
    )
    means = [
        [name, *(f"{mean:.3f}" for mean in errors.mean(axis=(0, 1, 3)))] for name, errors in runs.items()
    ]
    return Finding(
        title="Tan and Cheng, Figures 5 to 7: allies that adapt",
        method=(
            f"Mean error E in Squad over {seeds} seeds: {long} rounds with a marine whose weights are all "
            f"0.5 (Figure 5), and {short} at each of five shooting (6) and healing (7) weights. Scripted "
            "teams have random fixed weights. The best fixed team is one team for everybody, searched for "
            "on other differing players. In the figures every learner starts from nothing. Our default is "
            f"then measured frozen after {early} rounds, both so and with what it has pooled from "
            f"{effort.of(EARLIER_PLAYERS, least=2)} other players."
        ),
        claims=claims + _ours(even, alone, pooled, early),
        table=[["mean E", *ARMS], *means],
        charts=_charts(runs),
    )


def _arms(marine: Sequence[float], fixed: Personalities, rounds: int, seed: int) -> Floats:
    """Every arm meets the same packs of zombies."""
    game = teams.with_marine(marine)
    scripted, best = (
        teams.frozen(game, team, rounds, seed) for team in (teams.random_team(game, seed), fixed)
    )
    return np.array([scripted, *(teams.learning(game, method, rounds, seed)[0] for method in METHODS), best])


def _after_learning(
    marine: Sequence[float], fixed: Personalities, rounds: int, pool: Snapshot, seed: int
) -> list[float]:
    """The error of scripted teams, of the last team played, of the best fixed team, and while learning."""
    game, fresh = teams.with_marine(marine), derive(seed, "fresh")
    errors, played, _ = teams.learning(game, "live", rounds, seed, pool)
    scripted = [
        teams.frozen(game, teams.random_team(game, derive(seed, n)), 10, derive(fresh, n)) for n in range(30)
    ]
    kept = (teams.frozen(game, team, 300, fresh) for team in (played[-1], fixed))
    return [float(one.mean()) for one in (np.array(scripted), *kept, errors)]


def _published(name: str, errors: Floats) -> list[Claim]:
    """`errors` is indexed [seed, arm]."""
    scripted = mean_of(errors[:, SCRIPTED])
    claims = [
        Claim(
            claim=f"{name}: scripted teams' error is within 0.1 of the paper's",
            published=PUBLISHED[name][SCRIPTED],
            baseline=errors[:, FIXED].mean(),
            baseline_is=ARMS[FIXED],
            holds=abs(scripted["measured"] - PUBLISHED[name][SCRIPTED]) <= 0.1,
            **scripted,
        )
    ]
    for arm in (PLAYER, TEAM):
        gain = mean_of(errors[:, arm - 1] - errors[:, arm])
        claims.append(
            Claim(
                claim=f"{name}: the error is lower {ARMS[arm]} than {ARMS[arm - 1]}, by an interval above 0",
                published=PUBLISHED[name][arm],
                baseline=errors[:, arm - 1].mean(),
                baseline_is=ARMS[arm - 1],
                holds=gain["low"] > 0,
                found=_lower_by(gain),
                **mean_of(errors[:, arm]),
            )
        )
    return claims


def _ours(even: Floats, alone: Floats, pooled: Floats, rounds: int) -> list[Claim]:
    """Each has a row from `_after_learning` for each player."""
    ratios, leads = [], []
    first, later = "each the first to play", "after others have played"
    for who, runs in {
        "Figure 5's marine, playing first": even,
        f"differing players, {first}": alone,
        f"differing players, {later}": pooled,
    }.items():
        scripted, learned, fixed, meanwhile = runs.mean(axis=0)
        ratio, gain = mean_of(runs[:, 1] / scripted), mean_of(runs[:, 2] - runs[:, 1])
        ratios.append(
            Claim(
                claim=f"By round {rounds} our default has at most {RATIO} of the scripted error, for {who}",
                published=PUBLISHED["Figure 5"][TEAM] / PUBLISHED["Figure 5"][SCRIPTED],
                holds=ratio["measured"] <= RATIO,
                found=(
                    f"{learned:.3f} against {scripted:.3f}. Over all {rounds} rounds of learning it was "
                    f"{meanwhile:.3f}."
                ),
                **ratio,
            )
        )
        leads.append(
            Claim(
                claim=f"It then beats the best fixed team by an interval above 0, for {len(runs)} {who}",
                baseline=fixed,
                baseline_is=ARMS[FIXED],
                holds=gain["low"] > 0,
                found=_lower_by(gain),
                **mean_of(runs[:, 1]),
            )
        )
    return ratios + leads[1:]  # one marine is no population


def _lower_by(gain: Mapping[str, float]) -> str:
    return f"It is lower by {gain['measured']:.3f} ({gain['low']:.3f} to {gain['high']:.3f})."


def _charts(runs: dict[str, Floats]) -> list[Chart]:
    curves = [
        np.convolve(one, np.ones(SMOOTHED) / SMOOTHED, "valid") for one in runs["Figure 5"][0].mean(axis=0)
    ]
    rounds = (SMOOTHED + np.arange(len(curves[0]))).tolist()
    lines = [
        Line(name=arm, x=rounds, y=one.tolist(), mode="lines") for arm, one in zip(ARMS, curves, strict=True)
    ]
    charts = [Chart(title=f"Figure 5, as a moving mean of {SMOOTHED}", x="round", y="E", lines=lines)]
    for name, action in {"Figure 6": "shooting", "Figure 7": "healing"}.items():
        means = runs[name].mean(axis=(1, 3)).T.tolist()
        lines = [Line(name=arm, x=WEIGHTS, y=one) for arm, one in zip(ARMS, means, strict=True)]
        charts.append(Chart(title=name, x=f"the marine's {action} weight", y="E", lines=lines))
    return charts
