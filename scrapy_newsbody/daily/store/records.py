"""What the store keeps of a site and of its lists. Times are Unix times."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple


class ListKind(StrEnum):
    """The kinds of `ListRecord` beside those that `read_list` gives."""

    SECTION = "sections"
    ROBOTS = "robots"
    UNREAD = ""


@dataclass(frozen=True)
class ListRecord:
    """A feed, a sitemap, a section page or a robots.txt, as it was last read."""

    url: str
    site: str
    kind: str
    read: float = 0
    """When it was last asked for."""
    read_in_full: float = 0
    gave_stories: float = 0
    """When it last had a new story."""
    misses: int = 0
    """How many times in a row it has had none."""
    served_from: str | None = None
    """The URL after any redirects, to which `etag` and `last_modified` belong."""
    etag: str | None = None
    last_modified: str | None = None
    floor: str | None = None
    """The date before which its entries were not stored, if it has such entries."""
    newest: str | None = None
    content: str | None = None
    """The sitemaps of an index as JSON, or the text of a robots.txt."""

    @property
    def is_list(self) -> bool:
        """Whether it has been read as a feed or a sitemap."""
        return self.kind not in list(ListKind)


class Day(NamedTuple):
    """The visits of one UTC day to a site."""

    started: float
    ended: float
    seconds: float
    """The time that they cover, from the visit before the first of them."""
    found: int
    """The new stories of that time, with those that only the keywords left out."""
    stories: int
    """The items that came out."""
    problems: list[str]


@dataclass
class SiteRecord:
    """What the visits to a site have shown. The store keeps it as JSON."""

    first_visit: float = 0
    reached: float = 0
    """When a visit last read the site's lists without a failure."""
    last_story: float = 0
    """When a visit last ended that had found a story."""
    was_quiet: bool = False
    """Whether the last visit found neither a story nor a problem."""
    has_stories: bool = False
    """Whether the site has ever listed a story, be it an unwanted one."""
    filters: int = 0
    """A hash of the user's filters. When it changes, the filtered stories are judged again."""
    pages_with_story: int = 0
    pages_without_story: int = 0
    paywalled_in_a_row: int = 0
    page_problems: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The sentence and the URL of each problem that its stories' pages last showed."""
    usual_sizes: list[int] = field(default_factory=list)
    short_sizes: list[int] = field(default_factory=list)
    """The sizes of its latest bodies, while those are far shorter than usual."""
    marks: dict[str, int] = field(default_factory=dict)
    """How many stories in a row have had a date, and how many a canonical URL."""
    tickers: list[int] = field(default_factory=list)
    """Hashes of lines that have changed in many stories at once, without their figures."""
    memory: dict[str, Any] = field(default_factory=dict)
    """The site memory of each of its hosts."""
    shells_in_a_row: int = 0
    """How many stories have needed the browser since the last one that did not."""
    start_rendered: float = 0
    """When a visit last found that a start page needs the browser, and that no list serves."""
    history: list[Day] = field(default_factory=list)

    @property
    def last_problems(self) -> list[str]:
        return self.history[-1].problems if self.history else []
