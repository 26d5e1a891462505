"""What only the JavaScript client has to cope with. It meets the shared cases too."""

import json
import os
import shutil
from pathlib import Path
from urllib.parse import quote

import pytest
import sparring_client

from fixtures.clients import FLUSH, TRACE, opening, round, state_name
from fixtures.climber import climb
from fixtures.programs import program
from fixtures.service import ADMIN_KEY, GAME_KEY

pytestmark = pytest.mark.slow
in_node = pytest.mark.parametrize("language", ["node"])

KEPT = json.loads((Path(__file__).parents[1] / "kept/0.1.0/saves/javascript.json").read_text("utf-8"))
SPAWN = {"easy": 0, "hard": 5, "start": 2, "whole": False, "logarithmic": False, "choices": []}
SPAWN |= {"easiest": 0, "hardest": 5}
PACING = {
    "waves": {"peak": 0.75, "rest": 0.2, "cycle": 60},
    "knobs": {"spawn": SPAWN},
    "scope": 1,
    "arousal": 0.25,
    "shift": 0,
    "rounds": 0,
    "memory": None,
}
PLAIN_STORAGE = """
const texts = given.save ?? {};
const storage = { getItem: (key) => texts[key], setItem: (key, text) => (texts[key] = text) };
const options = { ladder: given.ladder, storage, patience: 20 };
const open = (url) => new Client("dungeon", given.player, { ...options, url });
"""


@pytest.fixture
def run_script(run_program, home):
    """In Node, beside a lone copy of the client. The script reads `given` and returns its answer."""
    shutil.copy(home / "clients/javascript/sparring.js", home / "sparring.mjs")

    def run(script, **given):
        (home / "game.mjs").write_text(
            'import { Client, decide, Pacer, StressMeter, Twin } from "./sparring.mjs";\n'
            f"const given = {json.dumps(given)};\n"
            f"console.log(JSON.stringify(await (async () => {{ {script} }})()));"
        )
        return json.loads(run_program(program("node"), "game.mjs"))

    return run


def test_a_storage_with_two_methods_keeps_rounds_in_keys_that_it_uses_again(
    run_script, ladder, open_service, dead_url, home
):
    script = """
    const [ids, sizes] = [[], []];
    for (let turn = 0; turn < 2; turn++) {
      const clients = [open(given.away), open(given.away)];
      for (const client of [...clients, ...clients]) {
        const setup = await client.nextRound();
        if (client.report(setup, { duration: 1, outcome: "won", trace: given.trace })) ids.push(setup.id);
      }
      await open(given.url).flush();
      sizes.push(Object.keys(texts).length);
    }
    return [ids, sizes];
    """
    given = {"ladder": ladder, "url": open_service.url, "away": dead_url, "trace": TRACE}
    ids, (first, second) = run_script(PLAIN_STORAGE + script, player="plain", **given)
    stored = open_service.ok("GET", "plain/export")["rounds"]
    assert [(one["setup"]["id"], one["trace"]["x"]) for one in stored] == [(one, TRACE["x"]) for one in ids]
    assert (len(ids), second, (home / ".sparring").exists()) == (8, first, False)


def test_a_released_save_opens_whole_from_a_storage_with_two_methods(run_script, serve):
    service = serve(KEPT["game"])
    script = "return [await open().flush(), open().name, await open(given.url).flush()];"
    answer = run_script(
        PLAIN_STORAGE + script, player="zoë", ladder=KEPT["ladder"], save=KEPT["save"], url=service.url
    )
    stored = service.ok("GET", f"{quote(KEPT['name'])}/export")["rounds"]
    assert answer == [3, KEPT["name"], 0]
    assert [one["setup"]["id"] for one in stored] == [one["id"] for one in KEPT["waiting"]["setups"]]
    assert stored[-1]["trace"]["x"] == TRACE["x"]


