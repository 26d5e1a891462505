"""Spreading work over a Dask cluster that is already running. Nothing else in Sparring knows Dask."""

import logging
import re
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from sparring.core.errors import SparringError, needing_extra
from sparring.core.spread import HERE, Spread
from sparring.simulators.kernels.decorators import fingerprint_of_package

CONNECTING, PATIENCE = 10, 60  # seconds: for the scheduler to answer, and for a cluster to have a worker
EXAMPLE = "tcp://127.0.0.1:8786"


@contextmanager
def spreading(address: str | None) -> Iterator[Spread]:
    """Over the cluster whose scheduler is at `address` or, with None, on this machine."""
    if address is None:
        yield HERE
        return
    with needing_extra("cluster"):
        from distributed import Client
    if not re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d{1,5}/?", address):
        raise SparringError(
            f"{address!r} is not a scheduler's address, such as {EXAMPLE}. Nor is its dashboard's."
        )
    try:
        client = Client(address.rstrip("/"), timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise SparringError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the address "
            f"that it prints, such as {EXAMPLE}."
        ) from error
    with _quietly(), client:
        cluster = _Cluster(client, address)
        yield Spread(cluster.map, cluster.await_workers(CONNECTING))


@contextmanager
def _quietly() -> Iterator[None]:
    """Dask logs pages of tracebacks about a lost scheduler, which our own message sums up."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def await_workers(self, seconds: float) -> int:
        deadline = time.monotonic() + seconds
        while not (threads := sum(self._client.nthreads().values())):
            if time.monotonic() > deadline:
                raise SparringError(
                    f"The cluster at {self._address} has had no worker for {seconds} seconds. "
                    f"Start some with `dask worker {self._address}`."
                )
            time.sleep(0.2)
        return int(threads)

    def map(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        """Dask itself gives a dead worker's tasks to another."""
        from distributed import KilledWorker, TimeoutError

        checked = partial(_run_checked, fingerprint_of_package(), function)
        try:
            for future in self._client.map(checked, list(items), pure=False):
                while True:
                    try:
                        yield future.result(timeout=2)
                        break
                    except TimeoutError:
                        self.await_workers(PATIENCE)
        except (OSError, CancelledError) as error:
            raise SparringError(
                f"The scheduler at {self._address} was lost. Once it is back, run the same command again; "
                "training resumes from its checkpoint."
            ) from error
        except (KilledWorker, ImportError, RuntimeError) as error:
            raise SparringError(
                f"The cluster at {self._address} failed: {error}\n"
                "Check that its scheduler and every worker have Sparring installed."
            ) from error


def _run_checked(ours: str, function: Callable[[Any], Any], item: Any) -> Any:
    if fingerprint_of_package() != ours:
        raise SparringError("A worker has another version of Sparring, which could give other results.")
    return function(item)
