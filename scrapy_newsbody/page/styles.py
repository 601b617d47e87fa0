"""Read CSS declarations, such as ``display: none``. They must be given in lower case."""

import re

_HIDING = re.compile(
    r"""(?:^|[;\s])(?:
        display\s*:\s*none
        | visibility\s*:\s*hidden
        | (?:left|text-indent)\s*:\s*-\d{4}
        | clip\s*:\s*rect\(\s*(?:[01](?:px)?[\s,]*){4}\)
        | clip-path\s*:\s*inset\(\s*(?:50|100)%\s*\)
    )""",
    re.VERBOSE,
)
_BOX = re.compile(r"display\s*:\s*block")


def hides(style: str) -> bool:
    return _HIDING.search(style) is not None


def makes_box(style: str) -> bool:
    """Return True if the element is displayed as a block, on lines of its own."""
    return _BOX.search(style) is not None
