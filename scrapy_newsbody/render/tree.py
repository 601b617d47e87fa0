"""The small, shallow tree from which Markdown and HTML are written."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

Attributes: TypeAlias = Mapping[str, str]
Step: TypeAlias = tuple[int, str, Attributes]
"""A node to be: a number that tells it from its like, its HTML tag, and its attributes."""
Path: TypeAlias = tuple[Step, ...]


@dataclass(slots=True)
class Node:
    tag: str
    attributes: Attributes
    children: list["Node | str"]


class TreeBuilder:
    """Grows a tree from its leaves, in order. Neighbours share the nodes that their paths share."""

    def __init__(self) -> None:
        self.root = Node("", {}, [])
        self._path: Path = ()
        self._open = [self.root.children]

    def at(self, path: Path) -> list[Node | str]:
        """Return the children of the node at the end of *path*."""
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
