"""Define the small, shallow tree from which Markdown and HTML are written."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

Attributes: TypeAlias = Mapping[str, str]
Step: TypeAlias = tuple[int, str, Attributes]
"""Describes one node by a number, its HTML tag and its attributes.

The number tells apart two neighbours with the same tag, such as two paragraphs.
"""
Path: TypeAlias = tuple[Step, ...]
"""The nodes that enclose a piece of text, from the outermost to the innermost."""


@dataclass(slots=True)
class Node:
    tag: str
    attributes: Attributes
    children: list["Node | str"]


class TreeBuilder:
    """Builds a tree from pieces of text that are added in order, each with its path.

    If two pieces in a row have paths that start alike, they go into the same nodes.
    """

    def __init__(self) -> None:
        self.root = Node("", {}, [])
        self._path: Path = ()
        self._open = [self.root.children]

    def at(self, path: Path) -> list[Node | str]:
        """Return the children of the node at the end of *path*, which is created if need be."""
        shared = 0
        for step, previous in zip(path, self._path, strict=False):
            if step != previous:
                break
            shared += 1
        del self._open[shared + 1 :]
        children = self._open[-1]
        for _, tag, attributes in path[shared:]:
            node = Node(tag, attributes, [])
            children.append(node)
            children = node.children
            self._open.append(children)
        self._path = path
        return children
