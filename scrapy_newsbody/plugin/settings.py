"""The ``NEWSBODY_*`` settings, read and checked once. No crawler is needed."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, Self

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_newsbody.article import FIELDS
from scrapy_newsbody.extractor import Extractor
from scrapy_newsbody.options import Options
from scrapy_newsbody.refiners.learned.model import load_model
from scrapy_newsbody.urls import domains_of, host_of, parse_domain

PREFIX = "NEWSBODY_"
META_KEY = "newsbody"
OPTIONS = tuple(option.name for option in fields(Options))
MAX_TIMEOUT = 24 * 60 * 60
DEFAULT_FIELDS = {"body": "body", "xpath": "body_xpath"}
ITEM_RESULTS = ("duplicate_of",)
"""The results that only a crawl can give, and no `Article` has."""
RESULTS = (*FIELDS, *ITEM_RESULTS)


@dataclass(frozen=True)
class Config:
    """Each attribute but `options` is a setting: ``workers`` is ``NEWSBODY_WORKERS``."""

    options: Options
    sites: Mapping[str, Options]
    extractor: type[Extractor]
    fields: Mapping[str, str]
    workers: int
    worker_timeout: float
    site_memory: bool
    health_report: Path | None
    store: Path | None
    store_days: int
    drop_duplicates: bool

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        """Raise :exc:`ValueError`, naming the setting, if one is bad or misspelt."""
        for name in settings:
            if isinstance(name, str) and name.upper().startswith(PREFIX) and name not in SETTINGS:
                raise ValueError(f"{name} is not a setting. {_suggestion(name.upper(), SETTINGS)}")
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
            sites = _sites(settings.get(name, {}), options)
        return cls(options, sites, **values)

    def options_for(self, url: str | None) -> Options:
        """Return the options with the rules of *url*'s domains applied."""
        return _narrowest(self.sites, host_of(url or ""), self.options)


def override(options: Options, overrides: object) -> Options:
    """Return *options* with a user's changes, whose values may be command-line strings."""
    if not isinstance(overrides, Mapping):
        raise ValueError(f"expected a dict of options, not {overrides!r}")
    for name in overrides:
        if name not in OPTIONS:
            raise ValueError(f"{name!r} is not an option. {_suggestion(name, OPTIONS)}")
    changes = {name: _option_value(name, value) for name, value in overrides.items()}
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


def _setting(name: str) -> str:
    return PREFIX + name.upper()


def _suggestion(name: object, names: tuple[str, ...]) -> str:
    close = get_close_matches(str(name), names, n=1, cutoff=0.8)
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
    decoded = _decoded(value)
    if name in ("exclude_selectors", "exclude_lines") and not isinstance(decoded, list):
        # Selectors and lines have commas of their own, so a string is one entry.
        return [value] if value else []
    return decoded


def _sites(value: Any, options: Options) -> dict[str, Options]:
    rules = _decoded(value)
    if not isinstance(rules, Mapping):
        raise ValueError(f"expected a dict of domains, or its JSON, not {value!r}")
    by_domain = {parse_domain(domain): rule for domain, rule in rules.items()}
    sites: dict[str, Options] = {}
    for domain in sorted(by_domain, key=len):  # A subdomain's rule builds on its parent's.
        with blaming(domain):
            sites[domain] = override(_narrowest(sites, domain, options), by_domain[domain])
    return sites


def _narrowest(sites: Mapping[str, Options], host: str, default: Options) -> Options:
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
    for result, field in chosen.items():
        if result not in RESULTS:
            raise ValueError(f"{result!r} is not a result. {_suggestion(result, RESULTS)}")
        if not isinstance(field, str) or not field:
            raise ValueError(f"{result} must go to a field's name, not to {field!r}")
        if list(chosen.values()).count(field) > 1:
            raise ValueError(f"more than one result goes to the field {field!r}")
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


_PARSERS: dict[str, tuple[Callable[[Any], Any], object]] = {
    "extractor": (_extractor, Extractor),
    "fields": (_fields, DEFAULT_FIELDS),
    "workers": (_count, 0),
    "worker_timeout": (_seconds, 30),
    "site_memory": (_flag, False),
    "health_report": (_path, None),
    "store": (_path, None),
    "store_days": (partial(_count, least=1), 90),
    "drop_duplicates": (_flag, False),
}
SETTINGS = tuple(map(_setting, (*OPTIONS, "sites", *_PARSERS)))
