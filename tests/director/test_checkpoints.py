"""Checkpoints in a Python game: what changes, what must not, and what is learned afterwards."""

import threading
from contextlib import closing
from pathlib import Path

import during_play
import numpy as np
import pytest
from during_play import ACTIONS, RAID, WOLVES, answer, directing

from sparring import ConflictError, Director, Goal, Result, SparringError
from sparring.adapt.methods.live import Live
from sparring.core.change import MOST_CHANGES, Change
from sparring.core.errors import NotFoundError
from sparring.core.simulator import Bot
from sparring.core.species import Species
from sparring.core.stretches import mean_personalities
from sparring.store import UNBUILT, Store

CHASE = Path(__file__).parents[2] / "examples/chase/chase.toml"
PACK = {"wolf": {"count": 4, **WOLVES}}
WOLF = Species(**WOLVES)
WON = {"duration": 100, "outcome": "won"}


def ranked(*scores):
    return {f"wolf{number}": score for number, score in enumerate(scores, 1)}


def weights(brains, npc):
    return WOLF.weights(brains[npc])


def snapshot_of(director, player):
    with director.players.reading(player) as records:
        return records.learned().snapshot


def trace_of(game, setup, bot=None):
    match = game.match(setup.brains, seed=1)
    match.play_out(Bot(bot or game.bot), events=False)
    return match.result().trace


@pytest.mark.parametrize(("margin", "replaced"), [(None, "12"), (0.9, "12"), (0.55, ""), (0.2, "34")])
def test_the_worst_are_replaced_or_the_best_if_the_player_struggles(margin, replaced):
    director = directing(brains=PACK)
    change = answer(director, director.next_round("ann"), 10, fitness=ranked(1, 2, 3, 4), margin=margin)
    assert sorted(change.brains if change else ()) == [f"wolf{number}" for number in replaced]


def test_lost_rounds_and_a_contexts_goal_count_and_so_does_every_member():
    director = directing(brains=PACK, contexts={"boss": {"catch_rate": 0.9}})
    for _ in range(5):
        director.report(director.next_round("ann"), duration=9, outcome="caught")

    def eases(party, context=None, **parts):
        change = answer(
            director, director.next_round(party, context), 10, fitness=ranked(1, 2, 3, 4), **parts
        )
        return "wolf4" in change.brains

    assert (eases("ann"), eases("bob"), eases(["bob", "ann"])) == (True, False, True)
    assert (eases("bob", margin=0.3), eases("bob", "boss", margin=0.3)) == (True, False)


def test_a_brain_is_judged_only_by_what_it_earned_itself():
    director = directing(brains=PACK)
    setup = director.next_round("ann")
    director.checkpoint(setup, 10, fitness=ranked(0, 0, 50, 50)).result()
    first = director.take_change(setup, 20, fitness=ranked(0, 0, 100, 100))
    assert sorted(first.brains) == ["wolf1", "wolf2"]
    ending = ranked(9, 9, 101, 101)
    assert sorted(director.checkpoint(setup, 100, fitness=ending).result().brains) == ["wolf3", "wolf4"]
    director.report(setup, **WON, fitness=ending)
    (lineage,) = snapshot_of(director, "ann")["brains"].values()
    for side, brains, npcs in [("fitter", first.brains, "12"), ("weaker", setup.brains, "34")]:
        expected = np.mean([weights(brains, f"wolf{number}") for number in npcs], axis=0)
        assert lineage[side] == pytest.approx(expected, abs=1e-4)


def test_brains_that_came_in_at_the_last_moment_are_not_judged():
    lineages = []
    for takes in (True, False):
        director = directing(brains=PACK)
        setup = director.next_round("ann")
        director.checkpoint(setup, 99, fitness=ranked(1, 2, 3, 4)).result()
        assert not takes or director.take_change(setup, 99)
        director.report(setup, **WON, fitness=ranked(1.5, 2.5, 3, 4))
        lineages += snapshot_of(director, "ann")["brains"].values()
    assert lineages[0]["fitter"] == lineages[1]["fitter"]


def test_nothing_is_stored_until_the_report_which_counts_once_and_can_be_rebuilt_from():
    director, parts = (
        directing(brains=PACK, **RAID),
        {"fitness": ranked(1, 2, 3, 4), "measures": {"wounds": 3}},
    )
    setup = director.next_round("ann")
    before = director.dump("ann")
    first, again = (director.checkpoint(setup, 10, **parts).result() for _ in range(2))
    assert first.brains and first.personalities
    assert (again, director.take_change(setup, 10), director.take_change(setup, 10)) == (first, first, None)
    assert director.checkpoint(setup, 20, **parts | {"fitness": ranked(9, 8, 7, 6)}).result()  # never taken
    assert director.dump("ann") == before

    for _ in range(2):
        director.report(setup, **WON, **parts)
    with pytest.raises(ConflictError, match="changes"):
        director.report(setup, **WON, **parts, changes=[first, first])
    (round,) = director.rounds("ann")
    assert (round.setup, round.result.changes, director.take_change(setup, 99)) == (setup, [first], None)
    learned = director.preview("ann")
    with director.players.writing("ann") as records:
        records.save_learned(records.learned()._replace(maker=UNBUILT, snapshot={}))
    assert director.preview("ann") == learned


