"""The pipeline and the add-on that users name in their settings.

This is the one place that connects the plugin to the daily crawl.
"""

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_newsbody.plugin.middleware import NewsBodyMiddleware
from scrapy_newsbody.plugin.pipeline import Listener, Pipeline
from scrapy_newsbody.plugin.service import Service

PIPELINE_PRIORITY = 300
MIDDLEWARE_PRIORITY = 540  # Responses reach it after redirects, decompression and retries.


class NewsBodyPipeline(Pipeline):
    """Fills each item with the article of its page, and drops the item if the page has none.

    Enable it in ``settings.py``. The ``NEWSBODY_*`` settings choose the fields and the options::

        ITEM_PIPELINES = {"scrapy_newsbody.NewsBodyPipeline": 300}

    ``process_item`` returns a filled copy of the item, or raises `NotAnArticle`.
    """

    def make_listener(self, service: Service) -> Listener | None:
        if not service.config.needs_tracker and not getattr(
            service.crawler.spider, "needs_tracker", False
        ):
            return None
        from scrapy_newsbody.daily.tracker import Tracker  # It loads the database libraries.

        return Tracker(service, self)


class Addon:
    """Turns on the pipeline and the middleware, unless the project lists them or a subclass.

    Enable it in ``settings.py``::

        ADDONS = {"scrapy_newsbody.Addon": 500}
    """

    def update_settings(self, settings: BaseSettings) -> None:
        enable(settings, "ITEM_PIPELINES", NewsBodyPipeline, PIPELINE_PRIORITY)
        enable(settings, "DOWNLOADER_MIDDLEWARES", NewsBodyMiddleware, MIDDLEWARE_PRIORITY)


def enable(settings: BaseSettings, name: str, component: type, priority: int) -> None:
    """Add *component* to the setting *name*, unless that lists it or a subclass."""
    listed = map(load_object, settings.getdict(name))
    if not any(component in getattr(entry, "__mro__", ()) for entry in listed):
        settings.setdefault_in_component_priority_dict(name, component, priority)
