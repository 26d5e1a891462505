"""Rehearsal: fit a twin to the player's moves, and try thousands of rounds on the twin instead of on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sparring.adapt import reason
from sparring.adapt.history import Rounds
from sparring.adapt.methods.live import Live
from sparring.adapt.objectives import Endings, Objective, Observed, objective_of, objectives_of
from sparring.adapt.predictors.base import Predictor
from sparring.adapt.predictors.rating import KnobPredictor, Rating
from sparring.adapt.predictors.simulation import (
    Curve,
    CurvePredictor,
    Measurements,
    TwinSimulator,
    bias_of,
    fit_curve,
)
from sparring.adapt.search.evolution import EvolutionStrategy
from sparring.adapt.search.gradient import GradientSearch
from sparring.adapt.space import Block, BrainBlock
from sparring.adapt.state import PlayerState, Pool, TwinState
from sparring.core.arrays import Floats
from sparring.core.errors import SparringError
from sparring.core.game import Described, simulated
from sparring.core.goal import Goal
from sparring.core.method import Occasion, Snapshot
from sparring.core.round import Round
from sparring.core.seeds import derive
from sparring.core.setup import Setup
from sparring.core.threads import serial_algebra
from sparring.players.calibration import calibrate
from sparring.players.tracking import follow
from sparring.players.twin import Twin

FEWEST_ROUNDS, FEWEST_FOR_NETWORKS = 8, 3  # per setup tried, however small the budget
MOST_AIMS = 4  # that one rehearsal searches for apart
LADDER_LINE = np.linspace(-1, 1, 50)  # in ranges


class Rehearsal(Live):
    """`live`, with the simulator's brains in the space and a twin to predict them.

    `rehearse` finds the most interesting brains, and measures a curve from easier to harder through them.
    `propose` then searches that curve at once, for whichever goal the next round turns out to have.
    """

    memory = 12

    def __init__(self, game: Described, budget: float | None = None) -> None:
        self._simulator = game = simulated(game, "Rehearsal")
        self._brains, self._budget = BrainBlock(game.space), budget or game.budget
        # A twin's forecasts hold for the personalities that it played beside, so those stay as they are.
        super().__init__(game, [self._brains], adapts_slots=game.with_team(game.start.personalities) is game)
        usual = self._brains.numbers(self._brains.start[None])
        if (first := game.space.team(game.opponents) if game.opponents else usual) is None:
            raise SparringError(
                "Rehearsal starts from hunters or networks. To keep these, use --method fixed."
            )
        self._first, self._has_direction = self._brains.points(first[0]), bool(self._brains.harder.any())
        self._rules = derive(self._game.version, *(axis.name for axis in game.space.axes))
        for objective in objectives_of(self._game, self._game.goal).values():
            self._require_simulated(objective)

    def _require_simulated(self, objective: Objective) -> None:
        if objective.measure not in (known := ("", "duration", *self._simulator.measures)):
            raise SparringError(
                f"goal.measure: the simulator of {self._game.name} does not report {objective.measure}, so "
                f'rehearsal cannot aim at it. Choose from {", ".join(known[1:])}, or set method = "live".'
            )

    def _twin_of(self, player: PlayerState) -> TwinState:
        """What was learned under other rules, or with another kind of brain, is of no use."""
        return player.twin if player.twin.rules == self._rules else TwinState(rules=self._rules)

    def _updated(self, player: PlayerState, round: Round) -> PlayerState:
        player, twin = super()._updated(player, round), self._twin_of(player)
        if round.version == self._game.version:
            own = {npc: round.setup.brains[npc] for npc in self._simulator.npcs}
            if (weights := self._simulator.space.point(own)) is not None:
                place = self._place(round.context or "")
                others = {name: point for name, point in twin.played.items() if name != place}
                twin = twin.model_copy(
                    update={"played": others | {place: self._brains.points(weights).tolist()}}
                )
        return player.model_copy(update={"twin": twin})

    def _place(self, context: str) -> str:
        """Contexts that share the game's aim share their last point too."""
        return context if context in self._game.contexts else ""

    def _last_point(self, twin: TwinState, context: str) -> Floats:
        latest = next(reversed(twin.played.values()), self._first)
        return np.array(twin.played.get(self._place(context), latest))

    def _last_played(self, player: PlayerState, context: str) -> dict[Block, Floats]:
        brains = self._last_point(self._twin_of(player), context)
        return super()._last_played(player, context) | {self._brains: brains}

    def _curve_name(self, objective: Objective) -> str:
        """A curve serves any target, but a network has no line to slide along."""
        return objective.measure if self._has_direction else f"{objective.measure}/{objective.target!r}"

    def _predictors(
        self, player: PlayerState, pool: Pool, objective: Objective, context: str, rng: np.random.Generator
    ) -> dict[Block, Predictor]:
        self._require_simulated(objective)
        twin = self._twin_of(player)
        if not (curve := twin.curves.get(self._curve_name(objective))):
            return {}
        rating = self._ratings.of(objective, pool.ratings).sampled(rng)
        bias = self._bias(player, twin, rating)
        return {self._knobs: KnobPredictor(rating), self._brains: CurvePredictor(self._brains, curve, bias)}

    def _bias(self, player: PlayerState, twin: TwinState, rating: Rating[Any]) -> float:
        """How much harder the player has found their rounds than the twin and the knobs can explain."""
        objective, rounds = rating.objective, self._rounds_of([player], rating.objective)
        forecasts = twin.forecasts.get(objective.measure, {})
        levels = np.array([forecasts.get(number) for number in player.history.number], float)
        observed = Observed._make(column[~np.isnan(levels)] for column in objective.observe(rounds.endings))
        return bias_of(objective, observed, (levels + rating.added_by(rounds.points))[~np.isnan(levels)])

    def _why_unmoved(self, player: PlayerState) -> str:
        return reason.explain_unplanned(self._game.opponents, has_played=bool(self._twin_of(player).played))

    def _qualified(self, why: str, player: PlayerState) -> str:
        if not player.twin.is_guess:
            return why
        return why.removesuffix(".") + "; with no finished round's moves to go on, that is partly a guess."

    def _propose(self, player: PlayerState, pool: Pool, occasion: Occasion) -> Setup:
        setup = super()._propose(player, pool, occasion)
        if self._simulator.opponents and not self._twin_of(player).played:  # as given, to the last digit
            return setup.model_copy(update={"brains": setup.brains | self._simulator.opponents})
        return setup

    def _rounds_of(self, players: Sequence[PlayerState], objective: Objective) -> Rounds:
        """With what the brains added to each, so that the knobs are not credited with it."""
        added = [
            self._twin_of(one).forecasts.get(objective.measure, {}).get(number, objective.start_level)
            for one in players
            for number in one.history.number
        ]
        return (
            super()._rounds_of(players, objective)._replace(simulated=np.array(added) - objective.start_level)
        )

    def model(self, rounds: Sequence[Round]) -> tuple[Twin, int]:
        """The twin of whoever is playing now, and the number of the round at which they took over, or 0."""
        replays = {
            round.setup.number: self._simulator.replay(round.finished_trace)
            for round in rounds
            if round.finished_trace is not None
        }
        twin, first = follow(Twin.typical(self._simulator.features), list(replays.values()))
        return twin, list(replays)[first] if first else 0

    @serial_algebra()
    def rehearse(self, snapshot: Snapshot, rounds: Sequence[Round], goal: Goal, seed: int) -> Snapshot:
        if not (rounds := [one for one in rounds if one.version == self._game.version]):
            return snapshot
        player, (twin, since) = PlayerState.model_validate(snapshot), self.model(rounds)
        simulator = self._twin_simulator(twin, np.random.default_rng(derive(seed)))
        objectives = self._objectives(goal, rounds)
        forecasts = self._calibrate(
            simulator, player, [one for one in rounds if one.setup.number >= since], objectives, since
        )
        is_guess = all(round.finished_trace is None for round in rounds)
        learned = self._twin_of(player).model_copy(update={"forecasts": forecasts, "is_guess": is_guess})
        player = player.model_copy(update={"twin": learned})
        curves = {name: self._search(simulator, player, one, goal) for name, one in objectives.items()}
        learned = learned.model_copy(update={"curves": curves})
        return player.model_copy(update={"twin": learned}).model_dump(mode="json")

    def _twin_simulator(self, twin: Twin, rng: np.random.Generator) -> TwinSimulator:
        return TwinSimulator(self._simulator, self._brains, twin, self._budget, FEWEST_ROUNDS, rng)

    def _objectives(self, goal: Goal, rounds: Sequence[Round]) -> dict[str, Objective]:
        """By curve: the one asked for, then any others that the latest contexts had."""
        game, objectives = self._game, dict[str, Objective]()
        recent = [game.goal_in(one.context) for one in reversed(rounds)] if game.contexts else []
        for objective in (objective_of(one, game) for one in (goal, *recent)):
            self._require_simulated(objective)
            objectives.setdefault(self._curve_name(objective), objective)
        return dict(list(objectives.items())[:MOST_AIMS])

    def _calibrate(
        self,
        simulator: TwinSimulator,
        player: PlayerState,
        rounds: Sequence[Round],
        objectives: dict[str, Objective],
        since: int,
    ) -> dict[str, dict[int, float]]:
        """Have the twin meet the player's setups. Gives its level for those, and for earlier rounds."""
        remembered = {number for number in player.history.number if number >= since}
        forecasts = {
            measure: {number: level for number, level in levels.items() if number in remembered}
            for measure, levels in self._twin_of(player).forecasts.items()
        }
        finished = [(one.setup, one.result) for one in rounds if one.result and one.result.outcome != "quit"]
        if not finished:
            return forecasts
        setups = np.array([self._simulator.pack(setup.brains) for setup, _ in finished])
        caught = np.array([result.outcome == "caught" for _, result in finished])
        duration = np.array([result.duration for _, result in finished])
        # Most twins need one try; a reckless player's need more, but their rounds are short.
        simulator.twin, played = calibrate(
            simulator.twin, caught, duration, lambda twin: simulator.play(setups, twin, share=0.07)
        )
        for objective in objectives.values():
            levels = objective.cautious_levels(objective.observe(Endings.of_played(played))).tolist()
            fresh = {setup.number: level for (setup, _), level in zip(finished, levels, strict=True)}
            forecasts[objective.measure] = forecasts.get(objective.measure, {}) | fresh
        return forecasts

    def _search(
        self, simulator: TwinSimulator, player: PlayerState, objective: Objective, goal: Goal
    ) -> Curve:
        """From the last point that was played for this aim."""
        game, twin = self._game, player.twin
        aimed = [
            name
            for name in twin.played
            if name and objective_of(game.goal_in(name), game).aim == objective.aim
        ]
        last = self._last_point(twin, aimed[-1] if aimed else "")
        bias = self._bias(player, twin, self._ratings.of(objective, {}))
        forecast = simulator.forecaster(objective, goal.formula, bias)
        if self._has_direction:
            search = GradientSearch(self._brains, objective, forecast, last, goal.max_step)
            curve = search.run(simulator.rng, far=bool(game.contexts))
        else:
            simulator.fewest = FEWEST_FOR_NETWORKS
            curve = EvolutionStrategy(self._brains, objective, forecast, last, goal.max_step).run(
                simulator.rng
            )
        return curve.shifted(-bias)

    def _typical_predictors(self, rating: Rating[Any], occasion: Occasion) -> dict[Block, Predictor]:
        objective, brains = rating.objective, self._brains
        typical = Twin.typical(self._simulator.features)
        simulator = self._twin_simulator(typical, np.random.default_rng(occasion.seed))
        forecast = simulator.forecaster(objective, occasion.goal.formula, -objective.start_level)
        line = np.clip(self._first + LADDER_LINE[:, None] * brains.harder, 0, 1)
        curve = fit_curve(brains, objective, self._first, [Measurements.of(line, forecast, share=4)])
        return super()._typical_predictors(rating, occasion) | {brains: CurvePredictor(brains, curve)}
