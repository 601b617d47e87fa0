import pytest

from scrapy_newsbody import Options, extract
from tests.metadata.pages import HEADLINE, news, page

NAMES = "title", "published", "authors"
PAGE = page(
    head=news(datePublished="2024-01-09T10:30", dateModified="2024-07-01T08:00", author="Cy Marsh"),
    below='<p id="t">The true title</p>'
    '<p id="d">Filed <time datetime="2024-06-09 10:30">today</time>'
    '</p><b>By Ada Quill</b> <b>Bo de Wit</b><p id="e">06/09/2024</p>',
)


def found(**options):
    metadata = extract(PAGE, options=Options(**options)).origin.metadata
    return [metadata.found(name)[:2] for name in NAMES]


def test_selectors():
    assert found(title_selector="#t", published_selector="#d", authors_selector="//b") == [
        ("The true title", "title_selector"),
        ("2024-06-09T10:30:00", "published_selector"),
        (["Ada Quill", "Bo de Wit"], "authors_selector"),
    ]


def test_selector_that_gives_nothing_leaves_the_field_to_be_found():
    assert found(title_selector="#no", published_selector="#t", authors_selector="#no") == [
        (HEADLINE, "headline"),
        ("2024-01-09T10:30:00", "JSON-LD"),
        (["Cy Marsh"], "JSON-LD"),
    ]


@pytest.mark.parametrize(("tag", "day"), [("en-US", "2024-06-09"), ("de", "2024-09-06")])
def test_language(tag, day):
    options = Options(language=tag, published_selector="#e", timezone="UTC")
    article = extract(PAGE, "https://coast.example.gr/a", options)
    assert (article.language, article.published) == (tag[:2], day)


@pytest.mark.parametrize(
    ("zone", "winter", "summer"),
    [("Europe/Berlin", "+01:00", "+02:00"), ("-03:30", "-03:30", "-03:30")],
)
def test_timezone(zone, winter, summer):
    article = extract(PAGE, options=Options(timezone=zone))
    assert article.published == f"2024-01-09T10:30:00{winter}"
    assert article.modified == f"2024-07-01T08:00:00{summer}"


def test_timezone_leaves_the_page_s_own_offset():
    article = extract(page("9 June 2024 10:30 EDT"), options=Options(timezone="Asia/Shanghai"))
    assert article.published == "2024-06-09T10:30:00-04:00"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("timezone", zone) for zone in ("Mars/Base", "Europe", "../x", "+99:00", "", 8)),
        ("language", "German"),
        ("title_selector", "h1::text"),
    ],
)
def test_bad_value(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        Options(**{name: value})