@pytest.mark.parametrize("start", ["empty", "released", "damaged"])
def test_a_storage_that_ignores_the_key_loses_no_round(run_script, open_service, dead_url, start):
    """The released client used one key, so a game could keep one text."""
    script = """
    let text = given.text;
    Object.assign(storage, { getItem: () => text, setItem: (_, changed) => (text = changed) });
    const [client, ids] = [open(given.away), []];
    for (let round = 0; round < 2; round++) {
      const setup = await client.nextRound();
      if (client.report(setup, { duration: 1, outcome: "won", trace: given.trace })) ids.push(setup.id);
    }
    return [ids, await open().flush(), await open(given.url).flush(), text];
    """
    text = {"empty": None, "released": released_state(3), "damaged": '{"cut sh'}[start]
    given = {"ladder": KEPT["ladder"], "url": open_service.url, "away": dead_url, "trace": TRACE}
    ids, *waiting, left = run_script(PLAIN_STORAGE + script, player=start, text=text, **given)
    old = ["old-0", "old-1", "old-2"] if start == "released" else []
    assert (len(ids), waiting, "cut sh" in left) == (2, [len(old) + 2, 0], start == "damaged")
    assert [one["id"] for one in open_service.rounds(start)] == old + ids


def test_a_storage_that_keeps_nothing_accepts_no_round(run_script, ladder, dead_url):
    script = """
    storage.setItem = () => {};
    const client = open(given.away);
    return client.report(await client.nextRound(), { duration: 1, outcome: "won" });
    """
    assert run_script(PLAIN_STORAGE + script, player="ann", ladder=ladder, away=dead_url) is False


def released_state(waiting, **parts):
    (state,) = map(json.loads, KEPT["save"].values())
    outbox = [state["outbox"][0] | parts | {"id": f"old-{index}"} for index in range(waiting)]
    return json.dumps(state | {"outbox": outbox, "account": None})


def test_a_released_outbox_that_does_not_fit_twice_is_moved_in_turns(run_script):
    script = """
    const size = (all) => Object.values(all).join("").length;
    const [quota, { setItem }] = [1.3 * size(texts), storage];
    storage.setItem = (key, text) => {
      if (size({ ...texts, [key]: text }) > quota) throw new Error("full");
      setItem(key, text);
    };
    open();
    const traces = Object.values(texts).filter((text) => text.includes("x".repeat(9000))).length;
    return ["outbox" in JSON.parse(texts["sparring/dungeon/ann"]), await open().flush(), traces];
    """
    save = {"sparring/dungeon/ann": released_state(5, trace=json.dumps({"actor": ["x" * 9000]}))}
    assert run_script(PLAIN_STORAGE + script, player="ann", save=save) == [False, 5, 5]


def test_a_round_that_was_refused_is_saved_once_there_is_room(run_script, ladder, dead_url):
    script = """
    const [client, { setItem }, result] = [open(given.away), storage, { duration: 1, outcome: "won" }];
    const setup = await client.nextRound();
    storage.setItem = () => { throw new Error("full"); };
    const answers = [client.report(setup, result), client.report(setup, result), await open().flush()];
    storage.setItem = setItem;
    return [...answers, client.report(setup, result), await open().flush()];
    """
    answers = run_script(PLAIN_STORAGE + script, player="ann", ladder=ladder, away=dead_url)
    assert answers == [False, False, 0, True, 1]


def test_a_state_that_cannot_be_read_for_now_is_not_replaced(run_script, ladder):
    script = """
    open().setChallenge("hard");
    const [before, { getItem }] = [JSON.stringify(texts), storage];
    storage.getItem = () => { throw new Error("busy"); };
    const client = open();
    const isSaved = client.report(await client.nextRound(), { duration: 1, outcome: "won" });
    storage.getItem = getItem;
    return [isSaved, JSON.stringify(texts) === before, client.challenge];
    """
    assert run_script(PLAIN_STORAGE + script, player="ann", ladder=ladder) == [False, True, "hard"]


