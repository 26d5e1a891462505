"""Ordinary players' awkward habits, on the benchmark's cases. Each is tried on a director and on a ladder."""

import numpy as np
import pytest
from awkward import GOAL, SPEED, Served, always, crowded, dungeon, honest, run, seated, true_rate

from sparring import Description, Director
from sparring.adapt.methods.live import Live
from sparring.store import Store

pytestmark = pytest.mark.slow
both_ways = pytest.mark.parametrize("way", ["director", "ladder"])


def open_described(**keys):
    return Director.open(Description(name="dungeon", version="1", **keys), data=Store(None))


def speeds_of(player, result_of, rounds):
    return [player.play(result_of)["enemy_speed"] for _ in range(rounds)]


def means(case, way, seeds):
    return {name: values.mean() for name, values in run(case, way, range(seeds)).items()}


@both_ways
@pytest.mark.parametrize("case", ["gives_up", "starts_giving_up", "interrupted"])
def test_a_player_who_quits_is_kept_near_the_goal(case, way):
    assert means(case, way, 30)["miss"] < 0.12


@both_ways
def test_quits_ease_the_game_and_never_harden_it(way):
    with seated(way, dungeon()) as player:
        for _ in range(4):
            player.play(always("won"))
        speeds = [player.play(always("quit"))["enemy_speed"] for _ in range(30)]
    assert np.diff(speeds).max() <= 0 and speeds[-1] == 1


@both_ways
def test_a_run_of_narrow_wins_never_leaves_the_game_easier(way):
    found = means("narrow_wins", way, 1)
    assert found["largest fall in speed"] == 0 and found["speed at the end"] > 5


@both_ways
def test_a_comfortable_win_counts_for_more_than_a_narrow_one(way):
    def after(margin):
        with seated(way, dungeon()) as player:
            return [player.play(always("won", margin=margin)) for _ in range(2)][-1]["enemy_speed"]

    assert 3 <= after(0.02) < after(1.0) - 0.5


@both_ways
@pytest.mark.parametrize("case", ["child_takes_over", "adult_takes_over"])
def test_a_handover_is_followed(case, way):
    found = run(case, way, range(5))
    assert found["speed moved after three rounds"].min() > 1 and found["miss after ten"].mean() < 0.2


@both_ways
def test_no_knob_goes_against_a_streak(way):
    director, dice = crowded(dungeon(), np.random.default_rng(0), 8, telling=True), np.random.default_rng(1)
    outcomes = np.repeat(dice.choice(["won", "caught"], 12), 3)
    with seated(way, director) as player:
        speeds = [
            player.play(always(one, dice.uniform(20, 90), margin=dice.random()))["enemy_speed"]
            for one in outcomes
        ]
    assert (np.diff(speeds) * np.where(outcomes[:-1] == "won", 1, -1) >= 0).all() and np.ptp(speeds) > 1


@both_ways
def test_bots_say_nothing_of_how_good_people_are(way):
    assert means("after_bots", way, 1)["first catch rate"] == pytest.approx(GOAL, abs=0.05)


def test_bots_do_teach_what_a_knob_does():
    director, dice = dungeon(speed={"low": 1.0, "high": 6.0, "start": 3.0}), np.random.default_rng(0)
    for number in range(8):
        bot, result_of = Served(director, f"bot{number}"), honest(1.5, dice)
        for _ in range(20):
            bot.play(lambda knobs, result_of=result_of: result_of(knobs) | {"origin": "pilot"})
    rungs = director.ladder().rungs
    assert rungs[0].knobs["enemy_speed"] < 1.5 and rungs[-1].knobs["enemy_speed"] > 5.5
    assert true_rate(director.preview("ann").knobs, 0) == pytest.approx(GOAL, abs=0.05)


@both_ways
def test_a_wrong_direction_is_overruled_and_reported(way, caplog):
    found = means("wrong_direction", way, 2)
    assert found["miss in rounds 10 to 20"] < 0.15 and found["reported"] == 1
    assert 'enemy_speed.harder is "down"' in caplog.text


