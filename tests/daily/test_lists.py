import gzip
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy import Request
from scrapy.http import Response

from scrapy_newsbody.daily.lists import Entry, read_list

SITE = "https://news.example"
NOW = 1_750_000_000  # This is in June 2025.
ATOM = 'xmlns:atom="http://www.w3.org/2005/Atom"'
FORMS = {
    "rss": ("<rss><channel>{}</channel></rss>", "<item><title>{}</title><link>{}</link></item>"),
    "atom": ("<feed>{}</feed>", '<entry><title>{}</title><link href="{}"/></entry>'),
    "sitemap": ("<urlset>{}</urlset>", "<url><title>{}</title><loc>{}</loc></url>"),
}


def read(content, content_type="text/html", path="/lists/a", now=NOW):
    body = content.encode() if isinstance(content, str) else content
    return read_list(Response(SITE + path, body=body, headers={"Content-Type": content_type}), now)


def urls(content, **kwargs):
    return [entry.url for entry in read(content, **kwargs).stories]


def listing(form, links, title="Storm"):
    whole, entry = FORMS[form]
    return whole.format("".join(entry.format(title, link) for link in links))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "title", ["A&nbsp;storm", "Q&A", "&unknown;", "A\x0bstorm", "<br>", "&#0;"]
)
def test_a_fault_in_one_entry_costs_no_url_its_separators(form, title):
    written = ["/a?x=1&amp;y=2", "/b?x=1&copy=2&reg=3", "/c?x=1&#38;y=2"]
    assert urls(listing(form, written, title)) == [
        f"{SITE}/a?x=1&y=2",
        f"{SITE}/b?x=1&copy=2&reg=3",
        f"{SITE}/c?x=1&y=2",
    ]


@pytest.mark.parametrize("form", FORMS)
def test_only_web_urls_come_out(form):
    links = ["file:///no/such/file", "data:text/html,a", "ftp://news.example/a", "s3://bucket/a"]
    links += ["javascript:go()", "mailto:desk@news.example", "http://[broken", "", "\n /a#top "]
    assert urls(listing(form, links)) == [f"{SITE}/a"]


@pytest.mark.parametrize("form", FORMS)
def test_xml_base(form):
    xml = listing(form, ["story"]).replace(">", ' xml:base="https://news.example/2025/">', 1)
    assert urls(xml) == [f"{SITE}/2025/story"]


def test_an_items_own_link_beats_its_atom_links():
    xml = f"""<rss {ATOM}><channel><atom:link rel="self" href="/feed"/>
        <item><atom:link rel="standout" href="/x"/><link>/a</link></item>
        <item><link>/b</link><atom:link rel="alternate" hreflang="de" href="/de/b"/></item>
        <item><atom:link rel="self" href="/x"/><guid>{SITE}/c</guid></item>
        <item><atom:link href="/d"/><guid isPermaLink="false">4</guid></item>
        <item><guid>{SITE}/?p=5</guid><link><![CDATA[/e?x=1&y=2&utm_source=rss]]></link></item>
        <item><atom:link rel="alternate" hreflang="de" href="/de/f"/><link>/f</link></item>
        <item><guid isPermaLink="false">7</guid></item></channel></rss>"""
    paths = "/a", "/b", "/c", "/d", "/e?x=1&y=2&utm_source=rss", "/f"
    assert urls(xml) == [SITE + path for path in paths]


