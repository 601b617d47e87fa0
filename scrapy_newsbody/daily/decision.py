"""What the review of a story is given, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from scrapy import Request
from scrapy.http import Response

from scrapy_newsbody.daily import clock, redirects
from scrapy_newsbody.daily.events import Event, Fetched
from scrapy_newsbody.daily.originals import Delivery
from scrapy_newsbody.daily.story import StoryRow
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.plugin.story import Story

LEAST_STORY_CONFIDENCE = 0.5


@dataclass
class Fetch:
    """A response and its story, as the pipeline hands them over."""

    visit: Visit
    address: str
    """The store's key for the URL that was asked for."""
    response: Response
    story: Story
    result: Callable[[str], Any]
    """Gives one of the story's results by name, such as ``"title"``."""

    @property
    def request(self) -> Request:
        return self.response.request or Request(self.response.url)

    @property
    def asked(self) -> StoryRow:
        return self.visit.rows[self.address]

    @property
    def final(self) -> StoryRow:
        """The row of the URL after any redirects."""
        is_redirected = redirects.is_redirected(self.request)
        return self.visit.row(self.request.url) if is_redirected else self.asked

    @property
    def is_unsure(self) -> bool:
        """Whether the page passed for an article with so little confidence that it may be none."""
        confidence = 1 if self.story.confidence is None else self.story.confidence
        return confidence < LEAST_STORY_CONFIDENCE and not self.story.paywalled

    @property
    def is_lasting(self) -> bool:
        return redirects.is_lasting(self.request, is_in_list=self.asked.is_in_list)


@dataclass
class Decision:
    """What is to become of a story. It holds no response, because the response's job keeps it."""

    address: str
    event: Event | None = None
    """What happens to the row, once the item is dropped or has passed every pipeline."""
    drop: tuple[Stat, str] | None = None
    """The stat and the message for an item that does not come out."""
    doubt: str | None = None
    """Why the story stays pending even if its item comes out."""
    look_alikes: list[str] = field(default_factory=list)
    """The addresses of other stories that gave this doubtful body, and so stay pending too."""
    final: str | None = None
    """The address after any redirects."""
    is_lasting: bool = True
    moved_from: str | None = None
    """The address under which the story came out before, if that was another."""
    delivery: Delivery | None = None
    size: int = 0

    # The item gets these.
    fetched: float = field(default_factory=clock.now)
    change: str = "new"
    published: str | None = None
    original: str | None = None
    story_id: str | None = None
    version: int | None = None

    has_outcome: bool = False
    """Whether the story's row has been changed. A page may give several items."""

    def refuse(self, event: Event | None, stat: Stat, message: str) -> None:
        """Keep the item from coming out."""
        self.event, self.drop = event, (stat, message)

    def accept(self, event: Fetched) -> None:
        self.event, self.story_id, self.version = event, event.story_id, event.version
