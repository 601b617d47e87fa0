"""Everything that the package does with URLs: resolve them, compare them and judge their names."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, Self
from urllib.parse import parse_qs, parse_qsl, quote, unquote, urlencode, urljoin, urlsplit

from scrapy_newsbody.text import is_cjk

WEB_SCHEMES = frozenset({"http", "https"})
LINK_SCHEMES = WEB_SCHEMES | {"ftp", "mailto", "tel"}
# This is Scrapy's default URLLENGTH_LIMIT.
LONGEST_URL = 2083

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*+):")
_ORIGIN = re.compile(r"(?:https?|ftp):(?://[^/?#]*+)?", re.IGNORECASE)
_AS_BROWSERS_READ = str.maketrans("\\", "/", "\t\n\r")
_UNSAFE = re.compile(r'[\s\x00-\x1f\x7f-\x9f"<>`|\ud800-\udfff\ufffe\uffff]')
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)*")

_MIRROR = re.compile(r"^(?:m|mobile|amp)\.")
_EXTENSION = re.compile(r"\.(?:[sxpd]?html?|php|aspx?|jsp|cfm|cms|ece)$")
_INDEX = re.compile(r"(?:/index|/default|[/.]amp)$")
_TRACKING = re.compile(
    r"(?:utm_[^=]*|(?:fb|g|d|y|ms)clid|msclkid)(?:=.*)?|spm=.*\..*", re.IGNORECASE
)
# A parameter such as "ref" tracks the reader in ref=rss, but may name the page in view.php?ref=201.
_LIKELY_TRACKING = re.compile(
    r"(?:(?:at|ns|wt)_[^=]*|cmpid|ocid|ref|from|source|cmp|amp)(?:=\D*|=[01]|=[a-z].*)?",
    re.IGNORECASE | re.DOTALL,
)

LISTING_WORD = re.compile(
    "(author|channel|collection|column|list|page|section|tag|topic)s?|categor(y|ies)|search"
)
PAGING_KEYS = frozenset(["page", "paged", "offset", "start", "q", "s", "tag", "cat", "category"])
MIN_SLUG_WORDS = 3
MIN_UNSPACED_SLUG = 8

# This pattern stands in for urlsplit(), which refuses a URL whose host is malformed.
_PATH_AND_QUERY = re.compile(r"(?:(?:\w++:)?//[^/?#]*+)?([^?#]*+)\??([^#]*+)")
_NAME = re.compile(r"([a-z]+)[-_]?[\d_-]*(?:\.[a-z]+)?")  # It matches tag, list_3.html and page2.
_STORY_NAME = re.compile(r"\d{5}|^(?:[^\W_]++[-_+]){3}\w")
_DATE_ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:/\d\d?){0,2}$")


class Address(NamedTuple):
    """A URL without the parts that differ between the links to one page.

    Those are the scheme, a default port, ``www.``, a closing slash, the fragment, the order of
    the parameters, and the tracking parameters. Both constructors raise :exc:`ValueError` for
    a malformed URL.
    """

    host: str
    path: str
    query: frozenset[tuple[str, str]]

    @classmethod
    def exact(cls, url: str) -> Self:
        """Return the address that identifies a page. Two different pages never share one."""
        parts = urlsplit(without_tracking(url.partition("#")[0]))
        host = _spelled(parts.hostname or "").removeprefix("www.")
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
        path = unquote(parts.path, errors="surrogateescape").rstrip("/")
        pairs = parse_qsl(parts.query, keep_blank_values=True, errors="surrogateescape")
        return cls(host + port, path, frozenset(pairs))

    @classmethod
    def of(cls, url: str) -> Self:
        """Return the address that a page shares with its mobile and AMP versions.

        It also ignores letter case, a file extension, an index file and empty parameters.
        """
        host, path, query = cls.exact(without_tracking(url.partition("#")[0], is_loose=True))
        return cls(
            _MIRROR.sub("", host),
            without_index(_EXTENSION.sub("", path.lower())),
            frozenset((name.lower(), value.lower()) for name, value in query if value),
        )

    def is_short_for(self, other: Self) -> bool:
        """Return True if this is *other*, perhaps with some parameters taken off."""
        return (self.host, self.path) == (other.host, other.path) and self.query <= other.query

    def __str__(self) -> str:
        query = urlencode(sorted(self.query), errors="surrogateescape")
        return self.host + quote(self.path, errors="surrogateescape") + (query and f"?{query}")


def without_index(path: str) -> str:
    return _INDEX.sub("", path.rstrip("/"))


def without_tracking(url: str, *, is_loose: bool = False) -> str:
    """Remove parameters such as ``utm_source`` from a URL that has no fragment.

    One that is only likely to track goes if the path names a story by itself, or with *is_loose*.
    """
    address, _, query = url.partition("?")
    pairs = [pair for pair in query.split("&") if not _TRACKING.fullmatch(pair)]
    if query and (is_loose or has_id_or_long_slug(address)):
        pairs = [pair for pair in pairs if not _LIKELY_TRACKING.fullmatch(pair)]
    query = "&".join(pairs)
    return f"{address}?{query}" if query else address


def with_encoded_query(href: str, encoding: str) -> str:
    """Escape a link's query in the *encoding* of its page, as a browser does."""
    if href.isascii() or encoding.lower().startswith("utf"):
        return href
    path, mark, query = href.partition("?")
    sent = (c if c.isascii() else quote(c, "", encoding, "xmlcharrefreplace") for c in query)
    return path + mark + "".join(sent)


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
    if (origin := _ORIGIN.match(url)) and not _requested_host(origin[0]):
        return None
    return url if 0 < len(url) <= LONGEST_URL else None


