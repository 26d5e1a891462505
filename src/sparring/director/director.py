"""The two calls a game makes, and what stands behind them."""

import uuid
from pathlib import Path
from typing import Any, Generic, TypeVar

import polars as pl

from sparring.adapt.methods.fixed import Fixed
from sparring.core.description import Description
from sparring.core.errors import ConflictError, NotFoundError, SparringError, reported_as
from sparring.core.files import data_place
from sparring.core.game import Described, Match, simulated
from sparring.core.goal import Goal
from sparring.core.ladder import Ladder
from sparring.core.method import Aimless, Coaching, Configurable, Exporting, Method, Occasion
from sparring.core.registry import load_method
from sparring.core.round import Result, Round
from sparring.core.seeds import derive
from sparring.core.setup import Setup
from sparring.director.conflicts import refuse_contradiction
from sparring.director.goals import ResolvedGoal, resolve_goal
from sparring.director.learner import Learner
from sparring.director.opening import Source, open_game
from sparring.director.players import Players, require_name
from sparring.director.privacy import Privacy
from sparring.director.queries import Queries
from sparring.director.readings import Readings
from sparring.expressions.signals.mood import expression_of
from sparring.interest.logs import coverage_of
from sparring.store import Preferences, Records, Store

AnyGame = TypeVar("AnyGame", bound=Described, covariant=True)

UNADAPTED = {
    "watch": "Sparring is only watching, so the {} stay as they start.",
    "control": "This player is in the control group, so the {} stay as they start.",
    "freeze": "Adaptation is frozen, so the {} stay exactly as they are.",
}


