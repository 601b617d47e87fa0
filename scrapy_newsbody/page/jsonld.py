"""The page's JSON-LD."""

import json
from collections.abc import Iterator
from typing import Any

from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import IDS


def linked_data(document: Document, key: str = "") -> Iterator[tuple[Element, dict[str, Any]]]:
    """Yield every JSON-LD object with its script, outer objects first.

    Scripts that do not mention *key* are not parsed. Malformed ones are passed over.
    """
    for node in (document.tags == IDS["script"]).nonzero()[0].tolist():
        script = document.elements[node]
        if "ld+json" in script.get("type", "").lower() and key in (text := script.text or ""):
            try:
                values = [json.loads(text, strict=False)]
            except (ValueError, RecursionError):
                continue
            for value in values:  # grows as it is read
                if isinstance(value, dict):
                    yield script, value
                    values.extend(value.values())
                elif isinstance(value, list):
                    values.extend(value)
