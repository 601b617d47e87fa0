"""One worker process, from both ends of its pipe."""

import faulthandler
import multiprocessing
import os
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from pickle import Pickler, Unpickler
from threading import Event, Thread, Timer
from typing import Any

from scrapy.http import HtmlResponse

from scrapy_newsbody.extractor import Extractor, attempt_batch
from scrapy_newsbody.jobs import Outcome, compute_ahead
from scrapy_newsbody.options import Options
from scrapy_newsbody.pagination.continuation import COMPARED_FIELDS

START_TIMEOUT = 120  # Imports are slow on a busy machine, and are no page's fault.


@dataclass(frozen=True)
class Task:
    response: Mapping[str, Any]
    """The arguments of an HtmlResponse."""
    options: Options
    fields: tuple[str, ...]
    """The lazy fields to compute."""
    finds_pager: bool

    @property
    def size(self) -> int:
        return len(self.response["body"])


class WorkerLost(Exception):  # noqa: N818 (named like Twisted's ConnectionLost)
    """The worker is gone. The message says how: "died ..." or "hung ..."."""


class Worker:
    """A process that extracts one batch of pages at a time. It is started again after a loss.

    :param method: The start method of `multiprocessing` for the first start.
    """

    def __init__(self, extractor: Extractor, timeout: float, method: str = "spawn") -> None:
        self._extractor = extractor
        self._timeout = timeout
        self._start(method)

    def wait_until_ready(self) -> None:
        with self._deadline(START_TIMEOUT):
            self._pipe.recv()

    def run(self, tasks: list[Task]) -> list[Outcome]:
        if self._pipe.closed:
            self._start("spawn")
            self.wait_until_ready()
        with self._deadline(self._timeout):
            self._pipe.send(tasks)
            reply = self._pipe.recv_bytes()
        outcomes: list[Outcome] = _ReplyReader(reply, tasks).load()
        return outcomes

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _start(self, method: str) -> None:
        context: Any = multiprocessing.get_context(method)
        pipe, far_end = context.Pipe()
        with far_end:
            arguments = (far_end, self._extractor, self._timeout)
            process = context.Process(target=_serve, args=arguments, daemon=True)
            process.start()
        self._process: BaseProcess = process
        self._pipe: Connection = pipe

    @contextmanager
    def _deadline(self, seconds: float) -> Iterator[None]:
        """Kill the process when time is up, which ends a blocked send as well as a receive."""
        expired = Event()

        def expire() -> None:
            expired.set()
            self._process.kill()

        timer = Timer(seconds, expire)
        timer.daemon = True
        timer.start()
        try:
            yield
        except (EOFError, OSError):
            self.stop()
            died = f"died (exit code {self._process.exitcode})"
            raise WorkerLost(f"hung for {seconds:g} s" if expired.is_set() else died) from None
        finally:
            timer.cancel()


class _ReplyWriter(Pickler):
    """Writes a task's number in place of its page, which the crawl's process has already."""

    def __init__(self, file: BytesIO, tasks: list[Task]) -> None:
        super().__init__(file)
        self._numbers = {id(task.response["body"]): number for number, task in enumerate(tasks)}

    def persistent_id(self, value: object) -> int | None:
        return self._numbers.get(id(value))


class _ReplyReader(Unpickler):
    def __init__(self, reply: bytes, tasks: list[Task]) -> None:
        super().__init__(BytesIO(reply))
        self._tasks = tasks

    def persistent_load(self, number: int) -> object:
        return self._tasks[number].response["body"]


def _serve(pipe: Connection, extractor: Extractor, timeout: float) -> None:
    # Ctrl-C goes to the whole process group, and the crawl still needs the pages in flight.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()
    # Standard error may be closed.
    with suppress(EOFError, ConnectionError), Path(os.devnull).open("w") as nowhere:
        pipe.send("ready")
        while True:
            tasks = pipe.recv()
            # If the crawl is killed while C code hangs with the GIL, only this ends the worker.
            faulthandler.dump_traceback_later(2 * timeout, file=nowhere, exit=True)
            pipe.send_bytes(_perform(extractor, tasks))
            faulthandler.cancel_dump_traceback_later()


def _perform(extractor: Extractor, tasks: list[Task]) -> bytes:
    pages = [(HtmlResponse(**task.response), task.options) for task in tasks]
    outcomes = attempt_batch(extractor, pages)
    _compute_fields(tasks[-1], outcomes)
    reply = BytesIO()
    _ReplyWriter(reply, tasks).dump(outcomes)
    return reply.getvalue()


def _compute_fields(latest: Task, outcomes: list[Outcome]) -> None:
    """The trees stay here, so compute all that joining, site health and the items will ask for.

    A pool only adds to its fields, so the *latest* task has those of the whole batch.
    """
    compute_ahead(outcomes, ["paywalled", *latest.fields])
    for outcome in outcomes if latest.finds_pager else ():
        with suppress(Exception):  # The crawl asks again, and reports the error.
            if outcome.pager.next_url or outcome.pager.is_later_page:
                compute_ahead([outcome], COMPARED_FIELDS)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