def test_one_wrong_direction_among_two_stops_being_obeyed():
    potions = {"low": 0, "high": 5, "start": 2, "harder": "up"}
    director = open_described(goal={"catch_rate": GOAL}, knobs={"enemy_speed": SPEED, "potions": potions})

    def rate(knobs, skill):
        return true_rate(knobs, skill + knobs["potions"] - 2)

    rungs = crowded(director, np.random.default_rng(0), 25, 20, rate=rate).ladder().rungs
    assert (rungs[0].knobs["potions"], rungs[-1].knobs["potions"]) == (5, 0)


def test_a_right_direction_is_left_alone_in_a_game_that_everybody_outgrows():
    director, dice = dungeon(), np.random.default_rng(0)
    for number, skill in enumerate(dice.normal(0, 0.5, 14)):
        for practice in np.minimum(0.6 * np.arange(20), 3):
            result_of = honest(
                skill + practice,
                dice,
                lambda knobs, skill: true_rate(knobs, skill + 1.25 * (knobs["enemy_speed"] - 3)),
            )
            Served(director, f"player{number}").play(result_of)
        assert director.findings() == []


def test_a_whole_number_moves_with_the_other_knobs():
    enemies = {"low": 1, "high": 6, "start": 3, "harder": "up"}
    director = open_described(knobs={"enemy_speed": SPEED, "enemies": enemies})
    played = [Served(director).play(always("won")) for _ in range(12)]
    assert next(knobs for knobs in played if knobs["enemies"] > 3)["enemy_speed"] < 4.5


def test_a_right_direction_is_left_alone_among_false_accounts():
    director = crowded(dungeon(), np.random.default_rng(0), 6)
    for number in range(12):
        for _ in range(12):
            Served(director, f"false{number}").play(always("won" if number % 2 else "caught"))
    assert director.ladder().rungs[0].knobs["enemy_speed"] == 1 and director.findings() == []


@both_ways
def test_a_wide_knob_with_no_start_settles(way):
    assert means("wide_knob", way, 4)["miss from round 30"] < 0.15


@both_ways
def test_thrown_rounds_count_for_little(way):
    assert means("throws", way, 2)["fall"] < 0.08


@both_ways
@pytest.mark.parametrize("case", ["fifth_throw", "fifth_lose", "fifth_cheat"])
def test_a_fifth_of_false_accounts_hardly_move_a_newcomer(case, way):
    assert means(case, way, 1)["moved by"] < 0.08


@both_ways
@pytest.mark.parametrize("case", ["nearly_all_cheat", "nearly_all_mostly_win"])
def test_no_share_of_false_accounts_takes_a_newcomer_to_an_extreme(case, way):
    assert 0.1 < means(case, way, 1)["newcomer's catch rate"] < 0.8


def test_nor_under_a_goal_on_the_duration():
    goal = {"measure": "duration", "target": 45, "harder": "down"}
    director = open_described(goal=goal, knobs={"enemy_speed": SPEED})
    for number in range(12):
        speeds_of(Served(director, f"false{number}"), always("caught", 1.5), 8)
    assert director.preview("ann").knobs["enemy_speed"] > 2.5


@both_ways
def test_somebody_who_really_dies_fast_is_eased_in_the_end(way):
    with seated(way, crowded(dungeon(), np.random.default_rng(0), 10)) as player:
        speeds = speeds_of(player, always("caught", 3), 12)
    assert speeds[1] > speeds[0] - 0.15 and speeds[-1] < 1.2


@both_ways
def test_narrow_wins_through_new_levels_never_leave_the_game_easier(way):
    with seated(way, crowded(dungeon(), np.random.default_rng(0), 10, telling=True)) as player:
        speeds = [player.play(always("won", 60, margin=0.05), name)["enemy_speed"] for name in "abcdefghij"]
    # Each level is new, so what the pool has fitted of practice may still move it by a rung.
    assert min(speeds) > speeds[0] - 0.15 and speeds[-1] > speeds[0] + 0.5


