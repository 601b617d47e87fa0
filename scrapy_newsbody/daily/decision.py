"""What the review of a story is given, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from scrapy import Request
from scrapy.http import Response

from scrapy_newsbody.daily.originals import Delivery
from scrapy_newsbody.daily.store.records import Outcome, Reason, State
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.plugin.story import Story


@dataclass
class Fetch:
    """A response and its story, as the pipeline hands them over."""

    response: Response
    story: Story
    result: Callable[[str], Any]
    """Gives one of the story's results by name, such as ``"title"``."""

    @property
    def request(self) -> Request:
        return self.response.request or Request(self.response.url)


@dataclass
class Decision:
    """What is to become of a story. It holds no response, because the response's job keeps it."""

    state: State = State.DELIVERED
    reason: str = ""
    doubt: Reason | None = None
    """Why the story stays pending, whatever `state` says."""
    twins: list[str] = field(default_factory=list)
    """The addresses of other stories that gave this doubtful body, and so stay pending too."""
    drop: tuple[Stat, str] | None = None
    """The stat and the message for an item that does not come out."""
    delivery: Delivery | None = None

    # The item gets these.
    fetched: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    change: Outcome = Outcome.NEW
    published: str | None = None
    original: str | None = None

    is_filed: bool = False
    """Whether the story's row has been written. A page may give several items."""

    def refuse(self, state: State, reason: Reason, stat: Stat, message: str) -> None:
        """Keep the item from coming out."""
        self.state, self.reason, self.drop = state, reason, (stat, message)
