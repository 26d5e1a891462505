"""One batch of a table as rows of a log, whether it is long, wide, or only has durations."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

import polars as pl

from sparring.core.description import Settings
from sparring.core.errors import SparringError
from sparring.core.layout import LOG_COLUMNS, Layout
from sparring.core.round import OUTCOMES, ROLES
from sparring.core.words import is_mark
from sparring.tables import LINE, PLACES, Calendar, Table, matched, plain_name
from sparring.tables.log import played
from sparring.tables.log.outcomes import advice_on_outcomes

WEIGHTS = ("challenge_weight", "behaviour_weight", "spatial_weight")
SETTINGS = (*Settings.model_fields, *WEIGHTS)
MARKS = {"valence": pl.Float64, "arousal": pl.Float64, "event": pl.String}  # for a replay's timeline
KEY = ("variant", "player", "round")
ROLE = pl.Enum(ROLES)
PAIRED = ("{}{axis}", "{axis}{}")  # how a wide table may name an actor's columns
ABSENT = "no such column"  # no plain name has a space
TOTALS = r"(?i)^(grand total|totals?|sum|average|mean|median):?$"  # begins a spreadsheet's last rows
NOT_A_PLACE = r"(vel|velocity|speed|dir|direction|rot|rotation|accel|acceleration|scale)$"


class Batch(NamedTuple):
    """Each row's `key` stands for its variant, player and round together."""

    rows: pl.DataFrame  # key, actor, role, time, x, y, state, file, line; and the `split` column
    spare: pl.DataFrame  # the same, with no positions: each moment, if all actors are ignored
    names: pl.DataFrame  # key, variant, player, round, file; and `played`, if a table of rounds says
    facts: pl.DataFrame  # key, time, file, line, outcome, eaten, lasted: of the rows that have any
    untimed: pl.Series  # the keys of rows that stand for a whole round, and do not say how long it lasted
    marks: pl.DataFrame  # key, time and MARKS, in a log that has valence
    settings: Mapping[str, pl.Series]
    heights: tuple[float, float]  # how far y and z range, if both are there and no plane was chosen


