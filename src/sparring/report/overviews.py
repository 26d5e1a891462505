"""A game, its players, and one of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from sparring.core.context import WILDCARD
from sparring.core.description import Description
from sparring.core.errors import NotFoundError
from sparring.core.round import Round
from sparring.report.pacing.chart import pacing_of
from sparring.report.replay import replay_of
from sparring.report.rounds import FEWEST, Aim, Scorer
from sparring.report.teams import mean_weights, people_in
from sparring.store import Key, Store
from sparring.store.parts import BRAINS, BULK, RECORDING, Parts

GAME_ROUNDS, PLAYER_ROUNDS = 1_000, 100  # the latest
WINDOW = 10  # rounds behind each of a player's figures
POINTS = 20  # on a game's charts
PAGE, CONTEXTS = 20, 30


def of_game(store: Store, game: Description) -> dict[str, Any]:
    with store.population(game.name, game.variant) as population:
        rounds, players = population.rounds(GAME_ROUNDS), population.player_count()
    scorer = Scorer(game, rounds)
    rounds = [
        round for round in rounds if round.setup.mode != "control"
    ] or rounds  # nobody aims at their goal
    size = _point_size(rounds)
    return {
        "description": game.model_dump(exclude={*game.sections, "repertoire", "simulator"}),
        "players": players,
        "rounds": len(rounds),
        **scorer.figures(rounds),
        "rounds_per_point": size,
        "team": mean_weights(game, rounds[-size:]),
        "trend": [{**scorer.figures(part), "knobs": _typical_knobs(game, part)} for part in _parts(rounds)],
        "goals": [_goal_in_game(scorer, aim, own) for aim, own in scorer.by_goal(rounds).items()],
        "contexts": _contexts(game, scorer, rounds),
    }


def of_players(store: Store, game: Description, skip: int) -> dict[str, Any]:
    with store.population(game.name, game.variant) as population:
        scorer, present = Scorer(game, population.rounds(GAME_ROUNDS)), population.players(PAGE + 1, skip)
    players = []
    for one in present[:PAGE]:
        if rounds := last_rounds(store, game, one.player, 2 * WINDOW):
            with store.records(Key(game.name, game.variant, one.player), writing=False) as records:
                about = {"rounds": one.rounds, "preferences": records.preferences().model_dump()}
            players.append({**_summary(game, rounds[-1]), **about, **scorer.figures(rounds)})
    return {"players": players, "next": skip + PAGE if len(present) > PAGE else None}


def of_player(store: Store, game: Description, player: str) -> dict[str, Any]:
    rounds = last_rounds(store, game, player, PLAYER_ROUNDS)
    with store.population(game.name, game.variant) as population:
        scorer = Scorer(game, population.rounds(GAME_ROUNDS))
    return {
        "player": player,
        "window": WINDOW,
        "team": mean_weights(game, rounds[-1:]),
        "people": people_in(game, last_rounds(store, game, player, WINDOW, RECORDING + BRAINS)),
        **scorer.figures(rounds[-2 * WINDOW :]),
        "trend": [
            {**_summary(game, round), **scorer.figures(rounds[max(0, count - WINDOW) : count])}
            for count, round in enumerate(rounds, 1)
        ],
        "goals": [_goal_of_player(scorer, aim, own) for aim, own in scorer.by_goal(rounds).items()],
    }


def of_round(store: Store, game: Description, player: str, number: int) -> dict[str, Any]:
    with store.records(Key(game.name, game.variant, player), writing=False) as records:
        round = records.numbered(number)
    if not (round and round.result):
        raise NotFoundError(f"number: this player has no reported round {number}.")
    return replay_of(round, game) | {"pacing": pacing_of(round, game)}


def last_rounds(
    store: Store, game: Description, player: str, count: int, without: Parts = BULK
) -> list[Round]:
    with store.records(Key(game.name, game.variant, player), writing=False) as records:
        return records.reported(last=count, without=without)


def _point_size(rounds: Sequence[Round]) -> int:
    return min(len(rounds), max(WINDOW, len(rounds) // POINTS))


def _parts(rounds: Sequence[Round]) -> list[Sequence[Round]]:
    """The rounds behind each point of a game's chart. The oldest may have fewer."""
    if len(rounds) < FEWEST:
        return [rounds] if rounds else []
    size = _point_size(rounds)
    return [rounds[max(0, end - size) : end] for end in range(len(rounds), FEWEST - 1, -size)][::-1]


def _goal_in_game(scorer: Scorer, aim: Aim, rounds: Sequence[Round]) -> dict[str, Any]:
    """A goal's trend is cut from its own rounds, which may be few among all."""
    return {
        **scorer.against(aim, rounds),
        "rounds": len(rounds),
        "rounds_per_point": _point_size(rounds),
        "trend": [scorer.against(aim, part) for part in _parts(rounds)],
    }


def _goal_of_player(scorer: Scorer, aim: Aim, rounds: Sequence[Round]) -> dict[str, Any]:
    trend = [
        {**scorer.against(aim, rounds[max(0, count - WINDOW) : count]), "outcome": round.result.outcome}
        for count, round in enumerate(rounds, 1)
        if round.result
    ]
    return {**scorer.against(aim, rounds[-2 * WINDOW :]), "trend": trend}


def _contexts(game: Description, scorer: Scorer, rounds: Sequence[Round]) -> list[dict[str, Any]]:
    """The most played, with one row for all that match a pattern. Then those of them that have figures."""
    named: dict[str | None, list[Round]] = defaultdict(list)
    matched: dict[str | None, list[Round]] = defaultdict(list)
    for round in rounds:
        key = game.context_key(round.context)
        if key and WILDCARD in key:
            named[key].append(round)
            matched[round.context].append(round)
        else:
            named[round.context].append(round)
    with_figures = {name: own for name, own in matched.items() if len(own) >= FEWEST and name not in named}
    return [
        {
            "name": name,
            "contexts": len({round.context for round in own}),
            "rounds": len(own),
            **scorer.figures(own),
        }
        for groups in (named, with_figures)
        for name, own in sorted(groups.items(), key=lambda group: -len(group[1]))[:CONTEXTS]
    ]


def _summary(game: Description, round: Round) -> dict[str, Any]:
    assert round.result
    setup = round.setup.model_dump(include={"player", "number", "mode", "knobs", "reason"})
    mood, aimed_at = round.expression.mood if round.expression else None, game.stated_targets
    return {
        **setup,
        "context": round.context,
        "mood": mood,
        **round.result.model_dump(include={"outcome", "duration", "margin"}),
        "measures": {name: value for name, value in round.result.measures.items() if name in aimed_at},
    }


def _typical_knobs(game: Description, rounds: Sequence[Round]) -> dict[str, Any]:
    """The mean of a number, and the commonest of a choice."""
    typical: dict[str, Any] = {}
    for name, knob in game.knobs.items():
        settings = [one for round in rounds if knob.allows(one := round.setup.knobs.get(name, ""))]
        if settings:
            typical[name] = (
                Counter(settings).most_common()[0][0] if knob.choices else fmean(map(float, settings))
            )
    return typical
