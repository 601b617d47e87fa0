"""The habits, by name. Each is fair: a crawl can get a clean score from what the site shows."""

from benchmarks.newsweb.habits import (
    addresses,
    dates,
    failures,
    formats,
    indexes,
    lists,
    manners,
    pages,
    walls,
)
from benchmarks.newsweb.site import Site

HABITS: dict[str, type[Site]] = {
    name: habit
    for module in (formats, lists, indexes, dates, addresses, pages, failures, walls, manners)
    for name, habit in vars(module).items()
    if isinstance(habit, type) and issubclass(habit, Site) and habit.__module__ == module.__name__
}
