"""The titles that a page declares."""

from itertools import accumulate

from scrapy_newsbody.metadata.site import Site, title_parts
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.values import letters

CORE_SHARE = 0.4
"""A declared title that is this much of a heading is its core. The rest is a kicker or a date."""
MOST_KICKERS = 3


class Claims:
    """Titles are without the site's name. A *key* is the `letters` of some text."""

    def __init__(self, declared: Declarations, site: Site) -> None:
        social = declared.social_title
        linked = next(declared.linked("headline"), "")
        window = declared.title
        wholes = social, linked, window
        titles = [site.remove_from(whole, expected=whole == window) for whole in wholes]
        self._titles = [(key, title) for title in titles if (key := letters(title))]
        self._suffixes = {letters(part) for whole in wholes for part in title_parts(whole)[1:]}

        self.best = self._titles[0][1] if self._titles else None
        is_news = any("news" in subject.types.lower() for subject in declared.subjects)
        self._news_headline = titles[1] if is_news else ""
        self._headline_keys = set(map(letters, titles[:2]))

    def likeness(self, key: str) -> float:
        """Return how much of a declared title *key* is, or the reverse."""
        lengths = [(len(key), len(own)) for own, _ in self._titles if key in own or own in key]
        return max((min(pair) / max(pair) for pair in lengths), default=0)

    def is_suffix(self, key: str) -> bool:
        """Tell whether *key* only follows the title, as the name of a site or a section does."""
        return key in self._suffixes and not self.likeness(key)

    def core_of(self, pieces: list[str]) -> str | None:
        """Return the declared title that some of a heading's *pieces* spell."""
        keys = list(filter(None, map(letters, pieces)))
        if len(keys) < 2:
            return None
        runs = {run for start in range(MOST_KICKERS + 1) for run in accumulate(keys[start:])}
        least = CORE_SHARE * sum(map(len, keys))
        return next(
            (title for key, title in self._titles if key in runs and len(key) > least), None
        )

    def correction_of(self, heading: str) -> str | None:
        """Return a news article's declared headline, if no declaration bears *heading* out."""
        return None if letters(heading) in self._headline_keys else self._news_headline or None
