"""What a whole program costs. Needs Linux."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from time import perf_counter

COMMAND = [sys.executable, "-m", "scrapy", "newsbody"]


@dataclass(frozen=True)
class Run:
    lines: int
    """How many it printed."""
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of its largest process."""


def measure(command: list[str]) -> Run:
    # A child's peak memory starts at its parent's, so the parent is a new, small process.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, command).result()


def _measure(command: list[str]) -> Run:
    began = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        lines = sum(1 for _ in process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Run(lines, perf_counter() - began, cpu_seconds, usage.ru_maxrss / 1000)
