"""The simulated web is fair, and its score notices each kind of fault."""

import sys
from datetime import timedelta
from http.client import HTTPConnection
from itertools import product
from time import monotonic
from urllib.parse import urlsplit

import pytest
from w3lib.url import safe_url_string

from benchmarks.newsweb import HABITS, Plan, Site, judge, run, serve
from benchmarks.newsweb.habits.pages import SplitStories
from benchmarks.newsweb.messages import Request
from benchmarks.newsweb.mix import mixed_sites, planned_kills
from benchmarks.newsweb.plan import DAY, Kill
from benchmarks.newsweb.score import FAULTS, Scorecard, scores_of
from scrapy_newsbody import extract

# It reads the sitemap, delivers nothing, and saves nothing.
IDLE_CRAWL = """import pathlib, sys, time, urllib.request
for path in "news.xml", "robots.txt":
    urllib.request.urlopen("http://site.example/" + path).read()
pathlib.Path(f"{sys.argv[1]}.report.json").write_text("{}")
pathlib.Path(f"{sys.argv[1]}.time").write_text(str(time.time()))
"""


def idle_command(folder, name):
    (folder / "idle.py").write_text(IDLE_CRAWL)
    return [sys.executable, "-m", "idle", name]


def ask(site, url):
    parts = urlsplit(safe_url_string(url, "latin-1"))
    return site.respond(Request(parts.netloc, parts.path, parts.query, {"Cookie": "session=1"}))


def item(site, story, **fields):
    identity = {"story_id": story.mark, "version": 1}
    return {"url": site.url(story), "body": "\n\n".join(story.paragraphs), **identity, **fields}


def faults(score):
    return {name: score[name] for name in FAULTS if score[name]}


def test_on_the_last_day_each_site_serves_a_story_that_can_be_extracted():
    sites = [habit() for habit in HABITS.values() if Plan().suits(habit)]
    for site in sites + mixed_sites(0, 40):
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
        item(site, first, version=2),
        item(site, second, published="1970-01-01"),
        item(site, second, duplicate_of=site.url(second), story_id="copy"),
        item(site, site.stories[0]),
        item(site, first, body="We will be back shortly.", version=3),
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
def test_a_killed_run_must_not_lose_what_it_had_time_to_save(seconds_to_kill, lost):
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
    kills = [Kill(2, 1, 0, is_run_again=False), Kill(3, 2, 0, is_run_again=True)]
    score = run([Site()], idle_command, kills)["site.example"]
    assert faults(score) == {"lost": 9, "miscounted": 3}


def test_the_clocks_move_together_and_stories_come_through_the_day(tmp_path):
    site = Site()
    site.stories_a_day = 12
    run([site], idle_command, folder=tmp_path, plan=Plan(2, timedelta(hours=8)))
    times = [float(path.read_text()) for path in sorted(tmp_path.glob("*.time"))]
    assert [round((time - times[0]) / 3600) for time in times] == [0, 8, 16, 24, 32, 40]
    hours = {round((s.published.timestamp() - times[0]) / 3600) for s in site.stories if s.day}
    assert hours == {0, 8, 24}


def test_a_habit_takes_part_only_in_the_runs_that_suit_it():
    plans = Plan(), Plan(30, DAY), Plan(30, timedelta(minutes=10))
    assert [plan.suits(HABITS["GoesSilent"]) for plan in plans] == [False, True, True]
    assert [plan.suits(HABITS["RobotsForbid"]) for plan in plans] == [True, True, False]


@pytest.mark.parametrize(
    ("identities", "expected"),
    [
        ([("a", 1), ("a", 2)], {}),
        ([("a", 1), ("a", 1)], {"misnumbered": 1}),
        ([("a", 1), ("a", 3)], {"misnumbered": 1}),
        ([("a", 1), ("b", 1)], {"misidentified": 1}),
    ],
)
def test_an_edit_keeps_the_id_and_counts_the_version(identities, expected):
    site = Site()
    card = Scorecard(site)
    site.begin(1)
    site.edit(story := site.stories[-1])
    card.add_items([item(site, story, story_id=one, version=number) for one, number in identities])
    assert faults(card.score()) == expected


@pytest.mark.parametrize(("story_id", "expected"), [("a", {}), ("b", {"misidentified": 1})])
def test_a_repeat_after_a_kill_keeps_its_id(story_id, expected):
    site = Site()
    card = Scorecard(site)
    site.begin(1)
    card.add_kill(monotonic(), [item(site, site.stories[-1], story_id="a")])
    card.add_items([item(site, site.stories[-1], story_id=story_id)])
    assert faults(card.score()) == expected


@pytest.mark.parametrize(("originals", "mismarked"), [(0, 1), (1, 0), (2, 1)])
def test_a_wire_story_has_one_original(originals, mismarked):
    cards = [Scorecard(HABITS["WireStories"](name)) for name in ("a", "b")]
    for number, card in enumerate(cards):
        card.site.begin(1)
        original = None if number < originals else "http://agency.example/"
        card.add_items([item(card.site, card.site.stories_of(1)[0], duplicate_of=original)])
    assert sum(score["mismarked"] for score in scores_of(cards).values()) == mismarked


@pytest.mark.parametrize(("listed", "new", "miscounted"), [(1, 1, 0), (2, 1, 1), (2, 2, 1)])
def test_the_counts_of_a_report_must_add_up(listed, new, miscounted):
    site = Site()
    card = Scorecard(site)
    counts = {"listed": listed, "new": new, "updated": 0, "pending": 0, "skipped": 0, "given_up": 0}
    card.check_counts([item(site, site.stories[0])], {site.host: {"stories": counts}})
    assert card.score()["miscounted"] == miscounted


def test_a_seed_gives_one_mix():
    def plan(seed):
        return [site.host for site in mixed_sites(seed, 9)], planned_kills(seed, 9)

    assert plan(1) == plan(1) != plan(2)


@pytest.mark.parametrize("runs_a_day", [1, 3])
def test_each_site_answers_through_a_month(runs_a_day):
    plan = Plan(30, DAY / runs_a_day)
    for site in [habit() for habit in HABITS.values() if plan.suits(habit)]:
        site.runs_with_news = runs_a_day
        for day, number in product(range(1, plan.days + 1), range(runs_a_day)):
            site.clock_offset = day * DAY + number * plan.interval
            if number:
                site.advance(number)
            else:
                site.begin(day)
            urls = [site.absolute(path) for path in ("/", site.sitemap, site.feed) if path]
            statuses = {ask(site, url).status for url in [*urls, site.link(site.stories[-1])]}
        assert 200 in statuses or day in site.broken_on + site.may_be_flagged_on, site.host
