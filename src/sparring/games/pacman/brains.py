"""Brains between their JSON form and the engine's, and the spaces that methods search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.errors import SparringError, choose
from sparring.core.setup import Brain, Brains, Layer
from sparring.core.simulator import Axis
from sparring.games.pacman.engine import ghosts
from sparring.games.pacman.engine.board import MOVES
from sparring.games.pacman.engine.hunter import TERMS

SCRIPTS = {"random": ghosts.RANDOM, "followers": ghosts.FOLLOWER, "near-optimal": ghosts.NEAR_OPTIMAL}
NETWORK_INPUTS = ["player.x", "player.y", "ghost.x", "ghost.y"]
HUNTER_INPUTS = [f"{move}.{term}" for move in MOVES for term in TERMS]


def network(weights: Floats) -> Brain:
    hidden = weights[: ghosts.FIRST_OUTPUT_WEIGHT].reshape(ghosts.HIDDEN, -1)
    output = weights[ghosts.FIRST_OUTPUT_WEIGHT :].reshape(ghosts.OUTPUTS, -1)
    layers = [
        Layer(weights=rows[:, :-1].tolist(), biases=rows[:, -1].tolist(), activation="sigmoid")
        for rows in (hidden, output)
    ]
    return Brain(inputs=NETWORK_INPUTS, layers=layers, outputs=list(MOVES))


def hunter(weights: Floats) -> Brain:
    """One linear layer in which each move weighs its own terms alike."""
    rows = np.kron(np.eye(len(MOVES)), weights) + 0.0  # adding 0 turns -0.0 into 0.0
    layer = Layer(weights=rows.tolist(), biases=[0] * len(MOVES), activation="linear")
    return Brain(inputs=HUNTER_INPUTS, layers=[layer], outputs=list(MOVES))


def pack_team(brains: Brains, names: Sequence[str]) -> Floats:
    if set(brains) != set(names):
        raise SparringError(
            f"The setup has brains for {', '.join(brains) or 'nobody'}, but this game's ghosts are "
            f"{', '.join(names)}. Use the maze and the number of ghosts that it was made for."
        )
    team = np.zeros((len(names), ghosts.BRAIN_SIZE))
    for packed, name in zip(team, names, strict=True):
        tag, weights = _unfold(brains[name], name)
        packed[0], packed[1 : 1 + len(weights)] = tag, weights
    return team


def _unfold(brain: Brain | str, name: str) -> tuple[int, Floats]:
    if isinstance(brain, str):
        return choose("ghost script", brain, SCRIPTS), np.empty(0)
    weights = np.concatenate([np.column_stack([one.weights, one.biases]).ravel() for one in brain.layers])
    if len(weights) == ghosts.NETWORK_SIZE and brain == network(weights):
        return ghosts.NETWORK, weights
    if brain.inputs == HUNTER_INPUTS and brain == hunter(weights[: len(TERMS)]):
        return ghosts.HUNTER, weights[: len(TERMS)]
    raise SparringError(
        f"Pac-Man cannot run the brain of {name}. It runs the paper's 4-5-4 network, and hunters: "
        "one linear layer without biases that has the same weights for each move."
    )


@dataclass(frozen=True)
class SharedBrain:
    """The space in which one brain drives every ghost. Its weights are the axes, then the `fixed` ones."""

    names: Sequence[str]
    tag: int
    axes: Sequence[Axis]
    fixed: Sequence[float] = ()

    def brains(self, point: Floats) -> Brains:
        build = hunter if self.tag == ghosts.HUNTER else network
        return dict.fromkeys(self.names, build(np.append(point, self.fixed)))

    def point(self, brains: Brains) -> Floats | None:
        team = pack_team(brains, self.names)
        point = team[0, 1 : 1 + len(self.axes)]
        return point if np.array_equal(self.pack(point[None])[0], team) else None

    def pack(self, points: Floats) -> Floats:
        weights = np.column_stack([points, np.tile(self.fixed, (len(points), 1))])
        setups = np.zeros((len(points), len(self.names), ghosts.BRAIN_SIZE))
        setups[:, :, 0] = self.tag
        setups[:, :, 1 : 1 + weights.shape[1]] = weights[:, None]
        return setups


def hunters(names: Sequence[str], fast: bool) -> SharedBrain:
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
    return SharedBrain(names, ghosts.HUNTER, axes, fixed=(-20, -60, 1))  # opening, dither, whim


def networks(names: Sequence[str]) -> SharedBrain:
    axes = [Axis(f"weight {index}", -5, 5, 0) for index in range(ghosts.NETWORK_SIZE)]
    return SharedBrain(names, ghosts.NETWORK, axes)
