"""Learn from unchanged bodies which of a site's dates and URL parameters mean nothing."""

from collections import defaultdict
from time import time

from scrapy_newsbody.daily.frontier import SiteRun
from scrapy_newsbody.daily.store.records import DAY
from scrapy_newsbody.urls import Address, has_id_or_long_slug

FEWEST_FALSE_CHANGES = 3
FALSE_SHARE = 0.8
FALSE_LASTMOD_DAYS = 30
FEWEST_STORIES_FOR_PARAMETER = 2


class Learner:
    """Collects the evidence of a run, and writes its conclusions into the sites' records."""

    def __init__(self) -> None:
        self._idle: defaultdict[tuple[str, str], set[Address]] = defaultdict(set)
        """For each site and parameter, the stories whose body did not depend on it."""

    def note_same_body(self, site: str, url: str, other_url: str, canonical: str | None) -> None:
        """Note that two URLs with one path gave the same body."""
        one, other = Address.exact(url), Address.exact(other_url)
        story = one._replace(query=one.query & other.query)
        # Without this proof, the parameter may be the story's ID, and the two pages an accident.
        is_canonical = bool(canonical) and Address.exact(str(canonical)) == story
        if is_canonical or has_id_or_long_slug(story.path):
            for name, _ in one.query ^ other.query:
                self._idle[site, name].add(story)

    def conclude(self, sites: dict[str, SiteRun]) -> None:
        for (site, name), stories in self._idle.items():
            ignored = sites[site].record.ignored_parameters
            if len(stories) >= FEWEST_STORIES_FOR_PARAMETER and name not in ignored:
                ignored.append(name)
        for run in sites.values():
            # An editor may touch some stories without changing their bodies, but not nearly all.
            if run.false_changes >= max(FEWEST_FALSE_CHANGES, FALSE_SHARE * run.known_entries):
                run.record.false_lastmod_until = time() + FALSE_LASTMOD_DAYS * DAY
