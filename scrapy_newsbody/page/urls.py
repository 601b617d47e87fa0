"""Absolute, safe URLs for links and images."""

import re
from collections.abc import Collection
from functools import lru_cache
from urllib.parse import quote, urljoin, urlsplit

from scrapy_newsbody.page.declarations import Declarations

WEB_SCHEMES = frozenset({"http", "https"})
LINK_SCHEMES = WEB_SCHEMES | {"ftp", "mailto", "tel"}
# Scrapy's own default limit. One URL may be written many times, as a base or for a long link.
LONGEST_URL = 2083

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*+):")
_ORIGIN = re.compile(r"(?:https?|ftp):(?://[^/?#]*+)?", re.IGNORECASE)
_AS_BROWSERS_READ = str.maketrans("\\", "/", "\t\n\r")
_UNSAFE = re.compile(r'[\s\x00-\x1f\x7f-\x9f"<>`|\ud800-\udfff\ufffe\uffff]')


def base_url(declared: Declarations) -> str:
    """Return what the page's URLs are relative to. A saved page may know its own address."""
    url = declared.fetched_url or absolute(next(declared.links("canonical"), None), "") or ""
    return resolve(declared.base, url) or url


def absolute(url: str | None, base: str) -> str | None:
    """Return *url* as an http(s) URL that Scrapy's ``Request`` accepts, or else None."""
    url = resolve(url, base)
    return url if url and _SCHEME.match(url) else None


def resolve(url: str | None, base: str, schemes: Collection[str] = WEB_SCHEMES) -> str | None:
    """Resolve *url*, or return None if it is unusable. With no *base* it may stay relative."""
    if not url or len(url) > LONGEST_URL:
        return None
    url = _escape(url)
    if not url.startswith(("https://", "http://")):
        try:
            url = urljoin(_escape(base) or ("https:" if url.startswith("//") else ""), url)
        except ValueError:
            return None
    if (scheme := _SCHEME.match(url)) and scheme[1].lower() not in schemes:
        return None
    if (origin := _ORIGIN.match(url)) and not _is_valid_origin(origin[0]):
        return None
    return url if 0 < len(url) <= LONGEST_URL else None


def _escape(url: str) -> str:
    url = url.strip().translate(_AS_BROWSERS_READ)
    return _UNSAFE.sub(lambda match: quote(match[0], errors="replace"), url)


@lru_cache
def _is_valid_origin(origin: str) -> bool:
    """Check the host and port as ``Request`` does. It refuses no path or query."""
    from w3lib.url import safe_url_string  # slow to import

    try:
        safe_url_string(origin)
        return bool(urlsplit(origin).hostname)
    except ValueError:
        return False
