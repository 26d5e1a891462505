"""The two calls a game makes, and what stands behind them."""

import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import polars as pl

from sparring.adapt.methods.fixed import Fixed
from sparring.core.description import Description
from sparring.core.errors import NotFoundError, SparringError, reported_as
from sparring.core.files import data_place
from sparring.core.game import Described, Match, simulated
from sparring.core.goal import Challenge, Goal
from sparring.core.ladder import Ladder
from sparring.core.method import Aimless, Coaching, Configurable, Cooperating, Exporting, Method, Occasion
from sparring.core.party import share_of
from sparring.core.registry import load_method
from sparring.core.round import Result, Round
from sparring.core.seeds import derive
from sparring.core.setup import Setup
from sparring.director.conflicts import refuse_contradiction, repeated_opening
from sparring.director.freezing import frozen_setup
from sparring.director.goals import ResolvedGoal, chosen_goal, resolve_goal, usual_rate
from sparring.director.knobs import within_bounds, without_rounding_errors
from sparring.director.learner import Learner
from sparring.director.opening import Source, open_game
from sparring.director.players import Players, members_of, require_name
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
        self,
        player: str | Sequence[str],
        context: str | None = None,
        *,
        wait: bool = True,
        once: str | None = None,
    ) -> Setup:
        """Open a round.

        Args:
            player: Any name. A new one starts a history. A list of up to 16 opens one round for them all.
            context: The situation, such as a level. It may have its own difficulty and aim.
            wait: Whether to do any slow learning first. If not, `learn` does it when you choose.
            once: Calls with the same text here open one round between them.

        Returns:
            What to play, with the reason for it. For a party it is the first member's copy.

        Raises:
            SparringError: A name cannot be used, or a party is empty, too large or has somebody twice.
        """
        members, context = members_of(player), _checked(context)
        if wait:
            self.learn(members, context)
        key = self.players.key(members[0])
        round_id = (uuid.uuid4() if once is None else uuid.uuid5(uuid.NAMESPACE_OID, repr((key, once)))).hex
        return self.hand_out(members, round_id, context)

    def report(self, setup: Setup, result: Result | None = None, /, **fields: Any) -> None:
        """Store how a round went. It is on disk when this returns, and a repeat counts once.

        Args:
            setup: From `next_round`. A party's is reported once, for all its members.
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
        self.receive(self._holder_of(setup), setup.id, result)

    def match(self, setup: Setup) -> Match:
        """A simulated game's round with this setup. Under online learning its NPCs evolve as it is played."""
        coach = self._method.coach(setup) if isinstance(self._method, Coaching) else None
        game = simulated(self.game, "A match").with_team(setup.personalities)
        return game.match(setup.brains, setup.seed, coach)

    def preview(self, player: str | Sequence[str], context: str | None = None, *, wait: bool = True) -> Setup:
        """What `next_round` would hand out, without opening a round."""
        members, context = members_of(player), _checked(context)
        if wait:
            self.learn(members, context)
        with self.players.party(members, writing=False) as party:
            return self._propose(party, context)[0]

    def learn(self, player: str | Sequence[str] | None = None, context: str | None = None) -> None:
        """Do the slow learning that is due: pooling across players, and rehearsing for this one.

        Args:
            player: Whom to rehearse for, if anybody. For a party that is its first member, at its goal.
            context: That of their next round, if it is known. Its aim is then met most exactly.
        """
        if player is None:
            self._learner.refit_pool({})
            return
        with self.players.party(members := members_of(player), writing=False) as party:
            goal = self._resolve(party, _checked(context)).adapted
        self._learner.catch_up(members[0], goal)

    def prefer(self, player: str, **changes: str | float | bool | None) -> None:
        """Store what a player asks for. Either kind of choice shifts every context's goal alike.

        Args:
            player: Whose preferences these are.
            **changes: `challenge`, which is "easy", "normal" or "hard", or else `catch_rate`, in place of the
                game's. Setting one clears the other, and None goes back to the game's goal. `frozen`, to
                keep their last setup.

        Raises:
            SparringError: A value is out of range, both kinds are given, or the game aims at no catch rate.
        """
        kinds = dict.fromkeys(("catch_rate", "challenge"))
        chosen = [kind for kind in kinds if changes.get(kind) is not None]
        if len(chosen) > 1:
            raise SparringError("challenge: give either this or a catch_rate, not both.")
        if "catch_rate" in chosen and usual_rate(self.description, self.goal) is None:
            raise SparringError(
                f"catch_rate: this game aims at a median {self.goal.measure}, not a catch rate."
            )
        with self.players.writing(player) as records, reported_as("The preferences"):
            kept = dict(records.preferences()) | (kinds if chosen else {})
            records.save_preferences(Preferences.model_validate(kept | changes))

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

    def hand_out(self, player: str | Sequence[str], round_id: str, context: str | None = None) -> Setup:
        """The setup of the round with this id, which is opened if it is new."""
        require_name("id", round_id)
        members, context = members_of(player), _checked(context)
        with self.players.party(members, writing=True) as party:
            if any(copies := [records.find(round_id) for records in party]):
                return repeated_opening(copies[0], members, context)
            return self._open(party, round_id, self._propose(party, context), context).setup

    def receive(
        self,
        player: str,
        round_id: str,
        result: Result,
        played: Setup | None = None,
        context: str | None = None,
        challenge: Challenge | None = None,
    ) -> Round | None:
        """`report` by id, from any member. Gives the round if `learn` is due.

        An offline round brings the setup `played`, and any `challenge` that it was played at.
        """
        require_name("id", round_id)
        context = _checked(context)
        coverage = None if result.trace is None else coverage_of(result.trace, self.description.interest)
        with self.players.writing(player) as records:
            round = records.find(round_id) or self._open_offline(
                records, round_id, played, context, challenge
            )
            refuse_contradiction(round, result, played, context)
            if not round.setup.party:
                return self._finish(records, round, result, coverage)
        # Only now are the members known, and their locks must all be taken at once.
        with self.players.party([name for name in round.setup.party if name], writing=True) as party:
            due = None
            for records in party:
                if copy := records.find(round_id):  # unless they have just been erased
                    refuse_contradiction(copy, result, played, context)
                    due = self._finish(records, copy, share_of(result, copy.setup), coverage) or due
            return due

    def has_learned(self, player: str | Sequence[str], context: str | None = None) -> bool:
        """Whether `learn` has nothing left to do."""
        with self.players.party(members_of(player), writing=False) as party:
            return self._learner.is_current(party[0], self._resolve(party, _checked(context)).adapted)

    def goal_for(self, player: str | Sequence[str], context: str | None = None) -> Goal:
        """The context's, as the players' choices and a lone player's expressions have moved it."""
        with self.players.party(members_of(player), writing=False) as party:
            return self._resolve(party, _checked(context)).goal

    def _resolve(self, party: Sequence[Records], context: str | None) -> ResolvedGoal:
        return resolve_goal(self.description, self.goal, party, context)

    def _propose(self, party: Sequence[Records], context: str | None) -> list[Setup]:
        """Each member's copy."""
        game, (mode, goal, why), first = self.description, self._resolve(party, context), party[0]
        learned, (pool_version, pool) = (
            list(map(self._learner.learned, party)),
            self._learner.pool(first.population),
        )
        snapshots = [one.snapshot for one in learned]
        occasion = Occasion(
            goal, self._learner.seed(first.key.player, learned[0]), context, pool, snapshots[1:]
        )
        names = [records.key.player for records in party] if occasion.party else []
        method = self._method
        if mode != "adapt":
            kept = self.game.start
            if mode == "freeze":
                kept = frozen_setup(game, first, names, context) or method.propose(snapshots[0], occasion)
            method = Fixed(self.game, kept, UNADAPTED[mode].format("NPCs" if game.slots else game.opponents))
        setup = within_bounds(game, method.propose(snapshots[0], occasion), context)
        shared = {
            "personalities": setup.personalities
            or self.game.start.personalities,  # it may adapt brains alone
            "reason": f"{setup.reason} {why}" if why and self.aims else setup.reason,
            "mode": mode,
            "version": game.version,
            "pool": pool_version,
            "aim": goal.aim,
            "party": names,
        }
        supports = [0.0] * len(party)
        if names and isinstance(self._method, Cooperating):
            supports = self._method.support(snapshots, occasion)
        return [
            setup.model_copy(update={**shared, "snapshot": one.version, "support": float(support)})
            for one, support in zip(learned, supports, strict=True)
        ]

    def _open(
        self, party: Sequence[Records], round_id: str, setups: Sequence[Setup], context: str | None
    ) -> Round:
        """Gives the first member's copy."""
        game, numbers, copies = self.description, [records.next_number() for records in party], []
        seed = derive(self._seed, game.version, party[0].key.player, numbers[0])
        for records, setup, number in zip(party, setups, numbers, strict=True):
            own = {"id": round_id, "player": records.key.player, "number": number, "seed": seed}
            round = Round(
                setup=setup.model_copy(update=own),
                game=game.name,
                variant=game.variant,
                version=setup.version or game.version,
                context=context,
            )
            records.open(round)
            copies.append(round)
        return copies[0]

    def _open_offline(
        self,
        records: Records,
        round_id: str,
        played: Setup | None,
        context: str | None,
        challenge: Challenge | None,
    ) -> Round:
        if not played or played.party:  # a party's was handed out, so this member has been erased since
            raise NotFoundError(
                f"id: round {round_id} was never handed out to this player. Report one from "
                "`next_round`, or send the setup with a round that was played offline and alone."
            )
        goal = chosen_goal(self.description, self.goal, [Preferences(challenge=challenge)], context)
        played = without_rounding_errors(self.description, played).model_copy(update={"aim": goal.aim})
        return self._open([records], round_id, [played], context)

    def _finish(
        self, records: Records, round: Round, result: Result, coverage: tuple[float, float, float] | None
    ) -> Round | None:
        """Unless it has its result already. Gives the round if `learn` is due."""
        if round.result:
            return None
        expression = expression_of(result.readings)
        round = round.model_copy(update={"result": result, "coverage": coverage, "expression": expression})
        if round.version == self.description.version:  # an older build may have had other rules
            self.game.check(round)
        return round if self._learner.take_in(records, round) else None

    def _holder_of(self, setup: Setup) -> str:
        """A member who still has this round: the one who opened it may have been erased."""
        for player in filter(None, setup.party):
            with self.players.reading(player) as records:
                if records.find(setup.id):
                    return player
        return setup.player


def _checked(context: str | int | None) -> str | None:
    """The level 9 is "9", and "" is no context."""
    context = str(context) if isinstance(context, int) else context or None
    if context is not None:
        require_name("context", context)
    return context
