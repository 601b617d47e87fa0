"""Start the processes of one run, kill one as planned, and read what they wrote."""

import json
from base64 import b64decode
from dataclasses import dataclass, field
from itertools import count
from multiprocessing.process import BaseProcess
from pathlib import Path
from signal import SIGKILL
from time import monotonic, sleep
from typing import Any

from benchmarks.newsweb.commands import SCRAPY, Command
from benchmarks.newsweb.forks import fork, wait
from benchmarks.newsweb.messages import Request
from benchmarks.newsweb.plan import Kill, Plan, Restart
from benchmarks.newsweb.proxy import environment

SOME_SITE_HAS_A_PROBLEM = 3


@dataclass
class Output:
    items: list[dict[str, Any]] = field(default_factory=list)
    """The items of the processes that came to their end."""
    killed_items: list[dict[str, Any]] = field(default_factory=list)
    killed_at: float | None = None


class Runner:
    def __init__(self, folder: Path, command: Command, plan: Plan) -> None:
        self._folder, self._command, self._plan = folder, command, plan
        self._processes: dict[str, BaseProcess] = {}
        self._kill: Kill | None = None
        self._restart: Restart | None = None
        self._requests = count(1)
        self._killed_at: float | None = None

    def crawl(
        self,
        name: str,
        proxy: str,
        offset: float,
        kill: Kill | None = None,
        restart: Restart | None = None,
    ) -> Output:
        """Run the crawl with its clock *offset* seconds ahead. Raises if it cannot deliver."""
        self._kill, self._restart, self._requests, self._killed_at = kill, restart, count(1), None
        several = [f"{name}-process{number}" for number in range(self._plan.processes)]
        self._processes = {}
        for one in several if len(several) > 1 else [name]:
            # The user name in the proxy's URL tells which process has sent a request.
            env = environment(proxy.replace("//", f"//{one}:none@"))
            command = [*self._command(self._folder, one), *self._shared_options()]
            self._processes[one] = fork(command, self._folder, env, self._log(one), offset)
        statuses = wait(list(self._processes.values()))
        output = Output()
        for one, status in zip(self._processes, statuses, strict=True):
            if status == -SIGKILL and self._killed_at:
                output.killed_items, output.killed_at = self._items(one), self._killed_at
            else:
                self._check(one, status)
                output.items += self._items(one)
        if restart and next(self._requests) <= restart.request:
            raise RuntimeError(f"The run {name} ended before the planned restart of the server")
        return output

    def report(self, name: str, proxy: str, offset: float) -> dict[str, Any]:
        """Return a run's report. That of several processes is made from their store."""
        path = self._folder / f"{name}.report.json"
        if self._plan.processes > 1:
            command = [*SCRAPY, "newsstore", self._plan.store or "news.db", "--report", path.name]
            process = fork(command, self._folder, environment(proxy), self._log(name), offset)
            self._check(name, *wait([process]))
        return json.loads(path.read_bytes())

    def on_request(self, request: Request) -> None:
        number, kill, restart = next(self._requests), self._kill, self._restart
        if restart and number == restart.request:
            self._plan.restart_server()
        if kill and number == kill.request:
            credentials = request.headers["Proxy-Authorization"].removeprefix("Basic ")
            process = self._processes[b64decode(credentials).decode().partition(":")[0]]
            sleep(kill.wait)
            self._killed_at = monotonic()
            process.kill()

    def _shared_options(self) -> list[str]:
        plan = self._plan
        options = ["--store", plan.store] if plan.store else []
        if plan.processes > 1:
            # With few requests at once, a process claims few sites at once, and leaves the others.
            minutes = max(int(plan.interval.total_seconds()) // 120, 1)
            options += ["--every", f"{minutes}m", "-sCONCURRENT_REQUESTS=8"]
        return options

    def _log(self, name: str) -> Path:
        return self._folder / f"{name}.log"

    def _check(self, name: str, status: int | None) -> None:
        if status not in (0, SOME_SITE_HAS_A_PROBLEM):
            log = self._log(name).read_text("utf-8")
            raise RuntimeError(f"The run {name} ended with status {status}:\n{log}")

    def _items(self, name: str) -> list[dict[str, Any]]:
        """Return the whole lines of a feed. A kill can leave half a line at its end."""
        feed = self._folder / f"{name}.jsonl"
        lines = feed.read_bytes().split(b"\n")[:-1] if feed.exists() else []
        return [json.loads(line) for line in lines]