def test_a_frame_whose_storage_is_blocked_adapts_from_memory(open_page, site, ladder):
    page, log = open_page(f"{site}/tests/clients/drivers/"), []
    page.on("console", lambda message: log.append(message.text))
    script = f"<script src='{site}/clients/javascript/classic/sparring.js'></script>"
    page.set_content(f'<iframe sandbox="allow-scripts" srcdoc="{script}"></iframe>')
    play = """async (ladder) => {
        const [client, played] = [new Sparring.Client("dungeon", "ann", { ladder }), []];
        for (let round = 0; round < 4; round++) {
            const setup = await client.nextRound();
            played.push([setup.rung, client.report(setup, { duration: 41.5, outcome: "won" })]);
        }
        return played;
    }"""
    assert page.frames[1].evaluate(play, ladder) == [[rung, False] for rung in climb(ladder, [round()] * 4)]
    (warning,) = [line for line in log if "Sparring" in line]
    assert "localStorage" in warning


def test_a_page_whose_storage_is_blocked_plays_online_with_a_key(open_page, site, keyed_service):
    page, log = open_page(f"{site}/tests/clients/drivers/", also=[keyed_service.url]), []
    page.on("console", lambda message: log.append(message.text))
    play = """async (options) => {
        Object.defineProperty(window, "localStorage", { get() { throw new DOMException("Denied"); } });
        const { Client } = await import("/clients/javascript/sparring.js");
        const [client, played] = [new Client("dungeon", "framed", options), []];
        for (let round = 0; round < 2; round++) {
            const setup = await client.nextRound();
            played.push([setup.offline, client.report(setup, { duration: 41.5, outcome: "won" })]);
        }
        return [played, await client.flush(), client.name];
    }"""
    played, waiting, name = page.evaluate(play, {"url": keyed_service.url, "key": GAME_KEY, "patience": 60})
    assert (played, waiting) == ([[False, False]] * 2, 0)
    assert [one["outcome"] for one in keyed_service.rounds(name, ADMIN_KEY)] == ["won"] * 2
    (warning,) = [line for line in log if "Sparring" in line]
    assert "missing or blocked" in warning


@pytest.fixture
def complaints(run_script):
    """For each of these options, what is logged or thrown by a client that plays a round with them."""
    script = """
    const all = [];
    for (const options of given.launches) {
      const said = all[all.push([]) - 1];
      console.warn = (message) => said.push(message);
      try {
        const client = new Client(given.game, `ann${all.length}`, { patience: 60, ...options });
        const setup = await client.nextRound();
        if (options.ladder) client.report(setup, { duration: 1, outcome: "won" });
        await client.flush();
      } catch (error) {
        said.push(error.message);
      }
    }
    return all.map((said) => said.join("\\n"));
    """
    return lambda *launches, game="dungeon": run_script(script, launches=launches, game=game)


def test_a_mistaken_option_is_named(complaints, open_service):
    expected = {
        "unknown option `URL`": {"URL": open_service.url},
        "begin the `url` with http://": {"url": open_service.url.replace("http", "https")},
    }
    said = complaints(*expected.values())
    assert [(words, one) for words, one in zip(expected, said, strict=True) if words not in one] == []


def test_a_forgotten_await_is_named(run_script, ladder):
    script = """
    const client = new Client("dungeon", "ann", given);
    try {
      client.report(client.nextRound(), { duration: 1, outcome: "won" });
    } catch (error) {
      return error.message;
    }
    """
    assert "await" in run_script(script, ladder=ladder)


def test_a_ladder_that_is_not_sound_is_refused_with_the_field(complaints, ladder):
    rung, *rungs = ladder["rungs"]
    changes = [
        *({name: None} for name in ("rungs", "contexts", "spans", "brains", "catch_rate", "game")),
        {"rungs": [rung | {"reach": [0, len(rungs) + 1]}, *rungs]},
        {"rungs": [rung | {"difficulty": "1"}, *rungs]},
        {"contexts": {"boss": {"difficulty": 0, "measure": "score", "target": 1}}},
        {"repertoire": [[]]},
    ]
    said = complaints(*({"ladder": ladder | change} for change in changes))
    assert [one for (name,), one in zip(changes, said, strict=True) if f"`{name}`" not in one] == []


