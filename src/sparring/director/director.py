"""The two calls a game makes, and what stands behind them."""

import uuid
from functools import reduce
from pathlib import Path
from typing import Any, Self

import polars as pl

from sparring.adapt.fixed import Fixed
from sparring.core.errors import ConflictError, SparringError, reported_as
from sparring.core.files import check_destination, data_folder
from sparring.core.game import Game
from sparring.core.goal import Goal
from sparring.core.log import log_of
from sparring.core.method import Method, Rehearsing
from sparring.core.registry import load_game, load_method
from sparring.core.round import Result, Round
from sparring.core.seeds import derive
from sparring.core.setup import Setup
from sparring.core.table import write_csv
from sparring.store import Key, Learned, Preferences, Records, Store

LONGEST_NAME = 200


class Director:
    """Hands out setups and learns from reported rounds. Threads may share one."""

    def __init__(
        self, game: Game, method: Method, store: Store, goal: Goal | None = None, seed: int = 0
    ) -> None:
        self.game, self.goal = game, goal or game.description.goal
        self._method, self._store, self._seed = method, store, seed
        self._maker = f"{type(method).__qualname__}/{game.description.version}"

    @classmethod
    def open(
        cls,
        game: str | Game,
        *,
        data: str | Path | None = None,
        method: str = "rehearsal",
        goal: Goal | None = None,
        seed: int = 0,
    ) -> Self:
        """A director that keeps its rounds in the folder `data`, by default the user's data folder."""
        game = load_game(game) if isinstance(game, str) else game
        return cls(game, load_method(method, game), Store(Path(data or data_folder())), goal, seed)

    def next_round(self, player: str, context: str | None = None, *, wait: bool = True) -> Setup:
        """Open a round and return its setup. Without `wait` it skips rehearsal and gives the best so far."""
        proposal = self.preview(player, wait=wait)
        game = self.game.description
        with self._store.records(self._key(player)) as records:
            number = records.next_number()
            seed = derive(self._seed, game.version, player, number)
            setup = proposal.model_copy(
                update={"id": uuid.uuid4().hex, "player": player, "number": number, "seed": seed}
            )
            with reported_as("The round"):
                records.open(
                    Round(
                        setup=setup,
                        game=game.name,
                        variant=game.variant,
                        version=game.version,
                        context=context,
                    )
                )
        return setup

    def report(self, setup: Setup, result: Result | None = None, /, **fields: Any) -> None:
        """Store how a round went: a `Result`, or its fields, at least `duration` and `outcome`.

        It is on disk when this returns. A repeat counts once; a different result raises `ConflictError`.
        """
        with reported_as("The result"):
            result = Result(**{**dict(result or {}), **fields})
        with self._store.records(self._key(setup.player)) as records:
            round = records.find(setup.id)
            if round is None:
                raise SparringError(
                    "This director never handed out that setup. Report one from `next_round`."
                )
            if round.result:
                if not round.result.same_as(result):
                    raise ConflictError(f"Round {setup.number} was already reported, with another result.")
                return
            round = round.model_copy(update={"result": result})
            if result.trace is not None:
                self.game.choices(round)  # refuse now a trace that would break every later rehearsal
            learned = self._learned(records)
            snapshot = self._method.update(learned.snapshot, round)
            records.finish(setup.id, result)
            records.save_learned(
                learned.model_copy(update={"snapshot": snapshot, "version": learned.version + 1})
            )

    def preview(self, player: str, *, wait: bool = True) -> Setup:
        """What `next_round` would hand out, without opening a round."""
        with self._store.records(self._key(player)) as records:
            learned, chosen = self._learned(records), records.preferences()
        goal = (
            self.goal
            if chosen.catch_rate is None
            else self.goal.model_copy(update={"catch_rate": chosen.catch_rate})
        )
        method = self._frozen(player) if chosen.frozen else self._method
        seed = derive(self._seed, self.game.description.version, player, "snapshot", learned.version)
        if wait and isinstance(method, Rehearsing):
            learned = self._rehearse(player, method, learned, goal, seed)
        return method.propose(learned.snapshot, goal, seed).model_copy(update={"snapshot": learned.version})

    def preferences(self, player: str) -> Preferences:
        with self._store.records(self._key(player)) as records:
            return records.preferences()

    def prefer(self, player: str, **changes: float | bool | None) -> None:
        """Set this player's own `catch_rate` (None for the goal's), or whether adaptation is `frozen`."""
        with self._store.records(self._key(player)) as records, reported_as("The preferences"):
            records.save_preferences(Preferences.model_validate({**dict(records.preferences()), **changes}))

    def rounds(self, player: str, last: int | None = None) -> list[Round]:
        """The player's reported rounds, oldest first: all of them, or the last few under today's rules."""
        with self._store.records(self._key(player)) as records:
            return records.reported(None if last is None else self.game.description.version, last)

    def best(self, player: str, measure: str) -> float | None:
        """The highest value of a measure, such as the score, in any of the player's rounds."""
        with self._store.records(self._key(player)) as records:
            return records.best(measure)

    def log(self, player: str) -> pl.DataFrame:
        """Those of the player's rounds that have a trace, as a log."""
        game, rounds = self.game.description, self.rounds(player)
        if not any(round.result and round.result.trace is not None for round in rounds):
            lack = "rounds, but none with a trace," if rounds else "no rounds"
            raise SparringError(
                f"{player} has {lack} in {game.name} {game.variant}, so there is no log to export."
            )
        return log_of(rounds, game.scale)

    def export(self, player: str, path: str | Path) -> None:
        """Write the player's rounds as a log."""
        check_destination(Path(path), self._store.name)
        write_csv([self.log(player)], Path(path))

    def close(self) -> None:
        self._store.close()

    def _key(self, player: str) -> Key:
        if not (
            isinstance(player, str)
            and player.strip()
            and player.isprintable()
            and len(player) <= LONGEST_NAME
        ):
            raise SparringError(
                f"A player's name is 1 to {LONGEST_NAME} printable characters, not {player!r:.80}."
            )
        return Key(self.game.description.name, self.game.description.variant, player)

    def _learned(self, records: Records) -> Learned:
        """The stored snapshot, rebuilt from the rounds if it is missing or another method made it."""
        learned = records.learned()
        if learned is None or learned.maker != self._maker:
            rounds = records.reported(self.game.description.version)
            learned = Learned(
                maker=self._maker, version=len(rounds), snapshot=reduce(self._method.update, rounds, {})
            )
            records.save_learned(learned)
        return learned

    def _rehearse(self, player: str, method: Rehearsing, learned: Learned, goal: Goal, seed: int) -> Learned:
        """Outside any transaction, so that nobody waits for it."""
        occasion = str(derive(seed, goal.model_dump_json()))
        if learned.rehearsed == occasion:
            return learned
        snapshot = method.rehearse(learned.snapshot, self.rounds(player, method.memory), goal, seed)
        rehearsed = learned.model_copy(update={"snapshot": snapshot, "rehearsed": occasion})
        with self._store.records(self._key(player)) as records:
            if records.learned() == learned:  # otherwise a round came in meanwhile
                records.save_learned(rehearsed)
        return rehearsed

    def _frozen(self, player: str) -> Method:
        last = self.rounds(player, last=1)
        setup = last[0].setup if last else self._method.propose({}, self.goal, self._seed)
        reason = f"Adaptation is frozen, so the {self.game.description.opponents} stay exactly as they are."
        return Fixed(self.game, setup.model_copy(update={"reason": reason, "forecast": None}))
