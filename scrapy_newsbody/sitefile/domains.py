"""Tell which domain a URL belongs to."""

from collections.abc import Container
from functools import cache, lru_cache
from urllib.parse import urlsplit

from tldextract import TLDExtract

from scrapy_newsbody.urls import domains_of, host_of


def is_within(url: str, domains: Container[str]) -> bool:
    return any(domain in domains for domain in domains_of(host_of(url)))


def is_same_site(url: str, other: str) -> bool:
    return domain_of(url) == domain_of(other) and urlsplit(url).port == urlsplit(other).port


def domain_of(url: str) -> str:
    """Return ``example.co.uk`` for ``rss.example.co.uk``, since stories often span subdomains."""
    return _registered_domain(host_of(url))


@cache
def suffixes() -> TLDExtract:
    """Return the public suffixes that tldextract ships with, so that it downloads none."""
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


@lru_cache(maxsize=4096)
def _registered_domain(host: str) -> str:
    return suffixes()(host).top_domain_under_public_suffix or host.removeprefix("www.")


def report_names(urls: dict[str, str]) -> dict[str, str]:
    """Return the name in the report of each site, given its URL: its host as it was listed.

    Two sites on one host differ in their port, which the second one's name then has.
    """
    by_key: dict[str, str] = {}
    for site, url in urls.items():
        host = host_of(url)
        by_key[site if host in by_key else host] = site
    return {site: key for key, site in by_key.items()}
