"""The sites to crawl, as people type them."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from tldextract import TLDExtract
from w3lib.encoding import html_to_unicode

from scrapy_newsbody.urls import absolute, domains_of, host_of

SITE_KEY = "newsbody_site"
"""The key in ``meta`` of the `Site` that a request was made for."""

Source = str | PathLike[str] | Iterable[str]
"""A file's path, or its lines."""

_COMMENT = re.compile(r"(?:^|\s)#.*")
_BARE = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+\.?|\[[\da-fA-F:]+\])(?::\d+)?(?:[/?#].*)?")


class Site(NamedTuple):
    url: str
    """The start page. For a line without a scheme, an https URL."""
    is_scheme_guessed: bool = False
    is_listed: bool = True
    """False for the ``url`` argument, whose links are always followed, and without limits."""

    @classmethod
    def parse(cls, line: str) -> Self | None:
        is_bare = bool(_BARE.fullmatch(line))
        url = absolute(f"https://{line}" if is_bare else line, "")
        return cls(url, is_bare) if url and len(line.split()) == 1 else None

    @property
    def name(self) -> str:
        return urlsplit(self.url).netloc.lower()

    @property
    def domain(self) -> str:
        return domain_of(self.url)


def read_sites(url: str, source: Source, warn: Callable[[str], None]) -> list[Site]:
    """Return the sites of the spider's ``url`` and ``sites`` arguments, each once."""
    if url and not url.lower().startswith(("http://", "https://")):
        raise ValueError(f"url must start with http:// or https://, not {url!r}")
    sites = [Site(url, is_listed=False)] if url else []
    for number, line in enumerate(_read_lines(source), 1):
        if site := Site.parse(line):
            sites.append(site)
        elif line:
            warn(f"Skipped line {number} of sites, which is no domain or http(s) URL: {line!r}")
    return list(dict.fromkeys(sites))


def domains_to_stay_on(sites: Iterable[Site], given: list[str]) -> list[str]:
    """The *given* domains replace that of ``url``. They narrow those of ``sites``, or add more."""
    narrowed = {wider for domain in given for wider in domains_of(domain)}
    own = (site.domain for site in sites if site.is_listed or not given)
    return list(dict.fromkeys([*given, *(domain for domain in own if domain not in narrowed)]))


def _read_lines(source: Source) -> list[str]:
    """Return the lines of a file or a list, without their comments. Blank lines are empty."""
    if isinstance(source, str | PathLike):
        try:
            content = Path(source).read_bytes()
        except OSError as error:
            raise ValueError(f"sites must be a readable file: {error}") from error
        source = html_to_unicode("text/plain; charset=utf-8", content)[1].splitlines()  # or by BOM
    return [_COMMENT.sub("", line.replace("\ufeff", "")).strip() for line in source]


def is_within(url: str, domains: Iterable[str]) -> bool:
    return not set(domains_of(host_of(url))).isdisjoint(domains)


def is_same_site(url: str, other: str) -> bool:
    return domain_of(url) == domain_of(other) and urlsplit(url).port == urlsplit(other).port


def domain_of(url: str) -> str:
    """``example.co.uk`` for ``rss.example.co.uk``: a site's stories often span its subdomains."""
    host = host_of(url)
    return _suffixes()(host).top_domain_under_public_suffix or host.removeprefix("www.")


@cache
def _suffixes() -> TLDExtract:
    """The public suffixes that tldextract ships with. It is not to download any."""
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
