"""Write the body as CommonMark with GitHub's extensions, in which the page's text stays text.

markdownify and html-to-markdown cannot stand in for this: both let a page's text become markup,
and lose emphasis beside Chinese punctuation.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import cast
from unicodedata import category

from scrapy_newsbody.page.notation import as_plain_text
from scrapy_newsbody.render.tree import Node

# Markdown has no merged cells, so empty ones stand in for them, up to this column.
WIDEST_PADDING = 30

_LINE_BREAK = "  \n"
# This finds what would make a line a heading, quote, item, rule or table. The backslash that
# prevents it goes at the end of the match.
_BLOCK_START = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))|(?=[#>+=|-]|:-)")
# Each number is both a bit flag and the count of asterisks to write.
_EMPHASIS = {"em": 1, "strong": 2}
# An underscore within a word, and an ampersand that starts no entity, mean nothing.
_SPECIAL = re.compile(r"[\\`*\[\]<~]|_(?:(?<![^\W_]_)|(?![^\W_]))|&(?=#?\w*+(?:;|$))")
_SPECIAL_IN_URL = re.compile(r"[()]|&(?=#?\w*+;)")
_BACKTICKS = re.compile("`+")


def render_markdown(outline: Node) -> str:
    """Return the Markdown for a tree from `outline`."""
    return _blocks(outline)


def _nodes(parent: Node) -> list[Node]:
    """Return the children of a container, which are all nodes. Text lies only further down."""
    return cast("list[Node]", parent.children)


def _blocks(parent: Node) -> str:
    parts = []
    other_marker, previous = False, ""
    for node in _nodes(parent):
        if node.tag in ("ul", "ol"):
            # Two lists in a row stay apart only if their markers differ.
            other_marker = node.tag == previous and not other_marker
            is_tight = parent.tag == "li" and previous == "p" and "start" not in node.attributes
            parts += ["\n" if is_tight else "\n\n", "\n".join(_items(node, other_marker))]
        else:
            parts += ["\n\n", _block(node)]
        previous = node.tag
    return "".join(parts[1:])


def _block(node: Node) -> str:
    match node.tag:
        case "p":
            lines = _inline(node.children, _LINE_BREAK).split("\n")
            return "\n".join(map(_escape_start, lines))
        case "pre":
            return _code_block(_nodes(node)[0])
        case "blockquote":
            return "\n".join(f"> {line}" if line else ">" for line in _blocks(node).split("\n"))
        case "table":
            return _table(node)
        case "dl" | "dt" | "dd":
            return _blocks(node)
        case heading:
            text = _inline(node.children, " ")
            text = text[:-1] + "\\#" if text.endswith("#") else text
            return f"{'#' * int(heading[1])} {text}"


def _escape_start(line: str) -> str:
    match = _BLOCK_START.match(line)
    return f"{match[0]}\\{line[match.end() :]}" if match else line


def _code_block(node: Node) -> str:
    code = "".join(map(str, node.children))
    ticks, language = _fence(code, 3), node.attributes.get("class", "").removeprefix("language-")
    return f"{ticks}{language}\n{code}\n{ticks}"


def _items(node: Node, other_marker: bool) -> Iterator[str]:
    for number, item in enumerate(_nodes(node), int(node.attributes.get("start", 1))):
        if node.tag == "ol":
            marker = f"{number}) " if other_marker else f"{number}. "
        else:
            marker = "+ " if other_marker else "- "
        first, *lines = _blocks(item).split("\n")
        yield marker + first
        yield from (line and " " * len(marker) + line for line in lines)


def _table(table: Node) -> str:
    """Write a table with its first row as the header, because Markdown requires one."""
    header, *rows = _grid(table)
    width = max(map(len, [header, *rows]))
    header += [""] * (width - len(header))
    for row in rows:
        row += [""] * (min(width, WIDEST_PADDING) - len(row))
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * width, *rows])


def _grid(table: Node) -> Iterator[list[str]]:
    """Yield each row's cells, with empty ones where a merged cell reaches."""
    taken_until: dict[int, int] = {}
    for number, row in enumerate(_nodes(table)):
        cells: list[str] = []
        for cell in _nodes(row):
            while taken_until.get(len(cells), 0) > number:
                cells.append("")
            if spans := cell.attributes:
                stop = min(len(cells) + int(spans.get("colspan", 1)), WIDEST_PADDING)
                for column in range(len(cells), stop):
                    taken_until[column] = number + int(spans.get("rowspan", 1))
            cells.append(_inline(cell.children, " ").replace("|", "\\|"))
        yield cells


