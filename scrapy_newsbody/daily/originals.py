"""Find the earlier story that a page repeats, is a copy of, or is a later page of."""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily.frontier import Frontier
from scrapy_newsbody.daily.store.records import StoryRecord
from scrapy_newsbody.daily.waiting import WaitingRoom
from scrapy_newsbody.plugin.futures import result_of, shared_future, sleep
from scrapy_newsbody.sitefile.domains import is_same_site
from scrapy_newsbody.urls import Address


@dataclass(eq=False)
class Delivery:
    """A story whose item is on its way through the later pipelines."""

    urls: list[str]
    """The URLs of its pages."""
    digest: int
    text: Text | None
    """None for a body that is too doubtful to be compared."""
    settled: Future[None] = field(default_factory=shared_future)

    def may_hold(self, other: "Delivery") -> bool:
        """Return True if the *other* story may be part of this one, or a copy of it."""
        url = other.urls[0]
        if self.digest == other.digest or Address.exact(url) in map(Address.exact, self.urls[1:]):
            return True
        if not self.text or not other.text or set(other.text.parts).isdisjoint(self.text.parts):
            return False
        return other.text.is_copy_of(
            self.text.sketch,
            is_same_site=is_same_site(url, self.urls[0]),
            title=self.text.title,
            published=self.text.published,
        )


class Originals:
    """A first copy counts only once its item is through, since a later pipeline may yet drop it."""

    def __init__(self, crawler: Crawler, frontier: Frontier, room: WaitingRoom) -> None:
        self._frontier = frontier
        self._room = room
        self._under_way: list[Delivery] = []
        self._awaited: set[int] = set()
        """The hashes of the URLs that are requested, and whose items have not come yet."""
        self._arrived: set[int] = set()
        crawler.signals.connect(self._note_request, signals.request_scheduled)

    async def wait_for_first_page(self, response: Response, first_page: str) -> bool:
        """Let a later page wait for the first one's story. Return True if that is still to come."""
        await sleep(0)  # The later page's own callback may be about to ask for it.
        key = _key(first_page)
        await self._room.wait(response, lambda: key not in self._awaited)
        return key in self._awaited and self._room.is_full(response)

    async def enter(self, delivery: Delivery) -> None:
        """Wait for the stories under way that may hold this one, and then join them."""
        while first := next((one for one in self._under_way if one.may_hold(delivery)), None):
            await result_of(first.settled)
        self._under_way.append(delivery)

    def leave(self, delivery: Delivery | None) -> None:
        if delivery and delivery in self._under_way:
            self._under_way.remove(delivery)
            delivery.settled.set_result(None)

    def note_arrival(self, response: Response) -> None:
        redirects = response.request.meta.get("redirect_urls", ()) if response.request else ()
        keys = set(map(_key, [response.url, *redirects]))
        self._awaited -= keys
        self._arrived |= keys

    def same_body(self, digests: list[int], *records: StoryRecord) -> StoryRecord | None:
        """Return the row under which a body came out before, at the path of one of *records*."""
        places = {(record.site, _path(record)) for record in records}
        addresses = {record.address for record in records}
        for digest in digests:
            if own := next((record for record in records if record.digest == digest), None):
                return own
            for other in self._frontier.store.stories_with_digest(digest):
                if other.address not in addresses and (other.site, _path(other)) in places:
                    return other
        return None

    def original_of(self, delivery: Delivery, record: StoryRecord) -> str | None:
        """Return the URL of the story that holds this page, or of its first copy."""
        if record.part_of or not delivery.text:
            return record.part_of
        url = delivery.urls[0]
        originals = self._frontier.store.originals_of(delivery.text, url)
        is_update = Address.exact(url) in map(Address.exact, originals)
        return originals[0] if originals and not is_update else None

    def _note_request(self, request: Request) -> None:
        if (key := _key(request.url)) not in self._arrived:
            self._awaited.add(key)


def _key(url: str) -> int:
    with suppress(ValueError):
        return hash(Address.of(url))
    return 0


def _path(record: StoryRecord) -> str:
    return record.address.partition("?")[0].partition("/")[2]
