"""Player models from maze logs: `sparring players fit` and `sparring players predict`."""

from sparring.games.pacman.modelling.fitting import fit_players
from sparring.games.pacman.modelling.predicting import predict_moves

__all__ = ["fit_players", "predict_moves"]
