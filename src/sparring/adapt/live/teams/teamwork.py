"""The default way to adapt personalities: fit what each team has achieved, and step towards a better one."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sparring.adapt.live.appeal import shares_of_interest
from sparring.adapt.live.dials import Dials
from sparring.adapt.live.teams import ledger
from sparring.adapt.live.teams.party import Party, joined, leanings_of
from sparring.adapt.live.teams.reason import explain
from sparring.adapt.live.teams.roster import Plan, Roster
from sparring.adapt.live.teams.surface import Rounds, Surface
from sparring.adapt.search import MISS_COST
from sparring.core.arrays import Bools, Floats
from sparring.core.description import Description
from sparring.core.knob import Setting
from sparring.core.method import Occasion, Snapshot
from sparring.core.personality import Personalities, error_of
from sparring.core.pool import serial_algebra
from sparring.core.round import Round
from sparring.core.simulator import Coverage

REMEMBERED, POOLED, POOLED_EACH = 80, 240, 20  # rounds
# The distances over which a result may change altogether.
MIX_SCALE, ROLES_SCALE, PEOPLE_SCALE, SETTINGS_SCALE = 0.8, 1.5, 0.5, 0.6
CANDIDATES, LEAST = 120, 0.01  # and the least share of any action
CURIOSITY, SETTLING = 2.5, 20  # standard errors of hope at first, and the rounds in which they halve
ENDING = ("caught", "duration", *Coverage._fields)


class Evidence(NamedTuple):
    """The player's rounds and the pool's, and the round to come, which still lacks its team."""

    rounds: Rounds
    errors: Floats
    endings: Floats  # [round, ENDING]
    coming: Rounds


class Teamwork:
    """Its snapshot holds the `party` and the `ledger`."""

    def __init__(self, game: Description) -> None:
        self._game, self._roster, self._dials = game, Roster(game), Dials(game.knobs)
        self._groups = {
            "mix": [f"{slot}/{action}" for slot, action in self._roster.pairs],
            "roles": list(game.slots),
            "people": game.player_actions,
            "turnout": list(game.slots),
            "knob": list(game.knobs),
            "measure": list(game.attributes),
            "ending": list(ENDING),
        }
        self._columns = [f"{group}:{name}" for group, names in self._groups.items() for name in names]
        self._start = self._roster.plan_of({}, ())

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        result, party = round.result, joined(snapshot.get("party", {}), round, self._game.player_actions)
        assert result
        if result.outcome == "quit" or not round.setup.personalities:
            return {**snapshot, "party": party}
        plan = self._roster.plan_of(round.setup.personalities, result.absent)
        values = [
            *np.concatenate([*plan, *self._circumstances(party, round.setup.knobs)]).tolist(),
            *map(result.measures.get, self._game.attributes),
            *(float(result.outcome == "caught"), result.duration, *(round.coverage or [None] * 3)),
        ]
        row, context = np.array(values, float), round.context or ""
        rounds = ledger.extended(snapshot.get("ledger", {}), self._columns, row, context, REMEMBERED)
        return {"party": party, "ledger": rounds}

    def pool(self, snapshots: Sequence[Snapshot]) -> Snapshot:
        return ledger.pooled([one.get("ledger", {}) for one in snapshots], self._columns, POOLED, POOLED_EACH)

    @serial_algebra()
    def propose(
        self, snapshot: Snapshot, knobs: Mapping[str, Setting], occasion: Occasion
    ) -> tuple[Personalities, str]:
        """With a reason. Opponents choose first, so that allies can answer them."""
        roster, party, own = self._roster, snapshot.get("party", {}), snapshot.get("ledger", {})
        last, absent, pool = party.get("last"), party.get("absent", ()), occasion.pool.get("team", {})
        if not (last or pool):
            return self._game.first_personalities, "Nobody has played yet, so the NPCs are as they start."
        evidence = self._evidence([own, pool], party, knobs, occasion.context or "")
        generator, played = np.random.default_rng(occasion.seed), len(own.get("contexts", []))
        curiosity = CURIOSITY / (1 + played / SETTLING) if last else -1  # a first impression should be safe
        before = plan = roster.plan_of(last or {}, absent)
        for side, aim in sorted(set(zip(roster.sides, roster.aims, strict=True)), reverse=True):
            worth = self._worth(aim, evidence, occasion, curiosity)
            movers, reach = (
                (roster.sides == side) & (roster.aims == aim),
                occasion.goal.max_step if last else 1,
            )
            plan = self._best_near(plan, movers, reach, worth, generator)
        team = roster.team_of(plan, absent, last, occasion.goal.max_step)
        lacks_error = played > 0 and np.isnan(evidence.errors[played - 1])
        return team, explain(self._game, roster, before, roster.plan_of(team, absent), party, lacks_error)

    def _circumstances(self, party: Party, knobs: Mapping[str, Setting]) -> tuple[Floats, Floats, Floats]:
        places = (
            self._dials.points({name: [one] for name, one in knobs.items()}, 1)[0] if self._game.knobs else []
        )
        turnout = self._roster.turnout(party.get("absent", ()))
        return leanings_of(party, self._game.player_actions), turnout, np.array(places, float)

    def _evidence(
        self, ledgers: Sequence[ledger.Ledger], party: Party, knobs: Mapping[str, Setting], context: str
    ) -> Evidence:
        table = np.vstack([ledger.table_of(one, self._columns) for one in ledgers])
        edges = np.cumsum([len(names) for names in self._groups.values()])[:-1]
        *inputs, measures, endings = np.split(table, edges, axis=1)
        now = self._circumstances(party, knobs)
        # What a round lacks did not exist then, and counts as it is now.
        mix, roles, people, *settings = (
            np.where(np.isnan(part), usual, part)
            for part, usual in zip(inputs, [*self._start, *now], strict=True)
        )
        elsewhere = [name != context for one in ledgers for name in one.get("contexts", [])]
        players = [
            number for one in ledgers for number in one.get("players", [-1] * len(one.get("contexts", [])))
        ]
        rounds = Rounds(
            self._embedded(Plan(self._roster.normalised(mix + 1e-9), roles)),
            people / PEOPLE_SCALE,
            np.column_stack([*settings, elsewhere]) / SETTINGS_SCALE,
            np.array(players, int),
        )
        coming = np.concatenate([*now[1:], [0]])[None] / SETTINGS_SCALE
        attributes = self._game.attributes
        found = [error_of(attributes, dict(zip(attributes, row, strict=True))) for row in measures]
        errors = np.where(np.isnan(measures).any(axis=1), np.nan, np.array(found, float))
        return Evidence(
            rounds, errors, endings, Rounds(mix[:0], now[0][None] / PEOPLE_SCALE, coming, np.array([-1]))
        )

    def _embedded(self, plans: Plan) -> Floats:
        """Half of the distance between teams is slot by slot, and half is in what each side does in all."""
        roster = self._roster
        shares = roster.counts / ((roster.sides[:, None] == roster.sides) @ roster.counts)
        in_all = (plans.mix * shares[roster.owner]) @ np.eye(roster.shared.max() + 1)[roster.shared]
        mixes = np.column_stack([plans.mix * np.sqrt(shares)[roster.owner], in_all]) / np.sqrt(2)
        return np.column_stack([mixes / MIX_SCALE, plans.roles * np.sqrt(shares) / ROLES_SCALE])

    def _worth(
        self, aim: str, evidence: Evidence, occasion: Occasion, curiosity: float
    ) -> Callable[[Plan], Floats]:
        def expecting(results: Floats, usual: float) -> Callable[[Plan], tuple[Floats, Floats]]:
            surface = Surface(evidence.rounds, results, usual)
            return lambda plans: surface.at(evidence.coming._replace(teams=self._embedded(plans)))

        if aim != "goal":
            error, sign = expecting(evidence.errors, 0.5), 1 if aim == "high-error" else -1
            # With no error to go by, trying things would teach nothing.
            hope = curiosity * (not np.isnan(evidence.errors).all())
            return lambda plans: np.dot([sign, hope], error(plans))

        goal, (caught, duration, *coverage) = occasion.goal, evidence.endings.T
        shares = duration
        if len(duration):
            design, settings = np.ones((len(duration), 1)), self._game.interest
            shares = shares_of_interest(
                duration, caught == 1, Coverage(*coverage), design, settings, goal.formula
            )
            shares = shares - shares.mean()
        catching, interest = expecting(caught, goal.catch_rate), expecting(shares, 0)

        def worth(plans: Plan) -> Floats:
            rate, doubt = catching(plans)
            miss = np.maximum(np.abs(rate - goal.catch_rate) - curiosity * doubt / 4, 0)
            return np.asarray(interest(plans)[0] / 2 + curiosity * doubt / 10 - 2 * MISS_COST * miss**2)

        return worth

    def _best_near(
        self,
        plan: Plan,
        movers: Bools,
        reach: float,
        worth: Callable[[Plan], Floats],
        generator: np.random.Generator,
    ) -> Plan:
        """The plan itself comes first among the candidates, so it stays unless another is better."""
        roster, size = self._roster, reach * generator.random((CANDIDATES, 1)) ** 0.5
        moves = movers[roster.owner]
        together = generator.normal(size=(CANDIDATES, roster.shared.max() + 1))[:, roster.shared]
        change = together + generator.random((CANDIDATES, 1)) * 2 * generator.normal(size=together.shape)
        change *= size * moves / np.abs(change * moves).max(axis=1, keepdims=True)
        mix = np.where(moves, roster.normalised(np.maximum(plan.mix + change, LEAST)), plan.mix)
        nudges = size * generator.uniform(-1, 1, (CANDIDATES, len(movers))) * movers * (roster.counts > 1)
        plans = Plan(
            np.vstack([plan.mix, mix]), np.vstack([plan.roles, np.clip(plan.roles + nudges, 0, 0.9)])
        )
        best = worth(plans).argmax()
        return Plan(plans.mix[best], plans.roles[best])