class Reader:
    def __init__(self, layout: Layout) -> None:
        self._layout, self.calendar = layout, Calendar(layout.dates)
        self.rounds_calendar = Calendar(layout.dates)  # of the dates in tables of rounds
        self.outcome_advice: str | None = None  # for the first table that lacks the column and needs any
        self._headers: set[tuple[str, ...]] = set()  # that have been looked at for that
        self._spans: dict[str, played.Span | None] = {}  # of each table
        given = {
            name: [one if one in PLACES else plain_name(one) for one in theirs]
            for name, theirs in layout.columns.items()
        }
        # A column that is said to be one thing is not also another, just for its name. But round=player+level
        # leaves the player what it was, and one column may well give both an actor and its role.
        self._taken = {
            one for name, theirs in given.items() if len(theirs) == 1 or name not in KEY for one in theirs
        } - {"actor", "role"}
        self._columns = {name: [ABSENT if name in self._taken else name] for name in LOG_COLUMNS} | given
        self._is_by_round: dict[str, bool] = {}  # of each table, as its first batch shows
        self._split = layout.split and plain_name(layout.split)
        self._wanted = {one for names in self._columns.values() for one in names} | {self._split}
        self._axes = layout.plane or "xy"
        # Polars forgets which number stands for which text once no series of the type is left.
        self._keys = pl.Series([""], dtype=pl.Categorical(pl.Categories.random()))

    def is_wanted(self, name: str) -> bool:
        return name in self._wanted or bool(re.fullmatch(r".+[xyz]", name))

    def read(self, table: Table, file: int) -> Batch:
        column = {name: theirs[0] for name, theirs in self._columns.items()}
        pairs = {} if column["x"] in table and column["actor"] in table else _pairs(table, self._axes)
        if column["outcome"] not in table and (header := tuple(table.titles)) not in self._headers:
            self._headers.add(header)
            advice = advice_on_outcomes(table, self._wanted, self._layout.outcomes)
            self.outcome_advice = self.outcome_advice or advice
        if table.name not in self._is_by_round:
            self._spans[table.name] = self._span(table, column)
            self._is_by_round[table.name] = self._has_a_row_per_round(table, column, pairs)
        if self._is_by_round[table.name]:
            self._check_header(table, column, [])
            return self._rounds(table, file, column)
        needed = ["round", "time"]
        if any(column[axis] in table for axis in self._axes) or (pairs and column["actor"] in table):
            needed += [*self._axes, "actor"] * (not pairs or column["actor"] in table)
            needed += ["role"] * (not (self._layout.roles or pairs))
        self._check_header(table, column, needed)
        if column["actor"] not in table:
            self._check_pairs(table, pairs)
        return self._moments(table, file, column, pairs)

    def _span(self, table: Table, column: Mapping[str, str]) -> played.Span | None:
        """The columns of each round's start and end, if its duration is to come from those."""
        given = self._layout.columns
        start, end = (
            self._columns[ours]
            if ours in given
            else [one for one in usual if one in table and one not in self._taken][:1]
            for ours, usual in (("start", played.STARTS), ("end", played.ENDS))
        )
        if "duration" in given:
            return None
        if "end" in given and not start:
            raise SparringError(f"{table.name}: an end needs a start. Name it with --column start=NAME.")
        if "end" in given or ("start" in given and end and column["duration"] not in table):
            return start, end
        if column["duration"] in table or not (start and end):
            return None
        return (start, end) if played.holds_times(table, (start, end), Calendar(self._layout.dates)) else None

    def _has_a_row_per_round(
        self, table: Table, column: Mapping[str, str], pairs: Mapping[str, object]
    ) -> bool:
        """Then any time, place or actor only says when, where or by whom a round was ended."""
        has_time, has_places = column["time"] in table, column["x"] in table or bool(pairs)
        if self._layout.columns.keys() & {"duration", "end"} or (
            column["duration"] in table and not (has_time and has_places)
        ):
            return True
        ended = self._outcome_words(table, column).is_in([*OUTCOMES, "?"]).fill_null(False)
        told = ended | table.text(column["duration"]).is_not_null()
        if span := self._spans[table.name]:
            told |= ~table.is_blank(span[1][-1])
        if told.is_empty():
            return column["duration"] in table
        if told.sum() <= len(told) / 2:
            return False
        if column["round"] in table or "round" in self._layout.columns:
            names = pl.DataFrame({name: self._joined(table, name) for name in KEY})
            # With no durations, two rows of a round may be its start and its end.
            return names.n_unique() > len(names) * (0.5 if column["duration"] in table else 0.95)
        # With no names to go by: a trail's rows would all tell of the same end.
        end = table.text(column["duration" if column["duration"] in table else "outcome"])
        return not has_places or not has_time or end.rle_id().n_unique() > len(end) / 5

    def _rounds(self, table: Table, file: int, column: Mapping[str, str]) -> Batch:
        """A round that does not say how long it lasted still counts, if it says how it ended."""
        settings = self._settings(table, but=("cell", "tick"))
        table.learn_notation([column["duration"], *settings.values()])
        if span := self._spans[table.name]:
            lasted, length = played.lengths_of(table, span, Calendar(self._layout.dates)), span[1][-1]
        else:
            lasted, length = table.durations(column["duration"]), column["duration"]
        outcome = self._outcomes(table, column)
        is_silent = table.is_blank(length) & table.is_blank(column["outcome"])
        table.spoil(is_silent, length if length in table else column["outcome"], "a value")
        wanted = "a time after the start" if span else "a duration from 0 up"
        table.spoil(is_negative := (lasted < 0).fill_null(False), length, wanted)
        lasted = lasted.set(is_negative, None)
        shared, names = self._shared(table, file, column, lasted.fill_null(0), is_by_round=True)
        dated = shared.select("key", played=self._dates(table)).unique("key", keep="first")
        names = names.update(dated, on="key")
        facts = shared.with_columns(outcome=outcome, eaten=table.numbers(column["eaten"]), lasted=lasted)
        is_told = (lasted.is_not_null() | outcome.is_not_null()) & ~self._totals(table, column)
        ends = shared.filter(is_told).drop_nulls("key")
        rows = _unplaced(pl.concat([ends.with_columns(time=0.0), ends]))
        return Batch(
            rows=rows,
            spare=rows.clear(),
            names=names,
            facts=facts.filter(is_told).drop("split", strict=False),
            untimed=shared["key"].filter(lasted.is_null()),
            marks=_marks(table, shared),
            settings={name: table.different_numbers(theirs) for name, theirs in settings.items()},
            heights=(0, 0),
        )

    def _dates(self, table: Table) -> pl.Series:
        """Of a table's rounds, by a column that the user named or else one with a usual name."""
        given = [self._columns[name] for name in ("time", "start") if name in self._layout.columns]
        usual = [[name] for name in (*played.STARTS, "time", *played.DATES) if name not in self._taken]
        return played.dates_of(table, given + usual, self.rounds_calendar)

    def _totals(self, table: Table, column: Mapping[str, str]) -> pl.Series:
        """Rows that sum up the others would pass for rounds. A name that comes up again is just a name."""
        name, title = next(reversed(table.titles.items()))
        first = table.rows[title]
        words = first if first.dtype == pl.String else pl.repeat("", len(first), eager=True)
        is_total = words.str.contains(TOTALS).fill_null(False) & table.is_blank(column["outcome"])
        if is_total.any():
            table.spoil(is_total := is_total & words.is_unique(), name, "a round, not a summary of others")
        return is_total

    def _moments(
        self, table: Table, file: int, column: Mapping[str, str], pairs: Mapping[str, list[str]]
    ) -> Batch:
        roles = {name: self._role_of_pair(table, name, pair) for name, pair in pairs.items()}
        actors = {name: pair for name, pair in pairs.items() if roles[name] in ROLES}
        clock, axes = self._columns["time"], [column[axis] for axis in self._axes]
        settings = self._settings(table)
        table.learn_notation([*clock, *axes, *chain(*actors.values()), *settings.values()])
        time = table.times(clock, self.calendar)
        if time.has_nulls():
            table.spoil(table.is_blank(clock[-1]), clock[-1], "a value")
        shared, names = self._shared(table, file, column, time, is_by_round=False)
        facts = shared.drop("split", strict=False).with_columns(
            outcome=self._outcomes(table, column),
            eaten=table.numbers(column["eaten"]),
            lasted=pl.lit(None, pl.Float64),
        )
        facts = facts.filter(pl.any_horizontal(pl.col("outcome", "eaten").is_not_null()))
        if not self._split:  # when they were said makes no difference
            facts = facts.unique(["key", "outcome", "eaten"], keep="first", maintain_order=True)
        if pairs:
            parts = [_actor(table, shared, name, roles[name], pair) for name, pair in actors.items()]
        else:
            parts = [self._actors(table, shared, column, axes) if axes[0] in table else _unplaced(shared)]
        unplaced = _unplaced(shared.clear())
        rows = pl.concat(parts or [unplaced]).drop_nulls(["key", "time", "actor", "role"])
        is_ignored = not actors if pairs else rows.is_empty() and self._are_all_ignored(table, column)
        return Batch(
            rows=rows,
            spare=_unplaced(shared.drop_nulls(["key", "time"])) if is_ignored else unplaced,
            names=names,
            facts=facts,
            untimed=shared["key"].clear(),
            marks=_marks(table, shared),
            settings={name: table.different_numbers(theirs) for name, theirs in settings.items()},
            heights=self._heights(table, column, actors) if len(rows) else (0, 0),
        )

    def _settings(self, table: Table, but: Sequence[str] = ()) -> dict[str, str]:
        """The columns that state them."""
        columns = {name: plain_name(name) for name in SETTINGS if name not in but}
        return {name: one for name, one in columns.items() if one in table and one not in self._taken}

    def _check_header(self, table: Table, column: Mapping[str, str], needed: Sequence[str]) -> None:
        given = [*chain(*self._layout.columns.values()), *filter(None, [self._layout.split])]
        missing = [one for one in given if plain_name(one) not in table and one not in PLACES]
        absent = [name for name in needed if column[name] not in table and name not in self._layout.columns]
        if missing or absent:
            fix = f"Name yours with --column {absent[0]}=NAME. " if absent else ""
            fix += "If each file is one round, use --column round=@file. " * ("round" in absent)
            fix += "Or give each actor's role with --role NAME=opponent. " * ("role" in absent)
            fix += "If each row is a round, use --column duration=NAME or outcome=NAME. " * bool(absent)
            if absent and self.outcome_advice:
                fix += f"{self.outcome_advice} "
            if set(missing) & set(self._layout.columns.get("duration", ())):
                fix += "For the time between two columns, use --column start=NAME --column end=NAME. "
            raise SparringError(
                f"{table.name}: no column called {', '.join(missing + absent)}. {fix}"
                f"The header reads {', '.join(reversed(table.titles.values()))[:500]!r}."
            )

    def _check_pairs(self, table: Table, pairs: Mapping[str, list[str]]) -> None:
        """A column that a role was meant for must not go unread."""
        paired, across = {one for pair in pairs.values() for one in pair}, self._axes[0]
        for name, title in table.titles.items():
            is_lone = name.endswith(across) and name not in paired and not name.startswith(tuple(pairs))
            if is_lone and pairs and self._role(title[:-1].rstrip("_. ")) in ROLES:
                raise SparringError(f"{table.name}: the column {title} has no {self._axes[1]} to go with it.")
        if not pairs and any(matched(title, self._layout.roles, ()) for title in table.titles.values()):
            raise SparringError(
                f"{table.name}: name each actor's pair of columns as in enemy1_x and enemy1_y."
            )

    def _shared(
        self, table: Table, file: int, column: Mapping[str, str], time: pl.Series, *, is_by_round: bool
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """What each row's actors have in common, and the names of the rounds."""
        key, names = self._key(table, column, is_by_round)
        number = pl.lit(file, pl.UInt32)
        shared = pl.DataFrame({"key": key, "time": time, "line": table.rows[LINE]}).with_columns(file=number)
        if self._split:
            shared = shared.with_columns(split=table.text(self._split))
        return shared, names.with_columns(file=number, played=pl.lit(None, pl.Float64))

    def _key(
        self, table: Table, column: Mapping[str, str], is_by_round: bool
    ) -> tuple[pl.Series, pl.DataFrame]:
        parts = {name: self._joined(table, name) for name in KEY}
        if is_by_round and parts["round"].null_count() == len(table.rows):
            parts["round"] = table.joined(["@row"])
        table.spoil(parts["round"].is_null(), column["round"], "a value")
        # Rows of one round mostly come together, so only the first of each run is looked at.
        frame = pl.DataFrame(parts)
        starts = frame.select(
            pl.any_horizontal(pl.all().ne_missing(pl.all().shift())) | (pl.int_range(pl.len()) == 0)
        ).to_series()
        firsts = frame.filter(starts).cast(pl.String).with_columns(pl.col("variant", "player").fill_null(""))
        firsts = firsts.with_columns(
            key=pl.concat_str(*KEY, separator="\x1f").cast(self._keys.dtype).to_physical()
        )
        names = firsts.drop_nulls("key").unique("key", keep="first", maintain_order=True)
        return firsts["key"].gather(starts.cum_sum() - 1), names

    def _joined(self, table: Table, name: str) -> pl.Series:
        return table.joined(self._columns[name], whole_path=name == "round")

    def _outcome_words(self, table: Table, column: Mapping[str, str]) -> pl.Series:
        """Ours, `ignore`, or a question mark."""
        words = table.text(
            column["outcome"], lambda word: matched(word, self._layout.outcomes, OUTCOMES) or "?"
        )
        return words.cast(pl.String)

    def _outcomes(self, table: Table, columns: Mapping[str, str]) -> pl.Series:
        words, column = self._outcome_words(table, columns), columns["outcome"]
        if (is_unknown := words == "?").any():
            wanted = f"one of {', '.join(OUTCOMES)} (or name yours, as in --outcome died=caught)"
            table.spoil(is_unknown & ~table.is_blank(column), column, wanted)
        return words.cast(pl.Enum(OUTCOMES), strict=False)

    def _role(self, word: str) -> str | None:
        return matched(word, self._layout.roles, ROLES) or matched(word.rstrip("0123456789_ -"), {}, ROLES)

    def _actors(
        self, table: Table, shared: pl.DataFrame, column: Mapping[str, str], axes: list[str]
    ) -> pl.DataFrame:
        actor, source = self._joined(table, "actor"), column["role" if column["role"] in table else "actor"]
        table.spoil(actor.is_null(), column["actor"], "a value")
        role = table.text(source, lambda word: self._role(word) or "?")
        is_unknown = (role == "?").fill_null(source != column["actor"])
        table.spoil(
            is_unknown, source, f"one of {', '.join(ROLES)} (or name yours, as in --role 'bat*=opponent')"
        )
        state = table.text(column["state"], str.lower)
        rows = shared.with_columns(
            actor=actor.cast(pl.Categorical), role=role.cast(ROLE, strict=False), state=state
        )
        return _placed(table, rows, axes)

    def _are_all_ignored(self, table: Table, column: Mapping[str, str]) -> bool:
        source = column["role" if column["role"] in table else "actor"]
        return (table.text(source, lambda word: self._role(word) or "?") == "ignore").all()

    def _role_of_pair(self, table: Table, name: str, axes: list[str]) -> str:
        title = _without_axis(table.titles[axes[0]])
        if not (role := self._role(title) or self._role(re.sub("pos(ition)?$", "", name))):
            raise SparringError(
                f"{table.name}: the column {table.titles[axes[0]]} holds positions of {title}. "
                f"Give its role, as in --role '{title}=opponent' (or player, ally, ignore)."
            )
        return role

    def _heights(
        self, table: Table, column: Mapping[str, str], pairs: Mapping[str, list[str]]
    ) -> tuple[float, float]:
        third = column["z"] if column["z"] in table else re.sub("y$", "z", column["y"])
        raised = [pair for name, pair in _pairs(table, "yz").items() if name in pairs]
        upright = next(iter(raised), None) if pairs else [column["y"], third]
        if self._layout.plane or not upright or any(one not in table for one in upright):
            return 0, 0
        y, z = (
            table.peek(one).to_frame("v").select(pl.col("v").max() - pl.col("v").min()).item() or 0
            for one in upright
        )
        return y, z


def _actor(table: Table, shared: pl.DataFrame, name: str, role: str, axes: list[str]) -> pl.DataFrame:
    """One of a wide table's."""
    rows = shared.with_columns(
        actor=pl.lit(_without_axis(table.titles[axes[0]]), pl.Categorical),
        role=pl.lit(role, ROLE),
        state=table.text(f"{name}state", str.lower),
    )
    return _placed(table, rows, axes)


def _without_axis(title: str) -> str:
    """Nor the punctuation beside it. A mark that ends the actor's name stays."""
    parts = re.fullmatch(r"(?is)[xyz][\W_]+(.*)|(.*?)([\W_]*)[xyz]|(.*)", title)
    assert parts
    return "".join(filter(None, [parts[1], parts[2], *takewhile(is_mark, parts[3] or ""), parts[4]]))


def _pairs(table: Table, axes: str) -> dict[str, list[str]]:
    """By actor, in a wide table."""
    pairs = {}
    for column in reversed(table.titles):
        for form, name in zip(PAIRED, (column[:-1], column[1:]), strict=True):
            columns = [form.format(name, axis=axis) for axis in axes]
            if name and column == columns[0] and columns[1] in table:
                pairs[name] = columns
    # Beside enemy1_x, enemy1_vel_x is not another actor.
    return {name: pair for name, pair in pairs.items() if not re.search(NOT_A_PLACE, name)}


def _marks(table: Table, shared: pl.DataFrame) -> pl.DataFrame:
    moments = shared.select("key", "time")
    if "valence" not in table:
        return moments.clear().with_columns(pl.lit(None, kind).alias(name) for name, kind in MARKS.items())
    marks = moments.with_columns(
        valence=table.peek("valence"),
        arousal=table.peek("arousal"),
        event=table.text("event").cast(pl.String),
    )
    return marks.filter(pl.any_horizontal(pl.col(MARKS).is_not_null()))


def _placed(table: Table, rows: pl.DataFrame, axes: list[str]) -> pl.DataFrame:
    """Two blank cells say that the actor is not there. A row with a spoiled one is left out."""
    x, y = map(table.numbers, axes)
    rows = rows.with_columns(x=x, y=y)
    if not (x.has_nulls() or y.has_nulls()):
        return rows
    blank = [table.is_blank(axis) for axis in axes]
    for axis, this, other in zip(axes, blank, blank[::-1], strict=True):
        table.spoil(this & ~other, axis, "a number such as 1.5")
    return rows.filter((x.is_not_null() & y.is_not_null()) | (blank[0] & blank[1]))


def _unplaced(rows: pl.DataFrame) -> pl.DataFrame:
    nowhere = pl.lit(None, pl.Float64)
    return rows.with_columns(
        actor=pl.lit("", pl.Categorical),
        role=pl.lit("player", ROLE),
        state=pl.lit(None, pl.Categorical),
        x=nowhere,
        y=nowhere,
    )
