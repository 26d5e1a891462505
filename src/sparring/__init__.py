"""NPCs that learn to keep each player entertained. Names load on first use, so importing this is instant."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sparring.core.description import Description as Description
    from sparring.core.errors import ConflictError as ConflictError
    from sparring.core.errors import SparringError as SparringError
    from sparring.core.goal import Formula as Formula
    from sparring.core.goal import Goal as Goal
    from sparring.core.registry import load_game as load_game
    from sparring.core.round import Result as Result
    from sparring.core.round import Round as Round
    from sparring.core.setup import Setup as Setup
    from sparring.director import Director as Director
    from sparring.director.shipping import export_ladder as export_ladder
    from sparring.director.study import export_study as export_study
    from sparring.experiments.adaptation import adapt_to as adapt_to
    from sparring.experiments.benchmark import benchmark as benchmark
    from sparring.experiments.contract import check_contract as check_contract
    from sparring.experiments.dry_run import dry_run as dry_run
    from sparring.experiments.expressions import analyse_emotion as analyse_emotion
    from sparring.experiments.expressions import erase_readings as erase_readings
    from sparring.experiments.expressions import import_openface as import_openface
    from sparring.experiments.modelling import fit_players as fit_players
    from sparring.experiments.modelling import predict_moves as predict_moves
    from sparring.experiments.papers import reproduce as reproduce
    from sparring.experiments.simulation import simulate as simulate
    from sparring.experiments.training import make_opponents as make_opponents
    from sparring.experiments.training import train as train
    from sparring.games.own import OwnGame as OwnGame
    from sparring.games.pacman.tiles import load_maze as load_maze
    from sparring.interest import score_logs as score_logs
    from sparring.players.personality import estimate_personality as estimate_personality
    from sparring.report.interest import report_logs as report_logs
    from sparring.report.study import report_study as report_study
    from sparring.server.face import install_face as install_face
    from sparring.server.play.hosting import play as play
    from sparring.server.service.app import serve as serve
    from sparring.server.study.app import run_study as run_study
    from sparring.study.analysis import analyse_study as analyse_study
    from sparring.study.analysis import participants_needed as participants_needed
    from sparring.study.plan_file import new_study as new_study

_HOMES = {
    "ConflictError": "core.errors",
    "SparringError": "core.errors",
    "Formula": "core.goal",
    "Goal": "core.goal",
    "load_game": "core.registry",
    "Result": "core.round",
    "Round": "core.round",
    "Setup": "core.setup",
    "Director": "director",
    "adapt_to": "experiments.adaptation",
    "fit_players": "experiments.modelling",
    "predict_moves": "experiments.modelling",
    "reproduce": "experiments.papers",
    "simulate": "experiments.simulation",
    "make_opponents": "experiments.training",
    "train": "experiments.training",
    "load_maze": "games.pacman.tiles",
    "estimate_personality": "players.personality",
    "report_logs": "report.interest",
    "score_logs": "interest",
    "play": "server.play.hosting",
    "serve": "server.service.app",
    "export_ladder": "director.shipping",
    "Description": "core.description",
    "OwnGame": "games.own",
    "benchmark": "experiments.benchmark",
    "check_contract": "experiments.contract",
    "install_face": "server.face",
    "analyse_emotion": "experiments.expressions",
    "import_openface": "experiments.expressions",
    "erase_readings": "experiments.expressions",
    "export_study": "director.study",
    "dry_run": "experiments.dry_run",
    "report_study": "report.study",
    "run_study": "server.study.app",
    "analyse_study": "study.analysis",
    "participants_needed": "study.analysis",
    "new_study": "study.plan_file",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sparring' has no attribute {name!r}")
    return getattr(importlib.import_module(f"sparring.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
