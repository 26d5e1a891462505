"""A study's data, as tables. docs/formats.md describes them."""

from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from sparring.core.errors import SparringError, reported_as
from sparring.core.files import read_text, replacing
from sparring.core.round import Round
from sparring.expressions.signals.reactions import changes_in
from sparring.expressions.signals.style import style_in
from sparring.store import Participant
from sparring.studies.plan import Cohort
from sparring.studies.running.runner import Runner
from sparring.studies.running.sets import SetScorer, rounds_by_step
from sparring.studies.schedule import Step
from sparring.tables import to_csv, write_csv
from sparring.tables.log import log_of

TABLES = ("participants", "answers", "ratings", "rounds", "sets", "reactions", "readings")
Row = dict[str, Any]


def export_study(
    study: str | Path,
    out: str | Path,
    *,
    cohort: Cohort = "main",
    data: str | Path | None = None,
    seed: int = 0,
) -> dict[str, int]:
    """Write one cohort's participants, answers, ratings, rounds and log as CSV files.

    A table with no rows gets no file. docs/formats.md describes the columns.

    Args:
        study: The study's TOML file.
        out: The folder to write: new, empty, or holding an earlier export of this cohort.
        cohort: "main" or "pilot".
        data: The folder or PostgreSQL URL that the study ran with. By default, the user's data folder.
        seed: For the reference bots, if the study measures interest with them.

    Returns:
        The number of rows in each table, by its name.

    Raises:
        SparringError: If the file is invalid, the cohort is empty, or `out` holds other files.
    """
    with closing(Runner.open(study, data, seed)) as runner:
        return Export(runner, cohort).write(Path(out))


def check_folder(folder: Path, study: str, cohort: Cohort) -> None:
    """Only a newer export of the same data may replace one."""
    with reported_as(folder):
        if not folder.exists() or not any(folder.iterdir()):
            return
    table = folder / "participants.csv"
    if not (table.is_file() and f"\n{study},{cohort}," in read_text(table, 10**9)):
        raise SparringError(
            f"{folder} holds other files than an export of {study}'s {cohort} cohort. Name a new folder."
        )


