"""A loopback site that lists its visits, and can hold answers back to keep pages in flight."""

from threading import Event, Thread
from typing import NamedTuple

from tests.plugin.harness import Handler, Server


class Visit(NamedTuple):
    path: str
    agent: str


class Site(Server):
    """The paths in ``held`` wait until ``release`` is set."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = _Handler
        self.visits = []
        self.on_visit = lambda path: None
        self.held = set()
        self.release = Event()
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *exception):
        self.release.set()
        self.shutdown()
        self.server_close()

    def serve(self, path, content, content_type):
        self.add(path, content, headers={"Content-Type": content_type})

    def visited(self):
        return {visit.path for visit in list(self.visits)}


class _Handler(Handler):
    def do_GET(self):  # noqa: N802
        self.server.visits.append(Visit(self.path, self.headers["User-Agent"]))
        self.server.on_visit(self.path)
        if self.path in self.server.held:
            self.server.release.wait()
        super().do_GET()
