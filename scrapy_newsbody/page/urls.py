"""Absolute, safe URLs for links and images."""

import re
from collections.abc import Collection
from urllib.parse import quote, urljoin

from scrapy_newsbody.page.document import Document

IMAGE_SCHEMES = frozenset({"http", "https"})
LINK_SCHEMES = IMAGE_SCHEMES | {"ftp", "mailto", "tel"}
# Scrapy's own default limit. One URL may be written many times, as a base or for a long link.
LONGEST_URL = 2083

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*+):")
_AS_BROWSERS_READ = str.maketrans("\\", "/", "\t\n\r")
_UNSAFE = re.compile(r'[\s\x00-\x1f\x7f-\x9f"<>`|\ufffe\uffff]')


def base_url(document: Document, url: str | None) -> str:
    """Return what the page's URLs are relative to. A saved page may know its own address."""
    if not url:
        links = (link for root in document.roots for link in root.iter("link"))
        canonical = (link for link in links if link.get("rel", "").lower() == "canonical")
        url = next((absolute(link.get("href"), "") or "" for link in canonical), "")
    bases = (base.get("href") for root in document.roots for base in root.iter("base"))
    return absolute(next(filter(None, bases), None), url) or url


def absolute(url: str | None, base: str, schemes: Collection[str] = IMAGE_SCHEMES) -> str | None:
    """Resolve *url*, or return None if it is unusable. With no *base* it may stay relative."""
    if not url or len(url) > LONGEST_URL:
        return None
    url = _UNSAFE.sub(lambda match: quote(match[0]), url.strip().translate(_AS_BROWSERS_READ))
    if not url.startswith(("https://", "http://")):
        try:
            url = urljoin(base or ("https:" if url.startswith("//") else ""), url)
        except ValueError:
            return None
    scheme = _SCHEME.match(url)
    is_safe = not scheme or scheme[1].lower() in schemes
    return url if is_safe and 0 < len(url) <= LONGEST_URL else None