@both_ways
def test_a_pilots_rounds_under_a_persons_name_do_not_move_them(way):
    with seated(way, dungeon()) as player:
        weak = speeds_of(player, honest(-2, np.random.default_rng(0)), 20)[-1]
        speeds_of(player, always("won", origin="pilot"), 5)
        assert speeds_of(player, always("won"), 1)[0] == pytest.approx(weak, abs=0.3)


def test_a_partys_wins_do_not_make_a_losers_own_game_harder():
    director, speeds = dungeon(), []
    for _ in range(8):
        speeds += speeds_of(Served(director, "bob"), always("caught"), 1)
        Served(director, ["ann", "bob"]).play(always("won"))
    assert np.diff(speeds).max() <= 0


@both_ways
def test_a_player_who_improves_is_followed_with_half_a_staircases_lag(way):
    assert means("improves", way, 20)["rate in rounds 11 to 25"] > 0.3 - (0.3 - 0.11) / 2


def test_thousands_of_contexts_call_for_few_fits(monkeypatch):
    fitted, pool = [], Live.pool
    monkeypatch.setattr(Live, "pool", lambda *given: fitted.append(learned := pool(*given)) or learned)
    director, dice = dungeon(), np.random.default_rng(0)
    for number in range(1_000):
        Served(director, f"player{number // 20}").play(honest(0, dice), f"level{number // 2}")
    assert sum(one["rounds"] for one in fitted) < 45 * 1_000  # each round is fitted a bounded number of times
    assert len(fitted[-1]["ratings"][""]["contexts"]["played"]) > 480


def by_level(skill, dice, level):
    return honest(skill - 0.25 * level, dice)


def test_a_new_level_starts_from_what_the_others_have_taught():
    director, dice = dungeon(), np.random.default_rng(0)
    for number, skill in enumerate(dice.normal(1.5, 0.7, 30)):
        for level in dice.permutation(12) + 1:
            Served(director, f"player{number}").play(by_level(skill, dice, level), f"level{level}")
    knobs = director.preview("ann", "level14").knobs
    assert true_rate(knobs, 1.5 - 0.25 * 14) == pytest.approx(GOAL, abs=0.15)
    assert knobs["enemy_speed"] < director.preview("ann", "elsewhere").knobs["enemy_speed"] - 0.7


def test_the_other_knobs_make_up_for_one_that_a_context_bounds():
    director = dungeon(contexts={"tutorial": {"knobs": {"enemy_speed": {"high": 2.0}}}})
    described = director.description.model_copy(
        update={"knobs": director.description.knobs | {"count": director.description.knobs["enemy_speed"]}}
    )
    director = type(director).open(described, data=director.store)
    director.report(director.next_round("ann"), duration=9, outcome="caught")
    free, bounded = (director.preview("ann", context) for context in (None, "tutorial"))
    assert (
        bounded.knobs["enemy_speed"] <= 2 < free.knobs["enemy_speed"]
        and bounded.knobs["count"] > free.knobs["count"]
    )
    assert bounded.forecast == pytest.approx(GOAL, abs=0.01)


def test_a_party_starts_between_its_members_and_each_learns_from_it():
    director, dice = dungeon(speed=SPEED), np.random.default_rng(0)
    for name, skill in (("ann", 2.5), ("bob", -1.5)):
        for _ in range(25):
            Served(director, name).play(honest(skill, dice))

    def speeds():
        return np.array([director.preview(one).knobs["enemy_speed"] for one in ("ann", "bob")])

    before = speeds()
    assert director.preview(["ann", "bob"]).knobs["enemy_speed"] == pytest.approx(before.mean(), abs=0.3)
    for _ in range(5):
        director.report(director.next_round(["ann", "bob"]), duration=60, outcome="won")
    after = speeds()
    assert (after > before + 0.1).all() and after[0] > after[1] + 1.5
