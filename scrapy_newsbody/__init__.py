"""Clean news article bodies for Scrapy, with no per-site templates."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scrapy_newsbody.article import Article
    from scrapy_newsbody.components import Addon, NewsBodyPipeline
    from scrapy_newsbody.daily.spider.news import NewsSpider
    from scrapy_newsbody.exceptions import LimitExceeded
    from scrapy_newsbody.extractor import Extractor, extract, extract_many
    from scrapy_newsbody.jobs import ExtractionFailed
    from scrapy_newsbody.options import Options
    from scrapy_newsbody.plugin.exporter import CsvExporter
    from scrapy_newsbody.plugin.middleware import NewsBodyMiddleware
    from scrapy_newsbody.plugin.pipeline import NotAnArticle

__all__ = [
    "Addon",
    "Article",
    "CsvExporter",
    "ExtractionFailed",
    "Extractor",
    "LimitExceeded",
    "NewsBodyMiddleware",
    "NewsBodyPipeline",
    "NewsSpider",
    "NotAnArticle",
    "Options",
    "extract",
    "extract_many",
]

# Names load on first use: Scrapy imports this package on every `scrapy` call, to list its
# commands, and extract() alone should not pay for importing Scrapy.
_MODULES = {
    "Addon": "components",
    "Article": "article",
    "CsvExporter": "plugin.exporter",
    "ExtractionFailed": "jobs",
    "Extractor": "extractor",
    "LimitExceeded": "exceptions",
    "NewsBodyMiddleware": "plugin.middleware",
    "NewsBodyPipeline": "components",
    "NewsSpider": "daily.spider.news",
    "NotAnArticle": "plugin.pipeline",
    "Options": "options",
    "extract": "extractor",
    "extract_many": "extractor",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
