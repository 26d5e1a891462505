"""Install outside the checkout, with no extras, and try it: python tools/check_install.py wheel|git"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

ROOT = Path(__file__).resolve().parent.parent


def run(*command, fails=False):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert bool(done.returncode) == fails, f"{command}\n{done.stderr}"
    return done.stdout + done.stderr * fails


@contextmanager
def serving(*command):
    with subprocess.Popen(
        [*command, "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            yield next(word for word in server.stdout.readline().split() if word.startswith("http"))
        finally:
            server.terminate()


def fetch(address, method="GET", body=None):
    with urlopen(Request(address, body and json.dumps(body).encode(), method=method), timeout=60) as reply:
        return reply.read().decode()


def install(source, python):
    run(sys.executable, "-m", "venv", "venv")
    if source == "wheel":
        run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", ROOT)
    target = next(Path("dist").glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(python, "-m", "pip", "install", "--no-compile", "-c", ROOT / "constraints.txt", target)


def use(python, sparring):
    assert ROOT not in Path(run(python, "-c", "import sparring; print(sparring.__file__)")).parents
    run(sparring, "adapt", "dead-end", "--rounds", "1", "--out", "dogs.json")
    run(sparring, "simulate", "dead-end", "--opponents", "dogs.json", "--rounds", "20", "--out", "log.csv")
    assert (
        json.loads(run(sparring, "interest", "log.csv", "--html", "report.html", "--json"))[0]["rounds"] == 20
    )
    with serving(sparring, "play", "--no-browser") as address:
        assert "Sparring" in fetch(address) and "class Game" in fetch(address + "shared/game/game.js")
        assert "class Scene" in fetch(address + "games/pacman/scene.js")
    with serving(sparring, "serve", ROOT / "examples" / "dungeon" / "dungeon.toml") as address:
        rounds = address + "v1/games/dungeon/players/ann/rounds"
        opened = json.loads(fetch(rounds, "POST"))
        fetch(f"{rounds}/{opened['id']}/result", "PUT", {"duration": 5, "outcome": "won"})
        assert json.loads(fetch(address + "v1/games/dungeon"))["rounds"] == 1
    run(sparring, "study", "new", "2007", "--out", "study")
    with serving(sparring, "study", "run", "study/study.toml") as address:
        assert "study.js" in fetch(address) and "progress.js" in fetch(address + "progress/")
        assert "class Face" in fetch(address + "expressions/face.js")
    assert '-m pip install "gymnasium' in run(python, "-c", "import sparring.envs", fails=True)
    cluster = run(
        sparring, "train", "dead-end", "--cluster", "tcp://127.0.0.1:1", "--out", "x.json", fails=True
    )
    assert '-m pip install "distributed' in cluster and "Traceback" not in cluster


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SPARRING_DATA"] = str(Path(folder, "data"))
        programs = Path(folder, "venv", "Scripts" if os.name == "nt" else "bin")
        install(sys.argv[1], programs / "python")
        use(programs / "python", programs / "sparring")
        os.chdir(ROOT)
    print(f"Installed from the {sys.argv[1]}, Sparring works.")
