"""The private virtual environment behind ./run and ./check. Standard library only."""

import os
import sys
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
UNPINNED = (3, 15)  # from this Python on, some pinned versions have no wheels


def prepare(dev=False):
    """Install the project into .venv unless it is there and up to date."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check
        sys.exit(f"Sparring needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    if sys.platform == "darwin" and os.uname().machine == "x86_64":
        sys.exit("Sparring needs Numba 0.68, which is not built for Intel Macs, or for Python under Rosetta.")
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = f"{zlib.crc32(recipe + os.fsencode(ROOT))}"
    stamps = [VENV / "installed"] + [VENV / "installed-dev"] * dev
    if all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print("Setting up Sparring in .venv; this happens once and takes a minute or two.", file=sys.stderr)
    _install(".[dev]" if dev else ".")
    for stamp in stamps:
        stamp.write_text(wanted)


def _install(target):
    import subprocess  # here, to keep it out of every later start

    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pins = ["-c", "constraints.txt"] if sys.version_info < UNPINNED else []
    for command in ([sys.executable, "-m", "venv", VENV], [*pip, *pins, "-e", target]):
        if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
            sys.exit("Setting up failed, for the reason above. Mend it and run the same command again.")
