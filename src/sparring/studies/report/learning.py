"""What the preference model found."""

from collections.abc import Iterator

from sparring.report.sections import Section, forest, spread
from sparring.studies.analysis.preference import FOLDS, SHUFFLES, TERMS, Estimate, Preference


def learned(model: Preference, confound: str | None, has_people: bool) -> Iterator[Section]:
    def percent(one: Estimate, form: str = ".0%") -> str:
        return spread(one.value, one.low, one.high, form)

    accuracy = model.accuracy
    order = "first" if model.first_share >= 0.5 else "second"
    baselines = {"play order": f"always picking the {order} one played", "majority": "following the majority"}
    lines = [f"The features predict {percent(accuracy['features'])} of held-out choices."]
    lines += [
        f"That is {'better' if model.beats(name) else 'no better'} than {words}, at "
        f"{accuracy[name].value:.0%}: a gain of {percent(model.gain[name], '+.1%')}."
        for name, words in baselines.items()
    ]
    held = "participants" if has_people else "answers"
    yield Section(
        "Learning what is chosen",
        lines,
        [["predictor", "accuracy"], *([name, percent(one, ".1%")] for name, one in accuracy.items())],
        forest(
            "Held-out choices predicted",
            [(name, one.value, one.low, one.high) for name, one in accuracy.items()],
            0.5,
            ".0%",
        ),
        "Logistic regression on the differences between the two sets' features, with a constant for "
        f"position, from {model.n:,} answers. The {held} are split {SHUFFLES} times into up to {FOLDS} "
        "folds.",
        confound,
    )
    weights = sorted(model.weights.items(), key=lambda pair: -abs(pair[1].value))
    yield Section(
        "The features' weights",
        [],
        [
            ["feature", "log-odds per standard deviation"],
            *([name, percent(one, "+.2f")] for name, one in weights),
        ],
        forest(
            "Log-odds per standard deviation",
            [(name, one.value, one.low, one.high) for name, one in weights],
            0,
        ),
    )
    if terms := model.formula_weights:
        values = [f"{one.value:.2f}" for one in terms]
        ours, theirs = accuracy["learned weights"], accuracy["the paper's weights"]
        lines = [f"These predict {percent(ours)} of held-out choices, and the paper's {percent(theirs)}."]
        if (ours.low or 0) > 0.5:
            lines.append(
                f"To use them, pass --weights {' '.join(values)} to interest, adapt or play, or put "
                f"goal.formula.weights = [{', '.join(values)}] in your game's file."
            )
        else:
            lines.append("That is not clearly above chance, so do not adapt a game by them yet.")
        rows = [
            [name.replace("_", " "), percent(one, ".2f"), paper]
            for name, one, paper in zip(TERMS, terms, "123", strict=True)
        ]
        yield Section(
            "Weights for interest",
            lines,
            [["term", "learned", "the paper's"], *rows],
            method="Never negative, and scaled to sum to 6.",
        )
