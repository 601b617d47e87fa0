"""Choose how each feed is opened, so that no run replaces the stories of an earlier one."""

from urllib.parse import urlparse

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.misc import load_object


def choose_feed_modes(settings: BaseSettings) -> None:
    """Make a feed append if the user chose no mode for it, and its storage can.

    A storage that cannot, such as S3, refuses to replace the file of ``-o``. Before Scrapy had
    feed modes its storages named none, and their feeds are left as they are.
    """
    cmdline = SETTINGS_PRIORITIES["cmdline"]
    priority = settings.getpriority("FEEDS") or 0
    # A new project's FEED_MODE is "create", with which -o writes nothing on the second day.
    is_from_template = (
        settings["FEED_MODE"] == "create" and settings.getpriority("FEED_MODE") != cmdline
    )
    storages = settings.getwithbase("FEED_STORAGES")
    feeds = settings.getdict("FEEDS")
    for uri, options in feeds.items():
        is_dash_o = priority == cmdline and options.keys() == {"format"}
        has_mode = options.get("mode") or "overwrite" in options
        if has_mode or (settings["FEED_MODE"] and not (is_from_template and is_dash_o)):
            continue
        storage = storages.get(urlparse(str(uri)).scheme, storages["file"])
        supported = getattr(storage and load_object(storage), "supported_modes", ())
        wanted = "append", "create" if is_dash_o else "overwrite"
        if mode := next((mode for mode in wanted if mode in supported), None):
            feeds[uri] = options | {"mode": mode}
    settings.set("FEEDS", feeds, priority)
