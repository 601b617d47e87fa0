"""Read the literals in a script. Nothing is run, and names are only bound to literals."""

import re
from functools import cache
from time import thread_time
from typing import Any

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from scrapy_newsbody.scriptstate.decoders.escapes import unescape_javascript

CHUNK_SIZE = 65_536

_BOOLEANS = {"true": True, "!0": True, "false": False, "!1": False}
_NUMBER = re.compile(r"-?(?=\.?[0-9])[0-9]{0,15}(?:\.[0-9]+)?(?:e[0-9])?")
_MEMBERS = ("member_expression", "subscript_expression")
_FUNCTIONS = ("function_expression", "arrow_function")


def read_literals(script: str, deadline: float) -> list[Any]:
    """Return the objects, arrays and strings that *script* assigns, returns or passes on.

    The parser takes quadratic time on some broken scripts, which no browser would run. So it stops
    at a syntax error, or when the thread's CPU time reaches *deadline*.
    """
    source = script.encode(errors="replace")
    reader = _LiteralReader(source)
    try:
        tree = Parser(_language()).parse(
            lambda offset, _: source[offset : offset + CHUNK_SIZE],
            progress_callback=lambda _, has_error: has_error or thread_time() > deadline,
        )
        reader.read(tree.root_node)
    except (ValueError, RecursionError):
        return []
    return reader.literals


@cache
def _language() -> Language:
    return Language(tree_sitter_javascript.language())


def _constant(code: str) -> bool | int | float | None:
    if _NUMBER.fullmatch(code):
        number = float(code)
        return int(number) if number.is_integer() else number
    return _BOOLEANS.get(code)


class _LiteralReader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self.literals: list[Any] = []
        self._names: dict[str, Any] = {}

    def read(self, node: Node) -> Any:
        """Return the value of a literal or a name. Search any other node for literals."""
        match node.type, node.named_children:
            case "string" | "template_string", _:
                return unescape_javascript(self._text(node)[1:-1])
            case ("number" | "true" | "false", _) | ("unary_expression", [Node(type="number")]):
                return _constant(self._text(node))
            case "binary_expression", _ if (text := self._concatenation(node)) is not None:
                return text
            case ("identifier", _) | ("subscript_expression", [_, Node(type="number")]):
                return self._names.get(self._text(node))
            case "array", items:
                return [self.read(item) for item in items]
            case "object", members:
                return dict(filter(None, map(self._member, members)))
            case "assignment_expression" | "variable_declarator", [target, *_, source]:
                return self._assign(target, self.read(source))
            case "call_expression", [function, *_, arguments]:
                return self._call(function, arguments)
            case _, children:
                return self._keep([self.read(child) for child in children])

    def _member(self, node: Node) -> tuple[str, Any] | None:
        if node.type == "pair":
            return self._key(node.named_children[0]), self.read(node.named_children[-1])
        if node.type == "shorthand_property_identifier":
            return self._text(node), self._names.get(self._text(node))
        return None

    def _concatenation(self, node: Node) -> str | None:
        """Return the text of ``"a" + "b" + "c"``, or None for any other expression."""
        operands = []
        while node.type == "binary_expression":
            left, operator, *_, right = node.children
            if operator.type != "+" or right.type != "string":
                return None
            operands.append(right)
            node = left
        return "".join(map(self.read, [node, *operands[::-1]])) if node.type == "string" else None

    def _keep(self, values: list[Any]) -> Any:
        """Note *values* as literals of the script, and return the last."""
        self.literals.extend(value for value in values if isinstance(value, dict | list | str))
        return values[-1] if values else None

    def _key(self, node: Node) -> str:
        return self.read(node) if node.type == "string" else self._text(node)

    def _assign(self, target: Node, value: Any) -> Any:
        """Bind a name, or fill one of the empty objects that Nuxt 2 passes in."""
        if target.type in ("identifier", "subscript_expression"):
            self._names[self._text(target)] = value
        if target.type not in _MEMBERS:
            return value
        holder, *_, key = target.named_children
        container = self._names.get(self._text(holder)) if holder.type == "identifier" else None
        if isinstance(container, dict):
            container[self._key(key)] = value
        elif isinstance(container, list):
            container.append(value)
        else:
            return value
        return None

    def _call(self, function: Node, arguments: Node) -> Any:
        """Read a call. Nuxt 2 passes its repeated values to a function that it calls at once."""
        if function.type == "identifier" and self._text(function) == "Array":
            return []
        values = [self.read(argument) for argument in arguments.named_children]
        while function.type == "parenthesized_expression" and function.named_children:
            function = function.named_children[0]
        if function.type in _FUNCTIONS and (names := function.child_by_field_name("parameters")):
            self._names.update(zip(map(self._text, names.named_children), values, strict=False))
            return self.read(function.named_children[-1])
        self.read(function)
        return self._keep(values)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")
