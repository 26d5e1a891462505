"""Player models from maze logs: `sparring players fit` and `sparring players predict`."""

from sparring.experiments.modelling.fitting import fit_players
from sparring.experiments.modelling.model import PlayerModel
from sparring.experiments.modelling.predicting import predict_moves

__all__ = ["PlayerModel", "fit_players", "predict_moves"]
