"""Player models on people's logs: python benchmarks/people.py FOLDER, with team-*.csv and maze.lay in it."""

import sys
from pathlib import Path

import numpy as np
from figures import report, share_of

from sparring.core.round import WON
from sparring.core.seeds import round_seeds
from sparring.games.pacman.modelling.fitting import calibrated
from sparring.games.pacman.modelling.maze_log import MazeLog
from sparring.players.accuracy import assess
from sparring.players.habits import Habits
from sparring.players.predictor import Population, Predictor
from sparring.players.twin import NOISE_SCALE, Twin

SEEDS, RESAMPLES, TWIN_ROUNDS = 3, 200, 2_000


def leave_each_team_out(log, seed):
    teams, tried = {name: [one.replay for one in rounds] for name, rounds in log.by_player().items()}, []
    for name, replays in teams.items():
        others = {other: teams[other] for other in teams if other != name}
        predictor = Predictor(Population.fit(log.game, others, np.random.default_rng(seed)), Habits())
        tried += [(replay.steps.take(replay.moved), predictor.predict(replay)) for replay in replays]
    return tried


def accuracy(log):
    """Intervals resample rounds."""
    runs = [leave_each_team_out(log, seed) for seed in range(SEEDS)]
    tried = [(steps._replace(features=steps.features[..., :0]), predicted) for steps, predicted in runs[0]]
    picks = np.random.default_rng(0).integers(len(tried), size=(RESAMPLES, len(tried)))
    resampled = [assess([tried[index] for index in pick]) for pick in picks]
    for index, score in enumerate(assess(tried)):
        for name in ("all_moves", "at_junctions"):
            low, high = np.quantile([getattr(one[index], name) for one in resampled], [0.025, 0.975])
            report(f"{score.model}: {name}", f"{getattr(score, name):.1%} ({low:.1%}-{high:.1%})")
        report(f"{score.model}: the rest", score.model_dump(exclude={"model", "all_moves", "at_junctions"}))
    report(
        "full, by seed",
        [f"{one.all_moves:.1%} and {one.at_junctions:.1%}" for one in (assess(run)[-1] for run in runs)],
    )


def ends(durations, wins):
    picks = np.random.default_rng(0).choice(durations, (1_000, len(durations)))
    low, high = np.quantile(np.median(picks, axis=1), [0.025, 0.975])
    return f"median {np.median(durations):.0f} ({low:.0f}-{high:.0f}) steps, won {share_of(wins)}"


def lifetimes(log):
    """Only teams a and b kept their lost games."""
    game, typical = log.game, Twin.typical(log.game.features)
    for team in ("team-a", "team-b"):
        odd, even = (log.by_player()[team][first::2] for first in (0, 1))
        report(
            f"{team}: even games",
            ends([one.duration for one in even], [one.outcome == "won" for one in even]),
        )
        by_moves = typical.fitted_to([one.replay for one in odd])
        twins = [
            (f"twin, seed {seed}", calibrated(game, by_moves, odd, "random", seed).twin)
            for seed in range(SEEDS)
        ]
        report(
            f"{team}: odd games", ends([one.duration for one in odd], [one.outcome == "won" for one in odd])
        )
        for seed, (name, twin) in enumerate([*twins, ("moves alone", by_moves)]):
            drawn = twin.sample(TWIN_ROUNDS, np.random.default_rng(seed), NOISE_SCALE)
            played = game.play(game.pack(game.scripts["random"])[None], drawn, round_seeds(TWIN_ROUNDS, seed))
            report(f"{team}: {name}", ends(played.duration[0], played.outcome[0] == WON))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    people = MazeLog.read(sorted(folder.glob("team-*.csv")), folder / "maze.lay", "berkeley")
    lifetimes(people)
    accuracy(people)