def test_a_team_counts_for_the_time_that_it_played_and_the_next_steps_from_the_last():
    director = directing(**RAID, goal={"max_step": 0.05})
    setup, striker = director.next_round("ann"), dict(zip(ACTIONS, (1.0, 0.0, 0.0), strict=True))
    change = Change(time=25, personalities={"knight1": striker})
    director.report(setup, **WON, measures={"wounds": 3}, changes=[change])
    mean = mean_personalities(director.rounds("ann")[0])
    assert (mean["knight1"]["strike"], mean["knight2"]["strike"]) == pytest.approx((0.8333, 0.3333), abs=1e-3)
    assert director.preview("ann").personalities["knight1"]["strike"] > 0.94


def test_no_weight_strays_more_than_a_step_from_the_setup():
    director, dice = directing(brains=PACK, **RAID, goal={"max_step": 0.01}), np.random.default_rng(0)
    setup, totals, strays = director.next_round("ann"), np.zeros(4), [0]
    for now in range(1, 60):
        change = answer(director, setup, now, fitness=ranked(*(totals := totals + dice.random(4))))
        strays += [
            np.abs(weights(change.brains, one) - weights(setup.brains, one)).max() for one in change.brains
        ]
    assert 0.1 < max(strays) <= 0.01 * 20 + 1e-4

    director, strays = directing(**RAID, goal={"max_step": 0.1}), [0]
    during_play.raid(director, "ann", np.array([1.0, 0, 0]), dice, checks_in=True)
    for change in director.rounds("ann")[0].result.changes:
        strays += [abs(weight - 1 / 3) for one in change.personalities.values() for weight in one.values()]
    assert 0.05 < max(strays) <= 0.1


@pytest.mark.parametrize(
    "keys", [{"mode": "watch"}, {"mode": "freeze"}, {"control": 1}, {"method": "fixed"}, {}]
)
def test_players_who_are_not_adapted_to_get_no_change(keys):
    director = directing(brains=PACK, **keys)
    setup = director.next_round("ann")
    if not keys:
        director.prefer("ann", frozen=True)
    assert answer(director, setup, 10, fitness=ranked(1, 2, 3, 4)) is None


def test_a_player_who_freezes_keeps_the_npcs_that_were_in_play_last():
    director = directing(brains=PACK)
    change = answer(director, setup := director.next_round("ann"), 10, fitness=ranked(1, 2, 3, 4))
    director.report(setup, **WON)
    director.prefer("ann", frozen=True)
    assert director.next_round("ann").brains == setup.brains | change.brains != setup.brains


def test_changes_are_spaced_out_and_end_while_a_result_can_still_hold_them():
    def is_changed(now, times, inputs=2):
        shape = {
            "count": 2,
            "inputs": [f"input{n}" for n in range(inputs)],
            "hidden": 0,
            "outputs": ["a", "b"],
        }
        director = directing(brains={"wolf": shape})
        setup = director.next_round("ann")
        taken = [Change(time=one, brains=setup.brains, fitness=ranked(0, 0)) for one in times]
        so_far = Result(duration=now, outcome="timeout", fitness=ranked(1, 2), changes=taken)
        return bool(director.adjuster.adjust("ann", setup.id, so_far))

    assert (is_changed(10.5, [10]), is_changed(11, [10])) == (False, True)
    assert (is_changed(1005, [1000]), is_changed(1011, [1000])) == (False, True)
    assert (is_changed(9, [1] * MOST_CHANGES), is_changed(9, [1] * (MOST_CHANGES - 1))) == (False, True)
    assert (is_changed(9, [1] * 13, inputs=4_000), is_changed(9, [1] * 11, inputs=4_000)) == (False, True)


def test_mistakes_are_refused_by_name():
    director = directing(brains=PACK, **RAID)
    setup = director.next_round("ann")
    with pytest.raises(SparringError, match="The checkpoint: fitnes: there is no such field"):
        director.checkpoint(setup, 10, fitnes={})
    for change, message in [
        ({"brains": {"bear": "roam"}}, r"changes\.0\.brains\.bear: the setup has no such NPC"),
        ({"personalities": {"knight1": {"fly": 1}}}, r"changes\.0: .*knight1\.fly"),
    ]:
        with pytest.raises(SparringError, match=message):
            director.report(setup, **WON, changes=[change])
    director.report(setup, **WON)
    assert isinstance(director.checkpoint(setup, 10).exception(), ConflictError)
    director.erase("ann")
    assert isinstance(director.checkpoint(setup, 10).exception(), NotFoundError)