def test_dates_keep_their_offsets():
    sitemap = """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
            xmlns:n="http://www.google.com/schemas/sitemap-news/0.9" xmlns:image="i">
        <url><image:image><image:loc>/a.jpg</image:loc></image:image><loc>/a</loc>
            <lastmod>2025-03-10</lastmod>
            <n:news><n:publication_date>2025-03-09T08:00+08:00</n:publication_date></n:news></url>
        <url><loc>/b</loc><lastmod>0001-01-01T00:00:00Z</lastmod></url></urlset>"""
    assert read(sitemap).kind == "news sitemap"
    assert read(sitemap).stories == [
        Entry(f"{SITE}/a", "2025-03-09T08:00:00+08:00", "2025-03-10"),
        Entry(f"{SITE}/b"),
    ]
    dates = "Sun, 09 Mar 2025 08:00:00 -0500", "2025-03-09 08:00:00", "soon"
    items = "".join(f"<item><link>/a</link><pubDate>{date}</pubDate></item>" for date in dates)
    stories = read(f"<rss><channel>{items}</channel></rss>").stories
    assert [entry.date for entry in stories] == [
        "2025-03-09T08:00:00-05:00",
        "2025-03-09T08:00:00",
        None,
    ]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_encodings_gzip_and_stray_output(form, encoding):
    xml = f'\n<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    body = (xml + "<!-- a comment -->" + listing(form, ["/新闻"])).encode(encoding)
    assert urls(body) == urls(gzip.compress(body)) == [f"{SITE}/新闻"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "title", ["</b>", "</item></url></entry>", "<![CDATA[", "<!--", "<b", "<?"]
)
def test_a_fault_in_one_entry_hides_no_other(form, title):
    whole, entry = FORMS[form]
    entries = [entry.format(title if n == 2 else "Storm", f"/{n}") for n in range(9)]
    assert set(urls(whole.format("".join(entries)))) >= {f"{SITE}/{n}" for n in range(9) if n != 2}


@pytest.mark.parametrize("form", FORMS)
def test_gzip_of_several_members_and_lists_that_end_early(form):
    xml = listing(form, [f"/{n}" for n in range(3000)]).encode()
    whole = read(gzip.compress(xml[:500]) + gzip.compress(xml[500:]))
    assert (len(whole.stories), whole.fault) == (3000, None)
    for cut, fault in (xml[:900], "it ends early"), (gzip.compress(xml)[:900], "damaged"):
        assert fault in read(cut).fault
        assert read(cut).stories[:5] == whole.stories[:5]


def test_json_feed():
    items = [{"url": "/a", "title": "Storm", "date_published": "2025-03-09T08:00:00+08:00"}]
    items += [{"id": f"{SITE}/b"}, {"id": 7}, "no item", {"url": "file:///no/such/file"}]
    text = json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items})
    assert read(text).stories == [
        Entry(f"{SITE}/a", "2025-03-09T08:00:00+08:00", title="Storm"),
        Entry(f"{SITE}/b", id=f"{SITE}/b"),
    ]
    assert read(text[:-9]).fault == "it is not valid JSON Feed"


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("2025/03/09 08:00:00", "2025-03-09"),
        ("2025年3月9日 08:00", "2025-03-09"),
        ("1741507200", "2025-03-09"),
        ("09-03-2025 08:00", ""),
        ("Thu, 01 Jan 1970 00:00:00 +0000", ""),
        ("2099-03-09", ""),
    ],
)
def test_a_feeds_date_is_certain_or_missing(written, day):
    [entry] = read(f"<rss><item><link>/a</link><pubDate>{written}</pubDate></item></rss>").stories
    assert (entry.date or "")[:10] == day


def test_a_sitemap_may_be_plain_text():
    assert urls(f"{SITE}/a\r\nfile:///no/such/file\n\n{SITE}/b") == [f"{SITE}/a", f"{SITE}/b"]


@pytest.mark.parametrize("content", ["", "<!DOCTYPE html><p><feed>", "{}", b"\x1f\x8b\x08 broken"])
def test_other_responses_are_no_lists(content):
    assert read(content) is None


@pytest.mark.parametrize("form", FORMS)
def test_entities_are_not_expanded(form):
    xml = '<!DOCTYPE x [<!ENTITY e "expanded">]>' + listing(form, ["/a&e;"])
    assert "expanded" not in urls(xml)[0]


PIECES = """<rss> <channel> <item> </item> <link> </link> <entry> <url> </url> <loc> </loc> <guid>
    <lastmod> <pubDate> </pubDate> 2025-03-09 99999999999 &amp; & &# &#xD800; &#99999999; <![CDATA[
    ]]> <!-- <! <![ /a http:// file:// [ \x00 : <link\thref=" "/> <x\txml:base="http://[">"""


