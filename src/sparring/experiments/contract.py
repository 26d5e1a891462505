"""What Sparring relies on in a game and in a method, as checks that their authors can run."""

import copy
import json
import traceback
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np

from sparring.adapt.fixed import Fixed
from sparring.core.description import Description
from sparring.core.game import Described, Game, is_simulated
from sparring.core.method import Method, Occasion, Snapshot
from sparring.core.registry import load_method
from sparring.core.round import Result, Round
from sparring.core.seeds import round_seeds
from sparring.core.setup import Setup
from sparring.core.simulator import NO_MOVE, Bot
from sparring.core.value import Value
from sparring.director import Director
from sparring.director.opening import Source, open_game
from sparring.experiments.rounds import bots_of, bots_round
from sparring.store import Store

ROUNDS = 3


class Clause(Value):
    """`fault` is None if the promise is kept."""

    promise: str
    fault: str | None


def check_contract(game: Source, method: str | None = None) -> list[Clause]:
    """Try each promise that applies to this game, and to a method on it: by default the game's own."""
    opened = open_game(game)
    with closing(Store(None)) as store:
        parties: list[object] = [_AnyGame(opened)]
        parties += [_Bots(opened, store)] if bots_of(opened) else []
        parties += [_Simulator(opened)] if is_simulated(opened) else []
        parties.append(_Method(opened, method or opened.method, store))
        return [
            _tried(getattr(one, name))
            for one in parties
            for name in vars(type(one))
            if name.startswith("check_")
        ]


def _tried(check: Callable[[], bool]) -> Clause:
    try:
        fault = None if check() else "it does not hold"
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
    return Clause(promise=check.__doc__ or "", fault=fault)


def _round(game: Described, setup: Setup, result: Result | None = None) -> Round:
    described = game.description
    return Round(
        setup=setup, game=described.name, variant=described.variant, version=described.version, result=result
    )


class _AnyGame:
    def __init__(self, game: Described) -> None:
        self.game = game

    def check_description(self) -> bool:
        """The game has a description with a version, to change when its rules do."""
        return isinstance(self.game.description, Description) and bool(self.game.description.version)

    def check_start(self) -> bool:
        """The game accepts its own start, which survives JSON."""
        self.game.check(_round(self.game, self.game.start))
        return Setup.model_validate_json(self.game.start.model_dump_json()) == self.game.start


class _Bots:
    def __init__(self, game: Described, store: Store) -> None:
        self.game, self.director = game, Director(game, Fixed(game), store)

    def play(self, bot: str, seed: int) -> Result:
        return bots_round(self.director, self.game.start.model_copy(update={"seed": seed}), bot)

    def check_results(self) -> bool:
        """Each bot's round ends in a result that the game accepts, as long as its trace."""
        results = [self.play(bot, 0) for bot in bots_of(self.game)]
        for result in results:
            self.game.check(_round(self.game, self.game.start, result))
        traced = [
            (one.duration, np.ptp(one.trace["time"].to_numpy())) for one in results if one.trace is not None
        ]
        return all(one.outcome != "quit" for one in results) and all(np.isclose(*pair) for pair in traced)

    def check_seeds(self) -> bool:
        """A round depends on its seed, and on nothing else."""
        first, again = ([self.play(bots_of(self.game)[0], seed) for seed in range(10)] for _ in range(2))
        is_repeated = not any(one.differences(other) for one, other in zip(first, again, strict=True))
        return is_repeated and any(one.differences(first[0]) for one in first)


class _Simulator:
    def __init__(self, game: Game) -> None:
        self.game, self.bot, self.seeds = game, Bot(game.bot), round_seeds(8)

    def check_space(self) -> bool:
        """A point of the space comes back from its brains, and packs as they do."""
        space = self.game.space
        brains = space.brains(point := np.array([axis.start for axis in space.axes], float))
        back = space.point(brains)
        return (
            back is not None
            and np.allclose(back, point)
            and np.allclose(space.pack(point[None]), self.game.pack(brains))
        )

    def check_batches(self) -> bool:
        """A round is the same alone, in a batch, and as a match."""
        game, brains = self.game, self.game.start.brains
        together = game.play(game.pack(brains)[None], self.bot, self.seeds).duration[0, -1]
        (match := game.match(brains, int(self.seeds[-1]))).play_out(self.bot)
        return bool(
            together
            == game.play(game.pack(brains)[None], self.bot, self.seeds[-1:]).duration.item()
            == match.result().duration
        )

    def check_choices(self) -> bool:
        """Every move in a round's choices was legal, and has the game's features."""
        (match := self.game.match(self.game.start.brains, 0)).play_out(self.bot)
        choices = self.game.choices(_round(self.game, self.game.start, match.result()))
        was_legal = choices.legal[np.arange(len(choices.made)), choices.made] & (choices.made != NO_MOVE)
        return (
            len(was_legal) > 0
            and bool(was_legal.all())
            and choices.features.shape[2] == len(self.game.features)
        )


class _Method:
    def __init__(self, game: Described, name: str, store: Store) -> None:
        self.game, self.name, self.store, self.method = game, name, store, load_method(name, game)
        self.occasion = Occasion(game.description.goal, seed=0)

    @cached_property
    def rounds(self) -> list[Round]:
        director, bot = Director(self.game, self.method, self.store), next(iter(bots_of(self.game)), None)
        for _ in range(ROUNDS):
            setup = director.next_round("bot")
            director.report(setup, bots_round(director, setup, bot))
        return director.rounds("bot")

    def learned(
        self, method: Method, between: Callable[[Snapshot], Any] = lambda snapshot: snapshot
    ) -> Setup:
        snapshot: Snapshot = {}
        for round in self.rounds:
            snapshot = between(method.update(snapshot, round))
        return method.propose(snapshot, self.occasion)

    def check_setups(self) -> bool:
        """The method's setups suit the game, and each has a reason."""
        return all(round.setup.reason for round in self.rounds)

    def check_snapshots(self) -> bool:
        """The method's snapshots survive JSON."""
        return self.learned(self.method) == self.learned(
            self.method, lambda one: json.loads(json.dumps(one, allow_nan=False))
        )

    def check_state(self) -> bool:
        """The method keeps no state of its own: a fresh one proposes the same."""
        return self.learned(self.method) == self.learned(load_method(self.name, self.game))

    def check_arguments(self) -> bool:
        """The method leaves the snapshots that it is given unchanged."""
        kept = copy.deepcopy(snapshot := self.method.update({}, self.rounds[0]))
        self.method.propose(snapshot, self.occasion)
        self.method.update(snapshot, self.rounds[1])
        return snapshot == kept
