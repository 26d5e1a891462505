"""Adapting from real rounds: knobs, personalities and bred brains together."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from sparring.adapt import reason, state
from sparring.adapt.breeding import Breeder
from sparring.adapt.history import REMEMBERED, History, Rounds
from sparring.adapt.ladder import build_ladder
from sparring.adapt.objectives import Objective, objective_of, objectives_of
from sparring.adapt.predictors.base import Predictor, Sum
from sparring.adapt.predictors.rating import KnobPredictor, Rating
from sparring.adapt.predictors.ratings import Ratings
from sparring.adapt.search.line import ANYWHERE, next_point
from sparring.adapt.space import Block, KnobBlock, ParameterSpace, Step
from sparring.adapt.state import PlayerState, Pool
from sparring.adapt.teams.teamwork import Teamwork
from sparring.core.arrays import Floats
from sparring.core.errors import SparringError
from sparring.core.game import Described, is_simulated
from sparring.core.goal import Goal
from sparring.core.ladder import Ladder
from sparring.core.method import Occasion, Snapshot
from sparring.core.round import QUIT, Round
from sparring.core.setup import Setup
from sparring.core.threads import serial_algebra

POOLED_ROUNDS = 20_000
GROWTH = 0.1  # of the pooled rounds: this many fresh ones call for a new pool


class Live:
    """A subclass may add `blocks` to the space, with predictors of its own, or leave the slots alone."""

    state_version = state.VERSION

    def __init__(self, game: Described, blocks: Sequence[Block] = (), *, adapts_slots: bool = True) -> None:
        self._game = described = game.description
        self._start = game.start
        if is_simulated(game) and not (blocks or described.knobs or described.brains or described.slots):
            raise SparringError(f"{described.name} has a simulator, and no knobs or slots. Use rehearsal.")
        self._knobs, self._breeder = KnobBlock(described.knobs), Breeder(game)
        self._ratings = Ratings(described, self._knobs)
        self._team = Teamwork(described, self._knobs) if described.slots and adapts_slots else None
        self._space = ParameterSpace(self._knobs, *blocks, *([self._team.roster] if self._team else []))
        aims = [described.aim_of(slot) == "goal" for slot in described.slots.values()]
        self.is_aimless = not (blocks or described.knobs or described.brains or any(aims))
        # Only the history forgets.
        self.rebuilds_from = None if blocks or described.brains or described.slots else REMEMBERED

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        return self._updated(PlayerState.model_validate(snapshot), round).model_dump(mode="json")

    def rebuild(self, rounds: Sequence[Round], count: int) -> Snapshot:
        earlier = PlayerState(history=History(count=count - len(rounds)))
        return reduce(self._updated, rounds, earlier).model_dump(mode="json")

    def _updated(self, player: PlayerState, round: Round) -> PlayerState:
        learned = {
            "history": player.history.extended(round, self._game),
            "brains": self._breeder.update(player.brains, round),
            "team": self._team.update(player.team, round) if self._team else player.team,
        }
        return player.model_copy(update=learned)

    def propose(self, snapshot: Snapshot, occasion: Occasion) -> Setup:
        return self._propose(
            PlayerState.model_validate(snapshot), Pool.model_validate(occasion.pool), occasion
        )

    def _propose(self, player: PlayerState, pool: Pool, occasion: Occasion) -> Setup:
        game, space, goal, context = self._game, self._space, occasion.goal, occasion.context or ""
        objective, rng = objective_of(goal, game), np.random.default_rng(occasion.seed)
        has_played = bool(player.history.count)

        point = last = space.joined(self._last_played(player, context), space.start)
        parts = self._predictors(player, pool, objective, context, rng)
        predictor = Sum(space, parts, rest=last)
        if parts:
            box = space.reach(last, goal.max_step) if has_played else ANYWHERE
            point = next_point(space, predictor, objective.target_level, box, rng)

        step, of_team = Step(goal.max_step), ""
        if self._team:
            knobs = point[space.slices[self._knobs]]
            team, step, of_team = self._team.propose(player.team, pool.teams, knobs, objective, occasion)
            point = space.joined({self._team.roster: team}, point)
        setup = space.setup(point, step)
        bred, of_breeding = self._breeder.propose(
            player.brains, pool.brains, player.history, objective, occasion
        )

        if parts:
            move = reason.Move(
                space, predictor, last if has_played else None, point, goal.max_step, setup.knobs
            )
            why = self._qualified(reason.explain(move, objective, game.opponents, context), player)
        else:
            why = self._why_unmoved(player) or of_breeding
        reasons = filter(None, [why, self._what_was_missing(player, objective, context), of_team])
        forecast = objective.value(predictor.level_at(point)) if parts else None
        return setup.model_copy(
            update={
                "brains": self._start.brains | setup.brains | bred,
                "reason": " ".join(reasons) or "This game has nothing to adapt.",
                "forecast": None if forecast is None else objective.rounded(float(forecast)),
            }
        )

    def _last_played(self, player: PlayerState, context: str) -> dict[Block, Floats]:
        return {self._knobs: player.history.last_knobs(context, self._knobs)} if player.history.count else {}

    def _predictors(
        self, player: PlayerState, pool: Pool, objective: Objective, context: str, rng: np.random.Generator
    ) -> dict[Block, Predictor]:
        """For the blocks of which anything is known."""
        is_usual = objective.aim == objective_of(self._game.goal, self._game).aim
        if not self._game.knobs or (is_usual and not player.history.count and not pool.ratings):
            return {}
        rating = self._ratings.of(objective, pool.ratings).sampled(rng)
        return {self._knobs: self._ratings.for_player(rating, player.history, context)}

    def _why_unmoved(self, player: PlayerState) -> str:
        return "Nobody has played yet, so every knob is at its start." if self._game.knobs else ""

    def _qualified(self, why: str, player: PlayerState) -> str:
        return why

    def _what_was_missing(self, player: PlayerState, objective: Objective, context: str) -> str:
        """A misspelt measure would otherwise stop all adaptation in silence."""
        history = player.history
        if not (objective.measure and context in history.context):
            return ""
        row = -1 - history.context[::-1].index(context)
        is_missing = np.isnan(objective.observe(history.endings(objective.measure)).values[row])
        if is_missing and history.outcome[row] != QUIT:
            return reason.explain_missing([objective.measure], "difficulty")
        return ""

    @serial_algebra()
    def pool(self, snapshots: Sequence[Snapshot], goal: Goal, seed: int) -> Snapshot:
        players = [PlayerState.model_validate(one) for one in snapshots]
        counts, rng = np.cumsum([len(one.history.outcome) for one in players]), np.random.default_rng(seed)
        latest = players[: np.searchsorted(counts, POOLED_ROUNDS, side="right")]
        objectives = objectives_of(self._game, goal) if self._game.knobs and latest else {}
        fits = {
            measure: self._ratings.fit(objective, self._rounds_of(latest, objective), goal, rng)
            for measure, objective in objectives.items()
        }
        return Pool(
            rounds=sum(outcome != QUIT for one in latest for outcome in one.history.outcome),
            ratings={measure: fit for measure, fit in fits.items() if fit},
            brains=self._breeder.pool([one.brains for one in players]),
            teams=self._team.pool([one.team for one in players], goal) if self._team else [],
        ).model_dump(mode="json")

    def _rounds_of(self, players: Sequence[PlayerState], objective: Objective) -> Rounds:
        return Rounds.of([one.history for one in players], self._knobs, objective.measure)

    def has_outgrown(self, pool: Mapping[str, Any], snapshot: Snapshot, fresh_rounds: int) -> bool:
        """It is asked at every report, so it reads just what it needs."""
        if fresh_rounds >= max(1, GROWTH * pool["rounds"]):
            return True
        # Until it is pooled, a hard new context would pass for a worse player.
        contexts = snapshot.get("history", {}).get("context")
        if not (fresh_rounds and (self._game.knobs or self._team) and contexts and contexts[-1]):
            return False
        played = contexts.count(contexts[-1])
        pooled = sum(fit["contexts"].get(contexts[-1], 0) for fit in pool["ratings"].values())
        return played in (2, 4, 8, 16) and played > pooled / 2

    def ladder(self, occasion: Occasion) -> Ladder:
        game, space, pool = self._game, self._space, Pool.model_validate(occasion.pool)
        objectives = objectives_of(game, occasion.goal)
        ratings = {measure: self._ratings.of(one, pool.ratings) for measure, one in objectives.items()}
        predictors = {
            measure: Sum(space, self._typical_predictors(rating, occasion), rest=space.start)
            for measure, rating in ratings.items()
        }
        ladder = build_ladder(game, occasion.goal, space, ratings, predictors)
        champions, team = self._breeder.champions(pool.brains), self._start.personalities
        if self._team:
            middle = {name: [setting] for name, setting in ladder.rungs[len(ladder.rungs) // 2].knobs.items()}
            knobs, objective = self._knobs.played(middle, 1)[0], objective_of(occasion.goal, game)
            point, step, _ = self._team.propose(PlayerState().team, pool.teams, knobs, objective, occasion)
            team = self._team.roster.fields(point, step)["personalities"]
        # A rung's own brains take the place of all the ladder's.
        rungs = [
            one.model_copy(update={"brains": one.brains and one.brains | champions}) for one in ladder.rungs
        ]
        shared = {} if rungs[0].brains else self._start.brains | champions
        learned = {"rungs": rungs, "brains": shared, "personalities": team, "rounds": pool.rounds}
        return ladder.model_copy(update=learned)

    def _typical_predictors(self, rating: Rating[Any], occasion: Occasion) -> dict[Block, Predictor]:
        """What each block adds to the start's level, for a typical player."""
        return {self._knobs: KnobPredictor(rating)}
