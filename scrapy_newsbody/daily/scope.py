"""What the user asked for: of the whole run, and of one site."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from scrapy_newsbody.daily.story import Reason, StoryRow
from scrapy_newsbody.plugin.settings import Config
from scrapy_newsbody.plugin.sites.rules import SiteRule
from scrapy_newsbody.selection import Keywords, OutOfPeriod, Period
from scrapy_newsbody.sitefile.domains import is_within
from scrapy_newsbody.sitefile.sites import Site, Start
from scrapy_newsbody.urls import Address, domains_of, host_of

_DATE_REASONS: dict[OutOfPeriod | None, Reason] = {
    OutOfPeriod.TOO_EARLY: Reason.TOO_OLD,
    OutOfPeriod.TOO_LATE: Reason.TOO_NEW,
}


@dataclass
class Arguments:
    """The arguments of `NewsSpider`, once they are read and checked. Durations are in seconds."""

    sites: dict[str, Site]
    domains: list[str]
    period: Period
    keywords: Keywords
    exclude_keywords: Keywords
    limits: Mapping[str, float]
    redo: str | None
    """The name of the site whose stories are to be delivered again."""
    every: float | Literal["auto"] | None
    time_limit: float | None
    recheck: float | None
    wants: Callable[[str], bool] | None
    """The method `wants` of a subclass."""
    browser: bool = False

    @cached_property
    def hosts(self) -> set[str]:
        return {host_of(site.url).removeprefix("www.") for site in self.sites.values()}


def rule_of(start: Start, config: Config) -> SiteRule:
    """Return the rule in the settings for a row's domain, with the row's own cells on top."""
    rule = config.rule_for(start.url)
    return rule.updated(start.rule) if start.rule else rule


class Scope:
    """The filters of one site. Each of its rows in the file of sites may have a rule of its own."""

    def __init__(self, site: Site, arguments: Arguments, config: Config) -> None:
        self.site, self.arguments, self.period = site, arguments, arguments.period
        self._config = config
        self.starts = {start.url: start for start in site.starts if not start.fault}
        self.rules = {url: rule_of(start, config) for url, start in self.starts.items()}
        self.ignored = {problem for rule in self.rules.values() for problem in rule.ignore}
        own = (domain for rule in self.rules.values() for domain in rule.domains)
        self.given_domains = {*arguments.domains, *own}
        # A given subdomain narrows a listed site. Any given domain replaces that of `url`.
        wider = {wider for domain in self.given_domains for wider in domains_of(domain)}
        is_replaced = site.domain in wider or (bool(wider) and not site.is_listed)
        self.domains = self.given_domains | (set() if is_replaced else {site.domain})
        """The domains that stories may be on. A site that has moved adds one for this visit."""
        self.may_leave_domain = site.domain in self.domains and (site.is_listed or not wider)
        self.sections = {url: [Address.of(url)] for url in self.starts}
        """For each start URL, the parts of the site that it keeps to. A redirect may add one."""

    def is_on_site(self, url: str) -> bool:
        return is_within(url, self.domains)

    def names_host(self, url: str) -> bool:
        """Return True if the user listed the host of *url*, which may then be a private one."""
        is_listed = host_of(url).removeprefix("www.") in self.arguments.hosts
        return is_listed or is_within(url, self.given_domains)

    @property
    def is_whole_site(self) -> bool:
        """Whether a row names the home page, as opposed to a section or a feed."""
        parts = (part for parts in self.sections.values() for part in parts)
        return not self.site.is_listed or any(not (part.path or part.query) for part in parts)

    def section_of(self, url: str) -> str | None:
        """Return the start URL of the narrowest section that *url* is in."""
        address = Address.of(url)
        fitting = [
            (len(part.path), start)
            for start, parts in self.sections.items()
            for part in parts
            if f"{address.path}/".startswith(f"{part.path}/") and part.query <= address.query
        ]
        return max(fitting)[1] if fitting else None

    def is_in_section(self, url: str) -> bool:
        return self.is_whole_site or self.section_of(url) is not None

    def start(self, url: str | None) -> Start:
        """Return the row with this URL, or else the site's first."""
        return self.starts.get(url or "") or next(iter(self.starts.values()), self.site.starts[0])

    def rule(self, start: str | None) -> SiteRule:
        return self.rules.get(self.start(start).url) or SiteRule()

    def admits(self, url: str, start: str | None) -> bool:
        """Apply ``wants``, ``allow`` and ``deny``."""
        rules = self.rule(start), self._config.rule_for(url)
        has_own_patterns = self.start(start).rule.keys() & {"allow", "deny"}
        return self.wants(url) and rules[0 if has_own_patterns else 1].admits(url)

    def wants(self, url: str) -> bool:
        return self.arguments.wants is None or self.arguments.wants(url)

    def filter_by_date(self, published: str | None, listed: float) -> Reason | None:
        """Apply ``since`` and ``until`` to a story whose age counts from the time *listed*."""
        verdict = self.period.as_of(listed).excludes(published)
        return _DATE_REASONS.get(verdict)

    def filter_unfetched(self, row: StoryRow, listed: float) -> Reason | None:
        """Apply them before the fetch. A ``lastmod`` shows only that a story is no newer."""
        if self.period.is_after(row.published):
            return Reason.TOO_NEW
        is_old = self.period.as_of(listed).is_before(row.published or row.modified)
        return Reason.TOO_OLD if is_old and not row.seems_new else None

    def keywords(self, start: str | None) -> tuple[Keywords, Keywords]:
        """Return the words of which a story must have one, and those that it must not have."""
        rule, arguments = self.rule(start), self.arguments
        return (
            rule.keywords or arguments.keywords,
            rule.exclude_keywords or arguments.exclude_keywords,
        )

    def keywords_text(self, start: str | None) -> str:
        wanted, unwanted = self.keywords(start)
        return f"{wanted}\n{unwanted}" if unwanted else str(wanted)

    def __str__(self) -> str:
        """Return a text that changes whenever one of the site's filters does."""
        rules = [
            (url, one.allow, one.deny, self.keywords_text(url)) for url, one in self.rules.items()
        ]
        since = self.period.since_age or self.period.since
        return repr((rules, sorted(self.domains), since, bool(self.period.until)))
