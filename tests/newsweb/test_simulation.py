"""The simulated web is fair, and its score notices each kind of fault."""

import sys
from http.client import HTTPConnection
from time import monotonic
from urllib.parse import urlsplit

import pytest

from benchmarks.newsweb import HABITS, Site, judge, run, serve
from benchmarks.newsweb.days import FAULTS, Kill, Scorecard
from benchmarks.newsweb.habits.pages import SplitStories
from benchmarks.newsweb.messages import Request
from benchmarks.newsweb.mix import mixed_sites, planned_kills
from scrapy_newsbody import extract

# It reads the sitemap, delivers nothing, and saves nothing.
IDLE_CRAWL = """import pathlib, sys, urllib.request
for path in "news.xml", "robots.txt":
    urllib.request.urlopen("http://site.example/" + path).read()
pathlib.Path(sys.argv[1]).touch()
pathlib.Path("health.json").write_text("{}")
"""


def ask(site, url):
    parts = urlsplit(url)
    return site.respond(Request(parts.netloc, parts.path, parts.query, {"Cookie": "session=1"}))


def item(site, story, **fields):
    return {"url": site.url(story), "body": "\n\n".join(story.paragraphs), **fields}


def faults(score):
    return {name: score[name] for name in FAULTS if score[name]}


def test_on_the_last_day_each_site_serves_a_story_that_can_be_extracted():
    for site in [habit() for habit in HABITS.values()] + mixed_sites(0, 40):
        for day in 1, 2, 3, 4:
            site.begin(day)
            for path in "/robots.txt", "/", site.sitemap, site.feed:
                ask(site, site.absolute(path or "/"))
        story = site.stories[-1]
        if story.mark in site.wanted() and not isinstance(site, SplitStories):
            article = extract(ask(site, site.link(story)).content, url=site.url(story))
            assert article.is_article, site.host
            assert site.story_in(article.body) == story, site.host


def test_each_fault_is_counted():
    site = HABITS["Outage"]()
    card = Scorecard(site)
    site.begin(1)
    first, second, _ = site.stories_of(1)
    items = [
        item(site, first),
        item(site, first),
        item(site, second, published="1970-01-01"),
        item(site, second, duplicate_of=site.url(second)),
        item(site, site.stories[0]),
        item(site, first, body="We will be back shortly."),
    ]
    card.add_run(items, {site.host: {"problems": {"down": ""}}})
    expected = {"lost": 1, "repeated": 1, "wrong": 2, "misdated": 1, "false alarms": 1}
    assert faults(card.score()) == expected
    assert not judge({site.host: card.score()})


@pytest.mark.parametrize(
    ("problems", "expected"),
    [({"down": ""}, {}), ({"walled": ""}, {"wrong cause": 1}), ({}, {"unreported": 1})],
)
def test_a_broken_day_must_be_reported_with_its_cause(problems, expected):
    site = HABITS["Outage"]()
    card = Scorecard(site)
    site.begin(2)
    card.add_run([item(site, s) for s in site.listed()], {site.host: {"problems": problems}})
    assert faults(card.score()) == expected
    assert judge({site.host: card.score()}) == (not expected)


@pytest.mark.parametrize(("seconds_to_kill", "lost"), [(0, 0), (10, 3)])
def test_a_killed_run_owes_what_it_had_time_to_save(seconds_to_kill, lost):
    site = HABITS["GzipMembers"]()
    card = Scorecard(site)
    site.begin(1)
    now = monotonic()
    site.note_shown(site.sitemap_file())
    card.add_kill(now + seconds_to_kill)
    assert card.score()["lost"] == lost


def test_the_proxy_counts_a_request_to_another_port():
    site = HABITS["OtherPort"]()
    with serve([site]) as proxy:
        connection = HTTPConnection(urlsplit(proxy).netloc)
        connection.request("GET", f"http://{site.host}:8080/")
        with connection.getresponse() as response:
            assert response.status == 403
        connection.close()
    assert (site.trespasses, site.requests) == (1, 0)


def test_a_day_that_is_killed_at_once_and_not_run_again_is_excused(monkeypatch):
    monkeypatch.setattr("benchmarks.newsweb.days.sleep", lambda seconds: None)

    def command(folder, day):
        return [sys.executable, "-c", IDLE_CRAWL, f"{day}.jsonl"]

    kills = [Kill(2, 1, 0, is_run_again=False), Kill(3, 2, 0, is_run_again=True)]
    assert faults(run([Site()], command, kills)["site.example"]) == {"lost": 9}


def test_a_seed_gives_one_mix():
    def plan(seed):
        return [site.host for site in mixed_sites(seed, 9)], planned_kills(seed, 9)

    assert plan(1) == plan(1) != plan(2)
