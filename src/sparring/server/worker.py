"""A process for slow work, which in a thread would compete with requests for the GIL.

This is not a `ProcessPoolExecutor`, because:

- Forking a threaded server is unsafe, and `spawn` and `forkserver` import `__main__` again. A script that
  calls `sparring.serve()` outside `if __name__ == "__main__"` would start again in each worker.
- A pool's idle workers stay for good if their parent is killed.
- A pool is broken for good once a worker dies, and before Python 3.14 it cannot stop a running job.
"""

import asyncio
import json
import logging
import os
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import psutil
import pydantic_core

from sparring.core import errors
from sparring.core.value import Value
from sparring.server.json_logs import log

# The worker ignores Ctrl-C from before its slow imports. The server gets it too, and ends the worker.
BOOTSTRAP = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
from sparring.core.startup import collect_less
collect_less()
runpy.run_module(sys.argv[1], run_name="__main__")
"""
WATCH = 0.25  # seconds between a worker's looks at its server


def _is_fault(error: BaseException) -> bool:
    """Whether to log it. A caller's mistake is not logged, since its message may name a player."""
    return isinstance(error, errors.StoreError | errors.SimulatorError) or not isinstance(
        error, errors.SparringError
    )


class Worker:
    """Does jobs one at a time, by lines of JSON on its pipes. It starts when needed, and again if it dies.

    The process runs the module that defines the class of `config`, and that module must call `run_jobs`.
    """

    def __init__(self, config: Value) -> None:
        self._config, self._queue = config, ThreadPoolExecutor(1, "worker")
        self._process: subprocess.Popen[str] | None = None
        self._waiting: dict[str, Future[str]] = {}
        self._closing, self._changing = threading.Event(), threading.Lock()

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def unfinished(self) -> list[list[Any]]:
        """Each job that is waiting or running, as its name and arguments."""
        return [json.loads(line) for line, future in self._waiting.items() if not future.done()]

    def start(self) -> None:
        self._queue.submit(self._ensure_process)

    def submit(self, job: str, *arguments: object) -> asyncio.Future[str]:
        """A job that is still waiting is not added again, so the backlog is at most one per player."""
        line = json.dumps([job, *arguments])
        future = self._waiting.get(line)
        if not future or future.running() or future.done():
            future = self._waiting[line] = self._queue.submit(self._run_job, line)
        answer = asyncio.wrap_future(future)
        answer.add_done_callback(lambda _: self._on_done(line, answer))
        return answer

    def run(self, job: str, *arguments: object) -> str:
        """Like `submit`, for a thread that can wait."""
        return self._queue.submit(self._run_job, json.dumps([job, *arguments])).result()

    def reconfigure(self, config: Value) -> None:
        """Kill the process, so that nothing more comes of the old config. A job under way starts again."""
        with self._changing:
            self._config, process, self._process = config, self._process, None
        if process:
            _kill_with_descendants(process)
            process.wait()

    def close(self) -> None:
        """Kill the process. Any learning that is cut short is done again when next needed."""
        self._closing.set()
        self._queue.shutdown(wait=False, cancel_futures=True)
        self.reconfigure(self._config)

    def _on_done(self, line: str, answer: asyncio.Future[str]) -> None:
        if line in self._waiting and self._waiting[line].done():
            del self._waiting[line]
        if (
            not answer.cancelled()
            and (error := answer.exception())
            and _is_fault(error)
            and not self._closing.is_set()
        ):
            log("job failed", logging.ERROR, job=json.loads(line)[0], error=str(error))

    def _ensure_process(self) -> subprocess.Popen[str]:
        with self._changing:
            if self._closing.is_set():
                raise errors.StoreError("The server is stopping.")
            if self._process and self.is_running:
                return self._process
            config = self._config
            process = self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", BOOTSTRAP, type(config).__module__, str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                env=os.environ | {"PYTHONUTF8": "1"},
                encoding="utf-8",
            )
        with suppress(OSError):  # it has been killed, which its first job finds
            print(config.model_dump_json(), file=process.stdin, flush=True)
        return process

    def _run_job(self, line: str) -> str:
        while not (reply := _ask(process := self._ensure_process(), line)):
            if process is self._process:  # or else `reconfigure` ended it
                process.wait()
                raise errors.StoreError("The worker process ended in the middle of a job.")
        kind, text = json.loads(reply)
        if kind:
            raise getattr(errors, kind, RuntimeError)(text)
        return str(text)


def _ask(process: subprocess.Popen[str], line: str) -> str:
    """Empty if it ends before it has given a whole reply."""
    assert process.stdout
    with suppress(OSError):
        print(line, file=process.stdin, flush=True)
        if (reply := process.stdout.readline()).endswith("\n"):
            return str(reply)
    return ""


def _kill_with_descendants(process: subprocess.Popen[str]) -> None:
    """Those are a game's simulators, which must be found while their parent lives."""
    descendants: list[psutil.Process] = []
    with suppress(psutil.Error):
        descendants = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
    process.kill()
    _kill(descendants)


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _die_with(pid: int) -> None:
    """Its input closes too, but is not read during a job, which a hung simulator could make long."""
    with suppress(psutil.NoSuchProcess):
        server = psutil.Process(pid)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(WATCH)
    _kill(psutil.Process().children(recursive=True))
    os._exit(0)


def run_jobs(prepare: Callable[[str], Callable[..., object]]) -> None:
    """The worker's side. It ends when the server does, even if that is killed during a job.

    `prepare` takes the config's JSON, and gives the function that does a job.
    """
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_die_with, args=[int(sys.argv[2])], daemon=True).start()
    replies, sys.stdout = sys.stdout, sys.stderr  # a method's own prints must not pass for replies
    do = prepare(sys.stdin.readline())
    for line in sys.stdin:
        try:
            result = do(*json.loads(line))
            reply = [None, result if isinstance(result, str) else pydantic_core.to_json(result).decode()]
        except errors.SparringError as error:
            reply = [type(error).__name__, str(error)]
        except Exception:
            reply = ["Bug", traceback.format_exc()]
        with suppress(BrokenPipeError):
            print(json.dumps(reply), file=replies, flush=True)
