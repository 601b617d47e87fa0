import os
import signal
import subprocess
from contextlib import suppress

from tests.plugin import pages
from tests.plugin.harness import PATIENCE, wait_until
from tests.sites import Site

# Few pages in flight, so that most of the crawl is still queued when a test stops it.
SLOW_CRAWL = {"CONCURRENT_REQUESTS": 2, "DOWNLOAD_TIMEOUT": PATIENCE}


class Process(subprocess.Popen):
    """A command in a process group of its own, as a terminal runs it."""

    def __init__(self, command, cwd, log):
        self.log = log
        with log.open("wb") as output:
            super().__init__(command, cwd=cwd, stdout=output, stderr=output, start_new_session=True)

    def output(self):
        return self.log.read_text("utf-8", "replace")

    def run_until(self, condition):
        """Wait for a condition, and fail at once if the process ends first."""
        wait_until(lambda: condition() or self.poll() is not None)
        assert condition(), self.output()

    def wait_for_line(self, text):
        self.run_until(lambda: text in self.output())

    def ctrl_c(self):
        os.killpg(self.pid, signal.SIGINT)
        self.wait_for_line("Closing spider (shutdown)")

    def finish(self):
        assert self.wait(PATIENCE) == 0, self.output()
        assert "ERROR" not in self.output(), self.output()

    def kill_group(self):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self.wait()


class Newsroom(Site):
    """A front page and held stories. Each story is the only way to its sequel, so a page that a
    crawl loses shows twice."""

    STORIES = 12

    def __init__(self):
        super().__init__()
        self.bodies = {}
        links = ""
        for number in range(self.STORIES):
            self._publish(f"/story/{number}", f"/sequel/{number}")
            self._publish(f"/sequel/{number}", "/")
            links += f'<li><a href="/story/{number}">Story {number}</a>'
        self.add("/", f"<ul>{links}</ul>")

    def _publish(self, path, link):
        number = len(self.bodies)
        self.add(path, pages.story(number, after=f'<nav><a href="{link}">Next</a></nav>'))
        self.held.add(path)
        self.bodies[self.url + path] = pages.body(number)

    def readers(self):
        """The user agents that have asked for a story."""
        return {visit.agent for visit in list(self.visits) if visit.path.startswith("/story/")}

    def all_visited(self):
        return self.visited() >= self.held

    def assert_each_came_once(self, items):
        assert sorted((item["url"], item["body"]) for item in items) == sorted(self.bodies.items())
