"""Recording what changed in a game's file, in a sentence."""

import json
from collections.abc import Iterator

from sparring.core.description import Description, Scale
from sparring.core.seeds import derive
from sparring.report.edits import Outline
from sparring.store import Store

# The keys that a file states, table within table. Each value is its JSON, or else a digest after HIDDEN.

HIDDEN = "#"
LONGEST_VALUE = 80  # characters
MOST_NAMED = 4  # differences in a sentence


def record(store: Store, game: Description) -> None:
    """Unless it is the one last recorded, perhaps by another process."""
    outline = outline_of(game)
    with store.activity(game.name, game.variant) as activity:
        if not _is_news(activity.outline(), outline):  # so that starting waits for no writer
            return
    with store.activity(game.name, game.variant, writing=True) as activity:
        if _is_news(last := activity.outline(), outline):
            activity.add_change("" if last is None else sentence(last, outline), outline)


def outline_of(game: Description) -> Outline:
    """Text in a simulator's table could be secret, so only its digest is kept."""
    keys = game.model_dump(
        mode="json", exclude_unset=True, exclude={"name": True, "version": True, "simulator": {"folder"}}
    )
    if isinstance(game.interest, Scale):  # a simulator has worked it out
        del keys["interest"]
    if game.repertoire:  # as one value, not weight by weight
        keys["repertoire"] = json.dumps(keys["repertoire"], sort_keys=True)
    private = {"simulator", "repertoire", *game.sections}
    return {key: _outline(one, is_private=key in private) for key, one in keys.items() if one is not None}


def sentence(old: Outline, new: Outline) -> str:
    found = list(_differences(old, new, "")) or ["reordered its tables"]
    if (more := len(found) - MOST_NAMED) > 0:
        found[MOST_NAMED:] = [f"and {more} more"]
    return "; ".join(found)


def _is_news(last: Outline | None, outline: Outline) -> bool:
    """Order counts, since the first context that matches is the one that applies."""
    return json.dumps(last) != json.dumps(outline)


def _outline(value: object, *, is_private: bool) -> Outline | str:
    if isinstance(value, dict):
        return {key: _outline(one, is_private=is_private) for key, one in value.items()}
    text = json.dumps(value, ensure_ascii=False)
    is_secret = is_private and isinstance(value, str | list)
    return _digest(text) if is_secret or len(text) > LONGEST_VALUE else text


def _digest(text: str) -> str:
    """Too short to confirm a guess at a secret."""
    return f"{HIDDEN}{derive(text) % 2**24:06x}"


def _differences(old: Outline, new: Outline, within: str) -> Iterator[str]:
    for key in old | new:
        before, after, name = old.get(key), new.get(key), within + key
        if before == after:
            continue
        if after is None:
            yield f"removed {name}"
        elif isinstance(after, dict) and isinstance(before, dict):
            yield from _differences(before, after, f"{name}.")
        elif before is None and isinstance(after, dict) and len(after) == 1:
            yield from _differences({}, after, f"{name}.")
        elif before is None:
            yield f"added {name} = {after}" if _is_shown(after) else f"added {name}"
        else:
            yield (
                f"{name} {before} to {after}" if _is_shown(before) and _is_shown(after) else f"changed {name}"
            )


def _is_shown(value: Outline | str) -> bool:
    return isinstance(value, str) and not value.startswith(HIDDEN)
