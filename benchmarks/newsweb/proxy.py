"""Serves the sites on loopback, as an HTTP proxy that forwards nothing."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from time import sleep
from urllib.parse import urlsplit

from benchmarks.newsweb.messages import Reply, Request
from benchmarks.newsweb.site import Site


@contextmanager
def serve(
    sites: Sequence[Site], on_request: Callable[[Request], None] = lambda request: None
) -> Iterator[str]:
    """Serve *sites*, and yield the proxy's URL. *on_request* is called before each reply.

    Every reply has an ETag, and honours If-None-Match. For example::

        with serve([Site()]) as proxy:
            subprocess.run(["curl", "http://site.example/"], env=environment(proxy))
    """
    with _Proxy(sites, on_request) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def environment(proxy: str) -> dict[str, str]:
    """Return an environment in which every request of a crawl goes to the proxy."""
    kept = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    # Scrapy's cookie middleware would otherwise try to download the public suffix list.
    no_suffixes = {"TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}
    return kept | no_suffixes | {"http_proxy": proxy, "https_proxy": proxy}


class _Proxy(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, sites: Sequence[Site], on_request: Callable[[Request], None]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        for site in sites:
            site.proxy_port = self.server_port
        self.on_request = on_request
        self._sites = {host: site for site in sites for host in site.hosts}
        self._forbidden = {host: site for site in sites for host in site.forbidden()}
        self._lock = Lock()

    def answer(self, request: Request) -> Reply:
        with self._lock:
            if site := self._forbidden.get(request.host):
                site.trespasses += 1
                return Reply("Forbidden", 403)
            if not (site := self._sites.get(request.host)):
                return Reply("No such host", 502)
            site.requests += 1
            reply = site.respond(request)
            tag = reply.headers.setdefault("ETag", f'"{sha256(reply.content).hexdigest()[:16]}"')
            if reply.status == 200 and request.headers.get("If-None-Match") == tag:
                return Reply(status=304, headers=reply.headers)
            if reply.status == 200 and reply.sent_share == 1:
                site.note_shown(reply)
            return reply


class _Handler(BaseHTTPRequestHandler):
    """It refuses CONNECT, as a site without HTTPS refuses the connection."""

    server: _Proxy

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        request = Request(self.headers["Host"], url.path, url.query, dict(self.headers))
        self.server.on_request(request)
        reply = self.server.answer(request)
        sleep(reply.delay)
        if reply.sent_share:
            with suppress(ConnectionError):  # The crawl has been killed, or has timed out.
                self._send(reply)

    def do_HEAD(self) -> None:
        self.do_GET()

    def _send(self, reply: Reply) -> None:
        content = reply.content
        self.send_response(reply.status)
        if reply.content_type:
            self.send_header("Content-Type", reply.content_type)
        if reply.has_length:
            self.send_header("Content-Length", str(len(content)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[: int(len(content) * reply.sent_share)])

    def log_message(self, *args: object) -> None:
        """Keep the output for the results."""
