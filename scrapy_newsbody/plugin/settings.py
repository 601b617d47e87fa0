"""The ``NEWSBODY_*`` settings, read and checked once. No crawler is needed."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_newsbody.article import FIELDS
from scrapy_newsbody.extractor import Extractor
from scrapy_newsbody.options import Options
from scrapy_newsbody.plugin.sites.rules import RULE_KEYS, SiteRule, parse_flag
from scrapy_newsbody.refiners.learned.model import load_model
from scrapy_newsbody.urls import domains_of, host_of, parse_domain

T = TypeVar("T")

PREFIX = "NEWSBODY_"
META_KEY = "newsbody"
OPTIONS = tuple(option.name for option in fields(Options))
MAX_TIMEOUT = 24 * 60 * 60
DEFAULT_FIELDS = {"body": "body", "xpath": "body_xpath"}
ITEM_RESULTS = ("duplicate_of", "fetched", "change", "site", "story_id", "version")
"""The results that only a crawl can give, and no `Article` has."""
RESULTS = (*FIELDS, *ITEM_RESULTS)


@dataclass(frozen=True)
class Config:
    """The settings of a crawl. For example, ``workers`` is ``NEWSBODY_WORKERS``.

    `options` gathers the settings that are options of an extraction. `sites` and `rules`
    both come from ``NEWSBODY_SITES``.
    """

    options: Options
    sites: Mapping[str, Options]
    rules: Mapping[str, SiteRule]
    extractor: type[Extractor]
    fields: Mapping[str, str]
    workers: int
    worker_timeout: float
    site_memory: bool
    health_report: Path | None
    store: str | None = field(repr=False)
    """A path, or a ``postgresql://`` URL, which may hold a password."""
    store_days: int
    archive: Path | None
    drop_duplicates: bool

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        """Raise :exc:`ValueError`, naming the setting, if one is bad or misspelt."""
        for name in settings:
            if isinstance(name, str) and name.upper().startswith(PREFIX) and name not in SETTINGS:
                raise ValueError(f"{name} is not a setting. {suggestion(name.upper(), SETTINGS)}")
        options = Options()
        for option in OPTIONS:
            if (name := _setting(option)) in settings:
                with blaming(name):
                    options = override(options, {option: settings[name]})
        values = {}
        for attribute, (parse, default) in _PARSERS.items():
            with blaming(name := _setting(attribute)):
                values[attribute] = parse(settings.get(name, default))
        with blaming(name := _setting("sites")):
            sites, rules = _sites(settings.get(name, {}), options)
        return cls(options, sites, rules, **values)

    def options_for(self, url: str | None) -> Options:
        """Return the options with the rules of *url*'s domains applied."""
        return _narrowest(self.sites, host_of(url or ""), self.options)

    def rule_for(self, url: str) -> SiteRule:
        return _narrowest(self.rules, host_of(url), SiteRule())

    @property
    def has_full_report(self) -> bool:
        """Whether the report has a format that only the daily crawl's report can write."""
        return bool(self.health_report and self.health_report.suffix.lower() in (".html", ".prom"))

    @property
    def finds_copies(self) -> bool:
        return bool(self.store) or self.drop_duplicates or "duplicate_of" in self.fields

    @property
    def needs_tracker(self) -> bool:
        """Whether a setting asks for something that no single page can give."""
        has_item_results = not self.fields.keys().isdisjoint(ITEM_RESULTS)
        return self.finds_copies or has_item_results or bool(self.archive) or self.has_full_report


def override(options: Options, overrides: object) -> Options:
    """Return *options* with a user's changes, whose values may be command-line strings."""
    given = _checked(overrides, OPTIONS)
    changes = {name: _option_value(name, value) for name, value in given.items()}
    options = replace(options, **changes) if changes else options
    if changes.get("model"):
        load_model(options.model)  # A bad file is refused now, and not on every page.
    return options


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put *name* before the message of any error, such as one from importing a user's class."""
    try:
        yield
    except Exception as error:
        raise ValueError(f"{name}: {error}") from error


def _checked(overrides: object, names: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(overrides, Mapping):
        raise ValueError(f"expected a dict of options, not a {type(overrides).__name__}")
    for name in overrides:
        if name not in names:
            raise ValueError(f"{name!r} is not an option. {suggestion(name, names)}")
    return dict(overrides)


def _setting(name: str) -> str:
    return PREFIX + name.upper()


def suggestion(name: object, names: Sequence[str]) -> str:
    """Return a sentence that names the nearest of *names* to a mistyped one, or else all."""
    close = get_close_matches(str(name), names, n=1, cutoff=0.75)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(names)}."