def test_every_exported_ladder_is_sound(complaints):
    root = Path(__file__).parents[2]
    files = [*root.glob("examples/*/ladder.json"), *root.glob("tests/kept/*/ladder.json")]
    ladders = [json.loads(file.read_text("utf-8")) | {"game": "dungeon"} for file in files]
    said = complaints(*({"ladder": one} for one in ladders))
    assert (len(said) > 5, [one for one in said if "ladder" in one]) == (True, [])


def test_a_page_from_a_file_is_refused_unless_null_is_listed(open_page, checkout, open_service):
    page = open_page((checkout / "clients/javascript/sample/index.html").as_uri(), also=[open_service.url])
    ask = "(url) => new Sparring.Client('dungeon', 'filed', { url, patience: 60 }).nextRound()"
    with page.expect_console_message(lambda message: "Sparring" in message.text) as warning:
        assert page.evaluate(ask, open_service.url)["offline"]
    assert "'null', in `origins`" in warning.value.text


def test_node_ends_although_an_upload_hangs(run_script, ladder, broken_server):
    """The request would last far longer than a program is given to run."""
    script = """
    const [alone, online] = [{}, { url: given.url, wait: 1000 }].map((more) =>
        new Client("dungeon", "ann", { ladder: given.ladder, ...more }));
    return online.report(await alone.nextRound(), { duration: 1, outcome: "won" });
    """
    assert run_script(script, ladder=ladder, url=broken_server("hangs")) is True


@in_node
def test_node_keeps_its_connection_through_a_round(drive, relay, open_service):
    """Node's own `fetch` would drop it after 4 seconds."""
    network = relay(open_service)
    drive([opening("slow", url=network.url, wait=10), round() | {"lasts": 5}, round()])
    assert (len(network.bodies("/exchange")), network.connections) == (3, 1)


@in_node
def test_only_stale_drafts_are_cleared_away(drive, ladder, tmp_path):
    drive([opening(ladder=ladder), round()])
    (state,) = tmp_path.rglob(state_name(drive.read_save()))
    stale, fresh = (state.with_suffix(f".json.{name}.draft") for name in ("00", "11"))
    for draft in (stale, fresh):
        draft.write_text("{")
    os.utime(stale, (0, 0))
    drive([opening(ladder=ladder), FLUSH])
    assert (stale.exists(), fresh.exists()) == (False, True)


def test_a_twin_takes_any_whole_seed_as_python_does(run_script):
    model, actions = {"modes": [{"next": [1]}]}, list("abcdefgh")
    script = """
    return [-1, -(2 ** 40), undefined].map((seed) => {
      try {
        const twin = new Twin(given.model, seed);
        return given.actions.map(() => twin.decide({}, new Set(given.actions)));
      } catch (error) {
        return error.message;
      }
    });
    """
    *chosen, refusal = run_script(script, model=model, actions=actions)
    twins = [sparring_client.Twin(model, seed) for seed in (-1, -(2**40))]
    assert chosen == [[twin.decide({}, actions) for _ in actions] for twin in twins]
    assert "seed must be a whole number" in refusal


def test_legal_outputs_may_be_null_or_a_set(run_script):
    layer = {"weights": [[1], [2]], "biases": [0, 0], "activation": "linear"}
    script = "return [null, new Set(['low'])].map((legal) => decide(given, { a: 1 }, legal));"
    assert run_script(script, inputs=["a"], layers=[layer], outputs=["low", "high"]) == ["high", "low"]


def test_a_game_that_changes_its_setup_leaves_the_ladder_alone(run_script, ladder):
    script = """
    const client = new Client("dungeon", "ann", given);
    delete (await client.nextRound()).brains.bat;
    return (await client.nextRound()).brains;
    """
    assert run_script(script, ladder=ladder | {"brains": {"bat": "swoop"}}) == {"bat": "swoop"}


