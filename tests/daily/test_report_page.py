import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from prometheus_client.parser import text_string_to_metric_families

from scrapy_newsbody.daily.report.formats import Summary, write_report

RUN = {"started": "2025-03-09T06:00:00+00:00", "ended": "2025-03-09T06:12:30+00:00", "error": None}
PAYLOAD = "</script></title><img src=x onerror=alert(1)>\"' $sites &amp;"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def entry(*problems, new=4, pending=0, history=(8, 0, 4), **fields):
    days = [{"started": RUN["started"], "stories": count, "problems": []} for count in history]
    for day in days[-2:]:
        day["problems"] = list(problems)
    stories = {"new": new, "updated": 1, "pending": pending, "skipped": 2, "given_up": 0}
    return {
        "kept": new + 1,
        "dropped": 0,
        "dropped_listings": 0,
        "drop_reasons": {},
        "paywalled": 0,
        "failed": 0,
        "selector_missed": 0,
        "typical_size": 1800,
        "usual_xpath": "/html/body/main/article",
        "problems": {name: f"The cause of {name}." for name in problems},
        "samples": {name: [f"https://news.example/{name}?a=1&b=2"] for name in problems},
        "advice": {name: f"The cure for {name}." for name in problems},
        "discovered_by": ["feed", "home page"],
        "stories": {"listed": sum(stories.values()), **stories},
        "skip_reasons": {"too_old": 2},
        "pending_reasons": {"HTTP 503": pending},
        "requests": 1000,
        "visited": RUN["started"],
        "ignored": [],
        "standing_lines": [],
        "history": days,
    } | fields


def hostile_report(text):
    """Return a report that has *text* in every place that holds text."""
    fields = {name: {text: 1} for name in ("drop_reasons", "skip_reasons", "pending_reasons")}
    fields |= {"problems": {text: text}, "advice": {text: text}, "usual_xpath": text}
    fields |= {"samples": {text: [text]}, "discovered_by": [text], "standing_lines": [text]}
    return {text: entry(**fields)}


def render(report, run=RUN, name="report.html"):
    """Return the file that is written for *report*, which has each site's entry by its name."""
    entries = [fields | {"site": site} for site, fields in report.items()]
    with TemporaryDirectory() as folder:
        write_report(Path(folder, name), entries, run, Summary())
        return Path(folder, name).read_bytes()


def parse(report, run=RUN):
    return html.fromstring(render(report, run))


def texts(page, selector):
    return [node.text_content() for node in page.cssselect(selector)]


def test_the_worst_sites_come_first():
    report = {
        "a.example": entry(),
        "b.example": entry("a problem of a later release"),
        "c.example": entry("moved"),
        "d.example": entry("down"),
        "e.example": entry("down", "moved", pending=3),
        "f.example": entry(pending=1),
    }
    hosts = [f"{letter}.example" for letter in "edcbfa"]
    assert texts(parse(report), "h3") == hosts


def test_the_top_has_the_time_and_the_totals():
    page = parse({"a.example": entry(), "b.example": entry("down", pending=3)})
    assert texts(page, "h1, #time, [role=alert]") == [
        "1 of 2 sites needs attention",
        "Started 2025-03-09 06:00 UTC, took 0:12:30",
    ]
    totals = ["New8", "Updated2", "Pending3", "Skipped4", "Given up0", "Requests2,000"]
    assert texts(page, "#totals div") == totals


@pytest.mark.parametrize(
    ("run", "headline", "alert"),
    [
        ({}, "No site needs attention", ""),
        ({"ended": None}, "The run did not end", "still running, or it was killed"),
        ({"error": "The disk is full."}, "The run could not deliver its stories", "disk is full"),
    ],
)
def test_the_headline_says_how_the_run_ended(run, headline, alert):
    page = parse({"a.example": entry()}, RUN | run)
    assert texts(page, "h1") == [headline]
    alerts = texts(page, "header [role=alert]")
    assert [alert in text for text in alerts] == [True] * bool(alert)


def test_an_empty_report_does_not_say_that_all_is_well():
    assert texts(parse({}), "h1, article") == ["The report has no sites"]


def test_a_problem_has_its_cause_sample_and_advice():
    page = parse({"a.example": entry("down", pending=3)})
    assert texts(page, ".problem p") == [
        "Down The cause of down. 2 days in a row",
        "Sample https://news.example/down?a=1&b=2",
        "What to do The cure for down.",
    ]
    assert page.xpath("//@href") == ["https://news.example/down?a=1&b=2"]
    facts = dict(zip(texts(page, "details dt"), texts(page, "details dd"), strict=True))
    assert facts["Stories"] == "10 listed: new (4), pending (3), skipped (2), updated (1)"
    assert facts["Pending"] == "HTTP 503 (3)"
    assert facts["Found by"] == "feed, home page"


def test_an_ignored_problem_is_listed_but_needs_no_attention():
    page = parse({"a.example": entry("paywalled", ignored=["paywalled"], standing_lines=["Give"])})
    assert texts(page, "h1, h2") == ["No site needs attention", "No problem found 1"]
    assert texts(page, ".problem p")[0].endswith(" ignored")
    assert texts(page, "details dt, details dd")[-2:] == ["Left out", "Give"]


