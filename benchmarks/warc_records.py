"""Write WARC records, for the benchmarks and the tests."""

from uuid import NAMESPACE_URL, uuid5

FETCHED = "2024-06-09T10:30:00Z"
HTML = "Content-Type: text/html; charset=utf-8"


def record(kind: str, url: str, block: bytes, *fields: str) -> bytes:
    lines = [
        "WARC/1.1",
        f"WARC-Type: {kind}",
        f"WARC-Target-URI: {url}",
        f"WARC-Record-ID: <{uuid5(NAMESPACE_URL, kind + url).urn}>",
        f"WARC-Date: {FETCHED}",
        *([] if kind == "resource" else [f"Content-Type: application/http; msgtype={kind}"]),
        f"Content-Length: {len(block)}",
        *fields,
    ]
    return _head(lines) + block + b"\r\n\r\n"


def request(url: str) -> bytes:
    return record("request", url, _head([f"GET {url} HTTP/1.1", "Accept: text/html"]))


def response(url: str, body: bytes, *headers: str, status: str = "200 OK") -> bytes:
    return record("response", url, _head([f"HTTP/1.1 {status}", *(headers or [HTML])]) + body)


def _head(lines: list[str]) -> bytes:
    return "\r\n".join([*lines, "", ""]).encode()
