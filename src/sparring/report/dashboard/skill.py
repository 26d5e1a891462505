"""How good each player is, and who is struggling or bored, from their latest rounds."""

import math

import numpy as np
import polars as pl
from scipy.special import bdtr, bdtrc

from sparring.core.knob import Knob
from sparring.report.dashboard.figures import WAS_QUIT, Figures, totals_by
from sparring.report.dashboard.snapshot import Snapshot

RECENT, FEWEST = 30, 5  # a player's rounds: the latest, and the fewest that show a skill
RARE = 0.003  # the chance that a player who is well served meets any one of the three tests
USUAL_QUITS = 0.15  # at least: some people quit more than others, and are content
BARS = 10

RULE = (
    f"From each player's last {RECENT} rounds. A struggling player lost or quit, and a bored one won, so "
    "often that luck would flag fewer than 1 in 100 of those who are on their goal."
)
UNITS = {
    "setting": (
        f"How hard a setup each player has been given, over their last {RECENT} rounds. "
        "0 is every knob at its easiest and 1 at its hardest.",
        ("easiest setup", "hardest setup"),
    ),
    "success": (
        f"The share of each player's last {RECENT} rounds in which they were not caught, or beat the target.",
        ("never succeeds", "always succeeds"),
    ),
}
IS_ADAPTED = (pl.col("mode") == "adapt") | (pl.col("mode") == "ladder")


def position_of(knob: Knob, numbers: pl.Expr) -> pl.Expr:
    """From 0 at its low end to 1 at its high one."""
    low, high = knob.bounds
    within = numbers.clip(low, high)
    return (
        (within / low).log() / math.log(high / low) if knob.is_logarithmic else (within - low) / (high - low)
    )


def recent_rounds(copies: pl.DataFrame) -> pl.LazyFrame:
    """Each player's last few, ready for `figures_by`. Those of the control group count here."""
    from_the_end = pl.len() - pl.int_range(pl.len())
    return copies.lazy().filter(from_the_end.over("player") <= RECENT).with_columns(is_aimed=True)


def recent_by_player(copies: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """The `totals_by` of each player's recent rounds, with their `skill` and any `flag`."""
    recent = recent_rounds(copies).with_columns(
        skill=_skill_shown(snapshot), wanted=pl.when(pl.col("was_hard").is_not_null()).then("wanted")
    )
    players = totals_by(
        recent,
        "player",
        skill=pl.when(pl.col("skill").count() >= FEWEST).then(pl.col("skill").mean()),
        judged=pl.col("was_hard").count(),
        hard=pl.col("was_hard").sum(),
        wanted=pl.col("wanted").mean().fill_null(0),
    )
    rounds, quits, judged, hard, wanted = (
        players[name].to_numpy().astype(float) for name in ("rounds", "quits", "judged", "hard", "wanted")
    )
    usual_quits = max(snapshot.rounds.select(WAS_QUIT.mean()).item() or 0, USUAL_QUITS)
    wanted = wanted.clip(0.02, 0.98)  # no goal makes one round a sign
    signs = {
        "hard": bdtrc(np.floor(hard) - 1, judged.astype(int), wanted) < RARE,
        "quit": bdtrc(quits - 1, rounds.astype(int), min(usual_quits, 0.5)) < RARE,
        "easy": bdtr(np.ceil(hard), judged.astype(int), wanted) < RARE,
    }
    sign = pl.coalesce(pl.when(pl.Series(is_shown)).then(pl.lit(name)) for name, is_shown in signs.items())
    flags = {"hard": "struggling", "quit": "struggling", "easy": "bored"}
    return players.with_columns(sign=sign).with_columns(flag=pl.col("sign").replace(flags))


def judgement_of(player: Figures) -> Figures:
    """From their row of `recent_by_player`."""
    why = None
    if player["sign"] == "quit":
        why = f"Quit {player['quits']} of their last {player['rounds']} rounds."
    elif player["sign"]:
        what = "Caught in" if player["catch_rate"] is not None else "On the hard side of the target in"
        why = (
            f"{what} {player['hard']:.0f} of their last {player['judged']} finished rounds, "
            f"where about {player['wanted'] * player['judged']:.0f} were meant."
        )
    return {"recent": player["rounds"], "skill": player["skill"], "flag": player["flag"], "why": why}


def skill_among(players: pl.DataFrame, snapshot: Snapshot) -> Figures:
    """Its spread, over the rows of `recent_by_player`."""
    skills, measure = players["skill"].drop_nulls(), _measure_of(snapshot)
    counts, _ = np.histogram(skills.clip(0, 1).to_numpy().round(9) * BARS, BARS, (0, BARS))
    return {
        "measure": measure,
        "unit": UNITS[measure][0],
        "ends": UNITS[measure][1],
        "players": len(skills),
        **{
            name: skills.quantile(at, "linear") for name, at in (("low", 0.1), ("median", 0.5), ("high", 0.9))
        },
        "bars": [
            {"from": bar / BARS, "to": (bar + 1) / BARS, "players": count}
            for bar, count in enumerate(counts.tolist())
        ],
    }


def _measure_of(snapshot: Snapshot) -> str:
    """Adaptation makes everybody's results alike, and then it is their setups that differ."""
    has_direction = any(knob.harder for knob in snapshot.game.knobs.values())
    is_adapted = (snapshot.rounds.select(IS_ADAPTED.mean()).item() or 0) >= 0.5
    return "setting" if has_direction and is_adapted else "success"


def _skill_shown(snapshot: Snapshot) -> pl.Expr:
    if _measure_of(snapshot) == "success":
        return 1 - pl.col("was_hard")
    hardness = [
        (position_of(knob, pl.col(f"knob {name}")) - (knob.harder == "down")).abs()
        for name, knob in snapshot.game.knobs.items()
        if knob.harder
    ]
    return pl.when(IS_ADAPTED).then(pl.mean_horizontal(hardness))