class Export:
    def __init__(self, runner: Runner, cohort: Cohort) -> None:
        self._runner, self._cohort, self._everyone = runner, cohort, runner.everyone(cohort)
        self._rounds = {one.id: rounds_by_step(runner.conditions, one) for one in self._everyone}

    def write(self, folder: Path) -> dict[str, int]:
        name, store = self._runner.study.name, self._runner.store.name
        if not self._everyone:
            raise SparringError(
                f"{store} has nobody in the {self._cohort} cohort of {name}. Check --data and --pilots. Any "
                "earlier export is left as it is."
            )
        check_folder(folder, name, self._cohort)
        tables = {table: self.table(table) for table in TABLES}
        with reported_as(folder):
            folder.mkdir(parents=True, exist_ok=True)
            for table in (*TABLES, "log"):  # or a stale one could outlive a withdrawal
                if not len(tables.get(table, ())):
                    (folder / f"{table}.csv").unlink(missing_ok=True)
        for table, rows in tables.items():
            if len(rows):
                with replacing(folder / f"{table}.csv") as draft:
                    draft.write_bytes(to_csv(rows, has_prose=True).encode())
        if any(
            round.coverage for steps in self._rounds.values() for rounds in steps.values() for round in rounds
        ):
            write_csv(self._logs(), folder / "log.csv")
        return {table: len(rows) for table, rows in tables.items()}

    def table(self, name: str) -> pl.DataFrame:
        rows_of = dict(
            zip(
                TABLES,
                (
                    self._participant,
                    self._answers,
                    self._ratings,
                    self._played,
                    self._sets,
                    self._reactions,
                    self._readings,
                ),
                strict=True,
            )
        )[name]
        rows = [self._about(one) | row for one in self._everyone for row in rows_of(one)]
        return pl.DataFrame(rows, infer_schema_length=None, strict=False)

    @cached_property
    def _scorer(self) -> SetScorer:
        all_rounds = (
            round for steps in self._rounds.values() for rounds in steps.values() for round in rounds
        )
        return SetScorer(self._runner.conditions, all_rounds)

    def _about(self, one: Participant) -> Row:
        facts = {"participant": one.id, "group": one.group or None, "finished": one.finished_at is not None}
        return {"study": self._runner.study.name, "cohort": one.cohort, "version": one.version, **facts}

    def _participant(self, one: Participant) -> Iterator[Row]:
        study = self._runner.study
        yield {
            "order": None if one.order is None else one.order + 1,
            "consented_at": _moment(one.consented_at),
            "finished_at": _moment(one.finished_at),
            "completion_code": one.code if one.finished_at else None,
            **{f"link {name}": value for name, value in one.link.items()},
            **{
                f"{part} {name}": None
                for part, names in (("before", study.before), ("after", study.after))
                for name in names
            },
            **{
                f"{step.part} {name}": answer
                for _, step, answers in _answered(one, "ask")
                if not step.condition
                for name, answer in answers.items()
            },
        }

    def _answers(self, one: Participant) -> Iterator[Row]:
        for number, step, answers in _answered(one, "choose"):
            places = [place for place in range(number) if one.steps[place]["kind"] == "play"][-2:]
            sets = {
                side: Step(**one.steps[place])
                for side, place in zip(("first", "second"), places, strict=True)
            }
            names = {side: played.condition for side, played in sets.items()}
            figures = {
                f"{side}_{name}": figure
                for (side, played), place in zip(sets.items(), places, strict=True)
                for name, figure in self._scorer.figures(played, self._rounds[one.id][place]).items()
            }
            chosen = names.get(answers["choice"], answers["choice"])
            yield {
                "question": step.part,
                "trial": step.trial,
                **names,
                "chosen": chosen,
                "interest_from": sets["first"].interest,
                **figures,
            }

    def _ratings(self, one: Participant) -> Iterator[Row]:
        for _, step, answers in _answered(one, "ask"):
            for name, answer in answers.items() if step.condition else ():
                rating, text = (answer, None) if isinstance(answer, int) else (None, answer)
                is_repeated = sum(name in part.rate for part in self._runner.study.parts) > 1
                yield {
                    **_where(step),
                    "question": f"{step.part}: {name}" if is_repeated else name,
                    "rating": rating,
                    "text": text,
                }

    def _played(self, one: Participant) -> Iterator[Row]:
        for number, rounds in self._rounds[one.id].items():
            for round in rounds:
                assert round.result
                yield {
                    **_where(Step(**one.steps[number])),
                    "round": round.setup.number,
                    **round.result.model_dump(include={"duration", "outcome", "margin"}),
                    **{f"measure {name}": value for name, value in round.result.measures.items()},
                    **{f"knob {name}": value for name, value in round.setup.knobs.items()},
                    "reason": round.setup.reason,
                }

    def _with_readings(self, one: Participant) -> dict[int, list[Round]]:
        has_any = any(round.expression for rounds in self._rounds[one.id].values() for round in rounds)
        return rounds_by_step(self._runner.conditions, one, traces=True) if has_any else {}

    def _sets(self, one: Participant) -> Iterator[Row]:
        practice = [part.name for part in self._runner.study.parts if part.kind == "practice"]
        for number, rounds in self._with_readings(one).items():
            if (
                number < one.step
                and one.steps[number]["part"] not in practice
                and "valence" in (figures := self._scorer.figures(step := Step(**one.steps[number]), rounds))
            ):
                yield _where(step) | figures | style_in(self._runner.conditions.game, rounds)

    def _reactions(self, one: Participant) -> Iterator[Row]:
        cell = self._runner.conditions.game.description.interest.cell
        for round in chain(*self._with_readings(one).values()):
            assert round.result
            yield from ({"round": round.setup.number, **change} for change in changes_in(round.result, cell))

    def _readings(self, one: Participant) -> Iterator[Row]:
        for round in chain(*self._with_readings(one).values()):
            assert round.result
            moments: dict[float, Row] = {}
            for unit, series in round.result.readings.items():
                for time, strength in zip(series.times, series.values, strict=True):
                    moments.setdefault(time, {"round": round.setup.number, "time": time})[unit] = strength
            yield from moments.values()

    def _logs(self) -> Iterator[pl.DataFrame]:
        """With each condition as a variant."""
        conditions = self._runner.conditions
        for one in self._everyone:
            rounds = [
                round.model_copy(update={"variant": one.steps[number]["condition"]})
                for number, own in rounds_by_step(conditions, one, traces=True).items()
                for round in own
                if round.result and round.result.trace is not None
            ]
            if rounds:
                yield log_of(rounds, conditions.game.description, lambda *_: None).with_columns(
                    cohort=pl.lit(one.cohort)
                )


def _answered(one: Participant, kind: str) -> Iterator[tuple[int, Step, Row]]:
    for number, step in enumerate(one.steps[: one.step]):
        if step["kind"] == kind:
            yield number, Step(**step), one.answers[str(number)]


def _where(step: Step) -> Row:
    return {
        "part": step.part,
        "trial": step.trial,
        "position": step.position or None,
        "condition": step.condition,
    }


def _moment(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
