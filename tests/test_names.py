"""Names in scripts that are written with marks and joiners, from a game's file to its clients."""

from contextlib import closing
from unicodedata import normalize
from urllib.parse import quote

import polars as pl
import pytest
from playwright.sync_api import expect

import sparring
from sparring import Director, SparringError
from sparring.core.ladder import Ladder
from sparring.server.service.jobs import ServiceConfig
from sparring.studies.running import Runner

from fixtures.service import ADMIN_KEY, GAME_KEY, KEYS

WHOLE = "Hầm ngục"
APART = normalize("NFD", WHOLE)
NAMES = {
    "Devanagari": "कालकोठरी",
    "Thai": "คุกใต้ดิน",
    "Tamil": "நிலவறை விளையாட்டு",
    "Persian": "سیاه\u200cچال",  # noqa: RUF001
    "Sinhala": "ක්\u200dරීඩාව",
    "Tibetan": "རྩེད་མོ",
    "decomposed": APART,
}
GAME = """
name = "{0}"
actions = ["{0}", "b"]
contexts."{0}".catch_rate = 0.7
knobs."{0}" = {{ low = 1, high = 6, harder = "up" }}
knobs.pick = {{ choices = ["{0}", "b"] }}
slots."{0}" = {{ count = 2, actions = ["{0}", "b"] }}
attributes."{0} x".worst = 5
"""
STUDY = """
name = "{0}"
game = "game.toml"
interest = "rounds"
consent = "Yes?"
after = ["{0}"]
questions."{0}".text = "Why?"
conditions = {{ "{0}".knobs.pick = "{0}", b.knobs.pick = "b" }}
parts = [{{ name = "{0}", kind = "pairs", conditions = ["{0}", "b"], rounds = 1 }}]
"""
WON = {"duration": 9, "outcome": "won"}


@pytest.fixture
def write(tmp_path):
    def write(text, name="game.toml"):
        (file := tmp_path / name).write_text(text, encoding="utf-8")
        return file

    return write


def named(name):
    return f'name = "{name}"\ncontrol = 0.5\nknobs.speed = {{ low = 1, high = 6 }}'


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_a_game_plays_imports_and_exports(name, write, tmp_path):
    file = write(GAME.format(name))
    sparring.import_attempts(file, pl.DataFrame({"player": "bo", "outcome": "won", name: 5, "pick": name}))
    with closing(Director.open(file)) as director:
        assert director.rounds("bo")[0].setup.knobs == {name: 5, "pick": name}
        setup = director.next_round(name, name)
        director.report(setup, **WON, measures={f"{name} x": 1}, decisions=[{"chosen": name}])
        assert (list(setup.personalities[f"{name}1"]), len(director.rounds(name))) == ([name, "b"], 1)
        director.ladder().save(tmp_path / "ladder.json")
    ladder = Ladder.load(tmp_path / "ladder.json")
    assert (ladder.game, name in ladder.contexts, name in ladder.rungs[0].knobs) == (name, True, True)


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_a_study_runs_and_exports(name, write, tmp_path):
    write(GAME.format(name))
    with closing(Runner.open(file := write(STUDY.format(name), "study.toml"))) as runner:
        runner.enrol("p1", "main", {})
        for _ in range(2):
            runner.report("p1", runner.next_round("p1")[1].id, sparring.Result(**WON))
        runner.answer("p1", 2, {"choice": "first"})
        runner.answer("p1", 3, {name: name})
    sparring.export_study(file, tmp_path / "out")
    (answer,) = pl.read_csv(tmp_path / "out" / "answers.csv").to_dicts()
    assert (answer["question"], {answer["first"], answer["second"]}) == (name, {name, "b"})
    assert pl.read_csv(tmp_path / "out" / "participants.csv")[f"after {name}"].to_list() == [name]


@pytest.mark.parametrize("name", ["a/b", "a%b", ".a", "\u0301a", "\u200ca", "a\u202eb", "a\u200bb", "<a>"])
def test_what_suits_no_path_is_still_refused(name, write):
    with pytest.raises(SparringError, match="name: a game's name has only"):
        Director.open(write(named(name)))


def test_respelling_accents_keeps_the_history_and_the_control_group(write, database):
    modes = []
    for number, name in enumerate([APART, WHOLE, APART], 1):
        with closing(Director.open(write(named(name)), data=database)) as director:
            director.report(setup := director.next_round("ann"), **WON)
            assert (setup.number, director.ladder().rounds, director.ladder().game) == (number, number, name)
            modes.append([director.preview(player).mode for player in "abcdefghijkl"])
            assert number < 3 or director.erase("ann") == 3
    assert modes[0] == modes[1]
    with pytest.raises(SparringError, match="also called"):
        ServiceConfig.of([write(named(WHOLE), "a.toml"), write(named(APART), "b.toml")], database, 0)


@pytest.mark.parametrize("name", [normalize("NFD", "던전"), "\u212bngström", "\u0958"])
def test_a_name_that_the_release_took_is_stored_as_it_was(name, write):
    assert normalize("NFC", name) != name
    with closing(Director.open(write(named(name)))) as director:
        director.next_round("ann")
        assert director.dump("ann")["rounds"][0]["game"] == name


def test_columns_and_actors_that_differ_by_a_mark_stay_apart(write):
    file = write('name = "a"\nknobs."बल" = { low = 1, high = 6 }\nknobs."बाल" = { low = 1, high = 6 }')
    sparring.import_attempts(file, write("player,outcome,बल,बाल\nann,won,2,5\n", "attempts.csv"))
    with closing(Director.open(file)) as director:
        assert director.rounds("ann")[0].setup.knobs == {"बल": 2, "बाल": 5}
    rows = [f"{number},{time},{time},0,{number},{time}" for number in range(3) for time in range(5 + number)]
    log = write("\n".join(["round,time,खिलाड़ी_x,खिलाड़ी_y,खिलाड़_x,खिलाड़_y", *rows]), "log.csv")
    (score,) = sparring.score_logs(log, roles={"खिलाड़ी": "player", "खिलाड़": "opponent"})
    assert score.rounds == 3


def test_the_service_answers_to_either_spelling(serve, open_page):
    service = serve(GAME.format(APART), **KEYS)
    token = service.ok("POST", f"/v1/games/{quote(WHOLE)}/players", {"player": "ann"}, GAME_KEY)["token"]
    for name in (WHOLE, APART):
        rounds = f"/v1/games/{quote(name)}/players/ann/rounds"
        setup = service.ok("POST", f"{rounds}?wait=60", secret=token)
        service.ok("PUT", f"{rounds}/{setup['id']}/result", WON, token)
        assert service.ok("GET", f"/v1/games/{quote(name)}", secret=ADMIN_KEY)["rounds"] == setup["number"]
    assert setup["number"] == 2
    page = open_page(service.url + "/")
    page.locator("#key").fill(ADMIN_KEY)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Players").click()
    page.get_by_role("link", name="ann").click()
    expect(page.locator(".personality b").first).to_have_text(f"{APART}1")
