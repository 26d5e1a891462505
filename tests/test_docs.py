"""The manual's examples run, and its links lead somewhere."""

import re
import tomllib
from pathlib import Path

import pytest

from sparring import Setup, dry_run
from sparring.core.game_file import read_description

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for text in blocks(page, "toml"):
        (file := Path(f"{tomllib.loads(text)['name']}.toml")).write_text(text)
        assert read_description(file).version
    for code in blocks(page, "python"):
        exec(code, {})
        assert capsys.readouterr().out


@pytest.mark.parametrize(("page", "block"), [("README.md", 1), ("docs/studies.md", 0)])
def test_commands(command, page, block):
    for line in blocks(ROOT / page, "sh")[block].splitlines():
        assert command.output(*line.split()[1:])


def test_the_example_study(tmp_path):
    (tmp_path / "dungeon.toml").write_text(blocks(ROOT / "docs" / "own-game.md", "toml")[0])
    (tmp_path / "study.toml").write_text(blocks(ROOT / "docs" / "study-file.md", "toml")[0])
    assert dry_run(tmp_path / "study.toml", tmp_path / "dry", participants=1)["answers"] == 2


def test_the_example_setup(testbed):
    (text,) = blocks(ROOT / "docs" / "formats.md", "json")
    assert len(testbed.pack(Setup.model_validate_json(text).brains)) == 4


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
