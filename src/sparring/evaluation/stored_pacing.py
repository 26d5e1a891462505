"""What pacing relies on, as far as a game's stored rounds show it."""

from sparring.core.description import Description
from sparring.core.errors import SparringError
from sparring.evaluation.clauses import AbsentError, PartlyKeptError
from sparring.evaluation.pacing_clock import judge_clock, judge_length
from sparring.report.pacing.stored import FEWEST_SECONDS, PacedRounds
from sparring.store import Store


class StoredPacing:
    def __init__(self, game: Description, store: Store) -> None:
        self.game, self.place, self.rounds = game, store.name, PacedRounds.latest(store, game)

    def check_clock(self) -> bool:
        """In stored rounds, `pace` is given the seconds since the round began."""
        if not self.rounds.paced:
            raise AbsentError("No round has been paced with today's knobs.")
        return judge_clock(self.rounds.clock)

    def check_stress_moves(self) -> bool:
        """In stored rounds, stress is given, and moves between 0 and 1."""
        if fault := self.rounds.stress_fault:
            raise SparringError(fault)
        if self.rounds.seconds < FEWEST_SECONDS:
            raise AbsentError(
                f"{self.place} has under {FEWEST_SECONDS} seconds of paced play with today's knobs. Play "
                "some rounds and name their folder with --data, or give the game a simulator."
            )
        return True

    def check_knobs_move_stress(self) -> bool:
        """In stored rounds, stress rises after the live knobs are made harder."""
        if fault := self.rounds.knob_fault:
            raise SparringError(fault)
        if doubt := self.rounds.knob_doubt:
            raise PartlyKeptError(doubt)
        if not self.rounds.do_knobs_work:
            raise AbsentError(
                "These rounds do not show that any live knob affects stress. More or longer ones may, unless "
                "stress follows a script and not the knobs. With a simulator, `check` can tell."
            )
        return True

    def check_range(self) -> bool:
        """In stored rounds, the live knobs' range does not keep stress from the peak or the rest."""
        if not self.game.pacing:
            raise AbsentError("The game's file has no `pacing`, so there are no waves.")
        if not self.rounds.long_courses:
            raise AbsentError("No round has lasted two cycles.")
        if faults := self.rounds.range_faults:
            raise PartlyKeptError("\n".join(faults))
        return True

    def check_length(self) -> bool:
        """Stored rounds are long enough for the waves."""
        return judge_length(self.rounds.clock, self.game.pacing)
