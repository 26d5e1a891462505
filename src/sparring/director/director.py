"""The two calls a game makes, and what stands behind them."""

import math
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

import polars as pl

from sparring.adapt.fixed import Fixed
from sparring.core.description import Description
from sparring.core.errors import ConflictError, NotFoundError, SparringError, reported_as
from sparring.core.files import check_destination, data_place
from sparring.core.game import Described, Match, simulated
from sparring.core.goal import Goal
from sparring.core.ladder import Ladder, Situation
from sparring.core.method import Aimless, Coaching, Exporting, Method, Occasion
from sparring.core.registry import load_method
from sparring.core.round import Result, Round, Series
from sparring.core.seeds import derive
from sparring.core.setup import Setup
from sparring.core.value import check_name
from sparring.director.memory import Memory
from sparring.director.opening import Source, open_game
from sparring.director.wish import Wish, wish_of
from sparring.expressions.signals.events import marks_of
from sparring.expressions.signals.mood import expression_of
from sparring.interest.logs import coverage_of
from sparring.store import Key, Preferences, Records, Store
from sparring.tables import write_csv
from sparring.tables.log import log_of

AnyGame = TypeVar("AnyGame", bound=Described, covariant=True)

UNADAPTED = {
    "watch": "Sparring is only watching, so the {} stay as they start.",
    "control": "This player is in the control group, so the {} stay as they start.",
    "freeze": "Adaptation is frozen, so the {} stay exactly as they are.",
}