def test_fitness_for_no_npc_of_the_round_is_refused():
    director = directing(brains=PACK)
    setup = director.next_round("ann")
    with pytest.raises(
        SparringError, match=r"no NPC called Wolf_1, Wolf_2\. .* wolf1, wolf2, wolf3, wolf4\."
    ):
        answer(director, setup, 10, fitness={"Wolf_1": 3, "Wolf_2": 1})
    assert answer(director, setup, 20, fitness=ranked(1, 2, 3, 4) | {"bear": 9}).brains


def test_a_slow_answer_holds_up_no_call_and_is_ignored_once_the_npcs_have_changed():
    may_answer = threading.Event()

    class Slow(Live):
        def adjust(self, *arguments):
            assert may_answer.wait(30)
            return super().adjust(*arguments)

    game, fitness = directing(brains=PACK).game, ranked(1, 2, 3, 4)
    with closing(Director(game, Slow(game), Store(None))) as director:
        setup = director.next_round("ann")
        may_answer.set()
        director.checkpoint(setup, 10, fitness=fitness).result()
        may_answer.clear()
        coming = director.checkpoint(setup, 20, fitness=fitness)
        assert director.checkpoint(setup, 30, fitness=fitness) is coming
        director.report(director.next_round("ann"), **WON)
        assert (director.take_change(setup, 31).time, coming.done()) == (31, False)
        may_answer.set()
        assert (coming.result(), director.take_change(setup, 32)) == (None, None)


@pytest.mark.parametrize("bearable", [0.6, -0.4])
def test_a_pack_reaches_a_strangers_level_in_one_round_and_starts_the_next_there(bearable):
    director = directing(brains={"wolf": {"count": 6, **WOLVES}})
    skill = during_play.hunt(director, "ann", bearable, np.random.default_rng(0), checks_in=True)
    following = np.mean([during_play.skill_of(one) for one in director.next_round("ann").brains.values()])
    assert (skill, following) == pytest.approx((bearable, bearable), abs=0.25)


@pytest.mark.slow
def test_allies_lose_less_in_a_strangers_first_round():
    def error(checks_in):
        dice = np.random.default_rng(0)
        return np.mean(
            [during_play.raid(directing(**RAID), "ann", one, dice, checks_in) for one in np.eye(3)]
        )

    assert error(checks_in=True) < error(checks_in=False) - 0.1


@pytest.mark.slow
def test_a_stranger_is_rehearsed_for_and_the_next_round_steps_from_the_change():
    director = Director.open(CHASE, data=Store(None), goal=Goal(catch_rate=0.2, max_step=0.2))
    game, setup = director.game, director.next_round("ann")
    assert answer(director, setup, 5) is None  # with no trace
    trace = trace_of(game, setup, "wanderer")
    director.checkpoint(setup, 5, trace=trace.filter(time=0)).result()  # no move yet is no mistake
    change = answer(director, setup, 5, trace=trace)
    before, after = (game.space.point(one.brains) for one in (setup, change))
    assert np.abs((after - before) / [axis.high - axis.low for axis in game.space.axes]).max() <= 0.2

    def lasts(brains):
        return game.play(
            game.pack(brains)[None], Bot("wanderer"), np.arange(300, dtype=np.uint64)
        ).duration.mean()

    assert lasts(change.brains) > 1.2 * lasts(setup.brains)
    director.report(setup, duration=9, outcome="quit", trace=trace)
    assert director.preview("ann", wait=False).brains == change.brains


@pytest.mark.slow
def test_online_learning_reaches_a_chase_game_with_knobs_and_brains_of_its_own(tmp_path):
    (tmp_path / "level.lay").write_text(CHASE.with_name("level.lay").read_text())
    own = 'knobs.fog = { low = 0, high = 9 }\nbrains.bat = { inputs = ["dx"], outputs = ["a", "b"] }\n'
    (tmp_path / "chase.toml").write_text(own + CHASE.read_text())
    game = Director.open(tmp_path / "chase.toml", data=Store(None)).game
    size = len(game.network.axes)
    untrained = game.network.poised(np.random.default_rng(0).normal(0, 3, size))
    game.opponents = game.network.brains(untrained)
    director = Director.open(game, data=Store(None), method="online")
    setup = director.next_round("ann")
    change = answer(director, setup, 5, trace=(trace := trace_of(game, setup)))
    assert set() < change.brains.keys() <= set(game.npcs)
    director.report(setup, duration=9, outcome="caught", trace=trace)
    played, following = (game.pack(one.brains) for one in (change.laid_over(setup), director.preview("ann")))
    assert np.abs(following - played).sum() < np.abs(following - game.pack(setup.brains)).sum()
