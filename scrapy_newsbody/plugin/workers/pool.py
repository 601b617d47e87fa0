"""The pool of worker processes."""

from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import fields, replace
from queue import SimpleQueue
from threading import Thread
from traceback import format_exc

from scrapy.http import Response

from scrapy_newsbody.article import FIELDS, Article
from scrapy_newsbody.extractor import Extractor
from scrapy_newsbody.jobs import Outcome
from scrapy_newsbody.options import Options
from scrapy_newsbody.page.source import Source
from scrapy_newsbody.plugin.futures import shared_future
from scrapy_newsbody.plugin.settings import Config
from scrapy_newsbody.plugin.workers.worker import Task, Worker, WorkerLost

TRIES = 2  # A page that costs two workers is taken to be the cause.


class Pool:
    """Gives each worker a thread, which hands it one page at a time.

    ProcessPoolExecutor cannot end one hung worker, and fails every job when one dies. Pebble's
    pool breaks for good when an idle worker is killed. The queue holds one entry for each
    response that Scrapy is waiting on, so Scrapy's limits bound it.
    """

    def __init__(self, extractor: Extractor, config: Config, *, finds_pagers: bool = True) -> None:
        self._finds_pagers = finds_pagers
        self._fields: tuple[str, ...] = ()
        self.add_fields(config.fields)
        self._queue: SimpleQueue[tuple[Task, Future[Outcome]] | None] = SimpleQueue()
        workers = _start_workers(extractor, config)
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
        future = shared_future()
        self._queue.put((Task(arguments, options, self._fields, self._finds_pagers), future))
        return future

    def close(self) -> None:
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join()

    def _feed(self, worker: Worker) -> None:
        for task, future in iter(self._queue.get, None):
            try:
                outcome = _run(worker, task)
            except Exception:  # No process could be started, or the result could not be unpickled.
                outcome = Outcome(error=format_exc().rstrip())
            future.set_result(outcome)
        worker.stop()


def _start_workers(extractor: Extractor, config: Config) -> list[Worker]:
    workers = [Worker(extractor, config.worker_timeout) for _ in range(config.workers)]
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


def _run(worker: Worker, task: Task) -> Outcome:
    tries = [task] * TRIES
    if task.fields:
        tries.append(replace(task, fields=()))  # If a lazy field is the cause, save the body.
    losses: list[str] = []
    for current in tries:
        try:
            outcome = worker.run(current)
        except WorkerLost as loss:
            losses.append(str(loss))
        else:
            outcome.lost_fields = set(task.fields).difference(current.fields)
            outcome.lost_workers = losses
            return outcome
    return Outcome(error=f"it cost {len(losses)} workers", lost_workers=losses)
