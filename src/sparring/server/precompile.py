"""Compiling a game's kernels before the server starts."""

from sparring.core.game import Game
from sparring.core.paced_game import PacedGame
from sparring.core.seeds import round_seeds
from sparring.core.simulator import Bot
from sparring.players.planner import hand_set


def compile_kernels(game: Game | PacedGame) -> None:
    """Use every kernel once, so that nothing compiles in the middle of a round or a request."""
    if isinstance(game, PacedGame):
        game.match(game.start, seed=0).steer([])
        return
    brains = next(iter(game.scripts.values()))
    game.play(game.pack(brains)[None], Bot(game.bots[0]), round_seeds(1))
    match = game.match(brains, seed=0)
    match.steer([])
    match.view()
    match.frame()
    match.played()
    match.replay().foresee(hand_set(game), depth=1)
