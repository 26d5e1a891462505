"""Rehearsal: fit a twin to the player's moves, and try thousands of rounds on the twin instead of on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sparring.adapt.reason import explain
from sparring.adapt.search import Forecast, Search
from sparring.core.arrays import Floats
from sparring.core.game import Game
from sparring.core.goal import Goal
from sparring.core.method import Snapshot
from sparring.core.pool import serial_algebra
from sparring.core.round import CAUGHT, Round
from sparring.core.seeds import derive
from sparring.core.setup import Setup
from sparring.core.simulator import Played
from sparring.interest.metric import catch_rate, terms
from sparring.players.calibration import bias_of, calibrate, corrected
from sparring.players.following import follow
from sparring.players.twin import DOUBT, Twin

LONGEST_RECORD = 60  # rounds; outcomes say far less than moves, so they are kept for longer
FEWEST_ROUNDS = 8  # per setup tried, however small the budget


class Rehearsal:
    """The snapshot holds the point last `played`, the twin's `record` of forecasts against outcomes and,
    once rehearsed, the `plan` for the next round."""

    memory = 12

    def __init__(self, game: Game, budget: int | None = None) -> None:
        self._game, self._budget = game, budget or game.budget
        self._start = np.array([axis.start for axis in game.space.axes], float)

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        point = self._game.space.point(round.setup.brains)
        return snapshot if point is None else {**snapshot, "played": point.tolist(), "plan": None}

    def propose(self, snapshot: Snapshot, goal: Goal, seed: int) -> Setup:
        who = self._game.description.opponents
        unplanned = "stay the same while they rehearse" if snapshot else "don't know you yet"
        plan = snapshot.get("plan") or {
            "point": snapshot.get("played", self._start),
            "reason": f"The {who} {unplanned}; they will learn from how you play this round.",
            "forecast": None,
        }
        brains = self._game.space.brains(np.array(plan["point"]))
        return Setup(brains=brains, reason=plan["reason"], forecast=plan["forecast"])

    @serial_algebra()
    def rehearse(self, snapshot: Snapshot, rounds: Sequence[Round], goal: Goal, seed: int) -> Snapshot:
        if not rounds:
            return snapshot
        game, last = self._game, np.array(snapshot.get("played", self._start))
        twin, since = self.model(rounds)
        generator = np.random.default_rng(derive(seed))
        stage = _Stage(game, twin, goal, self._budget, generator, game.description.scale.t_max)
        record = [entry for entry in snapshot.get("record", []) if since <= entry[0] < rounds[0].setup.number]
        record += stage.calibrate([round for round in rounds if round.setup.number >= since], share=0.07)
        record = record[-LONGEST_RECORD:]
        _, forecasts, caught = np.reshape(record, (-1, 3)).T
        stage.bias = bias_of(forecasts, caught == 1)
        before, after = Search(game.space.axes, last, goal, stage.forecast).run(generator)
        reason = explain(game.description.opponents, game.space.axes, before, after, goal)
        if all(round.finished_trace is None for round in rounds):
            reason = (
                reason.removesuffix(".")
                + "; with no finished round's moves to go on, that is partly a guess."
            )
        plan = {"point": after.point.tolist(), "reason": reason, "forecast": round(after.catch_rate, 3)}
        return {**snapshot, "record": record, "plan": plan}

    def model(self, rounds: Sequence[Round]) -> tuple[Twin, int]:
        """The twin of whoever is playing now, and the number of the round at which they took over, or 0."""
        replays = {
            round.setup.number: self._game.replay(round.finished_trace)
            for round in rounds
            if round.finished_trace is not None
        }
        twin, first = follow(Twin.typical(self._game.features), list(replays.values()))
        return twin, list(replays)[first] if first else 0


@dataclass
class _Stage:
    """Where the twin plays. Each call spends a share of the budget."""

    game: Game
    twin: Twin
    goal: Goal
    budget: int
    generator: np.random.Generator
    duration: float  # of a round, going by the latest ones
    bias: float = 0

    def calibrate(self, rounds: Sequence[Round], share: float) -> list[list[float]]:
        """Have the twin meet the player's setups. Gives each round's number, forecast and outcome."""
        finished = [(one.setup, one.result) for one in rounds if one.result and one.result.outcome != "quit"]
        if not finished:
            return []
        numbers = [setup.number for setup, _ in finished]
        setups = np.array([self.game.pack(setup.brains) for setup, _ in finished])
        caught = np.array([result.outcome == "caught" for _, result in finished])
        duration = np.array([result.duration for _, result in finished])
        # Most twins need one try; a reckless player's need more, but their rounds are short.
        self.twin, forecasts = calibrate(
            self.twin, caught, duration, lambda one: self._play(setups, one, share)
        )
        return list(np.column_stack([numbers, forecasts, caught]).tolist())

    def forecast(self, points: Floats, share: float) -> Forecast:
        scale = self.game.description.scale
        played = self._play(self.game.space.pack(points), self.twin, share)
        scored = terms(played.duration, played.coverage, scale, self.goal.formula)
        return Forecast(
            catch_rate=corrected(catch_rate(played.outcome), self.bias),
            interest=np.nan_to_num(scored.interest),
            early=((played.outcome == CAUGHT) & (played.duration < scale.t_min)).mean(axis=1),
        )

    def _play(self, setups: Floats, twin: Twin, share: float) -> Played:
        count = max(FEWEST_ROUNDS, int(self.budget * share / len(setups) / self.duration))
        # Each round gets another plausible player, so that no setup can live off one twin's quirks.
        twins = twin.sample(count, self.generator, DOUBT)
        played = self.game.play(setups, twins, self.generator.integers(2**48, size=count, dtype=np.uint64))
        self.duration = max(played.duration.mean(), self.game.description.scale.t_max / 3)
        return played
