"""Compile Sparring's bytecode and kernels once, or each of the tests' many processes would."""

import compileall
from concurrent.futures import ProcessPoolExecutor

from sparring.core.registry import load_game
from sparring.server.precompile import compile_kernels


def warm(name):
    compile_kernels(load_game(name))


if __name__ == "__main__":
    compileall.compile_dir("src", quiet=1)
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(warm, ["pacman", "squad", "dead-end"]))
