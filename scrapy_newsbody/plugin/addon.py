"""The add-on."""

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_newsbody.plugin.middleware import NewsBodyMiddleware
from scrapy_newsbody.plugin.pipeline import NewsBodyPipeline

PIPELINE_PRIORITY = 300
MIDDLEWARE_PRIORITY = 540  # Responses reach it after redirects, decompression and retries.


class Addon:
    """Turns on the pipeline and the middleware, unless the project lists them or a subclass."""

    def update_settings(self, settings: BaseSettings) -> None:
        for name, component, priority in (
            ("ITEM_PIPELINES", NewsBodyPipeline, PIPELINE_PRIORITY),
            ("DOWNLOADER_MIDDLEWARES", NewsBodyMiddleware, MIDDLEWARE_PRIORITY),
        ):
            listed = map(load_object, settings.getdict(name))
            if not any(component in getattr(entry, "__mro__", ()) for entry in listed):
                settings.setdefault_in_component_priority_dict(name, component, priority)
