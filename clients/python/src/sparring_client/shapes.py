"""Checking that a file or a reply is sound."""

from sparring_client.values import parse_json

NUMBER = (int, float)
MEMORY_SHAPE = {"ceiling": NUMBER, "trim": NUMBER, "seed": NUMBER, "sums": [NUMBER], "scope": NUMBER}
LIVE_KNOB_SHAPE = {
    "easy": NUMBER,
    "hard": NUMBER,
    "easiest": NUMBER,
    "hardest": NUMBER,
    "start": NUMBER,
    "whole": bool,
    "logarithmic": bool,
    "choices": list,
}
PACING_SHAPE = {
    "waves": ({"peak": NUMBER, "rest": NUMBER, "cycle": NUMBER}, None),
    "knobs": {"*": LIVE_KNOB_SHAPE},
    "scope": NUMBER,
    "arousal": NUMBER,
    "shift": NUMBER,
    "rounds": NUMBER,
    "memory": (MEMORY_SHAPE, None),
}


def fits(value, shape):
    """Whether a value has a shape, which is one of these:

    - a type, None, or "JSON" for the text of an object or an array;
    - a tuple of alternatives;
    - a list of one shape for all items, or of one for each;
    - a dict of shapes by field, where "name?" may be missing and "*" is every field.
    """
    if isinstance(shape, type):
        return isinstance(value, shape)
    if isinstance(shape, tuple):
        return any(fits(value, one) for one in shape)
    if isinstance(shape, list) and isinstance(value, list):
        shapes = shape * len(value) if len(shape) == 1 else shape
        return len(shapes) == len(value) and all(map(fits, value, shapes))
    if isinstance(shape, dict) and isinstance(value, dict):
        fields = dict.fromkeys(value, shape["*"]) if "*" in shape else shape
        return all(_field_fits(value, name, one) for name, one in fields.items())
    if shape == "JSON":
        return isinstance(value, str) and isinstance(parse_json(value), (dict, list))
    return shape is None and value is None


def _field_fits(value, name, shape):
    key = name if name in value else name.rstrip("?")
    return fits(value[key], shape) if key in value else name.endswith("?")
