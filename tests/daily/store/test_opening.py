import logging
import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import format_exception

import psycopg
import pytest

from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.daily.store.store import Store
from tests import postgres
from tests.daily.store.conftest import on_postgres
from tests.daily.store.rows import claim, finish, load, row, save, sql
from tests.postgres import PASSWORD


def test_several_first_runs_at_once(connect):
    with ThreadPoolExecutor(6) as threads:
        stores = list(threads.map(lambda _: connect(), range(6)))
    assert sql(stores[0], "SELECT version FROM newsbody") == [(3,)]
    assert [claim(store, "a.test") for store in stores] == [["a.test"], [], [], [], [], []]


def execute(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as database:
            database.execute(statement)

    return spoil


def rewrite(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (execute("PRAGMA user_version = 4"), "its format is version 4"),
        (execute("PRAGMA application_id = 0"), "no store"),
        (execute("DROP TABLE stories"), "no such table"),
        (rewrite(lambda data: b"url\nhttp://a.test/\n" * 50), "not a database"),
        (rewrite(lambda data: b"\n"), "no store"),
        (rewrite(lambda data: data[: len(data) // 2]), "malformed"),
        (rewrite(lambda data: data[:-8192] + b"\xff" * 8192), "damaged|malformed"),
    ],
    ids=["newer", "foreign", "table", "text", "byte", "cut", "overwritten"],
)
def test_a_file_that_cannot_be_used_is_left_alone(spoil, message, tmp_path):
    path = tmp_path / "news.db"
    with closing(Store(str(path))) as store:
        save(store, *map(row, range(200)), is_leased=False)
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=f"left untouched: .*({message})"):
        Store(str(path))
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("modes", [(0o777, 0o444), (0o555, 0o666)], ids=["file", "folder"])
def test_a_file_that_cannot_be_written_is_found_at_once(modes):
    with TemporaryDirectory() as folder:  # Only its owner can reach pytest's own folder.
        path, user = Path(folder, "news.db"), os.geteuid()
        Store(str(path)).close()
        path.chmod(modes[1])
        path.parent.chmod(modes[0])
        os.seteuid(user or 65534)  # Root may write anywhere.
        try:
            with pytest.raises(StoreError, match=r"readonly|unable to open"):
                Store(str(path))
        finally:
            os.seteuid(user)


@on_postgres
@pytest.mark.parametrize(
    ("is_store", "statement", "message"),
    [
        (True, "UPDATE newsbody SET version = 4", "its format is version 4"),
        (True, "ALTER TABLE stories DROP COLUMN lines", "lines"),
        (True, "ALTER DATABASE {} SET default_transaction_read_only = on", "read-only"),
        (False, "CREATE TABLE stories (name text)", "no store"),
        (False, "CREATE TABLE newsbody (name text)", "does not exist"),
    ],
    ids=["newer", "column", "read-only", "foreign", "namesake"],
)
def test_a_database_that_cannot_be_used_is_left_alone(is_store, statement, message, location):
    if is_store:
        Store(location).close()
    columns = "SELECT table_name, column_name FROM information_schema.columns ORDER BY 1, 2"
    with psycopg.connect(location, autocommit=True) as database:
        database.execute(statement.format(database.info.dbname))
        before = database.execute(columns).fetchall()
        with pytest.raises(StoreError, match=f"left untouched: .*{message}"):
            Store(location)
        assert database.execute(columns).fetchall() == before


@on_postgres
def test_a_role_that_may_only_read_can_inspect_but_not_crawl(connect, location):
    sql(connect(), "CREATE ROLE reader LOGIN PASSWORD 'reader' IN ROLE pg_read_all_data")
    url = location.replace(f"news:{PASSWORD}", "reader:reader")
    with pytest.raises(StoreError, match="permission denied"):
        Store(url)
    with closing(Store(url, must_exist=True)) as store:
        assert load(store, row(1)) == []


@pytest.mark.slow
def test_a_database_that_cannot_hold_every_script_is_refused():
    with pytest.raises(StoreError, match="needs UTF8"):
        Store(postgres.server().new_database("--encoding=LATIN1", "--template=template0"))


@on_postgres
def test_a_run_goes_on_after_the_server_ended_its_idle_transaction(connect):
    claim(store := connect(), "a.test")
    pauses = [1, 0]

    def pause_once(connection):
        if pauses.pop(0):
            connection.exec_driver_sql("SET idle_in_transaction_session_timeout = 1")
            time.sleep(0.2)
        return store.leases.renew(connection)

    assert store.write(pause_once).result()
    finish(store)
    assert pauses == []


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://news:hush/hush@127.0.0.1/news",
        "postgresql://news:hush@hush@127.0.0.1/news",
        "postgresql://news:hush%zz@127.0.0.1/news",
        "postgresql://news:hush%ff@127.0.0.1/news",
        "postgresql://news:hush/news",
        "postgresql://news:hush@[::1/news",
        "postgresql://news:hush@127.0.0.1/news?nonsense",
        "postgresql://127.0.0.1/news?password=hush&hush",
        "postgresql+psycopg://news:hush@127.0.0.1/news",
        "postgresql:/news:hush@127.0.0.1/news",
        "postgresql//news:hush@127.0.0.1/news",
        " postgresql://news:hush@127.0.0.1/news",
        "mysql://news:hush@127.0.0.1/news",
        "host=127.0.0.1 password=hush",
    ],
)
def test_a_malformed_url_is_refused_without_its_password(url, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(psycopg, "connect", lambda **options: pytest.fail("it tried to connect"))
    caplog.set_level(logging.DEBUG)
    with pytest.raises(StoreError, match="URL") as caught:
        Store(url)
    assert "hush" not in "".join(format_exception(caught.value)) + caplog.text
    assert list(tmp_path.iterdir()) == []
