"""The brains that ghosts can run."""

from collections.abc import Sequence

from sparring.core.simulator import Axis
from sparring.core.species import Species
from sparring.games.pacman.engine.ghosts import SCRIPTS
from sparring.games.pacman.engine.hunter import TERMS
from sparring.games.pacman.engine.state import HIDDEN
from sparring.simulators.compiled.brains import BrainEncoder, BrainSpace
from sparring.simulators.kernels.batch import HUNTER, MOVES

NETWORK = Species(inputs=["player.x", "player.y", "ghost.x", "ghost.y"], hidden=HIDDEN, outputs=list(MOVES))


def hunters(names: Sequence[str], fast: bool) -> BrainSpace:
    """Slow ghosts start fierce. Ghosts as fast as the player would be hopeless so, and start mild."""
    axes = (
        Axis("chase", -2, 1.6, -0.3 if fast else 1, 1, "chase you harder", "chase you less"),
        Axis(
            "pounce", -9, 4, -2 if fast else 1.8, 0.9, "press harder up close", "give you more room up close"
        ),
        Axis("ambush", 0, 3, 0.2 if fast else 1, 0.5, "cut you off more", "cut you off less"),
        Axis("flank", 0, 3, 0.5 if fast else 1.3, 0.3, "come from more sides", "come from fewer sides"),
        Axis("spread", 0, 3, 0.8, 0, "spread out more", "stay closer together"),
        Axis("explore", 1, 5, 3, 0, "roam more of the maze", "roam less"),
        Axis("reverse", -6, -2, -3.5, 0, "turn back more readily", "hold their course longer"),
        Axis("surge", 1, 2, 1.6, 0, "hunt in stronger waves", "hunt more steadily"),
    )
    encoder = BrainEncoder(names, SCRIPTS, NETWORK, TERMS)
    return BrainSpace(encoder, HUNTER, axes, fixed=(-20, -60, 1))  # opening, dither, whim