def _inline(children: list[Node | str], line_break: str, inherited: int = 0) -> str:
    """Write the content of a paragraph, cell or link. *inherited* is the emphasis around it."""
    if len(children) == 1 and isinstance(children[0], str):
        return _escape(children[0])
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


def _escape(text: str) -> str:
    return _SPECIAL.sub(_backslash, text)


def _backslash(match: re.Match[str]) -> str:
    return "\\" + match[0]


def _fence(code: str, least: int) -> str:
    """Return a run of backticks that is longer than any in *code*."""
    return "`" * max(least, 1 + max(map(len, _BACKTICKS.findall(code)), default=0))


def _pieces(children: list[Node | str], line_break: str, inherited: int) -> list[tuple[int, str]]:
    """Return the Markdown of each text, link, image and piece of code, with its emphasis."""
    pieces: list[tuple[int, str]] = []
    after_code = False
    for emphasis, leaf in _leaves(children, inherited):
        is_code = False
        if isinstance(leaf, str):
            text = _escape(leaf)
        elif leaf.tag == "br":
            emphasis, text = 0, line_break
        elif leaf.tag == "img":
            text = _image(leaf)
        elif leaf.tag == "a":
            if pieces and pieces[-1][1].endswith("!"):  # It would make the link an image.
                pieces[-1] = pieces[-1][0], pieces[-1][1][:-1] + "\\!"
            label = _inline(leaf.children, line_break, emphasis)
            text = f"[{label}]({_destination(leaf.attributes['href'])})"
        elif leaf.tag == "del":
            text = f"~~{_inline(leaf.children, line_break, emphasis)}~~"
        else:
            code = "".join(map(str, leaf.children)).replace("\n", " ")
            # Two spans of code cannot touch, and "]:" in a link would make it a definition.
            is_code = not after_code and "]:" not in code
            text = _code_span(code) if is_code else _escape(code)
        if text:
            pieces.append((emphasis, text))
            after_code = is_code
    return pieces


def _leaves(children: list[Node | str], emphasis: int) -> Iterator[tuple[int, Node | str]]:
    for child in children:
        if isinstance(child, str) or child.tag in ("a", "br", "code", "del", "img"):
            yield emphasis, child
        elif child.tag in ("sub", "sup"):
            yield from _leaves(_as_plain_text(child.tag, child.children), emphasis)
        elif child.tag == "pre":  # This happens only in a table's cell.
            yield from ((0, " "), (0, child.children[0]), (0, " "))
        else:
            yield from _leaves(child.children, emphasis | _EMPHASIS.get(child.tag, 0))


def _as_plain_text(mark: str, children: list[Node | str]) -> list[Node | str]:
    """Markdown has no superscripts or subscripts, so they are written as in the plain body."""
    return [
        as_plain_text(mark, child)
        if isinstance(child, str)
        else Node(child.tag, child.attributes, _as_plain_text(mark, child.children))
        for child in children
    ]


def _emphasis_bounds(text: str, before: str, after: str) -> tuple[int, int]:
    """Return the part of *text* that asterisks can enclose, between two given characters.

    CommonMark ignores asterisks between a letter and punctuation, as in ``他说**“好”**就走了``.
    In such a place the punctuation is left outside the asterisks.
    """
    start, stop = len(text) - len(text.lstrip()), len(text.rstrip())
    if not start and not _separates_words(before):
        while start < stop and not _is_letter(text[start]):
            if text[start] in "`[~" or text.startswith("![", start):
                return 0, 0
            start += 2 if text[start] == "\\" else 1
    if stop == len(text) and not _separates_words(after):
        while stop > start and not _is_letter(text[stop - 1]):
            if text[stop - 1] in "`)~":
                return 0, 0
            stop -= 1
    return start, stop


def _is_letter(character: str) -> bool:
    return category(character)[0] not in "PSZ"


def _separates_words(character: str) -> bool:
    """Return True for a space or punctuation. Parsers disagree on symbols, so those are not."""
    return character in " \n`" or category(character)[0] == "P"


def _code_span(code: str) -> str:
    ticks = _fence(code, 1)
    return f"{ticks} {code} {ticks}" if len(ticks) > 1 else f"`{code}`"


def _image(image: Node) -> str:
    title = _escape(image.attributes.get("title", "")).replace('"', '\\"')
    target = _destination(image.attributes["src"]) + (title and f' "{title}"')
    return f"![{_escape(image.attributes['alt'])}]({target})"


def _destination(url: str) -> str:
    return _SPECIAL_IN_URL.sub(_backslash, url)