def test_the_json_and_the_prometheus_text_have_the_same_figures():
    name = 'a"\\\n.example'
    report = {name: entry("down", pending=3), "b.example": entry(visited=None)}
    written = json.loads(render(report, name="report.json"))
    assert written == {site: one | {"site": site, "run": RUN} for site, one in report.items()}
    families = text_string_to_metric_families(render(report, name="report.prom").decode())
    values = {
        (sample.name.removeprefix("newsbody_"), *sorted(sample.labels.values())): sample.value
        for family in families
        for sample in family.samples
    }
    assert values["site_stories", name, "pending"] == 3
    assert values["site_problem", name, "down"] == values["site_needs_attention", name] == 1
    assert values["site_needs_attention", "b.example"] == values["run_failed",] == 0
    assert values["site_visited_timestamp_seconds", name] == 1741500000
    assert ("site_visited_timestamp_seconds", "b.example") not in values


def test_a_site_that_was_never_reached_has_a_row():
    nothing = {"samples": {}, "advice": {}, "typical_size": None, "usual_xpath": None}
    page = parse({"a.example": entry("down", history=(), **nothing)})
    assert texts(page, ".problem p") == ["Down The cause of down."]


def test_the_chart_has_a_bar_for_each_day_and_marks_problems():
    page = parse({"a.example": entry("down", history=(19, 0, 9))})
    assert page.xpath("//path/@d") == ["M27 0v-20", "M28 0v-1M28 2v3M29 0v-10M29 2v3"]


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)//http://a", " javascript:1", "data:text/html,a", "//a.example/"]
)
def test_only_a_web_url_becomes_a_link(url):
    page = parse({"a.example": entry("down", samples={"down": [url]})})
    assert not page.cssselect("a")
    assert url in page.text_content()


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*PAYLOAD.split(), "<!--", "<p>", "\ud800", "\0", "新闻"]), min_size=1)
)
def test_no_text_changes_the_markup(parts):
    def shape(text):
        page = parse(hostile_report(text), RUN | {"error": text})
        return [(node.tag, node.keys()) for node in page.iter()]

    assert shape(" ".join(parts)) == shape("plain")


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open a report on a phone's screen, and return the tab with a list of what it did."""

    def show(report, **options):
        path = tmp_path / "report.html"
        path.write_bytes(render(report))
        tab, events = browser.new_page(viewport={"width": 375, "height": 700}, **options), []
        for event in "dialog", "console", "pageerror":
            tab.on(event, lambda seen: events.append(str(seen)))
        tab.on("request", lambda request: events.append(request.url))
        tab.goto(path.as_uri())
        events.remove(path.as_uri())
        return tab, events

    return show


def overflowing(tab):
    """Return what is wider than the screen. A row clips its content, so rows are measured too."""
    widths = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.tagName)"
    return tab.eval_on_selector_all("html, article", widths)


@pytest.mark.slow
def test_hostile_text_stays_text_in_chromium(show):
    text = PAYLOAD + "w" * 200
    url = f'https://news.example/"onfocus="alert(1)"autofocus="{"w" * 200}'
    tab, events = show(hostile_report(text) | {"b": entry("down", samples={"down": [url]})})
    tab.locator("summary").last.click()
    assert tab.locator("h3").last.inner_text() == text
    assert tab.get_attribute("a", "href") == url
    assert (events, overflowing(tab), tab.locator("img").count()) == ([], [], 0)

    # Even markup that got into the page could neither run a script nor load a file.
    tab.evaluate("""() => new Promise(end => {
        document.addEventListener("securitypolicyviolation", event => {
            if (event.effectiveDirective == "script-src-attr") end();
        });
        document.body.insertAdjacentHTML("beforeend", "<img src=x onerror=window.ran=1>");
    })""")
    assert tab.evaluate("window.ran") is None
    assert any("default-src 'none'" in event for event in events)


@pytest.mark.slow
def test_two_thousand_sites_can_be_filtered_in_chromium(show, tmp_path):
    report = {f"site{n}.example": entry(history=range(30)) for n in range(1900)}
    report |= {f"bad{n}.example": entry("blocked", history=range(30)) for n in range(100)}
    tab, events = show(report)
    assert (tmp_path / "report.html").stat().st_size < 1200 * len(report)

    for words, count in ("BLOCKED bad9", 11), ("nowhere", 0), ("", 2000):
        tab.fill("input", words)
        assert tab.locator("section:not([hidden]) article:not([hidden])").count() == count
        assert tab.text_content("output") == (f"{count} of 2,000" if words else "")
        assert tab.locator("h2:visible").count() == (min(count, 1) if words else 2)
    assert (events, overflowing(tab)) == ([], [])


@pytest.mark.slow
def test_the_page_is_readable_in_the_dark_without_scripts(show):
    tab, _ = show({"a.example": entry("down")}, java_script_enabled=False, color_scheme="dark")
    assert tab.get_by_text("The cure for down.").is_visible()
    assert not tab.is_visible("input")
    assert not tab.get_by_text("feed, home page").is_visible()
    tab.click("summary")
    assert tab.get_by_text("feed, home page").is_visible()

    background = "getComputedStyle(document.body).backgroundColor"
    dark = tab.evaluate(background)
    tab.emulate_media(color_scheme="light")
    assert tab.evaluate(background) != dark
