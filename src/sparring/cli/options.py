"""Options that several commands share."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from sparring.core.errors import reported_as

if TYPE_CHECKING:
    from sparring.core.goal import Formula

GameName = Annotated[str, Argument(metavar="GAME", help="The game: pacman.")]
RulesName = Annotated[str | None, Option("--rules", metavar="NAME", help="2007, arcade or berkeley.")]
Maze = Any  # `mazes.with_maze` makes options of it; the class is slow to import
Ghosts = Annotated[
    int | None, Option("--ghosts", metavar="N", help="How many. Default: one per G in the maze.")
]
Bot = Annotated[
    str,
    Option(
        "--player",
        metavar="NAME|FILE.py:FUNCTION",
        help="cost-based, rule-based, advanced, conqueror, manager, wanderer, "
        "your own function, or MODEL.json:PLAYER for a fitted twin.",
    ),
]
Person = Annotated[str, Option("--player", metavar="NAME", help="Whose history this is.")]
Data = Annotated[
    str | None,
    Option(
        "--data", metavar="DIR|URL", help="A folder or PostgreSQL URL for rounds. Default: your data folder."
    ),
]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same result.")]
AsJson = Annotated[bool, Option("--json", help="Write only JSON to standard output.")]

Three = tuple[float, float, float] | None
Weights = Annotated[
    Three,
    Option(
        "--weights", metavar="T S H", help="Of challenge, behaviour and spatial diversity. Default: 1 2 3."
    ),
]
Powers = Annotated[Three, Option("--powers", metavar="T S H", help="Of the same terms. Default: 0.5 1 4.")]
Entropy = Annotated[
    str | None,
    Option("--entropy", metavar="visits|cells", help="What normalises the entropy. Default: visits."),
]
PerformanceWeights = Annotated[
    tuple[float, float] | None,
    Option("--performance-weights", metavar="A B", help="Of catches and of pellets denied. Default: 1 1."),
]


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def formula_from(**options: Any) -> "Formula":
    from sparring.core.goal import Formula

    with reported_as("The formula"):
        return Formula(**given(**options))
