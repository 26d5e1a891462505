"""Opening the database, migrating it, and its transactions."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from sparring.core.errors import SparringError, reported_as
from sparring.store.records import Key, Records

FILE_NAME = "sparring.sqlite"


class Store:
    """A SQLite file in `folder`, or a database in memory if there is none."""

    def __init__(self, folder: Path | None) -> None:
        self.name = str(folder / FILE_NAME) if folder else ":memory:"
        if folder:
            with reported_as(f"Cannot use {folder} as the data folder"):
                folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        # One connection, taken in turn. The driver's own transactions are off, in favour of `_begin`.
        self._turn = threading.Lock()
        self._engine = sa.create_engine(
            sa.URL.create("sqlite", database=self.name),
            poolclass=sa.StaticPool,
            connect_args={"check_same_thread": False, "isolation_level": None, "timeout": 30},
        )
        self._migrate()

    @contextmanager
    def records(self, key: Key) -> Iterator[Records]:
        """One player's records, in one transaction."""
        with self._begin() as connection:
            yield Records(connection, key)

    def close(self) -> None:
        with self._turn:
            self._engine.dispose()

    @contextmanager
    def _begin(self) -> Iterator[sa.Connection]:
        try:
            with self._turn, self._engine.begin() as connection:
                connection.exec_driver_sql(
                    "BEGIN IMMEDIATE"
                )  # another process waits here, not halfway through
                yield connection
        except sa.exc.DatabaseError as error:
            raise SparringError(f"Cannot use the database {self.name}: {error.orig}.") from error

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "sparring.store:migrations")
        with self._begin() as connection:
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise SparringError(
                    f"{self.name} was written by a newer Sparring. Upgrade to open it."
                ) from error
