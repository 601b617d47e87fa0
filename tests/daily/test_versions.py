"""A story's ID and versions, through edits, new URLs, kills and its removal."""

from scrapy_newsbody.daily.clock import DAY, HOUR
from scrapy_newsbody.daily.edits import Edits, hash_lines
from tests.daily.pages import lines, put
from tests.daily.paper import Paper
from tests.plugin import pages

CORRECTION = "Correction: an earlier version of this story named the wrong bridge."


def versions(run):
    return {url: (item["change"], item["version"]) for url, item in run.items.items()}


def test_a_story_keeps_its_id(web, daily):
    paper = Paper(web, "a")

    def canonical(path):
        return f'<link rel="canonical" href="{paper.home}{path}">'

    edited, renamed, tracked = (paper.add(f"news/1000{n}", guid=n) for n in (1, 2, 3))
    by_id = paper.add("news/old-slug-10004", guid=4)
    by_canonical = paper.add("news/10005", head=canonical("news/10005"))
    careless = paper.add("view?id=6", guid=6, head=canonical("view.php"))
    first = daily(paper.feed)
    assert set(versions(first).values()) == {("new", 1)}
    assert {item["site"] for item in first.items.values()} == {"a.test"}
    assert len({item["story_id"] for item in first.items.values()}) == 6

    paper.listed = {}
    paper.add(edited, [*lines(edited), CORRECTION], guid=1, hours=1)
    paper.add(renamed, title="Mayor cleared in the harbour inquiry", guid=2, hours=1)
    paper.add(f"{tracked}?edition=late", lines(tracked), title=paper.titles[tracked], guid=3)
    moves = {
        by_id: paper.add("news/new-slug-10004", lines(by_id), guid=4),
        by_canonical: paper.add("b/10005", lines(by_canonical)[1:], head=canonical("news/10005")),
    }
    amp = paper.add(
        "amp/view?id=6", lines(careless), title=paper.titles[careless], head=canonical("view.php")
    )
    other = paper.add("view?id=7", guid=6, head=canonical("view.php"))
    second = daily(paper.feed, later=2 * HOUR)
    updates = {edited: edited, renamed: renamed} | moves
    assert versions(second) == dict.fromkeys(updates.values(), ("updated", 2)) | dict.fromkeys(
        [other, amp], ("new", 1)
    )
    for old, new in updates.items():
        assert second.items[new]["story_id"] == first.items[old]["story_id"]
        assert not second.items[new]["duplicate_of"]
    assert second.items[amp]["duplicate_of"] == careless
    assert second.items[other]["story_id"] != first.items[careless]["story_id"]


def test_a_delivery_that_is_repeated_after_a_kill_has_the_same_id_and_version(web, crawl, tmp_path):
    paper = Paper(web, "a")
    url = paper.add("news/10001")
    options = {"url": paper.feed, "NEWSBODY_STORE": "news.db"}
    crawl(**options)
    paper.add(url, [*lines(url), CORRECTION], hours=1)
    lost = crawl(trouble="close", may_fail=True, **options).items[url]
    again = crawl(**options).items[url]
    assert (again["story_id"], again["version"]) == (lost["story_id"], lost["version"])
    assert again["version"] == 2


def test_a_recheck_finds_edits_and_removals(web, daily):
    paper = Paper(web, "a")
    same, edited, removed, flickering = (paper.add(f"news/1000{n}") for n in range(4))

    def run(hours):
        return daily(paper.feed, recheck="1d", later=hours * HOUR)

    first = run(0)
    paper.write(edited, [*lines(edited), CORRECTION])
    for url in removed, flickering:
        put(web, url, status=404)
    assert run(12).fetched == [paper.feed]
    assert versions(run(25)) == {edited: ("updated", 2)}
    paper.write(flickering)
    confirming = run(26)
    assert versions(confirming) == {removed: ("removed", 2)}
    assert confirming.items[removed]["story_id"] == first.items[removed]["story_id"]
    assert same not in confirming.fetched
    assert run(60).fetched == [paper.feed]


def test_a_ticker_is_no_edit_and_hides_none(web, daily):
    paper = Paper(web, "a")

    def publish(day, corrected=None):
        for n in range(4):
            text = lines(f"story {n}")
            text.insert(
                3, f"Shares in the ferry company stand at {day}.{n} after the plans came out."
            )
            paper.add(f"news/1000{n}", text + [CORRECTION] * (n == corrected), hours=24 * day)
        return daily(paper.feed, later=day * DAY)

    assert len(publish(0).items) == 4
    assert versions(publish(1, corrected=2)) == {f"{paper.home}news/10002": ("updated", 2)}


def test_what_counts_as_a_ticker():
    def noise(before, after, tickers=(), count=3, standing=()):
        edits = Edits(list(tickers))
        bodies = [["\n".join(text(n)) for text in (before, after)] for n in range(count)]
        found = [edits.compare(new, hash_lines(old), standing) for old, new in bodies]
        return all(map(edits.is_noise, found))

    def story(*more):
        return lambda n: [*pages.paragraphs(n), *more]

    def form(high):
        return lambda n: [f"The high is {high + n} degrees.", *pages.paragraphs(0)]

    assert noise(story("Win a bicycle."), story("Read our app."))
    assert noise(story("Win a bicycle."), story("Read our app."), standing=["Win a bicycle."])
    assert not noise(story("Win a bicycle."), story("Read our app."), count=2)
    assert not noise(story(), story("Correction: this series misnamed the mayor."))
    assert not noise(form(10), form(20))


def test_a_standing_line_is_learned_for_later_runs_and_makes_no_update(web, daily):
    paper = Paper(web, "a")

    def add(n, hours=-1):
        return paper.add(f"news/1000{n}", [*lines(f"story {n}"), pages.SIGN_OFF], hours=hours)

    def run():
        return daily(paper.feed, NEWSBODY_SITE_MEMORY=True, NEWSBODY_REFINER="none")

    first = add(0)
    assert pages.SIGN_OFF in run().items[first]["body"]
    for n in 1, 2:
        add(n)
    assert run().report["a.test"]["standing_lines"] == [pages.SIGN_OFF]
    add(0, hours=1)
    latest, last = add(3), run()
    assert (list(last.items), first in last.fetched) == ([latest], True)
    assert pages.SIGN_OFF not in last.items[latest]["body"]


def test_a_story_that_two_sites_list_skips_unchanged(web, daily):
    paper, digest, service = (Paper(web, name) for name in "abc")
    urls = [paper.add(f"news/1000{n}") for n in range(3)]
    for n, url in enumerate(urls):
        digest.list(url)
        service.list(put(web, f"http://go.test/{n}", status=301, Location=url))
    feeds = paper.feed, digest.feed, service.feed
    assert sorted(daily(*feeds).items) == urls
    assert not daily(*feeds).items
