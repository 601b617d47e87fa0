"""Serve the bundled site on loopback."""

from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path
from threading import Thread

from w3lib.encoding import html_body_declared_encoding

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
        # Files are kept in UTF-8 so that they can be read, and sent in the encoding they declare.
        text = file.read_text("utf-8").replace("{site}", self.server.url)
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", guess_type(file)[0] or "text/plain")
        self.end_headers()
        self.wfile.write(text.encode(html_body_declared_encoding(text) or "utf-8"))

    def log_message(self, *args: object) -> None:
        """Stay out of the crawl's log."""
