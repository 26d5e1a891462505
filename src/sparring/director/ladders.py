"""From the rungs that a method has laid out to the ladder that a game ships."""

from sparring.core.description import Description
from sparring.core.game import Described
from sparring.core.ladder import Ladder, LadderExperiment, LadderGroup, Rung
from sparring.core.setup import Setup


def ladder_for(game: Described, description: Description, rungs: Ladder) -> Ladder:
    """Each group of an experiment has the fields in which its own ladder would differ."""
    ladder = rungs.for_game(description, description.goal)
    if not (experiment := description.experiment):
        return ladder
    usual, groups = ladder.model_dump(mode="json"), []
    for (label, group), limit in zip(experiment.labels.items(), experiment.limits, strict=True):
        played = description.in_group(label)
        own = rungs.for_game(played, played.goal) if group.adapt else _unadapted(rungs, played, game.start)
        fields = own.model_dump(mode="json", exclude={"format"})
        changes = {name: value for name, value in fields.items() if value != usual.get(name)}
        removed = dict.fromkeys(usual.keys() - fields.keys() - {"format"})
        groups.append(LadderGroup(label=label, limit=limit, adapts=group.adapt, changes=changes | removed))
    return ladder.model_copy(
        update={"format": 3, "experiment": LadderExperiment(name=experiment.name, groups=groups)}
    )


def _unadapted(rungs: Ladder, game: Description, start: Setup) -> Ladder:
    """The start as the one rung. Contexts still bound it, but nothing paces it or changes its opponents."""
    one_rung = {
        "rungs": [Rung(difficulty=0, reach=(0, 0), knobs=start.knobs)],
        "brains": start.brains,
        "personalities": start.personalities,
        "measures": {name: one.model_copy(update={"added": [0.0]}) for name, one in rungs.measures.items()},
        "limits": {},
    }
    still = {name: knob.model_copy(update={"live": False}) for name, knob in game.knobs.items()}
    return rungs.model_copy(update=one_rung).for_game(
        game.model_copy(update={"knobs": still, "repertoire": None}), game.goal
    )
