"""The features say what their names say. No network is involved."""

import pytest

from scrapy_newsbody import extract
from scrapy_newsbody.refiners.learned.analysis import Analysis
from scrapy_newsbody.refiners.learned.measures import BLOCK
from tests.extraction.pages import OTHER, PROSE, ZH_PROSE, ZH_TITLE, page, paragraphs

LONG_TITLE = (
    "Harbour wall is to be rebuilt by the spring, after months of delay and a deal on costs"
)
STANDFIRST = f'<div class="dek">{OTHER[0]}</div>'
SLIDES = "".join(f"<li><span>{n} / 9</span><img><span>{OTHER[n % 3]}</span></li>" for n in range(9))


def analysed(html):
    return Analysis(extract(html).origin.extraction.clusters)


def texts_with(feature, html):
    analysis = analysed(html)
    [table] = BLOCK.tables([analysis], [len(analysis.blocks)])
    marked = table[:, BLOCK.names.index(feature)] > 0.5
    return [analysis.blocks.text(block) for block in marked.nonzero()[0].tolist()]


@pytest.mark.parametrize("count", [1, 6], ids=["short story", "full story"])
@pytest.mark.parametrize(
    "above",
    ["", STANDFIRST, f"<h2>{OTHER[1]}</h2>", f"<ul>{SLIDES}</ul>"],
    ids=["headline", "standfirst", "subheading", "gallery"],
)
def test_the_lead_is_the_first_paragraph_whatever_stands_above_it(above, count):
    analysis = analysed(page(above + paragraphs(PROSE[:count]), title=LONG_TITLE))
    assert analysis.blocks.text(analysis.lead) == PROSE[0]


@pytest.mark.parametrize(
    ("heading", "is_marked"),
    [
        ("<h2>Buses are to run later from May</h2>", True),
        ("<h4>Buses are to run later from May</h4>", False),
        ("<h2>The cost</h2>", False),
        ("", False),
    ],
)
def test_a_copy_of_the_storys_box_is_marked_only_under_a_headline(heading, is_marked):
    copy = f'<div class="text">{heading}{paragraphs(OTHER)}</div>'
    marked = texts_with("in_headed_copy", page(paragraphs(), after=copy))
    assert marked[1:] == (OTHER if is_marked else [])


def test_the_captions_of_a_gallery_are_pictured_and_a_story_with_one_picture_is_not():
    html = page(f"<img>{paragraphs()}", after=f"<ul>{SLIDES}</ul>")
    assert texts_with("style_is_pictured", html) == [f"{n} / 9{OTHER[n % 3]}" for n in range(9)]


def test_legal_words_count_wherever_they_stand_in_a_block():
    notice = f"{ZH_PROSE[0]}本文仅供参考，如有侵权请告知。"
    html = page(paragraphs([*ZH_PROSE[1:], notice]), title=ZH_TITLE)
    assert texts_with("legal_words", html) == [notice]
