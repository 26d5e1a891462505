"""The numbers behind each variant's charts. They stay small, however large the log."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from sparring.interest.doubt import FEWEST, Difference, compare
from sparring.interest.logs import Measured, sample_of
from sparring.interest.score import Score, score
from sparring.interest.visits import SLACK

BARS, POINTS, WINDOW, PLAYERS = 24, 12, 10, 15  # of the histogram and the trend; rounds a point; rows
MOST_CELLS = 120  # across a heat map; more are merged
FRAMES, ACTORS = 400, 40  # in a replay
DECIMALS = 4


class Ground:
    """The part of the plane that the maps show, in squares of one or more cells."""

    def __init__(self, measured: Measured) -> None:
        self.cell = measured.scale.cell
        in_cells = (pl.col("x", "y") / self.cell + SLACK).floor()
        self.trodden = pl.concat(
            part.select(in_cells).drop_nulls().unique() for part in measured.log.parts
        ).unique()
        cells = self.trodden.to_numpy()
        # A few actors parked far away must not shrink the map to a dot.
        low, high = np.quantile(cells, [0.02, 0.98], axis=0, method="nearest")
        near = cells[((cells >= 2 * low - high) & (cells <= 2 * high - low)).all(axis=1)]
        self.low, extent = near.min(axis=0), np.ptp(near, axis=0) + 1
        self.merged = np.ceil(extent.max() / MOST_CELLS)
        self.shape = np.ceil(extent / self.merged).astype(int)

    def heat(self, cells: pl.DataFrame, weight: str | None = None) -> list[list[float | None]]:
        """Rows of shares of the total. Where nobody ever went is None."""

        def binned(rows: pl.DataFrame, weights: Any = None) -> Any:
            edges = [
                low + self.merged * np.arange(count + 1) - 0.5
                for low, count in zip(self.low, self.shape, strict=True)
            ]
            return np.histogram2d(rows["x"], rows["y"], edges, weights=weights)[0].T

        totals = binned(cells, weight and cells[weight])
        shares = (100 * totals / max(totals.sum(), 1)).round(DECIMALS)
        is_ground = (binned(self.trodden) > 0) | (totals > 0)
        return list(np.ma.masked_array(shares, ~is_ground).tolist())

    @property
    def frame(self) -> dict[str, float]:
        """The centre of the first square, and a square's side, in the log's units."""
        x, y = (self.low + self.merged / 2) * self.cell
        return {"x": x, "y": y, "side": self.merged * self.cell}


class Exhibit:
    """One variant."""

    def __init__(self, measured: Measured, rounds: pl.DataFrame, ground: Ground | None) -> None:
        self._measured, self._ground, self.name = measured, ground, rounds["variant"][0]
        self.rounds, self.order = _in_order_played(rounds)
        self.visits = measured.heat.filter(pl.col("variant") == self.name)
        self.knows_deaths = bool(rounds["outcome"].is_not_null().any())

    def data(self) -> dict[str, Any]:
        longest, ground = self._measured.scale.t_max, self._ground
        counts, _ = np.histogram(self.rounds["duration"].clip(0, longest), BARS, (0, longest))
        parts = np.array_split(np.arange(len(self.rounds)), np.clip(len(self.rounds) // WINDOW, 1, POINTS))
        return {
            "name": self.name,
            "lengths": (100 * counts / counts.sum()).round(DECIMALS).tolist(),
            "trend": [
                {
                    "round": int(part[-1]) + 1,
                    **self._score(self.rounds[part]).model_dump(include={"interest", "low", "high"}),
                }
                for part in parts
            ],
            "opponents": ground and ground.heat(self.visits, "visits"),
            "deaths": ground and ground.heat(self.deaths),
            "replays": self._replays() if ground else [],
        }

    @cached_property
    def deaths(self) -> pl.DataFrame:
        """The player's last cell in each round that was caught or, with no outcomes, in every round."""
        ended = self.rounds.filter(pl.col("outcome") == "caught") if self.knows_deaths else self.rounds
        is_players = (
            (pl.col("role") == "player")
            & pl.col("index").is_in(ended["index"].implode())
            & pl.col("x").is_not_null()
        )
        cell = (pl.col("x", "y").get(pl.col("time").arg_max()) / self._measured.scale.cell + SLACK).floor()
        return pl.concat(
            part.filter(is_players).group_by("index").agg(cell) for part in self._measured.log.parts
        )

    def players(self) -> list[Score]:
        """Of those with the most rounds, each named as a variant."""
        keenest = (
            self.rounds["player"].value_counts().filter(pl.col("player") != "", pl.col("count") >= FEWEST)
        )
        names = keenest.sort("count", "player", descending=[True, False])["player"][:PLAYERS]
        return [self._score(self.rounds.filter(pl.col("player") == name), name) for name in names]

    def change(self) -> Difference | None:
        """The later half of the rounds, less the earlier."""
        measured, half = self._measured, len(self.rounds) // 2
        if half < WINDOW:
            return None
        later, earlier = (
            sample_of(one).rounds(measured.formula, measured.seed)
            for one in (self.rounds[half:], self.rounds[:half])
        )
        return compare(later, earlier, "earlier", measured.scale, measured.formula, measured.seed)

    def _score(self, rounds: pl.DataFrame, name: str = "") -> Score:
        return score(
            name, sample_of(rounds), self._measured.scale, self._measured.formula, self._measured.seed
        )

    def _replays(self) -> list[dict[str, Any]]:
        by_length = self.rounds.sort("duration", "player", "round", "life").rows(named=True)
        shortest, typical, longest = by_length[0], by_length[len(by_length) // 2], by_length[-1]
        is_short = (
            shortest["duration"] * longest["duration"] < typical["duration"] ** 2 and shortest["duration"]
        )
        chosen = {
            "A typical round": typical,
            "The shortest" if is_short else "The longest": shortest if is_short else longest,
        }
        return [self._replay(title, round) for title, round in list(chosen.items())[: len(by_length)]]

    def _replay(self, title: str, round: Mapping[str, Any]) -> dict[str, Any]:
        trace = self._measured.log.trace(round["index"]).with_columns(pl.col("time") - round["start"])
        times = np.linspace(0, round["duration"], min(FRAMES, trace["time"].n_unique()))
        tracks = sorted(
            trace.partition_by("actor"),
            key=lambda rows: (rows["role"][0] != "player", -len(rows), rows["actor"][0]),
        )
        actors = []
        for rows in tracks[:ACTORS]:
            latest = np.searchsorted(rows["time"].to_numpy(), times + 1e-6, side="right") - 1
            is_there = pl.Series((latest >= 0) & (times <= rows["time"][-1] + 1e-6))
            places = rows[latest.clip(0)].select(pl.when(is_there).then(pl.col("x", "y").round_sig_figs(6)))
            actors.append(
                {"name": rows["actor"][0], "role": rows["role"][0], **places.to_dict(as_series=False)}
            )
        facts = {name: round[name] for name in ("round", "player", "duration", "outcome")}
        part = f", part {round['life'] + 1}" * bool(self.rounds["life"].max())
        return {
            "title": title,
            **facts,
            "round": facts["round"] + part,
            "times": times.round(3).tolist(),
            "actors": actors,
        }


def _in_order_played(rounds: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """With what that order rests on."""
    whole = rounds.group_by("player", "round").agg(pl.col("start").min(), pl.col("duration").sum())
    if np.ptp(whole["start"].to_numpy()) > whole["duration"].to_numpy().max():
        return rounds.sort("start", "player", "round"), "their start times"
    number = pl.col("round").str.extract_all(r"\d+").list.eval(pl.element().cast(pl.Float64))
    if rounds["round"].str.contains(r"^\D*\d+(\D+\d+)?$").all():
        return rounds.sort(number, "player", "life"), "the numbers in their names"
    return rounds, "their place in the log"
