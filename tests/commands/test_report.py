import json
import shutil

import pytest
from lxml import html

from scrapy_newsbody import Options, extract
from scrapy_newsbody.commands.report import render_report
from tests.plugin.harness import ROOT

# The page is not to call home, and neither is the browser.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PARAGRAPH = (
    "市议会表示，海堤的维修工作将比原计划耗时更长，已经等待了两个冬天的居民将在第{}周得到通知。"
)
PAYLOAD = "<img src=x onerror=alert(1)> $size"


def page(site_url=""):
    menu = "".join(f'<li><a href="/{number}">栏目{number}</a>' for number in range(9))
    text = "".join(f"<p>{PARAGRAPH.format(number)}</p>" for number in range(3))
    escaped = PAYLOAD.replace("<", "&lt;")
    return f"""<meta charset="utf-8"><title>海堤 {escaped}</title>
        <link rel="stylesheet" href="{site_url}/a.css"><script src="{site_url}/a.js"></script>
        <script>document.title = "</p>ran"</script><ul>{menu}</ul>
        <article><h1>海堤 {escaped}</h1><div>{text}<img src="{site_url}/a.jpg" onload="alert(1)">
        <p hidden>隐藏的文字</p><p>{PARAGRAPH.format(escaped)}</p></div></article>"""


def report_of(markup, **options):
    article = extract(markup, options=Options(**options))
    return article, html.fromstring(render_report(article, article.origin, "page.html"))


def lines_of(report, stage):
    return [line.text_content() for line in report.cssselect(f"section.{stage} p")]


def test_each_line_stands_under_the_stage_that_removed_it():
    article, report = report_of(page(), refiner="none")
    assert lines_of(report, "body") == article.body.split("\n\n")
    assert lines_of(report, "rule") == [f"栏目{number}" for number in range(9)]
    assert lines_of(report, "cluster") == [f"海堤 {PAYLOAD}"]
    [hidden] = report.xpath("//section[.//p='隐藏的文字']/h3")
    assert hidden.text_content() == "Heuristic pruning hidden from readers"


def test_the_size_stands_against_the_threshold():
    article, report = report_of(page(), min_cluster_size=5000)
    assert report.get_element_by_id("xpath").text == article.xpath
    assert report.get_element_by_id("decision").text_content() == (
        f"No article too_short: its size, {article.cluster_size}, "
        "is below NEWSBODY_MIN_CLUSTER_SIZE (5,000)."
    )
    assert report.get_element_by_id("confidence").text == f"{article.confidence:.2f}"
    largest = report.get_element_by_id("clusters")[0].text_content()
    assert "4 of 4 lines kept" in largest
    assert "html/body/article/div/p" in largest


def test_each_field_is_shown_with_its_source():
    declared = {"@type": "NewsArticle", "datePublished": "2024-06-09", "keywords": ["<b>", "海堤"]}
    script = f'<script type="application/ld+json">{json.dumps(declared)}</script>'
    _, report = report_of(script + page(), title_selector="h1")
    terms = report.cssselect("#fields dt")
    shown = {term.text_content().strip(): term.getnext().text_content() for term in terms}
    assert shown["title title_selector"] == f"海堤 {PAYLOAD}"
    assert shown["published JSON-LD"] == "2024-06-09"
    assert shown["language text"] == "zh"
    assert "海堤" in shown["tags JSON-LD"]
    assert "authors" in shown["Not found"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/cases/*.html")), ids=lambda p: p.stem)
def test_the_report_shows_the_real_run(path):
    article, report = report_of(path.read_bytes())
    assert " ".join(lines_of(report, "body")).split() == article.body.split()
    targets = {f"#{name}" for name in report.xpath("//@id")}
    assert set(report.xpath("//@href")) <= targets


def test_an_empty_page_has_a_report():
    assert "The page has no text." in report_of("")[1].text_content()


def test_a_report_that_cannot_be_written_is_an_error(newsbody):
    status, _, errors = newsbody("--explain", "lost/report.html", stdin=page().encode())
    assert status == 1
    assert "cannot write lost/report.html: No such file" in errors


@pytest.fixture
def tab():
    sync_api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser.new_page()
        browser.close()


def test_in_chromium(tab, newsbody, site, tmp_path):
    args = "--explain", "report.html", "-f", "jsonl"
    status, output, _ = newsbody(*args, stdin=page(site.url).encode())
    assert status == 0
    events = []
    for event in "dialog", "console", "pageerror":
        tab.on(event, lambda seen: events.append(str(seen)))
    tab.on("request", lambda request: events.append(request.url))
    url = (tmp_path / "report.html").as_uri()
    tab.goto(url)

    assert (events, site.visits) == ([url], [])
    assert tab.locator("script, img, link").count() == 0
    assert PAYLOAD in tab.inner_text("h1")
    assert tab.inner_text("#xpath") == json.loads(output)["body_xpath"]
    assert tab.locator("section:visible").first.get_attribute("class") == "body"
    tab.click("#before > summary")
    colours = tab.eval_on_selector_all(
        "section", "all => all.map(one => [one.className, getComputedStyle(one).backgroundColor])"
    )
    assert len(dict(colours)) == len(set(dict(colours).values())) >= 3

    hidden = tab.get_by_text("隐藏的文字")
    assert hidden.is_visible()
    tab.uncheck("label.heuristic input")
    assert not hidden.is_visible()

    tab.set_viewport_size({"width": 375, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") == 375
    # Even markup that got into the report could load nothing.
    probe = "url => new Promise(end => Object.assign(new Image(), {onerror: end, src: url}))"
    tab.evaluate(probe, f"{site.url}/probe.png")
    assert site.visits == []
