"""Us and our peers, each as a function from a response to a prediction."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import lxml.html
import trafilatura
from gne import GeneralNewsExtractor
from lxml import etree
from readability import Document
from resiliparse.extract.html2text import extract_plain_text
from scrapy.http import Response

from scrapy_newsbody import Extractor, Options
from scrapy_newsbody.page.decoding import to_utf8

Prediction = dict[str, Any]


def text_of(response: Response) -> str:
    """Decode for the peers as we do for ourselves, so that encodings decide nothing."""
    markup = to_utf8(response.body, response.headers["Content-Type"].decode())
    return markup.decode(errors="replace")


def ours(
    options: Options, fields: tuple[str, ...], response: Response, model: Path | None = None
) -> Prediction:
    article = Extractor().extract(response, options=replace(options, model=model))
    found = {field: getattr(article, field) for field in fields}
    found["confidence"] = article.confidence
    return {"body": article.body * article.is_article, "size": article.cluster_size, **found}


def with_trafilatura(response: Response) -> Prediction:
    return {"body": trafilatura.extract(text_of(response), include_comments=False)}


def with_trafilatura_metadata(response: Response) -> Prediction:
    found = trafilatura.bare_extraction(
        text_of(response), url=response.url, include_comments=False, with_metadata=True
    )
    authors = (found.author or "").split("; ")
    return {"body": found.text, "title": found.title, "published": found.date, "authors": authors}


def with_readability(response: Response) -> Prediction:
    root = lxml.html.fromstring(Document(text_of(response)).summary())
    for block in root.iter("p", "div", "br", "li", "td", "h1", "h2", "h3", "h4"):
        block.tail = f"\n{block.tail or ''}"
    return {"body": root.text_content()}


def with_resiliparse(response: Response) -> Prediction:
    extras = dict.fromkeys(["comments", "alt_texts", "list_bullets"], False)
    return {"body": extract_plain_text(text_of(response), main_content=True, **extras)}


def with_gne(response: Response) -> Prediction:
    return {"body": GeneralNewsExtractor().extract(text_of(response))["content"]}


def bare_parse(response: Response) -> Prediction:
    etree.fromstring(text_of(response).encode(), etree.HTMLParser(encoding="utf-8"))
    return {}


EXTRACTORS: dict[str, Callable[[Response], Prediction]] = {
    "newsbody": partial(ours, Options(), ()),
    "newsbody statistical": partial(ours, Options(refiner="statistical"), ()),
    "newsbody fdr": partial(ours, Options(refiner="fdr"), ()),
    "newsbody none": partial(ours, Options(refiner="none"), ()),
    "newsbody + metadata": partial(ours, Options(), ("title", "published", "authors")),
    "trafilatura": with_trafilatura,
    "trafilatura + metadata": with_trafilatura_metadata,
    "readability-lxml": with_readability,
    "resiliparse": with_resiliparse,
    "gne": with_gne,
    "bare parse": bare_parse,
}
