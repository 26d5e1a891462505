"""Taking players' names, rounds' ids and secrets out of what is kept of a refused call."""

import re
from collections.abc import Collection, Iterable
from typing import get_args

from sparring.core.goal import Challenge
from sparring.core.round import OUTCOMES, ROLES, Origin
from sparring.core.setup import Mode

GAP = "…"
LONGEST = 500  # characters of an error
MOST_SEGMENTS = 10  # of a path
VALUES = {*OUTCOMES, *ROLES, *get_args(Challenge), *get_args(Origin), *get_args(Mode)}
PATH_WORDS = re.compile(
    r"|api|v\d|(game|player|round|result|rating|checkpoint|preference|reading)s?"
    r"|exchange|health|ladder|traffic|export"
)
QUOTED = re.compile(r"""(?<!\w)(['"])((?:\\.|(?!\1).)*)(?:\1|$)""")  # its end may have been cut off
KEYED = re.compile(r"\b(tokens|fitness|measures|series|brains|personalities|inputs)\.(.*)(?=: )")
UNQUOTED = re.compile(
    r"(?<=: round ).*(?= (was never|has been|is already))"
    r"|(?<=the trace has ).*(?= at \()|(?<!\S)(?=\S*\d)[\w~+/=-]{32,}"
)


def redact_error(error: str, secrets: Iterable[str], player: str, choices: Collection[object]) -> str:
    """A message quotes what it was sent, so all that is quoted goes but the API's values and `choices`.

    So does any other key of a table whose keys are the game's to choose, since it may be a player's name.
    """
    error = QUOTED.sub(
        lambda found: found[0] if found[2] in VALUES or found[2] in choices else GAP,
        without_secrets(error, secrets)[: 4 * LONGEST],
    )
    error = KEYED.sub(lambda found: found[0] if found[2] in choices else f"{found[1]}.{GAP}", error)
    field, colon, cause = UNQUOTED.sub(GAP, error).partition(": ")
    if player and colon:  # as in a body whose fields are players
        field = f".{field}.".replace(f".{player}.", f".{GAP}.")[1:-1]
    return (field + colon + cause)[:LONGEST]


def redact_path(path: str, games: Collection[str]) -> str:
    """Only the API's own words stay, since in a wrong path a name may be anywhere."""
    segments = path.split("/", MOST_SEGMENTS)
    return "/".join(
        one if before not in ("player", "players") and (one in games or PATH_WORDS.fullmatch(one)) else GAP
        for before, one in zip(["", *segments], segments, strict=False)
    )


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, GAP)
    return text
