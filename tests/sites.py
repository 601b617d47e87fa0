"""A loopback site whose answers a test can hold back, to catch a crawl with pages in flight."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple


class Page(NamedTuple):
    body: bytes
    content_type: str = "text/html; charset=utf-8"
    held: bool = False


class Visit(NamedTuple):
    path: str
    agent: str


class Site(ThreadingHTTPServer):
    """Serves ``pages`` by path. Held pages wait until ``release`` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.visits = []
        self.release = Event()
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *exception):
        self.release.set()
        self.shutdown()
        self.server_close()

    def visited(self):
        return {visit.path for visit in list(self.visits)}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits.append(Visit(self.path, self.headers["User-Agent"]))
        page = self.server.pages.get(self.path)
        if page is None:
            self.send_error(404)
            return
        if page.held:
            self.server.release.wait()
        self.send_response(200)
        self.send_header("Content-Type", page.content_type)
        self.end_headers()
        self.wfile.write(page.body)

    def log_message(self, *args):
        pass
