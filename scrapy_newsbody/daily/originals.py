"""Make the items that may be one story pass the pipelines one after the other."""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.daily.waiting import WaitingRoom
from scrapy_newsbody.plugin.futures import result_of, shared_future, sleep
from scrapy_newsbody.urls import Address


@dataclass(eq=False)
class Delivery:
    """A story whose item is on its way through the later pipelines."""

    urls: list[str]
    """The URLs of its pages."""
    keys: set[int | str | None]
    """Whatever it may share with another URL of the story: its addresses, IDs and fingerprint."""
    text: int | None = None
    """The ID of its text in the store."""
    settled: Future[None] = field(default_factory=shared_future)


class Originals:
    """A first copy counts only once its item is through, since a later pipeline may yet drop it."""

    def __init__(self, crawler: Crawler, room: WaitingRoom) -> None:
        self._room = room
        self._under_way: list[Delivery] = []
        self._awaited: set[int] = set()
        """The hashes of the URLs that are requested, and whose items have not come yet."""
        self._arrived: set[int] = set()
        crawler.signals.connect(self._note_request, signals.request_scheduled)

    async def wait_for(self, visit: Visit, response: Response, original: str) -> bool:
        """Let a page wait for the story at *original*. Return True if that is still to come."""
        await sleep(0)  # The page's own callback may be about to ask for it.
        key = _key(original)
        await self._room.wait(visit, response, lambda: key not in self._awaited)
        return key in self._awaited and self._room.is_full(response)

    async def enter(self, delivery: Delivery) -> None:
        """Wait for the stories under way that may be the same one, and then join them."""
        while first := next((one for one in self._under_way if one.keys & delivery.keys), None):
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

    def _note_request(self, request: Request) -> None:
        if (key := _key(request.url)) not in self._arrived:
            self._awaited.add(key)


def _key(url: str) -> int:
    with suppress(ValueError):
        return hash(Address.of(url))
    return 0
