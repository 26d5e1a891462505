"""Rehearsal: fit a twin to the player's moves, and try thousands of rounds on the twin instead of on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import logit

from sparring.adapt.reason import explain, explain_network
from sparring.adapt.search import Forecast, Search, bounds_of, forecast_of, spans_of
from sparring.adapt.strategy import Strategy
from sparring.core.arrays import Floats
from sparring.core.errors import SparringError
from sparring.core.game import Described, Game, simulated
from sparring.core.goal import Goal
from sparring.core.ladder import Ladder, Rung, SkillPrior, reaches
from sparring.core.method import Occasion, Snapshot
from sparring.core.round import Round
from sparring.core.seeds import derive
from sparring.core.setup import Setup
from sparring.core.simulator import Played
from sparring.core.threads import serial_algebra
from sparring.players.calibration import bias_of, calibrate, corrected
from sparring.players.skill import DRIFT
from sparring.players.tracking import follow
from sparring.players.twin import NOISE_SCALE, Twin

LONGEST_RECORD = 60  # rounds; outcomes say far less than moves, so they are kept for longer
FEWEST_ROUNDS, FEWEST_FOR_NETWORKS = 8, 3  # per setup tried, however small the budget
RUNGS = 50  # at most
UNKNOWN_SKILL = 1.5**2  # the variance of a ladder's prior, since a typical twin is only a guess


class Rehearsal:
    """The snapshot holds the point last `played`, the twin's `record` of forecasts against outcomes and,
    once rehearsed, the `plan` for the next round. `space` says whose axes those points are on."""

    memory = 12

    def __init__(self, game: Described, budget: float | None = None) -> None:
        self._game = game = simulated(game, "Rehearsal")
        usual = np.array([[axis.start for axis in game.space.axes]], float)
        if (first := game.space.team(game.opponents) if game.opponents else usual) is None:
            raise SparringError(
                "Rehearsal starts from hunters or networks. To keep these, use --method fixed."
            )
        self._start, self._budget = first[0], budget or game.budget
        self._spans = spans_of(game.space.axes)
        self._space = derive(*(axis.name for axis in game.space.axes))

    def _own(self, snapshot: Snapshot) -> Snapshot:
        """What was learned with another kind of brain is of no use."""
        return snapshot if snapshot.get("space") == self._space else {}

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        """A plan that came too late for this round is still the best so far."""
        if (point := self._game.space.point(round.setup.brains)) is None:
            return snapshot
        plan = (snapshot := self._own(snapshot)).get("plan")
        is_used = plan and np.allclose(plan["point"], point)
        return {**snapshot, "space": self._space, "played": point.tolist(), "plan": None if is_used else plan}

    def propose(self, snapshot: Snapshot, occasion: Occasion) -> Setup:
        who, snapshot = self._game.description.opponents, self._own(snapshot)
        unplanned = "stay the same while they rehearse" if snapshot else "don't know you yet"
        plan = snapshot.get("plan") or {
            "point": snapshot.get("played", self._start),
            "reason": f"The {who} {unplanned}; they will learn from how you play this round.",
            "forecast": None,
        }
        last, step = np.array(snapshot.get("played", self._start)), occasion.goal.max_step * self._spans
        brains = self._game.space.brains(np.clip(plan["point"], last - step, last + step))
        return Setup(brains=brains, reason=plan["reason"], forecast=plan["forecast"])

    @serial_algebra()
    def rehearse(self, snapshot: Snapshot, rounds: Sequence[Round], goal: Goal, seed: int) -> Snapshot:
        if not rounds:
            return snapshot
        snapshot = self._own(snapshot)
        game, last = self._game, np.array(snapshot.get("played", self._start))
        twin, since = self.model(rounds)
        generator = np.random.default_rng(derive(seed))
        stage = _Stage(game, twin, goal, self._budget, generator, game.scale.t_max)
        record = [entry for entry in snapshot.get("record", []) if since <= entry[0] < rounds[0].setup.number]
        record += stage.calibrate([round for round in rounds if round.setup.number >= since], share=0.07)
        record = record[-LONGEST_RECORD:]
        _, forecasts, caught = np.reshape(record, (-1, 3)).T
        stage.bias = bias_of(forecasts, caught == 1)
        if any(axis.harder for axis in game.space.axes):
            before, after = Search(game.space.axes, last, goal, stage.forecast).run(generator)
            reason = explain(game.description.opponents, game.space.axes, before, after, goal)
        else:
            stage.fewest = FEWEST_FOR_NETWORKS
            before, after = Strategy(game.space, last, goal, stage.forecast).run(generator)
            reason = explain_network(game.description.opponents, before, after, goal)
        if all(round.finished_trace is None for round in rounds):
            reason = (
                reason.removesuffix(".")
                + "; with no finished round's moves to go on, that is partly a guess."
            )
        plan = {"point": after.point.tolist(), "reason": reason, "forecast": round(after.catch_rate, 3)}
        return {**snapshot, "space": self._space, "record": record, "plan": plan}

    def ladder(self, occasion: Occasion) -> Ladder:
        """Along the line from easier to harder, as a typical twin finds it."""
        game, generator = self._game, np.random.default_rng(occasion.seed)
        (low, high), harder = bounds_of(game.space.axes), np.array([axis.harder for axis in game.space.axes])
        offsets = np.linspace(-1, 1, RUNGS)[:, None]
        points = np.clip(self._start + offsets * harder * self._spans, low, high).round(3)
        stage = _Stage(
            game, Twin.typical(game.features), occasion.goal, self._budget, generator, game.scale.t_max
        )
        rates = isotonic_regression(stage.forecast(points, share=4).catch_rate).x
        rates, kept = np.unique(rates.round(3), return_index=True)
        reach = reaches(points[kept], occasion.goal.max_step * self._spans)
        rungs = [
            Rung(difficulty=logit(rate).round(3), reach=near, brains=game.space.brains(point))
            for rate, near, point in zip(rates, reach, points[kept], strict=True)
        ]
        return Ladder(rungs=rungs, skill=SkillPrior(variance=UNKNOWN_SKILL, drift=DRIFT))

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
    budget: float
    generator: np.random.Generator
    duration: float  # of a round, going by the latest ones
    bias: float = 0
    fewest: int = FEWEST_ROUNDS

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
        played = self._play(self.game.space.pack(points), self.twin, share)
        forecast = forecast_of(played, self.game.scale, self.goal.formula)
        return forecast._replace(catch_rate=corrected(forecast.catch_rate, self.bias))

    def _play(self, setups: Floats, twin: Twin, share: float) -> Played:
        count = max(self.fewest, int(self.budget * share / len(setups) / self.duration))
        # Each round gets another plausible player, so that no setup can live off one twin's quirks.
        twins = twin.sample(count, self.generator, NOISE_SCALE)
        played = self.game.play(setups, twins, self.generator.integers(2**48, size=count, dtype=np.uint64))
        self.duration = max(played.duration.mean(), self.game.scale.t_max / 3)
        return played
