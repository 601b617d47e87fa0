import json
import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import closing
from datetime import datetime
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from scrapy import cmdline
from scrapy.settings import Settings

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.clock import DAY, HOUR
from scrapy_newsbody.daily.report.entries import blank_entry
from scrapy_newsbody.daily.store import schema
from scrapy_newsbody.daily.store.records import ListRecord
from scrapy_newsbody.daily.store.store import Store
from tests import postgres
from tests.daily.store.conftest import connect, location  # noqa: F401 (These are fixtures.)
from tests.daily.store.rows import DELIVERED, add_text, claim, finish, row, save, sql
from tests.plugin.harness import PATIENCE, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ENTRY = EntryPoint("newsstore", PROJECT["entry-points"]["scrapy.commands"]["newsstore"], "")


@pytest.fixture
def newsstore(tmp_path, monkeypatch, capsys):
    """Call the command in an empty folder, and return its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cmdline, "entry_points", lambda group: [ENTRY])

    def run(*args):
        with pytest.raises(SystemExit) as end:
            cmdline.execute(["scrapy", "newsstore", *args], Settings())
        return end.value.code, *capsys.readouterr()

    return run


def fill(store):
    """Leave a store as a run does that has visited two sites on one host, and not a third."""
    claim(store, "a.test", "a.test:8080", "b.test")
    now = clock.now()
    stories = [
        row(
            "caf%C3%A9?a=1&b=2",
            title="Red\x1b[31m\nstate forged",
            published="2025-03-09",
            **DELIVERED,
        ),
        row("failing", reason="status_503", tries=4, trying_since=now - 2 * HOUR, fetched=now),
        row("waiting", is_in_list=True),
        row("checked", recheck=now + DAY, published="2025-01-01", **DELIVERED),
    ]
    entry = blank_entry("www.a.test")
    save(store, site="a.test:8080", report=json.dumps(entry))
    save(store, lists=[ListRecord("http://a.test/rss", "a.test", "feed")])
    add_text(store, 1, stories[0].url)
    finish(store, *stories, report=json.dumps(entry | {"problems": {"down": "It is down."}}))
    return stories


@pytest.fixture
def store(request):
    """The name of a store that a crawl is using."""
    open_store = request.getfixturevalue("connect")
    fill(open_store())
    claim(open_store(), "b.test")
    return request.getfixturevalue("location")


on_both = pytest.mark.usefixtures("location")


def facts(output):
    return {line[:10].strip(): line[11:] for line in output.splitlines()}


@on_both
def test_a_url_in_any_spelling(newsstore, store):
    spellings = "https://WWW.a.test/café/?b=2&utm_source=x&a=1#top", "a.test/caf%c3%a9?a=1&b=2"
    [(status, output, errors)] = {newsstore(store, "--url", url) for url in spellings}
    assert (status, errors) == (0, "")
    assert facts(output) == {
        "url": "http://a.test/caf%C3%A9?a=1&b=2",
        "title": "Red\\u001b[31m state forged",
        "site": "a.test",
        "state": "delivered",
        "published": "2025-03-09",
        "tries": "0",
        "next try": "none is planned",
        "story_id": "00ff",
        "version": "1",
    }
    failing, waiting, checked = (
        facts(newsstore(store, "--url", f"a.test/{path}")[1])
        for path in ("failing", "waiting", "checked")
    )
    assert [failing[name] for name in ("state", "reason", "tries")] == [
        "pending",
        "status_503",
        "4",
    ]
    assert waiting["next try"] == "on the next visit"
    for story, wait in (failing, 2 * HOUR), (checked, DAY):
        due = datetime.fromisoformat(story["next try"].split()[-1]).timestamp()
        assert due == pytest.approx(clock.now() + wait, abs=PATIENCE)
    status, output, errors = newsstore(store, "--url", "a.test/other")
    assert (status, output, "does not know a.test/other" in errors) == (1, "", True)


@on_both
def test_a_sites_stories(newsstore, store):
    status, output, _ = newsstore(store, "--site", "https://www.A.test/")
    assert (status, len(output.splitlines())) == (0, 4)
    assert output.splitlines()[-1] == "2025-01-01\tdelivered\t-\thttp://a.test/checked"
    for since, count in ("2025-03-01", 3), ("2d", 2):
        assert newsstore(store, "--site=a.test", "--since", since)[1].count("\n") == count
    assert newsstore(store, "--site", "b.test") == (0, "", "")
    assert newsstore(store, "--site", "c.test")[0] == 1


@on_both
def test_the_summary_and_the_reports(newsstore, store):
    assert newsstore(store)[1].splitlines() == [
        "Sites that need attention: 1 of 3.",
        "Stories: 2 pending, 2 delivered, 0 filtered, 0 skipped, 0 given up, 0 removed.",
        "Crawls that are running: 1.",
    ]
    for name in "report.json", "report.html", "report.prom":
        assert newsstore(store, "--report", name) == (0, "Sites that need attention: 1 of 3.\n", "")
    report = json.loads(Path("report.json").read_text())
    problems = {site: list(entry["advice"]) for site, entry in report.items()}
    assert problems == {"www.a.test": ["down"], "a.test:8080": [], "b.test": []}
    assert "1 of 3 sites needs attention" in Path("report.html").read_text()
    assert 'problem{problem="down",site="www.a.test"} 1.0' in Path("report.prom").read_text()
    assert newsstore(store, "--report", "missing/report.json")[0] == 1


@on_both
def test_it_creates_no_store(newsstore, request, tmp_path):
    for _ in range(2):
        status, _, errors = newsstore(request.getfixturevalue("location"))
        assert (status, "cannot use" in errors, postgres.PASSWORD in errors) == (1, True, False)
    assert list(tmp_path.iterdir()) == []


def test_it_leaves_an_empty_or_earlier_file_as_it_is(newsstore):
    Path("empty.db").touch()
    shutil.copy(ROOT / "tests/daily/store-version-2.db", "old.db")
    for name, message in ("empty.db", "no store"), ("old.db", "the next crawl will migrate"):
        before = Path(name).read_bytes()
        status, _, errors = newsstore(name)
        assert (status, message in errors, Path(name).read_bytes()) == (1, True, before)


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "news.db other.db",
        "news.db --since 2d",
        "news.db --site a.test --since soon",
        "news.db --site a.test --url a.test/1",
        "news.db --url http://[",
        "news.db --url ftp://a.test/1",
        "news.db --site=",
        "news.db --copy-to other.db",
        "news.db --kopy-to postgresql://news:hush@127.0.0.1/news",
    ],
)
def test_a_mistake(arguments, newsstore):
    Store("news.db").close()
    status, output, errors = newsstore(*arguments.split())
    assert (status, "hush" in output + errors) == (2, False)


@pytest.mark.slow
def test_a_copy_in_postgresql_has_everything_and_can_be_used(newsstore):
    def contents(store):
        tables = schema.metadata.tables.values()
        return store.read(
            lambda reader: [set(reader.execute(one.select())) for one in tables]
        ).result()

    url = postgres.server().new_database()
    with closing(Store("news.db")) as source:
        first, *_ = fill(source)
        claim(source, "b.test")
        add_text(source, 2, "http://b.test/undelivered")
        status, _, errors = newsstore("news.db", "--copy-to", url)
        assert (status, "a crawl is using it" in errors) == (1, True)
        assert newsstore(url)[0] == 1

        source.leases.close(has_ended=False)  # A kill leaves this behind.
        sql(source, "UPDATE texts SET title = 'x' || char(0)")  # Format 2 may hold such a text.
        assert newsstore("news.db", "--copy-to", url)[0] == 0
        sql(source, "UPDATE texts SET title = 'x'")
        expected = contents(source)

    status, _, errors = newsstore("news.db", "--copy-to", url)
    assert (status, "already holds" in errors, postgres.PASSWORD in errors) == (1, True, False)
    assert newsstore(url, "--copy-to", url)[0] == 2
    with closing(Store(url)) as target:
        assert contents(target) == expected
        assert claim(target, "b.test") == ["b.test"]
        assert add_text(target, 1, "http://b.test/1").url == first.url
        assert add_text(target, 2, "http://b.test/2").added == 2
        target.leases.close(has_ended=True)


@pytest.mark.slow
def test_the_command_runs_in_a_process_of_its_own_with_no_project(tmp_path):
    (folder := tmp_path / "only_newsstore-1.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: only-newsstore")
    (folder / "entry_points.txt").write_text(f"[scrapy.commands]\n{ENTRY.name} = {ENTRY.value}")
    with closing(Store(str(tmp_path / "news.db"))) as store:
        save(store, row(1), is_leased=False)
    done = subprocess.run(
        [Path(sys.executable).with_name("scrapy"), "newsstore", "news.db", "--url", "a.test/1"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(tmp_path)])},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (done.returncode, done.stderr, facts(done.stdout)["state"]) == (0, "", "pending")
