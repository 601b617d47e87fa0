"""The body as CommonMark, with GitHub's tables.

markdownify and html-to-markdown cannot stand in for this: both let a page's text become markup,
and lose emphasis beside Chinese punctuation.
"""

import re
from collections.abc import Iterator
from typing import cast

from scrapy_newsbody.render.markdown_inline import fence, write_inline
from scrapy_newsbody.render.tree import Node

# Markdown has no merged cells, so empty ones stand in for them, up to this column.
WIDEST_PADDING = 30

_LINE_BREAK = "  \n"
# What would make a line a heading, quote, item, rule or table. The escape goes at its end.
_BLOCK_START = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))|(?=[#>+=|-]|:-)")


def render_markdown(outline: Node) -> str:
    return _blocks(outline)


def _nodes(parent: Node) -> list[Node]:
    """Text is only in paragraphs and cells."""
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
            lines = write_inline(node.children, _LINE_BREAK).split("\n")
            return "\n".join(map(_escape_start, lines))
        case "pre":
            return _code(_nodes(node)[0])
        case "blockquote":
            return "\n".join(f"> {line}" if line else ">" for line in _blocks(node).split("\n"))
        case "table":
            return _table(node)
        case "dl" | "dt" | "dd":
            return _blocks(node)
        case heading:
            text = write_inline(node.children, " ")
            text = text[:-1] + "\\#" if text.endswith("#") else text
            return f"{'#' * int(heading[1])} {text}"


def _escape_start(line: str) -> str:
    match = _BLOCK_START.match(line)
    return f"{match[0]}\\{line[match.end() :]}" if match else line


def _code(node: Node) -> str:
    code = "".join(map(str, node.children))
    ticks, language = fence(code, 3), node.attributes.get("class", "").removeprefix("language-")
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
    """The first row is the header, as Markdown has no table without one."""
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
            cells.append(write_inline(cell.children, " ").replace("|", "\\|"))
        yield cells
