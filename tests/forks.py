"""Start a crawl's process by forking one that has Scrapy and the package imported already.

Importing takes longer than most of the tests' crawls. A test of start-up itself, or of the
standard streams, uses `subprocess` instead.
"""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path
from subprocess import TimeoutExpired

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([__name__, "benchmarks.newsweb.preloaded"])


class Fork:
    """Runs ``python -m ARGUMENTS`` in a session of its own, and has the methods of ``Popen``."""

    def __init__(self, arguments, *, cwd, env, log):
        Path(log).write_text("")
        arguments = list(map(str, arguments))
        self._process = _context.Process(target=_run, args=(arguments, cwd, dict(env), log))
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise TimeoutExpired(self._process.name, timeout)
        return self.returncode

    def kill(self):
        self._process.kill()


def _run(arguments, cwd, env, log):
    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    with Path(log).open("a") as file:
        for stream in sys.stdout, sys.stderr:
            os.dup2(file.fileno(), stream.fileno())
            stream.reconfigure(encoding="utf-8", line_buffering=True)
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
