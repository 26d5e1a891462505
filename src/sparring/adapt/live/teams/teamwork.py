"""The default way to adapt personalities: fit what each team has achieved, and step towards a better one."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from sparring.adapt.live.teams.ledger import CATCH_RATE, ERROR, INTEREST, Keeper
from sparring.adapt.live.teams.party import joined, last_team
from sparring.adapt.live.teams.pooling import pooled, unpooled
from sparring.adapt.live.teams.reason import explain
from sparring.adapt.live.teams.roster import Plan, Roster
from sparring.adapt.live.teams.surface import Surface, Trials
from sparring.adapt.search import MISS_COST
from sparring.core.arrays import Bools, Floats
from sparring.core.description import Description
from sparring.core.goal import Goal
from sparring.core.knob import Setting
from sparring.core.method import Occasion, Snapshot
from sparring.core.personality import Personalities
from sparring.core.round import Round
from sparring.core.threads import serial_algebra

CANDIDATES, LEAST = 120, 0.002  # and the least share of any action
CURIOSITY, SETTLING = 2.5, 20  # standard errors of hope at first, and the rounds in which they halve

Worth = Callable[[Plan], Floats]


class Teamwork:
    """Its snapshot holds the `party` and the `ledger`."""

    def __init__(self, game: Description) -> None:
        self._game, self._roster = game, Roster(game)
        self._keeper = Keeper(game, self._roster)

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        party = joined(snapshot.get("party", {}), round, self._game.player_actions)
        if (round.result and round.result.outcome == "quit") or not round.setup.personalities:
            return {**snapshot, "party": party}
        return {"party": party, "ledger": self._keeper.extended(snapshot.get("ledger", {}), round, party)}

    def pool(self, snapshots: Sequence[Snapshot], goal: Goal) -> Snapshot:
        ledgers = [one["ledger"] for one in snapshots if "ledger" in one]
        return pooled(
            self._keeper.read(ledger, number, goal.formula) for number, ledger in enumerate(ledgers)
        )

    @serial_algebra()
    def propose(
        self, snapshot: Snapshot, knobs: Mapping[str, Setting], occasion: Occasion
    ) -> tuple[Personalities, str]:
        """With a reason. Opponents choose first, so that allies can answer them."""
        roster = self._roster
        party = snapshot.get("party", {})
        goal = occasion.goal
        context = occasion.context or ""
        last, absent, pool = last_team(party, context), party.get("absent", ()), occasion.pool.get("team", {})
        if not (last or pool):
            return self._game.first_personalities, "Nobody has played yet, so the NPCs are as they start."
        own = self._keeper.read(snapshot.get("ledger", {}), -1, goal.formula)
        rounds, coming = Trials.joined([own, *unpooled(pool)]), self._keeper.coming(party, knobs, context)
        generator, played = np.random.default_rng(occasion.seed), (own.contexts == context).sum()
        # A first impression should be safe.
        curiosity, reaches = (
            (CURIOSITY / (1 + played / SETTLING), [goal.max_step]) if last else (-1, [1, 0.3])
        )
        before = plan = roster.plan_of(last or {}, absent)
        for side, aim in sorted(set(zip(roster.sides, roster.aims, strict=True)), reverse=True):
            movers = (roster.sides == side) & (roster.aims == aim) & (roster.turnout(absent) > 0)
            worth = self._worth(aim, rounds, coming, goal, curiosity)
            for reach in reaches if movers.any() else ():
                plan = self._best_near(plan, movers, reach, worth, generator)
        team = roster.team_of(plan, absent, last, goal.max_step)
        if not last:
            return team, "The NPCs start as has suited other players."
        lacks_error = bool(np.isnan(own.results[-1:, ERROR]).any())
        return team, explain(self._game, roster, before, roster.plan_of(team, absent), party, lacks_error)

    def _worth(self, aim: str, rounds: Trials, coming: Trials, goal: Goal, curiosity: float) -> Worth:
        def expecting(result: int, usual: float) -> Callable[[Plan], tuple[Floats, Floats]]:
            surface = Surface(rounds, result, usual)
            return lambda plans: surface.at(coming._replace(teams=self._keeper.embedded(plans)))

        if aim != "goal":
            error, sign = expecting(ERROR, 0.5), 1 if aim == "high-error" else -1
            # With no error to go by, trying things would teach nothing.
            hope = curiosity * (not np.isnan(rounds.results[:, ERROR]).all())
            return lambda plans: np.dot([sign, hope], error(plans))
        catching, interest = expecting(CATCH_RATE, goal.catch_rate), expecting(INTEREST, 0)

        def worth(plans: Plan) -> Floats:
            rate, doubt = catching(plans)
            miss = np.maximum(np.abs(rate - goal.catch_rate) - curiosity * doubt / 4, 0)
            return np.asarray(interest(plans)[0] / 2 + curiosity * doubt / 10 - 2 * MISS_COST * miss**2)

        return worth

    def _best_near(
        self, plan: Plan, movers: Bools, reach: float, worth: Worth, generator: np.random.Generator
    ) -> Plan:
        """The plan itself comes first among the candidates, so it stays unless another is better."""
        roster, size = self._roster, reach * generator.random((CANDIDATES, 1)) ** 0.5
        moves = movers[roster.owner]
        together = generator.normal(size=(CANDIDATES, roster.shared.max() + 1))[:, roster.shared]
        change = together + generator.random((CANDIDATES, 1)) * 2 * generator.normal(size=together.shape)
        change *= size * moves / np.abs(change * moves).max(axis=1, keepdims=True)
        mix = np.where(moves, roster.normalised(np.maximum(plan.mix + change, LEAST)), plan.mix)
        nudges = size * generator.uniform(-1, 1, (CANDIDATES, len(movers))) * movers * (roster.counts > 1)
        plans = Plan(np.vstack([plan.mix, mix]), np.vstack([plan.roles, np.clip(plan.roles + nudges, 0, 1)]))
        best = worth(plans).argmax()
        return Plan(plans.mix[best], plans.roles[best])
