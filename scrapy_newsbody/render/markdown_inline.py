"""A paragraph as Markdown, in which the page's text stays text."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from unicodedata import category

from scrapy_newsbody.render.tree import Node

_EMPHASIS = {"em": 1, "strong": 2}  # as bits, and in asterisks
# An underscore within a word, and an ampersand that starts no entity, mean nothing.
_SPECIAL = re.compile(r"[\\`*\[\]<~]|_(?:(?<![^\W_]_)|(?![^\W_]))|&(?=#?\w*+(?:;|$))")
_SPECIAL_IN_URL = re.compile(r"[()]|&(?=#?\w*+;)")
_BACKTICKS = re.compile("`+")


def write_inline(children: list[Node | str], line_break: str, inherited: int = 0) -> str:
    if len(children) == 1 and isinstance(children[0], str):
        return escape(children[0])
    runs = [
        (emphasis & ~inherited, [text for _, text in pieces])
        for emphasis, pieces in groupby(_pieces(children, line_break, inherited), itemgetter(0))
    ]
    written: list[str] = []
    closed = False
    for index, (emphasis, pieces) in enumerate(runs):
        text = "".join(pieces)
        if emphasis:
            before = written[-1][-1] if written else " "
            after = runs[index + 1][1][0][0] if index + 1 < len(runs) else " "
            start, stop = _emphasis_bounds(text, before, after)
            # Asterisks that touch the last emphasis would join its run.
            if start < stop and (start or not closed):
                stars = "*" * emphasis
                written.append(f"{text[:start]}{stars}{text[start:stop]}{stars}{text[stop:]}")
                closed = stop == len(text)
                continue
        written.append(text)
        closed = False
    return "".join(written)


def escape(text: str) -> str:
    return _SPECIAL.sub(_backslash, text)


def _backslash(match: re.Match[str]) -> str:
    return "\\" + match[0]


def fence(code: str, least: int) -> str:
    """Return a run of backticks that is longer than any in *code*."""
    return "`" * max(least, 1 + max(map(len, _BACKTICKS.findall(code)), default=0))


def _pieces(children: list[Node | str], line_break: str, inherited: int) -> list[tuple[int, str]]:
    """Return the Markdown of each text, link, image and piece of code, with its emphasis."""
    pieces: list[tuple[int, str]] = []
    after_code = False
    for emphasis, leaf in _leaves(children, inherited):
        is_code = False
        if isinstance(leaf, str):
            text = escape(leaf)
        elif leaf.tag == "br":
            emphasis, text = 0, line_break
        elif leaf.tag == "img":
            text = _image(leaf)
        elif leaf.tag == "a":
            if pieces and pieces[-1][1].endswith("!"):  # which would make the link an image
                pieces[-1] = pieces[-1][0], pieces[-1][1][:-1] + "\\!"
            label = write_inline(leaf.children, line_break, emphasis)
            text = f"[{label}]({_destination(leaf.attributes['href'])})"
        else:
            code = "".join(map(str, leaf.children)).replace("\n", " ")
            # Two spans of code cannot touch, and "]:" in a link would make it a definition.
            is_code = not after_code and "]:" not in code
            text = _code(code) if is_code else escape(code)
        if text:
            pieces.append((emphasis, text))
            after_code = is_code
    return pieces


def _leaves(children: list[Node | str], emphasis: int) -> Iterator[tuple[int, Node | str]]:
    for child in children:
        if isinstance(child, str) or child.tag in ("a", "br", "code", "img"):
            yield emphasis, child
        elif child.tag == "pre":  # in a table's cell
            yield from ((0, " "), (0, child.children[0]), (0, " "))
        else:
            yield from _leaves(child.children, emphasis | _EMPHASIS.get(child.tag, 0))


def _emphasis_bounds(text: str, before: str, after: str) -> tuple[int, int]:
    """Return the part of *text* that asterisks can enclose, between two given characters.

    They do not count between a letter and punctuation, as in ``他说**“好”**就走了``, where
    no space helps. So there the punctuation stays outside.
    """
    start, stop = len(text) - len(text.lstrip()), len(text.rstrip())
    if not start and not _parts_words(before):
        while start < stop and not _is_letter(text[start]):
            if text[start] in "`[" or text.startswith("![", start):
                return 0, 0
            start += 2 if text[start] == "\\" else 1
    if stop == len(text) and not _parts_words(after):
        while stop > start and not _is_letter(text[stop - 1]):
            if text[stop - 1] in "`)":
                return 0, 0
            stop -= 1
    return start, stop


def _is_letter(character: str) -> bool:
    return category(character)[0] not in "PSZ"


def _parts_words(character: str) -> bool:
    """Symbols are left out: parsers disagree on whether they are punctuation."""
    return character in " \n`" or category(character)[0] == "P"


def _code(code: str) -> str:
    ticks = fence(code, 1)
    return f"{ticks} {code} {ticks}" if len(ticks) > 1 else f"`{code}`"


def _image(image: Node) -> str:
    title = escape(image.attributes.get("title", "")).replace('"', '\\"')
    target = _destination(image.attributes["src"]) + (title and f' "{title}"')
    return f"![{escape(image.attributes['alt'])}]({target})"


def _destination(url: str) -> str:
    return _SPECIAL_IN_URL.sub(_backslash, url)