class Director(Generic[AnyGame]):
    """Hands out setups and learns from reported rounds. Threads may share one."""

    def __init__(
        self,
        game: AnyGame,
        method: Method,
        store: Store,
        goal: Goal | None = None,
        seed: int = 0,
        description: Description | None = None,
    ) -> None:
        """Another `description` than the game's own keeps a history apart, as a study does."""
        self.game, self.store, self.description = game, store, description or game.description
        self.goal, self._method, self._seed = goal or self.description.goal, method, seed
        self._memory = Memory(self.description, method, store, self.goal, seed)

    @staticmethod
    def open(
        game: Source,
        *,
        data: str | Path | Store | None = None,
        method: str | None = None,
        goal: Goal | None = None,
        seed: int = 0,
    ) -> "Director[Any]":
        """For a game's TOML file or a built-in game.

        `data` is a folder or a PostgreSQL URL, by default the user's data folder.
        """
        opened = open_game(game)
        adapting = load_method(method or opened.method, opened)
        return Director(
            opened, adapting, data if isinstance(data, Store) else Store(data or data_place()), goal, seed
        )

    @property
    def aims(self) -> bool:
        """Whether its method pursues the goal's catch rate."""
        return not isinstance(self._method, Aimless) or not self._method.is_aimless

    def next_round(
        self, player: str, context: str | None = None, *, wait: bool = True, once: str | None = None
    ) -> Setup:
        """Open a round and return its setup. Without `wait` it skips slow learning and gives the best so far.

        Calls with the same `once` open one round between them.
        """
        key = self.key(player, context := _named(context))
        if wait:
            self.learn(player, context)
        round_id = (uuid.uuid4() if once is None else uuid.uuid5(uuid.NAMESPACE_OID, repr((key, once)))).hex
        return self.hand_out(player, round_id, context)

    def hand_out(self, player: str, round_id: str, context: str | None = None) -> Setup:
        """The setup of the round with this id, which is opened if it is new."""
        with self.store.records(self.key(player, context, round_id)) as records:
            if round := records.find(round_id):
                if round.context != context:
                    raise ConflictError("context: this Idempotency-Key has opened a round in another one.")
                return round.setup
            return self._open(records, round_id, self._propose(records, context), context).setup

    def match(self, setup: Setup) -> Match:
        """A built-in game's round with this setup. Under online learning its NPCs evolve as it is played."""
        coach = self._method.coach(setup) if isinstance(self._method, Coaching) else None
        return (
            simulated(self.game, "A match")
            .with_team(setup.personalities)
            .match(setup.brains, setup.seed, coach)
        )

    def report(self, setup: Setup, result: Result | None = None, /, **fields: Any) -> None:
        """Store how a round went: a `Result`, or its fields, at least `duration` and `outcome`.

        It is on disk when this returns. A repeat counts once; a different result raises `ConflictError`.
        """
        if not isinstance(setup, Setup):
            raise SparringError(f"`report` first takes the setup from `next_round`, not {setup!r:.80}.")
        with reported_as("The result"):
            result = Result(**{**dict(result or {}), **fields})
        self.receive(setup.player, setup.id, result)

    def receive(
        self,
        player: str,
        round_id: str,
        result: Result,
        played: Setup | None = None,
        context: str | None = None,
    ) -> Round | None:
        """`report` by id. An offline round brings the setup `played`. Gives the round if `learn` is due."""
        key = self.key(player, context, round_id)
        coverage = None if result.trace is None else coverage_of(result.trace, self.description.interest)
        expression = expression_of(result.readings)
        with self.store.records(key) as records:
            round = records.find(round_id)
            if round:
                _refuse_contradiction(round, result, played, context)
                if round.result:
                    return None
            elif played:
                round = self._open(records, round_id, played, context)
            else:
                raise NotFoundError(
                    f"id: round {round_id} was never handed out to this player. Report one from "
                    "`next_round`, or send the setup with a round that was played offline."
                )
            round = round.model_copy(
                update={"result": result, "coverage": coverage, "expression": expression}
            )
            if round.version == self.description.version:  # an older build may have had other rules
                self.game.check(round)
            return round if self._memory.take_in(records, round) else None

    def preview(self, player: str, context: str | None = None, *, wait: bool = True) -> Setup:
        """What `next_round` would hand out, without opening a round."""
        context = _named(context)
        if wait:
            self.learn(player, context)
        with self.store.records(self.key(player, context), writing=False) as records:
            return self._propose(records, context)

    def learn(self, player: str | None = None, context: str | None = None) -> None:
        """Do the slow learning that is due: rehearsing for this player, and pooling across all."""
        if player is None:
            self._memory.refit_pool({})
            return
        with self.store.records(self.key(player, context), writing=False) as records:
            mode, goal, _ = self._wish(records, context)
        self._memory.catch_up(records.key, goal if mode == "adapt" else None)

    def has_learned(self, player: str, context: str | None = None) -> bool:
        with self.store.records(self.key(player, context), writing=False) as records:
            mode, goal, _ = self._wish(records, context)
            return self._memory.is_current(records, goal if mode == "adapt" else None)

    def goal_for(self, player: str, context: str | None = None) -> Goal:
        """With the player's own catch rate, or else the context's, as their expressions have moved it."""
        with self.store.records(self.key(player, context), writing=False) as records:
            return self._wish(records, context).goal

    def ladder(self) -> Ladder:
        """What has been learned so far, for a game that adapts with no server."""
        game = self.description
        if not isinstance(self._method, Exporting):
            raise SparringError(f"The method {type(self._method).__name__} has no ladder to export.")
        self._memory.refit_pool(None)
        with self.store.crowd(game.name, game.variant) as crowd:
            pool = self._memory.pool(crowd)[1]
        ladder = self._method.ladder(Occasion(self.goal, derive(self._seed, "ladder"), pool=pool))
        contexts = dict(ladder.contexts)
        for name, wish in game.contexts.items():
            learned = contexts[name].difficulty if name in contexts else 0
            contexts[name] = Situation(difficulty=learned, catch_rate=wish.catch_rate)
        facts = {"game": game.name, "version": game.version, "catch_rate": self.goal.catch_rate}
        return ladder.model_copy(update={**facts, "contexts": contexts})

    def preferences(self, player: str) -> Preferences:
        with self.store.records(self.key(player), writing=False) as records:
            return records.preferences()

    def prefer(self, player: str, **changes: float | bool | None) -> None:
        """Set this player's own `catch_rate` (None for the goal's), or whether adaptation is `frozen`."""
        with self.store.records(self.key(player)) as records, reported_as("The preferences"):
            records.save_preferences(Preferences.model_validate({**dict(records.preferences()), **changes}))

    def rounds(self, player: str, last: int | None = None) -> list[Round]:
        """The player's reported rounds, oldest first: all of them, or the last few under today's rules."""
        with self.store.records(self.key(player), writing=False) as records:
            return records.reported(None if last is None else self.description.version, last)

    def page(self, player: str, after: int, size: int) -> list[Round]:
        """The rounds that follow a number, open ones too, without their traces."""
        with self.store.records(self.key(player), writing=False) as records:
            return records.page(after, size)

    def best(self, player: str, measure: str) -> float | None:
        """The highest value of a measure, such as the score, in any of the player's rounds."""
        with self.store.records(self.key(player), writing=False) as records:
            return records.best(measure)

    def log(self, player: str) -> pl.DataFrame:
        """Those of the player's rounds that have a trace, as a log."""
        game, rounds = self.description, self.rounds(player)
        if not any(round.result and round.result.trace is not None for round in rounds):
            lack = "rounds, but none with a trace," if rounds else "no rounds"
            name = f"{game.name} {game.variant}".strip()
            raise SparringError(
                f"The player {player} has {lack} in {name}, so there is no log to export. Each "
                "game, and each choice of its rules, has its own history."
            )
        return log_of(rounds, game, marks_of)

    def export(self, player: str, path: str | Path) -> None:
        """Write the player's rounds as a log."""
        check_destination(Path(path), self.store.name)
        write_csv([self.log(player)], Path(path))

    def dump(self, player: str) -> dict[str, Any]:
        """All that is stored about a player, as JSON."""
        with self.store.records(self.key(player), writing=False) as records:
            records.require()
            return {"format": 1, "game": records.key.game, "player": player, **records.dump()}

    def erase(self, player: str) -> int:
        """Delete all that is stored about a player; the next pool forgets them. Gives how many rounds."""
        return self.store.erase(self.key(player))

    def amend_readings(self, setup: Setup, readings: Mapping[str, Series]) -> None:
        """Replace a reported round's action units, now that the reaction to its end is known too."""
        with self.store.records(self.key(setup.player)) as records:
            records.save_readings(setup.id, readings, expression_of(readings))

    def erase_readings(self, player: str) -> int:
        """Delete the player's action units, and keep their rounds. Gives how many had any."""
        return self.store.erase_readings(self.key(player))

    def close(self) -> None:
        self.store.close()

    def key(self, player: str, context: str | None = None, round_id: str | None = None) -> Key:
        """Where the store keeps this player, once the names are checked."""
        for field, name in {"player": player, "context": context, "id": round_id}.items():
            try:
                if name is not None or field == "player":
                    check_name(name)
            except ValueError as error:
                raise SparringError(f"{field}: {error}, not {name!r:.80}.") from error
        return Key(self.description.name, self.description.variant, player)

    def _wish(self, records: Records, context: str | None) -> Wish:
        return wish_of(self.description, self.goal, records, context)

    def _propose(self, records: Records, context: str | None) -> Setup:
        game, (mode, goal, why) = self.description, self._wish(records, context)
        learned, (pool_version, pool) = self._memory.learned(records), self._memory.pool(records.crowd)
        occasion = Occasion(goal, self._memory.seed(records.key.player, learned), context, pool)
        method = self._method
        if mode != "adapt":
            kept = self.game.start
            if mode == "freeze":
                last = records.reported(game.version, last=1, traces=False)
                kept = last[0].setup if last else method.propose(learned.snapshot, occasion)
            method = Fixed(self.game, kept, UNADAPTED[mode].format("NPCs" if game.slots else game.opponents))
        versions = {"mode": mode, "version": game.version, "snapshot": learned.version, "pool": pool_version}
        setup = method.propose(learned.snapshot, occasion)
        team = setup.personalities or self.game.start.personalities  # a method may adapt brains alone
        reason = f"{setup.reason} {why * self.aims}".strip()
        return setup.model_copy(update={**versions, "personalities": team, "reason": reason})

    def _open(self, records: Records, round_id: str, setup: Setup, context: str | None) -> Round:
        game, player, number = self.description, records.key.player, records.next_number()
        seed = derive(self._seed, game.version, player, number)
        round = Round(
            setup=setup.model_copy(update={"id": round_id, "player": player, "number": number, "seed": seed}),
            game=game.name,
            variant=game.variant,
            version=setup.version or game.version,
            context=context,
        )
        records.open(round)
        return round


def _named(context: str | int | None) -> str | None:
    return str(context) if isinstance(context, int) else context or None


def _refuse_contradiction(round: Round, result: Result, played: Setup | None, context: str | None) -> None:
    def is_same(ours: object, theirs: object) -> bool:
        """Some engines print numbers with fewer digits."""
        if isinstance(ours, int | float) and isinstance(theirs, int | float):
            return math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=1e-12)
        return ours == theirs

    knobs, sent = round.setup.knobs, played.knobs if played else round.setup.knobs
    differences = [
        f"setup.knobs.{name}" for name in knobs | sent if not is_same(knobs.get(name), sent.get(name))
    ]
    if context not in (None, round.context):
        differences.append("context")
    if round.result:
        differences += round.result.differences(result)
    if differences:
        raise ConflictError(
            f"{differences[0]}: round {round.setup.id} is already stored, with another value."
        )
