"""Pages, sitemaps and feeds for the hosts of a `tests.sites.Site` that serves as a proxy."""

from urllib.parse import urlsplit
from zlib import crc32

from tests.plugin import pages

FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="{}">'


def put(web, url, content="", status=200, **headers):
    host = urlsplit(url).netloc
    web.add(url.partition(host)[2], content, status, headers, host=host)
    return url


def lines(url, count=6):
    return pages.paragraphs(crc32(url.encode()), count)


def story(web, url, text=None, *, published=None, links=(), head="", after=""):
    if published:
        head += f'<meta property="article:published_time" content="{published}">'
    after += f"<footer>{_links(links)}</footer>"
    html = pages.page(text or lines(url), head=head, after=after)
    return put(web, url, html.replace(pages.MENU, ""))


def front(web, url, links=(), head=""):
    return put(web, url, f"<html><head>{head}</head><body>{_links(links)}</body></html>")


def split_story(web, url, *, count=3):
    """Serve a story in pages, each with links to the others, and return their URLs."""
    urls = [url, *(url.replace(".html", f"_{n}.html") for n in range(2, count + 1))]
    for number, page in enumerate(urls, 1):
        pager = [f'<a href="{other}">{n}</a>' for n, other in enumerate(urls, 1)]
        pager[number - 1] = f"<span>{number}</span>"
        pager += [f'<a href="{other}">Next page</a>' for other in urls[number : number + 1]]
        story(web, page, after=f'<main class="pages">{" ".join(pager)}</main>')
    return urls


def sitemap(web, url, dates, *, tag="url", is_news=False):
    date = "<n:news><n:publication_date>{}</n:publication_date></n:news>"
    date = date if is_news else "<lastmod>{}</lastmod>"
    rows = "".join(
        f"<{tag}><loc>{page}</loc>{date.format(day) if day else ''}</{tag}>"
        for page, day in dates.items()
    )
    root = "urlset" if tag == "url" else "sitemapindex"
    xml = f'<{root} xmlns:n="news">{rows}</{root}>'
    return put(web, url, xml, **{"Content-Type": "application/xml"})


def feed(web, url, dates):
    items = "".join(
        f"<item><link>{page}</link><pubDate>{day or ''}</pubDate></item>"
        for page, day in dates.items()
    )
    return put(web, url, f"<rss><channel>{items}</channel></rss>")


def _links(urls):
    return "<main>" + "".join(f'<li><a href="{url}">More</a></li>' for url in urls) + "</main>"
