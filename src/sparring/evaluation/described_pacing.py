"""What pacing relies on in a game's file."""

from sparring.core.description import Description
from sparring.evaluation.clauses import PartlyKeptError
from sparring.report.pacing import advice


class DescribedWaves:
    def __init__(self, game: Description) -> None:
        self.game = game

    def check_starts(self) -> bool:
        """The live knobs start above their easiest, so the goal can make the waves gentler."""
        if warnings := advice.on_starts(self.game):
            raise PartlyKeptError("\n".join(warnings))
        return True
