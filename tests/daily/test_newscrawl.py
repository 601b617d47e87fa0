"""``scrapy newscrawl``, from a folder with no project."""

import json
import os
import pty
import re
import subprocess
import termios
from contextlib import suppress

import pytest

from tests.daily.pages import FEED_LINK, feed, front, put, split_story, story
from tests.plugin.harness import PATIENCE, ROOT
from tests.projects import read_feed, scrapy

HOME = "http://a.test/"
DAILY = "sites.txt", "--store", "news.db", "--report", "report.json", "-O", "today.jsonl"


@pytest.fixture
def command(web, tmp_path):
    def command(*arguments, name="newscrawl", stderr=subprocess.PIPE, **env):
        return subprocess.run(
            scrapy(name, *arguments),
            cwd=tmp_path,
            env=os.environ | {"http_proxy": web.url, "no_proxy": "", **env},
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            timeout=PATIENCE,
        )

    (tmp_path / "sites.txt").write_text(HOME)
    front(web, HOME, head=FEED_LINK.format("/rss"))
    feed(web, f"{HOME}rss", {story(web, f"{HOME}1", published="2025-03-09"): None})
    return command


def test_a_broken_site_the_archive_and_redo(web, command, tmp_path):
    first = f"{HOME}1"
    joined = split_story(web, f"{HOME}harbour-report-100.html")[0]
    feed(web, f"{HOME}rss", {first: None, joined: "2025-03-09"})
    put(web, "http://b.test/", status=403)
    (tmp_path / "sites.txt").write_text(f"{HOME}\nhttp://b.test/")

    done = command(*DAILY, "--archive", "pages")
    assert done.returncode == 3, done.stderr
    *_, row, totals = done.stderr.splitlines()
    assert row.split()[:4] == ["b.test", "0", "0", "Blocked:"]
    assert totals.startswith("Sites that need attention: 1 of 2. Stories: 2 new, 0 updated")
    assert not {"\x1b", "\r"} & set(done.stderr)
    assert {visit.agent.split()[0] for visit in web.visits} == {"scrapy-newsbody"}
    items = read_feed(tmp_path / "today.jsonl")
    bodies = {item["url"]: item["body"] for item in items}
    assert [item["change"] for item in items] == ["new", "new"]
    blocked = json.loads((tmp_path / "report.json").read_text())["b.test"]
    assert blocked["samples"] == {"blocked": ["http://b.test/"]}
    assert "USER_AGENT" in blocked["advice"]["blocked"]

    replay = command("-f", "jsonl", *map(str, tmp_path.glob("pages/*.warc.gz")), name="newsbody")
    assert {
        row["url"]: row["body"] for row in map(json.loads, replay.stdout.splitlines())
    } == bodies

    (tmp_path / "sites.txt").write_text(HOME)
    feed(web, f"{HOME}rss", {})
    done = command(*DAILY, "--redo", "www.a.test", "--report", "report.html")
    assert done.returncode == 0, done.stderr
    again = {item["url"]: item for item in read_feed(tmp_path / "today.jsonl")}
    assert {url: item["body"] for url, item in again.items()} == bodies
    assert {(item["change"], item["duplicate_of"]) for item in again.values()} == {("updated", "")}
    assert (tmp_path / "report.html").read_text("utf-8").lower().startswith("<!doctype html>")


def test_a_trial_run_prints_its_stories_and_a_terminal_gets_a_bar(web, command):
    front(web, HOME, head=FEED_LINK.format("/rss") + FEED_LINK.format("/gone"))
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (20, 80))
    done = command("sites.txt", stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert (done.returncode, json.loads(done.stdout)["url"]) == (0, f"{HOME}1")
    assert b"Crawling" in shown
    assert re.search(rb"\r[-\d :]+\[\w+\] WARNING: Could not read", shown), "the bar is in its line"


def test_a_run_that_cannot_deliver(command, tmp_path):
    done = command("sites.txt", "--store", "news.db")
    assert (done.returncode, done.stdout) == (1, "")
    assert "could not deliver, since the items go nowhere" in done.stderr
    (tmp_path / "news.db").write_text("not a store")
    done = command(*DAILY)
    assert done.returncode == 1
    assert done.stderr.startswith("newsbody: Could not start: --store: cannot use news.db")


def test_in_a_project_its_settings_and_pipelines_apply(web, command, tmp_path):
    feed(web, f"{HOME}rss", {story(web, f"{HOME}{name}/1"): None for name in ("dropped", "kept")})
    project = {"SCRAPY_SETTINGS_MODULE": "tests.daily.project", "PYTHONPATH": str(ROOT)}
    project["PYTHONPATH"] += os.pathsep + os.environ.get("PYTHONPATH", "")
    (tmp_path / "today.jsonl").write_text('{"url": "yesterday"}\n')
    done = command("sites.txt", "-o", "today.jsonl", TROUBLE="items", **project)
    assert "INFO Spider opened" in done.stderr
    urls = [item["url"] for item in read_feed(tmp_path / "today.jsonl")]
    assert urls == ["yesterday", f"{HOME}kept/1"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sites.txt", "--stroe", "news.db"], "--stroe is not an option. Did you mean --store?"),
        (["sites.txt", "-a", "sinse=2d"], "sinse is not a spider argument. Did you mean since?"),
        (["sites.txt", "--since", "yesterday"], "since must be a date"),
        (["site.txt"], "sites must be a readable file"),
    ],
)
def test_a_mistake_is_named(arguments, message, command, web):
    done = command(*arguments)
    assert (done.returncode, web.visits) == (2, [])
    assert message in done.stderr
    assert "Traceback" not in done.stderr
