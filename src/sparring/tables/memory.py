"""Tables that are too large for memory. Polars would end the process without a word."""

import io
import sys
import weakref
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

import polars as pl
import psutil

from sparring.core.errors import SparringError, reported_as

HELD = 40_000_000  # bytes that a spool keeps in memory
CGROUP = Path("/sys/fs/cgroup")  # a container's own limits


class Spool(Sequence[pl.DataFrame]):
    """A list of frames, of which all but the first few wait in a temporary file."""

    def __init__(self) -> None:
        self._frames: list[pl.DataFrame | tuple[int, int]] = []  # or where one is in the file, and its size
        self._held = 0.0
        self._file: IO[bytes] | None = None

    def append(self, frame: pl.DataFrame) -> None:
        self._held += frame.estimated_size()
        if self._held <= HELD:
            self._frames.append(frame)
            return
        with reported_as(f"The temporary folder {gettempdir()}"):
            if not self._file:
                self._file = TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            packed = frame.write_ipc(None, compression="lz4").getbuffer()
            self._frames.append((self._file.seek(0, io.SEEK_END), self._file.write(packed)))
            self._file.flush()

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(frame := self._frames[index], pl.DataFrame):
            return frame
        assert self._file
        self._file.seek(frame[0])
        return pl.read_ipc(self._file.read(frame[1]))


def require_memory(name: str, size: float) -> None:
    """Stop unless this many more bytes are to be had."""
    if size > (free := free_memory()):
        raise SparringError(
            f"{name}: this is too large for the memory. It needs about {size / 1e6:,.0f} MB more, and "
            f"{max(free, 0) / 1e6:,.0f} MB are free. Split the table, or allow more memory."
        )


def free_memory() -> float:
    """In bytes: the least that the machine, `ulimit` and a container leave."""
    room = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        for kind, taken in ((psutil.RLIMIT_DATA, used.data), (psutil.RLIMIT_AS, used.vms)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                room.append(limit - taken)
        if (file := CGROUP / "memory.max").is_file() and (most := file.read_text().strip()).isdigit():
            room.append(int(most) - used.rss)
    return float(min(room))
