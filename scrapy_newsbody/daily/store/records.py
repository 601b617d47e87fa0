"""The rows of the store. Times are Unix times, and dates are ISO 8601 text."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

DAY = 24 * 60 * 60


class State(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FILTERED = "filtered"
    """A filter of the user's left the story out. It comes back once the filter is widened."""
    SKIPPED = "skipped"
    """The URL leads to no story."""
    GIVEN_UP = "given_up"


class Outcome(StrEnum):
    """The column of the report in which a run counts a story."""

    NEW = "new"
    UPDATED = "updated"
    PENDING = "pending"
    SKIPPED = "skipped"
    GIVEN_UP = "given_up"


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

    # The story is pending.
    NOT_FETCHED = "not_fetched"
    LIMIT = "limit"
    NO_CONNECTION = "no_connection"
    RATE_LIMITED = "rate_limited"
    ROBOTS = "robots"
    ROBOTS_UNAVAILABLE = "robots_unavailable"
    FORBIDDEN_ADDRESS = "forbidden_address"
    REFUSED = "refused_by_middleware"
    WALL = "wall"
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


class Cause(StrEnum):
    """Why a run asks again for a story that was settled."""

    CHANGED = "changed"
    REDO = "redo"


@dataclass
class StoryRecord:
    """One URL that a list or a link has named, and what became of it."""

    address: str
    """The URL in the one spelling that the store knows it by."""
    url: str
    site: str
    listed: float
    """When it was first listed. An age in ``since`` is measured from then."""
    seen: float
    """When a crawl last met it. It is forgotten some days after that."""
    state: str = State.PENDING
    reason: str = Reason.NOT_FETCHED

    is_in_list: bool = False
    """False if only a link on a page has named it."""
    title: str | None = None
    published: str | None = None
    modified: str | None = None
    changed: float | None = None
    """The latest time at which any list says that it changed."""
    seems_new: bool = False
    """Whether it is to be fetched even if its list's date is too old."""

    fetched: float = 0
    tries: int = 0
    """The runs that have tried it since it became pending."""
    failing_since: float = 0
    digest: int | None = None
    """A hash of the body that was last delivered."""
    part_of: str | None = None
    """For a later page of a story, the URL of the first."""
    keywords: str | None = None
    """The keywords that it was filtered by."""

    # The file does not keep these.
    outcome: str | None = None
    """Its `Outcome` in this run, or None for another URL of a story."""
    cause: str | None = None
    is_due: bool = False
    """Whether this run has yet to ask for it."""
    is_changed: bool = False
    """Whether the file's row must be written again."""


@dataclass
class ListRecord:
    """A feed, a sitemap or a section page, as it was last read."""

    url: str
    site: str
    kind: str
    is_root: bool = False
    """Whether the site itself named it, as opposed to a sitemap index."""
    read: float = 0
    """When it was last asked for."""
    read_in_full: float = 0
    gave_stories: float = 0
    """When it last had a new story."""
    etag: str | None = None
    last_modified: str | None = None
    floor: str | None = None
    """The date before which its entries were not stored, if it has such entries."""
    newest: str | None = None
    children: str | None = None
    """For a sitemap index, its sitemaps and their dates, as JSON."""


@dataclass
class SiteRecord:
    """What the crawls have learned of a site. The store keeps it as JSON."""

    moved_to: str | None = None
    """The domain to which the site has permanently moved."""
    rests: dict[str, float] = field(default_factory=dict)
    """For each host, until when it asked not to be disturbed."""
    false_lastmod_until: float = 0
    """Until when a later date in a list is no reason to fetch a story again."""
    ignored_parameters: list[str] = field(default_factory=list)
    marks: dict[str, int] = field(default_factory=dict)
    """How many stories in a row have had a date, and how many a canonical URL."""
    walls: list[list[int]] = field(default_factory=list)
    """Hashes of the phrases of its latest holding pages and walls."""
    history: list[dict[str, Any]] = field(default_factory=list)
    """Its latest runs, as the report gives them."""
