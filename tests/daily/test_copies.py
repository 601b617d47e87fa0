import pytest

from tests.daily.pages import feed, front, lines, split_story, story
from tests.plugin import pages
from tests.plugin.harness import ASYNCIO, NO_REACTOR, TWISTED, wait_until

HOME = "http://a.test/"
MARKED = {"NEWSBODY_FIELDS": "body,fingerprint,duplicate_of"}
STORY = pages.paragraphs(1, 10)


@pytest.mark.parametrize("workers", [0, 1])
def test_copies_are_marked_within_a_run_and_across_runs(workers, web, crawl):
    canonical = f'<link rel="canonical" href="{HOME}">'
    first, amp, grown, other = (f"{HOME}{path}/1" for path in ("story", "amp", "grown", "other"))
    story(web, first, links=[other], head=canonical)
    story(web, amp, lines(first), head=canonical)
    story(web, grown, lines(first, 9), head=canonical)
    story(web, other, head=canonical)
    split = split_story(web, f"{HOME}harbour-report-100.html")
    front(web, HOME, [first, *reversed(split)])
    settings = {**MARKED, "NEWSBODY_STORE": "news.db", "NEWSBODY_WORKERS": workers}
    items = crawl("links", url=HOME, **settings).items
    assert {url: item["duplicate_of"] for url, item in items.items()} == {
        **dict.fromkeys([first, other, split[0]], ""),
        **dict.fromkeys(split[1:], split[0]),
    }
    copy, longer = (crawl("links", url=url, **settings).items[url] for url in (amp, grown))
    assert (copy["duplicate_of"], longer["duplicate_of"]) == (first, "")
    assert copy["fingerprint"] == items[first]["fingerprint"] != longer["fingerprint"]

    wire = story(web, "http://b.test/1", [*lines(first), "Reporting by the Harbour wire."])
    items = crawl(url=feed(web, "http://b.test/rss", {wire: None}), NEWSBODY_STORE="news.db").items
    assert items[wire]["duplicate_of"] == first


@pytest.mark.parametrize("reactor", [ASYNCIO, TWISTED, NO_REACTOR])
def test_a_copy_is_dropped_only_once_the_first_is_through(reactor, web, start):
    for outcome in "dropped", "raising", "story":
        first = f"{HOME}{outcome}/1"
        story(web, first, links=[story(web, f"{HOME}print/{outcome[0]}1", lines(first))])
    front(web, HOME, ["/dropped/1", "/raising/1", "/story/1"])
    settings = {"NEWSBODY_DROP_DUPLICATES": True, "NEWSBODY_STORE": "news.db", **reactor}
    web.held.update(f"{HOME}print/{letter}1" for letter in "drs")
    run = start("links", url=HOME, trouble="items", **settings)
    wait_until(lambda: run.log_so_far().count("Pipeline has") == 3)
    web.release.set()
    run.finish(may_fail=True)
    assert "ERROR Marked nothing" not in run.log
    assert run.items.keys() == {f"{HOME}print/d1", f"{HOME}print/r1", f"{HOME}story/1"}
    assert "'newsbody/items/dropped_duplicate': 1," in run.log


def test_an_amp_page_that_comes_first_is_still_the_copy(web, start):
    first, amp, last = (f"{HOME}{path}/1" for path in ("story", "amp", "last"))
    story(web, amp, lines(first), links=[last], head=f'<link rel="canonical" href="{first}">')
    front(web, HOME, [first, amp])
    web.held.add(story(web, first))
    story(web, last)
    run = start("links", url=HOME, LOG_LEVEL="DEBUG", **MARKED)
    wait_until(lambda: f"Scraped from <200 {last}>" in run.log_so_far())
    web.release.set()
    run.finish()
    assert (run.items[first]["duplicate_of"], run.items[amp]["duplicate_of"]) == ("", first)


def test_unsure_bodies_are_not_compared(web, crawl):
    urls = [story(web, f"{HOME}story/{n}", STORY) for n in range(2)]
    front(web, HOME, urls)
    unsure = {"NEWSBODY_EXTRACTOR": "tests.daily.project.Unsure"}
    assert sorted(crawl("links", url=HOME, NEWSBODY_DROP_DUPLICATES=True, **unsure).items) == urls