def _decoded(value: Any) -> Any:
    """``-s NAME=value`` gives a string, in which numbers, lists and dicts are JSON."""
    if isinstance(value, str):
        with suppress(ValueError):
            return json.loads(value)
    return value


def _option_value(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if name.endswith("_selector") or name in ("model", "language", "timezone"):
        return value or None
    if name.startswith("include_"):
        return parse_flag(name, value)
    decoded = _decoded(value)
    if name in ("exclude_selectors", "exclude_lines") and not isinstance(decoded, list):
        # Selectors and lines have commas of their own, so a string is one entry.
        return [value] if value else []
    return decoded


def _sites(value: Any, options: Options) -> tuple[dict[str, Options], dict[str, SiteRule]]:
    given = _decoded(value)
    if not isinstance(given, Mapping):
        # The value is not quoted, since it may hold cookies.
        raise ValueError("expected a dict of domains, or its valid JSON")
    by_domain = {parse_domain(domain): keys for domain, keys in given.items()}
    sites: dict[str, Options] = {}
    rules: dict[str, SiteRule] = {}
    for domain in sorted(by_domain, key=len):  # A subdomain's rule builds on its parent's.
        with blaming(domain):
            keys = _checked(by_domain[domain], (*OPTIONS, *RULE_KEYS))
            cells = {key: keys.pop(key) for key in RULE_KEYS if key in keys}
            sites[domain] = override(_narrowest(sites, domain, options), keys)
            rules[domain] = _narrowest(rules, domain, SiteRule()).updated(cells)
    return sites, rules


def _narrowest(sites: Mapping[str, T], host: str, default: T) -> T:
    return next((sites[domain] for domain in domains_of(host) if domain in sites), default)


def _extractor(value: Any) -> type[Extractor]:
    cls = load_object(value)
    if not isinstance(cls, type) or not callable(getattr(cls, "extract", None)):
        raise ValueError(f"expected a class with an extract() method, not {value!r}")
    return cls


def _fields(value: Any) -> dict[str, str]:
    chosen = _decoded(value)
    if isinstance(chosen, str):
        chosen = [result.strip() for result in chosen.split(",")]
    if isinstance(chosen, list | tuple):
        chosen = {result: DEFAULT_FIELDS.get(result, result) for result in chosen}
    if not isinstance(chosen, Mapping) or not chosen:
        raise ValueError(f"expected a dict or a list of results, not {value!r}")
    for result, name in chosen.items():
        if result not in RESULTS:
            raise ValueError(f"{result!r} is not a result. {suggestion(result, RESULTS)}")
        if not isinstance(name, str) or not name:
            raise ValueError(f"{result} must go to a field's name, not to {name!r}")
        if list(chosen.values()).count(name) > 1:
            raise ValueError(f"more than one result goes to the field {name!r}")
    return dict(chosen)


def _count(value: Any, least: int = 0) -> int:
    count = _decoded(value)
    if type(count) is not int or count < least:
        raise ValueError(f"expected an integer of {least} or more, not {value!r}")
    return count


def _seconds(value: Any) -> float:
    seconds = _decoded(value)
    if type(seconds) not in (int, float) or not 0 < seconds <= MAX_TIMEOUT:
        raise ValueError(f"expected a positive number of seconds, up to a day, not {value!r}")
    return float(seconds)


def _flag(value: Any) -> bool:
    return BaseSettings({"flag": value}).getbool("flag")


def _path(value: Any) -> Path | None:
    return None if value in (None, "") else Path(value)


def _store(value: Any) -> str | None:
    store = "" if value is None else os.fsdecode(value)
    if "://" in store and not store.startswith(("postgresql://", "postgresql+", "postgres://")):
        raise ValueError("expected a file's path or a postgresql:// URL")
    return store or None


_PARSERS: dict[str, tuple[Callable[[Any], Any], object]] = {
    "extractor": (_extractor, Extractor),
    "fields": (_fields, DEFAULT_FIELDS),
    "workers": (_count, 0),
    "worker_timeout": (_seconds, 30),
    "site_memory": (_flag, False),
    "health_report": (_path, None),
    "store": (_store, None),
    "store_days": (partial(_count, least=1), 90),
    "archive": (_path, None),
    "drop_duplicates": (_flag, False),
}
SETTINGS = tuple(map(_setting, (*OPTIONS, "sites", *_PARSERS)))
