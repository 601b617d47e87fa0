"""Read the OPML file that a feed reader exports."""

import re
from collections.abc import Callable, Iterator

from scrapy_newsbody.page.values import plain
from scrapy_newsbody.page.xml import name_of, parse_xml
from scrapy_newsbody.sitefile.lines import quoted
from scrapy_newsbody.sitefile.sites import Start

OPML_ROOT = re.compile(r"<opml[\s>]", re.IGNORECASE)


def read_opml(text: str, warn: Callable[[str], None]) -> Iterator[tuple[int, Start]]:
    """Yield the number and the URL of each outline, at any depth. *text* starts at the root."""
    outlines = [node for node in parse_xml(text).iter() if name_of(node) == "outline"]
    if len(outlines) < re.sub(r"(?s)<!--.*?-->", "", text).lower().count("<outline"):
        warn(f"The OPML of sites is damaged, and only {len(outlines)} outlines could be read")
    for number, outline in enumerate(outlines, 1):
        values = {str(name).lower(): str(value).strip() for name, value in outline.items()}
        name = plain(values.get("text") or values.get("title"))
        urls = [values[key] for key in ("xmlurl", "htmlurl", "url") if values.get(key)]
        if start := next(filter(None, map(Start.parse, urls)), None):
            start.labels = {"site_name": name}
            yield number, start
        elif urls or len(outline) == 0:  # Any other outline is a folder.
            warn(f"Skipped outline {number} of sites, which has no http(s) URL{quoted(name)}")
