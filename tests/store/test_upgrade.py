"""Migrations: from several threads, beside another application, and from what was released."""

import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from threading import Barrier

import pytest
import sqlalchemy as sa
from alembic import command as alembic
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.util import CommandError

import sparring
from sparring.core.errors import StoreError
from sparring.store import Store
from sparring.store.schema import metadata
from sparring.store.upgrade import REVISIONS

KEPT = Path(__file__).parents[1] / "kept" / "0.1.0"


@contextmanager
def connected(database):
    if "://" not in database:
        Path(database).mkdir(exist_ok=True)
        database = f"sqlite:///{database}/sparring.sqlite"
    engine = sa.create_engine(database.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
    with engine.begin() as connection:
        yield connection


def contents(database):
    """Every row of every table."""
    with connected(database) as connection:
        (found := sa.MetaData()).reflect(connection)
        return {
            name: [row._asdict() for row in connection.execute(table.select().order_by(*table.primary_key))]
            for name, table in found.tables.items()
        }


def add_application(database, revision, *tables):
    with connected(database) as connection:
        connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY)")
        connection.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{revision}')")
        for table in tables:
            connection.exec_driver_sql(f"CREATE TABLE {table} (name TEXT)")
            connection.exec_driver_sql(f"INSERT INTO {table} VALUES ('theirs')")


@pytest.fixture
def open_as_released(released):
    """What the release does on opening a database: its own migrations, with Alembic's usual table."""

    def run(database):
        (config := Config()).set_main_option(
            "script_location", str(released / "src/sparring/store/migrations")
        )
        with connected(database) as config.attributes["connection"]:
            if "://" not in database:
                config.attributes["connection"].exec_driver_sql("BEGIN IMMEDIATE")
            alembic.upgrade(config, "head")

    return run


@pytest.fixture
def kept(database, open_as_released, tmp_path, monkeypatch):
    """A database that the release made, with the rows that it stored."""
    monkeypatch.chdir(folder := shutil.copytree(KEPT, tmp_path / "kept"))
    if "://" not in database:
        return str(folder)
    open_as_released(database)
    with connected(database) as target:
        (found := sa.MetaData()).reflect(target, only=lambda name, _: name != "alembic_version")
        for name, rows in contents(str(folder)).items():
            if rows and name in found.tables:
                for column in found.tables[name].c:
                    column.type = (
                        sa.JSON(none_as_null=True) if isinstance(column.type, sa.JSON) else column.type
                    )
                target.execute(found.tables[name].insert(), rows)
    return database


@pytest.mark.parametrize("is_shared", [True, False], ids=["one database", "one each"])
def test_threads_open_directors_at_once(database, is_shared, request):
    request.addfinalizer(partial(sys.setswitchinterval, sys.getswitchinterval()))
    sys.setswitchinterval(1e-5)  # or a migration may be over within one turn
    start = Barrier(6)

    def play(player):
        start.wait()
        with closing(
            sparring.Director.open(KEPT / "cave.toml", data=database if is_shared else Store(None))
        ) as one:
            return one.next_round(player).number

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(play, "abcdef")) == [1] * 6


@pytest.mark.parametrize("revision", ["ae1027a6acf", "0003"])
def test_another_application_shares_the_database_untouched(database, revision):
    add_application(database, revision, "customers")
    theirs = contents(database)
    for number in (1, 2):
        with closing(sparring.Director.open(KEPT / "cave.toml", data=database)) as director:
            assert director.next_round("ann").number == number
    assert theirs.items() <= contents(database).items()


def test_another_application_can_come_later(database):
    Store(database).close()
    add_application(database, "0001", "customers")
    Store(database).close()
    assert contents(database)["alembic_version"] == [{"version_num": "0001"}]


@pytest.mark.parametrize("tables", [("rounds", "snapshots", "preferences"), ("tokens",), ("calibrations",)])
def test_a_table_of_the_same_name_is_named_and_nothing_changes(database, tables):
    add_application(database, "0003", *tables)
    theirs = contents(database)
    with pytest.raises(StoreError, match=f"already has a table called '{tables[0]}'.*database of its own"):
        Store(database)
    assert contents(database) == theirs


def test_a_released_database_is_adopted_whole_and_then_refused_by_the_release(kept, open_as_released):
    before = contents(kept)
    assert before.pop("alembic_version") == [{"version_num": "0004"}] and before["rounds"]
    Store(kept).close()
    after = contents(kept)
    for table, rows in before.items():
        assert all(old.items() <= new.items() for old, new in zip(rows, after[table], strict=True))
    with pytest.raises(CommandError):  # which it reports as "written by a newer Sparring"
        open_as_released(kept)
    assert contents(kept) == after
    with closing(sparring.Director.open("cave.toml", data=kept)) as director:
        stored = json.loads(Path("stored.json").read_text())["cave.toml"]["rounds"]
        assert director.next_round("Zoë").number == len(stored) + 1


def test_the_release_refuses_a_new_database(database, open_as_released):
    Store(database).close()
    before = contents(database)
    with pytest.raises(sa.exc.DBAPIError, match="already exists"):
        open_as_released(database)
    assert contents(database) == before


@pytest.mark.slow
def test_a_current_database_opens_beside_a_writer_and_without_alembic(tmp_path):
    Store(tmp_path).close()
    script = "import sys, sparring.store as s; s.Store(sys.argv[1]); print('alembic' in sys.modules)"
    with closing(sqlite3.connect(tmp_path / "sparring.sqlite")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.stdout == "False\n", done.stderr


def test_several_migrate_at_once_through_pgbouncer(pgbouncer_url, postgres_url):
    with ThreadPoolExecutor(3) as threads:
        for store in threads.map(Store, [pgbouncer_url] * 3):
            store.close()
    assert contents(postgres_url)["sparring_version"] == [{"version_num": REVISIONS[-1]}]


def test_an_upgraded_database_has_the_tables_and_indexes_of_today(kept):
    Store(kept).close()
    with connected(kept) as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "sparring_version"})
        differences = compare_metadata(context, metadata)
    assert [(kind, table.name) for kind, table in differences] == [("remove_table", "alembic_version")]
