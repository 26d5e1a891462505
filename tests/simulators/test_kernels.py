import os
import subprocess
import sys

import pytest

from sparring.simulators.kernels.decorators import kernel


@pytest.mark.slow
def test_the_cache_is_used_and_notices_a_change_to_a_callee(tmp_path):
    start = "from sparring.simulators.kernels.decorators import kernel\n"
    (tmp_path / "caller.py").write_text(
        f"{start}from callee import inner\n@kernel\ndef outer():\n    return inner()\n"
    )

    def answer(value):
        (tmp_path / "callee.py").write_text(f"{start}@kernel\ndef inner():\n    return {value}\n")
        code = "from caller import outer; print(outer(), sum(outer.stats.cache_hits.values()))"
        environment = os.environ | {"SPARRING_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output(
            [sys.executable, "-Bc", code], cwd=tmp_path, env=environment, text=True
        ).split()

    assert [answer(1), answer(1), answer(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]
    assert list((tmp_path / "cache").rglob("*.nbi"))


def test_the_command_line_imports_nothing_heavy():
    code = "import sys, sparring.cli; print(list({'numpy', 'pydantic', 'numba'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.slow
def test_every_export_loads_and_nothing_compiles_at_import():
    code = (
        "import sparring; [getattr(sparring, name) for name in dir(sparring)]; sparring.load_game('pacman');"
        "from sparring.games.pacman.engine.batch import play_rounds; print(play_rounds.signatures)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_kernel_runs_though_its_cache_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SPARRING_CACHE", str(tmp_path / "file" / "cache"))
    double = kernel(lambda number: 2 * number)
    assert double(4) == 8 and double.stats.cache_path is None
