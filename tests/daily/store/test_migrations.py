"""Earlier releases made these files. The crawls set their clock to the day after that."""

import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from scrapy_newsbody.daily.clock import DAY
from scrapy_newsbody.daily.store import migrations
from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.daily.store.store import Store
from tests.daily.pages import front, lines, put, sitemap, split_story, story

HOME = "http://www.a.test/"
MADE = 1_798_877_000


def old_store(version, folder):
    path = Path(__file__).parents[1] / f"store-version-{version}.db"
    return str(shutil.copy(path, folder / "news.db"))


def select(path, query):
    with closing(sqlite3.connect(path)) as database:
        return sorted(database.execute(query), key=str)


@pytest.fixture
def next_day(crawl):
    later = MADE + DAY - time.time()
    return lambda **options: crawl(later=later, NEWSBODY_STORE="news.db", **options)


def test_a_version_1_store_knows_every_story_by_url_and_by_text(web, next_day, tmp_path):
    """A crawl of these pages, with since=2025-03-01 and one further page failing, made the file."""
    old_store(1, tmp_path)
    same, restamped = (story(web, f"{HOME}story/{n}?b=2&a=1") for n in range(2))
    old = story(web, f"{HOME}old/1", published="2025-01-01")
    whole, cut = (split_story(web, f"{HOME}harbour-report-{n}.html") for n in (100, 200))
    moved = put(web, f"{HOME}go/1", status=301, Location=story(web, f"{HOME}story/7"))
    copy = story(web, f"{HOME}print/0", lines(same))
    dates = dict.fromkeys([same, whole[0], cut[0], moved, copy], "2025-03-09")
    start = sitemap(web, f"{HOME}map.xml", dates | {restamped: "2025-03-10", whole[1]: None})
    (tmp_path / "sites.txt").write_text(start)

    run = next_day(sites="sites.txt", since="2024-12-01")
    assert sorted(run.fetched) == sorted([start, restamped, copy, *cut, old])
    assert {url: (item["change"], item["duplicate_of"]) for url, item in run.items.items()} == {
        old: ("new", ""),
        cut[0]: ("updated", ""),
        copy: ("new", same),
    }


def test_a_crawl_goes_on_from_a_version_2_store(web, next_day, tmp_path):
    """Two crawls of these pages, with since=2025-03-01 and story 4 failing, made the file."""
    old_store(2, tmp_path)
    same, edited, failed = (
        story(web, f"{HOME}story/{n}", published="2025-03-09") for n in (1, 2, 4)
    )
    story(web, edited, [*lines(edited), "Correction: it was a tunnel."], published="2025-03-09")
    tracked = story(web, f"{HOME}view?id=3&ref=rss", published="2025-03-09")
    old = story(web, f"{HOME}story/5", published="2025-01-01")
    split_story(web, f"{HOME}harbour-report-100.html")
    copy = story(web, f"{HOME}print/1", lines(same), published="2025-03-09")
    dates = dict.fromkeys([same, tracked, copy], "2025-03-09") | {edited: "2025-03-10"}
    stories = sitemap(web, f"{HOME}map.xml", dates)
    sitemap(web, f"{HOME}index.xml", {stories: "2025-03-10"}, tag="sitemap")
    put(web, f"{HOME}robots.txt", "Sitemap: /index.xml")
    (tmp_path / "sites.txt").write_text(front(web, HOME))

    run = next_day(sites="sites.txt", since="2024-12-01")
    assert same not in run.fetched
    assert {url: (item["version"], item["duplicate_of"]) for url, item in run.items.items()} == {
        edited: (2, ""),
        failed: (1, ""),
        old: (1, ""),
        copy: (1, same),
    }


def test_version_2_keeps_its_values(tmp_path):
    path = old_store(2, tmp_path)
    renamed = {"failing_since": "trying_since", "children": "content"}
    tables = "stories", "lists", "texts", "fingerprints"
    columns = {
        table: [name for [name] in select(path, f"SELECT name FROM pragma_table_info('{table}')")]
        for table in tables
    }
    columns["lists"].remove("is_root")  # Each visit works that out for itself.
    before = {
        name: select(path, f"SELECT {', '.join(columns[name])} FROM {name}") for name in tables
    }
    with closing(Store(path)) as store:
        sound, limited = (store.read(store.state_of, f"{n}.test").result().record for n in "ab")
    for table, names in columns.items():
        query = f"SELECT {', '.join(renamed.get(name, name) for name in names)} FROM {table}"
        assert select(path, query) == before[table] != []
    assert (sound.marks["date"], [day.stories for day in sound.history]) == (3, [4])
    assert limited.last_problems == ["rate_limited"]
    assert select(path, "SELECT * FROM hosts") == [("b.test", pytest.approx(MADE + 3600, abs=100))]


@pytest.mark.parametrize("version", [1, 2])
def test_a_migrated_file_has_the_tables_of_a_new_one(version, tmp_path):
    def shape(path):
        Store(path).close()
        columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        indexes = "SELECT name, sql FROM sqlite_master WHERE type = 'index'"
        return [select(path, query) for query in (columns, indexes, "PRAGMA user_version")]

    assert shape(old_store(version, tmp_path)) == shape(str(tmp_path / "new.db"))


@pytest.mark.parametrize("version", [1, 2])
def test_a_migration_that_fails_leaves_the_file_as_it_was(version, tmp_path, monkeypatch):
    path = Path(old_store(version, tmp_path))
    before = path.read_bytes()
    monkeypatch.setattr(migrations, "_FROM_VERSION_2", [*migrations._FROM_VERSION_2, "NONSENSE"])
    with pytest.raises(StoreError, match="left untouched"):
        Store(str(path))
    assert path.read_bytes() == before
