"""A player's rounds as rows of named numbers, which outlive any change to the game's file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sparring.adapt.live.appeal import shares_of_interest
from sparring.adapt.live.dials import Dials
from sparring.adapt.live.teams.packing import packed, unpacked
from sparring.adapt.live.teams.party import Party, leanings_of
from sparring.adapt.live.teams.roster import Plan, Roster
from sparring.adapt.live.teams.surface import Trials
from sparring.core.arrays import Floats
from sparring.core.description import Description
from sparring.core.goal import Formula
from sparring.core.knob import Setting
from sparring.core.personality import error_of
from sparring.core.round import Round
from sparring.core.simulator import Coverage

REMEMBERED = 80  # rounds
ERROR, CATCH_RATE, INTEREST = range(3)  # a round's results
# The distances over which a result may change altogether.
MIX_SCALE, ROLES_SCALE, PEOPLE_SCALE, SETTINGS_SCALE = 0.65, 1.2, 0.5, 0.6

Ledger = Mapping[str, Any]  # `columns`, and for each round one of `rows` and of `contexts`


class Keeper:
    """Writes ledgers, and reads them as a surface takes them."""

    def __init__(self, game: Description, roster: Roster) -> None:
        self._game, self._roster, self._dials = game, roster, Dials(game.knobs)
        groups = {
            "mix": [f"{slot}/{action}" for slot, action in roster.pairs],
            "roles": list(game.slots),
            "people": game.player_actions,
            "turnout": list(game.slots),
            "knob": list(game.knobs),
            "measure": list(game.attributes),
            "ending": ["caught", "duration", *Coverage._fields],
        }
        self._columns = [f"{group}:{name}" for group, names in groups.items() for name in names]
        self._edges = np.cumsum([len(names) for names in groups.values()])[:-1]
        self._at_start = [*roster.plan_of({}, ()), *self._circumstances({}, {})]

    def extended(self, ledger: Ledger, round: Round, party: Party) -> dict[str, Any]:
        result = round.result
        assert result
        plan = self._roster.plan_of(round.setup.personalities, result.absent)
        row = [
            *np.concatenate([*plan, *self._circumstances(party, round.setup.knobs)]),
            *map(result.measures.get, self._game.attributes),
            *(result.outcome == "caught", result.duration, *(round.coverage or [None] * 3)),
        ]
        return {
            "columns": self._columns,
            "rows": packed(np.vstack([self._table(ledger), np.array(row, float)])[-REMEMBERED:]),
            "contexts": [*ledger.get("contexts", []), round.context or ""][-REMEMBERED:],
        }

    def read(self, ledger: Ledger, player: int, formula: Formula) -> Trials:
        *inputs, measures, endings = np.split(self._table(ledger), self._edges, axis=1)
        # What a round lacks did not exist then, and counts as at its start.
        mix, roles, people, *settings = (
            np.where(np.isnan(part), usual, part) for part, usual in zip(inputs, self._at_start, strict=True)
        )
        return Trials(
            teams=self.embedded(Plan(self._roster.normalised(mix + 1e-9), roles)),
            people=people / PEOPLE_SCALE,
            settings=np.column_stack(settings) / SETTINGS_SCALE,
            contexts=np.array(ledger.get("contexts", []), str),
            players=np.full(len(mix), player),
            counts=np.ones(len(mix)),
            results=self._results(measures, endings, formula),
        )

    def coming(self, party: Party, knobs: Mapping[str, Setting], context: str) -> Trials:
        """The next round, which still lacks its team. Before any decisions its people are unknown."""
        people, *settings = self._circumstances(party, knobs)
        people = people[None] / PEOPLE_SCALE * (1 if party.get("present") else np.nan)
        empty, where = np.zeros((1, 0)), np.concatenate(settings)[None] / SETTINGS_SCALE
        return Trials(empty, people, where, np.array([context]), np.array([-1]), np.ones(1), empty)

    def embedded(self, plans: Plan) -> Floats:
        """Half of the distance between teams is slot by slot, and half is in what each side does in all."""
        roster = self._roster
        shares = roster.counts / ((roster.sides[:, None] == roster.sides) @ roster.counts)
        is_named = roster.shared[:, None] == np.arange(roster.shared.max() + 1)
        mixes = [plans.mix * np.sqrt(shares)[roster.owner], (plans.mix * shares[roster.owner]) @ is_named]
        roles = plans.roles * np.sqrt(shares) / ROLES_SCALE
        return np.column_stack([np.column_stack(mixes) / np.sqrt(2) / MIX_SCALE, roles])

    def _circumstances(self, party: Party, knobs: Mapping[str, Setting]) -> Sequence[Floats]:
        columns = {name: [setting] for name, setting in knobs.items()}
        places = self._dials.points(columns, 1)[0] if self._game.knobs else np.zeros(0)
        return (
            leanings_of(party, self._game.player_actions),
            self._roster.turnout(party.get("absent", ())),
            places,
        )

    def _table(self, ledger: Ledger) -> Floats:
        """In today's columns. What is unknown is NaN."""
        if not ledger:
            return np.zeros((0, len(self._columns)))
        rows, theirs = unpacked(ledger["rows"]), {name: index for index, name in enumerate(ledger["columns"])}
        rows = np.column_stack([rows, np.full(len(rows), np.nan)])
        return rows[:, [theirs.get(name, -1) for name in self._columns]]

    def _results(self, measures: Floats, endings: Floats, formula: Formula) -> Floats:
        if not len(endings):
            return np.zeros((0, 3))
        attributes, (caught, duration, *coverage) = self._game.attributes, endings.T
        errors = [
            None if np.isnan(row).any() else error_of(attributes, dict(zip(attributes, row, strict=True)))
            for row in measures
        ]
        design, settings = np.ones((len(duration), 1)), self._game.interest
        shares = shares_of_interest(duration, caught == 1, Coverage(*coverage), design, settings, formula)
        return np.column_stack([np.array(errors, float), caught, shares - shares.mean()])
