"""Whole runs of ``scrapy newscrawl`` that share a store, are killed, or lose their database."""

import json
import os
import signal
from threading import Event

import pytest

from scrapy_newsbody.daily.store.leases import LOST_LEASE
from scrapy_newsbody.daily.store.schema import stories
from tests import postgres
from tests.daily.pages import lines
from tests.daily.paper import Paper
from tests.daily.store.conftest import on_postgres
from tests.daily.store.rows import sql
from tests.plugin.harness import PATIENCE, wait_until
from tests.postgres import PASSWORD

STATES = "SELECT state, version FROM stories"


@pytest.fixture
def paper(web):
    """A paper whose one story is held back."""
    paper = Paper(web, "a")
    paper.story = paper.add("news/10001")
    web.held.add(paper.story)
    return paper


def wait_for_held(web):
    wait_until(lambda: web.visited() >= web.held)


def test_a_killed_runs_site_is_free_at_once_on_the_same_machine(web, paper, newscrawl):
    killed = newscrawl(paper)
    wait_for_held(web)
    assert newscrawl(paper).items() == {}
    killed.kill()
    killed.wait()
    web.release.set()
    assert list(newscrawl(paper).items()) == [paper.story]


def test_a_run_that_wakes_up_without_its_lease_fails(web, paper, newscrawl, connect):
    paused = newscrawl(paper)
    wait_for_held(web)
    os.kill(paused.pid, signal.SIGSTOP)
    sql(store := connect(), "UPDATE runs SET expires = 0")
    web.release.set()
    assert list(newscrawl(paper).items()) == [paper.story]
    tables = "stories", "sites", "lists", "texts"
    before = [sql(store, f"SELECT * FROM {table}") for table in tables]
    os.kill(paused.pid, signal.SIGCONT)
    paused.items(status=1)
    assert LOST_LEASE in paused.log
    assert [sql(store, f"SELECT * FROM {table}") for table in tables] == before


def test_simultaneous_runs_deliver_a_shared_story_once_and_mark_copies(web, newscrawl):
    papers = Paper(web, "a"), Paper(web, "b")
    wires = [one.add("news/10001", lines("wire", 12), title="Bridge is closed") for one in papers]
    papers[1].list(shared := papers[0].add("news/10002"))
    web.held.update(wires)
    crawls = [newscrawl(one) for one in papers]
    wait_for_held(web)
    web.release.set()
    items = [item for crawl in crawls for item in crawl.items().values()]
    assert sorted(item["url"] for item in items) == sorted([shared, *wires])
    [copy] = [item for item in items if item["duplicate_of"]]
    assert sorted([copy["url"], copy["duplicate_of"]]) == wires


def hold(store, work, *, writes):
    """Keep a transaction open after *work*, and return the event that ends it."""
    has_begun, may_end = Event(), Event()

    def wait(connection):
        work(connection)
        has_begun.set()
        may_end.wait(PATIENCE)

    (store.write if writes else store.read)(wait)
    assert has_begun.wait(PATIENCE)
    return may_end


def test_a_reader_does_not_hold_up_a_crawl(web, paper, newscrawl, connect):
    web.release.set()
    store = connect()
    may_end = hold(store, lambda reader: reader.execute(stories.select()).all(), writes=False)
    crawl = newscrawl(paper)
    try:
        crawl.wait(PATIENCE / 4)
    finally:
        may_end.set()
    assert list(crawl.items()) == [paper.story]


def test_a_locked_database_does_not_block_the_reactor(web, paper, newscrawl, connect, location):
    crawl = newscrawl(paper, options=["-sLOGSTATS_INTERVAL=0.05", "-LDEBUG"])
    wait_for_held(web)
    statement = "LOCK TABLE texts" if "://" in location else "SELECT 1"
    may_end = hold(connect(), lambda writer: writer.exec_driver_sql(statement), writes=True)
    web.release.set()
    try:
        fetched = f"(200) <GET {paper.story}>"
        wait_until(lambda: crawl.log.partition(fetched)[2].count("pages/min") > 10)
        assert "Scraped from" not in crawl.log
    finally:
        may_end.set()
    assert list(crawl.items()) == [paper.story]


@on_postgres
def test_a_run_goes_on_after_a_restart_of_the_server(web, paper, newscrawl, connect):
    crawl = newscrawl(paper, options=["-LDEBUG"])
    wait_for_held(web)
    postgres.server().stop()
    web.release.set()
    wait_until(lambda: f"(200) <GET {paper.story}>" in crawl.log)
    postgres.server().start()
    assert list(crawl.items()) == [paper.story]
    assert sql(connect(), STATES) == [("delivered", 1)]
    assert PASSWORD not in crawl.log


@on_postgres
def test_a_run_whose_server_goes_away_marks_nothing(web, paper, newscrawl, connect, tmp_path):
    other = Paper(web, "b")
    early, options = other.add("news/10001"), ["-LDEBUG", "--report=report.json"]
    crawl = newscrawl(paper, other, options=options, RESTART_SECONDS="1")
    wait_for_held(web)
    wait_until(lambda: f"Scraped from <200 {early}>" in crawl.log)
    postgres.server().stop()
    web.release.set()
    first = crawl.items(status=1)
    assert "could not deliver, since postgresql://127.0.0.1/news" in crawl.log.splitlines()[-1]
    report = (tmp_path / "report.json").read_text()
    assert "failed" in json.loads(report)["a.test"]["run"]["error"]
    assert PASSWORD not in crawl.log + report

    refused = newscrawl(paper, options=["-LDEBUG"])
    assert refused.items(status=1) == {}
    assert "Could not start: --store: cannot use postgresql://" in refused.log
    assert PASSWORD not in refused.log

    postgres.server().start()
    assert sql(connect(), STATES) == [("pending", 0)] * 2
    again = newscrawl(paper, other).items()
    assert again.keys() == {early, paper.story}
    assert [again[early][name] for name in ("story_id", "version")] == [first[early]["story_id"], 1]


@on_postgres
def test_the_password_can_come_from_the_environment(web, paper, newscrawl, location):
    web.release.set()
    wrong = newscrawl(paper, store=location.replace(PASSWORD, "hush-wrong"), options=["-LDEBUG"])
    assert wrong.items(status=1) == {}
    assert "authentication failed" in wrong.log
    store = location.replace(f":{PASSWORD}", "")
    right = newscrawl(paper, store=store, options=["-LDEBUG"], PGPASSWORD=PASSWORD)
    assert list(right.items()) == [paper.story]
    assert "hush" not in wrong.log + right.log