def host_of(url: str) -> str:
    """Return the host as Scrapy spells it in a request: in lower case and in ASCII."""
    return _spelled(urlsplit(url).hostname or "")


def domains_of(host: str) -> list[str]:
    """Return the domains that cover *host*, from the host itself to the widest."""
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]


def parse_domain(text: object) -> str:
    """Return a domain that a user typed in the spelling of `host_of`, or raise ValueError."""
    if isinstance(text, str) and _DOMAIN.fullmatch(domain := _spelled(text)):
        return domain
    raise ValueError(f"expected a domain such as 'example.com', not {text!r}")


def is_same_host(url: str, other: str) -> bool:
    """Compare hosts and ports. The two URLs may differ in their scheme, and by ``www.``."""
    first, second = urlsplit(url), urlsplit(other)
    hosts = {(one.hostname or "").removeprefix("www.") for one in (first, second)}
    ports = {first.port, second.port}
    return len(hosts) == 1 and (len(ports) == 1 or ports <= {None, 80, 443})


def has_id_or_long_slug(url: str) -> bool:
    """Return True if the URL has five digits in a row or a slug of four words. Few listings do."""
    segments, query = _segments_and_query(url)
    return any(map(_STORY_NAME.search, [*segments[-2:], *(ids[0] for ids in query.values())]))


def names_a_listing(url: str) -> bool:
    """Return True if the URL says that it is a front page, tag, search, archive or later page."""
    segments, query = _segments_and_query(url)
    names = [match[1] if (match := _NAME.fullmatch(segment)) else "" for segment in segments]
    if any(map(LISTING_WORD.fullmatch, names[-2:])) or PAGING_KEYS & query.keys():
        return True
    return not (segments or query) or bool(_DATE_ARCHIVE.search("/" + "/".join(segments)))


def is_listing_url(url: str) -> bool:
    """Return True if the URL names a listing, or has neither a number nor a slug."""
    segments, query = _segments_and_query(url)
    in_path = any(map(str.isdigit, "".join(segments)))
    has_number = in_path or any(ids[0].isdigit() for ids in query.values())
    slug = segments[-1] if segments else ""
    is_story_name = "." in slug or len(re.split("[-_]", slug)) >= MIN_SLUG_WORDS
    is_story_name |= len(slug) >= MIN_UNSPACED_SLUG and is_cjk(slug)
    return names_a_listing(url) or not (has_number or is_story_name)


def _segments_and_query(url: str) -> tuple[list[str], dict[str, list[str]]]:
    """Return the segments of the path, without a last "index", and the parsed query."""
    parts = _PATH_AND_QUERY.match(url[:LONGEST_URL].lower())
    assert parts  # Every part of the pattern is optional.
    segments = [segment for segment in unquote(parts[1]).split("/") if segment]
    if segments and (name := _NAME.fullmatch(segments[-1])) and name[1] in ("index", "default"):
        segments.pop()
    return segments, parse_qs(parts[2])


def _escape(url: str) -> str:
    url = url.strip().translate(_AS_BROWSERS_READ)
    return _UNSAFE.sub(lambda match: quote(match[0], errors="replace"), url)


def _spelled(host: str) -> str:
    host = host.lower().strip(".")
    return host if host.isascii() else _requested_host(f"http://{host}") or host


@lru_cache(maxsize=4096)
def _requested_host(origin: str) -> str | None:
    """Return the host that ``Request`` would contact, or None if it refuses the host or port."""
    from w3lib.url import safe_url_string  # The import is slow, and a body alone needs none.

    with suppress(ValueError):
        return urlsplit(safe_url_string(origin)).hostname
    return None
