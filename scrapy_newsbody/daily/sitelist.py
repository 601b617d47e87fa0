"""Read the list of sites, as people type it."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from tldextract import TLDExtract
from w3lib.encoding import html_to_unicode

from scrapy_newsbody.urls import Address, absolute, domains_of, host_of

SiteLines = str | PathLike[str] | Iterable[str]
"""A file's path, or its lines."""

_COMMENT = re.compile(r"(?:^|\s)#.*")
_BARE = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+\.?|\[[\da-fA-F:]+\])(?::\d+)?(?:[/?#].*)?")


class Start(NamedTuple):
    """One line of the list: a home page, a section, a sitemap or a feed."""

    url: str
    is_scheme_guessed: bool = False
    """True for a line without a scheme, which is tried with https and then with http."""

    @classmethod
    def parse(cls, line: str) -> Self | None:
        is_bare = bool(_BARE.fullmatch(line))
        url = absolute(f"https://{line}" if is_bare else line, "")
        return cls(url, is_bare) if url and len(line.split()) == 1 else None


@dataclass
class Site:
    """All the lines that name one host."""

    name: str
    """The host and any port, without ``www.``. The store knows the site by this."""
    starts: list[Start] = field(default_factory=list)
    is_listed: bool = True
    """False for the ``url`` argument, whose links are always followed, and without limits."""

    @property
    def url(self) -> str:
        return self.starts[0].url

    @property
    def domain(self) -> str:
        return domain_of(self.url)

    @cached_property
    def sections(self) -> list[Address]:
        """The parts of the site that its lines keep to, or nothing if one is its home page."""
        addresses = [Address.of(start.url) for start in self.starts]
        has_home = not all(address.path or address.query for address in addresses)
        return [] if has_home or not self.is_listed else addresses

    def is_in_section(self, url: str) -> bool:
        if not self.sections:
            return True
        address = Address.of(url)
        return any(
            f"{address.path}/".startswith(f"{section.path}/") and section.query <= address.query
            for section in self.sections
        )


def read_sites(url: str, source: SiteLines, warn: Callable[[str], None]) -> dict[str, Site]:
    """Return the sites of the spider's ``url`` and ``sites`` arguments, by name."""
    sites: dict[str, Site] = {}
    if url:
        if not absolute(url, "") or not url.lower().startswith(("http://", "https://")):
            raise ValueError(f"url must start with http:// or https://, not {url!r}")
        name = Address.exact(url).host
        sites[name] = Site(name, [Start(url)], is_listed=False)
    for number, line in enumerate(_read_lines(source), 1):
        if start := Start.parse(line):
            name = Address.exact(start.url).host
            if start not in sites.setdefault(name, Site(name)).starts:
                sites[name].starts.append(start)
        elif line:
            warn(f"Skipped line {number} of sites, which is no domain or http(s) URL: {line!r}")
    return sites


def domains_to_stay_on(sites: Iterable[Site], given: list[str]) -> set[str]:
    """Apply the *given* domains: they replace that of ``url``, and narrow or add to the others."""
    narrowed = {wider for domain in given for wider in domains_of(domain)}
    own = (site.domain for site in sites if site.is_listed or not given)
    return {*given, *(domain for domain in own if domain not in narrowed)}


def _read_lines(source: SiteLines) -> list[str]:
    """Return the lines of a file or a list, without their comments. Blank lines are empty."""
    if isinstance(source, str | PathLike):
        try:
            content = Path(source).read_bytes()
        except OSError as error:
            raise ValueError(f"sites must be a readable file: {error}") from error
        source = html_to_unicode("text/plain; charset=utf-8", content)[1].splitlines()
    return [_COMMENT.sub("", line.replace("\ufeff", "")).strip() for line in source]


def is_within(url: str, domains: Container[str]) -> bool:
    return any(domain in domains for domain in domains_of(host_of(url)))


def is_same_site(url: str, other: str) -> bool:
    return domain_of(url) == domain_of(other) and urlsplit(url).port == urlsplit(other).port


def domain_of(url: str) -> str:
    """Return ``example.co.uk`` for ``rss.example.co.uk``, since stories often span subdomains."""
    return _registered_domain(host_of(url))


@lru_cache(maxsize=4096)
def _registered_domain(host: str) -> str:
    return _suffixes()(host).top_domain_under_public_suffix or host.removeprefix("www.")


@cache
def _suffixes() -> TLDExtract:
    """Return the public suffixes that tldextract ships with, so that it downloads none."""
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
