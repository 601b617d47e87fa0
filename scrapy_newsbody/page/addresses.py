"""URLs, less what differs between the links to one page."""

import re
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, unquote, urlsplit

_MIRROR = re.compile(r"^(?:www|m|mobile|amp)\.|:(?:80|443)$")
_EXTENSION = re.compile(r"\.(?:[sxpd]?html?|php|aspx?|jsp|cfm|cms|ece)$")
_INDEX = re.compile(r"(?:/index|/default|[/.]amp)$")
_TRACKING = re.compile(r"(?:utm|at|ns|wt)_.*|.*clid|ref|from|source|spm|cmp|cmpid|ocid|amp")


class Address(NamedTuple):
    host: str
    path: str
    """In lower case, with no file extension, index file or closing slash."""
    query: frozenset[tuple[str, str]]
    """Without tracking parameters."""

    @classmethod
    def of(cls, url: str) -> Self:
        """Raise :exc:`ValueError` for a malformed URL."""
        parts = urlsplit(url)
        host = _MIRROR.sub("", parts.netloc.lower().rpartition("@")[2])
        path = unquote(parts.path, errors="surrogateescape").lower().rstrip("/")
        pairs = parse_qsl(parts.query.lower(), errors="surrogateescape")
        query = frozenset(pair for pair in pairs if not _TRACKING.fullmatch(pair[0]))
        return cls(host, without_index(_EXTENSION.sub("", path)), query)

    def is_short_for(self, other: Self) -> bool:
        """Tell whether this is *other*, perhaps with parameters taken off."""
        return (self.host, self.path) == (other.host, other.path) and self.query <= other.query


def without_index(path: str) -> str:
    return _INDEX.sub("", path.rstrip("/"))


def is_same_host(url: str, other: str) -> bool:
    """Compare hosts and ports exactly. The two URLs may differ in their scheme."""
    first, second = urlsplit(url), urlsplit(other)
    ports = {first.port, second.port}
    return first.hostname == second.hostname and (len(ports) == 1 or ports <= {None, 80, 443})
