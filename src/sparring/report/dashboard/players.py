"""The list of players, and the pages of one and of a round. The store has what the table lacks."""

from typing import Literal, get_args

import polars as pl

from sparring.core.description import Description
from sparring.core.errors import NotFoundError
from sparring.core.round import Round
from sparring.report.dashboard.figures import Figures, against_goal, figures_by, figures_of, latest_of
from sparring.report.dashboard.interest import SET
from sparring.report.dashboard.listing import Listing
from sparring.report.dashboard.skill import RECENT, RULE, judgement_of, recent_by_player, recent_rounds
from sparring.report.dashboard.snapshot import Selection, Snapshot
from sparring.report.pacing.chart import pacing_of
from sparring.report.replay import replay_of
from sparring.report.teams import mean_weights, people_in
from sparring.store import Key, Records, Store
from sparring.store.parts import BRAINS, BULK, RECORDING

Flag = Literal["struggling", "bored"]
PlayerOrder = Literal["latest", "name", "rounds", "catch_rate", "quit_rate", "skill", "interest"]

PAGE, ROUNDS = 20, 100  # players in a list, and rounds on a player's page


def all_players(selection: Selection) -> pl.DataFrame:
    """As `recent_by_player`, with how many rounds they have `played`, when last, and how `latest` that is."""
    whole = selection.copies.group_by("player").agg(
        pl.col("turn", "number").max(), played=pl.len(), at=pl.col("played_at").max()
    )
    whole = whole.sort("at", "turn").with_row_index("latest")
    return recent_by_player(selection.copies, selection.snapshot).join(whole, "player")


def of_players(
    selection: Selection, players: pl.DataFrame, listing: Listing, flag: Flag | None, store: Store
) -> Figures:
    """A page of `all_players`."""
    game, listed = selection.snapshot.game, []
    listing = listing._replace(sort="played") if listing.sort == "rounds" else listing
    page, paging = listing.page(players.filter(flag=flag) if flag else players, "player", PAGE)
    copies = selection.copies.filter(pl.col("player").is_in(page["player"].implode()))
    figures = figures_by(recent_rounds(copies), "player", selection.snapshot.goals)
    for one in page.iter_rows(named=True):
        with store.records(Key(game.name, game.variant, one["player"]), writing=False) as records:
            last, preferences = records.page(one["number"] - 1, 1), records.preferences()
        if last and last[0].result:  # unless they have just been erased
            about = {"rounds": one["played"], "at": one["at"], "preferences": preferences.model_dump()}
            listed.append(_summary(game, last[0]) | figures[one["player"]] | judgement_of(one) | about)
    flags = {name: len(players.filter(flag=name)) for name in get_args(Flag)}
    return {**paging, "window": RECENT, "flags": flags, "rule": RULE, "players": listed}


def of_player(snapshot: Snapshot, table: pl.DataFrame, records: Records) -> Figures:
    """From their own rounds in `table`, which may be newer than the snapshot."""
    records.require()
    game, goals, player = snapshot.game, snapshot.goals, records.key.player
    own = snapshot.scored(goals.added_to(table.filter(player=player).sort("number")))
    own = own.with_columns(running=snapshot.scale.of_sets(own, step=1).forward_fill())
    stored = records.reported(last=ROUNDS, without=BULK)
    shown = own.filter(pl.col("number").is_in([one.setup.number for one in stored]))
    judged = [judgement_of(one) for one in recent_by_player(own, snapshot).iter_rows(named=True)]
    points = _running(shown, snapshot)
    return {
        "player": player,
        "window": SET,
        "team": mean_weights(game, stored[-1:]),
        "people": people_in(game, records.reported(last=SET, without=RECORDING + BRAINS)),
        **figures_of(recent_rounds(own).collect(), goals),
        **next(iter(judged), {"recent": 0, "skill": None, "flag": None, "why": None}),
        "rounds": len(own),
        "latest": latest_of(own, game),
        "trend": [
            _summary(game, one) | points[one.setup.number] for one in stored if one.setup.number in points
        ],
        "goals": [
            _goal(shown.filter(goal_place=one), one, snapshot) for one in shown["goal_place"].unique().sort()
        ],
    }


def of_round(store: Store, game: Description, player: str, number: int) -> Figures:
    with store.records(Key(game.name, game.variant, player), writing=False) as records:
        records.require()
        round = records.numbered(number)
    if not (round and round.result):
        raise NotFoundError(f"number: {player!r} has no reported round {number}.")
    return replay_of(round, game) | {"pacing": pacing_of(round, game)}


def _running(rounds: pl.DataFrame, snapshot: Snapshot) -> dict[int, Figures]:
    """By its number, the figures of the few rounds up to each."""
    ends = [rounds.with_columns(end=pl.col("number").shift(-ahead)) for ahead in range(SET)]
    figures = figures_by(pl.concat(ends).drop_nulls("end"), "end", snapshot.goals)
    return {
        number: figures[number] | {"at": at, "outcome": outcome, "interest": interest}
        for number, at, outcome, interest in rounds["number", "played_at", "outcome", "running"].rows()
    }


def _goal(rounds: pl.DataFrame, place: int, snapshot: Snapshot) -> Figures:
    trend = [
        against_goal(one, place) | {"number": number, "at": one["at"], "outcome": one["outcome"]}
        for number, one in _running(rounds, snapshot).items()
    ]
    return against_goal(figures_of(rounds.tail(RECENT), snapshot.goals), place) | {"trend": trend}


def _summary(game: Description, round: Round) -> Figures:
    assert round.result
    aimed_at = game.stated_targets
    return {
        **round.setup.model_dump(include={"player", "number", "mode", "knobs", "reason"}),
        "context": round.context,
        "mood": round.expression.mood if round.expression else None,
        **round.result.model_dump(include={"outcome", "duration", "margin"}),
        "measures": {name: value for name, value in round.result.measures.items() if name in aimed_at},
    }
