"""The pool of worker processes."""

import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import fields, replace
from queue import Empty, SimpleQueue
from threading import Thread, active_count
from traceback import format_exc
from typing import NamedTuple

from scrapy.http import Response

from scrapy_newsbody.article import FIELDS, Article
from scrapy_newsbody.extractor import Extractor, batched, may_share_batch
from scrapy_newsbody.jobs import Outcome
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Source
from scrapy_newsbody.plugin.futures import shared_future
from scrapy_newsbody.plugin.settings import Config
from scrapy_newsbody.plugin.workers.worker import Task, Worker, WorkerLost

TRIES = 2  # A page that costs two workers is taken to be the cause.


class _Entry(NamedTuple):
    task: Task
    future: Future[Outcome]
    may_share_batch: bool


class Pool:
    """Gives each worker a thread, which hands it the next page, or a batch of them.

    ProcessPoolExecutor cannot end one hung worker, and fails every job when one dies. Pebble's
    pool breaks for good when an idle worker is killed. The queue holds one entry for each
    response that Scrapy is waiting on, so Scrapy's limits bound it.
    """

    def __init__(
        self,
        extractor: Extractor,
        config: Config,
        *,
        finds_pagers: bool = True,
        has_reactor: bool = True,
    ) -> None:
        self._finds_pagers = finds_pagers
        self._fields: tuple[str, ...] = ()
        self.add_fields(config.fields)
        self._queue: SimpleQueue[_Entry | None] = SimpleQueue()
        self._extractor = extractor
        workers = _start_workers(extractor, config, _start_method(extractor, has_reactor))
        self._threads = [Thread(target=self._feed, args=(one,), daemon=True) for one in workers]
        for thread in self._threads:
            thread.start()

    def add_fields(self, results: Iterable[str]) -> None:
        """Compute those of *results* that are lazy for every page from now on."""
        lazy = set(FIELDS) - {field.name for field in fields(Article)} - {"next_page", "paywalled"}
        self._fields = tuple(dict.fromkeys([*self._fields, *filter(lazy.__contains__, results)]))

    def submit(self, response: Response, options: Options) -> Future[Outcome]:
        headers = response.headers.copy()
        # The response may know its encoding better than its header does.
        if content_type := Source.of(response).content_type:
            headers["Content-Type"] = content_type.encode("latin-1")
        arguments = {
            "url": response.url,
            "status": response.status,
            "headers": dict(headers.items()),
            "body": response.body,
        }
        task, future = Task(arguments, options, self._fields, self._finds_pagers), shared_future()
        self._queue.put(_Entry(task, future, may_share_batch(self._extractor, response)))
        return future

    def close(self) -> None:
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join()

    def _feed(self, worker: Worker) -> None:
        for first in iter(self._queue.get, None):
            for batch in batched(self._with_waiting(first), lambda entry: entry.task.size):
                outcomes = _run_batch(worker, [entry.task for entry in batch])
                for entry, outcome in zip(batch, outcomes, strict=True):
                    entry.future.set_result(outcome)
        worker.stop()

    def _with_waiting(self, first: _Entry) -> Iterator[_Entry]:
        """Yield *first*, and this worker's share of the pages that wait behind it."""
        yield (last := first)
        with suppress(Empty):
            for _ in range(self._queue.qsize() // len(self._threads)):
                if not last.may_share_batch:
                    return
                if (entry := self._queue.get_nowait()) is None:
                    self._queue.put(None)  # The pool is closing.
                    return
                yield (last := entry)


def _start_method(extractor: Extractor, has_reactor: bool) -> str:
    """Fork where that is safe, since a spawned worker must import everything again.

    A fork must not inherit a reactor, a lock that another thread holds, or whatever a user's
    extractor has opened. On macOS it is never safe.
    """
    is_alone = not has_reactor and active_count() == 1 and type(extractor) is Extractor
    return "fork" if is_alone and sys.platform == "linux" else "spawn"


def _start_workers(extractor: Extractor, config: Config, method: str) -> list[Worker]:
    workers = [Worker(extractor, config.worker_timeout, method) for _ in range(config.workers)]
    try:
        for worker in workers:
            worker.wait_until_ready()
    except WorkerLost as loss:
        for worker in workers:
            worker.stop()
        raise RuntimeError(
            f"a worker {loss} while starting. A new process must be able to import the extractor's"
            ' class, and a script must start its crawl under `if __name__ == "__main__":`.'
        ) from None
    return workers


def _run_batch(worker: Worker, tasks: list[Task]) -> list[Outcome]:
    """If a batch costs its worker, try its pages one by one, so that a bad one fails alone."""
    losses = []
    if len(tasks) > 1:
        try:
            return worker.run(tasks)
        except WorkerLost as loss:
            losses.append(str(loss))
        except Exception:
            pass  # It happens again below, and is reported for the page that causes it.
    outcomes = [_run(worker, task) for task in tasks]
    outcomes[0].lost_workers[:0] = losses
    return outcomes


def _run(worker: Worker, task: Task) -> Outcome:
    tries = [task] * TRIES
    if task.fields:
        tries.append(replace(task, fields=()))  # If a lazy field is the cause, save the body.
    losses: list[str] = []
    for current in tries:
        try:
            [outcome] = worker.run([current])
        except WorkerLost as loss:
            losses.append(str(loss))
        except Exception:  # No process could be started, or the result could not be unpickled.
            return Outcome(error=format_exc().rstrip(), lost_workers=losses)
        else:
            outcome.lost_fields = set(task.fields).difference(current.fields)
            outcome.lost_workers = losses
            return outcome
    return Outcome(error=f"it cost {len(losses)} workers", lost_workers=losses)
