"""Trials that remove text: they cut a story short, or leave it only in a script."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import html
from w3lib.encoding import html_encoding

from corpus import score

Label = dict[str, Any]
Trial = tuple[str, Label]  # the page, and its label
Element = html.HtmlElement

BLOCKS = "p li h2 h3 h4 blockquote div td pre section".split()
PAYWALL = re.compile(r'isAccessibleForFree\\?"\s*:\s*\\?"?false', re.I)
ARTICLE_BODY = re.compile(r'"articleBody"\s*:\s*"(?:[^"\\]|\\.)*"')
SHORT_STORY_TOKENS = 45


def parsed(page: score.Page) -> tuple[Element, list[Element]] | None:
    """Return the tree and the innermost elements of its body, or None if they miss part of it."""
    raw = page.html()
    text = raw.decode(page.label.get("encoding") or html_encoding(None, raw), "replace")
    text = re.sub(r"(?i)</(body|html)\s*>", "", text)
    root = html.document_fromstring(
        text.encode(), html.HTMLParser(encoding="utf-8", huge_tree=True)
    )
    wanted, body = score.shingles(required(page.label)), []
    for block in root.iter(*BLOCKS):
        if next(block.iterdescendants(*BLOCKS, "script", "style"), None) is None:
            own = score.shingles([block.text_content()])
            if own.total() > 1 and (own & wanted).total() >= 0.6 * own.total():
                body.append(block)
    precision, recall = score.body_match(page.label, "\n".join(b.text_content() for b in body))
    return (root, body) if min(precision, recall) >= 0.9 and len(body) >= 5 else None


def required(label: Label) -> list[str]:
    return [p for i, p in enumerate(label["body"]) if i not in label.get("optional", ())]


def written(root: Element) -> str:
    return html.tostring(root, encoding="unicode", doctype="<!DOCTYPE html>")


def without_article_body(markup: str) -> str:
    return ARTICLE_BODY.sub('"x":""', markup)


def only(page: score.Page, root: Element, body: list[Element], kept: list[Element]) -> Trial:
    """Return the page with just these blocks of its body, and no copy of the rest in scripts."""
    for block in body:
        if block not in kept:
            block.drop_tree()
    for script in root.xpath("//script[not(contains(@type, 'ld+json'))]"):
        script.text = ""
    lines = [block.text_content() for block in kept]
    label = {
        "body": lines + page.label["body"],
        "optional": range(len(lines), len(lines) + len(page.label["body"])),
    }
    return without_article_body(written(root)), page.label | label


def opening(body: list[Element]) -> list[Element]:
    """Return the first blocks, as many as it takes to make a short story."""
    tokens = 0
    for count, block in enumerate(body, 1):
        tokens += len(score.tokens(block.text_content()))
        if tokens >= SHORT_STORY_TOKENS:
            return body[:count]
    return body


def shell(page: score.Page) -> Iterator[Trial]:
    """Remove the shown copy of a story that has no paywall, if a script holds its text too."""
    if not (found := parsed(page)) or PAYWALL.search(written(found[0])):
        return
    root, body = found
    scripts = root.xpath("//script[not(contains(@type, 'ld+json'))][string-length() > 1000]/text()")
    last = max(required(page.label)[-3:], key=len)[10:30]
    if any(
        last in text and score.body_match(page.label, text)[1] >= 0.8
        for text in map(plain, scripts)
    ):
        for block in body:
            block.drop_tree()
        yield without_article_body(written(root)), page.label


def plain(script: str) -> str:
    script = re.sub(r"\\+u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), script)
    return re.sub(r"<[^<>]*>", "", unescape(re.sub(r"\\+[nrt]", " ", script)).replace("\\", ""))
