"""Requests and replies, and the markup that the sites share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from html import escape

SITEMAP_NAMESPACES = (
    'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
    ' xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
)


@dataclass
class Request:
    host: str
    path: str
    query: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def target(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)
    sent_share: float = 1
    """The connection is closed after this share of the body; at 0, before the headers."""
    has_length: bool = True
    """Without a Content-Length header, a client cannot tell that the transfer was cut."""
    delay: float = 0

    @property
    def content(self) -> bytes:
        return self.body.encode() if isinstance(self.body, str) else self.body


def page(title: str, main: str, head: str = "", language: str = "en") -> Reply:
    return Reply(
        f'<!DOCTYPE html><html lang="{language}"><head><meta charset="utf-8">'
        f"<title>{title} | The Post</title>{head}</head>"
        f'<body><nav><a href="/">Home</a></nav><main>{main}</main>'
        "<footer>© The Post</footer></body></html>"
    )


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{text}</p>" for text in texts)


def redirect(url: str, status: int = 302) -> Reply:
    return Reply(status=status, headers={"Location": url})


def xml(root: str, entries: Iterable[str]) -> Reply:
    body = f'<?xml version="1.0"?><{root} {SITEMAP_NAMESPACES}>{"".join(entries)}</{root}>'
    return Reply(body, content_type="application/xml")


def entry(tag: str, url: str, changed: datetime | str | None, more: str = "") -> str:
    """Return one entry of a sitemap (*tag* is ``url``) or of an index (``sitemap``)."""
    date = changed.isoformat() if isinstance(changed, datetime) else changed
    lastmod = f"<lastmod>{date}</lastmod>" if date else ""
    return f"<{tag}><loc>{escape(url)}</loc>{lastmod}{more}</{tag}>"
