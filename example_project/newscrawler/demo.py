"""Serve the bundled site on loopback."""

from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path
from threading import Thread

SITE = Path(__file__).parents[1] / "site"


class DemoSite(ThreadingHTTPServer):
    """Listens on a free port, and answers from a thread until it is shut down."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {
            f"/{file.relative_to(SITE).as_posix()}".removesuffix("index.html"): file
            for file in SITE.rglob("*.*")
        }
        Thread(target=self.serve_forever, daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: DemoSite

    def do_GET(self) -> None:
        file = self.server.files.get(self.path.partition("?")[0])
        if file is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", guess_type(file)[0] or "text/plain")
        self.end_headers()
        # Sitemaps and feeds need absolute URLs, and the port is new each time.
        self.wfile.write(file.read_bytes().replace(b"{site}", self.server.url.encode()))

    def log_message(self, *args: object) -> None:
        """Stay out of the crawl's log."""
