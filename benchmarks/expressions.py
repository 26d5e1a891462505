"""The analysis of expressions, and the loop that they close, on simulated faces."""

import numpy as np
import polars as pl
from scipy.signal import lfilter
from scipy.special import expit

import sparring
from sparring.core.description import Description
from sparring.expressions.signals.reactions import changes_in
from sparring.expressions.signals.relations import Emotion
from sparring.store import Store

UNITS = [f"au{number}" for number in (1, 2, 4, 5, 6, 7, 9, 12, 15, 20, 23, 26)]
KNOB = {"speed": {"low": 1.0, "high": 7.0, "start": 4.0, "harder": "up"}}


def face(generator, duration=30, noise=0.03, **added):
    """Four readings a second of a face that drifts. Each of `added` is a function of the times."""
    times = np.arange(0, duration, 0.25)
    drift = lfilter([noise], [1, -0.9], generator.normal(size=(len(UNITS), len(times))))
    strengths = {
        unit: own + added.get(unit, np.zeros_like)(times) for unit, own in zip(UNITS, drift, strict=True)
    }
    return {
        unit: {"times": times.tolist(), "values": one.clip(0, 1).round(3).tolist()}
        for unit, one in strengths.items()
    }


def eventful(generator, smile=0.0):
    """A result with three each of two kinds of event. Only a pill brings a `smile`."""
    moments = {name: generator.uniform(3, 27, 3) for name in ("pill", "door")}

    def smiling(times):
        return smile * ((times > moments["pill"][:, None]) & (times < moments["pill"][:, None] + 2)).any(
            axis=0
        )

    events = [{"time": time, "name": name} for name, times in moments.items() for time in times.tolist()]
    return sparring.Result(duration=30, outcome="won", events=events, series=face(generator, au12=smiling))


def analysed(seed, players, smile=0.0, link=0.0, sets=4):
    """Players differ in both interest and valence. Within one of them, the two correlate by `link`."""
    generator = np.random.default_rng(seed)
    own = generator.multivariate_normal([0, 0], [[1, link], [link, 1]], (players, sets))
    interest, valence = (own + generator.normal(0, 2, (players, 1, 2))).reshape(-1, 2).T
    others = {name: generator.normal(size=len(interest)) for name in ("arousal", "style distance kept")}
    table = pl.DataFrame(
        {"player": np.arange(players).repeat(sets), "interest": interest, "valence": valence, **others}
    )
    rounds = [(player, round) for player in range(players) for round in range(max(1, 10 // players))]
    changes = [
        {"player": player, "round": round, **change}
        for player, round in rounds
        for change in changes_in(eventful(generator, smile), None)
    ]
    return Emotion.of(table, pl.DataFrame(changes))


def false_alarms(runs, players, sets=4):
    """The share of runs on noise in which any reaction, and any relation, is called significant."""
    found = [analysed(seed, players, sets=sets) for seed in range(runs)]
    return [
        np.mean([any(one.is_significant for one in getattr(run, kind)) for run in found])
        for kind in ("reactions", "relations")
    ]


def sore_loser(seed, leeway, rounds=40):
    """A player who frowns through a round if they have lost three of their last six. Gives each round's
    target, true chance of a catch and reason."""
    game = Description(name="cave", knobs=KNOB, goal={"catch_rate": 0.6, "emotion": leeway})
    director, generator, losses, seen = (
        sparring.Director.open(game, data=Store(None), seed=seed),
        np.random.default_rng(seed),
        [],
        [],
    )
    for _ in range(rounds):
        setup = director.next_round("ann")
        seen.append(
            (director.goal_for("ann").catch_rate, expit(1.2 * (setup.knobs["speed"] - 4)), setup.reason)
        )
        losses.append(generator.random() < seen[-1][1])
        frown = 0.6 * (sum(losses[-6:]) >= 3)
        series = face(generator, 10, au4=lambda times, frown=frown: times * 0 + frown)
        director.report(setup, duration=10, outcome="caught" if losses[-1] else "won", series=series)
    return seen


if __name__ == "__main__":
    for players, sets in ((1, 20), (8, 4), (30, 4)):
        print(players, "players: false reactions and relations", false_alarms(400, players, sets))
    found = [analysed(seed, 30, smile=0.2, link=0.5) for seed in range(50)]
    smiles = [
        next(one for one in run.reactions if (one.event, one.signal) == ("pill", "valence")) for run in found
    ]
    print("smile found", np.mean([one.is_significant for one in smiles]))
    links = [run.relations[0] for run in found]
    print(
        "link of 0.5 found, r, covered",
        np.mean([(one.is_significant, one.r, one.low < 0.5 < one.high) for one in links], axis=0),
    )
    for leeway in (None, {"lowest": 0.3, "highest": 0.7}):
        runs = np.array([[step[:2] for step in sore_loser(seed, leeway)] for seed in range(20)])
        late = runs[:, 20:, 1].mean(axis=1)
        print(
            leeway,
            "true catch rate in rounds 21 to 40",
            late.mean().round(3),
            "±",
            (2.09 * late.std(ddof=1) / 20**0.5).round(3),
            "targets",
            runs[..., 0].min(),
            runs[..., 0].max(),
        )
