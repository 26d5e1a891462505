"""What import-linter cannot say about the package's shape."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "sparring"
GAMES_WORDS = re.compile(
    r"pac-?man|pellet|\bpills?\b|ghost|maze|\bchases?\b|dead.?end|\bdogs?\b|squad|zombie|marine|melee", re.I
)


@pytest.mark.parametrize("folder", ["core", "cli", "simulators", "envs", "pages/shared", "pages/play"])
def test_shared_code_knows_no_game(folder):
    files = [file for file in (PACKAGE / folder).rglob("*") if file.suffix in (".py", ".js", ".html", ".css")]
    lines = [f"{file.name}: {line}" for file in files for line in file.read_text("utf-8").splitlines()]
    assert lines and [line for line in lines if GAMES_WORDS.search(line)] == []


def test_no_modules_import_each_other_in_a_circle_even_for_types():
    graph = grimp.build_graph("sparring", cache_dir=None, exclude_type_checking_imports=False)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 100  # a circle raises, and is named
