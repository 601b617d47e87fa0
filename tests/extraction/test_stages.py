"""Each stage records what it removed, and options steer them."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from parsel import Selector
from scrapy.http import HtmlResponse

from scrapy_newsbody import Options, extract
from scrapy_newsbody.refiners.fdr import benjamini_hochberg
from scrapy_newsbody.stages.verdicts import Verdict
from tests.extraction.pages import (
    PROSE,
    REFINERS,
    TITLE,
    ZH_PROSE,
    ZH_TITLE,
    amid,
    body_of,
    joined,
    page,
    paragraphs,
)
from tests.models import SHIPPED_MODEL


def verdicts(html, **options):
    content = extract(html, options=Options(**options)).origin.extraction.page
    return {content.blocks.text(n): Verdict(v) for n, v in enumerate(content.verdicts)}


def test_each_removal_has_its_stage():
    found = verdicts(amid('<div><a href="/">Share</a> it</div>'), refiner="none")
    assert found[TITLE] is Verdict.HEADLINE
    assert found["Share it"] is Verdict.LINKS
    assert found["Quay Times, 1 Quay Street"] is Verdict.OUTSIDE
    assert found[PROSE[0]] is Verdict.KEPT


def test_the_link_ratio_is_fixed_or_the_pages_own():
    html = amid('<div>The full plan and its costs: <a href="/">here</a></div>')
    line = "The full plan and its costs: here"
    assert verdicts(html, refiner="none", link_ratio=0.05)[line] is Verdict.KEPT
    assert verdicts(html, refiner="none", link_ratio=0.01)[line] is Verdict.LINKS
    assert verdicts(html, refiner="none", link_ratio="page")[line] is Verdict.LINKS


def test_the_largest_cluster_is_named_by_its_path():
    [winner] = extract(page(paragraphs())).origin.extraction.clusters.ranked(1)
    assert winner.path == "html/body/div/div/p"
    assert len(winner.name) == 32
    assert len(winner.members) == len(PROSE)


def test_size_is_weighted_by_script():
    assert extract("<p>海堤修复</p>").origin.extraction.page.blocks.sizes.tolist() == [10]
    assert extract("<p>sea wall</p>").origin.extraction.page.blocks.sizes.tolist() == [7]


@pytest.mark.parametrize("refiner", REFINERS[:-1])
def test_a_refiner_removes_what_the_stages_keep(refiner):
    html = page(paragraphs() + "<div><span>Print</span> <span>Save</span></div>")
    assert body_of(html, refiner="none") == joined(*PROSE, "Print Save")
    assert body_of(html, refiner=refiner) == joined(*PROSE)


def test_benjamini_hochberg_steps_up():
    p_values = np.array([0.9, 0.03, 0.001, 0.035])  # 0.03 fails its own bound, and 0.035 passes
    assert benjamini_hochberg(p_values, 0.05).tolist() == [False, True, True, True]


def test_the_model_is_small():
    assert SHIPPED_MODEL.stat().st_size <= 1_000_000


@pytest.mark.parametrize(
    ("html", "xpath"),
    [
        (page(paragraphs()), "/html/body/div[2]/div"),
        (page(paragraphs(PROSE[:1])), "/html/body/div[2]/div/p"),
        (page(f"<b></b><o:x>{paragraphs()}</o:x>"), "/html/body/div[2]/div/*[2]"),
        (page(paragraphs(), before="</body></html>"), "/html[2]/div[1]/div"),
        ("", "/html"),
    ],
)
def test_the_xpath_is_the_smallest_node(html, xpath):
    assert extract(html).xpath == xpath
    assert len(Selector(html, type="html").xpath(xpath)) == 1


def linked(body):
    data = json.dumps({"@graph": [{"@type": "NewsArticle", "articleBody": body}]})
    return f'<script type="application/ld+json">{data}</script>'


@pytest.mark.parametrize(
    "body", ["\n".join(PROSE), PROSE, paragraphs(), paragraphs().replace("<", "&lt;")]
)
def test_json_ld_stands_in_for_a_missing_body(body):
    article = extract(page("<p>Loading…</p>", head=linked(body)))
    assert (article.body, article.xpath) == (joined(*PROSE), "/html/head/script")
    assert article.is_article


def test_a_shown_body_beats_json_ld():
    assert body_of(page(paragraphs(), head=linked("Other words. " * 200))) == joined(*PROSE)


@pytest.mark.parametrize("selector", ["div.end", "//div[@class='end']"])
def test_a_content_selector_decides(selector):
    article = extract(page(paragraphs()), options=Options(content_selector=selector))
    assert (article.body, article.selector_missed) == ("Quay Times, 1 Quay Street", False)


def test_a_content_selector_that_misses_is_reported():
    article = extract(page(paragraphs()), options=Options(content_selector=".gone"))
    assert (article.body, article.selector_missed) == (joined(*PROSE), True)


def test_exclusions():
    html = page(paragraphs())
    assert body_of(html, exclude_selectors=["p:last-child"]) == joined(*PROSE[:-1])
    assert body_of(html, exclude_lines=PROSE[:1]) == joined(*PROSE[1:])
    assert body_of(html, exclude_lines=PROSE) == joined(*PROSE)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("min_cluster_size", -1),
        ("min_cluster_size", True),
        ("refiner", "best"),
        ("link_ratio", float("nan")),
        ("max_page_size", 0),
        ("content_selector", "div["),
        ("content_selector", "p::text"),
        ("exclude_selectors", "p"),
        ("exclude_selectors", ["//p/@id"]),
    ],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        Options(**{name: value})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_every_form_of_a_page_gives_the_same_article(encoding):
    html = page(paragraphs(ZH_PROSE), title=ZH_TITLE)
    response = HtmlResponse("http://news.example/", body=html.encode(encoding))
    assert extract(html.encode(encoding)) == extract(response) == extract(html)


def test_an_explicit_encoding_beats_the_pages_own():
    html = page(paragraphs(ZH_PROSE), title=ZH_TITLE, head='<meta charset="gbk">')
    response = HtmlResponse("http://news.example/", body=html, encoding="utf-8")
    assert extract(response).body == joined(*ZH_PROSE)


def test_a_pickled_article_parses_again_for_more_fields():
    assert pickle.loads(pickle.dumps(extract(page(paragraphs())))).title == TITLE


def test_extraction_does_not_import_scrapy():
    code = "import sys, scrapy_newsbody as n; n.extract(b'<p>a'); sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