def test_paced_knobs_are_one_frozen_object_until_one_changes(run_script):
    script = """
    const pacer = new Pacer({ knobs: { spawn: 2 }, pacing: given.pacing });
    const all = Array.from({ length: 3000 }, (_, frame) => pacer.pace(frame / 50, frame < 1500 ? 0.3 : 1));
    const changes = all.filter((knobs, frame) => knobs.spawn !== all[frame - 1]?.spawn).length;
    const [played, text] = [pacer.played(), JSON.stringify(pacer.played())];
    for (let time = 60; time < 90; time++) pacer.pace(time, 0.5);
    return [new Set(all).size, changes, all.every(Object.isFrozen), JSON.stringify(played) === text];
    """
    objects, changes, *are_constant = run_script(script, pacing=PACING)
    assert (objects, are_constant) == (changes, [True, True]) and changes > 20


def test_pacing_takes_any_value_and_any_kind_of_party(run_script):
    script = """
    const fresh = () => new Pacer({ knobs: { spawn: 2 }, pacing: given.pacing });
    const odd = [undefined, null, "0.5", 1n, Symbol(), () => 1, {}, Object.create(null), [[1]], new Date()];
    const parties = [new Float64Array([0.1, 0.6]), new Set([0.6, NaN]), new Map([[1, 0.6]]), { values: 0.6 }];
    const seen = [...odd, ...parties].map((stress) => {
      const pacer = fresh();
      for (const one of odd) pacer.pace(one, stress, one);
      return pacer.played().stress;
    });
    return [seen, odd.map((one) => new StressMeter().update(one, one, one, one))];
    """
    assert run_script(script, pacing=PACING) == [[[None]] * 10 + [[0.6]] * 4, [0] * 10]


def test_mistakes_in_pacing_are_named(run_script, ladder):
    script = """
    const client = open();
    const setup = await client.nextRound();
    const mistakes = [
      () => client.hold(setup, "boss"),
      () => client.pace(client.nextRound(), 0, 0.5),
      () => new StressMeter(0),
      ...given.damaged.map((ladder) => () => new Client("dungeon", "ann", { ladder })),
    ];
    return mistakes.map((mistake) => { try { mistake(); } catch (error) { return error.message; } });
    """
    knobs = [{**SPAWN, "logarithmic": True}, {**SPAWN, "choices": ["few"]}, {**SPAWN, "easy": "0"}]
    knobs += [{**SPAWN, "easy": 1, "logarithmic": True}, {**SPAWN, "hardest": 0}]
    damaged = [{**PACING, "knobs": {"spawn": one}} for one in knobs]
    damaged += [{**PACING, "waves": {**PACING["waves"], "cycle": 0}}, {**PACING, "memory": {}}]
    ladders = [{**ladder, "pacing": one} for one in damaged]
    said = run_script(PLAIN_STORAGE + script, player="ann", ladder=ladder, damaged=ladders)
    causes = ["phase must be", "await", "crowd", *["`pacing`"] * 7]
    assert all(cause in str(message) for cause, message in zip(causes, said, strict=True)), said


def test_a_checkpoint_that_cannot_be_written_is_told_once_and_not_sent(run_script, dead_url):
    script = """
    const [client, warnings] = [open(given.url), []];
    console.warn = (message) => warnings.push(message);
    const setup = { id: "round", player: "ann", mode: "adapt", offline: false };
    const calls = [[NaN], ["10"], [10n], [10, { margin: Infinity }], [10, { decisions: 3 }], [10]];
    return [calls.map((call) => client.checkpoint(setup, ...call)), warnings];
    """
    sent, (warning,) = run_script(PLAIN_STORAGE + script, player="ann", url=dead_url)
    assert sent == [False] * 5 + [True] and "cannot send a checkpoint: time must be" in warning
