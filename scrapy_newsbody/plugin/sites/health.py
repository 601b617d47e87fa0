"""Count what becomes of each host's pages, and warn of the hosts that look broken."""

import json
import os
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from scrapy_newsbody.article import Article
from scrapy_newsbody.copies.fingerprint import digest
from scrapy_newsbody.urls import host_of, is_listing_url

MANY = 5
"""A fault on fewer pages than this may be chance."""
WINDOW = 50
"""How many of a host's latest kept pages are remembered."""
SAMPLES = 3
MAX_HOSTS = 5000


class KeptPage(NamedTuple):
    url: str
    size: int
    xpath: str
    digest: int


class HostHealth:
    """What has become of one host's pages, in bounded space."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._drop_reasons: Counter[str] = Counter()
        self._samples: dict[str, list[str]] = {}
        self._latest: deque[KeptPage] = deque(maxlen=WINDOW)
        self._same_body: list[str] = []
        self._misses_in_a_row = 0

    def record(self, url: str, article: Article | None, *, dropped: bool) -> None:
        if article is None:
            self._note("failed", url)
        elif dropped and is_listing_url(url):
            self._note("dropped_listings", url)
        else:
            self._note("dropped" if dropped else "kept", url)
            if dropped and article.drop_reason:
                self._drop_reasons[article.drop_reason] += 1
            self._inspect(url, article)

    def problems(self) -> dict[str, str]:
        """Describe each problem, under the name that its sample URLs have."""
        dropped, missed = self._counts["dropped"], self._counts["selector_missed"]
        pages = self._counts["kept"] + dropped
        problems = {}
        if dropped >= MANY and 2 * dropped > pages:
            problems["dropped"] = f"{dropped} of {pages} article pages were dropped"
            if reasons := self._drop_reasons.most_common():
                problems["dropped"] += f" ({', '.join(f'{why}: {n}' for why, n in reasons)})"
        if (paywalled := self._counts["paywalled"]) >= MANY and 2 * paywalled > pages:
            problems["paywalled"] = f"{paywalled} of {pages} article pages are paywalled"
        if self._has_same_body():
            problems["same_body"] = (
                f"{len(self._same_body)} or more URLs gave the same body"
                " (a paywall or consent page?)"
            )
        if 2 * missed > pages or self._misses_in_a_row >= MANY:
            problems["selector_missed"] = (
                f"content_selector matched no text on {missed} of {pages} article pages"
            )
        return problems

    def samples(self) -> dict[str, list[str]]:
        same_body = {"same_body": self._same_body[:SAMPLES]} if self._has_same_body() else {}
        return self._samples | same_body

    def report(self) -> dict[str, Any]:
        sizes = [page.size for page in self._latest]
        nodes = Counter(page.xpath for page in self._latest)
        return {
            "kept": self._counts["kept"],
            "dropped": self._counts["dropped"] + self._counts["dropped_listings"],
            "dropped_listings": self._counts["dropped_listings"],
            "drop_reasons": dict(self._drop_reasons.most_common()),
            "paywalled": self._counts["paywalled"],
            "failed": self._counts["failed"],
            "selector_missed": self._counts["selector_missed"],
            "typical_size": median_low(sizes) if sizes else None,
            "usual_xpath": max(nodes, key=nodes.__getitem__, default=None),
            "problems": self.problems(),
            "samples": self.samples(),
        }

    def _inspect(self, url: str, article: Article) -> None:
        if article.paywalled:
            self._note("paywalled", url)
        if article.is_article and article.cluster_size:
            self._remember(KeptPage(url, article.cluster_size, article.xpath, digest(article.body)))
        if not article.selector_missed:
            self._misses_in_a_row = 0
        elif article.is_article or not is_listing_url(url):
            self._misses_in_a_row += 1
            self._note("selector_missed", url)

    def _note(self, kind: str, url: str) -> None:
        self._counts[kind] += 1
        if self._counts[kind] <= SAMPLES:
            self._samples.setdefault(kind, []).append(url)

    def _remember(self, page: KeptPage) -> None:
        self._latest.append(page)
        urls = {other.url for other in self._latest if other.digest == page.digest}
        self._same_body = max(self._same_body, sorted(urls), key=_spread)

    def _has_same_body(self) -> bool:
        # One story under a few query strings is normal, unless the host gives little else.
        paths, urls = _spread(self._same_body)
        return paths >= MANY or (urls >= MANY and 2 * urls > len(self._latest))


def _spread(urls: list[str]) -> tuple[int, int]:
    """Return the number of different paths, and the number of URLs."""
    return len({urlsplit(url).path for url in urls}), len(urls)


class SiteHealth:
    """Calls *warn* for each host that looks broken, and writes the report to *path*.

    A component that writes a fuller report sets `path` to None, and reads `report`.
    """

    def __init__(
        self, path: Path | None = None, warn: Callable[[str], None] = lambda _: None
    ) -> None:
        self.path = path
        self._warn = warn
        self._hosts: OrderedDict[str, HostHealth] = OrderedDict()
        if path:  # Fail now, not after the crawl.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.open("a").close()

    def record(self, url: str, article: Article | None, *, dropped: bool) -> None:
        host = host_of(url)
        self._hosts.setdefault(host, HostHealth()).record(url, article, dropped=dropped)
        self._hosts.move_to_end(host)
        if len(self._hosts) > MAX_HOSTS:
            self._check(*self._hosts.popitem(last=False))

    def close(self) -> None:
        for host, health in sorted(self._hosts.items()):
            self._check(host, health)
        if self.path:
            replace_file(self.path, [json.dumps(self.report(), indent=2), "\n"])

    def report(self) -> dict[str, dict[str, Any]]:
        return {host: health.report() for host, health in sorted(self._hosts.items())}

    def _check(self, host: str, health: HostHealth) -> None:
        samples = health.samples()
        if found := [
            f"{text}, e.g. {samples[name][0]}" for name, text in health.problems().items()
        ]:
            self._warn(f"{host} looks broken: {' ; '.join(found)}")


def replace_file(path: Path, pieces: Iterable[str]) -> None:
    """Write a file so that a reader, or a kill, meets either the old text or the whole new one."""
    is_device = path.exists() and not path.is_file()  # It may be /dev/stdout.
    path = path if is_device else path.resolve()
    draft = path if is_device else path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(pieces)
        if not is_device:
            draft.replace(path)
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)
