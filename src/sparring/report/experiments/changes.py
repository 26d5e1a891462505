"""The edits that would make a game's file what one group of its experiment plays."""

import json
import re

from sparring.core.description import Description

SHOWN = 4
NO_WAVES = "no [pacing]"


def changes_for(game: Description, label: str) -> list[str]:
    """Lines of TOML, but for `NO_WAVES`."""
    played = game.in_group(label)
    if played.control > game.control:
        return ['mode = "watch"']
    field = "target" if game.goal.measure else "catch_rate"
    changes = [f"goal.{field} = {played.goal.aim:.15g}"] * (played.goal.aim != game.goal.aim)
    if played.pacing != game.pacing:
        waves = [f"pacing.{key} = {value:.15g}" for key, value in played.pacing or ()]
        changes += waves or [NO_WAVES]
    for key, own in played.contexts.items():
        if own is (usual := game.contexts[key]):
            continue
        place = (
            f"contexts.{key if re.fullmatch('[A-Za-z0-9_-]+', key) else json.dumps(key, ensure_ascii=False)}"
        )
        if getattr(own, field) != getattr(usual, field):
            changes.append(f"{place}.{field} = {getattr(own, field):.15g}")
        if own.ramp and own.ramp != usual.ramp:
            changes.append(f"{place}.ramp.to = {own.ramp.to:.15g}")
    return changes


def in_words(changes: list[str]) -> str:
    shown = ["no `[pacing]`" if one == NO_WAVES else f"`{one}`" for one in changes[:SHOWN]]
    return listed(shown + [f"{len(changes) - SHOWN:,} more for contexts"] * (len(changes) > SHOWN))


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
