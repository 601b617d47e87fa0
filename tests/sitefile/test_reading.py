import csv
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_newsbody.sitefile.reading import read_sites
from scrapy_newsbody.sitefile.sites import Start, site_name
from scrapy_newsbody.urls import Address, absolute


def read(text):
    warnings = []
    sites = read_sites("", text.split("\n"), warnings.append)
    return [start for site in sites.values() for start in site.starts], warnings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_sites_as_people_type_them(encoding, tmp_path):
    lines = ["news.example", "", "# Abroad", "  WWW.Zeit.example/politik  # weekly", "two words"]
    lines += ["HTTP://a.example/rss#x", "file:///no/such/file", "news.example", "desk@a.example"]
    (tmp_path / "sites").write_text("\r\n".join([*lines, "新闻.example", "word"]), encoding)
    warnings = []
    sites = read_sites("", tmp_path / "sites", warnings.append)
    assert {
        name: [(s.url, s.is_scheme_guessed) for s in site.starts] for name, site in sites.items()
    } == {
        "news.example": [("https://news.example", True)],
        "zeit.example": [("https://WWW.Zeit.example/politik", True)],
        "a.example": [("HTTP://a.example/rss#x", False)],
        "xn--efvy88h.example": [("https://新闻.example", True)],
    }
    assert [warning.split()[2] for warning in warnings] == ["5", "7", "9", "11"]
    assert "'two words'" in warnings[0]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_as_a_spreadsheet_saves_it(separator, encoding, tmp_path):
    rows = [
        ["Our outlets, 2025", "", "", "", "", ""],
        [],
        ["Name", " URL ", "Media type", "Every", "Time Zone", "Cookies"],
        ["The Post, Ltd", "post.example/rss", "Daily\npaper", "1h", "Europe/Oslo", "a=1; b=2"],
        ["", "", "", "", "", ""],
        ["भारत", "समाचार.example"],
    ]
    with (tmp_path / "sites").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    sites = read_sites("", tmp_path / "sites", pytest.fail)
    [post], [other] = (site.starts for site in sites.values())
    assert post.url == "https://post.example/rss"
    assert post.labels == {"site_name": "The Post, Ltd", "site_media_type": "Daily\npaper"}
    assert post.rule == {"every": "1h", "cookies": "a=1; b=2"}
    assert post.options == {"timezone": "Europe/Oslo"}
    assert (other.labels, other.rule) == ({"site_name": "भारत", "site_media_type": ""}, {})


def test_a_bad_cell_costs_its_row_alone():
    starts, warnings = read(
        "url,every,timezone\na.example,often\n\nb.example,1h,Mars\nc.example,1h\nnothing,1h"
    )
    assert starts[0].fault.startswith("Row 2 of sites is not crawled: every must be")
    assert starts[1].fault.startswith("Row 4 of sites is not crawled: timezone must be")
    assert (starts[1].options, starts[2].fault) == ({}, None)
    assert warnings == ["Skipped row 6 of sites, whose url is no domain or URL: 'nothing'"]


def test_a_stray_quotation_mark_hides_no_row():
    starts, _ = read('url,name\na.example,"Post\nb.example,Times\nc.example,"Sun, The"')
    assert [start.labels["site_name"] for start in starts] == ["Post", "Times", "Sun, The"]


@pytest.mark.parametrize(
    "text",
    [
        "url,cookies\na.example,hunter2",
        'url,headers\na.example,{"Key": hunter2}',
        "url;cookies;every;name\na.example;a=1; b=hunter2;1h;Post",
        "url,every,cookies\na.example,a=hunter2",
        "name,url,cookies\na.example,a=hunter2",
        "url,Cookie\na.example,a=hunter2",
        "url,HTTP headers\na.example,hunter2",
        "a.example,a=hunter2\nnothing,a=hunter2",
    ],
)
def test_a_mistake_is_told_without_the_secret(text):
    starts, warnings = read(text)
    assert warnings or starts[0].fault
    assert "hunter2" not in repr((starts, warnings))


def test_columns_that_are_nearly_known_repeated_or_unnamed_get_warnings():
    [start], warnings = read("url,Keyword,Country,country,\na.example,ferry,NO,SE,x")
    assert start.labels == {"site_keyword": "ferry", "site_country": "NO"}
    assert len(warnings) == 3
    assert warnings[0].endswith("Did you mean keywords?")


def test_a_repeated_url_gets_a_warning_if_its_cells_differ():
    [start], [warning] = read("url,every\na.example,1h\na.example,1h\na.example,2h")
    assert start.rule == {"every": "1h"}
    assert "row 4" in warning


@pytest.mark.parametrize(
    "row",
    [
        "{},Paper,GB",
        "{};paper;gb",
        "{}\tThe Paper",
        "Paper.com,{},GB",
        '"{}","A, B"',
        "{},,",
    ],
)
@pytest.mark.parametrize("path", ["", "/rss.xml", "/feed", "/news/", "/?feed=rss2"])
def test_a_row_without_a_header_gives_only_its_url(row, path):
    [start], [warning] = read(row.format(f"https://a.example{path}"))
    assert start.url == f"https://a.example{path}"
    assert "add a header" in warning


@pytest.mark.parametrize(
    "path",
    ["/news/0,15,00.html", "/rss?tags=a,b", "/rss?in=UK,US", "/a.xml;v=2", "/7,75,Title.html"],
)
def test_a_plain_url_may_hold_a_separator(path):
    [start], warnings = read(f"# name, url\nhttps://a.example{path}")
    assert (start.url, warnings) == (f"https://a.example{path}", [])


def test_opml():
    starts, [warning] = read("""<?xml version="1.0"?><opml version="2.0"><head><title/></head><body>
        <outline text="Norway"><outline text="Coast">
            <outline text="Q&amp;A" xmlUrl="https://a.example/?a=1&copy=2" htmlUrl="x.example"/>
        </outline></outline>
        <outline title="Times" htmlurl="https://b.example/"/><outline text="Lost"/>
    </body></opml>""")
    assert [(start.url, start.labels) for start in starts] == [
        ("https://a.example/?a=1&copy=2", {"site_name": "Q&A"}),
        ("https://b.example/", {"site_name": "Times"}),
    ]
    assert "'Lost'" in warning


@given(st.lists(st.text('ab ,;"|#é', max_size=6), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_label_comes_out_as_it_went_in(names, separator):
    file = StringIO()
    rows = [[f"s{n}.example", name] for n, name in enumerate(names)]
    csv.writer(file, delimiter=separator).writerows([["url", "name"], *rows])
    starts, _ = read(file.getvalue())
    assert [start.labels["site_name"] for start in starts] == [name.strip() for name in names]


@given(st.lists(st.sampled_from(["www.", "a.", "b-1.", "com", "/", "?", ":80", "A", "#"])))
def test_the_quick_reading_of_a_url_agrees_with_the_full_one(pieces):
    url = "https://" + "".join(pieces)
    start = Start.parse(url)
    assert (start and start.url) == absolute(url, "")
    assert not start or site_name(url) == Address.exact(url).host
