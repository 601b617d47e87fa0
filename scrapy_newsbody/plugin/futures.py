"""Wait without blocking the crawl, under any Twisted reactor or none."""

import asyncio
from concurrent.futures import Future
from typing import Any, TypeVar

from scrapy.utils.asyncio import call_later, is_asyncio_available
from twisted.internet.defer import Deferred

T = TypeVar("T")


def shared_future() -> Future[Any]:
    """Return a future that none of those who wait for it can cancel for the rest."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    return future


async def sleep(seconds: float) -> None:
    done = shared_future()
    call_later(seconds, done.set_result, None)
    await result_of(done)


async def result_of(future: Future[T]) -> T:
    if future.done():
        return future.result()
    if is_asyncio_available():
        return await asyncio.wrap_future(future)
    from twisted.internet import reactor  # Importing it earlier would install one.

    running: Any = reactor
    done: Deferred[None] = Deferred()
    future.add_done_callback(lambda _: running.callFromThread(done.callback, None))
    await done
    return future.result()
