"""Where people quit a round, or play their last."""

from datetime import datetime, timedelta

import polars as pl

from sparring.report.verdict.shares import Finding, shares_by

GONE = timedelta(days=3)  # without a round, after which a player is taken to have left
TIMES, MORE = 1.5, 0.02  # a context must surely have this many times the usual share, and this much more
TOO_MANY = 0.25  # of all rounds, to be quit
LOOK = "Play it, or watch its replays. If it is not too hard, it may be too long, unclear or broken."
SHORTEN = "Try shorter rounds. If it is the game that ends them, report `timeout` instead."


def with_departures(rounds: pl.DataFrame, now: datetime) -> pl.DataFrame:
    """With whether each round `was_quit`, and `was_last`: null until that can be told.

    A party quits a round once, but each member leaves for themselves.
    """
    is_last = pl.col("player").is_last_distinct()
    in_order = rounds.sort("played_at", maintain_order=True)  # offline rounds arrive late
    return in_order.with_columns(
        was_quit=pl.when("is_lead").then(pl.col("outcome") == "quit"),
        was_last=pl.when(pl.col("played_at") < now - GONE).then(is_last),
    )


def places_of_leaving(rounds: pl.DataFrame) -> list[Finding]:
    """The worst first. A context is named once."""
    found: dict[str | None, Finding] = {}
    for name, share, usual in _standing_out(rounds, "was_quit"):
        says = f"People quit `{name}`: {share:.0%} of its rounds, against {usual:.0%} elsewhere."
        found[name] = Finding(kind="quits", context=name, says=says, change=LOOK)
    for name, share, usual in _standing_out(_without_endings(rounds), "was_last"):
        figures = f"{share:.0%} of its rounds are somebody's last, against {usual:.0%} elsewhere"
        says = f"People leave at `{name}`: {figures}."
        found.setdefault(name, Finding(kind="departures", context=name, says=says, change=LOOK))
    others = rounds.filter(~pl.col("context").cast(str).is_in(list(found))).with_columns(everything=True)
    for share, margin in shares_by(others, "everything", "was_quit").select("share", "margin").rows():
        if share - margin > TOO_MANY:
            says = f"People quit {share:.0%} of {'the other' if found else 'all'} rounds."
            found[None] = Finding(kind="quits", context=None, says=says, change=SHORTEN)
    return list(found.values())


def _without_endings(rounds: pl.DataFrame) -> pl.DataFrame:
    """To stop after winning where nobody goes on to anything new is to finish the game."""
    is_new = pl.struct("player", "context").is_first_distinct()
    leads_on = is_new.shift(-1).over("player").fill_null(False)
    wins = rounds.with_columns(leads_on=leads_on).filter(~pl.col("outcome").is_in(["caught", "quit"]))
    endings = wins.group_by("context").agg(pl.col("leads_on").mean()).filter(pl.col("leads_on") < 0.05)
    is_ending = pl.col("context").cast(str).is_in(endings["context"].cast(str).to_list())
    return rounds.filter(~is_ending | pl.col("outcome").is_in(["caught", "quit"]))


def _standing_out(rounds: pl.DataFrame, happened: str) -> list[tuple[str, float, float]]:
    """Each context's share, and the usual one.

    Those who leave soonest never reach the later levels, so the usual share is that of the other contexts or
    that of the one which people meet next, whichever is higher.
    """
    count, hits = pl.col("rounds"), pl.col("share") * pl.col("rounds")
    met = rounds.group_by("context").agg(met=pl.col("number").mean())
    shares = shares_by(rounds, "context", happened).join(met, "context").sort("met", maintain_order=True)
    elsewhere = (hits.sum() - hits) / (count.sum() - count)
    shares = shares.with_columns(elsewhere=elsewhere.fill_nan(None)).filter(pl.col("margin").is_finite())
    is_early = pl.col("met") < pl.col("met").median()
    after = pl.when(is_early).then(pl.min_horizontal(pl.col("share").shift(-1), pl.col("share").shift(-2)))
    least, usual = pl.col("share") - pl.col("margin"), pl.max_horizontal("elsewhere", after)
    found = shares.filter((least > TIMES * usual) & (least > usual + MORE) & (pl.col("context") != ""))
    found = found.drop_nulls("elsewhere").sort(hits - pl.col("elsewhere") * count, descending=True)
    return [
        (name, share, usual) for name, share, usual in found.select("context", "share", "elsewhere").rows()
    ]
