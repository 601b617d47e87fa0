"""The recipes that load a feed, on feeds of several days."""

import json
import re
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict
from pyarrow import parquet

from tests import postgres
from tests.daily.test_docs import blocks, recipe
from tests.plugin.harness import ROOT


def item(story_id, version, body, path=None):
    change = "new" if version == 1 else "updated" if body else "removed"
    ids = {"story_id": story_id, "version": version, "site": "a.test", "change": change}
    return ids | {"url": f"http://a.test/{path or story_id}", "body": body, "duplicate_of": ""}


WITHOUT_IDS = [{"url": f"http://a.test/{name}", "body": f"early {name}"} for name in "cde"]
MONDAY = [item("a", 1, "the bridge"), item("b", 1, "the ferry")]
TUESDAY = [item("a", 2, "the tunnel", "a-renamed"), item("b", 2, "")]
TUESDAY += [item("c", 2, "the later c"), item("d", 2, "")]


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Run a recipe on each of some feeds, and return the names that it last defined."""
    monkeypatch.chdir(tmp_path)
    names = {}

    def close():
        if "index" in names:
            names["index"].close()

    def load(title, *feeds):
        for items in feeds:
            close()
            Path("today.jsonl").write_text("".join(f"{json.dumps(one)}\n" for one in items))
            exec(recipe(title), names)
        return names

    yield load
    close()


@pytest.mark.parametrize("needs_upgrade", [False, True])
def test_sqlite_has_the_latest_version_of_each_story(needs_upgrade, load):
    with closing(sqlite3.connect("articles.db")) as database:
        if needs_upgrade:
            columns = "url PRIMARY KEY, title, published, body, duplicate_of"
            database.execute(f"CREATE TABLE articles ({columns})")
            database.executemany(
                "INSERT INTO articles (url, body) VALUES (:url, :body)", WITHOUT_IDS
            )
            database.executescript(*blocks("docs/recipes.md", "sql"))
        load("SQLite", MONDAY, TUESDAY, TUESDAY, MONDAY, [] if needs_upgrade else WITHOUT_IDS)
        query = "SELECT story_id, version, site, change, body FROM articles ORDER BY story_id"
        assert database.execute(query).fetchall() == [
            ("a", 2, "a.test", "updated", "the tunnel"),
            ("b", 2, "a.test", "removed", ""),
            ("c", 2, "a.test", "updated", "the later c"),
            ("d", 2, "a.test", "removed", ""),
            ("http://a.test/e", 0, None, None, "early e"),
        ]


@pytest.mark.slow
def test_postgresql_has_each_version_once(load, monkeypatch):
    url = postgres.server().new_database()
    for name, value in conninfo_to_dict(url).items():
        monkeypatch.setenv(f"PG{name.replace('dbname', 'database').upper()}", value)
    load("PostgreSQL", MONDAY, TUESDAY, TUESDAY, MONDAY, [item("f", 1, "x\0y\ud800")], [])
    with psycopg.connect(url) as database:
        assert database.execute("SELECT count(*) FROM article_versions").fetchone() == (7,)
        assert sorted(database.execute("SELECT story_id, version, site, body FROM articles")) == [
            ("a", 2, "a.test", "the tunnel"),
            ("c", 2, "a.test", "the later c"),
            ("f", 1, "a.test", "xy?"),
        ]


def test_the_search_goes_on_from_an_index_without_ids(load):
    with closing(sqlite3.connect("search.db")) as index, index:
        index.execute("CREATE TABLE seen (hash PRIMARY KEY)")
        columns = "url UNINDEXED, fetched UNINDEXED, title, body, tokenize = 'trigram'"
        index.execute(f"CREATE VIRTUAL TABLE versions USING fts5({columns})")
        for one in WITHOUT_IDS:
            key = sha256(json.dumps([one["url"], one["body"]]).encode()).digest()
            index.execute("INSERT INTO seen VALUES (?)", [key])
            index.execute("INSERT INTO versions (url, body) VALUES (:url, :body)", one)
    search = load("Full-text search", WITHOUT_IDS, MONDAY, TUESDAY, TUESDAY, MONDAY)["search"]
    assert [row[2] for row in search("early")] == ["early e", "early c"]
    assert [row[2:] for row in search("the")] == [
        ("the later c", "c", 2, "a.test"),
        ("the tunnel", "a", 2, "a.test"),
        ("the bridge", "a", 1, "a.test"),
    ]
    restored = load("Full-text search", [item("b", 3, "the ferry is back")])["search"]
    assert [row[2] for row in restored("ferry")] == ["the ferry is back"]


def test_the_days_in_parquet_can_be_read_together(load):
    copy = item("f", 1, "a copy") | {"duplicate_of": "http://a.test/a", "authors": ["李明"]}
    Path("days").mkdir()
    for day, items in enumerate([[], WITHOUT_IDS, MONDAY, [copy]]):
        schema = load("Parquet", items)["schema"]
        assert parquet.read_schema(Path("today.parquet").rename(f"days/{day}.parquet")) == schema
    table = parquet.read_table("days")
    assert table["version"].to_pylist() == [0, 0, 0, 1, 1, 1]
    assert table["duplicate_of"].to_pylist() == [None] * 5 + ["http://a.test/a"]
    last = table.to_pylist()[-1]
    assert (last["story_id"], last["site"], last["other"]) == (
        "f",
        "a.test",
        '{"authors": ["李明"]}',
    )


def test_no_recipe_leaves_out_a_storys_identity():
    [fields] = re.findall(r"NEWSBODY_FIELDS=(\S+)", (ROOT / "docs/recipes.md").read_text("utf-8"))
    assert set(fields.split(",")) >= {"story_id", "version", "site", "change"}
