"""Reading a ladder's file."""

from pathlib import Path
from unicodedata import normalize

from sparring_client.ladder.experiment import DIGITS, ladder_of
from sparring_client.shapes import NUMBER, PACING_SHAPE, fits
from sparring_client.values import parse_json, plain_copy


def _numeric(names):
    return dict.fromkeys(names.split(), NUMBER)


LINE_SHAPE = [NUMBER] * 4
AIM_SHAPE = {"catch_rate": NUMBER, "measure?": str, "target?": NUMBER}
HINT_SHAPE = {"name": str, "caught": bool, "in_context": {"*": NUMBER}}
HINT_SHAPE.update(_numeric("unit usual per_level tilt spread strength"))
TRACKING_SHAPE = {
    **_numeric("spacing cells variance drift anybody unusual handover improving trend believed loudest"),
    **_numeric("most_pull new_habit thrown_excuse patience most_patience fading thrown_below thrown_share"),
    **_numeric("fewest_losses hysteresis"),
    "practice": [NUMBER],
    "hints": [HINT_SHAPE],
    "quitters": [[NUMBER] * 3],
    "loss_rates": [NUMBER],
    "sooner_in": {"*": NUMBER},
}
HYPOTHESIS_SHAPE = {**_numeric("slope variance drift"), "noise": [[NUMBER] * 3]}
LADDER_SHAPE = {
    "format": NUMBER,
    "game": str,
    "version": str,
    "rungs": [{"difficulty": NUMBER, "reach": [NUMBER] * 2, "knobs": dict, "brains": dict}],
    "skill": _numeric("variance drift"),
    "spans": {"*": NUMBER},
    "brains": dict,
    "personalities?": dict,
    **AIM_SHAPE,
    "challenge_step?": NUMBER,
    "contexts": {"*": {**AIM_SHAPE, "difficulty": NUMBER, "variance?": NUMBER}},
    "patterns?": [{**AIM_SHAPE, "parts": [str], "limits": str, "ramp?": (LINE_SHAPE, None)}],
    "unseen?": {"*": {**_numeric("difficulty variance"), "families": {"*": LINE_SHAPE}}},
    "limits?": {
        "*": {"knobs": {"*": list}, "levels": [NUMBER], "rungs": [NUMBER] * 2, "pacing?": PACING_SHAPE}
    },
    "tracking?": (TRACKING_SHAPE, None),
    "measures?": {"*": {**_numeric("unit scale"), "added": [NUMBER], "hypotheses": [HYPOTHESIS_SHAPE]}},
    "repertoire?": [[dict]],
    "pacing?": PACING_SHAPE,
    "experiment?": {
        "name": str,
        "groups": [{"label": str, "limit": NUMBER, "adapts": bool, "changes": dict}],
    },
}
NEWEST_FORMAT = 3


def read_ladder(given, game):
    """From a path or a dict. Raises ValueError unless the game can play on it."""
    if given is None:
        return None
    is_file = not isinstance(given, dict)
    ladder = parse_json(Path(given).read_bytes()) if is_file else plain_copy(given)
    if fault := _fault_in(ladder, game):
        raise ValueError(f"{given}: {fault}" if is_file else fault)
    return ladder


def _fault_in(ladder, game):
    refusal, advice = f"This is not a ladder of {game}", "Make one with `sparring export`."
    if not isinstance(ladder, dict):
        return f"{refusal}: it is not a JSON object. {advice}"
    if fits(ladder, {"format": NUMBER}) and ladder["format"] > NEWEST_FORMAT:
        return "This ladder has a newer format. Update Sparring's client in your game."
    if fits(ladder, {"game": str}) and normalize("NFC", ladder["game"]) != normalize("NFC", game):
        return f"{refusal}, but of {ladder['game']}. Check the game's name."
    field = _damaged_field(ladder)
    return field and f"{refusal}: its `{field}` is missing or malformed. {advice}"


def _damaged_field(ladder):
    for field, shape in LADDER_SHAPE.items():
        if not fits(ladder, {field: shape}):
            return field.rstrip("?")
    for aim in [ladder, *ladder["contexts"].values(), *ladder.get("patterns", [])]:
        if aim.get("measure") and not ("target" in aim and aim["measure"] in ladder.get("measures", {})):
            return "measure" if "target" in aim else "target"
    for pacing in filter(None, [one.get("pacing") for one in [ladder, *ladder.get("limits", {}).values()]]):
        if not _can_pace(pacing):
            return "pacing"
    if "experiment" in ladder and not _can_split(ladder):
        return "experiment"
    return None if ladder["rungs"] else "rungs"


def _can_split(ladder):
    groups = ladder["experiment"]["groups"]
    takes_all = any(group["limit"] >= 16**DIGITS for group in groups)
    return takes_all and not any(_damaged_field(ladder_of(ladder, group)) for group in groups)


def _can_pace(pacing):
    """Or a mistake would show only in the middle of a round."""
    for knob in pacing["knobs"].values():
        low, _, _, high = sorted(knob[end] for end in ("easy", "hard", "easiest", "hardest"))
        if (knob["logarithmic"] and low <= 0) or (
            knob["choices"] and not 0 <= low <= high <= len(knob["choices"]) - 1
        ):
            return False
        if knob["easiest"] == knob["hardest"]:
            return False
    return not pacing["waves"] or pacing["waves"]["cycle"] > 0
