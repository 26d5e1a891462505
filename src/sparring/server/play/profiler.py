"""Reading the player while they play: their style, their skill and their next move."""

from typing import Any

from sparring.core.game import Game, Match
from sparring.director import Director
from sparring.players.planner import Planner
from sparring.players.predictor import given_moving
from sparring.players.profile import skill_of, style_of
from sparring.players.tracking import follow
from sparring.players.twin import Twin

REMEMBERED, PLANNED = 8, 3  # rounds behind the twin, and behind the slower look-ahead


class LiveProfiler:
    """Models of one player, fitted between rounds to their latest ones."""

    def __init__(self, director: Director[Game], player: str) -> None:
        self._game = game = director.game
        traces = [round.finished_trace for round in director.rounds(player, last=REMEMBERED)]
        replays = [game.replay(trace) for trace in traces if trace is not None]
        self._twin, first = follow(Twin.typical(game.features), replays)
        self._skill = skill_of(game, self._twin).model_dump() if replays else None
        self._planner = Planner.typical(game)
        if replays:
            self._planner = self._planner.fitted(replays[first:][-PLANNED:], passes=2)

    def profile(self, match: Match | None = None) -> dict[str, Any]:
        """Their style and skill. Style includes the moves so far of a `match` under way."""
        twin = self._twin.fitted(self._twin.sees(match.replay()).known) if match else self._twin
        return {"style": style_of(self._game, twin).model_dump(), "skill": self._skill}

    def predict_move(self, match: Match) -> dict[str, Any]:
        coming = self._planner.choices(match.replay(), last=1)
        chances = given_moving(self._planner.twin.probabilities(coming))[0]
        return {"move": self._game.moves[chances.argmax()], "chance": chances.max()}
