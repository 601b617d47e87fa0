"""Start a crawl with a moved clock, by forking a process that has everything imported."""

import multiprocessing
import os
import runpy
import sys
import time
from collections.abc import Mapping, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path

TIMEOUT = 600


def fork(
    command: Sequence[str], folder: Path, env: Mapping[str, str], log: Path, offset: float = 0
) -> BaseProcess:
    """Start a ``python -m MODULE ...`` command, with its clock *offset* seconds ahead."""
    if list(command[:2]) != [sys.executable, "-m"]:
        raise ValueError(f"only a module can be forked, not {command[:3]}")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "benchmarks.newsweb.preloaded"])
    arguments = list(command[2:]), folder.resolve(), dict(env), log.resolve(), offset
    process = context.Process(target=_run, args=arguments)
    process.start()
    return process


def wait(processes: Sequence[BaseProcess]) -> list[int | None]:
    """Return the exit statuses. A process that outlasts the timeout is killed, and has None."""
    deadline = time.monotonic() + TIMEOUT
    try:
        for process in processes:
            process.join(max(deadline - time.monotonic(), 0))
        return [process.exitcode for process in processes]
    finally:
        for process in processes:
            process.kill()


def _run(arguments: list[str], folder: Path, env: dict[str, str], log: Path, offset: float) -> None:
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    with log.open("a") as file:
        for stream in sys.stdout, sys.stderr:
            os.dup2(file.fileno(), stream.fileno())
    if offset:
        import time_machine

        time_machine.travel(time.time() + offset, tick=True).start()
    sys.path.insert(0, str(folder))
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