class Director(Generic[AnyGame]):
    """Hands each player a setup before a round, and learns from its result. Threads may share one.

        director = sparring.Director.open("dungeon.toml", data="saves")
        setup = director.next_round("ann")
        director.report(setup, duration=41.5, outcome="caught")

    Report the very setup that `next_round` gave: one from `preview` opened no round.

    Args:
        game: Any game with a description. `open` takes a file or a name instead.
        method: How to adapt, made for that game.
        store: Where rounds are kept.
        goal: In place of the game's own. A context with an aim of its own keeps it.
        seed: The same seed, goal and rounds give the same setups.
        description: Another than the game's own keeps a history apart, as a study does.

    Attributes:
        players: The way to each player's records.
        queries: Their rounds and preferences.
        privacy: Giving them their data, and erasing it.
        readings: Their facial action units.
    """

    def __init__(
        self,
        game: AnyGame,
        method: Method,
        store: Store,
        goal: Goal | None = None,
        seed: int = 0,
        description: Description | None = None,
    ) -> None:
        self.game, self.store, self.description = game, store, description or game.description
        if goal:
            self.description = self.description.with_goal(goal)
            if isinstance(method, Configurable):
                method = method.for_description(game.description.with_goal(goal))
        self.goal, self._method, self._seed = self.description.goal, method, seed
        self.players = players = Players(self.description, store)
        self.queries, self.privacy, self.readings = Queries(players), Privacy(players), Readings(players)
        self._learner = Learner(players, method, self.goal, seed)

    @staticmethod
    def open(
        game: Source,
        *,
        data: str | Path | Store | None = None,
        method: str | None = None,
        goal: Goal | None = None,
        seed: int = 0,
    ) -> "Director[Any]":
        """Open a game and its stored rounds.

        Args:
            game: A game's TOML file, an installed game's name, or a game or description already made.
            data: A folder or a PostgreSQL URL. By default it is the user's data folder.
            method: A method's name. By default it is the game's own.
            goal: In place of the game's own.
            seed: The same seed, goal and rounds give the same setups.

        Raises:
            SparringError: The file has a mistake, the method does not suit the game, or `data` is unusable.
        """
        opened = open_game(game)
        adapting = load_method(method or opened.method, opened)
        return Director(
            opened, adapting, data if isinstance(data, Store) else Store(data or data_place()), goal, seed
        )

    def next_round(
        self, player: str, context: str | None = None, *, wait: bool = True, once: str | None = None
    ) -> Setup:
        """Open a round.

        Args:
            player: Any name. A new one starts a history.
            context: The situation, such as a level. It may have its own difficulty and aim.
            wait: Whether to do any slow learning first. If not, `learn` does it when you choose.
            once: Calls with the same text here open one round between them.

        Returns:
            What to play, with the reason for it.
        """
        key, context = self.players.key(player), _checked(context)
        if wait:
            self.learn(player, context)
        round_id = (uuid.uuid4() if once is None else uuid.uuid5(uuid.NAMESPACE_OID, repr((key, once)))).hex
        return self.hand_out(player, round_id, context)

    def report(self, setup: Setup, result: Result | None = None, /, **fields: Any) -> None:
        """Store how a round went. It is on disk when this returns, and a repeat counts once.

        Args:
            setup: From `next_round`.
            result: A `Result`.
            **fields: A result's fields instead, or on top of it: at least `duration` and `outcome`.

        Raises:
            ConflictError: The round already has another result.
            SparringError: The result has a mistake. Nothing is stored, so it can be sent again.
        """
        if not isinstance(setup, Setup):
            raise SparringError(f"`report` first takes the setup from `next_round`, not {setup!r:.80}.")
        with reported_as("The result"):
            result = Result(**{**dict(result or {}), **fields})
        self.receive(setup.player, setup.id, result)

    def match(self, setup: Setup) -> Match:
        """A simulated game's round with this setup. Under online learning its NPCs evolve as it is played."""
        coach = self._method.coach(setup) if isinstance(self._method, Coaching) else None
        game = simulated(self.game, "A match").with_team(setup.personalities)
        return game.match(setup.brains, setup.seed, coach)

    def preview(self, player: str, context: str | None = None, *, wait: bool = True) -> Setup:
        """What `next_round` would hand out, without opening a round."""
        context = _checked(context)
        if wait:
            self.learn(player, context)
        with self.players.reading(player) as records:
            return self._propose(records, context)

    def learn(self, player: str | None = None, context: str | None = None) -> None:
        """Do the slow learning that is due: pooling across players, and rehearsing for this one.

        Args:
            player: Whom to rehearse for, if anybody.
            context: That of their next round, if it is known. Its aim is then met most exactly.
        """
        if player is None:
            self._learner.refit_pool({})
            return
        with self.players.reading(player) as records:
            goal = self._resolve(records, _checked(context)).adapted
        self._learner.catch_up(player, goal)

    def prefer(self, player: str, **changes: float | bool | None) -> None:
        """Store what a player asks for.

        Args:
            player: Whose preferences these are.
            **changes: `catch_rate`, in place of the game's, or None to go back to that. `frozen`, to keep
                their last setup.

        Raises:
            SparringError: A value is out of range, or the game aims at no catch rate.
        """
        aims = [self.description.goal_in(name, self.goal) for name in (None, *self.description.contexts)]
        if changes.get("catch_rate") is not None and all(goal.measure for goal in aims):
            raise SparringError(
                f"catch_rate: this game aims at a median {self.goal.measure}, not a catch rate."
            )
        with self.players.writing(player) as records, reported_as("The preferences"):
            records.save_preferences(Preferences.model_validate({**dict(records.preferences()), **changes}))

    def ladder(self) -> Ladder:
        """What has been learned so far, for a game that adapts with no server."""
        if not isinstance(self._method, Exporting):
            raise SparringError(f"The method {type(self._method).__name__} has no ladder to export.")
        occasion = Occasion(self.goal, derive(self._seed, "ladder"), pool=self._learner.latest_pool())
        return self._method.ladder(occasion).for_game(self.description, self.goal)

    def findings(self) -> list[str]:
        """What the rounds so far show to be wrong in the game's file, such as a knob's `harder`."""
        return self._learner.findings()

    def rounds(self, player: str, last: int | None = None) -> list[Round]:
        """The player's reported rounds, oldest first: all of them, or the `last` few under today's rules."""
        return self.queries.rounds(player, last)

    def log(self, player: str) -> pl.DataFrame:
        """Those of the player's rounds that have a trace, as a log. It is an error if none has."""
        return self.queries.log(player)

    def export(self, player: str, path: str | Path) -> None:
        """Write `log` as a CSV file."""
        self.queries.export(player, path)

    def dump(self, player: str) -> dict[str, Any]:
        """All that is stored about a player, as JSON."""
        return self.privacy.dump(player)

    def erase(self, player: str) -> int:
        """Delete all that is stored about a player; the next pool forgets them. Gives how many rounds."""
        return self.privacy.erase(player)

    def close(self) -> None:
        """Let go of the database. Nothing is lost without this."""
        self.store.close()

    # What servers use, since they know rounds by id and learn in the background.

    @property
    def aims(self) -> bool:
        """Whether its method pursues the goal."""
        return not isinstance(self._method, Aimless) or not self._method.is_aimless

    def hand_out(self, player: str, round_id: str, context: str | None = None) -> Setup:
        """The setup of the round with this id, which is opened if it is new."""
        require_name("id", round_id)
        context = _checked(context)
        with self.players.writing(player) as records:
            if round := records.find(round_id):
                if round.context != context:
                    raise ConflictError("context: this Idempotency-Key has opened a round in another one.")
                return round.setup
            return self._open(records, round_id, self._propose(records, context), context).setup

    def receive(
        self,
        player: str,
        round_id: str,
        result: Result,
        played: Setup | None = None,
        context: str | None = None,
    ) -> Round | None:
        """`report` by id. An offline round brings the setup `played`. Gives the round if `learn` is due."""
        require_name("id", round_id)
        context = _checked(context)
        coverage = None if result.trace is None else coverage_of(result.trace, self.description.interest)
        expression = expression_of(result.readings)
        with self.players.writing(player) as records:
            round = records.find(round_id)
            if round:
                refuse_contradiction(round, result, played, context)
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
            return round if self._learner.take_in(records, round) else None

    def has_learned(self, player: str, context: str | None = None) -> bool:
        """Whether `learn` has nothing left to do."""
        with self.players.reading(player) as records:
            return self._learner.is_current(records, self._resolve(records, _checked(context)).adapted)

    def goal_for(self, player: str, context: str | None = None) -> Goal:
        """With the context's aim, and the player's own catch rate as their expressions have moved it."""
        with self.players.reading(player) as records:
            return self._resolve(records, _checked(context)).goal

    def _resolve(self, records: Records, context: str | None) -> ResolvedGoal:
        return resolve_goal(self.description, self.goal, records, context)

    def _propose(self, records: Records, context: str | None) -> Setup:
        game, (mode, goal, why) = self.description, self._resolve(records, context)
        learned, (pool_version, pool) = self._learner.learned(records), self._learner.pool(records.population)
        occasion = Occasion(goal, self._learner.seed(records.key.player, learned), context, pool)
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
        reason = f"{setup.reason} {why}" if why and self.aims else setup.reason
        return setup.model_copy(update={**versions, "personalities": team, "reason": reason, "aim": goal.aim})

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


def _checked(context: str | int | None) -> str | None:
    """The level 9 is "9", and "" is no context."""
    context = str(context) if isinstance(context, int) else context or None
    if context is not None:
        require_name("context", context)
    return context
