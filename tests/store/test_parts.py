"""Those who show no events, series or brains do not load them. Those who ask get them whole."""

import tracemalloc
from contextlib import closing

import pytest

import sparring
from sparring.core.description import Description
from sparring.report.dashboard import Dashboard
from sparring.server.service.jobs import JOBS
from sparring.store import UNBUILT, Key

GAME = Description(
    name="cave",
    version="1",
    control=0.001,
    actions=["hit", "run"],
    knobs={name: {"low": 1, "high": 6} for name in ("zeal", "aim")},
)
BULK = {
    "events": [{"time": number, "name": "jump"} for number in range(5_000)],
    "series": {"pulse": {"times": [*range(20_000)], "values": [0.5] * 20_000}},
}
BRAIN = {"inputs": ["a"] * 200, "outputs": ["b"] * 100}
BRAIN["layers"] = [{"weights": [[0.5] * 200] * 100, "biases": [0] * 100, "activation": "linear"}]
LITTLE = 600_000  # bytes: less than any of these takes for one round


def rebuild(director):
    with director.store.records(Key("cave", "", "ann")) as records:
        records.save_learned(records.learned()._replace(maker=UNBUILT))
    assert director.preview("ann").snapshot == 4


def peak_of(work):
    work()  # imports and caches
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.fixture
def director(database):
    with closing(sparring.Director.open(GAME, data=database)) as director:
        for _ in range(4):
            setup = director.next_round("ann")
            ending = {"measures": {"z": 0.1, "a": 1e15}, "decisions": [{"chosen": "hit"}]}
            director.report(setup, duration=9, outcome="won", **ending, **BULK)
        yield director


@pytest.mark.slow
def test_pages_lists_and_rebuilding_load_no_bulk(director):
    assert peak_of(lambda: rebuild(director)) < LITTLE
    old = sparring.Setup(brains={"wolf": BRAIN}, version="older")
    for name in "abcd":
        director.receive("ann", name, sparring.Result(duration=9, outcome="won"), old)
    jobs = {"game": ([],), "comparison": (), "players": (), "csv": ("ann",), "player": ("ann",)}
    peaks = {name: peak_of(lambda name=name: JOBS[name](director, *jobs[name])) for name in jobs}
    peaks["listing"] = peak_of(lambda: director.queries.page("ann", 0, 100))
    assert {name: peak for name, peak in peaks.items() if peak > LITTLE} == {}
    assert peak_of(lambda: director.rounds("ann")) > 10 * LITTLE


def test_what_is_left_is_unchanged(director):
    unreported = director.next_round("ann")
    *listed, last = director.queries.page("ann", 0, 100)
    assert (last.setup, last.result) == (unreported, None)
    for light, whole in zip(listed, director.rounds("ann"), strict=True):
        assert (len(whole.result.events), light.result.events) == (5_000, [])
        assert (light.setup, list(light.setup.knobs)) == (whole.setup, ["zeal", "aim"])
        assert list(light.result.measures.items()) == [("z", 0.1), ("a", 1e15)]
    assert [name for name, _ in Dashboard(director.store, GAME).player("ann")["people"]] == [None]