@given(
    st.sampled_from(["<rss>", "<feed>", "<urlset>", "<sitemapindex>"]),
    st.lists(st.sampled_from(PIECES.replace("\n", " ").split(" ")) | st.text(max_size=3)),
)
def test_any_list_gives_only_urls_that_can_be_fetched(root, pieces):
    found = read((root + "".join(pieces)).encode(errors="replace"))
    for entry in found.stories + found.sitemaps:
        assert Request(entry.url).url.startswith(("http://", "https://"))
        assert (entry.changed is None) == (entry.date is None)


@given(st.sampled_from(list(FORMS)), st.text("abc=&;1", min_size=1).filter(lambda q: ";" not in q))
def test_a_query_comes_out_as_it_went_in(form, query):
    assert urls(listing(form, [escape(f"/a?{query}")], "&nbsp;")) == [f"{SITE}/a?{query}"]


@pytest.mark.parametrize(
    "fields",
    [
        f'<link></link><guid isPermaLink="true">{SITE}/a</guid>',
        "<x:related><link>/about</link></x:related><link>/a</link>",
        f"<x:related><link>/about</link></x:related><guid>{SITE}/a</guid>",
        '<link>/a</link><links>none</links><g:where><g:Point srsName="http://x/0"/></g:where>',
        '<link rel="enclosure" href="/a.mp3"/><link type="image/png" href="/b"/><link href="/a"/>',
        "<link>/redirect</link><feedburner:origLink>/a</feedburner:origLink>",
        "<description>One<br>Two</description><link>/a</link>",
    ],
)
def test_an_item_gives_its_own_link_and_date(fields):
    item = f"<item>{fields}<pubDate>2025-03-09</pubDate></item>"
    stories = read(f"<rss><channel>{item}<item><link>/b</link></item></channel></rss>").stories
    assert [entry[:2] for entry in stories] == [(f"{SITE}/a", "2025-03-09"), (f"{SITE}/b", None)]


def test_rss_1_and_the_fields_of_extensions():
    xml = """<rdf:RDF xmlns:rdf="r" xmlns="http://purl.org/rss/1.0/" xmlns:dc="d" xmlns:m="m">
        <channel><link>/</link></channel>
        <item><m:title>A photo</m:title><title>Storm</title><link>/a</link><m:id>7</m:id>
        <dc:date>2025-03-09</dc:date></item></rdf:RDF>"""
    assert read(xml).stories == [Entry(f"{SITE}/a", None, "2025-03-09", "Storm")]


@pytest.mark.parametrize(
    ("whole", "entry"),
    [
        ("<rss>{}</rss>", "<item><link>/{}</link><guid> {} </guid></item>"),
        ("<feed>{}</feed>", '<entry><link href="/{}"/><id>{}</id></entry>'),
    ],
)
def test_an_id_counts_only_if_one_entry_has_it(whole, entry):
    xml = whole.format("".join(entry.format(*pair) for pair in enumerate(["a", "b", "b", ""])))
    assert [story.id for story in read(xml).stories] == ["a", None, None, None]


@pytest.mark.parametrize(
    ("path", "head", "next_page"),
    [
        ("/rss", "", None),
        ("/feedback", "", None),
        ("/feed", '<atom:link rel="next" href="/older"/>', "/older"),
        ("/rss", "<generator>https://wordpress.org/?v=6.7</generator>", "/rss?paged=2"),
        ("/sport/feed/", "", "/sport/feed/?paged=2"),
        ("/?feed=rss2&paged=2", "", "/?feed=rss2&paged=3"),
    ],
)
def test_the_next_page_of_a_feed(path, head, next_page):
    item = '<item><link>/a</link><atom:link rel="next" href="/b"/></item>'
    feed = read(f"<rss {ATOM}><channel>{head}{item}</channel></rss>", path=path)
    assert feed.next_page == (next_page and SITE + next_page)


def test_the_next_page_of_a_json_feed():
    feed = {"version": "https://jsonfeed.org/version/1", "items": [], "next_url": "/older"}
    assert read(json.dumps(feed)).next_page == f"{SITE}/older"


def test_a_date_is_in_the_future_by_the_given_time():
    xml = "<urlset><url><loc>/a</loc><lastmod>2025-09-09</lastmod></url></urlset>"
    assert read(xml).stories[0].date is None
    assert read(xml, now=NOW + 100 * 86400).stories[0].date == "2025-09-09"
