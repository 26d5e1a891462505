"""The decorators for compiled code, and a way to watch it compile."""

import hashlib
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from sparring.core.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])
PACKAGE = Path(__file__).parents[2]
CONSTANTS = [PACKAGE / "core" / "round.py", PACKAGE / "core" / "simulator.py"]
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache on disk if the cache folder can be written.

    A kernel may use `inlined` parts and constants from its own folder, this one, `core.round` and
    `core.simulator`, because those are the sources its cache is named after. It cannot allocate: callers
    hand it arrays. That switches reference counting off, which otherwise costs more than the rules do.
    """
    folder = cache_folder() / "kernels" / _fingerprint(Path(inspect.getfile(function)).parent)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    users_own = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)  # read once, when decorating
    try:
        return cast(Function, numba.njit(nogil=True, cache=os.access(folder, os.W_OK), **OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_own


def inlined(function: Function) -> Function:
    """A part of a kernel. It gets no entry from Python, which halves compile time; there it runs as it is."""
    return cast(Function, register_jitable(no_cpython_wrapper=True, **OPTIONS)(function))


def pasted(function: Function) -> Function:
    """A part that is pasted in before its types are known, so that it can return a record inside a tuple."""
    return cast(Function, numba.njit(inline="always")(function))


@cache
def _fingerprint(folder: Path) -> str:
    """Numba alone would not notice a change to a callee in another file."""
    files = sorted(folder.glob("*.py")) + sorted(Path(__file__).parent.glob("*.py")) + CONSTANTS
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


@cache
def fingerprint_of_package() -> str:
    """The same on two machines only if they run the same code."""
    files = sorted(PACKAGE.rglob("*.py"), key=lambda file: file.parts)
    return hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()


@contextmanager
def watching_compilation(notify: Callable[[str | None], None]) -> Iterator[None]:
    """Call `notify` with the name of each kernel that starts compiling, and with None when all are done."""

    class Watcher(event.Listener):  # type: ignore[misc]
        depth = 0

        def on_start(self, started: Any) -> None:
            self.depth += 1
            function = started.data["dispatcher"].py_func
            if not function.__module__.startswith("numba"):
                notify(function.__name__)

        def on_end(self, ended: Any) -> None:
            self.depth -= 1
            if not self.depth:
                notify(None)

    with event.install_listener("numba:compile", Watcher()):
        yield
