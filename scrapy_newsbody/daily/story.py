"""What the store knows of one URL. Times are Unix times, and dates are ISO 8601 text."""

from dataclasses import dataclass
from enum import StrEnum

from xxhash import xxh3_64_intdigest


class State(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FILTERED = "filtered"
    """A filter of the user's left the story out. It comes back once the filter is widened."""
    SKIPPED = "skipped"
    """The URL leads to no story."""
    GIVEN_UP = "given_up"
    REMOVED = "removed"


class Reason(StrEnum):
    """Why a story is not delivered. An HTTP error is given as text, such as ``status_503``."""

    # The story is filtered.
    TOO_OLD = "too_old"
    TOO_NEW = "too_new"
    KEYWORDS = "keywords"
    DENIED = "denied"
    OUTSIDE_SECTION = "outside_section"
    OFF_SITE = "off_site"

    # The story is skipped.
    LISTING = "listing"
    DELIVERED_BEFORE = "delivered_before"
    UNCHANGED = "unchanged"
    COPY = "copy"
    OTHER_SITE = "other_site"

    # The story is pending, and has not been asked for yet.
    NOT_FETCHED = "not_fetched"
    REDATED = "redated"
    LIMIT = "limit"

    # The story is pending after a try.
    NO_CONNECTION = "no_connection"
    RATE_LIMITED = "rate_limited"
    ROBOTS = "robots"
    ROBOTS_UNAVAILABLE = "robots_unavailable"
    FORBIDDEN_ADDRESS = "forbidden_address"
    REFUSED = "refused_by_middleware"
    MIDDLEWARE_ERROR = "middleware_error"
    TOO_LARGE = "too_large"
    INTERSTITIAL = "wall"
    CUT = "cut_transfer"
    DOUBTFUL = "doubtful"
    INCOMPLETE = "incomplete"
    NO_ARTICLE = "no_article"
    NEEDS_BROWSER = "needs_browser"
    NOT_A_LIST = "not_a_list"
    NOT_HTML = "not_html"
    EXTRACTION_FAILED = "extraction_failed"
    NO_ITEM = "no_item"
    SPIDER_ERROR = "spider_error"
    DROPPED_BY_PIPELINE = "dropped_by_pipeline"
    PIPELINE_ERROR = "pipeline_error"


GONE = ("status_404", "status_410")


@dataclass(frozen=True, slots=True)
class StoryRow:
    """One URL that a feed, a sitemap or a link has named. Only `events.advance` changes it."""

    address: str
    """The URL in the one spelling that the store knows it by."""
    url: str
    site: str
    listed: float
    """The time from which an age in ``since`` counts: that of the visit before it was found."""
    seen: float
    """When a crawl last met it. It is forgotten some days after that."""
    state: str = State.PENDING
    reason: str = Reason.NOT_FETCHED

    # These say how it was listed.
    start: str | None = None
    """The URL in the file of sites that led to it."""
    is_in_list: bool = False
    """False if only a link on a page has named it."""
    is_anywhere: bool = False
    """Whether it may be on any domain, because a feed that the user listed names it."""
    feed_id: int | None = None
    title: str | None = None
    published: str | None = None
    modified: str | None = None
    changed: float | None = None
    """The latest time at which any list says that it changed."""
    seems_new: bool = False
    """Whether it is to be fetched even if its list's date is too old."""

    # These say how it was fetched.
    fetched: float = 0
    tries: int = 0
    """The visits in a row that fetched it and delivered nothing final."""
    trying_since: float = 0
    keywords: str | None = None
    """Each set of keywords that it was filtered by, separated by tabs."""
    part_of: str | None = None
    """For a later page of a story, the URL of the first."""

    # These describe its last delivery.
    story_id: str | None = None
    version: int = 0
    digest: int | None = None
    """A hash of the body, or None if the story is to come out whatever its body."""
    headline: int | None = None
    lines: bytes | None = None
    """A four-byte hash of each line of the body."""
    canonical: int | None = None
    recheck: float | None = None
    """When it is to be fetched once more."""


def digest_of(content: str | bytes) -> int:
    """Return a hash that fits a database's signed integers."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return xxh3_64_intdigest(data) >> 1


def story_id_of(address: str) -> str:
    """Return the ID of a story that is first delivered from *address*, on any machine."""
    return f"{digest_of(address):016x}"
