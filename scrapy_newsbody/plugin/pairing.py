"""Tells a pipeline which response an item came from.

Scrapy has no documented hook for this, and matching by URL or by item goes wrong under load.
So this module wraps two undocumented methods of the scraper.
"""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from weakref import WeakSet

import scrapy
from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure


@dataclass
class Provenance:
    """Where an item came from. An item of ``start()`` has no response, and no errback either."""

    response: Response | None = None
    errback: bool = False


class Pairing:
    """Wraps the two methods through which a scraper calls the spider and the pipelines."""

    def __init__(self, scraper: Any) -> None:
        try:
            self._call_spider = scraper.call_spider_async
            self._start_itemproc = scraper.start_itemproc_async
        except AttributeError as error:
            raise RuntimeError(
                f"NewsBodyPipeline cannot pair items with responses on Scrapy {scrapy.__version__}:"
                f" {error}. Upgrade scrapy-newsbody, or use an earlier Scrapy."
            ) from error
        scraper.call_spider_async = self._note_errback
        scraper.start_itemproc_async = self._note_response
        self._failed: WeakSet[Request] = WeakSet()
        self._current: ContextVar[Provenance] = ContextVar("provenance")

    def current(self) -> Provenance:
        """Return the provenance of the item that is being processed."""
        return self._current.get(Provenance())

    async def _note_errback(self, result: Response | Failure, request: Request) -> Any:
        # When a spider middleware refuses a response, the errback's items arrive with it.
        if isinstance(result, Failure):
            self._failed.add(request)
        else:
            self._failed.discard(request)
        return await self._call_spider(result, request)

    async def _note_response(self, item: Any, *, response: Response | Failure | None) -> None:
        if isinstance(response, Response):
            provenance = Provenance(response, errback=response.request in self._failed)
        else:
            provenance = Provenance(errback=response is not None)
        token = self._current.set(provenance)
        try:
            await self._start_itemproc(item, response=response)
        finally:
            # Tasks that were started meanwhile have a copy of the context, and may live long.
            provenance.response = None
            self._current.reset(token)
