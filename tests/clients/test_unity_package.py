"""The C# client as a package. Unity cannot run here, so `unity/UnityEngine.cs` stands in for it."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from fixtures.programs import program
from fixtures.relay import Relay
from fixtures.service import ADMIN_KEY, GAME_KEY

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
DEFINES = {
    "editor": "UNITY_5_3_OR_NEWER;UNITY_EDITOR;UNITY_WEBGL",  # as when the web is the chosen platform
    "web": "UNITY_5_3_OR_NEWER;UNITY_WEBGL",
    "elsewhere": "NETCOREAPP;NET6_0_OR_GREATER",
}
PUBLIC = {"Brain", "Change", "Client", "Json", "Order", "Setup", "Simulator", "Twin"}
PUBLIC |= {"PacedKnobs", "Pacer", "StressMeter"}
# Mono has no .jslib, so our call goes to a function in the C library that prints "Total (incl. mmap)".
IN_PLACE_OF_THE_JSLIB = """<configuration><dllmap dll="__Internal">
<dllentry dll="libc.so.6" name="SparringPersist" target="malloc_stats"/></dllmap></configuration>"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def mcs(built, *arguments):
    kind = "library" if built.suffix == ".dll" else "exe"
    run(program("mcs"), "-warnaserror", f"-target:{kind}", f"-out:{built}", *arguments)
    return built


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """As the Package Manager gets it from a git URL with `?path=/clients/csharp`."""
    origin, clone = tmp_path_factory.mktemp("origin"), tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "clients/csharp", origin / "clients/csharp")
    for name in (".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, origin)
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Package"], ["clone", origin.as_uri(), clone]):
        run(*git, *command, cwd=origin)
    return clone / "clients/csharp"


@pytest.fixture(scope="module")
def manifest(package):
    return json.loads((package / "package.json").read_text())


@pytest.fixture(scope="module")
def sources(package):
    return sorted(package.glob("Runtime/**/*.cs"))


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    return mcs(tmp_path_factory.mktemp("engine") / "UnityEngine.dll", HERE / "unity/UnityEngine.cs")


@pytest.fixture(scope="module")
def build(tmp_path_factory, package, manifest, sources, engine):
    """An empty project with the sample imported, for a platform. The package is an assembly of its own."""

    @cache
    def build(platform):
        project = tmp_path_factory.mktemp(platform)
        shutil.copytree(package / manifest["samples"][0]["path"], project / "Assets/Dungeon")
        options = [f"-define:{DEFINES[platform]}", f"-reference:{shutil.copy(engine, project)}"]
        (definition,) = package.glob("Runtime/*.asmdef")
        name = json.loads(definition.read_text())["name"]
        assembly = mcs(project / f"{name}.dll", *options, f"-doc:{project / name}.xml", *sources)
        (project / f"{name}.dll.config").write_text(IN_PLACE_OF_THE_JSLIB)
        scripts = [HERE / "unity/Game.cs", *project.glob("Assets/**/*.cs")]
        mcs(project / "Game.exe", *options, f"-reference:{assembly}", *scripts)
        return project

    return build


@pytest.fixture
def play(build, tmp_path):
    """Gives what followed each first word in the game's output."""

    def play(platform, way, url, key=GAME_KEY):
        shutil.copytree(build(platform) / "Assets", tmp_path / "Assets", dirs_exist_ok=True)
        command = [program("mono"), build(platform) / "Game.exe", way, url, key]
        done = run(*command, cwd=tmp_path, env=os.environ | {"HOME": str(tmp_path)})
        said = defaultdict(list, persisted=done.stderr.count("Total (incl. mmap)"))
        for line in done.stdout.splitlines():
            word, rest = line.split(" ", 1)
            said[word].append(rest)
        return said

    return play


def played(service, said):
    return [one["id"] for one in service.rounds(*said["name"], ADMIN_KEY) if one["outcome"]]


def test_the_manifest(package, manifest):
    assert re.fullmatch(r"[a-z0-9]+(\.[a-z0-9_-]+){2,}", manifest["name"])
    assert re.fullmatch(r"\d{4}\.\d", manifest["unity"])
    assert manifest["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert (package / "LICENSE.md").read_text() == (ROOT / "LICENSE").read_text()
    (ladder,) = (package / manifest["samples"][0]["path"]).glob("Resources/*.json")
    assert ladder.read_text() == (ROOT / "examples/dungeon/ladder.json").read_text()


def test_all_that_unity_imports_has_a_meta_file_of_its_own(package):
    imported = {one for one in package.rglob("*") if "~" not in str(one.relative_to(package))}
    metas = {one.with_suffix(""): one.read_text() for one in imported if one.suffix == ".meta"}
    assets = {one for one in imported if one.suffix != ".meta"}
    assert metas.keys() == assets, "Run tools/unity_metas.py, and delete the metas of files that have gone."
    guids = {re.match(r"fileFormatVersion: 2\nguid: ([0-9a-f]{32})\n", text)[1] for text in metas.values()}
    assert len(guids) == len(assets)
    assert [one for one in assets if one.is_dir() != ("folderAsset: yes" in metas[one])] == []
    assert re.search(
        r"WebGL: WebGL\s+second:\s+enabled: 1", metas[package / "Runtime/Platform/Sparring.jslib"]
    )


@pytest.mark.parametrize("platform", DEFINES)
def test_no_class_of_a_games_clashes_with_the_package(platform, sources, engine, tmp_path):
    """The game has a global class, and a library one, named after each word in the package's code."""
    code = "".join(one.read_text() for one in sources)
    names = set(re.findall(r"\b[A-Z]\w*", code)) - {"System", "Sparring", "UnityEngine"}
    assert names > {"Map", "Timeout", "Path", "Task", "Random", "Connection"}
    (tmp_path / "Global.cs").write_text("".join(f"public class {one} {{ }}\n" for one in {*names, "Timer"}))
    ours = set(re.findall(r"\bclass (\w+)", code)) - PUBLIC
    (tmp_path / "Game.cs").write_text(
        "using System; using UnityEngine; using Sparring; using Library;\n"
        f"namespace Library {{ {' '.join(f'public class {one} {{ }}' for one in ours)} }}\n"
        f"class Game {{ Type[] All => new[] {{ {', '.join(f'typeof({one})' for one in ours | PUBLIC)} }}; }}"
    )
    options = [f"-define:{DEFINES[platform]}", f"-reference:{engine}"]
    assembly = mcs(tmp_path / "Sparring.dll", *options, *sources)
    for game in ("Global.cs", "Game.cs"):
        mcs(tmp_path / "Loose.dll", *options, tmp_path / game, *sources)
        mcs(tmp_path / "Apart.dll", *options, tmp_path / game, f"-reference:{assembly}")


@pytest.mark.parametrize("platform", ["editor", "web"])
def test_the_sample_plays_in_an_empty_project(play, platform, keyed_service, tmp_path):
    said = play(platform, "sample", keyed_service.url)
    assert (len(said["label"]), said["waiting"], len(played(keyed_service, said))) == (3, ["0"], 3)
    assert len(list(tmp_path.glob("persistent/*.json"))) == 1


def test_the_sample_adapts_with_its_fields_left_empty(play):
    said = play("editor", "sample", "", "")
    first, *_, last = (float(re.search(r"\d\.\d", one)[0]) for one in said["label"])
    assert (last > first, said["warning"]) == (True, [])


@pytest.mark.parametrize(("platform", "folder"), [("editor", ".sparring"), ("web", "persistent")])
def test_a_save_in_the_home_folder_goes_on_being_used_except_on_the_web(play, platform, folder, tmp_path):
    """Version 0.1.0 saved there by default. Another player's save there changes nothing."""
    play(platform, "plainly", "")
    (tmp_path / "persistent").rename(tmp_path / ".sparring")
    (save,) = tmp_path.glob(".sparring/*.json")
    play(platform, "plainly", "")
    assert json.loads(save.read_text())["rounds"] == (6 if folder == ".sparring" else 3)
    assert (tmp_path / folder / save.name).exists()
    play(platform, "sample", "", "")
    assert list(tmp_path.glob(".sparring/*.json")) == [save]


@pytest.mark.parametrize("way", ["plainly", "with a long frame"])
def test_a_web_build_is_served_on_one_thread(play, keyed_service, way):
    said = play("web", way, keyed_service.url)
    assert (said["accepted"], said["waiting"], said["warning"]) == (["True"] * 3, ["0"], [])
    assert played(keyed_service, said) == said["served"] != []
    assert (said["offline"], said["persisted"] > 0) == ([], True)
    assert set(said["thread"]) <= {"mono", "SGen worker", "Finalizer"}


def test_a_web_build_takes_changes_on_one_thread(play, keyed_service):
    answer = b'{"change": {"time": 10, "brains": {}, "personalities": {}, "reason": "Fresh wolves."}}'

    def answer_checkpoints(request):
        return (200, {}, answer) if request.path.endswith("/checkpoint") else None

    with Relay(keyed_service, intercept=answer_checkpoints) as network:
        said = play("web", "with checkpoints", network.url)
    assert (said["change"], said["waiting"], said["warning"]) == (["Fresh wolves."] * 3, ["0"], [])
    assert set(said["thread"]) <= {"mono", "SGen worker", "Finalizer"}


def test_a_web_builds_rounds_wait_for_its_server(play, keyed_service, broken_server, dead_url):
    hung, away = play("web", "impatiently", broken_server("hangs")), play("web", "plainly", dead_url)
    refused = play("web", "plainly", keyed_service.url, "not-the-key-of-this-game")
    for said, cause in ((hung, "patience"), (away, "cannot be reached"), (refused, "game key")):
        (warning,) = said["warning"]
        assert (cause in warning, len(said["offline"])) == (True, 3)
    back = play("web", "plainly", keyed_service.url)
    assert (
        played(keyed_service, back) == hung["offline"] + away["offline"] + refused["offline"] + back["served"]
    )


@pytest.mark.parametrize(
    ("steps", "copies", "warnings"),
    [
        ("write write write frame done", 1, 0),
        ("write frame write write frame", 1, 0),
        ("write frame write write frame done done write frame", 3, 0),
        ("write frame write fail done", 2, 0),
        ("write frame fail write frame fail", 2, 1),
    ],
)
def test_the_jslib_copies_each_change_one_copy_at_a_time(package, steps, copies, warnings):
    command = [
        program("node"),
        HERE / "unity/persist.mjs",
        package / "Runtime/Platform/Sparring.jslib",
        *steps.split(),
    ]
    events = json.loads(run(*command).stdout)
    assert (events.count("copy"), sum("quota" in one for one in events)) == (copies, warnings)
