"""The habits, by name. Each is fair: a crawl can get a clean score from what the site shows."""

from benchmarks.newsweb.habits import (
    addresses,
    alarms,
    dates,
    domains,
    edits,
    failures,
    formats,
    gaps,
    healthy,
    indexes,
    interstitials,
    links,
    lists,
    lookalikes,
    manners,
    pages,
    retries,
)
from benchmarks.newsweb.site import Site

_MODULES = (
    formats,
    lists,
    gaps,
    links,
    indexes,
    dates,
    edits,
    addresses,
    domains,
    pages,
    lookalikes,
    failures,
    retries,
    interstitials,
    manners,
    healthy,
    alarms,
)

HABITS: dict[str, type[Site]] = {
    name: habit
    for module in _MODULES
    for name, habit in vars(module).items()
    if isinstance(habit, type) and issubclass(habit, Site) and habit.__module__ == module.__name__
}
